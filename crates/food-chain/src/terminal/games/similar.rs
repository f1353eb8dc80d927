//! Finds names that may be one team spelt in two ways, which as a rule leaves no chain.

use std::collections::{BTreeSet, HashSet};

/// Only so much of a name is compared, which bounds the time.
const COMPARED_CHARACTERS: usize = 60;

/// A name in lower case, without punctuation.
#[derive(Debug)]
struct Name {
    letters: String,
    words: BTreeSet<String>,
}

impl Name {
    fn of(team: &str) -> Self {
        let team: String = team.to_lowercase().chars().take(COMPARED_CHARACTERS).collect();
        let words = team.split(|character: char| !character.is_alphanumeric());
        let words: Vec<String> = words.filter(|word| !word.is_empty()).map(str::to_owned).collect();
        Self { letters: words.concat(), words: words.into_iter().collect() }
    }

    fn is_similar_to(&self, other: &Self) -> bool {
        // One name may have more words, as with `Bern` and `FC Bern`.
        if self.words.is_subset(&other.words) || other.words.is_subset(&self.words) {
            return true;
        }
        let length = self.letters.chars().count().max(other.letters.chars().count());
        let max_typos = match length {
            0..4 => 0,
            4..9 => 1,
            _ => 2,
        };
        let is_close = strsim::osa_distance(&self.letters, &other.letters) <= max_typos;
        // `Team 1` and `Team 2` differ on purpose.
        is_close && self.digits() == other.digits()
    }

    fn digits(&self) -> String {
        self.letters.matches(char::is_numeric).collect()
    }
}

/// The pairs of teams that have nearly one name, and never played each other. `met` has the lower
/// number first.
pub fn pairs(teams: &[String], met: &HashSet<(usize, usize)>) -> Vec<(usize, usize)> {
    let names: Vec<Name> = teams.iter().map(|team| Name::of(team)).collect();
    let mut pairs = Vec::new();
    for second in 0..names.len() {
        for first in 0..second {
            if !met.contains(&(first, second)) && names[first].is_similar_to(&names[second]) {
                pairs.push((first, second));
            }
        }
    }
    pairs
}
