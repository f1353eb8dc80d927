//! Keeps the failed trials of a problem, to look for their failing tests once all are judged.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use xtask_runner::isolation::Suspect;
use xtask_runner::judging::{Event, Jury, Solver};
use xtask_runner::problem::Case;

use crate::commands::report::CaseReport;

/// With the run that is under way at its end, this stays below two seconds.
const TIME_FOR_A_PROBLEM: Duration = Duration::from_millis(1700);
const MOST_BYTES: usize = 256 << 20;

#[derive(Default)]
pub struct Suspects {
    bytes: AtomicUsize,
}

impl Suspects {
    pub fn keep(&self, jury: &Jury, event: &Event) -> Option<Suspect> {
        if event.ruling.verdict.passes() || self.bytes.load(Ordering::Relaxed) > MOST_BYTES {
            return None;
        }
        let suspect = Suspect::of(jury, event.case, event.trial?, event.ruling.verdict).ok()?;
        self.bytes.fetch_add(suspect.size(), Ordering::Relaxed);
        Some(suspect)
    }
}

/// Gives each report its failing test, where one is found in time. The smallest cases go first, so
/// that a large one cannot take all the time.
pub fn find_failing_tests(
    jury: &Jury,
    solver: Solver,
    mut failures: Vec<(&Case, &mut CaseReport, Suspect)>,
) {
    let deadline = Instant::now() + TIME_FOR_A_PROBLEM;
    failures.sort_by_key(|(_, _, suspect)| suspect.size());
    for (case, report, suspect) in failures {
        if Instant::now() >= deadline {
            return;
        }
        report.failing_test = suspect.isolate(jury, solver, case, deadline).ok();
    }
}
