//! Gives a path to each call of a macro that its bare name would no longer find.

use std::collections::BTreeMap;

use anyhow::Result;

use super::{Linker, exports};
use crate::bundle::crates::CrateId;
use crate::bundle::syntax::{ANY_NAME, Edits, Kind, Outline, Sources, Text, Tokens};
use crate::bundle::{is_std_macro, load};

/// What `#[macro_use] extern crate` brings into all of a crate's modules.
#[derive(Default)]
pub(super) struct MacroUse {
    /// The path of each macro's crate.
    pub declarative: BTreeMap<String, String>,
    /// The paths of procedural macro crates, whose macros only a compiler can list.
    pub procedural: Vec<String>,
}

impl Linker<'_> {
    pub(super) fn macro_use(
        &self,
        id: CrateId,
        tokens: &Tokens,
        sources: &mut Sources,
    ) -> Result<MacroUse> {
        let mut used = MacroUse::default();
        for keyword in tokens.find(&["extern", "crate"]) {
            let attribute =
                tokens.attributes_of(keyword).into_iter().find(|it| it.name == "macro_use");
            let dependency = self.crates[id].dependencies.get(tokens.name(keyword + 2));
            let (Some(attribute), Some(&dependency)) = (attribute, dependency) else { continue };
            if self.crates[dependency].target.is_proc_macro() {
                used.procedural.push(self.home(dependency));
                continue;
            }
            let mut names = self.macros_of(dependency, sources)?;
            let listed = tokens.arguments(attribute.index + 1);
            names.retain(|name| {
                listed.is_empty() || listed.iter().any(|part| tokens.name(part.start) == name)
            });
            used.declarative.extend(names.into_iter().map(|name| (name, self.home(dependency))));
            let inner = self.crates[dependency]
                .dependencies
                .values()
                .filter(|&&it| self.crates[it].target.is_proc_macro());
            if inner.count() > 0 {
                used.procedural.push(self.home(dependency));
            }
        }
        Ok(used)
    }

    /// The macros that a crate exports, and any name that it may re-export.
    fn macros_of(&self, id: CrateId, sources: &mut Sources) -> Result<Vec<String>> {
        let text = load::flatten(id, &self.crates[id], sources)?;
        let tokens = Tokens::of(&text)?;
        let mut names: Vec<String> =
            exports::definitions(&tokens).map(|it| tokens.name(it + 2).to_owned()).collect();
        for keyword in tokens.find(&["pub", "use"]) {
            let words: Vec<&str> = (keyword + 2..tokens.indices().end)
                .map(|it| tokens.name(it))
                .take_while(|&it| it != ";")
                .collect();
            let source =
                words.iter().take(2).find_map(|&word| self.crates[id].dependencies.get(word));
            match source.filter(|&&it| !self.crates[it].target.is_proc_macro()) {
                Some(&source) if words.contains(&"*") => {
                    names.extend(self.macros_of(source, sources)?)
                }
                _ => names.extend(
                    words.into_iter().filter(|word| !is_std_macro(word)).map(str::to_owned),
                ),
            }
        }
        Ok(names)
    }

    pub(super) fn qualify_macro_calls(
        &self,
        id: CrateId,
        text: &Text,
        used: &MacroUse,
    ) -> Result<Text> {
        let (tokens, outline) = (Tokens::of(text)?, Outline::of(text, &self.libraries)?);
        let definitions: Vec<usize> = tokens.find(&["macro_rules", "!", ANY_NAME]).collect();
        let exported: Vec<&str> =
            exports::definitions(&tokens).map(|it| tokens.name(it + 2)).collect();
        let is_library = id != CrateId::BINARY;

        let mut edits = Edits::default();
        for call in tokens
            .indices()
            .filter(|&it| tokens.called_macro(it + 2).is_some() && tokens.before(it) != "::")
        {
            let name = tokens.name(call);
            let in_export = exports::around(&tokens, call).filter(|_| is_library);
            let is_defined = definitions
                .iter()
                .any(|&it| tokens.name(it + 2) == name && is_in_scope(&tokens, it, call));
            let is_imported = || {
                let found =
                    outline.resolve(outline.node_at(tokens.range(call).start), &[name.to_owned()]);
                found.iter().any(|&id| match &outline.nodes[id].kind {
                    Kind::Import(path) => path.len() != 3 || path[1] != self.libraries,
                    kind => *kind == Kind::Macro,
                })
            };
            let has_inner_macros = |keyword| {
                tokens
                    .attributes_of(keyword)
                    .iter()
                    .any(|it| tokens.at(it.index + 2) == "local_inner_macros")
            };
            let prefix = match used.declarative.get(name) {
                // Any other name in an exported macro means what it does where that is called.
                _ if in_export.is_some_and(|it| {
                    has_inner_macros(it)
                        || (exported.contains(&name)
                            && self.macro_used.contains(name)
                            && !self.leaking.contains(name))
                }) =>
                {
                    self.home(id)
                }
                _ if is_defined => continue,
                Some(home) if !is_imported() => home.clone(),
                _ if !is_library || in_export.is_some() || !self.leaking.contains(name) => continue,
                _ if is_std_macro(name) && !is_imported() => "::std".to_owned(),
                _ => {
                    let path = local_import(&outline, tokens.range(call).start, name);
                    edits.replace(tokens.range(call), path.unwrap_or(format!("self::{name}")));
                    continue;
                }
            };
            if !name.starts_with('$') {
                edits.insert(tokens.range(call).start, format!("{prefix}::"));
            }
        }
        let modules = (0..outline.nodes.len()).filter(|&id| outline.nodes[id].kind == Kind::Module);
        for top in modules.filter_map(|module| outline.top_of(module)) {
            for home in &used.procedural {
                edits.insert(top, format!("use {home}::*;\n"));
            }
        }
        Ok(text.edited(edits))
    }
}

/// What the function around `offset` imports as `name`, which `self::` would not see.
fn local_import(outline: &Outline, offset: usize, name: &str) -> Option<String> {
    let around = &outline.nodes[outline.node_at(offset)];
    let is_inside = |start| around.kind == Kind::Value && around.range.contains(start);
    outline.nodes.iter().filter(|it| it.name == name && is_inside(&it.range.start)).find_map(|it| {
        match &it.kind {
            Kind::Import(path) => Some(path.join("::").replace("::::", "::")),
            _ => None,
        }
    })
}

/// A macro is in scope from its definition to the end of the block, or past it by `#[macro_use]`.
fn is_in_scope(tokens: &Tokens, definition: usize, call: usize) -> bool {
    let lets_out = |open: usize| {
        tokens.has_attribute(open.wrapping_sub(2), "macro_use")
            || tokens.matches(open + 1, &["#", "!", "[", "macro_use"])
    };
    let end =
        tokens.ancestors(definition).find(|&open| !lets_out(open)).map(|open| tokens.last_of(open));
    // The body of another macro is read later, where that one is called.
    let is_later = definition < call || tokens.is_in_definition(call);
    is_later && end.is_none_or(|end| call < end)
}
