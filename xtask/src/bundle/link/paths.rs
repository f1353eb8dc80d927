//! Rewrites `crate`, `$crate`, `extern crate`, visibilities, and paths that start at a crate.
//!
//! A crate's name in an expression or a type stays as it is, and `imports` brings it into scope.

use anyhow::Result;

use super::{CrateNames, Linker, exports};
use crate::bundle::crates::CrateId;
use crate::bundle::syntax::{Class, Edits, Kind, Outline, Text, Tokens};

impl Linker<'_> {
    pub(super) fn rewrite_paths(
        &self,
        id: CrateId,
        text: &Text,
        names: &CrateNames,
    ) -> Result<Text> {
        let (tokens, outline) = (&Tokens::of(text)?, &Outline::of(text, &self.libraries)?);
        let (home, mut edits) = (self.home(id), Edits::default());
        for index in tokens.indices() {
            let word = tokens.name(index);
            // An exported macro may name its own crate, as its callers know it.
            let is_own =
                word == self.crates[id].target.name && exports::around(tokens, index).is_some();
            let is_quoted = || {
                tokens.ancestors(index).any(|open| tokens.called_macro(open) == Some("stringify"))
            };
            match word {
                "extern" if tokens.at(index + 1) == "crate" => {
                    self.rewrite_extern_crate(id, tokens, index, &mut edits)
                }
                "pub" if should_narrow(tokens, index, id) && !is_quoted() => {
                    edits.insert(tokens.range(index).end, "(crate)")
                }
                "crate" | "$crate" if id != CrateId::BINARY && !is_quoted() => {
                    rewrite_crate(tokens, index, &home, &mut edits)
                }
                _ => {
                    if let Some(path) =
                        names.get(word).or(is_own.then_some(&home)).filter(|_| !is_quoted())
                    {
                        rewrite_head(tokens, outline, index, path, &mut edits);
                    }
                }
            }
        }
        Ok(text.edited(edits))
    }

    fn rewrite_extern_crate(
        &self,
        id: CrateId,
        tokens: &Tokens,
        keyword: usize,
        edits: &mut Edits,
    ) {
        let name = tokens.at(keyword + 2);
        let Some(path) = self.extern_crate(id, tokens.name(keyword + 2)) else { return };
        let needs_alias = tokens.at(keyword + 3) != "as" && !path.ends_with(&format!("::{name}"));
        let alias = if needs_alias { format!(" as {name}") } else { String::new() };
        edits.replace(tokens.span(keyword, keyword + 2), format!("use {path}{alias}"));
        for attribute in
            tokens.attributes_of(keyword).into_iter().filter(|it| it.name == "macro_use")
        {
            edits.remove(tokens.with_surroundings(attribute.range));
        }
    }
}

/// A macro that is no longer exported cannot be re-exported with `pub`. And rustc calls no `pub`
/// function dead if its type shows in an impl for one of std's, as `type Output` often does.
fn should_narrow(tokens: &Tokens, keyword: usize, id: CrateId) -> bool {
    let is_function =
        id != CrateId::BINARY && matches!(tokens.at(keyword + 1), "fn" | "const" | "unsafe");
    tokens.at(keyword + 1) == "use" || (is_function && tokens.enclosing_macro(keyword).is_none())
}

fn rewrite_crate(tokens: &Tokens, index: usize, home: &str, edits: &mut Edits) {
    // Near the root, and outside macros, a relative path is shorter.
    let root = match (tokens.enclosing_macro(index), tokens.modules(index).len()) {
        (None, 0) => "self",
        (None, 1) => "super",
        (None, 2) => "super::super",
        _ => home,
    };
    let range = tokens.range(index);
    if tokens.at(index) == "$crate" {
        edits.replace(range, format!("${home}"));
    } else if exports::around(tokens, index).is_some() {
        // There `crate` is the caller's, and `exports` has dealt with it.
    } else if tokens.matches(index.wrapping_sub(2), &["pub", "(", "crate", ")"]) {
        // Wider visibility could change what a glob brings in, or which method a call picks.
        edits.replace(
            range,
            if root.contains("::") { format!("in {root}") } else { root.to_owned() },
        );
    } else if tokens.at(index + 1) == "as" || tokens.matches(index + 1, &["::", "{", "self"]) {
        edits.replace(range, home);
    } else if tokens.at(index + 1) == "::" || tokens.before(index) == "in" {
        edits.replace(range, root);
    }
}

/// Rewrites the name of a crate at `index` if it starts a path that an import would not serve.
fn rewrite_head(tokens: &Tokens, outline: &Outline, index: usize, path: &str, edits: &mut Edits) {
    let is_absolute = tokens.before(index) == "::";
    let first = index - usize::from(is_absolute);
    let is_import = starts_import(tokens, first);
    let is_in_branch = || {
        tokens.ancestors(index).any(|open| tokens.at(open) == "{" && tokens.before(open) == "::")
    };
    if !tokens.is(index, Class::Name)
        || !(is_import || tokens.at(index + 1) == "::")
        || is_in_branch()
    {
        return;
    }
    let is_wanted = if is_absolute {
        !tokens.is_segment(first.wrapping_sub(1))
    } else {
        // A macro's body is read where it is called, and a module inside a macro gets no import.
        // But a module of the same name may hide the crate from a private macro's callers.
        let is_unique = || {
            exports::around(tokens, index).is_some()
                || !outline
                    .nodes
                    .iter()
                    .any(|it| it.kind == Kind::Module && it.name == tokens.name(index))
        };
        let is_far = tokens.enclosing_macro(index).is_some_and(|open| {
            (tokens.defined_macro(open).is_some() && is_unique())
                || tokens.modules(index).last() > Some(&open)
        });
        let at = outline.node_at(tokens.range(index).start);
        let is_local = outline.hides_crate(at, tokens.name(index))
            && outline
                .resolve(at, &[tokens.name(index).to_owned()])
                .iter()
                .all(|&id| outline.nodes[id].kind != Kind::ExternCrate);
        (is_import || is_far) && tokens.before(index) != "." && !is_local
    };
    if !is_wanted {
        return;
    }
    let space = if is_absolute
        && tokens.is(first.wrapping_sub(1), Class::Name)
        && tokens.range(first - 1).end == tokens.range(first).start
    {
        " "
    } else {
        ""
    };
    edits.replace(tokens.span(first, index), format!("{space}{path}"));

    // `use name;` and `use name::{self}` must still bind that name.
    if is_import && !path.ends_with(&format!("::{}", tokens.at(index))) {
        let leaves = match tokens.at(index + 1) {
            "::" => tokens
                .arguments(index + 2)
                .into_iter()
                .filter(|it| tokens.at(it.start) == "self")
                .map(|it| it.start)
                .collect(),
            _ => vec![index],
        };
        for leaf in leaves.into_iter().filter(|&leaf| tokens.at(leaf + 1) != "as") {
            edits.insert(tokens.range(leaf).end, format!(" as {}", tokens.at(index)));
        }
    }
}

fn starts_import(tokens: &Tokens, index: usize) -> bool {
    match (tokens.before(index), tokens.ancestors(index).next()) {
        ("use", _) => true,
        ("{" | ",", Some(open)) => tokens.at(open) == "{" && starts_import(tokens, open),
        _ => false,
    }
}
