//! Upgrades one crate, an edition at a time, as `cargo fix --edition` would.

use std::ops::Range;

use anyhow::Result;

use super::{changes, is_certain, meaning_change, migration_lints};
use crate::bundle::cfg;
use crate::bundle::crates::Crate;
use crate::bundle::rustc::{self, Rustc};
use crate::bundle::syntax::{Class, Edits, Sources, Text, Tokens};
use crate::judges::Edition;

/// Fixes that overlap take a round each.
const MOST_ROUNDS: usize = 8;

/// `rustc` has the crate's dependencies.
pub fn upgrade(
    mut text: Text,
    of: &Crate,
    target: Edition,
    rustc: &Rustc,
    sources: &mut Sources,
) -> Result<Text> {
    let kind = if of.target.is_bin() { "bin" } else { "lib" };
    let rustc = rustc
        .with([format!("--crate-type={kind}")])
        .with(of.cfgs.iter().map(|cfg| format!("--cfg={cfg}")));
    for (old, new) in Edition::steps(of.edition, target) {
        let configurations = cfg::configurations(&Tokens::of(&text)?);
        for round in 1..=MOST_ROUNDS {
            let reports =
                migration_lints(&rustc, old, new).check_each(&text, &configurations)?.concat();
            if of.compiled.is_some() {
                rustc::ensure_no_error(
                    &reports,
                    &text,
                    sources,
                    &format!("cannot upgrade {} to edition {new}", of.package.name),
                )?;
            }
            let (mut accepted, mut is_done) = (Vec::<(Range<usize>, String)>::new(), true);
            // That one is only a warning in the new edition, and its fix is long.
            for diagnostic in reports
                .iter()
                .filter(|it| rustc::lint(it).is_some_and(|it| it != "unsafe_op_in_unsafe_fn"))
            {
                let fix = diagnostic.children.iter().filter(|it| is_certain(it)).find_map(changes);
                let touches = |a: &Range<usize>| {
                    accepted.iter().any(|b| a.start <= b.0.end && b.0.start <= a.end)
                };
                match (fix, meaning_change(diagnostic, old, new)) {
                    (Some(fix), _) if fix.iter().all(|it| accepted.contains(it)) => {}
                    (Some(fix), _) if !fix.iter().any(|it| touches(&it.0)) => accepted.extend(fix),
                    (Some(_), _) if round < MOST_ROUNDS => is_done = false,
                    (_, Some(message)) => sources.add_hazard(
                        rustc::offset_of(diagnostic).and_then(|it| text.origin(it)),
                        message,
                    ),
                    (_, None) => {}
                }
            }
            let mut edits = Edits::default();
            accepted.into_iter().for_each(|(range, new)| edits.replace(range, new));
            text = text.edited(edits);
            if is_done {
                break;
            }
        }
        if new == Edition::E2024 {
            text = mark_extern_blocks(&text)?;
        }
    }
    Ok(text)
}

/// The lints miss the `extern` blocks of other targets, which is where most of them are.
fn mark_extern_blocks(text: &Text) -> Result<Text> {
    let tokens = Tokens::of(text)?;
    let mut edits = Edits::default();
    for keyword in tokens.find(&["extern"]).filter(|&it| tokens.before(it) != "unsafe") {
        if tokens.at(keyword + 1 + usize::from(tokens.is(keyword + 1, Class::Literal))) == "{" {
            edits.insert(tokens.range(keyword).start, "unsafe ");
        }
    }
    Ok(text.edited(edits))
}
