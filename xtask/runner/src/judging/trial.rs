//! A solver, and what is left of its run on one case.

use std::path::PathBuf;

use anyhow::Result;

use super::compare::Difference;
use super::streams;
use crate::problem::JudgeTable;
use crate::process::{Finished, Invocation, Program, Runner};

#[derive(Clone, Copy, Debug)]
pub struct Solver<'a> {
    pub program: &'a Program,
    /// A judge may count any text on stderr against a submission.
    pub is_submission: bool,
    pub wants_backtrace: bool,
}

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

impl Solver<'_> {
    pub fn call(self, runner: &Runner, table: &JudgeTable) -> Result<Invocation> {
        let backtrace = self.wants_backtrace.then(|| ("RUST_BACKTRACE".into(), "1".into()));
        Ok(Invocation {
            variables: Vec::from_iter(backtrace),
            ..streams::call(runner, self.program, table)?
        })
    }
}
