//! Cuts out a test whose output is wrong wherever it stands.
//!
//! The solver has an output for every test. So a cut is right if the tests still give those outputs
//! when they are read from there, round to the start of the case.

use std::ops::Range;

use anyhow::{Context, Result, ensure};

use super::disguise::{self, OUT_OF_STEP};
use super::search::{CHECKED_TESTS, Cut, End, Fit, NEAR_LINES, NOT_A_COUNT, Search, UNCHECKED};
use super::words::Words;

/// Fails unless the cut has passed every check.
pub fn find(search: &mut Search) -> Result<Cut> {
    let line_count = search.input.line_count();
    let whole = search.whole_output.take().context(NOT_A_COUNT)?;
    // These are the words of `whole` that the solver printed for the failing test.
    let own = search.earlier_output.len()..search.failing_run.output.len();
    let is_last = search.number == search.input.count;
    ensure_test_can_be_located(search, &whole, own.clone())?;
    ensure_tests_are_independent(search, &whole)?;

    let start = if search.number == 1 {
        0
    } else {
        settle(search, search.start, &whole, search.number - 1, own.start)?
    };
    let alone = search.prober.run(1, start..line_count)?;
    ensure!(
        alone.output.len() == own.len() && is_rotation(&whole, own.start, &alone.output),
        UNCHECKED
    );
    let mut end = line_count;
    if !is_last {
        let least = search.end_of(start, 1, &alone)?;
        ensure!(!own.is_empty() || least.is_exact, UNCHECKED);
        end = settle(search, least, &whole, search.number, own.end)?;
    }
    let alone = search.prober.run(1, start..end)?;
    ensure!(alone.has_succeeded() && alone.output.len() == own.len(), UNCHECKED);

    let mut answer = search.line_of_answer();
    if !search.prober.has_checker() {
        let words = part_of_answer(search, &whole, own.clone())?;
        ensure!(
            !occurs_earlier(search, start..end),
            "the same lines have another answer earlier in the case"
        );
        ensure!(!disguise::has_drifted(search, start..end, words.clone())?, OUT_OF_STEP);
        answer = Some(words);
    }
    Ok(Cut {
        count: 1,
        lines: start..end,
        answer,
        output: whole.text_of(own),
        stderr: alone.stderr,
    })
}

fn ensure_test_can_be_located(search: &Search, whole: &Words, own: Range<usize>) -> Result<()> {
    let later_tests = search.input.count - search.number;
    ensure!(whole.starts_with(&search.failing_run.output), NOT_A_COUNT);
    ensure!(whole.len() - own.end >= min_words(search, later_tests), NOT_A_COUNT);

    // A test that prints nothing leaves no trace of where it is, but for a crash when it is cut short.
    if own.is_empty() {
        ensure!(search.line_of_answer().is_some() && !whole.is_empty(), NOT_A_COUNT);
        ensure!(search.start.is_exact, UNCHECKED);
    }

    // A checker that wants all of the answer would blame the first test.
    let may_be_blamed_wrongly =
        search.number == 1 && search.prober.has_checker() && search.answer.is_some();
    ensure!(!may_be_blamed_wrongly, UNCHECKED);
    Ok(())
}

/// Has the solver read the case twice over. That fails if the tests depend on each other, or if the solver
/// leaves some of their lines unread.
fn ensure_tests_are_independent(search: &mut Search, whole: &Words) -> Result<()> {
    let input = search.input;
    let again = input.count.min(CHECKED_TESTS);
    let parts = input.round_trip(0, input.line_count());
    let twice = search.prober.run_on_parts(input.count + again, &parts)?;
    ensure!(twice.has_succeeded(), NOT_A_COUNT);
    ensure!(twice.output.len() >= whole.len() + min_words(search, again), NOT_A_COUNT);
    ensure!(is_rotation(whole, 0, &twice.output), NOT_A_COUNT);

    ensure!(!disguise::has_queries(search)?, "its lines are queries that depend on each other");
    Ok(())
}

/// How many words so many tests must print. If the failing test prints none, others may do so too.
fn min_words(search: &Search, tests: usize) -> usize {
    if search.failing_run.output.len() == search.earlier_output.len() { tests / 4 } else { tests }
}

