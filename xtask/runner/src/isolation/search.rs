//! The steps that every kind of failure needs: which test fails first, and where tests end.

use std::ops::Range;

use anyhow::{Context, Result, ensure};

use super::input::Input;
use super::prober::{Prober, Run};
use super::suspect::Suspect;
use super::words::Words;
use crate::problem::Comparison;

/// How many tests are run to check a cut.
pub const CHECKED_TESTS: usize = 200;

/// How many lines are tried for an end that is not exact. More would leave no time for other searches.
pub const NEAR_LINES: usize = 100;
/// A line just before the true one may fit as well, if the solver falls into step after one misread test.
const RIVAL_LINES: usize = 6;
/// So close to where it should be, a match of a few changing lines is no chance.
const CLOSE_LINES: usize = 4;
const CLOSE_CHANGES: usize = 6;
const CLOSE_VARIETY: usize = 4;

pub const NOT_A_COUNT: &str =
    "the solver does not take the first number as a count of separate tests";
pub const UNCHECKED: &str = "it cannot be told for sure where the test starts and ends";

/// Consecutive tests, by their places in the case.
#[derive(Debug)]
pub struct Cut {
    pub count: usize,
    pub lines: Range<usize>,
    /// Their words of the answer.
    pub answer: Option<Range<usize>>,
    pub output: Vec<u8>,
    pub stderr: Vec<u8>,
}

/// The first line that some tests do not seem to need.
#[derive(Clone, Copy, Debug)]
pub struct End {
    pub line: usize,
    /// Whether the solver crashes when it lacks input. If not, the tests may end later.
    pub is_exact: bool,
}

/// How a line fares as the place of a cut.
#[derive(Debug, PartialEq)]
pub enum Fit {
    Wrong,
    /// It passes, but a wrong line might too.
    Possible,
    /// No wrong line would pass, unless it is close by.
    Sure,
}

/// What is known of a failed case once its first failing test has a number.
#[derive(Debug)]
pub struct Search<'a> {
    pub prober: Prober<'a>,
    pub input: &'a Input,
    pub comparison: Comparison,
    pub answer: Option<Words>,
    /// What the solver printed for the whole case, unless it crashed.
    pub whole_output: Option<Words>,
    /// The first failing test, from 1.
    pub number: usize,
    /// The solver's output for the tests before it.
    pub earlier_output: Words,
    /// The solver's run on those tests and the failing one.
    pub failing_run: Run,
    /// Where the tests before it end.
    pub start: End,
}

impl<'a> Search<'a> {
    /// Finds the number of the first failing test, and where the tests before it seem to end.
    pub fn start(mut prober: Prober<'a>, suspect: &'a Suspect) -> Result<Self> {
        let input = &suspect.input;
        let all_lines = 0..input.line_count();
        let comparison = prober.table().comparison;
        let answer = suspect.answer.as_ref().map(|text| prober.words_of(text));
        let whole_output = suspect.output.as_ref().map(|text| prober.words_of(text));

        let number =
            first_failing_test(&mut prober, input, answer.as_ref(), whole_output.as_ref())?;
        let failing_run = prober.run(number, all_lines.clone())?;
        ensure!(failing_run.has_crashed() == whole_output.is_none(), NOT_A_COUNT);

        let mut search = Self {
            prober,
            input,
            comparison,
            answer,
            whole_output,
            number,
            earlier_output: Words::default(),
            failing_run,
            start: End { line: 0, is_exact: true },
        };
        if number > 1 {
            let earlier = number - 1;
            let run = search.prober.run(earlier, all_lines)?;
            ensure!(run.has_succeeded() && run.output.len() >= earlier, NOT_A_COUNT);
            search.start = search.end_of(0, earlier, &run)?;
            search.earlier_output = run.output;
        }
        Ok(search)
    }

    /// Whether the answer starts with the solver's output for the tests before the failing one.
    pub fn is_right_so_far(&self) -> bool {
        self.plain_answer()
            .is_some_and(|answer| answer.matches_at(0, &self.earlier_output, self.comparison))
    }

    /// Where `count` tests from the line `start` end. `run` has read them with all later lines there.
    pub fn end_of(&mut self, start: usize, count: usize, run: &Run) -> Result<End> {
        let line_count = self.input.line_count();
        let guess = start + count * line_count / self.input.count;
        let line = first_true(start + 1..line_count, guess, |end| {
            Ok(self.prober.run(count, start..end)?.is_like(run))
        })?;
        let is_exact = run.has_succeeded()
            && self.prober.run(count, start..line - 1)?.has_crashed()
            && self.prober.run(count + 1, start..line)?.has_crashed();
        Ok(End { line, is_exact })
    }

    /// The true end of some tests: the only line from `end` on that fits. It fails rather than try more
    /// than `max_lines`.
    pub fn settle(
        &mut self,
        end: End,
        max_lines: usize,
        mut fit: impl FnMut(&mut Self, usize) -> Result<Fit>,
    ) -> Result<usize> {
        let mut found: Option<usize> = None;
        let mut last_line = self.input.line_count();
        for line in end.line..self.input.line_count() {
            if line > last_line {
                break;
            }
            ensure!(line - end.line < max_lines.saturating_add(RIVAL_LINES), UNCHECKED);
            // A cut after some more blank lines is the same cut.
            if found.is_some_and(|first| self.input.is_blank(first..line)) {
                continue;
            }
            let fit = fit(self, line)?;
            if fit == Fit::Wrong {
                // A solver may expect a blank line after a test, and not miss it at the end.
                if end.is_exact && !self.input.is_blank(line..line + 1) {
                    break;
                }
                continue;
            }
            ensure!(found.is_none(), UNCHECKED);
            found = Some(line);
            let has_no_rival = fit == Fit::Sure && self.input.lines_per_test() == Some(1);
            if end.is_exact || has_no_rival {
                break;
            }
            if fit == Fit::Sure {
                last_line = line + RIVAL_LINES;
            }
        }
        found.context(UNCHECKED)
    }

