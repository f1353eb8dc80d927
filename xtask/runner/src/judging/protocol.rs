//! How testlib and Kattis call a checker, an interactor and a validator, and what their exits mean.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};
use xtask_support::text;

use super::score::{self, Award};
use super::{HELPER_LIMITS, Pass, Ruling, Verdict};
use crate::problem::{JudgeTable, MaxScore, Protocol, Role};
use crate::process::{Ending, Finished, Invocation, Limits, Program, Runner};

/// The exit code by which testlib gives points.
const POINTS: i32 = 7;
/// The file by which a Kattis helper asks for another pass.
const NEXT_PASS: &str = "nextpass.in";

/// A call of a checker or an interactor, which is not yet made.
pub struct HelperInvocation<'a> {
    pub call: Invocation,
    pass: Pass<'a>,
    role: Role,
    /// A folder for what it writes besides its streams. It is empty before the first pass.
    feedback: PathBuf,
}

impl<'a> HelperInvocation<'a> {
    /// `output` is what a checker is to judge. An interactor has none.
    pub fn new(
        runner: &Runner,
        program: &Program,
        pass: Pass<'a>,
        output: Option<&Path>,
    ) -> Result<Self> {
        let role = if output.is_some() { Role::Check } else { Role::Interact };
        let is_kattis = pass.table.protocol == Protocol::Kattis;
        let feedback = match is_kattis && pass.number > 1 {
            true => runner.path(role.suffix()),
            false => runner.empty_folder(role.suffix())?,
        };
        let (input, answer) =
            (pass.input.into(), runner.store("answer", pass.answer.unwrap_or_default())?);
        let paths: [PathBuf; 3] = match is_kattis {
            // The protocol wants a trailing separator on the folder, which `join("")` adds.
            true => [input, answer, feedback.join("")],
            false => [input, output.map_or(testlib_output(&feedback), Into::into), answer],
        };
        let paths = paths.map(|path| path.display().to_string());
        let program = program.with(paths).with(pass.table.checker_args.clone());
        let call = Invocation {
            stdin: output.filter(|_| is_kattis).map(Into::into),
            ..Invocation::new(role.noun(), program, HELPER_LIMITS)
        };
        Ok(Self { call, pass, role, feedback })
    }

    /// The exit codes with which it may accept an answer.
    pub fn acceptance(&self) -> Vec<i32> {
        let Pass { table, worth, .. } = self.pass;
        let is_scored = worth != MaxScore::Nothing || table.points_in_percent;
        let with_points = (table.protocol == Protocol::Testlib && is_scored).then_some(POINTS);
        with_points.into_iter().chain([success_code(table.protocol)]).collect()
    }

    /// Where a testlib interactor writes what the checker is to judge.
    pub fn written_output(&self) -> PathBuf {
        testlib_output(&self.feedback)
    }

    /// AC or WA. An error is a fault of the helper.
    pub fn ruling(&self, run: &Finished) -> Result<Ruling> {
        let (Pass { table, number, .. }, mut ruling) = (self.pass, self.ruling_on_pass(run)?);
        // testlib has no way to end early: whatever it has written is the next pass's input.
        if table.protocol == Protocol::Testlib && ruling.verdict.passes() && number < table.passes()
        {
            ruling.next_input = Some(if self.role == Role::Check {
                run.stdout.clone()
            } else {
                self.written_output()
            });
        }
        Ok(ruling)
    }

    /// The last lines of a feedback file, which is often a log with the reason at its end.
    fn end_of(&self, name: &str) -> String {
        text::last_lines(&fs::read(self.feedback.join(name)).unwrap_or_default(), 6)
    }

