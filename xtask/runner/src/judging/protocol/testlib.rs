//! testlib's protocol: a helper is called as `HELPER INPUT OUTPUT ANSWER`, and exits with 0 to accept.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use xtask_support::files;

use super::blame::{Leniency, blame, dialogue_of};
use super::common::{
    accepted, answer_file, helper_call, message_of, noting_missing_answer, rejected,
    rejected_unless_crashed,
};
use super::convention::{Convention, Dialogue, Features};
use crate::judging::helper_run::{ending_of, failure};
use crate::judging::limits::HELPER_LIMITS;
use crate::judging::pass::Pass;
use crate::judging::score::{Award, parse_score};
use crate::judging::verdict::{Ruling, Verdict};
use crate::problem::{MaxScore, Role};
use crate::process::{Conversation, Ending, Finished, Invocation, Limits, Program, Runner};

const ACCEPTED: i32 = 0;
const WRONG_ANSWER: i32 = 1;
const PRESENTATION_ERROR: i32 = 2;
/// The helper knows that the fault is the jury's.
const JURY_FAULT: i32 = 3;
/// The helper gives points, which its message starts with.
const POINTS: i32 = 7;
/// Not one of testlib's codes, but what a Rust program exits with after a panic.
const RUST_PANIC: i32 = 101;

#[derive(Debug)]
pub(super) struct Testlib;

impl Convention for Testlib {
    fn features(&self) -> Features {
        Features {
            takes_answer: true,
            has_passes: true,
            interactor_writes_answer: true,
            valid_input_code: ACCEPTED,
        }
    }

    fn check(
        &self,
        runner: &mut Runner,
        checker: &Program,
        pass: Pass,
        output: &Path,
        limits: Limits,
    ) -> Result<Ruling> {
        let answer = answer_file(runner, pass)?;
        let mut call = helper_call(Role::Check, checker, [pass.input, output, &answer], pass);
        call.limits = limits;
        let run = runner.run(&call)?;
        let ruling = ruling_of(Role::Check, &run, pass)
            .map_err(|error| noting_missing_answer(error, pass))?;
        Ok(with_next_input(ruling, pass, &run.stdout))
    }

    fn interact(
        &self,
        runner: &mut Runner,
        interactor: &Program,
        solver: &Invocation,
        pass: Pass,
    ) -> Result<Dialogue> {
        let (conversation, written) = converse(runner, interactor, solver, pass)?;
        let blamed = rule_on_conversation(&conversation, solver, pass, &written);
        let mut dialogue = dialogue_of(conversation, blamed, pass);
        dialogue.left_to_check = Some(written);
        Ok(dialogue)
    }

    fn answer_by_talking(
        &self,
        runner: &mut Runner,
        interactor: &Program,
        reference: &Invocation,
        pass: Pass,
    ) -> Result<Option<Vec<u8>>> {
        let (conversation, written) = converse(runner, interactor, reference, pass)?;
        let ruling = rule_on_conversation(&conversation, reference, pass, &written)
            .context("with the reference")?;
        ensure!(
            ruling.verdict.passes(),
            "the reference gets {}: {}",
            ruling.verdict.code(),
            ruling.detail
        );
        if !written.exists() {
            return Ok(None);
        }
        files::read(&written).map(Some)
    }
}

/// Also returns the path where the interactor may have written something for the checker.
fn converse(
    runner: &mut Runner,
    interactor: &Program,
    solver: &Invocation,
    pass: Pass,
) -> Result<(Conversation, PathBuf)> {
    let written = runner.empty_folder(Role::Interact.suffix())?.join("output");
    let answer = answer_file(runner, pass)?;
    let call = helper_call(Role::Interact, interactor, [pass.input, &written, &answer], pass);

    let is_scored = pass.max_score != MaxScore::Nothing || pass.table.scoring.points_in_percent;
    let accepting_codes = if is_scored { vec![POINTS, ACCEPTED] } else { vec![ACCEPTED] };
    let conversation = runner.converse([solver, &call], accepting_codes)?;
    Ok((conversation, written))
}

fn rule_on_conversation(
    conversation: &Conversation,
    solver: &Invocation,
    pass: Pass,
    written: &Path,
) -> Result<Ruling> {
    let interactor_ruling = ruling_of(Role::Interact, &conversation.interactor, pass)
        .map(|ruling| with_next_input(ruling, pass, written));
    // An interactor for testlib may well crash on a solver's sudden end.
    let leniency = match conversation.interactor.ending {
        Ending::Exited(JURY_FAULT) => Leniency::Strict,
        _ => Leniency::AfterSolver,
    };
    blame(conversation, solver, interactor_ruling, leniency)
}

