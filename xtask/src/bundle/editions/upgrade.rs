//! Upgrades code an edition at a time, as `cargo fix --edition` would.

use std::ops::Range;

use anyhow::Result;
use cargo_metadata::diagnostic::Diagnostic;

use super::{changes, is_certain, meaning_change, migration_lints, temporaries};
use crate::bundle::cfg;
use crate::bundle::crates::{Crate, CrateId, Crates};
use crate::bundle::rustc::{self, Rustc};
use crate::bundle::syntax::{ANY_NAME, Edits, Sources, Text, Tokens};
use crate::judges::Edition;

/// Fixes that overlap take a round each.
const MOST_ROUNDS: usize = 8;

/// Upgrades one crate on its own. `rustc` has its dependencies.
pub fn upgrade(
    mut text: Text,
    of: &Crate,
    target: Edition,
    rustc: &Rustc,
    sources: &mut Sources,
) -> Result<Text> {
    let kind = if of.target.is_bin() { "bin" } else { "lib" };
    let cfgs = of.cfgs.iter().map(|cfg| format!("--cfg={cfg}"));
    let rustc = rustc.with([format!("--crate-type={kind}")]).with(cfgs);
    for step in Edition::steps(of.edition, target) {
        let errors = migrate(&mut text, step, &rustc, sources, |_, _, _| true)?;
        // A crate for another target need not compile here, and then gets only some of the fixes.
        if of.compiled.is_some() {
            let context = format!("cannot upgrade {} to edition {}", of.package.name, step.1);
            rustc::ensure_no_error(&errors, &text, sources, &context)?;
        }
        // The lints miss code for other targets. These are the changes that it most often needs.
        text = match step.1 {
            Edition::E2018 => anchor_paths(&text, of)?,
            Edition::E2024 => mark_extern_blocks(&text)?,
            _ => text,
        };
    }
    Ok(text)
}

/// Upgrades the macros of the newly `linked` crates. Some lints see a macro only where it is
/// called, so this takes the whole bundle back to the macro's edition.
pub fn upgrade_macros(
    mut bundle: Text,
    linked: &[CrateId],
    crates: &Crates,
    target: Edition,
    rustc: &Rustc,
    sources: &mut Sources,
) -> Result<Text> {
    let oldest = linked.iter().map(|&id| crates[id].edition).min().unwrap_or(target);
    for step in Edition::steps(oldest.max(Edition::E2018), target) {
        let is_in_old_macro = |tokens: &Tokens, sources: &Sources, offset: usize| {
            let owner = sources.owner(tokens.text.origin(offset));
            owner.is_some_and(|id| {
                id != CrateId::BINARY && linked.contains(&id) && crates[id].edition <= step.0
            }) && tokens.is_in_definition(tokens.index_at(offset))
        };
        let tokens = Tokens::of(&bundle)?;
        let places = |pattern: &[&str]| -> Vec<_> {
            let offsets = tokens.find(pattern).map(|index| tokens.range(index).start);
            offsets
                .filter(|&it| is_in_old_macro(&tokens, sources, it))
                .map(|it| bundle.origin(it))
                .collect()
        };
        // A check of the whole bundle is slow, so a third party's macro needs a sign of trouble.
        let iterations = places(&[".", "into_iter"]);
        let is_own = |origin| sources.owner(origin).is_some_and(|id| !crates[id].is_third_party);
        let has_sign =
            ["|", "else", "panic", "assert"].iter().any(|&word| !places(&[word]).is_empty());
        if iterations.is_empty() && !has_sign && !places(&["=", ">"]).into_iter().any(is_own) {
            continue;
        }
        let errors = migrate(&mut bundle, step, rustc, sources, is_in_old_macro)?;
        for origin in
            iterations.into_iter().filter(|_| !errors.is_empty() && step.1 == Edition::E2021)
        {
            let message = "cannot tell whether this 2018 macro iterates over an array; write `.iter()` or `IntoIterator::into_iter`";
            sources.add_hazard(origin, message.to_owned());
        }
    }
    Ok(bundle)
}