    fn ruling_on_pass(&self, run: &Finished) -> Result<Ruling> {
        let noun = self.role.noun();
        // An interactor's stdout is the dialogue.
        let stdout = if self.role == Role::Check { start_of(&run.stdout) } else { Vec::new() };
        let streams = [&run.stderr, &stdout].map(|it| text::excerpt(it, 6));
        let said = streams.join("\n").trim().to_owned();
        let right = |remark: &str| Ruling {
            remark: Some(remark.to_owned()).filter(|it| !it.is_empty()),
            ..Verdict::Accepted.into()
        };
        let wrong = |message: &str| match message {
            "" => Verdict::WrongAnswer.because(format!("the {noun} says no, and gives no reason")),
            _ => Verdict::WrongAnswer.because(format!("the {noun} says: {message}")),
        };
        match (self.pass.table.protocol, ending_of(run)) {
            // The exit code of `_pc(n)` is n, which may be that of any other verdict.
            (Protocol::Testlib, Ending::Exited(_)) if said.starts_with("partially correct") => {
                ensure!(
                    matches!(self.pass.worth, MaxScore::Nothing | MaxScore::Whole),
                    "the {noun} uses _pc, which each judge scores in its own way; use quitp\n{said}"
                );
                Ok(wrong(&said))
            }
            (Protocol::Testlib, Ending::Exited(0)) => Ok(right(&said)),
            (Protocol::Testlib, Ending::Exited(1 | 2)) => match python_exception(run) {
                None => Ok(wrong(&said)),
                Some(line) if line.starts_with("AssertionError") => Ok(wrong(&line)),
                Some(_) => Err(failure(self.role, run, HELPER_LIMITS)),
            },
            (Protocol::Testlib, Ending::Exited(POINTS)) => match said.strip_prefix("points ") {
                Some(said) => self.ruling_of_points(said),
                None => Ok(wrong(&said).and("its exit code 7 stands for points")),
            },
            (Protocol::Kattis, Ending::Exited(42)) => {
                let remark = Some(self.end_of("judgemessage.txt")).filter(|it| !it.is_empty());
                self.with_kattis_files(right(&remark.unwrap_or(said)))
            }
            (Protocol::Kattis, Ending::Exited(43)) => {
                ensure!(
                    !self.feedback.join(NEXT_PASS).exists(),
                    "the {noun} rejects the answer, and yet asks for another pass"
                );
                if self.pass.worth != MaxScore::Nothing
                    && let Some(Award::Points(number) | Award::Share(number)) =
                        self.kattis_award()?
                {
                    ensure!(
                        number == 0.0,
                        "the {noun} rejects the answer, and yet gives it a score"
                    );
                }
                let messages =
                    [self.end_of("judgemessage.txt"), self.end_of("teammessage.txt"), said];
                Ok(wrong(&messages.into_iter().find(|it| !it.is_empty()).unwrap_or_default()))
            }
            (Protocol::Kattis, Ending::Exited(0)) => {
                bail!("the {noun} exited with 0, but by the Kattis protocol a right answer is 42")
            }
            (Protocol::Testlib, Ending::Exited(code @ (42 | 43))) => {
                bail!(
                    "the {noun} exited with {code}; if it is for Kattis, set protocol = \"kattis\""
                )
            }
            _ => {
                let failure = failure(self.role, run, HELPER_LIMITS);
                let reason = format!("{failure}\n{}", self.end_of("judgemessage.txt"));
                bail!("{}", reason.trim_end())
            }
        }
    }

    /// `said` is testlib's number of points, and then its message.
    fn ruling_of_points(&self, said: &str) -> Result<Ruling> {
        let (Pass { table, worth, .. }, noun) = (self.pass, self.role.noun());
        let (points, message) = said.split_once(char::is_whitespace).unwrap_or((said, ""));
        let unit = if table.points_in_percent { "percent" } else { "points" };
        let short = Verdict::WrongAnswer.because(format!("the {noun} gives {points} {unit}"));
        let award = match table.points_in_percent {
            true => Award::Share(score::number(points)? / 100.0),
            false if worth == MaxScore::Nothing => {
                ensure!(
                    !table.has_scored_groups(),
                    "the {noun} gives {points} points, but no group says what the case is worth; set `points`"
                );
                return Ok(short.and(message));
            }
            false => Award::Points(score::number(points)?),
        };
        let remark = Some(message.to_owned()).filter(|it| !it.is_empty());
        let ruling = match award.is_full(worth, table.minimises()) {
            true => Ruling { remark, ..Verdict::Accepted.into() },
            false => short.and(message),
        };
        Ok(Ruling { score: award.score(worth)?, ..ruling })
    }

    /// Adds what a Kattis helper has left as it accepted: the input of another pass, or a score.
    fn with_kattis_files(&self, ruling: Ruling) -> Result<Ruling> {
        let (Pass { table, worth, number, .. }, noun) = (self.pass, self.role.noun());
        if self.feedback.join(NEXT_PASS).exists() {
            ensure!(
                number < table.passes(),
                "the {noun} asks for another pass, but passes is {number}; a multi-pass problem needs more"
            );
            return Ok(Ruling { next_input: Some(self.feedback.join(NEXT_PASS)), ..ruling });
        }
        if worth == MaxScore::Nothing {
            // A case that is not scored may be given any number, even one below 0.
            let ruling = Ruling { award: self.kattis_award().unwrap_or(None), ..ruling };
            let points = self.end_of("score.txt");
            return Ok(if points.is_empty() {
                ruling
            } else {
                ruling.and(format!("the {noun} gives {points} points"))
            });
        }
        let Some(award) = self.kattis_award()? else { return Ok(ruling) };
        ensure!(
            worth != MaxScore::Whole,
            "the {noun} gives a score, but the case's group is all or nothing"
        );
        Ok(Ruling { score: award.score(worth)?, award: Some(award), ..ruling })
    }

