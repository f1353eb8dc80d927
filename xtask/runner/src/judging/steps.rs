//! Takes a solver through one case, from the making of its input to its ruling.

use std::fs;
use std::path::Path;
use std::time::Instant;

use anyhow::{Context, Result, anyhow, ensure};
use xtask_support::disk::Fault;
use xtask_support::text;

use super::jury::Jury;
use super::limits::HELPER_LIMITS;
use super::pass::Pass;
use super::protocol::convention_of;
use super::streams;
use super::trial::{Output, Solver, Trial};
use super::verdict::{Ruling, Verdict};
use crate::problem::{Case, JudgeTable, MaxScore, Part, Role, Scope, Source};
use crate::process::{Ending, Finished, Runner, Usage};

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
        let (table, input) = (self.table(case), self.input(runner, case)?);
        if matches!(case.scope, Scope::Refused | Scope::SelfTest) {
            let run = run_alone(runner, solver, table, &input)?;
            let ruling = match (case.scope, run.ending) {
                (Scope::Refused, _) => judge_refusal(&run, table),
                (_, Ending::Exited(0)) => Verdict::Accepted.into(),
                _ => Ruling::of_ending(&run, table.limits),
            };
            let ruling = ruling.noting_unchecked_limits(run.usage);
            return Ok((Trial::without_answer(input, run), ruling));
        }
        self.validate(runner, case, &input)?;
        if let Source::Stored { input: stored, .. } = &case.source
            && case.lacks_answer()
            && self.needs_answer(table)
        {
            // It runs all the same, since such a case is often added to see what the solver prints.
            let run = run_alone(runner, solver, table, &input)?;
            let missing = match Part::of(&stored.to_string_lossy()) {
                Some(_) => text::short(&stored.with_extension("out")),
                None => format!("the answer to {}", text::short(stored)),
            };
            let ruling = match run.ending {
                Ending::Exited(0) if case.worth(&self.problem.table) == MaxScore::Open => {
                    anyhow!("nothing to score it by: add a checker, {}-check", self.problem.name)
                        .into()
                }
                Ending::Exited(0) => anyhow!("nothing to judge it by: add {missing}").into(),
                _ => Ruling::of_ending(&run, table.limits),
            };
            return Ok((Trial::without_answer(input, run), ruling));
        }

        // A brute force may be far too slow for a generated input, so the solver goes first.
        let mut early_run = None;
        if matches!(case.source, Source::Generated(_)) && !self.has(Role::Interact) {
            early_run = Some(run_alone(runner, solver, table, &input)?);
        }
        if let Some(run) = early_run.take_if(|run| run.ending == Ending::OutOfTime) {
            let ruling = Ruling::of_ending(&run, table.limits);
            return Ok((Trial::without_answer(input, run), ruling));
        }
        let asked = Instant::now();
        let answer = match (self.answer(runner, case, &input), early_run.take()) {
            (Ok(answer), run) => {
                early_run = run;
                answer
            }
            (Err(error), Some(run)) if asked.elapsed() >= HELPER_LIMITS.time => {
                let ruling = ruling_without_reference(&run, table, error);
                return Ok((
                    Trial { is_reference_too_slow: true, ..Trial::without_answer(input, run) },
                    ruling,
                ));
            }
            (Err(error), _) => return Err(error.into()),
        };
        let first = Pass { answer: answer.as_deref(), ..self.first_pass(case, &input) };
        self.ensure_answer_is_current(runner, case, first)?;
        let (run, output, ruling) = self.judge_passes(runner, solver, first, early_run)?;
        let mut ruling = ruling.with_default_score(first.worth);
        if ruling.verdict.passes()
            && solver.is_submission
            && !table.submission.allows_stderr
            && !run.stderr.is_empty()
        {
            ruling = Verdict::RuntimeError
                .because("a submission must leave stderr empty, since allow-stderr is false");
        }
        if ruling.suggests_key {
            ruling = ruling.and(format!("that goes {}", self.problem.place_of_table()));
        }
        let ruling = ruling.noting_unchecked_limits(run.usage);
        Ok((Trial { input, answer, run, output, is_reference_too_slow: false }, ruling))
    }

    /// Runs the solver for as long as a helper asks. The result is that of the last pass, with the
    /// most that any pass has used. `early_run` is the first pass, if that has been run already.
    fn judge_passes(
        &self,
        runner: &mut Runner,
        solver: Solver,
        first: Pass,
        mut early_run: Option<Finished>,
    ) -> Result<(Finished, Output, Ruling)> {
        let (table, later_input) = (first.table, runner.path("later-input"));
        let has_passes = convention_of(table.protocol).features().has_passes;
        let has_helper = self.has(Role::Check) || self.has(Role::Interact);
        ensure!(
            table.passes == 1 || (has_passes && has_helper),
            "passes needs a checker or an interactor, by testlib or Kattis"
        );
        let (mut pass, mut usage) = (first, Usage::default());
        loop {
            // Where an interactor has made the pass's input, the checker still gets the case's own.
            let checked =
                if self.has(Role::Interact) { Pass { input: first.input, ..pass } } else { pass };
            let talks = table.interactive_passes.is_none_or(|it| pass.number <= it.get());
            let (run, output, ruling) = match self.has(Role::Interact) && talks {
                true => self.judge_dialogue(runner, solver, pass, checked)?,
                false => {
                    let run = early_run
                        .take()
                        .map_or_else(|| run_alone(runner, solver, table, pass.input), Ok)?;
                    self.judge_output(runner, run, checked)?
                }
            };
            usage = usage.at_least(run.usage);
            let Some(next) = &ruling.next_input else {
                let ruling = match table.passes > 1 && !ruling.verdict.passes() {
                    true => Ruling {
                        detail: format!("in pass {}: {}", pass.number, ruling.detail),
                        ..ruling
                    },
                    false => ruling,
                };
                return Ok((Finished { usage, ..run }, output, ruling));
            };
            let kept = if next.exists() {
                fs::rename(next, &later_input)
            } else {
                fs::write(&later_input, "")
            };
            kept.context("cannot keep the input of the next pass")?;
            pass = Pass { input: &later_input, number: pass.number + 1, ..first };
        }
    }

    fn judge_output(
        &self,
        runner: &mut Runner,
        run: Finished,
        checked: Pass,
    ) -> Result<(Finished, Output, Ruling)> {
        let Pass { table, answer, .. } = checked;
        let limits = table.limits;
        let (ruling, difference) = match (run.ending, &table.output_file) {
            (Ending::Exited(0), Some(name)) if !run.stdout.is_file() => (
                Verdict::WrongAnswer
                    .because(format!("it wrote no {name}, which is its output-file")),
                None,
            ),
            (Ending::Exited(0), _) if table.only_runs() => (Verdict::Ran.into(), None),
            (Ending::Exited(0), _) => self.check(runner, checked, &run.stdout)?,
            (Ending::TooMuchOutput, _) => {
                let is_stdout = run.stdout.metadata().is_ok_and(|it| it.len() > limits.output);
                let cure = match answer {
                    _ if !is_stdout => "it went to stderr; output-limit-mib holds for that too",
                    Some(answer) if 2 * answer.len() as u64 <= limits.output => "",
                    _ => "if a right answer is that long, raise output-limit-mib",
                };
                (Ruling::of_ending(&run, limits).suggesting(cure), None)
            }
            _ => (Ruling::of_ending(&run, limits), None),
        };
        Ok((run, Output::Plain(difference), ruling))
    }
}