/// testlib has no way to end early: whatever the helper has written is the next pass's input.
fn with_next_input(mut ruling: Ruling, pass: Pass, written: &Path) -> Ruling {
    if ruling.verdict.passes() && pass.number < pass.table.passes {
        ruling.next_input = Some(written.to_owned());
    }
    ruling
}

/// AC or WA. An error is a fault of the helper.
fn ruling_of(role: Role, run: &Finished, pass: Pass) -> Result<Ruling> {
    let noun = role.noun();
    let message = message_of(role, run);
    match ending_of(run) {
        // The exit code of `_pc(n)` is n, which may be that of any other verdict.
        Ending::Exited(_) if message.starts_with("partially correct") => {
            ensure!(
                matches!(pass.max_score, MaxScore::Nothing | MaxScore::PassOrFail),
                "the {noun} uses _pc, which each judge scores in its own way; use quitp\n{message}"
            );
            Ok(rejected(role, &message))
        }
        Ending::Exited(ACCEPTED) => Ok(accepted(&message)),
        Ending::Exited(WRONG_ANSWER | PRESENTATION_ERROR) => rejected_unless_crashed(role, run),
        Ending::Exited(POINTS) => match message.strip_prefix("points ") {
            Some(rest) => ruling_of_points(role, rest, pass),
            None => Ok(rejected(role, &message).and("its exit code 7 stands for points")),
        },
        Ending::Exited(code @ (42 | 43)) => {
            bail!("the {noun} exited with {code}; if it is for Kattis, set protocol = \"kattis\"")
        }
        Ending::Exited(RUST_PANIC) if role == Role::Check => bail!(
            "{}\nif the output is to blame, have the checker exit with 1, and not panic",
            failure(role, run, HELPER_LIMITS)
        ),
        _ => bail!("{}", failure(role, run, HELPER_LIMITS).to_string().trim_end()),
    }
}

/// `text` is the number of points, and then the helper's message.
fn ruling_of_points(role: Role, text: &str, pass: Pass) -> Result<Ruling> {
    let noun = role.noun();
    let scoring = &pass.table.scoring;
    let (points, message) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
    let unit = if scoring.points_in_percent { "percent" } else { "points" };
    let partial_credit =
        Verdict::WrongAnswer.because(format!("the {noun} gives {points} {unit}")).and(message);

    let award = if scoring.points_in_percent {
        Award::Share(parse_score(points)? / 100.0)
    } else if pass.max_score == MaxScore::Nothing {
        ensure!(
            !scoring.has_scored_groups(),
            "the {noun} gives {points} points, but the case has no maximum score; \
             set `points` in the judge table"
        );
        return Ok(partial_credit);
    } else {
        Award::Points(parse_score(points)?)
    };

    let is_full = award.is_full(pass.max_score, scoring.minimises());
    let mut ruling = if is_full { accepted(message) } else { partial_credit };
    ruling.score = award.score(pass.max_score)?;
    Ok(ruling)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::judging::test_support::{exited, pass, table, traceback};

    /// The ruling on a case of 10 points.
    fn judge(code: i32, stderr: &str) -> Result<Ruling> {
        ruling_of(Role::Check, &exited(code, stderr), pass(&table(""), MaxScore::UpTo(10.0)))
    }

    #[test]
    fn each_exit_code_has_its_meaning() {
        assert_eq!(judge(0, "ok").unwrap().remark.unwrap(), "ok");
        assert_eq!(judge(1, "too long").unwrap().detail, "the checker says: too long");
        assert_eq!(judge(2, "").unwrap().verdict, Verdict::WrongAnswer);
        assert!(judge(3, "").is_err());
        assert!(judge(42, "").unwrap_err().to_string().contains("protocol = \"kattis\""));
        assert!(judge(0, "partially correct (0)").is_err());
    }

    #[test]
    fn only_full_points_are_accepted() {
        let partial = judge(7, "points 4 nearly").unwrap();
        assert_eq!(partial.verdict, Verdict::WrongAnswer);
        assert_eq!(partial.score, Some(4.0));
        assert_eq!(judge(7, "points 10").unwrap().verdict, Verdict::Accepted);
        assert!(judge(7, "points 11").is_err());
    }

    #[test]
    fn a_python_exception_rejects_only_if_it_is_an_assertion() {
        assert_eq!(judge(1, &traceback("AssertionError")).unwrap().verdict, Verdict::WrongAnswer);
        assert!(judge(1, &traceback("KeyError: 3")).is_err());
    }
}
