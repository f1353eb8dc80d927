//! Cuts out a test on which the solver crashes wherever it stands.
//!
//! The solver cannot show where such a test ends, since it may crash before it has read all of it.
//! So the end is the line from which the later tests get their right answers.

use std::ops::Range;

use anyhow::{Result, ensure};

use super::disguise::{self, OUT_OF_STEP};
use super::prober::Run;
use super::search::{CHECKED_TESTS, Cut, End, Fit, NEAR_LINES, NOT_A_COUNT, Search, UNCHECKED};

/// After this many tests of one length, in a case whose lines would all fit that, the next has it too.
const REGULAR_TESTS: usize = 8;
const MIN_LATER_TESTS: usize = 6;
/// How many later tests are read one by one, where several of them crash.
const MAX_WALKED_TESTS: usize = 30;

/// Fails unless the cut has passed every check.
pub fn find(search: &mut Search) -> Result<Cut> {
    let line_count = search.input.line_count();
    let start = if search.number == 1 {
        0
    } else {
        search.settle(search.start, NEAR_LINES, fit_of_start)?
    };
    let crash = search.prober.run(1, start..line_count)?;
    ensure!(crash.has_crashed() && crash.ending == search.failing_run.ending, UNCHECKED);

    let first_word = first_word_of_answer(search);

    if let Some(answer) = &search.answer {
        ensure!(answer.len() >= search.input.count, NOT_A_COUNT);
    }

    // A solver that runs out of input may have been out of step since an earlier test.
    let may_lack_input = search.number > 1 && search.prober.run(1, start..start)?.is_like(&crash);
    let end = if let Some(length) = regular_length(search, start) {
        start + length
    } else if search.number == search.input.count {
        ensure!(!may_lack_input, UNCHECKED);
        line_count
    } else {
        let least = End { is_exact: false, ..search.end_of(start, 1, &crash)? };
        search.settle(least, usize::MAX, |search, line| {
            let fit = fit_of_end(search, first_word, least.line, line, &crash)?;
            ensure!(fit != Fit::Possible || !may_lack_input, UNCHECKED);
            Ok(fit)
        })?
    };
    let alone = search.prober.run(1, start..end)?;
    ensure!(alone.is_like(&crash), UNCHECKED);

    let answer = part_of_answer(search, first_word, end)?;
    ensure!(!starts_elsewhere(search, start..end, answer.clone())?, OUT_OF_STEP);
    let output = alone.output.whole_text();
    Ok(Cut { count: 1, lines: start..end, answer, output, stderr: alone.stderr })
}

/// The earlier tests end at `line` if the first tests of the case can be read again from there.
fn fit_of_start(search: &mut Search, line: usize) -> Result<Fit> {
    let earlier = search.number - 1;
    let again = earlier.min(CHECKED_TESTS);
    let run =
        search.prober.run_on_parts(earlier + again, &[0..line, 0..search.input.line_count()])?;
    let once = &search.earlier_output;
    let repeated = run.output.len().saturating_sub(once.len());
    let is_complete = if again == earlier { repeated == once.len() } else { repeated >= again };
    let expected = once.iter().chain(once.iter()).take(run.output.len());
    if !run.has_succeeded() || !is_complete || !expected.eq(run.output.iter()) {
        return Ok(Fit::Wrong);
    }

    let is_conclusive = once.is_distinctive(repeated) || search.input.lines_per_test() == Some(1);
    if !is_conclusive {
        return Ok(Fit::Possible);
    }
    // Each test has at least one line.
    Ok(if line >= earlier { Fit::Sure } else { Fit::Wrong })
}

/// Where the failing test's answer starts, if that is known.
fn first_word_of_answer(search: &Search) -> Option<usize> {
    if let Some(line) = search.line_of_answer() {
        return Some(line.start);
    }
    if search.is_right_so_far() { Some(search.earlier_output.len()) } else { None }
}

/// The number of lines of the test at `start`, if the earlier tests show that all have the same.
fn regular_length(search: &Search, start: usize) -> Option<usize> {
    let length = search.input.lines_per_test()?;
    let earlier = search.number - 1;
    let needed = if length == 1 { 1 } else { REGULAR_TESTS };
    if earlier >= needed && start == earlier * length { Some(length) } else { None }
}

