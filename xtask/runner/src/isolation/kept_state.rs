//! Cuts out a test that passes alone, and fails after the tests before it.
//!
//! A list of queries looks the same, since one query alone may well have the same answer. So the
//! tests around it must each get their answers alone too.

use anyhow::{Context, Result, ensure};

use super::prober::Run;
use super::search::{CHECKED_TESTS, Cut, End, Fit, NEAR_LINES, Search, UNCHECKED, first_true};
use super::words::Words;

/// How many tests are run alone, at the start of the case and again from the failing test on.
const WALKED_TESTS: usize = 16;

/// The start of a run is looked for many times, and so among fewer lines.
const CLOSE_LINES_OF_RUN: usize = 20;

/// A line of the input, and the word of the answer that belongs to the test which starts there.
#[derive(Clone, Copy, Debug)]
struct Place {
    line: usize,
    word: usize,
}

/// What is found of a test that passes alone.
#[derive(Debug)]
pub struct Cuts {
    pub alone: Cut,
    /// The shortest run of tests that fails, of which it is the last.
    pub together: Cut,
}

/// `None` if the failing test is not known to pass alone.
pub fn find(search: &mut Search) -> Result<Option<Cuts>> {
    if search.number == 1 || !search.is_right_so_far() {
        return Ok(None);
    }
    let mut places = by_walking(search)?;
    if places.is_none() {
        places = by_later_answers(search)?;
    }
    let Some([start, end]) = places else { return Ok(None) };

    let run = &search.failing_run;
    let word_count = run.output.len();
    let alone = Cut {
        count: 1,
        lines: start.line..end.line,
        answer: Some(start.word..end.word),
        output: run.output.text_of(start.word.min(word_count)..word_count),
        stderr: if run.has_crashed() { run.stderr.clone() } else { Vec::new() },
    };
    let together = shortest_run(search, start, end)?;
    Ok(Some(Cuts { alone, together }))
}

/// The places before and after the failing test, if it and the tests around it each pass alone.
fn by_walking(search: &mut Search) -> Result<Option<[Place; 2]>> {
    let earlier = search.number - 1;
    let start = Place {
        line: likely_line(search, 0, earlier, search.start),
        word: search.earlier_output.len(),
    };
    let Some(end) = pass_alone(search, start)? else { return Ok(None) };
    let finish = Place {
        line: search.input.line_count(),
        word: search.answer.as_ref().map_or(0, Words::len),
    };
    let all_pass = walk(search, Place { line: 0, word: 0 }, earlier, start)?
        && walk(search, end, search.input.count - search.number, finish)?;
    Ok(if all_pass { Some([start, end]) } else { None })
}

/// The same places, if it passes alone and many tests can be read from each place.
fn by_later_answers(search: &mut Search) -> Result<Option<[Place; 2]>> {
    let later = search.input.count - search.number;
    let Some(start) =
        settle(search, search.start, search.earlier_output.len(), later + 1, NEAR_LINES)
    else {
        return Ok(None);
    };
    let alone = search.prober.run(1, start.line..search.input.line_count())?;
    if !is_right(search, start.word, &alone) {
        return Ok(None);
    }
    let least = search.end_of(start.line, 1, &alone)?;
    let end = settle(search, least, start.word + alone.output.len(), later, NEAR_LINES);
    Ok(end.map(|end| [start, end]))
}

/// The place of the test whose answer starts at `word`. It is the first of `left` tests. Read from
/// there, each should give its answer, or else the wrong output that it gave in the whole case.
fn settle(
    search: &mut Search,
    least: End,
    word: usize,
    left: usize,
    max_lines: usize,
) -> Option<Place> {
    let fit = |search: &mut Search, line: usize| {
        let run = search.prober.run(left.min(CHECKED_TESTS), line..search.input.line_count())?;
        let texts: Vec<&Words> =
            [&search.answer, &search.whole_output].into_iter().flatten().collect();
        Ok(if run.output.follows(&texts, word, search.comparison) { Fit::Sure } else { Fit::Wrong })
    };
    let line = search.settle(least, max_lines, fit).ok()?;
    Some(Place { line, word })
}

