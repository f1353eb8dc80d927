//! A whole list of games, with its teams numbered.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use super::choice::Choice;
use super::game::{Game, GameReader, RowKind};
use super::score::{self, Outcome};
use super::{limits, sheet, similar, survey, text};

/// How many pairs of similar names get a warning.
const MAX_SIMILAR_PAIRS: usize = 10;

#[derive(Debug)]
pub struct Season {
    /// Each team as it is first spelt, in the order of the lower-cased names.
    pub teams: Vec<String>,
    /// For each winner and loser, the first such game.
    pub wins: BTreeMap<(usize, usize), Game>,
    /// Lines for the user: which columns were used, and what was skipped.
    pub messages: Vec<String>,
    /// The pairs of teams that have played each other, the lower number first.
    pairs_met: HashSet<(usize, usize)>,
}

impl Season {
    /// `columns` is the value of `--columns`.
    pub fn read(bytes: &[u8], columns: Option<&str>) -> Result<Self, String> {
        limits::check_size(bytes)?;
        let text = text::read(bytes)?;
        limits::check_lines(&text)?;
        let choice = columns.map(Choice::parse).transpose()?;

        let mut games = Vec::new();
        let mut unplayed = Vec::new();
        let mut messages = Vec::new();
        for mut table in sheet::tables(&text, choice.as_ref())? {
            if let Some(ambiguity) = table.columns.ambiguity(&table.headings)
                && let Some(first_row) = table.rows.first()
            {
                return Err(first_row.error(&ambiguity));
            }
            if !choice.as_ref().is_some_and(Choice::has_result) {
                survey::prefer_a_whole_score(&mut table);
            }
            survey::strip_countries(&mut table);

            let reader = GameReader::new(&table);
            for row in &table.rows {
                match reader.read(row).map_err(|message| row.error(&message))? {
                    RowKind::Played(game) => games.push(game),
                    RowKind::Unplayed(teams) => unplayed.push(teams),
                    RowKind::NoGame => {}
                }
            }

            let columns_used = format!("columns: {}", table.columns.describe(&table.headings));
            if messages.last() != Some(&columns_used) {
                messages.push(columns_used);
            }
        }
        if games.is_empty() {
            return Err("the list has no game that was played".to_owned());
        }

        let mut season = Self::from_games(games);
        messages.extend(season.unplayed_warnings(&unplayed));
        season.messages = messages;
        Ok(season)
    }

    /// A warning for each two names that may be one team.
    pub fn similar_name_warnings(&self) -> Vec<String> {
        let mut pairs = similar::pairs(&self.teams, &self.pairs_met);
        pairs.truncate(MAX_SIMILAR_PAIRS);

        let mut warnings = Vec::new();
        for (first, second) in pairs {
            warnings.push(format!(
                "warning: {:?} and {:?} count as two teams; if they are one, spell them alike",
                self.teams[first], self.teams[second]
            ));
        }
        warnings
    }

    fn from_games(games: Vec<Game>) -> Self {
        let mut spellings = BTreeMap::new();
        for name in games.iter().flat_map(|game| &game.teams) {
            spellings.entry(name.to_lowercase()).or_insert_with(|| name.clone());
        }
        let (keys, teams): (Vec<String>, Vec<String>) = spellings.into_iter().unzip();
        let number_of = |name: &String| {
            keys.binary_search(&name.to_lowercase()).expect("every team has been listed")
        };

        let mut wins = BTreeMap::new();
        let mut pairs_met = HashSet::new();
        for game in games {
            let [first, second] = game.teams.each_ref().map(number_of);
            pairs_met.insert((first.min(second), first.max(second)));
            let link = match game.outcome {
                Outcome::FirstWon => (first, second),
                Outcome::SecondWon => (second, first),
                Outcome::Draw => continue,
            };
            wins.entry(link).or_insert(game);
        }
        Self { teams, wins, messages: Vec::new(), pairs_met }
    }

    /// Counts the `unplayed` games, and names the teams that have no other.
    fn unplayed_warnings(&self, unplayed: &[[String; 2]]) -> Vec<String> {
        let mut warnings = Vec::new();
        if !unplayed.is_empty() {
            let plural = if unplayed.len() == 1 { "" } else { "s" };
            warnings.push(format!("warning: skipped {} unplayed game{plural}", unplayed.len()));
        }

        let known: HashSet<String> = self.teams.iter().map(|team| team.to_lowercase()).collect();
        let names: BTreeSet<&String> = unplayed.iter().flatten().collect();
        let left_out: Vec<&String> = names
            .into_iter()
            .filter(|name| !score::is_blank(name) && !known.contains(&name.to_lowercase()))
            .collect();
        if !left_out.is_empty() {
            warnings.push(format!("warning: left out {left_out:?}, with no game played"));
        }
        warnings
    }
}
