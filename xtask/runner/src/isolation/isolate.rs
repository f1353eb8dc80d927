//! Runs the search that fits a failure, and has the helpers confirm its cut.

use std::ops::Range;
use std::time::Instant;

use anyhow::{Context, Result, ensure};

use super::failing_test::{FailingTest, Tests};
use super::search::{Cut, Search};
use super::solver::Prober;
use super::suspect::Suspect;
use super::{crash, kept_state, wrong_answer};
use crate::judging::{Jury, Solver};
use crate::problem::Case;
use crate::process::Runner;

impl Suspect {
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

    search.prober.validate(&input).context("the test is no valid input by itself")?;
    if let Some(of_reference) = search.prober.ask_reference(&input)? {
        let comparison = search.prober.table().comparison;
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
        difference = search.prober.table().comparison.first_difference(answer, &output);
    }
    // The count is on line 1.
    let lines = [lines.start + 2, lines.end + 1];
    Ok(Tests { count, lines, input, answer, output, stderr, difference })
}
