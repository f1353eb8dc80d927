//! The tools of AtCoder's heuristic contests: `vis` scores an output, and `tester` starts the solver itself.

use std::path::Path;

use anyhow::{Context, Result};
use xtask_support::files;
use xtask_support::text;

use super::protocol::{ending_of, failure, python_exception};
use super::score::{self, Award};
use super::{HELPER_LIMITS, Pass, Ruling, Verdict};
use crate::problem::Role;
use crate::process::{Ending, Finished, Invocation, Limits, Program, Runner};

/// Among the arguments of a tester that does not read its input from a stream, it stands for that file.
pub const INPUT: &str = "{{input}}";

pub fn check(runner: &mut Runner, vis: &Program, pass: Pass, output: &Path) -> Result<Ruling> {
    let paths = [pass.input, output].map(|it| it.display().to_string());
    let program = vis.with(paths).with(pass.table.checker_args.clone());
    let run = runner.run(&Invocation::new(Role::Check.noun(), program, HELPER_LIMITS))?;
    let said = [run.stderr.clone(), files::read(&run.stdout)?].join(&b'\n');
    ruling(Role::Check, &run, &said, pass)
}

/// The result's `stdout` is the tester's, which repeats what the solver wrote.
pub fn interact(
    runner: &mut Runner,
    tester: &Program,
    solver: &Invocation,
    pass: Pass,
) -> Result<(Finished, Ruling)> {
    // What the solver uses counts towards the tester's limits too.
    let limits = Limits {
        time: HELPER_LIMITS.time + 2 * solver.limits.time,
        memory: HELPER_LIMITS.memory + solver.limits.memory,
        ..HELPER_LIMITS
    };
    let input = pass.input.display().to_string();
    let tester = tester.with(pass.table.checker_args.iter().map(|it| it.replace(INPUT, &input)));
    let call = Invocation::new(Role::Interact.noun(), tester, limits).reading(pass.input);
    let (tester, run) = runner.run_tester(&call, solver)?;
    let said = text::last_lines(&tester.stderr, 6);
    let run = run.with_context(|| format!("the interactor did not start the solver\n{said}"))?;
    let ruling = match run.ending {
        Ending::Exited(0) | Ending::Dismissed => {
            ruling(Role::Interact, &tester, &tester.stderr, pass)?
        }
        _ => Ruling::of_ending(&run, solver.limits).and(said),
    };
    Ok((Finished { stdout: tester.stdout, ..run }, ruling))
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
