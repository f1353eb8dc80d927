//! Finds a problem by its id, which is its contest and its letter: `2102B`, `2102/b` or `abc168_d`.

use super::catalog::Catalog;
use super::letter::as_letter;
use super::listing::Listing;
use super::suggestions::first_few;

/// One way to read a word as a contest and a letter.
#[derive(Debug, PartialEq)]
struct Reading<'a> {
    /// The contest's id, perhaps without its judge.
    contest: &'a str,
    letter: &'a str,
}

/// A word may be split at a separator, or where a letter follows a digit.
fn readings(word: &str) -> Vec<Reading<'_>> {
    let mut readings = Vec::new();
    for (index, character) in word.char_indices() {
        let (contest, rest) = word.split_at(index);
        if let Some(letter) = rest.strip_prefix(['/', '_', '-']) {
            readings.push(Reading { contest, letter });
        } else if character.is_alphabetic() && contest.ends_with(|last: char| last.is_ascii_digit())
        {
            readings.push(Reading { contest, letter: rest });
        }
    }
    readings
}

impl Catalog<'_> {
    /// The problems that have the contest and the letter which `word` gives.
    pub fn problems_with_id(&self, word: &str) -> Vec<&Listing<'_>> {
        let mut matches = Vec::new();
        for Reading { contest, letter } in readings(&word.to_lowercase()) {
            let mut problems = self.problems_by_contest_id(contest);
            problems.retain(|listing| listing.has_letter(letter));
            matches.extend(problems);
        }
        matches
    }

    /// Says why `word` names no problem, if it is a letter after a contest that is known or archived.
    pub(super) fn why_id_is_unknown(&self, word: &str) -> Option<String> {
        for Reading { contest, letter } in readings(&word.to_lowercase()) {
            if as_letter(letter).is_none() {
                continue;
            }
            let problems = self.problems_by_contest_id(contest);
            if !problems.is_empty() {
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

    /// A folder does not count as a contest here, since any problem's folder would then start an id.
    fn problems_by_contest_id(&self, word: &str) -> Vec<&Listing<'_>> {
        let problems = self.problems_in(word);
        if problems.is_empty()
            && let Some(id) = self.contest_by_short_id(word)
        {
            return self.problems_in(&id);
        }
        problems
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_word_is_split_before_its_letter() {
        for (word, contest, letter) in [
            ("2102b", "2102", "b"),
            ("2102/e2", "2102", "e2"),
            ("abc168_d", "abc168", "d"),
            ("typical90/001", "typical90", "001"),
        ] {
            assert_eq!(readings(word), [Reading { contest, letter }]);
        }
        assert_eq!(readings("qoj-77b").len(), 2);
        for word in ["b", "abc168", "dps", "", "日本"] {
            assert_eq!(readings(word), []);
        }
    }
}
