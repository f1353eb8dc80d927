//! Judges a solver that talks to an interactor.

use std::path::Path;

use anyhow::{Result, ensure};

use super::jury::Jury;
use super::pass::Pass;
use super::protocol::convention_of;
use super::trial::{JudgedRun, Solver};
use super::verdict::{Ruling, Verdict};
use crate::problem::Role;
use crate::process::Runner;

impl Jury<'_> {
    /// `final_check` is for the checker, if the interactor leaves the judging to it.
    pub(super) fn judge_dialogue(
        &self,
        runner: &mut Runner,
        solver: Solver,
        pass: Pass,
        final_check: Pass,
    ) -> Result<JudgedRun> {
        let table = pass.table;
        let interactor = self.program(Role::Interact)?;
        ensure!(
            table.input_file.is_none() && table.output_file.is_none(),
            "an interactive problem has no input-file or output-file; remove those keys from its judge table"
        );
        let call = solver.call(runner, table)?;
        let dialogue = convention_of(table.protocol).interact(runner, interactor, &call, pass)?;

        let mut ruling = dialogue.ruling;
        let is_final = ruling.next_input.is_none();
        // RAN here means `compare = "none"`, under which nothing is checked.
        let may_be_right = ruling.has_merit() && ruling.verdict != Verdict::Ran;
        if let Some(written) = &dialogue.left_to_check
            && is_final
            && may_be_right
        {
            let checked = self.check_written(runner, final_check, written);
            let checked = checked.or_else(Ruling::of_checker_error)?;
            ruling = worse_of(ruling, checked);
        }
        Ok(JudgedRun { run: dialogue.run, output: dialogue.output, ruling })
    }

    /// An interactor may leave the judging to a checker, or to a comparison, of what it wrote.
    fn check_written(&self, runner: &mut Runner, pass: Pass, written: &Path) -> Result<Ruling> {
        if self.has(Role::Check) {
            let written = if written.exists() { written } else { &runner.store("nothing", b"")? };
            let (ruling, _) = self.check(runner, pass, written)?;
            return Ok(ruling);
        }

        if pass.answer.is_some() && written.exists() {
            let (ruling, _) = self.check(runner, pass, written)?;
            if ruling.verdict.passes() {
                return Ok(ruling);
            }
            return Ok(ruling.and(
                "that is in the file that the interactor wrote, compared with the case's answer",
            ));
        }

        if written.metadata().is_ok_and(|file| file.len() > 0) {
            return Ok(Verdict::Ran.because(
                "the interactor wrote a file that nothing judged; \
                 add a checker, a reference or a .out",
            ));
        }
        Ok(Verdict::Accepted.into())
    }
}

/// Combines the interactor's ruling with the checker's. The worse verdict and the lower score hold.
fn worse_of(interactor: Ruling, mut checker: Ruling) -> Ruling {
    let score = match (interactor.score, checker.score) {
        _ if !checker.has_merit() => None,
        (Some(first), Some(second)) => Some(first.min(second)),
        (Some(score), None) | (None, Some(score)) => Some(score),
        (None, None) => None,
    };
    if !interactor.verdict.passes() && checker.verdict.passes() {
        return Ruling { score, ..interactor };
    }
    if checker.remark.is_none() {
        checker.remark = interactor.remark;
    }
    Ruling { score, ..checker }
}

#[cfg(test)]
mod tests {
    use super::*;
    use Verdict::{Accepted, WrongAnswer};

    #[test]
    fn the_worse_verdict_and_the_lower_score_hold() {
        for (interactor, checker, expected) in [
            ((Accepted, Some(5.0)), (Accepted, Some(3.0)), (Accepted, Some(3.0))),
            ((WrongAnswer, Some(2.0)), (Accepted, None), (WrongAnswer, Some(2.0))),
            ((Accepted, Some(5.0)), (WrongAnswer, None), (WrongAnswer, None)),
        ] {
            let ruling_of = |(verdict, score)| Ruling { score, ..Ruling::from(verdict) };
            let ruling = worse_of(ruling_of(interactor), ruling_of(checker));
            assert_eq!((ruling.verdict, ruling.score), expected);
        }
    }
}
