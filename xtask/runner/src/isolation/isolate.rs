//! Runs the search that fits a failure, and has the helpers confirm its cut.

use std::time::Instant;

use anyhow::{Context, Result, ensure};

use super::failing_test::{FailingTest, Tests};
use super::prober::Prober;
use super::search::{Cut, Search};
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
            let prober = Prober::new(runner, jury, solver, case, self, deadline);
            let mut search = Search::start(prober, self)?;
            let number = search.number;
            let total = self.input.count;

            if let Some(cuts) = kept_state::find(&mut search)? {
                let alone = confirm(&mut search, cuts.alone)?;
                let together = confirm(&mut search, cuts.together)?;
                return Ok(FailingTest { number, total, alone, together: Some(together) });
            }
            let cut = if self.output.is_some() {
                wrong_answer::find(&mut search)?
            } else {
                crash::find(&mut search)?
            };
            let alone = confirm(&mut search, cut)?;
            Ok(FailingTest { number, total, alone, together: None })
        })
    }
}

/// Makes a case of a cut, and has the validator and the reference look at it, if there are such.
fn confirm(search: &mut Search, cut: Cut) -> Result<Tests> {
    let Cut { count, lines, answer: answer_words, output, stderr } = cut;
    let prober = &mut search.prober;
    let input = search.input.with_count(count, std::slice::from_ref(&lines));
    let output = prober.numbered(&output);
    let mut answer = None;
    if let (Some(whole_answer), Some(words)) = (&search.answer, answer_words) {
        answer = Some(prober.numbered(&whole_answer.text_of(words)));
    }

    prober.validate(&input).context("the test is no valid input by itself")?;
    if let Some(reference_answer) = prober.ask_reference(&input)? {
        if let Some(answer) = &answer
            && !prober.has_checker()
        {
            ensure!(
                search.comparison.first_difference(&reference_answer, answer).is_none(),
                "alone the test has another answer, so the tests depend on each other"
            );
        }
        answer = Some(reference_answer);
    }

    let mut difference = None;
    if let Some(answer) = &answer
        && !prober.has_checker()
        && !output.is_empty()
    {
        difference = search.comparison.first_difference(answer, &output);
    }
    // The user counts lines from 1, and the count is on line 1.
    let lines = [lines.start + 2, lines.end + 1];
    Ok(Tests { count, lines, input, answer, output, stderr, difference })
}
