//! Takes a solver through one case, from the making of its input to its ruling.

use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Result, anyhow};
use xtask_support::disk::Fault;
use xtask_support::text;

use super::jury::Jury;
use super::limits::HELPER_LIMITS;
use super::pass::Pass;
use super::trial::{JudgedRun, Solver, Trial};
use super::verdict::{Ruling, Verdict};
use crate::problem::{Case, JudgeTable, MaxScore, Part, Role, Scope, Source};
use crate::process::{Ending, Finished, Runner};

/// The exit code of a solver that refuses its input.
const REFUSAL: i32 = 2;

impl Jury<'_> {
    /// A `Fault::Problem` is a fault of the tests, never of the solver.
    pub(super) fn judge(
        &self,
        runner: &mut Runner,
        solver: Solver,
        case: &Case,
    ) -> Result<(Trial, Ruling), Fault> {
        let table = self.table(case);
        let input = self.input(runner, case)?;

        if matches!(case.scope, Scope::Refused | Scope::SelfTest) {
            let run = solver.run_alone(runner, table, &input)?;
            let ruling = if case.scope == Scope::Refused {
                judge_refusal(&run, table)
            } else {
                judge_self_test(&run, table)
            };
            let ruling = ruling.noting_unchecked_limits(run.usage);
            return Ok((Trial::without_answer(input, run), ruling));
        }

        self.validate(runner, case, &input)?;

        if let Source::Stored { input: stored_input, .. } = &case.source
            && case.lacks_answer()
            && self.needs_answer(table)
        {
            // It runs all the same, since such a case is often added to see what the solver prints.
            let run = solver.run_alone(runner, table, &input)?;
            let ruling = match run.ending {
                Ending::Exited(0) => self.missing_answer_error(case, stored_input).into(),
                _ => Ruling::of_ending(&run, table.limits),
            };
            return Ok((Trial::without_answer(input, run), ruling));
        }

        if matches!(case.source, Source::Generated(_)) && !self.has(Role::Interact) {
            return Ok(self.judge_generated(runner, solver, case, input)?);
        }
        let answer = self.answer(runner, case, &input)?;
        Ok(self.judge_with_answer(runner, solver, case, input, answer, None)?)
    }

    fn missing_answer_error(&self, case: &Case, input: &Path) -> anyhow::Error {
        if case.max_score(&self.problem.table) == MaxScore::Open {
            return anyhow!("nothing to score it by: add a checker, {}-check", self.problem.name);
        }
        let missing = match Part::of(&input.to_string_lossy()) {
            Some(_) => text::display_path(&input.with_extension("out")),
            None => format!("a file with the answer to {}", text::display_path(input)),
        };
        anyhow!("nothing to judge it by: add {missing}")
    }

    /// A brute force may be far too slow for a generated input, so the solver runs before the reference.
    fn judge_generated(
        &self,
        runner: &mut Runner,
        solver: Solver,
        case: &Case,
        input: PathBuf,
    ) -> Result<(Trial, Ruling)> {
        let table = self.table(case);
        let run = solver.run_alone(runner, table, &input)?;
        if run.ending == Ending::OutOfTime {
            let ruling = Ruling::of_ending(&run, table.limits);
            return Ok((Trial::without_answer(input, run), ruling));
        }

        let reference_start = Instant::now();
        match self.answer(runner, case, &input) {
            Ok(answer) => self.judge_with_answer(runner, solver, case, input, answer, Some(run)),
            Err(error) if reference_start.elapsed() >= HELPER_LIMITS.time => {
                let ruling = ruling_without_reference(&run, table, error);
                let mut trial = Trial::without_answer(input, run);
                trial.is_reference_too_slow = true;
                Ok((trial, ruling))
            }
            Err(error) => Err(error),
        }
    }

    /// `first_run` is the solver's first pass, if that has been run already.
    fn judge_with_answer(
        &self,
        runner: &mut Runner,
        solver: Solver,
        case: &Case,
        input: PathBuf,
        answer: Option<Vec<u8>>,
        first_run: Option<Finished>,
    ) -> Result<(Trial, Ruling)> {
        let first = Pass { answer: answer.as_deref(), ..self.first_pass(case, &input) };
        self.ensure_answer_is_current(runner, case, first)?;
        let JudgedRun { run, output, ruling } =
            self.judge_passes(runner, solver, first, first_run)?;

        let mut ruling = ruling.with_default_score(first.max_score);
        let forbids_stderr = solver.is_submission && !first.table.submission.allows_stderr;
        if ruling.verdict.passes() && forbids_stderr && !run.stderr.is_empty() {
            ruling = Verdict::RuntimeError
                .because("a submission must leave stderr empty, since allow-stderr is false");
        }
        if ruling.suggests_key {
            ruling = ruling.and(format!("that goes {}", self.problem.place_of_table()));
        }
        let ruling = ruling.noting_unchecked_limits(run.usage);
        Ok((Trial { input, answer, run, output, is_reference_too_slow: false }, ruling))
    }
}

/// The solver's own failure if it has one, or else the reference's `error`.
fn ruling_without_reference(run: &Finished, table: &JudgeTable, error: anyhow::Error) -> Ruling {
    if run.ending != Ending::Exited(0) {
        return Ruling::of_ending(run, table.limits);
    }
    Ruling::from(error).and(format!("the solver took {}", text::milliseconds(run.usage.cpu)))
}

/// A self-test passes if the solver exits normally, whatever it prints.
fn judge_self_test(run: &Finished, table: &JudgeTable) -> Ruling {
    match run.ending {
        Ending::Exited(0) => Verdict::Accepted.into(),
        _ => Ruling::of_ending(run, table.limits),
    }
}

/// Judges a run on an input that the solver has to refuse.
fn judge_refusal(run: &Finished, table: &JudgeTable) -> Ruling {
    match run.ending {
        Ending::Exited(0) => Verdict::WrongAnswer.because("expected a refusal, found exit code 0"),
        Ending::Exited(REFUSAL) => {
            if run.stdout.metadata().is_ok_and(|file| file.len() > 0) {
                Verdict::WrongAnswer.because("a refusal must leave stdout empty")
            } else if run.stderr.is_empty() {
                Verdict::WrongAnswer.because("a refusal must give its reason on stderr")
            } else {
                Verdict::Accepted.into()
            }
        }
        _ => Ruling::of_ending(run, table.limits),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::judging::test_support::{exited, table};

    #[test]
    fn a_refusal_is_exit_code_2_with_a_reason() {
        let verdict = |code, stderr| judge_refusal(&exited(code, stderr), &table("")).verdict;
        assert_eq!(verdict(2, "n is too large"), Verdict::Accepted);
        assert_eq!(verdict(2, ""), Verdict::WrongAnswer);
        assert_eq!(verdict(0, "n is too large"), Verdict::WrongAnswer);
        assert_eq!(verdict(101, "panicked"), Verdict::RuntimeError);
    }
}