/// The solver's run on as many of the later tests as it survives, with their number.
fn run_later_tests(search: &mut Search, line: usize) -> Result<Option<(usize, Run)>> {
    let later = search.input.count - search.number;
    let mut count = later.min(CHECKED_TESTS);
    loop {
        let run = search.prober.run(count, line..search.input.line_count())?;
        if run.has_succeeded() {
            return Ok(Some((count, run)));
        }
        count /= 2;
        if count < MIN_LATER_TESTS {
            return Ok(None);
        }
    }
}

/// The failing test ends at `line` if the later tests get their answers from there. `least` is the
/// earliest line at which it can end.
fn fit_of_end(
    search: &mut Search,
    first_word: Option<usize>,
    least: usize,
    line: usize,
    crash: &Run,
) -> Result<Fit> {
    if line == least && later_tests_fill_the_case(search, first_word, line, crash)? {
        return Ok(Fit::Possible);
    }
    let Some((count, run)) = run_later_tests(search, line)? else { return Ok(Fit::Wrong) };
    let Some(first_word) = first_word else { return Ok(Fit::Wrong) };
    let Some(answer) = search.plain_answer() else { return Ok(Fit::Wrong) };

    // The answer to the later tests starts at the word `next`.
    let own_line = search.line_of_answer();
    let next = match &own_line {
        Some(own_line) => Some(own_line.end),
        None => search.align(first_word, count, &run.output),
    };
    let Some(next) = next else { return Ok(Fit::Wrong) };

    let agreement = answer.agreement(next, &run.output, search.comparison);
    let is_rest = search.number + count == search.input.count
        && agreement == run.output.len()
        && next + agreement == answer.len();
    // A later line could be the end of a later test, unless something counts the tests in between.
    let is_counted = own_line.is_some() || is_rest || line == least;
    Ok(if is_counted && run.output.is_distinctive(agreement) {
        Fit::Sure
    } else if is_rest {
        Fit::Possible
    } else {
        Fit::Wrong
    })
}

/// Whether the few tests that are left, read one by one from `line`, end where the case does. Each
/// must crash too, or print a part of the answer after the word `first_word`.
fn later_tests_fill_the_case(
    search: &mut Search,
    first_word: Option<usize>,
    mut line: usize,
    crash: &Run,
) -> Result<bool> {
    let later = search.input.count - search.number;
    let line_count = search.input.line_count();
    let Some(mut word) = first_word else { return Ok(false) };
    if later > MAX_WALKED_TESTS || !search.start.is_exact {
        return Ok(false);
    }
    let mut has_passed = false;
    for _ in 0..later {
        if line == line_count {
            return Ok(false);
        }
        let run = search.prober.run(1, line..line_count)?;
        if run.has_succeeded() {
            let Some(answer) = search.plain_answer() else { return Ok(false) };
            let mut starts = answer.line_starts().into_iter().filter(|&start| start > word);
            let Some(start) =
                starts.find(|&start| answer.matches_at(start, &run.output, search.comparison))
            else {
                return Ok(false);
            };
            word = start;
            has_passed = true;
        } else if !run.crashes_where(crash) {
            return Ok(false);
        }
        let end = search.end_of(line, 1, &run)?;
        if run.has_succeeded() && !end.is_exact {
            return Ok(false);
        }
        line = end.line;
    }
    Ok(line == line_count && has_passed)
}

/// The words of the answer that belong to the failing test, which ends at the line `end`.
fn part_of_answer(
    search: &mut Search,
    first_word: Option<usize>,
    end: usize,
) -> Result<Option<Range<usize>>> {
    if let Some(line) = search.line_of_answer() {
        return Ok(Some(line));
    }
    let Some(first_word) = first_word else { return Ok(None) };
    if search.number == search.input.count {
        return Ok(search.answer.as_ref().map(|answer| first_word..answer.len()));
    }
    let Some((count, run)) = run_later_tests(search, end)? else { return Ok(None) };
    Ok(search.align(first_word, count, &run.output).map(|next| first_word..next))
}

/// Whether the test gets its right answer when it is read from a later line. The lines before that
/// then belong to the test before, and the solver has only tripped over them.
fn starts_elsewhere(
    search: &mut Search,
    lines: Range<usize>,
    answer: Option<Range<usize>>,
) -> Result<bool> {
    let Some(words) = answer else { return Ok(false) };
    if search.number == 1 || search.input.lines_per_test() == Some(lines.len()) {
        return Ok(false);
    }
    let later_lines = lines.clone().skip(1).take(CHECKED_TESTS);
    Ok(disguise::passes_from_any(search, later_lines, words.clone())?
        || disguise::has_drifted(search, lines, words)?)
}
