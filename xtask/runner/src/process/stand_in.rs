//! A copy of this tool that a contest's tester starts in place of the solver. It runs the solver on
//! the same streams, and holds it to the limits that the tester does not know of.

use std::fs::{self, File};
use std::io::Write;
use std::path::PathBuf;
use std::process::{ExitCode, Stdio};

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::watched::{Ended, JobContext, Watched};
use super::{Ending, Invocation, Usage};
use xtask_support::platform;

/// The environment variable with the `Order` that makes the tool a stand-in.
pub const VARIABLE: &str = "XTASK_STAND_IN";

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Order {
    pub solver: Invocation,
    pub scratch: PathBuf,
    pub jobs_per_processor: u32,
}

pub fn serve(order: &str) -> Result<ExitCode> {
    let order: Order = serde_json::from_str(order)?;
    let (scratch, parent) = (&*order.scratch, platform::Parent::current());
    let job = JobContext { scratch, parent, jobs_per_processor: order.jobs_per_processor };
    let _running = platform::lock(scratch)?;
    // The tester may kill the stand-in at any moment, so each look at the solver is reported at once.
    let mut file = File::options().create(true).append(true).open(order.report())?;
    let mut report = |ending: Ending, usage: Usage| {
        anyhow::Ok(file.write_all((serde_json::to_string(&(ending, usage))? + "\n").as_bytes())?)
    };
    report(Ending::Dismissed, Usage::default())?;
    platform::adopt_orphans();
    let mut solver = Watched::start(&order.solver, Stdio::inherit(), Stdio::inherit(), &job)?;
    (solver.piped, solver.talks_to_parent) = (Some(0), true);
    loop {
        Watched::pause(&[&solver]);
        if solver.look(None)? {
            let Ended { ending, usage, .. } = solver.conclude(platform::reap_strays());
            report(ending, usage)?;
            return Ok(if ending == Ending::Exited(0) {
                ExitCode::SUCCESS
            } else {
                ExitCode::FAILURE
            });
        }
        report(solver.ending().unwrap_or(Ending::Dismissed), solver.usage)?;
    }
}

impl Order {
    fn report(&self) -> PathBuf {
        self.scratch.join("stand-in.json")
    }

    /// How the solver did, if it was started. Of several starts, the first failure counts.
    pub fn take_report(&self) -> Option<Ended> {
        let text = fs::read(self.report()).ok()?;
        let _ = fs::remove_file(self.report());
        let looks = serde_json::Deserializer::from_slice(&text).into_iter().map_while(Result::ok);
        let (ending, usage) = looks.reduce(|(ending, usage): (Ending, Usage), (next, more)| {
            let has_failed = !matches!(ending, Ending::Exited(0) | Ending::Dismissed);
            (if has_failed { ending } else { next }, usage.at_least(more))
        })?;
        let stderr = self.solver.stderr(&self.scratch).metadata();
        Some(Ended { ending, usage, has_stderr: stderr.is_ok_and(|it| it.len() > 0) })
    }
}
