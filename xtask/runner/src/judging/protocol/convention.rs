//! What every protocol has to provide.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use crate::judging::pass::Pass;
use crate::judging::trial::Output;
use crate::judging::verdict::Ruling;
use crate::process::{Finished, Invocation, Limits, Program, Runner};

/// How the helpers of one protocol are called and understood. An error is a fault of the tests.
pub trait Convention: Sync {
    fn features(&self) -> Features;

    /// Has `checker` judge the file `output`.
    fn check(
        &self,
        runner: &mut Runner,
        checker: &Program,
        pass: Pass,
        output: &Path,
        limits: Limits,
    ) -> Result<Ruling>;

    /// Runs `solver` with `interactor`.
    fn interact(
        &self,
        _runner: &mut Runner,
        _interactor: &Program,
        _solver: &Invocation,
        pass: Pass,
    ) -> Result<Dialogue> {
        bail!(
            "the protocol {} has no interactor; see protocol in the judge table",
            pass.table.protocol
        )
    }

    /// Has the interactor talk to the reference, and returns the answer that it writes. It is called only
    /// if `Features::interactor_writes_answer` is set.
    fn answer_by_talking(
        &self,
        _runner: &mut Runner,
        _interactor: &Program,
        _reference: &Invocation,
        _pass: Pass,
    ) -> Result<Option<Vec<u8>>> {
        Ok(None)
    }
}

/// What the rest of the runner has to know about a protocol.
#[derive(Clone, Copy, Debug)]
pub struct Features {
    /// Whether its checker compares an output with an answer. If not, no reference is run for it, and no
    /// failing test is looked for.
    pub takes_answer: bool,
    /// Whether a helper can have the solver run again, by setting `Ruling::next_input`.
    pub has_passes: bool,
    pub interactor_writes_answer: bool,
    /// The exit code with which its validator accepts an input.
    pub valid_input_code: i32,
}

/// What has come of a solver's run with an interactor.
#[derive(Debug)]
pub struct Dialogue {
    pub run: Finished,
    pub output: Output,
    pub ruling: Ruling,
    /// Where the interactor may have written something that is still to be judged.
    pub left_to_check: Option<PathBuf>,
}
