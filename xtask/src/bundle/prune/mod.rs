//! Removes what `main` does not reach: rustc says what is dead, and checks each removal.

mod evidence;
mod liveness;
mod mentions;
mod structure;

use std::collections::HashSet;

use anyhow::Result;
use cargo_metadata::diagnostic::Diagnostic;

use self::evidence::Evidence;
use super::cfg;
use super::link::Linker;
use super::rustc::{self, Rustc};
use super::syntax::{Edits, Outline, Sources, Text, Tokens};
use crate::output;

/// Prunes until nothing more can go. What comes back compiles.
///
/// `pinned` gathers the names that dead code needs in order to compile, where it cannot itself go.
pub fn prune(
    mut text: Text,
    rustc: &Rustc,
    linker: &Linker,
    sources: &Sources,
    pinned: &mut HashSet<String>,
) -> Result<Text> {
    let host_cfgs = rustc.ask("--print=cfg")?;
    // Forced, because contest libraries often allow these.
    let lints = ["dead_code", "unused_imports", "unused_macros", "unused_macro_rules"]
        .map(|lint| format!("--force-warn={lint}"));
    let rustc = rustc.with(lints).with(["--cap-lints=allow"]);
    let configurations = cfg::configurations(&Tokens::of(&text)?);
    let has_errors = |reports: &[Vec<Diagnostic>]| reports.iter().flatten().any(rustc::is_error);
    // The first round goes by names alone, so that rustc never sees most of what is unused.
    let (mut reports, mut is_checked) = (vec![Vec::new(); configurations.len()], false);
    loop {
        let (tokens, outline) = (Tokens::of(&text)?, Outline::expanded(&text, &linker.libraries)?);
        let evidence = Evidence::gather(&tokens, &outline, &host_cfgs, &configurations, &reports)?;
        let smaller = loop {
            let kept = liveness::mark(&tokens, &outline, &evidence, linker.crates, pinned);
            let gone = || outline.nodes.iter().zip(&kept).filter(|it| !it.1).map(|it| it.0);
            let mut edits = Edits::default();
            for node in gone().filter(|node| kept[node.parent] && !node.is_generated) {
                edits.remove(tokens.with_surroundings(node.range.clone()));
            }
            if edits.is_empty() {
                break None;
            }
            let smaller = text.edited(edits);
            reports = rustc.check_each(&smaller, &configurations)?;
            if !has_errors(&reports) {
                break Some(smaller);
            }
            let suspects =
                gone().map(|it| it.name.as_str()).filter(|&it| !pinned.contains(it)).collect();
            let errors = reports.iter().flatten().filter(|it| rustc::is_error(it));
            let culprits: Vec<&str> = errors.flat_map(|error| culprits(error, &suspects)).collect();
            if culprits.is_empty() {
                if is_checked {
                    output::warning("some unused code stays, since the bundle fails without it");
                }
                break None;
            }
            pinned.extend(culprits.into_iter().map(str::to_owned));
        };
        match (smaller, std::mem::replace(&mut is_checked, true)) {
            (Some(smaller), _) => text = smaller,
            (None, false) => {
                reports = rustc.check_each(&text, &configurations)?;
                let context = "the bundle does not compile";
                rustc::ensure_no_error(reports.iter().flatten(), &text, sources, context)?;
            }
            (None, true) => return Ok(text),
        }
    }
}

/// The removed names that an error is about: those in its message, else in all that it shows.
fn culprits<'a>(error: &Diagnostic, suspects: &HashSet<&'a str>) -> Vec<&'a str> {
    let among = |text: &str| -> Vec<&str> {
        let words = text.split(|it: char| !it.is_alphanumeric() && it != '_');
        words
            .filter(|word| !word.is_empty())
            .filter_map(|word| suspects.get(word).copied())
            .collect()
    };
    let quoted: Vec<&str> = error.message.split('`').skip(1).step_by(2).collect();
    let named = quoted.first().map(|first| among(first)).unwrap_or_default();
    if named.is_empty() { among(error.rendered.as_deref().unwrap_or_default()) } else { named }
}
