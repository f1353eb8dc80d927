//! Runs the branching search and the SAT solver side by side, and takes the first answer.

use std::panic::resume_unwind;
use std::thread;
use std::time::Duration;

use super::branching;
use super::reduced::{Question, Successors};
use super::sat::Sat;
use super::stop::{GaveUp, Stop};

/// How long the branching search runs before there is a solver. Real leagues are decided by then.
const HEAD_START: Duration = Duration::from_millis(20);
/// About how long an arc takes to encode.
const ENCODING_PER_ARC: Duration = Duration::from_micros(2);
/// About how long an arc takes each time that a question is handed to the solver.
const HANDOVER_PER_ARC: Duration = Duration::from_nanos(100);
/// A problem with more arcs is left to the branching search. Its clauses would take over 100 MB.
const MAX_ARCS: usize = 200_000;

#[derive(Default)]
pub(super) struct Race {
    /// Made when it is first needed. It keeps what it has learnt from one question to the next.
    sat: Option<Sat>,
}

impl Race {
    /// As `branching::any_cycle`, with the solver's help on a hard question.
    pub(super) fn any_cycle(
        &mut self,
        question: &Question,
        stop: &Stop,
    ) -> Result<Option<Successors>, GaveUp> {
        let arc_count = question.settled.arc_count();
        if arc_count > MAX_ARCS {
            return branching::any_cycle(question, stop);
        }
        // The branching search runs alone for as long as the solver would take to get going. So an
        // easy question never pays for the solver, and a hard one pays at most twice.
        let mut alone_until = stop.elapsed() + HANDOVER_PER_ARC * arc_count as u32;
        if self.sat.is_none() {
            alone_until = alone_until.max(HEAD_START + ENCODING_PER_ARC * arc_count as u32);
        }
        if let Ok(answer) = branching::any_cycle(question, &stop.at_most(alone_until)) {
            return Ok(answer);
        }
        stop.check()?;
        self.side_by_side(question, stop)
    }

    /// Runs the solver on a second thread, and the branching search on this one.
    pub(super) fn side_by_side(
        &mut self,
        question: &Question,
        stop: &Stop,
    ) -> Result<Option<Successors>, GaveUp> {
        let sat = self.sat.get_or_insert_with(|| Sat::new(question.settled));
        // Whichever ends first signals the other, and that signal must not end the next question.
        let stop = stop.at_most(Duration::MAX);
        thread::scope(|scope| {
            let sat_thread = scope.spawn(|| {
                let answer = sat.any_cycle(question, &stop);
                stop.signal();
                answer
            });
            let answer = branching::any_cycle(question, &stop);
            stop.signal();
            let sat_answer = sat_thread.join().unwrap_or_else(|panic| resume_unwind(panic));
            match answer {
                Ok(answer) => Ok(answer),
                Err(GaveUp) => sat_answer,
            }
        })
    }
}
