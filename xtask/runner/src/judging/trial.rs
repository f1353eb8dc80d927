//! A solver, and what is left of its run on one case.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::compare::Difference;
use super::streams;
use super::verdict::Ruling;
use crate::problem::JudgeTable;
use crate::process::{Finished, Invocation, Program, Runner};

#[derive(Clone, Copy, Debug)]
pub struct Solver<'a> {
    pub program: &'a Program,
    /// A judge may count any text on stderr against a submission.
    pub is_submission: bool,
    pub wants_backtrace: bool,
}

/// A solver's run on one case, with the input and the answer that it was judged by.
#[derive(Debug)]
pub struct Trial {
    pub input: PathBuf,
    pub answer: Option<Vec<u8>>,
    pub run: Finished,
    pub output: Output,
    /// Whether the output was not judged, because the reference ran out of time.
    pub is_reference_too_slow: bool,
}

impl Trial {
    pub(super) fn without_answer(input: PathBuf, run: Finished) -> Self {
        Self { input, answer: None, run, output: Output::Plain(None), is_reference_too_slow: false }
    }
}

/// What the file `run.stdout` holds.
#[derive(Debug)]
pub enum Output {
    /// What the solver wrote, and where a comparison found it wrong.
    Plain(Option<Difference>),
    Dialogue,
}

/// One pass of a solver, with its ruling.
#[derive(Debug)]
pub(super) struct JudgedRun {
    pub run: Finished,
    pub output: Output,
    pub ruling: Ruling,
}

impl Solver<'_> {
    /// The call of the solver in an empty folder of its own. It gets no input yet.
    pub fn call(self, runner: &Runner, table: &JudgeTable) -> Result<Invocation> {
        let mut call = streams::call(runner, self.program, table)?;
        if self.wants_backtrace {
            call.variables.push(("RUST_BACKTRACE".to_owned(), "1".to_owned()));
        }
        Ok(call)
    }

    /// Runs the solver with no interactor. The result's `stdout` is its output, wherever the table has
    /// that go.
    pub(super) fn run_alone(
        self,
        runner: &mut Runner,
        table: &JudgeTable,
        input: &Path,
    ) -> Result<Finished> {
        let call = self.call(runner, table)?;
        let call = streams::feed(call, table, input)?;
        let mut run = runner.run(&call)?;
        if let Some(output_file) = call.output_file {
            run.stdout = output_file;
        }
        Ok(run)
    }
}