/// Fixes what the lints find at the offsets that `applies` to, and notes as a hazard any change of
/// meaning that has no fix. Returns the errors that kept the lints from running.
fn migrate(
    text: &mut Text,
    (old, new): (Edition, Edition),
    rustc: &Rustc,
    sources: &mut Sources,
    applies: impl Fn(&Tokens, &Sources, usize) -> bool,
) -> Result<Vec<Diagnostic>> {
    // Edition 2018 still allows these, but syn does not parse them all.
    let rustc = migration_lints(rustc, old, new).with(["--force-warn=bare_trait_objects"]);
    let configurations = cfg::configurations(&Tokens::of(text)?);
    for round in 1..=MOST_ROUNDS {
        let is_last = round == MOST_ROUNDS;
        let (errors, mut lints): (Vec<_>, Vec<_>) = rustc
            .check_each(text, &configurations)?
            .concat()
            .into_iter()
            .partition(rustc::is_error);
        let tokens = Tokens::of(text)?;
        // That one is only a warning in the new edition, and its fix is long.
        lints.retain(|it| rustc::lint(it).is_some_and(|it| it != "unsafe_op_in_unsafe_fn"));
        lints.retain(|it| {
            rustc::offset_of(it).is_some_and(|offset| applies(&tokens, sources, offset))
        });

        let mut accepted = Vec::<(Range<usize>, String)>::new();
        let (mut unfixed, mut is_done) = (Vec::new(), true);
        for diagnostic in &lints {
            let touches = |a: &Range<usize>| {
                accepted.iter().any(|b| a.start <= b.0.end && b.0.start <= a.end)
            };
            match diagnostic.children.iter().filter(|it| is_certain(it)).find_map(changes) {
                Some(fix) if fix.iter().all(|it| accepted.contains(it)) => {}
                Some(fix) if !fix.iter().any(|it| touches(&it.0)) => accepted.extend(fix),
                Some(_) if !is_last => is_done = false,
                _ => unfixed.push(diagnostic),
            }
        }
        // Temporaries come last, in a round of their own.
        let mut edits = Edits::default();
        if !is_last && unfixed.iter().any(|it| temporaries::is_about_one(it)) {
            if accepted.is_empty() {
                edits = temporaries::keep_alive(text, &unfixed, &rustc)?;
            }
            is_done &= accepted.is_empty() && edits.is_empty();
        }
        for diagnostic in unfixed.into_iter().filter(|_| is_done) {
            let origin = rustc::offset_of(diagnostic).and_then(|it| text.origin(it));
            meaning_change(diagnostic, old, new)
                .into_iter()
                .for_each(|it| sources.add_hazard(origin, it));
        }
        accepted.into_iter().for_each(|(range, new)| edits.replace(range, new));
        *text = text.edited(edits);
        if is_done {
            return Ok(errors);
        }
    }
    Ok(Vec::new())
}

/// In 2015, an import and a path that opens with `::` start from the crate's root.
fn anchor_paths(text: &Text, of: &Crate) -> Result<Text> {
    let tokens = Tokens::of(text)?;
    let is_at_root = |name| tokens.find(&[name]).any(|it| tokens.ancestors(it).next().is_none());
    let mut edits = Edits::default();
    for index in tokens.find(&[ANY_NAME]) {
        let (name, is_absolute) = (tokens.name(index), tokens.before(index) == "::");
        let first = index - usize::from(is_absolute);
        let starts_path = tokens.before(first) == "use"
            || (is_absolute
                && !tokens.is_segment(first.wrapping_sub(1))
                && tokens.before(first) != ">");
        let is_crate = ["crate", "self", "super", "std", "core"].contains(&name)
            || of.dependencies.contains_key(name);
        if starts_path && !is_crate && is_at_root(name) {
            edits.replace(tokens.range(first).start..tokens.range(index).start, " crate::");
        }
    }
    Ok(text.edited(edits))
}

fn mark_extern_blocks(text: &Text) -> Result<Text> {
    let tokens = Tokens::of(text)?;
    let mut edits = Edits::default();
    for keyword in tokens.extern_blocks().filter(|&it| tokens.before(it) != "unsafe") {
        edits.insert(tokens.range(keyword).start, "unsafe ");
    }
    Ok(text.edited(edits))
}
