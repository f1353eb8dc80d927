//! Moves code between editions so that it keeps its meaning, guided by rustc's migration lints.

mod downgrade;
mod temporaries;
mod upgrade;

use std::ops::Range;

use cargo_metadata::diagnostic::{Applicability, Diagnostic};

pub use downgrade::downgrade;
pub use upgrade::{upgrade, upgrade_macros};

use super::rustc::{self, Rustc};
use crate::judges::Edition;

/// The lints for code that compiles in two editions and means something else in each.
const MEANING_CHANGES: [(&str, &str); 9] = [
    ("array_into_iter", "`.into_iter()` on an array"),
    ("boxed_slice_into_iter", "`.into_iter()` on a boxed slice"),
    ("if_let_rescope", "a temporary with a destructor in `if let … else`"),
    ("tail_expr_drop_order", "a temporary with a destructor in a block's last expression"),
    ("non_fmt_panics", "this panic message"),
    ("rust_2021_incompatible_closure_captures", "what this closure captures"),
    ("rust_2021_prelude_collisions", "this method, which the prelude also has"),
    ("rust_2024_prelude_collisions", "this method, which the prelude also has"),
    ("dependency_on_unit_never_type_fallback", "the type that `!` falls back to"),
];

/// rustc at the edition `old`, warning of all that differs in `new`.
fn migration_lints(rustc: &Rustc, old: Edition, new: Edition) -> Rustc {
    rustc
        .edition(old)
        .with([format!("--force-warn=rust-{new}-compatibility"), "--cap-lints=allow".to_owned()])
}

/// Names the construct, if the lint is about a change of meaning.
fn meaning_change(diagnostic: &Diagnostic, old: Edition, new: Edition) -> Option<String> {
    let (_, construct) = MEANING_CHANGES.iter().find(|it| Some(it.0) == rustc::lint(diagnostic))?;
    if rustc::lint(diagnostic) == Some("tail_expr_drop_order")
        && !temporaries::is_about_one(diagnostic)
    {
        return None;
    }
    Some(format!("{construct} means one thing in edition {old} and another in {new}"))
}

/// The changes that one of a diagnostic's suggestions makes, if they are all in the text.
fn changes(suggestion: &Diagnostic) -> Option<Vec<(Range<usize>, String)>> {
    let change = |span| Some((rustc::range_of(span)?, span.suggested_replacement.clone()?));
    suggestion.spans.iter().map(change).collect::<Option<Vec<_>>>().filter(|it| !it.is_empty())
}

fn is_certain(suggestion: &Diagnostic) -> bool {
    suggestion
        .spans
        .iter()
        .all(|span| span.suggestion_applicability == Some(Applicability::MachineApplicable))
}
