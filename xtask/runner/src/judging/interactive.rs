//! Judges a solver that talks to an interactor.

use std::path::Path;

use anyhow::{Result, ensure};

use super::jury::Jury;
use super::pass::Pass;
use super::protocol::convention_of;
use super::trial::{Output, Solver};
use super::verdict::{Ruling, Verdict};
use crate::problem::Role;
use crate::process::{Finished, Runner};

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
        let dialogue = convention_of(table.protocol).interact(runner, interactor, &call, pass)?;

        let mut ruling = dialogue.ruling;
        let is_final = ruling.next_input.is_none();
        let may_be_right = ruling.has_merit() && ruling.verdict != Verdict::Ran;
        if let Some(written) = &dialogue.left_to_check
            && is_final
            && may_be_right
        {
            ruling = both(ruling, self.check_written(runner, final_check, written)?);
        }
        Ok((dialogue.run, dialogue.output, ruling))
    }

    /// An interactor may leave the judging to a checker, or to a comparison, of what it wrote.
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
