//! Judges one case, and hands what came of it to the command.

use anyhow::Result;
use xtask_support::disk::{self, Fault};

use super::jury::Jury;
use super::trial::{Solver, Trial};
use super::verdict::Ruling;
use crate::problem::Case;
use crate::process::Runner;

/// A case has been judged.
#[derive(Debug)]
pub struct Event<'a> {
    pub case: &'a Case,
    pub ruling: Ruling,
    /// `None` if a fault of the tests came before the solver's output could be checked. The trial's
    /// files last only until the listener returns.
    pub trial: Option<&'a Trial>,
}

impl Jury<'_> {
    /// Judges a case on this thread. A fault of the tests is an event too: only the listener's
    /// errors and the machine's are returned.
    pub fn judge_case<T>(
        &self,
        solver: Solver,
        case: &Case,
        listener: impl FnOnce(Event) -> Result<T>,
    ) -> Result<T> {
        Runner::with(|runner| match self.judge(runner, solver, case) {
            Ok((trial, ruling)) => {
                if !ruling.verdict.passes() {
                    ensure_disk_is_not_to_blame(runner, &trial)?;
                }
                listener(Event { case, ruling, trial: Some(&trial) })
            }
            Err(Fault::System(error)) => Err(error),
            Err(Fault::Problem(error)) => {
                disk::ensure_room(&runner.path(""), disk::MIN_FREE_BYTES)?;
                listener(Event { case, ruling: error.into(), trial: None })
            }
        })
    }
}

/// A solver is not to blame for a full disk, so this checks for room. If the solver's stderr complains
/// of the disk, it takes much more room to rule that out.
fn ensure_disk_is_not_to_blame(runner: &Runner, trial: &Trial) -> Result<()> {
    let stderr = String::from_utf8_lossy(&trial.run.stderr);
    let complains = disk::ensure_no_disk_error(&stderr).is_err();
    let room = if complains { disk::AMPLE_FREE_BYTES } else { disk::MIN_FREE_BYTES };
    disk::ensure_room(&runner.path(""), room)
}
