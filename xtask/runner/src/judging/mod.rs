//! Judges a solver on a case, and hands what came of it to the command as an `Event`.

mod ahc;
mod compare;
mod interactive;
mod jury;
mod protocol;
mod score;
pub mod streams;
mod trial;
mod verdict;

use anyhow::Result;
use xtask_support::disk;

use crate::process::Runner;

pub use self::ahc::INPUT;
pub use self::compare::{Comparison, Difference};
pub use self::jury::{GENERATION_LIMITS, HELPER_LIMITS, Helpers, Jury, helpers_for, output_of};
pub use self::score::Award;
pub use self::trial::{Output, Pass, Solver, Trial};
pub use self::verdict::{Ruling, Verdict};
use crate::problem::Case;

/// A case has been judged.
pub struct Event<'a> {
    pub case: &'a Case,
    pub ruling: Ruling,
    /// `None` if a fault of the tests kept the solver from being judged. The trial's files last
    /// only until the listener returns.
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
                    // A solver is not to blame for a full disk, so check for room. If its stderr
                    // complains of the disk, it takes much more room to rule that out.
                    let complains =
                        disk::ensure_no_complaint(&String::from_utf8_lossy(&trial.run.stderr));
                    let room = if complains.is_ok() { disk::A_LITTLE } else { disk::A_LOT };
                    disk::ensure_room(&runner.path(""), room)?;
                }
                listener(Event { case, ruling, trial: Some(&trial) })
            }
            Err(error) if disk::is_system_failure(&error) => Err(error),
            Err(error) => {
                disk::ensure_room(&runner.path(""), disk::A_LITTLE)?;
                listener(Event { case, ruling: error.into(), trial: None })
            }
        })
    }
}
