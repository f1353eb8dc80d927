//! Takes a finished bundle back to an older edition, or names what stands in the way.

use std::collections::BTreeSet;

use anyhow::{Result, anyhow, bail};
use syn::spanned::Spanned;
use syn::visit::{self, Visit};

use super::{changes, meaning_change, migration_lints};
use crate::bundle::cfg;
use crate::bundle::link::Linker;
use crate::bundle::rustc::{self, Rustc};
use crate::bundle::syntax::{ANY_NAME, Class, Edits, Outline, Sources, Text, Tokens};
use crate::judges::Edition;

/// What edition 2021 added to the prelude, and the method that gives each trait's use away.
const NEW_IN_PRELUDE: [(&str, &str, &str); 3] = [
    ("convert", "TryFrom", "try_from"),
    ("convert", "TryInto", "try_into"),
    ("iter", "FromIterator", "from_iter"),
];

/// The macros whose lone message is no format string before 2021, with the place of that message.
const PANICKING: [(&str, usize); 4] =
    [("panic", 0), ("unreachable", 0), ("assert", 1), ("debug_assert", 1)];

/// Errors that do not themselves name the construct: the edition, a phrase of them, and the cause.
const NEWER_CONSTRUCTS: [(Edition, &str, &str); 7] = [
    (
        Edition::E2024,
        "hidden type",
        "a returned `impl Trait` borrows only what it names: add `+ '_`",
    ),
    (
        Edition::E2024,
        "not live long enough",
        "a temporary in a block's last expression outlives the block's variables",
    ),
    (Edition::E2024, "no rules expected", "`$x:expr` takes neither `_` nor `const { … }`"),
    (Edition::E2021, "no rules expected `|`", "`$x:pat` takes no `|` pattern"),
    (Edition::E2021, "borrow", "a closure captures a whole variable, not one field of it"),
    (
        Edition::E2021,
        "move",
        "a closure captures a whole variable, and an array's `.into_iter()` borrows",
    ),
    (Edition::E2021, "`&", "`.into_iter()` on an array yields references"),
];

pub fn downgrade(
    mut text: Text,
    from: Edition,
    target: Edition,
    rustc: &Rustc,
    linker: &Linker,
    sources: &Sources,
) -> Result<Text> {
    for (old, new) in Edition::steps(target, from).rev() {
        // A crate that was upgraded to get here means in the old edition what it always meant.
        let is_newer = |text: &Text, offset| {
            sources.owner(text.origin(offset)).is_none_or(|id| linker.crates[id].edition >= new)
        };
        let tokens = Tokens::of(&text)?;
        let configurations = cfg::configurations(&tokens);
        let mut edits = Edits::default();
        if new == Edition::E2024 {
            tokens
                .find(&[":", "expr_2021"])
                .for_each(|index| edits.replace(tokens.range(index + 1), "expr"));
        } else {
            import_prelude(&tokens, &Outline::of(&text, &linker.libraries)?, &mut edits);
            format_panics(&tokens, &mut edits);
        }
        text = text.edited(edits);

        let check =
            |text: &Text| migration_lints(rustc, old, new).check_each(text, &configurations);
        let mut reports = check(&text)?.concat();
        if new == Edition::E2021 && reports.iter().any(rustc::is_error) {
            let mut calls = IntoIterCalls {
                edits: Edits::default(),
                applies: &|offset| is_newer(&text, offset),
            };
            calls.visit_file(&text.tree()?);
            let spelled_out = text.edited(calls.edits);
            let second_reports = check(&spelled_out)?.concat();
            if !second_reports.iter().any(rustc::is_error) {
                (text, reports) = (spelled_out, second_reports);
            }
        }
        let context = format!("the code does not compile as edition {old}");
        rustc::ensure_no_error(&reports, &text, sources, &context).map_err(|error| {
            let reason = error.to_string();
            let causes = NEWER_CONSTRUCTS.iter().filter(|it| it.0 == new && reason.contains(it.1));
            anyhow!(
                "{reason}{}",
                causes.map(|it| format!("\nbefore edition {new}, {}", it.2)).collect::<String>()
            )
        })?;
        let mut fixes = BTreeSet::new();
        for diagnostic in &reports {
            let (Some(message), Some(offset)) =
                (meaning_change(diagnostic, old, new), rustc::offset_of(diagnostic))
            else {
                continue;
            };
            // For `.into_iter()`, the second suggestion spells out the new meaning.
            let by_value = diagnostic.children.iter().filter_map(changes).nth(1);
            match by_value
                .filter(|_| rustc::lint(diagnostic).is_some_and(|it| it.ends_with("into_iter")))
            {
                _ if !is_newer(&text, offset) => {}
                Some(fix) => {
                    fixes.extend(fix.into_iter().map(|(range, new)| (range.start, range.end, new)))
                }
                None => bail!("{}", sources.point_at(text.origin(offset), &message)),
            }
        }
        let mut edits = Edits::default();
        fixes.into_iter().for_each(|(start, end, new)| edits.replace(start..end, new));
        text = text.edited(edits);
    }
    Ok(text)
}

fn import_prelude(tokens: &Tokens, outline: &Outline, edits: &mut Edits) {
    for (module, name, method) in NEW_IN_PRELUDE {
        let uses = tokens.find(&[ANY_NAME]).filter(|&it| [name, method].contains(&tokens.at(it)));
        let scopes: BTreeSet<_> =
            uses.map(|it| outline.module_of(outline.node_at(tokens.range(it).start))).collect();
        for scope in
            scopes.into_iter().filter(|&it| outline.resolve(it, &[name.to_owned()]).is_empty())
        {
            if let Some(top) = outline.top_of(scope) {
                edits.insert(top, format!("use ::std::{module}::{name};\n"));
            }
        }
    }
}

fn format_panics(tokens: &Tokens, edits: &mut Edits) {
    for (name, place) in PANICKING {
        for call in tokens.find(&[name, "!"]) {
            let arguments = tokens.arguments(call + 2);
            let Some(message) =
                arguments.last().filter(|it| arguments.len() == place + 1 && it.len() == 1)
            else {
                continue;
            };
            let literal = tokens.at(message.start);
            if tokens.is(message.start, Class::Literal) && literal.contains(['{', '}']) {
                edits.replace(
                    tokens.range(message.start),
                    format!("\"{{}}\", format_args!({literal})"),
                );
            }
        }
    }
}

/// Spells out `.into_iter()` on what may be an array, where a type error keeps the lint from running.
struct IntoIterCalls<'a> {
    edits: Edits,
    applies: &'a dyn Fn(usize) -> bool,
}

impl Visit<'_> for IntoIterCalls<'_> {
    fn visit_expr_method_call(&mut self, call: &syn::ExprMethodCall) {
        let receiver = (call.method == "into_iter").then(|| call.receiver.span().byte_range());
        if let Some(receiver) = receiver.filter(|it| (self.applies)(it.start)) {
            self.edits.insert(receiver.start, "IntoIterator::into_iter(");
            self.edits.replace(receiver.end..call.span().byte_range().end, ")");
        }
        visit::visit_expr_method_call(self, call);
    }

    fn visit_macro(&mut self, call: &syn::Macro) {
        let arguments = call.parse_body_with(
            syn::punctuated::Punctuated::<syn::Expr, syn::Token![,]>::parse_terminated,
        );
        arguments.iter().flatten().for_each(|argument| self.visit_expr(argument));
    }
}
