//! Judges cases on several threads.

use std::num::NonZeroUsize;

use anyhow::Result;
use rayon::ThreadPoolBuilder;
use rayon::prelude::*;
use xtask_runner::judging::{Event, Jury, Solver};
use xtask_runner::problem::Case;

/// Sets how many cases run at once. `None` means one for each processor.
pub fn set_job_count(jobs: Option<NonZeroUsize>) -> Result<()> {
    // Rayon takes 0 to mean its default.
    let thread_count = jobs.map_or(0, usize::from);
    ThreadPoolBuilder::new().num_threads(thread_count).build_global()?;
    Ok(())
}

/// Judges every case, and returns what `on_judged` makes of each, in the order of `cases`.
pub fn judge_cases<T: Send>(
    jury: &Jury,
    solver: Solver,
    cases: &[Case],
    on_judged: impl Fn(Event) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    // Cases differ widely in time, so each is a job of its own.
    let cases = cases.par_iter().with_max_len(1);
    cases.map(|case| jury.judge_case(solver, case, &on_judged)).collect()
}
