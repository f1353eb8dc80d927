//! `#[macro_export]`, which would put every library's macros at the root of the bundle.

use std::collections::BTreeSet;

use anyhow::Result;

use super::Linker;
use crate::bundle::cfg;
use crate::bundle::crates::CrateId;
use crate::bundle::load::expand;
use crate::bundle::syntax::{ANY_NAME, Edits, Sources, Text, Tokens};

/// `use` cannot name a macro that is called like a built-in attribute.
const ATTRIBUTES: &str = "allow bench cold deny deprecated derive doc expect feature forbid ignore inline link path repr test used warn";

/// The `macro_rules` keywords of the exported macros.
pub fn definitions<'a>(tokens: &'a Tokens) -> impl Iterator<Item = usize> + 'a {
    tokens
        .find(&["macro_rules", "!", ANY_NAME])
        .filter(|&index| tokens.has_attribute(index, "macro_export"))
}

/// The `macro_rules` keyword of the exported macro that a token is in.
pub fn around(tokens: &Tokens, index: usize) -> Option<usize> {
    let definitions = tokens.ancestors(index).filter(|&open| tokens.defined_macro(open).is_some());
    definitions.map(|open| open - 3).find(|&keyword| tokens.has_attribute(keyword, "macro_export"))
}

impl Linker<'_> {
    /// In an exported macro, `crate`, features and `env!` are those of the crate that calls it.
    pub(super) fn settle_exports(
        &self,
        id: CrateId,
        text: &Text,
        sources: &mut Sources,
    ) -> Result<Text> {
        let tokens = Tokens::of(text)?;
        let mut edits = Edits::default();
        for keyword in definitions(&tokens) {
            let (name, body) =
                (tokens.name(keyword + 2), tokens.span(keyword + 3, tokens.last_of(keyword + 3)));
            let calls_itself =
                tokens.find(&[name, "!"]).any(|call| around(&tokens, call).is_none());
            let may_call = |it: &&(CrateId, BTreeSet<String>)| match it.0 == id {
                true => calls_itself,
                false => it.1.contains(name) && self.crates.depends_on(it.0, id),
            };
            let callers = self.mentions.iter().filter(may_call).map(|it| it.0);
            let as_seen_from = |caller| self.as_seen_from(caller, &text.slice(body.clone()));
            let mut readings = callers.map(as_seen_from).collect::<Result<Vec<_>>>()?;
            let reading = readings.pop().map_or_else(|| as_seen_from(CrateId::BINARY), Ok)?;
            if readings.iter().any(|other| **other != *reading) {
                let message = format!(
                    "the `crate`, features or `env!` in {name}! differ between the crates that call it; use `$crate`"
                );
                sources.add_hazard(text.origin(tokens.range(keyword).start), message);
            }
            edits.replace(body, reading);
        }
        Ok(text.edited(edits))
    }

    fn as_seen_from(&self, caller: CrateId, body: &Text) -> Result<Text> {
        let of = &self.crates[caller];
        let body = body.edited(cfg::settle(&Tokens::of(body)?, &of.cfgs, |_| true));
        let tokens = Tokens::of(&body)?;
        let folder = of.target.src_path.with_file_name("");
        let mut edits = expand::constants(&tokens, of, folder.as_std_path(), |_| true);
        for index in tokens.find(&["crate", "::"]) {
            edits.replace(tokens.range(index), self.home(caller));
        }
        Ok(body.edited(edits))
    }
}

/// Makes each exported macro an item of its crate's root, `home`, by importing it there.
pub fn reexport(text: &Text, home: &str) -> Result<Text> {
    let tokens = Tokens::of(text)?;
    let (mut edits, mut widened) = (Edits::default(), BTreeSet::new());
    for (number, keyword) in definitions(&tokens).enumerate() {
        let (name, modules) = (tokens.at(keyword + 2), tokens.modules(keyword));
        let attributes =
            modules.iter().chain([&keyword]).flat_map(|&item| tokens.attributes_of(item));
        let conditions: String =
            attributes.filter(|it| it.name == "cfg").map(|it| &text[it.range]).collect();
        // No path leads into a function or a macro, so there the macro stays exported.
        if tokens.ancestors(keyword).count() > modules.len() {
            let is_generated = tokens.is_in_definition(keyword);
            if !is_generated
                && widened
                    .insert(tokens.find(&["macro_rules", "!", name]).next().unwrap_or(keyword))
            {
                edits.insert(text.len(), format!("{conditions}pub(crate) use crate::{name};\n"));
            }
            continue;
        }
        for attribute in
            tokens.attributes_of(keyword).into_iter().filter(|it| it.name == "macro_export")
        {
            edits.remove(tokens.with_surroundings(attribute.range));
        }
        let (mut defined, mut alias) = (name.to_owned(), String::new());
        if ATTRIBUTES.split(' ').any(|it| it == name) {
            (defined, alias) = (format!("{name}_"), format!(" as {name}"));
            let calls = tokens
                .find(&[name, "!"])
                .collect::<Vec<_>>()
                .into_iter()
                .filter(|&it| tokens.before(it) != "::");
            calls
                .chain([keyword + 2])
                .for_each(|index| edits.replace(tokens.range(index), defined.as_str()));
        }
        // Imported from a module of its own, the name cannot also mean a function or a module.
        let holder = format!("macro_{number}");
        let last = tokens.last_of(keyword + 3);
        let end = tokens.range(last + usize::from(tokens.at(last + 1) == ";")).end;
        edits.insert(
            end,
            format!("\n{conditions}pub(crate) mod {holder} {{ pub(crate) use {defined}{alias}; }}"),
        );
        let path: String =
            modules.iter().map(|&module| format!("{}::", tokens.at(module + 1))).collect();
        edits.insert(
            text.len(),
            format!("{conditions}pub(crate) use self::{path}{holder}::{name};\n"),
        );

        for &module in
            modules.iter().skip(1).filter(|&&it| tokens.before(it) != "pub" && widened.insert(it))
        {
            let start = tokens.range(tokens.visibility_start(module)).start;
            edits.replace(start..tokens.range(module).start, format!("pub(in {home}) "));
        }
    }
    Ok(text.edited(edits))
}
