//! A season as people have it: a list of games, one a row.

mod alike;
mod clock;
mod columns;
mod game;
mod headings;
pub mod limits;
mod remarks;
mod rows;
mod score;
mod sheet;
mod survey;
mod text;
mod verdict;

use std::collections::{BTreeMap, BTreeSet, HashSet};

use encoding_rs::WINDOWS_1252;
use graph_core::Digraph;

use self::columns::Choice;
use self::game::{Entry, Game, Reader};
use self::score::Outcome;

/// How many pairs of like names are told.
const MOST_ALIKE_PAIRS: usize = 10;

pub struct Season {
    /// Each team as it is first spelt, in the order of the lower-cased names.
    pub teams: Vec<String>,
    /// For each winner and loser, the first such game.
    pub wins: BTreeMap<(usize, usize), Game>,
    /// Lines for the user: which columns were used, and what was skipped.
    pub messages: Vec<String>,
    /// The pairs of teams that have played each other, the lower number first.
    met: HashSet<(usize, usize)>,
}

impl Season {
    /// `columns` is the value of `--columns`. An error is the message for the user.
    pub fn read(bytes: &[u8], columns: Option<&str>) -> Result<Self, String> {
        if bytes.len() > limits::MOST_BYTES {
            return Err(format!("the list is over {} MiB", limits::MOST_BYTES >> 20));
        }
        let text = text::read(bytes)?;
        limits::check(&text)?;
        let choice = columns.map(Choice::parse).transpose()?;

        let mut games = Vec::new();
        let mut unplayed = Vec::new();
        let mut messages = Vec::new();
        for mut table in sheet::tables(&text, choice.as_ref())? {
            if let (Some(doubt), Some(row)) =
                (table.columns.doubt(&table.headings), table.rows.first())
            {
                return Err(row.fault(&doubt));
            }
            if !choice.as_ref().is_some_and(Choice::has_result) {
                survey::prefer_a_whole_score(&mut table);
            }
            survey::strip_countries(&mut table);
            let reader = Reader::new(&table);
            for row in &table.rows {
                match reader.read(row).map_err(|fault| row.fault(&fault))? {
                    Entry::Played(game) => games.push(game),
                    Entry::Unplayed(teams) => unplayed.push(teams),
                    Entry::NoGame => {}
                }
            }
            let used = format!("columns: {}", table.columns.describe(&table.headings));
            if messages.last() != Some(&used) {
                messages.push(used);
            }
        }
        if games.is_empty() {
            return Err("the list has no game that was played".to_owned());
        }
        let mut season = Self::of(games);
        messages.extend(season.warnings_of(&unplayed));
        season.messages = messages;
        Ok(season)
    }

    fn of(games: Vec<Game>) -> Self {
        let mut spellings = BTreeMap::new();
        for name in games.iter().flat_map(|game| &game.teams) {
            spellings.entry(name.to_lowercase()).or_insert_with(|| name.clone());
        }
        let (keys, teams): (Vec<String>, Vec<String>) = spellings.into_iter().unzip();
        let number_of =
            |name: &String| keys.binary_search(&name.to_lowercase()).unwrap_or_default();

        let mut wins = BTreeMap::new();
        let mut met = HashSet::new();
        for game in games {
            let [first, second] = game.teams.each_ref().map(number_of);
            met.insert((first.min(second), first.max(second)));
            let link = match game.outcome {
                Outcome::FirstWon => (first, second),
                Outcome::SecondWon => (second, first),
                Outcome::Draw => continue,
            };
            wins.entry(link).or_insert(game);
        }
        Self { teams, wins, messages: Vec::new(), met }
    }

    fn warnings_of(&self, unplayed: &[[String; 2]]) -> Vec<String> {
        let mut warnings = Vec::new();
        if !unplayed.is_empty() {
            let plural = if unplayed.len() == 1 { "" } else { "s" };
            warnings.push(format!("warning: skipped {} unplayed game{plural}", unplayed.len()));
        }
        let known: HashSet<String> = self.teams.iter().map(|team| team.to_lowercase()).collect();
        let mut absent: BTreeSet<&String> = unplayed.iter().flatten().collect();
        absent.retain(|name| !score::is_blank(name) && !known.contains(&name.to_lowercase()));
        if !absent.is_empty() {
            warnings.push(format!(
                "warning: left out {:?}, with no game played",
                Vec::from_iter(absent)
            ));
        }
        warnings
    }

    pub fn digraph(&self) -> Result<Digraph, String> {
        let arcs = self.wins.keys().copied();
        Digraph::from_arcs(self.teams.len(), arcs).map_err(|error| error.to_string())
    }

    /// A warning for each two names that may be one team.
    pub fn warnings_of_like_names(&self) -> Vec<String> {
        let pairs = alike::pairs(&self.teams, &self.met).into_iter().take(MOST_ALIKE_PAIRS);
        let warning = |(first, second): (usize, usize)| {
            format!(
                "warning: {:?} and {:?} count as two teams; if they are one, spell them alike",
                self.teams[first], self.teams[second]
            )
        };
        pairs.map(warning).collect()
    }
}

/// Whether input that starts with these bytes is a list of games rather than a table.
pub fn looks_like_a_list(start: &[u8]) -> bool {
    let (text, ..) = WINDOWS_1252.decode(start);
    let has_name = |line: &str| {
        line.matches(|it: char| it.is_alphabetic() && !"WLDXwldx".contains(it)).count() > 1
    };
    let mut rows = text
        .split(['\r', '\n'])
        .filter(|line| line.contains(rows::DELIMITERS.map(char::from)) && has_name(line));
    rows.nth(1).is_some()
}
