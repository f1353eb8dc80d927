//! The Kattis protocol: a helper is called as `HELPER INPUT ANSWER FEEDBACK/`, reads the solver's output
//! on stdin, and exits with 42 to accept.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use xtask_support::text;

use super::blame::{Leniency, blame, dialogue_of};
use super::common::{
    accepted, answer_file, helper_call, message_of, noting_missing_answer, rejected,
};
use super::convention::{Convention, Dialogue, Features};
use crate::judging::helper_run::{MESSAGE_LINES, ending_of, failure};
use crate::judging::limits::HELPER_LIMITS;
use crate::judging::pass::Pass;
use crate::judging::score::{Award, parse_score};
use crate::judging::verdict::Ruling;
use crate::problem::{MaxScore, Role};
use crate::process::{Ending, Finished, Invocation, Limits, Program, Runner};

const ACCEPTED: i32 = 42;
const WRONG_ANSWER: i32 = 43;

// The files that a helper may leave in its feedback folder.
const JUDGE_MESSAGE: &str = "judgemessage.txt";
const TEAM_MESSAGE: &str = "teammessage.txt";
const SCORE: &str = "score.txt";
const SCORE_MULTIPLIER: &str = "score_multiplier.txt";
const NEXT_PASS: &str = "nextpass.in";

#[derive(Debug)]
pub(super) struct Kattis;

impl Convention for Kattis {
    fn features(&self) -> Features {
        Features {
            takes_answer: true,
            has_passes: true,
            interactor_writes_answer: false,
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
        let feedback = Feedback::prepare(runner, Role::Check, pass)?;
        let mut call = feedback.call(runner, checker)?.with_stdin(output);
        call.limits = limits;
        let run = runner.run(&call)?;
        feedback.ruling(&run).map_err(|error| noting_missing_answer(error, pass))
    }

    fn interact(
        &self,
        runner: &mut Runner,
        interactor: &Program,
        solver: &Invocation,
        pass: Pass,
    ) -> Result<Dialogue> {
        let feedback = Feedback::prepare(runner, Role::Interact, pass)?;
        let call = feedback.call(runner, interactor)?;
        let conversation = runner.converse([solver, &call], vec![ACCEPTED])?;
        let interactor_ruling = feedback.ruling(&conversation.interactor);
        let blamed = blame(&conversation, solver, interactor_ruling, Leniency::Strict);
        Ok(dialogue_of(conversation, blamed, pass))
    }
}

/// The folder for what a helper writes besides its streams, during one pass.
#[derive(Debug)]
struct Feedback<'a> {
    folder: PathBuf,
    role: Role,
    pass: Pass<'a>,
}

impl<'a> Feedback<'a> {
    /// The folder is emptied before the first pass, and a helper may keep state in it after that.
    fn prepare(runner: &Runner, role: Role, pass: Pass<'a>) -> Result<Self> {
        let folder = if pass.number > 1 {
            runner.path(role.suffix())
        } else {
            runner.empty_folder(role.suffix())?
        };
        Ok(Self { folder, role, pass })
    }

    fn call(&self, runner: &Runner, program: &Program) -> Result<Invocation> {
        let answer = answer_file(runner, self.pass)?;
        // The protocol wants a trailing separator on the folder, which `join("")` adds.
        let folder = self.folder.join("");
        Ok(helper_call(self.role, program, [self.pass.input, &answer, &folder], self.pass))
    }

    /// AC or WA. An error is a fault of the helper.
    fn ruling(&self, run: &Finished) -> Result<Ruling> {
        let noun = self.role.noun();
        match ending_of(run) {
            Ending::Exited(ACCEPTED) => self.acceptance(run),
            Ending::Exited(WRONG_ANSWER) => self.rejection(run),
            Ending::Exited(0) => {
                bail!(
                    "the {noun} exited with 0, but by the Kattis protocol a right answer is 42; \
                     have it exit with 42, or set protocol = \"testlib\" in the judge table"
                )
            }
            _ => {
                let error = failure(self.role, run, HELPER_LIMITS);
                let reason = format!("{error}\n{}", self.last_lines_of(JUDGE_MESSAGE));
                bail!("{}", reason.trim_end())
            }
        }
    }

