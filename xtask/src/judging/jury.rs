//! A problem's helpers at work: where inputs and answers come from, and who decides.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};

use super::{Case, Fault, Source, compare};
use crate::cargo::Build;
use crate::process::{Ending, Finished, Limits, Runner};
use crate::workspace::Problem;
use crate::{output, text};

pub const GENERATOR: &str = "generate";
pub const REFERENCE: &str = "reference";
pub const CHECKER: &str = "check";

/// Helpers may be slow and plain, but not endless.
pub const HELPER_LIMITS: Limits =
    Limits { time: Duration::from_secs(20), memory: 4 << 30, output: 4 << 30, stack: 256 << 20 };

pub struct Jury<'a> {
    pub problem: &'a Problem<'a>,
    pub helpers: &'a Build,
}

impl Jury<'_> {
    /// The helpers that judging `cases` may call on.
    pub fn roles<'a>(problem: &'a Problem, cases: &[Case]) -> Vec<(&'a Problem<'a>, &'static str)> {
        let generates = cases.iter().any(|case| matches!(case.source, Source::Generated(_)));
        let checks = problem.helper(CHECKER).is_some();
        let needs = [(GENERATOR, generates), (REFERENCE, generates || checks), (CHECKER, checks)];
        needs.into_iter().filter(|need| need.1).map(|need| (problem, need.0)).collect()
    }

    pub fn program(&self, role: &str) -> Result<PathBuf> {
        let missing = || format!("there is no example {}-{role}", self.problem.name);
        self.helpers.executable(self.problem.helper(role).with_context(missing)?)
    }

    pub fn input(&self, runner: &mut Runner, case: &Case) -> Result<PathBuf> {
        match &case.source {
            Source::File(path) => {
                ensure!(path.is_file(), "there is no {}", text::short(path));
                Ok(path.clone())
            }
            Source::Generated(recipe) => {
                let program = self.program(GENERATOR)?;
                succeeded(
                    "generator",
                    runner.run(&program, &recipe.arguments(), None, "input", HELPER_LIMITS)?,
                )
            }
        }
    }

    /// The right output: from the case's file, else from the reference.
    pub fn answer(&self, runner: &mut Runner, case: &Case, input: &Path) -> Result<Vec<u8>> {
        if let Source::File(_) = case.source {
            let files = ["out", "ans"].map(|extension| input.with_extension(extension));
            let read = |path: &PathBuf| output::read_file(path).map(compare::decode);
            let mut answers = files.iter().filter(|path| path.exists()).map(read);
            match (answers.next().transpose()?, answers.next().transpose()?) {
                (Some(a), Some(b)) if compare::first_difference(&a, &b, None).is_some() => {
                    bail!("its .out and its .ans differ")
                }
                (Some(answer), _) => return Ok(answer),
                _ if self.problem.helper(CHECKER).is_none() => {
                    bail!("nothing to judge it by: add {}", text::short(&files[0]))
                }
                _ if self.problem.helper(REFERENCE).is_none() => return Ok(Vec::new()),
                _ => {}
            }
        }
        let run =
            runner.run(&self.program(REFERENCE)?, &[], Some(input), "reference", HELPER_LIMITS)?;
        output::read_file(&succeeded("reference", run)?)
    }

    /// What is wrong with the file `found`, by the checker or else by token.
    pub fn objection(
        &self,
        runner: &mut Runner,
        input: &Path,
        found: &Path,
        answer: &[u8],
    ) -> Result<Option<String>> {
        if self.problem.helper(CHECKER).is_none() {
            let tolerance = self.problem.table.float_tolerance;
            return Ok(compare::first_difference(answer, &output::read_file(found)?, tolerance));
        }
        let answer_file = runner.file("answer");
        let _ = std::fs::remove_file(&answer_file);
        std::fs::write(&answer_file, answer)?;
        let files = [&std::path::absolute(input)?, found, &answer_file]
            .map(|path| path.display().to_string());
        let run = runner.run(&self.program(CHECKER)?, &files, None, "checker", HELPER_LIMITS)?;
        match run.ending {
            Ending::Exited(1 | 2) => {
                Ok(Some(format!("the checker says: {}", text::excerpt(&run.stderr, 6))))
            }
            _ => succeeded("checker", run).map(|_| None),
        }
    }
}

/// The helper's output file.
fn succeeded(helper: &str, run: Finished) -> Result<PathBuf> {
    match run.ending {
        Ending::Exited(0) => Ok(run.stdout),
        _ => Err(anyhow!("the {helper} failed: {}", Fault::of_ending(&run, HELPER_LIMITS).detail)),
    }
}