    /// The answer, where the solver's output can be held against it word by word.
    pub fn plain_answer(&self) -> Option<&Words> {
        if self.prober.has_checker() { None } else { self.answer.as_ref() }
    }

    /// The failing test's words of the answer, if that has a label or just one line for each test.
    pub fn line_of_answer(&self) -> Option<Range<usize>> {
        let answer = self.answer.as_ref()?;
        let starts = match &self.prober.label {
            Some(label) => answer.starts_of(label),
            None => answer.line_starts(),
        };
        let has_line_per_test = starts.len() - 1 == self.input.count;
        if !has_line_per_test {
            return None;
        }
        Some(starts[self.number - 1]..starts[self.number])
    }

    /// Where the answer to the tests after the failing one starts, given the `output` for `count` of
    /// them. It is not before the word `first`.
    pub fn align(&self, first: usize, count: usize, output: &Words) -> Option<usize> {
        let answer = self.plain_answer()?;

        // If the output is for all later tests, it should be the end of the answer.
        if self.number + count == self.input.count
            && let Some(start) = answer.len().checked_sub(output.len())
            && start > first
            && answer.fills_lines(start)
            && answer.matches_at(start, output, self.comparison)
        {
            return Some(start);
        }

        // A long and varied match is no chance, wherever it is.
        let line_starts = (first + 1..answer.len()).filter(|&start| answer.fills_lines(start));
        for start in line_starts.clone().take(10 * CHECKED_TESTS) {
            if output.is_distinctive(answer.agreement(start, output, self.comparison)) {
                return Some(start);
            }
        }

        // A shorter match counts only if it is close by, and the only one.
        let mut close_matches = Vec::new();
        for start in line_starts.take(CLOSE_LINES) {
            let agreed = answer.agreement(start, output, self.comparison);
            if output.changes(agreed) >= CLOSE_CHANGES || output.variety(agreed) >= CLOSE_VARIETY {
                close_matches.push(start);
            }
        }
        match close_matches[..] {
            [start] => Some(start),
            _ => None,
        }
    }
}

/// The least count of tests with which the solver fails. `whole_output` is `None` if it has crashed.
fn first_failing_test(
    prober: &mut Prober,
    input: &Input,
    answer: Option<&Words>,
    whole_output: Option<&Words>,
) -> Result<usize> {
    let comparison = prober.table().comparison;
    let plain_answer = if prober.has_checker() { None } else { answer };

    // The test is likely to be as far into the case as the first difference is into the answer.
    let mut guess = 1;
    if let (Some(answer), Some(whole_output)) = (plain_answer, whole_output) {
        guess += input.count * answer.agreement(0, whole_output, comparison) / answer.len().max(1);
    }

    // Where each test has one line of the answer, a test that prints nothing shows too.
    let line_starts = answer.map(Words::line_starts).unwrap_or_default();
    let has_line_per_test = line_starts.len() == input.count + 1;

    first_true(1..input.count, guess, |count| {
        let run = prober.run(count, 0..input.line_count())?;
        if !run.has_succeeded() {
            return Ok(true);
        }
        let Some(whole_output) = whole_output else { return Ok(false) };
        ensure!(whole_output.starts_with(&run.output), NOT_A_COUNT);

        let Some(answer) = plain_answer else {
            return Ok(!prober.checker_accepts(count, &run.output)?);
        };
        let is_short = has_line_per_test && run.output.len() < line_starts[count];
        Ok(is_short || !answer.matches_at(0, &run.output, comparison))
    })
}

/// The first number in `range` for which `holds` is true, or else the end of the range. It must be true
/// for all later ones too. A good `guess` saves calls.
pub fn first_true(
    range: Range<usize>,
    guess: usize,
    mut holds: impl FnMut(usize) -> Result<bool>,
) -> Result<usize> {
    let mut low = range.start;
    let mut high = range.end.max(low);
    let mut next = guess;
    let mut step = 1;
    let mut first_result = None;
    while low < high {
        next = next.clamp(low, high - 1);
        let result = holds(next)?;
        if result {
            high = next;
        } else {
            low = next + 1;
        }
        // Take growing steps away from the guess, and bisect once they have gone too far.
        if *first_result.get_or_insert(result) != result {
            step = usize::MAX;
        }
        next = if step >= high - low {
            low.midpoint(high)
        } else if result {
            high - step
        } else {
            low + step - 1
        };
        step = step.saturating_mul(8);
    }
    Ok(low)
}

#[cfg(test)]
mod tests {
    #[test]
    fn any_guess_leads_to_the_first() {
        for first in 3..=40 {
            for guess in 0..50 {
                let found = super::first_true(3..40, guess, |number| Ok(number >= first));
                assert_eq!(found.unwrap(), first);
            }
        }
    }
}
