//! Removes what `main` does not reach: rustc says what is dead, and checks each removal.

mod evidence;
mod liveness;
mod mentions;

use std::collections::HashSet;

use anyhow::Result;
use cargo_metadata::diagnostic::Diagnostic;

use self::evidence::Evidence;
use super::cfg;
use super::link::Linker;
use super::rustc::{self, Rustc};
use super::syntax::{Edits, Outline, Sources, Text, Tokens};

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
    let mut reports = rustc.check_each(&text, &configurations)?;
    rustc::ensure_no_error(
        reports.iter().flatten(),
        &text,
        sources,
        "the bundle does not compile",
    )?;

    loop {
        let (tokens, outline) = (Tokens::of(&text)?, Outline::expanded(&text, &linker.libraries)?);
        let evidence = Evidence::gather(&tokens, &outline, &host_cfgs, &configurations, &reports)?;
        text = loop {
            let kept = liveness::mark(&tokens, &outline, &evidence, linker.crates, pinned);
            let gone = || outline.nodes.iter().zip(&kept).filter(|it| !it.1).map(|it| it.0);
            let mut edits = Edits::default();
            gone()
                .filter(|node| kept[node.parent] && !node.is_generated)
                .for_each(|node| edits.remove(tokens.with_surroundings(node.range.clone())));
            if edits.is_empty() {
                return Ok(text);
            }
            let smaller = text.edited(edits);
            reports = rustc.check_each(&smaller, &configurations)?;
            let errors: Vec<&Diagnostic> =
                reports.iter().flatten().filter(|it| rustc::is_error(it)).collect();
            if errors.is_empty() {
                break smaller;
            }
            let suspects: HashSet<&str> =
                gone().map(|node| node.name.as_str()).filter(|&it| !pinned.contains(it)).collect();
            let culprits: Vec<&str> =
                errors.iter().flat_map(|error| culprits(error, &suspects)).collect();
            if std::env::var_os("TRACE").is_some() {
                tell!(
                    "{} -> {} pins {:?} {}",
                    text.len(),
                    smaller.len(),
                    culprits.iter().collect::<HashSet<_>>(),
                    errors[0].rendered.as_ref().unwrap()
                );
            }
            if culprits.is_empty() {
                crate::output::warning(&format!(
                    "some unused code stays, because without it: {}",
                    errors[0].message
                ));
                return Ok(text);
            }
            pinned.extend(culprits.into_iter().map(str::to_owned));
        };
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
