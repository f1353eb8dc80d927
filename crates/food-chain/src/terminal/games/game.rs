//! Reads a row as a game. A row that could be read in two ways is refused, with advice.

use std::collections::HashSet;

use super::headings::normalise;
use super::remarks::{self, Status};
use super::result::{GameResult, ResultReader};
use super::rows::{DELIMITERS, Row};
use super::score::Outcome;
use super::sheet::Table;

const BYES: &[&str] = &["bye", "notpaired", "spielfrei", "freilos"];
#[rustfmt::skip]
const FOOTERS: &[&str] = &[
    "total", "totals", "sum", "average", "source", "note", "notes", "updated", "lastupdated",
    "summe", "gesamt", "quelle", "stand",
];
/// The words that stand between two teams in a sentence.
const VERSUS: &[&str] = &["v", "v.", "vs", "vs.", "beat", "def.", "-"];

#[derive(Debug)]
pub struct Game {
    pub line: usize,
    /// The host first, or the winner in a list of winners and losers.
    pub teams: [String; 2],
    pub outcome: Outcome,
    pub points: Option<[f64; 2]>,
    pub date: Option<String>,
}

/// What a row turns out to be.
#[derive(Debug)]
pub enum RowKind {
    Played(Game),
    /// A game of these two teams that has no result.
    Unplayed([String; 2]),
    /// A month, a round, a footer or a bye.
    NoGame,
}

/// Reads the rows of one table.
#[derive(Debug)]
pub struct GameReader<'a> {
    table: &'a Table,
    /// The names that have an opponent in some row.
    known_teams: HashSet<&'a str>,
    results: ResultReader<'a>,
}

impl<'a> GameReader<'a> {
    pub fn new(table: &'a Table) -> Self {
        let mut known_teams = HashSet::new();
        for row in &table.rows {
            let teams = table.columns.teams.map(|team| row.name(team));
            if !teams.contains(&"") {
                known_teams.extend(teams);
            }
        }
        Self { table, known_teams, results: ResultReader::new(table) }
    }

    pub fn read(&self, row: &Row) -> Result<RowKind, String> {
        if self.may_be_game_in_one_cell(row) {
            let message = "this may be a caption, or a game in one cell; \
                           give a game's teams and score a cell each";
            return Err(message.to_owned());
        }
        if self.is_bye(row) || self.is_caption_or_footer(row) {
            return Ok(RowKind::NoGame);
        }

        let columns = &self.table.columns;
        let teams = columns.teams.map(|team| row.name(team).to_owned());
        let Some(GameResult { outcome, points }) = self.results.read(row)? else {
            // In a list of winners and losers, a game to come has no teams yet.
            let is_fixture = columns.is_winner_first() || teams != ["", ""];
            return Ok(if is_fixture { RowKind::Unplayed(teams) } else { RowKind::NoGame });
        };
        check_teams(&teams)?;
        self.check_remarks(row, outcome)?;

        let date = match row.cell(columns.date) {
            "" => None,
            date => Some(date.replace(char::is_control, " ")),
        };
        Ok(RowKind::Played(Game { line: row.line, teams, outcome, points, date }))
    }

    /// Whether the row is one cell such as `Oak v Ash 2-1`, with a known team in it.
    fn may_be_game_in_one_cell(&self, row: &Row) -> bool {
        if row.filled_count() != 1 {
            return false;
        }
        let cell = row.cells.concat();
        let has_parts = remarks::has_score(&cell)
            || cell.contains(DELIMITERS.map(char::from))
            || cell.split(' ').any(|word| VERSUS.contains(&word));
        has_parts
            && !self.known_teams.contains(cell.as_str())
            && self.known_teams.iter().any(|team| cell.contains(team))
    }

    fn is_bye(&self, row: &Row) -> bool {
        let columns = &self.table.columns;
        let [first, second] = columns.teams.map(|team| row.name(team));
        let says_bye = |cell: &str| BYES.contains(&normalise(cell).as_str());
        let has_dash_for_opponent = (first == "-") != (second == "-");
        says_bye(first)
            || says_bye(second)
            || says_bye(row.cell(columns.result))
            || has_dash_for_opponent
    }

    fn is_caption_or_footer(&self, row: &Row) -> bool {
        let teams = self.table.columns.teams.map(|team| row.name(team));
        let label = row.cells.iter().find(|cell| !cell.is_empty()).map_or("", String::as_str);

        // A month or a round may stand alone in a team's column.
        if row.filled_count() == 1 && teams.contains(&label) && !self.known_teams.contains(label) {
            return true;
        }
        // A caption that spans a web page's table may be copied into every cell.
        if row.cells.len() > 2 && row.cells.iter().all(|cell| cell == label) {
            return true;
        }

        // A footer starts as `Total` or `Source: …` does, unless that is the name of a team.
        let before_colon = label.split(':').next().unwrap_or_default();
        let is_name = |team: &&str| team.contains(char::is_alphabetic) && !team.contains(':');
        FOOTERS.contains(&normalise(before_colon).as_str()) && !teams.iter().all(is_name)
    }

    /// Fails if the row has words beside its result that could change it.
    fn check_remarks(&self, row: &Row, outcome: Outcome) -> Result<(), String> {
        let columns = &self.table.columns;
        let status = row.cell(columns.status);
        if Status::of(status) == Status::Unknown {
            return Err(format!(
                "the status {status:?} is not known; \
                 write \"finished\" if the result counts, and \"void\" if not. \
                 If every result counts, delete that column"
            ));
        }

        for (column, cell) in row.cells.iter().enumerate() {
            let is_team =
                columns.teams.contains(&column) || self.known_teams.contains(cell.as_str());
            if is_team {
                continue;
            }
            if outcome == Outcome::Draw && remarks::mentions_shoot_out(cell) {
                return Err(format!(
                    "{cell:?} names no winner; \
                     write the score as in 1-1 (4-3 pens), or clear that cell for a draw"
                ));
            }
            if columns.notes.contains(&column) {
                self.check_note(cell)?;
            }
            let heading = self.table.headings.get(column).map_or("", String::as_str);
            if columns.status != Some(column) && remarks::is_alarming(heading, cell) {
                return Err(format!(
                    "{cell:?} under {heading:?} stands beside a result; \
                     clear that cell, or delete the row if the game does not count"
                ));
            }
        }
        Ok(())
    }

    fn check_note(&self, note: &str) -> Result<(), String> {
        let Table { columns, headings, .. } = self.table;
        // An award would have changed a column for the winner too, so beside one it does no harm.
        let has_hidden_award = columns.winner.is_none() && remarks::mentions_award(note);
        if !has_hidden_award && remarks::is_harmless_note(note) {
            return Ok(());
        }
        let teams = columns.teams.map(|team| headings[team].as_str()).join(",");
        Err(format!(
            "the note {note:?} may change the result; \
             clear the note, or delete the row if the game does not count. \
             If no note changes a result, add --columns {teams:?}"
        ))
    }
}

fn check_teams(teams: &[String; 2]) -> Result<(), String> {
    if teams.iter().any(String::is_empty) {
        return Err("expected two teams, found an empty cell".to_owned());
    }
    if let Some(name) = teams.iter().find(|name| name.contains(char::is_control)) {
        return Err(format!("expected a team's name on one line, found {name:?}"));
    }
    if teams[0].to_lowercase() == teams[1].to_lowercase() {
        return Err(format!("{} plays itself", teams[0]));
    }
    Ok(())
}