/// Where `count` tests from `start` end. A solver that reads zeros may hide that they are all of one length.
fn likely_line(search: &Search, start: usize, count: usize, end: End) -> usize {
    match search.input.lines_per_test() {
        Some(length) if !end.is_exact => {
            end.line.max(start + count * length).min(search.input.line_count())
        }
        _ => end.line,
    }
}

/// Whether the run has succeeded, and printed the part of the answer that starts at `word`.
fn is_right(search: &Search, word: usize, run: &Run) -> bool {
    let Some(answer) = &search.answer else { return false };
    run.has_succeeded()
        && !run.output.is_empty()
        && answer.matches_at(word, &run.output, search.comparison)
}

/// The place after the test at `place`, if that test passes alone.
fn pass_alone(search: &mut Search, place: Place) -> Result<Option<Place>> {
    if place.line >= search.input.line_count() {
        return Ok(None);
    }
    let run = search.prober.run(1, place.line..search.input.line_count())?;
    if !is_right(search, place.word, &run) {
        return Ok(None);
    }
    let end = search.end_of(place.line, 1, &run)?;
    Ok(Some(Place {
        line: likely_line(search, place.line, 1, end),
        word: place.word + run.output.len(),
    }))
}

/// Whether the `count` tests from `place` pass alone and end at `goal`. Of many, only the first are tried.
fn walk(search: &mut Search, mut place: Place, count: usize, goal: Place) -> Result<bool> {
    for _ in 0..count.min(WALKED_TESTS) {
        match pass_alone(search, place)? {
            Some(next) => place = next,
            None => return Ok(false),
        }
    }
    Ok(count > WALKED_TESTS || (place.line == goal.line && place.word == goal.word))
}

/// The fewest tests among which the failing one still fails. That lies between `start` and `end`.
fn shortest_run(search: &mut Search, start: Place, end: Place) -> Result<Cut> {
    let mut shortest = cut_if_failing(search, search.number, start, end)?;
    // If time runs out, the shortest so far has still been checked.
    _ = first_true(2..search.number, 2, |count| {
        let Some(cut) = cut_if_failing(search, count, start, end)? else { return Ok(false) };
        shortest = Some(cut);
        Ok(true)
    });
    shortest.context(UNCHECKED)
}

/// The last `count` tests up to the failing one, if that one fails among them.
fn cut_if_failing(
    search: &mut Search,
    count: usize,
    start: Place,
    end: Place,
) -> Result<Option<Cut>> {
    let skipped = search.number - count;
    let mut first = Place { line: 0, word: 0 };
    if skipped > 0 {
        let run = search.prober.run(skipped, 0..start.line)?;
        ensure!(run.has_succeeded(), UNCHECKED);
        let least = search.end_of(0, skipped, &run)?;
        let word = run.output.len();
        let Some(line) = start_of_run(search, least, skipped, word) else { return Ok(None) };
        first = Place { line, word };
    }
    if first.line >= start.line {
        return Ok(None);
    }
    let lead = search.prober.run(count - 1, first.line..start.line)?;
    if !is_right(search, first.word, &lead) || first.word + lead.output.len() != start.word {
        return Ok(None);
    }
    let run = search.prober.run(count, first.line..end.line)?;
    let passes = is_right(search, first.word, &run) && first.word + run.output.len() == end.word;
    if passes || run.ending != search.failing_run.ending {
        return Ok(None);
    }
    Ok(Some(Cut {
        count,
        lines: first.line..end.line,
        answer: Some(first.word..end.word),
        output: run.output.whole_text(),
        stderr: run.stderr,
    }))
}

/// The line after the first `skipped` tests, whose output has `word` words.
fn start_of_run(search: &mut Search, least: End, skipped: usize, word: usize) -> Option<usize> {
    let is_regular =
        search.input.lines_per_test().is_some_and(|length| length * skipped == least.line);
    if least.is_exact || is_regular {
        return Some(least.line);
    }
    let left = search.input.count - skipped;
    settle(search, least, word, left, CLOSE_LINES_OF_RUN).map(|place| place.line)
}