/// The result's `stdout` is the solver's output, wherever the table has it go.
fn run_alone(
    runner: &mut Runner,
    solver: Solver,
    table: &JudgeTable,
    input: &Path,
) -> Result<Finished> {
    let call = streams::feed(solver.call(runner, table)?, table, input)?;
    let run = runner.run(&call)?;
    Ok(Finished { stdout: call.output_file.unwrap_or(run.stdout), ..run })
}

/// The solver's own failure, or else the reference's.
fn ruling_without_reference(run: &Finished, table: &JudgeTable, error: anyhow::Error) -> Ruling {
    if run.ending != Ending::Exited(0) {
        return Ruling::of_ending(run, table.limits);
    }
    Ruling::from(error).and(format!("the solver took {}", text::milliseconds(run.usage.cpu)))
}

fn judge_refusal(run: &Finished, table: &JudgeTable) -> Ruling {
    let has_output = || run.stdout.metadata().is_ok_and(|it| it.len() > 0);
    let wrong = |detail| Verdict::WrongAnswer.because(detail);
    match run.ending {
        Ending::Exited(0) => wrong("expected a refusal, found exit code 0"),
        Ending::Exited(REFUSAL) if has_output() => wrong("a refusal must leave stdout empty"),
        Ending::Exited(REFUSAL) if run.stderr.is_empty() => {
            wrong("a refusal must give its reason on stderr")
        }
        Ending::Exited(REFUSAL) => Verdict::Accepted.into(),
        _ => Ruling::of_ending(run, table.limits),
    }
}