/// Whether `output` repeats `whole` from its word `first` on, starting over at its end.
fn is_rotation(whole: &Words, first: usize, output: &Words) -> bool {
    let rotated = whole.starting_at(first).chain(whole.iter().cycle());
    rotated.take(output.len()).eq(output.iter())
}

/// The line after the first `earlier` tests, whose output ends before the word `first` of `whole`.
fn settle(
    search: &mut Search,
    least: End,
    whole: &Words,
    earlier: usize,
    first: usize,
) -> Result<usize> {
    let count = search.input.count.min(CHECKED_TESTS);
    let line_count = search.input.line_count();
    search.settle(least, NEAR_LINES, |search, line| {
        let run = search.prober.run_on_parts(count, &search.input.round_trip(line, line))?;
        let output = &run.output;
        let is_whole = if count == search.input.count {
            output.len() == whole.len()
        } else {
            output.len() >= min_words(search, count)
        };
        if !run.has_succeeded() || !is_whole || !is_rotation(whole, first, output) {
            return Ok(Fit::Wrong);
        }
        if !least.is_exact && !starts_over_at(search, line, whole, earlier, first)? {
            return Ok(Fit::Wrong);
        }
        let is_conclusive = output.is_distinctive(output.len()) || line_count == search.input.count;
        Ok(if is_conclusive { Fit::Sure } else { Fit::Possible })
    })
}

/// Whether the case can be read anew after its lines before `line`, which should hold `earlier` tests.
fn starts_over_at(
    search: &mut Search,
    line: usize,
    whole: &Words,
    earlier: usize,
    first: usize,
) -> Result<bool> {
    let again = search.input.count.min(CHECKED_TESTS);
    let run =
        search.prober.run_on_parts(earlier + again, &[0..line, 0..search.input.line_count()])?;
    let expected = whole.iter().take(first).chain(whole.iter());
    Ok(run.has_succeeded() && expected.take(run.output.len()).eq(run.output.iter()))
}

/// The words of the answer that stand where the solver printed its words `own`.
fn part_of_answer(search: &Search, whole: &Words, own: Range<usize>) -> Result<Range<usize>> {
    let unknown = "it cannot be told which part of the answer is the test's";
    let answer = search.answer.as_ref().context(unknown)?;
    let later = Words::of(whole.text_of(own.end..whole.len()));
    let end = if let Some(line) = search.line_of_answer() {
        ensure!(line.start == own.start, unknown);
        line.end
    } else if search.number == search.input.count {
        answer.len()
    } else if answer.line_starts() == whole.line_starts() {
        own.end
    } else {
        search.align(own.start, search.input.count - search.number, &later).context(unknown)?
    };
    ensure!(own.start < end, unknown);
    let may_be_shifted =
        search.number > 1 && starts_within(search, answer, whole, own.clone(), end);
    ensure!(!may_be_shifted, unknown);
    Ok(own.start..end)
}

/// Whether the first line of the output `own` is a later line of its part of the answer, which ends
/// at the word `end`. The lines before it may then be what an earlier test has left out.
fn starts_within(
    search: &Search,
    answer: &Words,
    whole: &Words,
    own: Range<usize>,
    end: usize,
) -> bool {
    let Some(line_end) = (own.start + 1..=own.end).find(|&word| whole.fills_lines(word)) else {
        return false;
    };
    let first_line = Words::of(whole.text_of(own.start..line_end));
    // The whole output has to fit after the lines that were left out.
    let mut starts = own.start + 1..=end.saturating_sub(own.len());
    starts.any(|start| {
        answer.fills_lines(start) && answer.matches_at(start, &first_line, search.comparison)
    })
}

/// Whether the same test has passed earlier. The solver printed the same for it there, so the answer
/// depends on more than the test, as it does for a list of queries.
fn occurs_earlier(search: &Search, lines: Range<usize>) -> bool {
    if search.input.lines_per_test() != Some(lines.len())
        || !lines.start.is_multiple_of(lines.len())
    {
        return false;
    }
    let test = search.input.lines(lines.clone());
    let mut starts = (0..lines.start).step_by(lines.len());
    starts.any(|start| search.input.lines(start..start + lines.len()) == test)
}
