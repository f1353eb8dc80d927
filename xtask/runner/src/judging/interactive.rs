//! Judges a solver that talks to an interactor.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use xtask_support::files;

use super::protocol::{HelperInvocation, python_exception};
use super::{Jury, Output, Pass, Ruling, Solver, Verdict, ahc};
use crate::problem::{Compare, Protocol, Role};
use crate::process::{Conversation, Course, Ending, Finished, Invocation, Runner};

/// testlib's exit code for a fault that the interactor knows to be the jury's.
const JURYS_FAULT: Ending = Ending::Exited(3);

impl Jury<'_> {
    /// `final_check` is for the checker, if the interactor leaves the judging to it.
    pub(super) fn judge_dialogue(
        &self,
        runner: &mut Runner,
        solver: Solver,
        pass: Pass,
        final_check: Pass,
    ) -> Result<(Finished, Output, Ruling)> {
        let (table, interactor) = (pass.table, self.program(Role::Interact)?);
        ensure!(
            table.input_file.is_none() && table.output_file.is_none(),
            "an interactive problem has no input-file or output-file"
        );
        let call = solver.call(runner, table)?;
        if table.protocol == Protocol::Ahc {
            let (run, ruling) = ahc::interact(runner, interactor, &call, pass)?;
            return Ok((run, Output::Plain(None), ruling));
        }
        let helper = HelperInvocation::new(runner, interactor, pass, None)?;
        let talk = runner.converse([&call, &helper.call], helper.acceptance())?;
        // A fault of the interactor is a ruling here, so that the dialogue is shown with it.
        let mut ruling = rule(&talk, &call, &helper, table.protocol).unwrap_or_else(Ruling::from);
        let is_final = ruling.next_input.is_none();
        if is_final && ruling.verdict.passes() && table.compare == Compare::None {
            ruling = Verdict::Ran.into();
        } else if is_final && ruling.has_merit() && table.protocol == Protocol::Testlib {
            ruling =
                both(ruling, self.check_written(runner, final_check, &helper.written_output())?);
        }
        Ok((talk.solver, Output::Dialogue, ruling))
    }

    /// A testlib interactor may leave the judging to a checker, or to a comparison, of what it wrote.
    fn check_written(&self, runner: &mut Runner, pass: Pass, written: &Path) -> Result<Ruling> {
        if self.has(Role::Check) {
            let written = if written.exists() { written } else { &runner.store("nothing", b"")? };
            return Ok(self.check(runner, pass, written)?.0);
        } else if pass.answer.is_some() && written.exists() {
            let ruling = self.check(runner, pass, written)?.0;
            let context =
                "that is in the file that the interactor wrote, compared with the case's answer";
            return Ok(if ruling.verdict.passes() { ruling } else { ruling.and(context) });
        }
        if written.metadata().is_ok_and(|file| file.len() > 0) {
            let reason = "the interactor wrote a file that nothing judged; add a checker, a reference or a .out";
            return Ok(Verdict::Ran.because(reason));
        }
        Ok(Verdict::Accepted.into())
    }

    /// The answer is what a testlib interactor writes when it talks to the reference.
    pub(super) fn answer_by_talking(
        &self,
        runner: &mut Runner,
        reference: &Invocation,
        pass: Pass,
    ) -> Result<Option<Vec<u8>>> {
        if pass.table.protocol != Protocol::Testlib {
            return Ok(None);
        }
        let helper = HelperInvocation::new(runner, self.program(Role::Interact)?, pass, None)?;
        let talk = runner.converse([reference, &helper.call], helper.acceptance())?;
        let ruling =
            rule(&talk, reference, &helper, Protocol::Testlib).context("with the reference")?;
        ensure!(
            ruling.verdict.passes(),
            "the reference gets {}: {}",
            ruling.verdict.code(),
            ruling.detail
        );
        let written = helper.written_output();
        written.exists().then(|| files::read(&written)).transpose()
    }
}

/// The interactor's ruling and then the checker's, of which the worse holds.
fn both(talked: Ruling, checked: Ruling) -> Ruling {
    let scores = [talked.score, checked.score].into_iter().flatten();
    let score = scores.reduce(f64::min).filter(|_| checked.has_merit());
    match talked.verdict.passes() || !checked.verdict.passes() {
        true => Ruling { remark: checked.remark.clone().or(talked.remark), score, ..checked },
        false => Ruling { score, ..talked },
    }
}

/// Whoever fails first is to blame, since the other's failure may only follow from it.
fn rule(
    talk: &Conversation,
    solver: &Invocation,
    helper: &HelperInvocation,
    protocol: Protocol,
) -> Result<Ruling> {
    let fault = match (talk.course, talk.solver.ending) {
        (Course::BothRead, _) => {
            let reason = "both sides wait for input; each must flush its output before it reads, \
                          and the solver must read a line at a time, not all of its input at once";
            return Ok(Verdict::TimeLimit.because(reason));
        }
        (Course::BothWrite, _) => {
            let reason = "both sides wait to write, since their pipes are full; the solver must read the replies as they come";
            return Ok(Verdict::TimeLimit.because(reason));
        }
        (_, Ending::Exited(0) | Ending::Dismissed) => None,
        // Only Linux shows what the two sides wait for.
        (_, Ending::OutOfTime)
            if talk.solver.usage.cpu < Some(solver.limits.time) && !cfg!(target_os = "linux") =>
        {
            Some(Ruling::of_ending(&talk.solver, solver.limits).and(
                "if both sides wait, a flush is missing, or the solver does not read the replies",
            ))
        }
        _ => Some(Ruling::of_ending(&talk.solver, solver.limits)),
    };
    let solver_was_first = talk.course == Course::SolverEndedFirst;
    // Kattis blames an interactor for any crash. testlib's may crash on a solver's sudden end.
    let is_excused = talk.interactor.ending == Ending::Dismissed
        || protocol == Protocol::Testlib
            && solver_was_first
            && talk.interactor.ending != JURYS_FAULT;
    let met_end_of_input =
        python_exception(&talk.interactor).is_some_and(|it| it.starts_with("EOFError"));
    match (helper.ruling(&talk.interactor), fault) {
        (Err(_), Some(fault)) if is_excused => Ok(fault),
        (Err(_), None) if is_excused && met_end_of_input => {
            Ok(Verdict::WrongAnswer.because("the solver ended while the interactor expected more"))
        }
        (Err(error), None) if solver_was_first => {
            bail!("{error}\nthe solver had ended before that")
        }
        (Ok(ruling), Some(fault)) if solver_was_first || ruling.has_merit() => Ok(fault),
        (ruling, _) => ruling,
    }
}
