//! A copy of this tool that a contest's tester starts in place of the solver. It runs the solver on
//! the same streams, and holds it to the limits that the tester does not know of.
//!
//! The stand-in's streams belong to the tester, so it reports to the runner through a file.

use std::fs::{self, File};
use std::io::Write;
use std::path::PathBuf;
use std::process::{ExitCode, Stdio};

use anyhow::Result;
use serde::{Deserialize, Serialize};
use xtask_support::platform::{self, Ending, Parent, Usage};

use super::invocation::Invocation;
use super::messages::Outcome;
use super::watched::{JobContext, Watched};

/// The environment variable that makes the tool a stand-in. Its value is a `Config` in JSON.
pub const VARIABLE: &str = "XTASK_STAND_IN";

/// What the runner tells a stand-in.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Config {
    pub solver: Invocation,
    pub scratch: PathBuf,
    pub jobs_per_processor: u32,
}

impl Config {
    fn reports_path(&self) -> PathBuf {
        self.scratch.join("stand-in.json")
    }

    /// Reads and removes the stand-in's reports. Returns `None` if the solver was never started.
    pub fn take_outcome(&self) -> Option<Outcome> {
        let reports = fs::read(self.reports_path()).ok()?;
        let _ = fs::remove_file(self.reports_path());
        let Report { ending, usage } = summarise(&reports)?;

        let stderr = self.solver.stderr_path(&self.scratch);
        let has_stderr = stderr.metadata().is_ok_and(|metadata| metadata.len() > 0);
        Some(Outcome { ending, usage, has_stderr })
    }
}

/// The solver's state at one moment, which is a line of JSON in the file of reports.
#[derive(Debug, Serialize, Deserialize)]
struct Report {
    /// While the solver runs, this is `Cancelled`. That is its ending if the tester now kills the
    /// stand-in.
    ending: Ending,
    usage: Usage,
}

/// Runs the solver until it ends. `config` is the value of [`VARIABLE`].
pub fn serve(config: &str) -> Result<ExitCode> {
    let config: Config = serde_json::from_str(config)?;
    let context = JobContext {
        scratch: &config.scratch,
        parent: Parent::current(),
        jobs_per_processor: config.jobs_per_processor,
    };
    // If the tester ends first, the supervisor waits for this lock before it cleans up.
    let _lock = platform::lock(&config.scratch)?;

    // The tester may kill the stand-in at any moment, so each poll is reported at once.
    let mut reports = File::options().create(true).append(true).open(config.reports_path())?;
    write_report(&mut reports, Ending::Cancelled, Usage::default())?;

    platform::adopt_orphans();
    let mut solver = Watched::start(&config.solver, Stdio::inherit(), Stdio::inherit(), &context)?;
    // The solver writes straight to the tester, so its output cannot be counted.
    solver.piped_bytes = Some(0);
    solver.talks_to_parent = true;

    loop {
        Watched::wait_for_tick(&[&solver]);
        solver.poll(None)?;
        if solver.has_ended() {
            break;
        }
        write_report(&mut reports, solver.ending().unwrap_or(Ending::Cancelled), solver.usage)?;
    }

    let strays = platform::reap_strays();
    let outcome = solver.into_outcome(strays);
    write_report(&mut reports, outcome.ending, outcome.usage)?;
    match outcome.ending {
        Ending::Exited(0) => Ok(ExitCode::SUCCESS),
        _ => Ok(ExitCode::FAILURE),
    }
}

fn write_report(reports: &mut File, ending: Ending, usage: Usage) -> Result<()> {
    let line = serde_json::to_string(&Report { ending, usage })? + "\n";
    reports.write_all(line.as_bytes())?;
    Ok(())
}

/// Merges the reports in a file, up to the first that is cut short. A tester may start the solver
/// several times, and then the first failure and the highest usage count.
fn summarise(file_content: &[u8]) -> Option<Report> {
    let values = serde_json::Deserializer::from_slice(file_content).into_iter::<Report>();
    let mut reports = values.map_while(Result::ok);

    let mut summary = reports.next()?;
    for report in reports {
        let has_failed = !matches!(summary.ending, Ending::Exited(0) | Ending::Cancelled);
        if !has_failed {
            summary.ending = report.ending;
        }
        summary.usage = summary.usage.at_least(report.usage);
    }
    Some(summary)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn report_line(ending: Ending, memory: u64) -> String {
        let usage = Usage { memory: Some(memory), ..Usage::default() };
        serde_json::to_string(&Report { ending, usage }).unwrap() + "\n"
    }

    #[test]
    fn the_first_failure_and_the_highest_usage_count() {
        let lines = [
            report_line(Ending::Cancelled, 10),
            report_line(Ending::Exited(0), 20),
            report_line(Ending::Exited(3), 30),
            report_line(Ending::OutOfTime, 50),
            report_line(Ending::Exited(0), 40),
        ];
        let summary = summarise(lines.concat().as_bytes()).unwrap();
        assert_eq!(summary.ending, Ending::Exited(3));
        assert_eq!(summary.usage.memory, Some(50));
    }

    #[test]
    fn a_report_that_is_cut_short_is_ignored() {
        let content = report_line(Ending::Cancelled, 10) + r#"{"ending":"OutOf"#;
        assert_eq!(summarise(content.as_bytes()).unwrap().ending, Ending::Cancelled);
        assert!(summarise(b"").is_none());
    }
}
