//! A solver and an interactor in the supervisor, from their start until both have ended.

use anyhow::{Context, Result};
use xtask_support::platform::{self, Activity, Ending, Usage};

use super::messages::{ConversationEnd, ConversationJob, ConversationOutcome};
use super::transcript::{Speaker, Transcript};
use super::watched::{JobContext, Watched};
use super::wire::Wire;

/// For how many ticks both sides must be blocked on their pipes before that counts as a deadlock.
const DEADLOCK_TICKS: u32 = 30;

/// Runs both sides until they have ended. The transcript takes the place of the solver's output.
pub fn run(job: &ConversationJob, context: &JobContext) -> Result<ConversationOutcome> {
    let mut dialogue = Dialogue::start(job, context)?;
    loop {
        dialogue.poll()?;
        dialogue.stop_if_stuck_or_abandoned();
        dialogue.react_to_ended_sides();

        let have_both_ended = dialogue.solver.has_ended() && dialogue.interactor.has_ended();
        if have_both_ended && let Some(end) = dialogue.end {
            return dialogue.finish(end);
        }
    }
}

/// A conversation in progress.
///
/// Fields are dropped in the order in which they are declared. After an error, the programs must be
/// killed before their pipes are closed.
#[derive(Debug)]
struct Dialogue<'a> {
    interactor: Watched<'a>,
    solver: Watched<'a>,
    to_solver: Wire,
    to_interactor: Wire,
    transcript: Transcript,
    accepting_codes: &'a [i32],
    context: &'a JobContext<'a>,
    blocked_ticks: BlockedTicks,
    /// The first event that was seen to end the conversation.
    end: Option<ConversationEnd>,
}

impl<'a> Dialogue<'a> {
    fn start(job: &'a ConversationJob, context: &'a JobContext) -> Result<Self> {
        let transcript = Transcript::new(context.create_stdout(&job.solver)?);
        let (to_interactor, questions) = Wire::open(Speaker::Solver, &transcript)?;
        let (to_solver, replies) = Wire::open(Speaker::Interactor, &transcript)?;

        let solver = Watched::start(
            &job.solver,
            replies.listener_stdin.into(),
            questions.speaker_stdout.into(),
            context,
        )?;
        let interactor = Watched::start(
            &job.interactor,
            questions.listener_stdin.into(),
            replies.speaker_stdout.into(),
            context,
        )?;

        Ok(Self {
            interactor,
            solver,
            to_solver,
            to_interactor,
            transcript,
            accepting_codes: &job.accepting_codes,
            context,
            blocked_ticks: BlockedTicks::default(),
            end: None,
        })
    }

    /// Waits for the next tick, and holds both sides to their limits.
    fn poll(&mut self) -> Result<()> {
        Watched::wait_for_tick(&[&self.solver, &self.interactor]);

        let written = self.transcript.bytes_written();
        self.solver.piped_bytes = Some(written.solver);
        self.interactor.piped_bytes = Some(written.interactor);

        self.interactor.poll(Some(&self.solver))?;
        self.solver.poll(Some(&self.interactor))
    }

    /// Stops the solver in a deadlock, or if the tool has gone. Whenever the solver is stopped, so
    /// is the interactor.
    fn stop_if_stuck_or_abandoned(&mut self) {
        let ticks = self.blocked_ticks.update([self.solver.activity, self.interactor.activity]);
        if ticks == DEADLOCK_TICKS / 2 {
            // One side may have closed its output on purpose, for the other to notice.
            self.to_interactor.allow_end_of_input();
            self.to_solver.allow_end_of_input();
        }

        if ticks == DEADLOCK_TICKS {
            let deadlock = match self.solver.activity {
                Some(Activity::Writing(_)) => ConversationEnd::BothWrite,
                _ => ConversationEnd::BothRead,
            };
            self.end.get_or_insert(deadlock);
            self.solver.stop(Ending::OutOfTime);
        } else if self.context.parent.is_gone() {
            self.solver.stop(Ending::Cancelled);
        }

        if self.solver.was_stopped() {
            self.interactor.stop(Ending::Cancelled);
        }
    }

    /// Notes which side has ended first, and only then lets the other side notice.
    fn react_to_ended_sides(&mut self) {
        if self.solver.has_ended() {
            self.end.get_or_insert(ConversationEnd::SolverEndedFirst);
            self.to_interactor.allow_end_of_input();
            self.to_solver.drain();
        }

        if self.interactor.has_ended() {
            self.end.get_or_insert(ConversationEnd::InteractorEndedFirst);
            self.to_solver.allow_end_of_input();
            self.to_interactor.drain();
            if !self.has_interactor_accepted() {
                self.solver.stop(Ending::Cancelled);
            }
        }
    }

    fn has_interactor_accepted(&self) -> bool {
        match self.interactor.ending() {
            Some(Ending::Exited(code)) => self.accepting_codes.contains(&code),
            _ => false,
        }
    }

    /// Completes the transcript after both sides have ended. Any stray processes are charged to
    /// the solver.
    fn finish(mut self, end: ConversationEnd) -> Result<ConversationOutcome> {
        let strays = platform::reap_strays();
        self.to_interactor.wait_for_relay();
        self.to_solver.wait_for_relay();

        self.solver.piped_bytes = Some(self.transcript.bytes_written().solver);
        self.transcript.finish().context("cannot write the dialogue")?;

        Ok(ConversationOutcome {
            solver: self.solver.into_outcome(strays),
            interactor: self.interactor.into_outcome(Usage::default()),
            end,
        })
    }
}

/// Counts the ticks in a row for which neither side has woken from a wait on a pipe.
#[derive(Debug, Default)]
struct BlockedTicks {
    last_activities: [Option<Activity>; 2],
    count: u32,
}

impl BlockedTicks {
    /// Takes what both sides are doing on this tick, and returns the new count.
    fn update(&mut self, activities: [Option<Activity>; 2]) -> u32 {
        let are_both_blocked = activities.into_iter().all(is_blocked_on_pipe);
        let has_either_woken = activities != self.last_activities;
        if are_both_blocked && !has_either_woken {
            self.count += 1;
        } else {
            self.count = 0;
        }

        self.last_activities = activities;
        self.count
    }
}

fn is_blocked_on_pipe(activity: Option<Activity>) -> bool {
    matches!(activity, Some(Activity::Reading(_) | Activity::Writing(_)))
}

#[cfg(test)]
mod tests {
    use super::Activity::{Idle, Reading, Writing};
    use super::*;

    #[test]
    fn the_count_starts_again_when_a_side_wakes() {
        let mut ticks = BlockedTicks::default();
        assert_eq!(ticks.update([Some(Reading(4)), Some(Writing(7))]), 0);
        assert_eq!(ticks.update([Some(Reading(4)), Some(Writing(7))]), 1);
        assert_eq!(ticks.update([Some(Reading(4)), Some(Writing(7))]), 2);
        assert_eq!(ticks.update([Some(Reading(5)), Some(Writing(7))]), 0);
    }

    #[test]
    fn a_side_that_sleeps_or_cannot_be_seen_is_not_blocked() {
        for activity in [Some(Idle), None] {
            let mut ticks = BlockedTicks::default();
            ticks.update([Some(Reading(4)), activity]);
            assert_eq!(ticks.update([Some(Reading(4)), activity]), 0);
        }
    }
}
