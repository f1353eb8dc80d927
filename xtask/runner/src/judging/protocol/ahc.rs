//! The tools of AtCoder's heuristic contests: `vis` scores an output, and `tester` starts the solver itself.

use std::path::Path;

use anyhow::{Context, Result};
use xtask_support::{files, text};

use super::convention::{Convention, Dialogue, Features};
use crate::judging::helper_run::{MESSAGE_LINES, ending_of, failure, python_exception};
use crate::judging::limits::HELPER_LIMITS;
use crate::judging::pass::Pass;
use crate::judging::score::{Award, parse_score};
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
        ruling_of(Role::Check, &run, &printed, pass)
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
        let (tester_run, run) = runner.run_tester(&call.with_stdin(pass.input), solver)?;

        let stderr = text::last_lines(&tester_run.stderr, MESSAGE_LINES);
        let mut run =
            run.with_context(|| format!("the interactor did not start the solver\n{stderr}"))?;
        let ruling = match run.ending {
            Ending::Exited(0) | Ending::Cancelled => {
                ruling_of(Role::Interact, &tester_run, &tester_run.stderr, pass)?
            }
            _ => Ruling::of_ending(&run, solver.limits).and(stderr),
        };
        run.stdout = tester_run.stdout;
        Ok(Dialogue { run, output: Output::Plain(None), ruling, left_to_check: None })
    }
}

/// Reads the score in what a tool has `printed`. The tools exit with 0 for a wrong output too, which they
/// score 0, and may panic on one that they cannot parse.
fn ruling_of(role: Role, run: &Finished, printed: &[u8], pass: Pass) -> Result<Ruling> {
    let code = match ending_of(run) {
        Ending::Exited(code @ 0..) if python_exception(run).is_none() => code,
        _ => return Err(failure(role, run, HELPER_LIMITS)),
    };
    let noun = role.noun();
    let message = text::last_lines(printed.trim_ascii(), MESSAGE_LINES);
    if code != 0 {
        return Ok(Verdict::WrongAnswer.because(format!("the {noun} gives no score")).and(message));
    }

    let printed = String::from_utf8_lossy(printed);
    let score = last_score(&printed).with_context(|| {
        format!(
            "the {noun} prints no line `Score = N`; have it print one, with 0 to reject\n{message}"
        )
    })?;
    let points = parse_score(score)?;
    if points == 0.0 {
        return Ok(Verdict::WrongAnswer.because(format!("the {noun} says: {message}")));
    }
    let mut ruling = Ruling::from(Verdict::Accepted);
    ruling.score = Award::Points(points).score(pass.max_score)?;
    Ok(ruling)
}

/// The `N` of the last line `Score = N`.
fn last_score(printed: &str) -> Option<&str> {
    for line in printed.lines().rev() {
        if let Some(score) = line.trim().strip_prefix("Score = ") {
            return Some(score);
        }
    }
    // The earliest contests print the number alone.
    let last_line = printed.trim().lines().next_back()?;
    if last_line.trim().parse::<u64>().is_ok() { Some(last_line) } else { None }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::judging::test_support::{exited, pass, table};
    use crate::problem::MaxScore;

    fn judge(code: i32, printed: &str) -> Result<Ruling> {
        let run = exited(code, printed);
        ruling_of(Role::Check, &run, &run.stderr, pass(&table(""), MaxScore::Open))
    }

    #[test]
    fn the_last_score_counts() {
        assert_eq!(judge(0, "Score = 1\nScore = 25\n7\n").unwrap().score, Some(25.0));
        assert_eq!(judge(0, "done\n31\n").unwrap().score, Some(31.0));
        assert!(judge(0, "done\n").is_err());
    }

    #[test]
    fn a_zero_or_a_panic_is_a_wrong_answer() {
        assert_eq!(judge(0, "Score = 0").unwrap().verdict, Verdict::WrongAnswer);
        assert_eq!(judge(101, "Score = 5").unwrap().verdict, Verdict::WrongAnswer);
    }
}
