//! Looks for the cause of errors that the finished file has.

use anyhow::Result;

use super::decisions::Decisions;
use super::fault::Fault;
use super::fixes::{repair, take_suggestions};
use super::impls::live_for_all_machines;
use super::meaning::rewrite_for_errors;
use super::prober::{Probe, Prober};
use super::rewritings::print_expanded;
use crate::reach::Live;

/// Changes `decisions` until the program compiles with its macros expanded, and returns whether any
/// change was needed. If nothing makes it compile, the error is a `Fault`.
pub fn reconsider(prober: &Prober, decisions: &mut Decisions) -> Result<bool> {
    // Missing impls are looked for first, in a text that no edition can have broken.
    let repairs_before = decisions.repair_count();
    let live = repair_as_written(prober, decisions)?;
    let has_new_repairs = decisions.repair_count() > repairs_before;

    let has_new_rewritings = repair_in_bundles_edition(prober, decisions, &live)?;
    Ok(has_new_repairs || has_new_rewritings)
}

/// Repairs the program with each construct in its own edition, and returns the live items.
fn repair_as_written(prober: &Prober, decisions: &mut Decisions) -> Result<Live> {
    loop {
        let live = live_for_all_machines(prober, decisions)?;
        let trial = prober.check_as_written(decisions, live, Probe::default())?;
        if !trial.has_errors() {
            return Ok(trial.live);
        }
        if !repair(&prober.context, decisions, &trial) {
            return Err(Fault::new(prober, decisions, trial.errors(), &trial.printed).into());
        }
        log::debug!("checking the expanded code again, with what its errors asked for");
    }
}

/// Repairs what the bundle's edition has broken, and returns whether there was any such thing.
fn repair_in_bundles_edition(
    prober: &Prober,
    decisions: &mut Decisions,
    live: &Live,
) -> Result<bool> {
    let mut has_changed = false;
    loop {
        let printed = print_expanded(prober, decisions, live);
        let trial = prober.check(decisions.edition, printed, live.clone(), &[])?;
        if !trial.has_errors() {
            return Ok(has_changed);
        }

        if take_suggestions(&prober.context, decisions, &trial) {
            log::debug!("checking the expanded code again, with rustc's fixes for the edition");
        } else if rewrite_for_errors(prober, decisions, &trial) {
            log::debug!("checking the expanded code again, with other constructs rewritten");
        } else {
            return Err(Fault::new(prober, decisions, trial.errors(), &trial.printed).into());
        }
        has_changed = true;
    }
}
