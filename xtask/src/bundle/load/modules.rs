//! Puts the files of `mod` and `include!` in place, settling each file's `cfg`s on the way.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use syn::spanned::Spanned;

use super::{expand, features, generators};
use crate::bundle::cfg;
use crate::bundle::crates::{Crate, CrateId};
use crate::bundle::link::exports;
use crate::bundle::syntax::{ANY_NAME, Attribute, Edits, Sources, Text, Tokens};

pub fn flatten(id: CrateId, of: &Crate, sources: &mut Sources) -> Result<Text> {
    let text = Loader { id, of, sources, depth: 0 }.load(of.target.src_path.as_std_path(), None)?;
    features::settle_variables(&text, of, sources)
}

struct Loader<'a> {
    id: CrateId,
    of: &'a Crate,
    sources: &'a mut Sources,
    depth: usize,
}

impl Loader<'_> {
    /// `subfolder` is where the modules of a file such as `name.rs` lie, from its own folder.
    fn load(&mut self, path: &Path, subfolder: Option<&str>) -> Result<Text> {
        ensure!(self.depth < 64, "{} includes itself", path.display());
        let folder = path.parent().unwrap_or(path);
        let text = generators::spell_out(self.sources.load(path, self.id)?)?;
        let tokens = Tokens::of(&text)?;
        // What an exported macro says of features and variables is about the crate that calls it.
        let text = text.edited(cfg::settle(&tokens, &self.of.cfgs, |index| {
            exports::around(&tokens, index).is_none()
        }));
        let tokens = Tokens::of(&text)?;
        let mut edits = expand::constants(&tokens, self.of, folder, |index| {
            exports::around(&tokens, index).is_none()
        });

        self.depth += 1;
        for keyword in tokens.find(&["mod", ANY_NAME, ";"]).filter(|&index| !is_off(&tokens, index))
        {
            self.inline_module(&tokens, keyword, folder, subfolder, &mut edits)?;
        }
        for name in tokens.find(&["include", "!"]).filter(|&index| !is_off(&tokens, index)) {
            let file = expand::argument(&tokens, name, self.of).map(|file| folder.join(file));
            if let Some(file) = file.filter(|file| file.is_file()) {
                include(&tokens, name, self.load(&file, None)?, &mut edits);
            }
        }
        self.depth -= 1;
        Ok(text.edited(edits))
    }

    fn inline_module(
        &mut self,
        tokens: &Tokens,
        keyword: usize,
        folder: &Path,
        subfolder: Option<&str>,
        edits: &mut Edits,
    ) -> Result<()> {
        // `#[path]` starts from the file's own folder, unless an inline module is around it.
        let (mut base, mut default) =
            (folder.to_owned(), folder.join(subfolder.unwrap_or_default()));
        for outer in tokens.modules(keyword) {
            let explicit = paths_of(tokens, outer, edits).pop().map(|(_, path)| base.join(path));
            base = explicit.unwrap_or_else(|| default.join(tokens.name(outer + 1)));
            default = base.clone();
        }
        let name = tokens.name(keyword + 1);
        // In a macro's rules it depends on the caller, which is likely to be the crate's root.
        let is_there = default.join(name).is_dir() || default.join(format!("{name}.rs")).is_file();
        if !is_there && tokens.is_in_definition(keyword) {
            default = self.of.target.src_path.with_file_name("").into();
        }
        let mut files: Vec<(Option<String>, PathBuf, Option<&str>)> =
            paths_of(tokens, keyword, edits)
                .into_iter()
                .map(|(when, path)| (when, base.join(path), None))
                .collect();
        let plain = default.join(format!("{name}.rs"));
        files.push(if plain.is_file() {
            (None, plain, Some(name))
        } else {
            (None, default.join(name).join("mod.rs"), None)
        });
        files.truncate(files.iter().position(|file| file.0.is_none()).map_or(0, |last| last + 1));

        // One copy for each file that the judge's `cfg`s may pick, with the first that applies on.
        let attributes = tokens.attributes_of(keyword);
        let kept = attributes.iter().rev().filter(|it| path_in(tokens, it.index).is_none());
        let kept: String = kept.map(|it| format!("{} ", &tokens.text[it.range.clone()])).collect();
        let head = tokens.span(tokens.visibility_start(keyword), keyword + 1);
        let (mut copies, mut passed_over) = (Text::default(), Vec::new());
        for (when, file, subfolder) in files {
            let conditions: Vec<String> =
                passed_over.iter().map(|it| format!("not({it})")).chain(when.clone()).collect();
            passed_over.extend(when);
            if file.is_file() {
                if !copies.is_empty() {
                    copies = copies.then(format!("\n{kept}"));
                }
                if !conditions.is_empty() {
                    copies = copies.then(format!("#[cfg(all({}))] ", conditions.join(", ")));
                }
                copies = copies
                    .then(tokens.text.slice(head.clone()))
                    .then(" {\n")
                    .then(self.load(&file, subfolder)?)
                    .then("}");
            }
        }
        if !copies.is_empty() {
            edits.replace(head.start..tokens.range(keyword + 2).end, copies);
        }
        Ok(())
    }
}

/// Whether the item that has its `keyword` there, or a module or `cfg_if!` branch around it, is off.
fn is_off(tokens: &Tokens, keyword: usize) -> bool {
    let mut items =
        tokens.modules(keyword).into_iter().chain(tokens.ancestors(keyword)).chain([keyword]);
    items.any(|item| tokens.attributes_of(item).iter().any(|it| cfg::is_false(tokens, it)))
}

/// The condition, if any, and the path of a `#[path]` or `#[cfg_attr(…, path)]` named at `index`.
fn path_in(tokens: &Tokens, index: usize) -> Option<(Option<String>, String)> {
    let (when, key) = match &tokens.arguments(index + 1)[..] {
        [when, inner] if tokens.at(index) == "cfg_attr" => {
            (Some(tokens.text[tokens.span(when.start, when.end - 1)].to_owned()), inner.start)
        }
        _ => (None, index),
    };
    let path =
        tokens.matches(key, &["path", "="]).then(|| expand::string(tokens.at(key + 2)))??;
    Some((when, path))
}

/// Takes the path attributes off a module, in their order.
fn paths_of(tokens: &Tokens, keyword: usize, edits: &mut Edits) -> Vec<(Option<String>, String)> {
    let take = |attribute: Attribute| {
        path_in(tokens, attribute.index).inspect(|_| edits.remove(attribute.range))
    };
    tokens.attributes_of(keyword).into_iter().rev().filter_map(take).collect()
}

fn include(tokens: &Tokens, name: usize, content: Text, edits: &mut Edits) {
    let (first, last) = (expand::call_start(tokens, name), tokens.last_of(name + 2));
    let starts_item = matches!(tokens.before(first), "" | ";" | "{" | "}" | "]");
    let is_in_module = tokens.ancestors(first).count() == tokens.modules(first).len();
    let is_expression = || !is_in_module && syn::parse_str::<syn::Expr>(&content).is_ok();
    let file = content.tree().ok().filter(|_| starts_item && !is_expression());
    let Some(file) = file else {
        return edits.replace(tokens.span(first, last), Text::from("(").then(content).then(")"));
    };
    // The call's attributes apply to each item.
    let mut copies = Edits::default();
    for attribute in tokens.attributes_of(first) {
        for item in &file.items {
            copies
                .insert(item.span().byte_range().start, tokens.text.slice(attribute.range.clone()));
        }
        edits.remove(attribute.range);
    }
    let last = last + usize::from(tokens.at(last + 1) == ";");
    edits.replace(tokens.span(first, last), content.edited(copies));
}