    /// A helper that accepts may leave the input of another pass, or a score.
    fn acceptance(&self, run: &Finished) -> Result<Ruling> {
        let noun = self.role.noun();
        let Pass { table, max_score, number, .. } = self.pass;
        let mut ruling = accepted(&self.message(&[JUDGE_MESSAGE], run));

        let next_input = self.folder.join(NEXT_PASS);
        if next_input.exists() {
            ensure!(
                number < table.passes,
                "the {noun} asks for another pass, but passes is {number}; raise passes in the judge table"
            );
            ruling.next_input = Some(next_input);
        } else if max_score == MaxScore::Nothing {
            // A case that is not scored may be given any number, even one below 0.
            ruling.award = self.award().unwrap_or(None);
            let points = self.last_lines_of(SCORE);
            if !points.is_empty() {
                ruling = ruling.and(format!("the {noun} gives {points} points"));
            }
        } else if let Some(award) = self.award()? {
            ensure!(
                max_score != MaxScore::PassOrFail,
                "the {noun} gives a score, but the case's group is all or nothing; \
                 give that group scoring = \"sum\" or \"min\" in the judge table"
            );
            ruling.score = award.score(max_score)?;
            ruling.award = Some(award);
        }
        Ok(ruling)
    }

    fn rejection(&self, run: &Finished) -> Result<Ruling> {
        let noun = self.role.noun();
        ensure!(
            !self.folder.join(NEXT_PASS).exists(),
            "the {noun} rejects the answer, and yet asks for another pass"
        );
        if self.pass.max_score != MaxScore::Nothing
            && let Some(Award::Points(number) | Award::Share(number)) = self.award()?
        {
            ensure!(number == 0.0, "the {noun} rejects the answer, and yet gives it a score");
        }
        Ok(rejected(self.role, &self.message(&[JUDGE_MESSAGE, TEAM_MESSAGE], run)))
    }

    /// The first of these files that is not empty, or else what the helper has printed.
    fn message(&self, names: &[&str], run: &Finished) -> String {
        for name in names {
            let message = self.last_lines_of(name);
            if !message.is_empty() {
                return message;
            }
        }
        message_of(self.role, run)
    }

    /// The last lines of a file, which is often a log with the reason at its end.
    fn last_lines_of(&self, name: &str) -> String {
        let bytes = fs::read(self.folder.join(name)).unwrap_or_default();
        text::last_lines(&bytes, MESSAGE_LINES)
    }

    fn award(&self) -> Result<Option<Award>> {
        match (self.number_in(SCORE)?, self.number_in(SCORE_MULTIPLIER)?) {
            (Some(_), Some(_)) => {
                bail!("the {} wrote both {SCORE} and {SCORE_MULTIPLIER}", self.role.noun())
            }
            (Some(points), None) => Ok(Some(Award::Points(points))),
            (None, Some(share)) => Ok(Some(Award::Share(share))),
            (None, None) => Ok(None),
        }
    }

    fn number_in(&self, name: &'static str) -> Result<Option<f64>> {
        let Ok(bytes) = fs::read(self.folder.join(name)) else { return Ok(None) };
        let number = parse_score(&String::from_utf8_lossy(&bytes)).context(name)?;
        Ok(Some(number))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::judging::Verdict;
    use crate::judging::test_support::{exited, pass, table};

    /// The ruling on a case of 10 points, when the checker has left these `files` in its folder.
    fn judge(code: i32, files: &[(&str, &str)]) -> Result<Ruling> {
        let folder = tempfile::tempdir()?;
        for (name, content) in files {
            fs::write(folder.path().join(name), content)?;
        }
        let table = table("");
        let pass = pass(&table, MaxScore::UpTo(10.0));
        let feedback = Feedback { folder: folder.path().to_owned(), role: Role::Check, pass };
        feedback.ruling(&exited(code, ""))
    }

    #[test]
    fn only_42_and_43_are_verdicts() {
        assert_eq!(judge(42, &[]).unwrap().verdict, Verdict::Accepted);
        let rejection = judge(43, &[("teammessage.txt", "too long")]).unwrap();
        assert_eq!(rejection.detail, "the checker says: too long");
        assert!(judge(0, &[]).is_err());
        assert!(judge(1, &[]).is_err());
    }

    #[test]
    fn a_score_is_points_or_a_share() {
        let points = ("score.txt", "4");
        let share = ("score_multiplier.txt", "0.5");
        assert_eq!(judge(42, &[points]).unwrap().score, Some(4.0));
        assert_eq!(judge(42, &[share]).unwrap().score, Some(5.0));
        assert!(judge(42, &[points, share]).is_err());
        assert!(judge(43, &[points]).is_err());
    }
}
