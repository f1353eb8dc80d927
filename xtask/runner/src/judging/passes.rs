//! Runs a solver on a case once, or again and again where a helper asks for further passes.

use std::path::Path;
use std::{fs, io};

use anyhow::{Context, Result, ensure};

use super::jury::Jury;
use super::pass::Pass;
use super::protocol::convention_of;
use super::trial::{JudgedRun, Output, Solver};
use super::verdict::{Ruling, Verdict};
use crate::problem::Role;
use crate::process::{Ending, Finished, Runner, Usage};

impl Jury<'_> {
    /// The result is that of the last pass, with the most that any pass has used. `first_run` is the
    /// first pass, if that has been run already.
    pub(super) fn judge_passes(
        &self,
        runner: &mut Runner,
        solver: Solver,
        first: Pass,
        mut first_run: Option<Finished>,
    ) -> Result<JudgedRun> {
        let table = first.table;
        let has_passes = convention_of(table.protocol).features().has_passes;
        let has_helper = self.has(Role::Check) || self.has(Role::Interact);
        ensure!(
            table.passes == 1 || (has_passes && has_helper),
            "passes needs a checker or an interactor, by testlib or Kattis; \
             add one, or remove passes from the judge table"
        );

        let later_input = runner.path("later-input");
        let mut pass = first;
        let mut max_usage = Usage::default();
        loop {
            let mut judged =
                self.judge_pass(runner, solver, pass, first.input, first_run.take())?;
            max_usage = max_usage.at_least(judged.run.usage);

            let ruling = &mut judged.ruling;
            let Some(next_input) = &ruling.next_input else {
                if table.passes > 1 && !ruling.verdict.passes() {
                    ruling.detail = format!("in pass {}: {}", pass.number, ruling.detail);
                }
                judged.run.usage = max_usage;
                return Ok(judged);
            };
            move_or_create(next_input, &later_input)
                .context("cannot keep the input of the next pass")?;
            pass = Pass { input: &later_input, number: pass.number + 1, ..first };
        }
    }

    /// Judges one pass. The solver is run for it, unless `finished_run` is its run already.
    fn judge_pass(
        &self,
        runner: &mut Runner,
        solver: Solver,
        pass: Pass,
        case_input: &Path,
        finished_run: Option<Finished>,
    ) -> Result<JudgedRun> {
        let mut for_checker = pass;
        if self.has(Role::Interact) {
            // Where an interactor has made the pass's input, the checker still gets the case's own.
            for_checker.input = case_input;
            let is_interactive_pass =
                pass.table.interactive_passes.is_none_or(|count| pass.number <= count.get());
            if is_interactive_pass {
                return self.judge_dialogue(runner, solver, pass, for_checker);
            }
        }

        let run = match finished_run {
            Some(run) => run,
            None => solver.run_alone(runner, pass.table, pass.input)?,
        };
        if let Some(ruling) = ruling_without_checking(&run, for_checker) {
            return Ok(JudgedRun { run, output: Output::Plain(None), ruling });
        }
        let (ruling, difference) = match self.check(runner, for_checker, &run.stdout) {
            Ok(checked) => checked,
            Err(error) => (Ruling::of_checker_error(error)?, None),
        };
        Ok(JudgedRun { run, output: Output::Plain(difference), ruling })
    }
}

/// A helper that has written no file gives the next pass an empty input.
fn move_or_create(from: &Path, to: &Path) -> io::Result<()> {
    if from.exists() { fs::rename(from, to) } else { fs::write(to, "") }
}

/// The ruling, if it does not depend on what the output says.
fn ruling_without_checking(run: &Finished, pass: Pass) -> Option<Ruling> {
    let table = pass.table;
    if run.ending == Ending::TooMuchOutput {
        return Some(ruling_on_too_much_output(run, pass));
    }
    if run.ending != Ending::Exited(0) {
        return Some(Ruling::of_ending(run, table.limits));
    }
    if let Some(name) = &table.output_file
        && !run.stdout.is_file()
    {
        let reason = format!("it wrote no {name}, which is its output-file");
        return Some(Verdict::WrongAnswer.because(reason));
    }
    if table.only_runs() {
        return Some(Verdict::Ran.into());
    }
    None
}

fn ruling_on_too_much_output(run: &Finished, pass: Pass) -> Ruling {
    let limits = pass.table.limits;
    let ruling = Ruling::of_ending(run, limits);

    let is_stdout_too_long = run.stdout.metadata().is_ok_and(|file| file.len() > limits.output);
    if !is_stdout_too_long {
        return ruling.suggesting("it went to stderr; output-limit-mib holds for that too");
    }
    let answer_fits_easily =
        pass.answer.is_some_and(|answer| 2 * answer.len() as u64 <= limits.output);
    if answer_fits_easily {
        return ruling;
    }
    ruling.suggesting("if a right answer is that long, raise output-limit-mib")
}
