//! A solver and an interactor in the supervisor, from their start until both have ended.

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use super::watched::{Ended, JobContext, Watched};
use super::wire::{Record, Speaker, Wire};
use super::{Activity, Ending, Invocation, Usage};
use xtask_support::platform;

/// For how many ticks both sides must sleep on their pipes before they count as stuck.
const STUCK_TICKS: u32 = 30;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Course {
    SolverEndedFirst,
    InteractorEndedFirst,
    /// Each waited to read what the other had not written.
    BothRead,
    /// Each waited to write, since the other had left its pipe full.
    BothWrite,
}

/// `sides` is the solver and then the interactor, whose exit codes for a right answer are `acceptance`.
pub fn hold(
    sides: &[Invocation; 2],
    acceptance: &[i32],
    job: &JobContext,
) -> Result<([Ended; 2], Course)> {
    let record = Record::new(job.create_stdout(&sides[0])?);
    let (mut asks, solver_out, interactor_in) = Wire::lay(Speaker::Solver, &record)?;
    let (mut replies, interactor_out, solver_in) = Wire::lay(Speaker::Interactor, &record)?;
    let mut solver = Watched::start(&sides[0], solver_in.into(), solver_out.into(), job)?;
    let mut interactor =
        Watched::start(&sides[1], interactor_in.into(), interactor_out.into(), job)?;

    let (mut course, mut stillness) = (None, Stillness::default());
    loop {
        Watched::pause(&[&solver, &interactor]);
        [solver.piped, interactor.piped] = record.bytes().map(Some);
        let interactor_has_ended = interactor.look(Some(&solver))?;
        let solver_has_ended = solver.look(Some(&interactor))?;

        let still_ticks = stillness.count([solver.activity, interactor.activity]);
        if still_ticks == STUCK_TICKS / 2 {
            // One of them may have closed its output on purpose, for the other to notice.
            asks.release();
            replies.release();
        }
        if still_ticks == STUCK_TICKS {
            let writes = matches!(solver.activity, Some(Activity::Writing(_)));
            course.get_or_insert(if writes { Course::BothWrite } else { Course::BothRead });
            solver.stop(Ending::OutOfTime);
        } else if job.parent.is_gone() {
            solver.stop(Ending::Dismissed);
        }
        if solver.was_stopped() {
            interactor.stop(Ending::Dismissed);
        }
        if solver_has_ended {
            course.get_or_insert(Course::SolverEndedFirst);
            asks.release();
            replies.drain();
        }
        if interactor_has_ended {
            course.get_or_insert(Course::InteractorEndedFirst);
            replies.release();
            asks.drain();
            if !acceptance.iter().any(|&it| interactor.ending() == Some(Ending::Exited(it))) {
                solver.stop(Ending::Dismissed);
            }
        }
        if let (true, true, Some(course)) = (solver_has_ended, interactor_has_ended, course) {
            let strays = platform::reap_strays();
            asks.settle();
            replies.settle();
            solver.piped = Some(record.bytes()[Speaker::Solver as usize]);
            record.close().context("cannot write the dialogue")?;
            return Ok(([solver.conclude(strays), interactor.conclude(Usage::default())], course));
        }
    }
}

/// Counts the ticks in a row for which neither side has woken from a wait on a pipe.
#[derive(Debug, Default)]
struct Stillness {
    last: [Option<Activity>; 2],
    ticks: u32,
}

impl Stillness {
    fn count(&mut self, sleep: [Option<Activity>; 2]) -> u32 {
        let is_still = sleep == self.last
            && sleep
                .iter()
                .all(|it| matches!(it, Some(Activity::Reading(_) | Activity::Writing(_))));
        (self.last, self.ticks) = (sleep, if is_still { self.ticks + 1 } else { 0 });
        self.ticks
    }
}
