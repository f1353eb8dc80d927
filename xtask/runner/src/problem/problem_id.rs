//! Finds a problem by its contest and its letter, as a judge's site names it: `2102B`, `2102/b`
//! or `abc168_d`.

use super::catalog::Catalog;
use super::letter::as_letter;
use super::listing::Listing;
use super::suggestions::first_few;

/// One way to read a word as a contest and a letter.
#[derive(Debug, PartialEq)]
struct Reading<'a> {
    /// Any word for a contest, which need not be its id.
    contest: &'a str,
    letter: String,
}

/// A letter has one character or two, so a word has at most two readings.
fn readings(word: &str) -> Vec<Reading<'_>> {
    let mut readings = Vec::new();
    for letter_length in [2, 1] {
        let Some(split) = word.len().checked_sub(letter_length) else { continue };
        let Some((start, end)) = word.split_at_checked(split) else { continue };
        let contest = start.strip_suffix(['/', '_', '-']).unwrap_or(start);
        if let Some(letter) = as_letter(end)
            && !contest.is_empty()
        {
            readings.push(Reading { contest, letter });
        }
    }
    readings
}

impl Catalog<'_> {
    /// The problems that have the contest and the letter which `word` gives.
    pub fn problems_with_id(&self, word: &str) -> Vec<&Listing<'_>> {
        let mut matches = Vec::new();
        for Reading { contest, letter } in readings(word) {
            let mut problems = self.problems_of_contest(contest).unwrap_or_default();
            problems.retain(|listing| listing.letter().as_ref() == Some(&letter));
            matches.extend(problems);
        }
        matches
    }

    /// Says why `word` names no problem, if it starts with a contest that is known or archived.
    pub(super) fn why_id_is_unknown(&self, word: &str) -> Option<String> {
        for Reading { contest, letter } in readings(word) {
            if let Some(problems) = self.problems_of_contest(contest) {
                let names = first_few(&problems);
                let note = self.note_on_archived_part(contest);
                return Some(format!("{contest} has no problem {letter:?}; it has {names}{note}"));
            }
            if let Some(advice) = self.advice_on_archived_contest(contest) {
                return Some(advice);
            }
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_word_is_split_before_its_letter() {
        for (word, contest, letter) in
            [("2102B", "2102", "b"), ("2102/E2", "2102", "e2"), ("abc168_d", "abc168", "d")]
        {
            assert_eq!(readings(word), [Reading { contest, letter: letter.to_owned() }]);
        }
        assert_eq!(readings("abc200ex").len(), 2);
        for word in ["b", "abc168", "", "日本"] {
            assert_eq!(readings(word), []);
        }
    }
}
