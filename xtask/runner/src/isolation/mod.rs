//! Finds the failing test of a case whose input starts with a count of tests.
//!
//! No format has to be known, because the solver is a parser for it. A lower count shows which test
//! fails first, and fewer lines show where a test ends. But the first number may be no count, and a
//! solver may read zeros at the end of its input or skip a part of a test. So each cut is checked,
//! and a cut that cannot be checked is an error.

mod crash;
mod kept_state;
mod search;
mod solver;
mod words;
mod wrong_answer;

use std::ops::Range;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use xtask_support::files;

use self::search::{Cut, Search};
use self::solver::{Input, Prober};
use crate::judging::{Comparison, Difference, Jury, Solver, Trial, Verdict};
use crate::problem::{Case, Protocol, Role, Scope};
use crate::process::{Ending, Runner};

/// A failed trial that may have many tests.
pub struct Suspect {
    input: Input,
    answer: Option<Vec<u8>>,
    /// `None` if the solver crashed.
    output: Option<Vec<u8>>,
    time: Duration,
}

pub struct FailingTest {
    /// From 1.
    pub number: usize,
    pub total: usize,
    /// The test as an input of its own, and what the solver printed for it among the others.
    pub alone: Tests,
    /// If it passes alone, the shortest run of tests that was found to fail. It is the last of them.
    pub together: Option<Tests>,
}

/// Consecutive tests of a case, as a case of their own.
pub struct Tests {
    pub count: usize,
    /// The first and the last of their lines in the case's input, from 1.
    pub lines: [usize; 2],
    pub input: Vec<u8>,
    /// `None` if their part of the answer cannot be told.
    pub answer: Option<Vec<u8>>,
    pub output: Vec<u8>,
    pub stderr: Vec<u8>,
    pub difference: Option<Difference>,
}

impl FailingTest {
    /// The least that fails by itself.
    pub fn reproduction(&self) -> &Tests {
        self.together.as_ref().unwrap_or(&self.alone)
    }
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
        ensure!(
            matches!(case.scope, Scope::Judged | Scope::Beyond)
                && !jury.has(Role::Interact)
                && table.passes() == 1
                && table.protocol != Protocol::Ahc,
            "it is not judged by one output to one input"
        );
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
        let texts = [&self.answer, &self.output].into_iter().flatten();
        self.input.size() + texts.map(Vec::len).sum::<usize>()
    }

    /// An error says why no test can be shown. No run of a program starts after `deadline`.
    pub fn isolate(
        &self,
        jury: &Jury,
        solver: Solver,
        case: &Case,
        deadline: Instant,
    ) -> Result<FailingTest> {
        Runner::with(|runner| {
            let mut search =
                Search::start(Prober::new(runner, jury, solver, case, self, deadline), self)?;
            let (alone, together) = match kept_state::find(&mut search)? {
                Some((alone, together)) => (alone, Some(together)),
                None if self.output.is_some() => (wrong_answer::find(&mut search)?, None),
                None => (crash::find(&mut search)?, None),
            };
            Ok(FailingTest {
                number: search.number,
                total: self.input.count,
                alone: confirm(&mut search, alone)?,
                together: together.map(|cut| confirm(&mut search, cut)).transpose()?,
            })
        })
    }
}

/// Has the validator and the reference look at a cut, if there are such.
fn confirm(search: &mut Search, cut: Cut) -> Result<Tests> {
    let Cut { count, lines, answer, output, stderr } = cut;
    let input = search.input.with_count(count, std::slice::from_ref(&lines));
    let part_of_answer = |words: Range<usize>| Some(search.answer.as_ref()?.text_of(words));
    let mut answer = answer.and_then(part_of_answer).map(|text| search.prober.numbered(&text));
    let output = search.prober.numbered(&output);

    search.prober.validate(&input).context("the validator refuses the test")?;
    if let Some(of_reference) = search.prober.ask_reference(&input)? {
        let comparison = Comparison::of(search.prober.table());
        let differs = |cut: &Vec<u8>| comparison.first_difference(&of_reference, cut).is_some();
        ensure!(
            search.prober.has_checker() || !answer.as_ref().is_some_and(differs),
            "alone the test has another answer, so the tests depend on each other"
        );
        answer = Some(of_reference);
    }
    let mut difference = None;
    if let Some(answer) = &answer
        && !search.prober.has_checker()
        && !output.is_empty()
    {
        difference = Comparison::of(search.prober.table()).first_difference(answer, &output);
    }
    // The count is on line 1.
    let lines = [lines.start + 2, lines.end + 1];
    Ok(Tests { count, lines, input, answer, output, stderr, difference })
}
