//! A failed trial, kept so that its failing test can be looked for.

use std::time::Duration;

use anyhow::{Result, ensure};
use xtask_support::files;

use super::input::Input;
use crate::judging::{Jury, Trial, Verdict, convention_of};
use crate::problem::{Case, Role, Scope};
use crate::process::Ending;

/// The search holds the input several times over.
const MAX_INPUT_MIB: u64 = 32;

/// A failed trial that may have many tests.
#[derive(Debug)]
pub struct Suspect {
    pub(super) input: Input,
    pub(super) answer: Option<Vec<u8>>,
    /// `None` if the solver crashed.
    pub(super) output: Option<Vec<u8>>,
    /// How long the solver took for the whole case.
    pub(super) time: Duration,
}

impl Suspect {
    /// Fails if the trial is not of a kind that has a failing test.
    pub fn of(jury: &Jury, case: &Case, trial: &Trial, verdict: Verdict) -> Result<Self> {
        let table = jury.table(case);
        ensure!(
            matches!(verdict, Verdict::WrongAnswer | Verdict::RuntimeError),
            "it gets {}, and only a WA or an RE has a failing test",
            verdict.code()
        );
        let has_one_output = matches!(case.scope, Scope::Judged | Scope::Beyond)
            && !jury.has(Role::Interact)
            && table.passes == 1;
        let takes_answer = convention_of(table.protocol).features().takes_answer;
        ensure!(
            has_one_output && takes_answer,
            "that does not work for an interactive, multi-pass or heuristic problem, or in refused/"
        );

        let is_small_enough = trial.input.metadata()?.len() <= MAX_INPUT_MIB << 20;
        ensure!(is_small_enough, "its input is over {MAX_INPUT_MIB} MiB");
        let input = Input::parse(files::read(&trial.input)?)?;
        let output = match trial.run.ending {
            Ending::Exited(0) => Some(files::read(&trial.run.stdout)?),
            _ => None,
        };
        let time = trial.run.usage.cpu.unwrap_or(trial.run.usage.wall);
        Ok(Self { input, answer: trial.answer.clone(), output, time })
    }

    /// How many bytes it holds.
    pub fn size(&self) -> usize {
        let answer_size = self.answer.as_ref().map_or(0, Vec::len);
        let output_size = self.output.as_ref().map_or(0, Vec::len);
        self.input.size() + answer_size + output_size
    }
}
