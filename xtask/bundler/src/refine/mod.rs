//! Asks rustc what only types can tell, and prunes or rewrites the program by its answers.
//!
//! Each step is a function that asks through a `Prober` and records what it learns in `Decisions`.

mod blame;
mod branches;
mod calls;
mod changes;
mod complaint;
mod decisions;
mod elsewhere;
mod fault;
mod fixes;
mod impls;
mod lints;
mod locations;
mod meaning;
mod original;
mod places;
mod polyfills;
mod prober;
mod terms;
#[cfg(test)]
mod tests;
mod unseen;

use anyhow::Result;
use rustc_hash::FxHashSet;

pub use self::calls::{learn_calls, recall_and_learn_calls};
pub use self::changes::{Change, Comparison};
pub use self::decisions::Decisions;
pub use self::fault::{Fault, fall_back, fault};
pub use self::impls::{least_live, remove_unused_impls, restore_for_changes};
pub use self::lints::heed_lints;
pub use self::locations::ensure_no_location_is_read;
pub use self::meaning::{changed_meaning, rewrite_for_changes, rewritings};
pub use self::original::Original;
pub use self::polyfills::{is_polyfilled, keep_polyfills};
pub use self::prober::Prober;
pub use self::unseen::settle_unseen_sites;
use crate::emit::Printed;
use crate::oracle::Rustc;
use crate::reach::Live;
use crate::syntax::Edits;

/// The last line of a refusal that the comparison has caused.
pub const WAY_OUT: &str =
    "If you must have a file now, `--no-compare` writes it without the comparison.";

/// The program with its macros expanded, and a rustc that is set up to compile that text.
pub fn expanded(prober: &Prober, decisions: &Decisions, live: &Live) -> (Printed, Rustc) {
    let edits = rewritings(prober.linker, decisions, live);
    (
        prober.print(decisions, live, &edits, &FxHashSet::default()),
        prober.rustc.edition(decisions.edition),
    )
}

/// Looks for the cause of errors that the finished file has, and says whether it found one.
pub fn reconsider(prober: &Prober, decisions: &mut Decisions) -> Result<bool> {
    // Missing impls are looked for first, in a text that no edition can have broken.
    let before = decisions.repairs();
    let live = loop {
        let live = impls::live_for_all_machines(prober, decisions)?;
        let trial =
            prober.try_as_written(decisions, live, Edits::default(), &FxHashSet::default(), &[])?;
        if !trial.has_errors() {
            break trial.live;
        } else if !fixes::repair(prober.graph, decisions, &trial) {
            return Err(fault(prober, decisions, trial.errors(), &trial.printed).into());
        }
    };
    let mut has_changed = decisions.repairs() > before;
    loop {
        let (printed, _) = expanded(prober, decisions, &live);
        let trial = prober.check(decisions.edition, printed, live.clone(), &[])?;
        if !trial.has_errors() {
            return Ok(has_changed);
        } else if !fixes::take_suggestions(prober.graph.program, decisions, &trial)
            && !meaning::rewrite_for_errors(prober, decisions, &trial)
        {
            return Err(fault(prober, decisions, trial.errors(), &trial.printed).into());
        }
        has_changed = true;
    }
}