    fn kattis_award(&self) -> Result<Option<Award>> {
        let read = |name: &'static str| {
            let bytes = fs::read(self.feedback.join(name)).ok();
            bytes.map(|it| score::number(&String::from_utf8_lossy(&it)).context(name)).transpose()
        };
        match (read("score.txt")?, read("score_multiplier.txt")?) {
            (Some(_), Some(_)) => {
                bail!("the {} wrote both score.txt and score_multiplier.txt", self.role.noun())
            }
            (points, share) => Ok(points.map(Award::Points).or(share.map(Award::Share))),
        }
    }
}

fn success_code(protocol: Protocol) -> i32 {
    if protocol == Protocol::Kattis { 42 } else { 0 }
}

fn testlib_output(feedback: &Path) -> PathBuf {
    feedback.join("output")
}

/// Fails unless the validator takes the input.
pub fn validate(
    runner: &mut Runner,
    program: &Program,
    table: &JudgeTable,
    input: &Path,
) -> Result<()> {
    let (folder, program) = (program.folder.clone(), program.with(table.validator_args.clone()));
    let input = super::jury::as_on_unix(runner, "validated", input.to_owned())?;
    let call = Invocation::new("validator", program, HELPER_LIMITS).reading(&input);
    let run = runner.run(&Invocation { folder, ..call })?;
    let valid = success_code(table.protocol);
    let is_own_fault = |it: String| {
        ["ModuleNotFoundError", "ImportError", "NameError"].iter().any(|name| it.starts_with(name))
    };
    match ending_of(&run) {
        Ending::Exited(code) if code == valid => Ok(()),
        // A negative code is an exception on Windows.
        Ending::Exited(code @ 0..) if !python_exception(&run).is_some_and(is_own_fault) => {
            let said =
                if run.stderr.is_empty() { start_of(&run.stdout) } else { run.stderr.clone() };
            let said = python_exception(&run).unwrap_or(text::excerpt(&said, 6));
            let reason = format!(
                "the validator refuses the input, with exit code {code} and not {valid}\n{said}"
            );
            bail!("{}", reason.trim_end())
        }
        _ => Err(failure(Role::Validate, &run, HELPER_LIMITS)),
    }
}

/// How a helper ended. Python goes on after an exception in a thread or a child, which counts here as one in
/// the main thread does.
pub fn ending_of(run: &Finished) -> Ending {
    let stderr = String::from_utf8_lossy(&run.stderr);
    let lines = Vec::from_iter(stderr.lines().take(10_000));
    let is_heading = |line: &str| {
        ["Exception in thread", "Exception ignored in thread", "Process "]
            .iter()
            .any(|it| line.starts_with(it))
    };
    let has_failed = lines
        .windows(2)
        .any(|pair| is_heading(pair[0]) && pair[1].starts_with("Traceback (most recent"));
    if has_failed { Ending::Exited(1) } else { run.ending }
}

/// As much of a helper's output as a message can show.
fn start_of(path: &Path) -> Vec<u8> {
    let mut start = Vec::new();
    let _ = File::open(path).and_then(|it| it.take(1 << 16).read_to_end(&mut start));
    start
}

pub fn failure(role: Role, run: &Finished, limits: Limits) -> anyhow::Error {
    let said = python_exception(run).unwrap_or(text::excerpt(&run.stderr, 6));
    anyhow!("the {} failed: {}", role.noun(), Ruling::of_ending(run, limits).and(said).detail)
}

/// The exception that ended a Python helper, and where it was raised. Python exits with 1 then,
/// which is also testlib's code for a wrong answer, so only the traceback tells them apart.
pub fn python_exception(run: &Finished) -> Option<String> {
    let stderr = String::from_utf8_lossy(&run.stderr);
    let trace = stderr.rsplit_once("Traceback (most recent call last):")?.1;
    let place = trace.lines().rfind(|line| line.starts_with("  File "))?.trim();
    let exception = trace.lines().find(|line| line.starts_with(|it: char| !it.is_whitespace()))?;
    Some(text::excerpt(format!("{exception}\n{place}").as_bytes(), 2))
}
