//! Looks for signs that what the solver takes for a test is something else.
//!
//! The rest of a test that it has left unread can pass for a test. So can a query on a shared state.

use std::ops::Range;

use anyhow::Result;

use super::prober::Run;
use super::search::{CHECKED_TESTS, Search};

pub const OUT_OF_STEP: &str = "the solver may have left a part of an earlier test unread";

/// How far from its true start a solver that is out of step may take a test to start.
const DRIFT_LINES: usize = 12;

/// Whether the test whose answer is `words` may start near `lines`, and not at the first of them.
/// Only in a single column can a solver be out of step for several tests, and show no other sign.
pub fn has_drifted(search: &mut Search, lines: Range<usize>, words: Range<usize>) -> Result<bool> {
    let input = search.input;
    if search.number == 1 || input.lines_per_test() == Some(lines.len()) || !input.is_one_column() {
        return Ok(false);
    }
    let first = lines.start.saturating_sub(DRIFT_LINES);
    let last = input.line_count().min(lines.start + DRIFT_LINES);
    passes_from_any(search, (first..last).filter(|&line| line != lines.start), words)
}

/// Whether the solver prints the `words` of the answer when it starts at one of these lines. That
/// line may then be the test's true start.
pub fn passes_from_any(
    search: &mut Search,
    starts: impl Iterator<Item = usize>,
    words: Range<usize>,
) -> Result<bool> {
    let tests_left = search.input.count - search.number + 1;
    for start in starts {
        let lines = start..search.input.line_count();
        let run = search.prober.run(1, lines.clone())?;
        if !run.has_succeeded()
            || run.output.len() != words.len()
            || !is_right(search, words.start, &run)
        {
            continue;
        }
        // One right word may be chance. If the solver then crashes, it may have tripped again.
        let run = search.prober.run(tests_left.min(2), lines)?;
        if !run.has_succeeded() || is_right(search, words.start, &run) {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Whether the run's output stands in the answer from the word `first` on.
fn is_right(search: &Search, first: usize, run: &Run) -> bool {
    let Some(answer) = search.plain_answer() else { return false };
    answer.matches_at(first, &run.output, search.comparison)
}

/// Whether tests of one line each are queries, whose outputs depend on their order.
///
/// The solver's mistake may hide that, as when it loses an item that a later query asks for. So all
/// lines are given the same last word, which makes them meet, and are read in two orders.
pub fn has_queries(search: &mut Search) -> Result<bool> {
    let input = search.input;
    if input.lines_per_test() != Some(1) {
        return Ok(false);
    }
    let lines = input.lines(0..input.count.min(CHECKED_TESTS));
    let lines = String::from_utf8_lossy(lines);
    let mut shared_word = None;
    let mut queries = Vec::new();
    for line in lines.lines() {
        queries.push(match line.trim_end().rsplit_once(' ') {
            Some((head, last)) => format!("{head} {}\n", shared_word.get_or_insert(last)),
            None => format!("{line}\n"),
        });
    }
    queries.sort();
    let forward = sorted_output(search, &queries)?;
    queries.reverse();
    let backward = sorted_output(search, &queries)?;
    Ok(forward.is_some() && backward.is_some() && forward != backward)
}

/// The words that the solver prints for these lines. `None` if it cannot take them.
fn sorted_output(search: &mut Search, lines: &[String]) -> Result<Option<Vec<Vec<u8>>>> {
    let input = format!("{}\n{}", lines.len(), lines.concat());
    let run = search.prober.run_on(input.as_bytes())?;
    if !run.has_succeeded() {
        return Ok(None);
    }
    let mut words: Vec<Vec<u8>> = run.output.iter().map(<[u8]>::to_vec).collect();
    words.sort();
    Ok(Some(words))
}
