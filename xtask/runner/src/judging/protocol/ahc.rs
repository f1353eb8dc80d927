//! The tools of AtCoder's heuristic contests: `vis` scores an output, and `tester` starts the solver itself.

use std::path::Path;

use anyhow::{Context, Result};
use xtask_support::{files, text};

use super::common::MESSAGE_LINES;
use super::convention::{Convention, Dialogue, Features};
use crate::judging::helper_run::{ending_of, failure, python_exception};
use crate::judging::limits::HELPER_LIMITS;
use crate::judging::pass::Pass;
use crate::judging::score::{self, Award};
use crate::judging::trial::Output;
use crate::judging::verdict::{Ruling, Verdict};
use crate::problem::Role;
use crate::process::{Ending, Finished, Invocation, Limits, Program, Runner};

/// Among the arguments of a tester that does not read its input from a stream, it stands for that file.
pub const INPUT: &str = "{{input}}";

#[derive(Debug)]
pub(super) struct Ahc;

impl Convention for Ahc {
    fn features(&self) -> Features {
        Features {
            takes_answer: false,
            has_passes: false,
            interactor_writes_answer: false,
            valid_input_code: 0,
        }
    }

    fn check(
        &self,
        runner: &mut Runner,
        vis: &Program,
        pass: Pass,
        output: &Path,
        limits: Limits,
    ) -> Result<Ruling> {
        let paths = [pass.input, output].map(|path| path.display().to_string());
        let program = vis.with(paths).with(pass.table.checker_args.clone());
        let run = runner.run(&Invocation::new(Role::Check.noun(), program, limits))?;

        let mut printed = run.stderr.clone();
        printed.push(b'\n');
        printed.extend(files::read(&run.stdout)?);
        ruling(Role::Check, &run, &printed, pass)
    }

    /// The run's `stdout` is the tester's, which repeats what the solver wrote.
    fn interact(
        &self,
        runner: &mut Runner,
        tester: &Program,
        solver: &Invocation,
        pass: Pass,
    ) -> Result<Dialogue> {
        // What the solver uses counts towards the tester's limits too.
        let limits = Limits {
            time: HELPER_LIMITS.time + 2 * solver.limits.time,
            memory: HELPER_LIMITS.memory + solver.limits.memory,
            ..HELPER_LIMITS
        };
        let input = pass.input.display().to_string();
        let arguments =
            pass.table.checker_args.iter().map(|argument| argument.replace(INPUT, &input));
        let call = Invocation::new(Role::Interact.noun(), tester.with(arguments), limits);
        let (testers_run, run) = runner.run_tester(&call.reading(pass.input), solver)?;

        let stderr = text::last_lines(&testers_run.stderr, MESSAGE_LINES);
        let mut run =
            run.with_context(|| format!("the interactor did not start the solver\n{stderr}"))?;
        let ruling = match run.ending {
            Ending::Exited(0) | Ending::Dismissed => {
                ruling(Role::Interact, &testers_run, &testers_run.stderr, pass)?
            }
            _ => Ruling::of_ending(&run, solver.limits).and(stderr),
        };
        run.stdout = testers_run.stdout;
        Ok(Dialogue { run, output: Output::Plain(None), ruling, left_to_check: None })
    }
}

/// The last score in `said` counts. The tools exit with 0 for a wrong output too, and may panic on one
/// that they cannot parse.
fn ruling(role: Role, run: &Finished, said: &[u8], pass: Pass) -> Result<Ruling> {
    let (Ending::Exited(code @ 0..), None) = (ending_of(run), python_exception(run)) else {
        return Err(failure(role, run, HELPER_LIMITS));
    };
    let text = String::from_utf8_lossy(said);
    let labelled = text.lines().rev().find_map(|line| line.trim().strip_prefix("Score = "));
    // The earliest contests print the number alone.
    let bare = text.trim().lines().next_back().filter(|line| line.trim().parse::<u64>().is_ok());
    let noun = role.noun();
    let said = text::last_lines(said.trim_ascii(), 6);
    if code != 0 {
        return Ok(Verdict::WrongAnswer.because(format!("the {noun} gives no score")).and(said));
    }
    let score = labelled
        .or(bare)
        .with_context(|| format!("the {noun} prints no line `Score = N`\n{said}"))?;
    Ok(match score::number(score)? {
        0.0 => Verdict::WrongAnswer.because(format!("the {noun} says: {said}")),
        points => {
            Ruling { score: Award::Points(points).score(pass.worth)?, ..Verdict::Accepted.into() }
        }
    })
}
