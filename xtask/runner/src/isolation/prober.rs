//! Runs the solver and the helpers on parts of an input.

use std::ops::Range;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use xtask_support::files;

use super::suspect::Suspect;
use super::words::{Label, Words};
use crate::judging::{HELPER_LIMITS, Jury, Pass, Solver, output_of, streams};
use crate::problem::{Case, JudgeTable, Role};
use crate::process::{Ending, Invocation, Limits, Runner};

/// One run of the solver. Each test's label has the number 1, so that it is the same in any place.
#[derive(Debug)]
pub struct Run {
    pub ending: Ending,
    pub output: Words,
    pub stderr: Vec<u8>,
}

impl Run {
    pub fn has_succeeded(&self) -> bool {
        self.ending == Ending::Exited(0)
    }

    pub fn has_crashed(&self) -> bool {
        matches!(self.ending, Ending::Exited(_) | Ending::Signalled(_)) && !self.has_succeeded()
    }

    /// Whether both print the same, or crash in the same way.
    pub fn is_like(&self, other: &Self) -> bool {
        if self.ending != other.ending {
            return false;
        }
        if self.has_succeeded() {
            return self.output.iter().eq(other.output.iter());
        }
        words_of_crash(&self.stderr).eq(words_of_crash(&other.stderr))
    }

    /// Whether both crash in one place of the code, which the first line of a panic names.
    pub fn crashes_where(&self, other: &Self) -> bool {
        let own_words = words_of_crash(self.first_line_of_stderr());
        let other_words = words_of_crash(other.first_line_of_stderr());
        self.ending == other.ending && own_words.eq(other_words)
    }

    fn first_line_of_stderr(&self) -> &[u8] {
        let mut lines = self.stderr.trim_ascii().split(|&byte| byte == b'\n');
        lines.next().unwrap_or_default()
    }
}

/// The words of a crash's message. They leave out the number of a panic's thread, which is new in each run.
fn words_of_crash(stderr: &[u8]) -> impl Iterator<Item = &[u8]> {
    let is_thread = |word: &[u8]| word.starts_with(b"(") && word.ends_with(b")");
    stderr.split(u8::is_ascii_whitespace).filter(move |word| !is_thread(word))
}

/// Runs programs for a search, until its deadline.
#[derive(Debug)]
pub struct Prober<'a> {
    runner: &'a mut Runner,
    jury: &'a Jury<'a>,
    solver: Solver<'a>,
    case: &'a Case,
    suspect: &'a Suspect,
    pub label: Option<Label>,
    deadline: Instant,
}

impl<'a> Prober<'a> {
    pub fn new(
        runner: &'a mut Runner,
        jury: &'a Jury<'a>,
        solver: Solver<'a>,
        case: &'a Case,
        suspect: &'a Suspect,
        deadline: Instant,
    ) -> Self {
        let labelled = suspect.answer.as_ref().or(suspect.output.as_ref());
        let label = labelled.and_then(|text| Label::of(text, suspect.input.count));
        Self { runner, jury, solver, case, suspect, label, deadline }
    }

    pub fn table(&self) -> &JudgeTable {
        self.jury.table(self.case)
    }

    pub fn has_checker(&self) -> bool {
        self.jury.has_checker(self.table())
    }

    /// The words of the text, with the number 1 in each label.
    pub fn words_of(&self, text: &[u8]) -> Words {
        Words::of(match &self.label {
            Some(label) => label.renumber(text, std::iter::repeat(1)),
            None => text.to_vec(),
        })
    }

    /// The text with its labels counting from 1.
    pub fn numbered(&self, text: &[u8]) -> Vec<u8> {
        match &self.label {
            Some(label) => label.renumber(text, 1..),
            None => text.to_vec(),
        }
    }

    /// Has the solver read `count` tests from these `lines`.
    pub fn run(&mut self, count: usize, lines: Range<usize>) -> Result<Run> {
        self.run_on_parts(count, &[lines])
    }

    pub fn run_on_parts(&mut self, count: usize, parts: &[Range<usize>]) -> Result<Run> {
        self.run_on(&self.suspect.input.with_count(count, parts))
    }

    pub fn run_on(&mut self, input: &[u8]) -> Result<Run> {
        let table = self.jury.table(self.case);
        let input = self.runner.store("tests", input)?;
        let call = self.solver.call(self.runner, table)?;
        let mut call = streams::feed(call, table, &input)?;
        // On a misread input a solver may never end. The most that it rightly reads is the case twice.
        let enough = 4 * self.suspect.time + Duration::from_millis(60);
        call.limits.time = enough.min(self.time_left()?);
        let run = self.runner.run(&call)?;
        // A run that the deadline has cut short says nothing of the solver.
        self.time_left()?;

        let mut output = Vec::new();
        if matches!(run.ending, Ending::Exited(_) | Ending::Signalled(_)) {
            // A solver may have left no output file.
            output = std::fs::read(call.output_file.unwrap_or(run.stdout)).unwrap_or_default();
        }
        Ok(Run { ending: run.ending, output: self.words_of(&output), stderr: run.stderr })
    }

    /// Whether the checker accepts `output` for the first `count` tests. It gets all of the answer,
    /// of which a checker reads as much as it needs.
    pub fn checker_accepts(&mut self, count: usize, output: &Words) -> Result<bool> {
        let input = &self.suspect.input;
        let all = 0..input.line_count();
        let input = self.runner.store("tests", &input.with_count(count, &[all]))?;
        let output = self.numbered(&output.whole_text());
        let output = self.runner.store("printed", &output)?;
        let pass = Pass {
            answer: self.suspect.answer.as_deref(),
            ..self.jury.first_pass(self.case, &input)
        };
        let limits = self.helper_limits()?;
        let (ruling, _) = self.jury.check_within(limits, self.runner, pass, &output)?;
        Ok(ruling.verdict.passes())
    }

    pub fn validate(&mut self, input: &[u8]) -> Result<()> {
        let input = self.runner.store("tests", input)?;
        self.jury.validate(self.runner, self.case, &input)
    }

    /// `None` if there is no reference.
    pub fn ask_reference(&mut self, input: &[u8]) -> Result<Option<Vec<u8>>> {
        let Ok(reference) = self.jury.program(Role::Reference) else { return Ok(None) };
        let input = self.runner.store("tests", input)?;
        let call = Invocation::new("reference", reference.clone(), self.helper_limits()?);
        let output = output_of(self.runner, Role::Reference, call.with_stdin(&input))?;
        Ok(Some(files::read(&output)?))
    }

    fn helper_limits(&self) -> Result<Limits> {
        Ok(Limits { time: HELPER_LIMITS.time.min(self.time_left()?), ..HELPER_LIMITS })
    }

    fn time_left(&self) -> Result<Duration> {
        self.deadline.checked_duration_since(Instant::now()).context("the search ran out of time")
    }
}
