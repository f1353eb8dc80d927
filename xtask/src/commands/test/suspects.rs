//! Keeps the texts of a problem's failed cases, to look for their failing tests once all are judged.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use xtask_runner::isolation::Suspect;
use xtask_runner::judging::{Event, Jury, Solver};
use xtask_runner::problem::Case;

use crate::commands::report::CaseReport;

/// Together with the run that is under way when it expires, this stays below two seconds.
const TIMEOUT_PER_PROBLEM: Duration = Duration::from_millis(1700);
const MAX_CAPTURED_BYTES: usize = 256 << 20;

/// Limits the memory that the texts of one problem's failed cases take.
#[derive(Debug, Default)]
pub struct SuspectBudget {
    captured_bytes: AtomicUsize,
}

impl SuspectBudget {
    /// Copies the texts of a failed case. Returns `None` if it passed, if it cannot be cut into
    /// tests, or if the budget is spent.
    pub fn capture(&self, jury: &Jury, event: &Event) -> Option<Suspect> {
        let verdict = event.ruling.verdict;
        if verdict.passes() || self.captured_bytes.load(Ordering::Relaxed) > MAX_CAPTURED_BYTES {
            return None;
        }
        let trial = event.trial?;
        let suspect = Suspect::of(jury, event.case, trial, verdict).ok()?;
        self.captured_bytes.fetch_add(suspect.size(), Ordering::Relaxed);
        Some(suspect)
    }
}

#[derive(Debug)]
pub struct FailedCase<'a> {
    pub case: &'a Case,
    pub report: &'a mut CaseReport,
    pub suspect: Suspect,
}

/// Gives each report its failing test, where one is found in time. The smallest cases go first, so
/// that a large one cannot take all the time.
pub fn find_failing_tests(jury: &Jury, solver: Solver, mut failures: Vec<FailedCase>) {
    let deadline = Instant::now() + TIMEOUT_PER_PROBLEM;
    failures.sort_by_key(|failure| failure.suspect.size());
    for FailedCase { case, report, suspect } in failures {
        if Instant::now() >= deadline {
            return;
        }
        report.failing_test = suspect.isolate(jury, solver, case, deadline).ok();
    }
}
