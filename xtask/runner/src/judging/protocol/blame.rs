//! Decides whether the solver or the interactor is to blame for a dialogue that has gone wrong.

use anyhow::{Result, bail};

use super::convention::Dialogue;
use crate::judging::helper_run::python_exception;
use crate::judging::pass::Pass;
use crate::judging::trial::Output;
use crate::judging::verdict::{Ruling, Verdict};
use crate::process::{Conversation, ConversationEnd, Ending, Finished, Invocation, Limits};

/// Whether an interactor's crash may be excused.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Leniency {
    /// Any crash is a fault of the tests.
    Strict,
    /// It may crash because the solver has ended before it.
    AfterSolver,
}

/// Whoever fails first is to blame, since the other's failure may only follow from it.
/// `interactor_ruling` is what the interactor's exit means by its protocol.
pub(super) fn blame(
    conversation: &Conversation,
    solver: &Invocation,
    interactor_ruling: Result<Ruling>,
    leniency: Leniency,
) -> Result<Ruling> {
    if let Some(reason) = deadlock(conversation.end) {
        return Ok(Verdict::TimeLimit.because(reason));
    }
    let solver_was_first = conversation.end == ConversationEnd::SolverEndedFirst;
    let is_excused = conversation.interactor.ending == Ending::Cancelled
        || (leniency == Leniency::AfterSolver && solver_was_first);
    let met_end_of_input = python_exception(&conversation.interactor)
        .is_some_and(|exception| exception.starts_with("EOFError"));

    match (interactor_ruling, solver_failure(&conversation.solver, solver.limits)) {
        (Err(_), Some(failure)) if is_excused => Ok(failure),
        (Err(_), None) if is_excused && met_end_of_input => {
            Ok(Verdict::WrongAnswer.because("the solver ended while the interactor expected more"))
        }
        (Err(error), None) if solver_was_first => {
            bail!("{error}\nthe solver had ended before that")
        }
        (Ok(ruling), Some(failure)) if solver_was_first || ruling.has_merit() => Ok(failure),
        (interactor_ruling, _) => interactor_ruling,
    }
}

/// Makes a `Dialogue` of what `blame` has found. A fault of the interactor becomes a ruling here, so that
/// the dialogue is shown with it.
pub(super) fn dialogue_of(
    conversation: Conversation,
    blamed: Result<Ruling>,
    pass: Pass,
) -> Dialogue {
    let mut ruling = blamed.unwrap_or_else(Ruling::from);
    if ruling.next_input.is_none() && ruling.verdict.passes() && pass.table.only_runs() {
        ruling = Verdict::Ran.into();
    }
    Dialogue { run: conversation.solver, output: Output::Dialogue, ruling, left_to_check: None }
}

/// The explanation for the user, if the conversation has ended in a deadlock.
fn deadlock(end: ConversationEnd) -> Option<&'static str> {
    match end {
        ConversationEnd::BothRead => Some(
            "both sides wait for input; each must flush its output before it reads, \
             and the solver must read a line at a time, not all of its input at once",
        ),
        ConversationEnd::BothWrite => Some(
            "both sides wait to write, since their pipes are full; the solver must read the replies as they come",
        ),
        ConversationEnd::SolverEndedFirst | ConversationEnd::InteractorEndedFirst => None,
    }
}

fn solver_failure(run: &Finished, limits: Limits) -> Option<Ruling> {
    if matches!(run.ending, Ending::Exited(0) | Ending::Cancelled) {
        return None;
    }
    let ruling = Ruling::of_ending(run, limits);
    let was_waiting = run.ending == Ending::OutOfTime && run.usage.cpu < Some(limits.time);
    // Only Linux shows what the two sides wait for.
    if was_waiting && !cfg!(target_os = "linux") {
        let hint =
            "if both sides wait, a flush is missing, or the solver does not read the replies";
        return Some(ruling.and(hint));
    }
    Some(ruling)
}

#[cfg(test)]
mod tests {
    use super::ConversationEnd::{BothRead, InteractorEndedFirst, SolverEndedFirst};
    use super::Leniency::{AfterSolver, Strict};
    use super::Verdict::{Accepted, RuntimeError, TimeLimit, WrongAnswer};
    use super::*;
    use crate::judging::HELPER_LIMITS;
    use crate::judging::test_support::exited;
    use crate::process::Program;

    /// The verdict when the solver crashes. `None` stands for a fault of the interactor.
    fn after_crash(
        end: ConversationEnd,
        interactor: Option<Verdict>,
        leniency: Leniency,
    ) -> Option<Verdict> {
        let conversation = Conversation { solver: exited(101, ""), interactor: exited(1, ""), end };
        let solver = Invocation::new("solver", Program::at("solver"), HELPER_LIMITS);
        let ruling = interactor.map(Ruling::from).ok_or(anyhow::anyhow!("it crashed"));
        let blamed = blame(&conversation, &solver, ruling, leniency).ok()?;
        Some(blamed.verdict)
    }

    #[test]
    fn whoever_fails_first_is_to_blame() {
        assert_eq!(after_crash(SolverEndedFirst, Some(WrongAnswer), Strict), Some(RuntimeError));
        assert_eq!(after_crash(InteractorEndedFirst, Some(WrongAnswer), Strict), Some(WrongAnswer));
        assert_eq!(after_crash(InteractorEndedFirst, Some(Accepted), Strict), Some(RuntimeError));
        assert_eq!(after_crash(BothRead, None, Strict), Some(TimeLimit));
    }

    #[test]
    fn only_a_lenient_protocol_excuses_a_crash_after_the_solvers() {
        assert_eq!(after_crash(SolverEndedFirst, None, AfterSolver), Some(RuntimeError));
        assert_eq!(after_crash(SolverEndedFirst, None, Strict), None);
        assert_eq!(after_crash(InteractorEndedFirst, None, AfterSolver), None);
    }
}
