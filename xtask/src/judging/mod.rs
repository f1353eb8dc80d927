//! Judges one run of a solver on one case. `test`, `stress`, `bench` and `bundle` all go through here.

pub mod cases;
pub mod compare;
pub mod jury;
mod verdict;

use std::path::Path;

use anyhow::Result;

pub use cases::{Case, Recipe, Source};
pub use jury::Jury;
pub use verdict::{Fault, Verdict};

use crate::process::{Ending, Finished, Runner};
use crate::text;

/// The exit code of a solver that refuses its input.
const REFUSAL: i32 = 2;

#[derive(Clone, Copy)]
pub struct Solver<'a> {
    pub program: &'a Path,
    /// A judge may count any text on stderr against a submission.
    pub is_submission: bool,
}

/// A judged run. Its files last until the runner's next case.
pub struct Trial {
    pub input: std::path::PathBuf,
    pub answer: Vec<u8>,
    pub run: Finished,
    pub fault: Option<Fault>,
}

/// An error is a fault of the tests, never of the solver.
pub fn judge(runner: &mut Runner, jury: &Jury, solver: Solver, case: &Case) -> Result<Trial> {
    let input = jury.input(runner, case)?;
    let refuses = case.must_be_refused();
    let answer = if refuses { Vec::new() } else { jury.answer(runner, case, &input)? };
    let limits = jury.problem.table.limits();
    let run = runner.run(solver.program, &[], Some(&input), "output", limits)?;

    let wrong = |detail: &str| Some(Verdict::WrongAnswer.because(detail));
    let fault = match run.ending {
        Ending::Exited(0) if refuses => wrong("expected a refusal, found exit code 0"),
        Ending::Exited(REFUSAL) if refuses => {
            if run.stdout.metadata()?.len() > 0 {
                wrong("a refusal must leave stdout empty")
            } else if run.stderr.is_empty() {
                wrong("a refusal must give its reason on stderr")
            } else {
                None
            }
        }
        Ending::Exited(0) => match jury.objection(runner, &input, &run.stdout, &answer)? {
            Some(objection) => wrong(&objection),
            None if solver.is_submission && !run.stderr.is_empty() => {
                let stderr = text::excerpt(&run.stderr, 6);
                Some(
                    Verdict::RuntimeError
                        .because(format!("a submission must leave stderr empty\n{stderr}")),
                )
            }
            None => None,
        },
        _ => Some(Fault::of_ending(&run, limits)),
    };
    Ok(Trial { input, answer, run, fault })
}
