//! What must hold for the bundles of a case.
//!
//! A bundle must match its crates at the first try, and print what the case expects. A case says by
//! the names in its code what must be removed and what must stay:
//!
//! | A name with | Must be |
//! |---|---|
//! | `never_called`, `NeverUsed` or `test_only_` | removed |
//! | `unneeded_impl_` | removed from the minified bundle |
//! | `judge_decides_` at its start | kept |

use crate::case::Case;
use crate::support::{Scratch, run_bundle};

/// The marks of dead code, and parts of the paths of the scratch folder and of Cargo's home.
const FORBIDDEN_WORDS: [&str; 5] =
    ["never_called", "NeverUsed", "test_only_", "my contest", ".cargo"];

#[derive(Clone, Copy, Debug, PartialEq)]
enum Style {
    Plain,
    Minified,
}

pub fn quick(case: &Case) {
    let style = if case.name.starts_with("minify_") { Style::Minified } else { Style::Plain };
    check_bundle(case, &unpack(case), style);
}

pub fn full(case: &Case) {
    let scratch = unpack(case);
    if let Some(expected) = case.file("expected.txt") {
        assert_eq!(scratch.run_with_cargo("app"), expected);
    }
    check_bundle(case, &scratch, Style::Plain);
    check_bundle(case, &scratch, Style::Minified);
}

/// The profile is a user's, since the bundler tells a crate's two builds apart by their optimisation.
fn unpack(case: &Case) -> Scratch {
    let scratch = Scratch::unpack(&case.archive).optimised();
    if case.settings.registry {
        scratch.use_lock(&case.name);
    }
    scratch
}

fn check_bundle(case: &Case, scratch: &Scratch, style: Style) {
    let mut flags = vec!["app"];
    flags.extend(case.file("flags.txt").unwrap_or_default().split_whitespace());
    if style == Style::Minified {
        flags.push("--minify");
    }
    let outcome = scratch.try_bundle(&flags);

    let lock = std::fs::read_to_string(scratch.path("Cargo.lock")).unwrap_or_default();
    let uses_registry = lock.contains("registry+");
    assert_eq!(case.settings.registry, uses_registry, "`registry` in test.toml is wrong");

    if let Some(refusal) = case.file("refusal.txt") {
        let phrases: Vec<&str> = refusal.lines().collect();
        let outcome = outcome.exits_with(1).prints_all(&phrases);
        assert_eq!(outcome.stdout, "");
        return;
    }

    let source = outcome.succeeds().matches_its_crates().stdout;
    assert_eq!(Some(output_of(case, &source).as_str()), case.file("expected.txt"));
    for word in FORBIDDEN_WORDS {
        assert!(!source.contains(word), "{word} is in:\n{source}");
    }
    for name in names_that_must_stay(case) {
        assert!(source.contains(name), "no {name} in:\n{source}");
    }

    if style == Style::Minified {
        assert!(!source.contains("unneeded_impl_"), "unneeded_impl_ is in:\n{source}");
        if let Some(max_bytes) = case.settings.max_minified_bytes {
            assert!(source.len() <= max_bytes, "{} bytes", source.len());
        }
    }
}

/// Builds a bundle, with the judge's crates if the case names any, and runs it.
fn output_of(case: &Case, source: &str) -> String {
    let Some(dependencies) = case.file("judge-has.txt") else {
        return run_bundle(source);
    };
    let judge = Scratch::app(dependencies, source);
    judge.use_lock(&format!("{}_on_judge", case.name));
    judge.run_with_cargo("app")
}

fn names_that_must_stay(case: &Case) -> Vec<&str> {
    let mut names = Vec::new();
    for line in case.archive.lines() {
        // The comment that describes a case may mention such a name too.
        if line.starts_with("# ") {
            continue;
        }
        let words = line.split(|character: char| !character.is_alphanumeric() && character != '_');
        names.extend(words.filter(|word| word.starts_with("judge_decides_")));
    }
    names
}
