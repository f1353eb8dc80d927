//! The outcome that a row gives in words, and not by its score.

use super::headings::{HOME_AWAY, normalise};
use super::rows::Row;
use super::score::{self, Outcome};
use super::sheet::Table;

#[rustfmt::skip]
const DRAWS: &[&str] = &[
    "d", "x", "t", "=", "=-=", "½", "1/2", "draw", "drawn", "tie", "tied", "remis", "unentschieden",
    "empate", "nul",
];
/// A cup tie may have a winner, so these alone overrule a list of winners and losers.
const SURE_DRAWS: &[&str] = &["draw", "drawn", "remis", "½-½", "1/2-1/2", "0.5-0.5", "0,5-0,5"];

/// Reads the verdicts of one table.
#[derive(Debug)]
pub struct VerdictReader<'a> {
    table: &'a Table,
    /// Whether the column of the whole score has any score, and not only words.
    has_scores: bool,
}

impl<'a> VerdictReader<'a> {
    pub fn new(table: &'a Table) -> Self {
        let has_scores = match table.columns.whole_score() {
            Some(column) => table.rows.iter().any(|row| row.has_score(&[column])),
            None => false,
        };
        Self { table, has_scores }
    }

    pub fn read(&self, row: &Row) -> Option<Outcome> {
        let columns = &self.table.columns;
        let teams = columns.teams.map(|column| row.name(column).to_lowercase());
        if self.is_marked_as_tie(row, &teams) {
            return Some(Outcome::Draw);
        }

        if columns.is_winner_first() {
            let result = row.cell(columns.result).to_lowercase().replace(' ', "");
            let is_draw = SURE_DRAWS.contains(&result.as_str());
            return Some(if is_draw { Outcome::Draw } else { Outcome::FirstWon });
        }

        let mut candidates = [columns.winner, columns.result].into_iter().flatten();
        candidates.find_map(|column| self.outcome_in(row, column, &teams))
    }

    /// Whether a column such as `Tie` names one of the `teams`, or says yes.
    fn is_marked_as_tie(&self, row: &Row, teams: &[String; 2]) -> bool {
        let columns = &self.table.columns;
        let Some(column) = columns.tie else { return false };
        let cell = row.name(column).to_lowercase();
        let names_a_team = !cell.is_empty() && teams.contains(&cell);
        let says_yes = matches!(cell.as_str(), "true" | "yes");
        names_a_team || (says_yes && columns.is_winner_first())
    }

    /// The outcome that one cell gives. `teams` are the row's two names in lower case.
    fn outcome_in(&self, row: &Row, column: usize, teams: &[String; 2]) -> Option<Outcome> {
        let cell = row.name(column).to_lowercase();
        match self.teams_meant(&cell, column, teams) {
            [true, false] => Some(Outcome::FirstWon),
            [false, true] => Some(Outcome::SecondWon),
            _ if DRAWS.contains(&cell.trim_start_matches("match ")) => Some(Outcome::Draw),
            _ => None,
        }
    }

    /// For each of the `teams`, whether `cell` calls it the winner.
    fn teams_meant(&self, cell: &str, column: usize, teams: &[String; 2]) -> [bool; 2] {
        let Table { columns, headings, .. } = self.table;
        let is_score_column = columns.whole_score() == Some(column);
        let winner = subject(cell);

        // A winner may go by name, as in `Ajax won by 5 runs`.
        let by_name =
            teams.each_ref().map(|team| !team.is_empty() && (team == cell || team == winner));
        if by_name.contains(&true) {
            return by_name;
        }

        // It may go by side, as in `H` or `white wins`. Among scores, though, a letter such as `A`
        // is more likely to mean abandoned than away.
        let is_among_scores = is_score_column && self.has_scores;
        if !is_among_scores
            && !score::is_blank(cell)
            && let Some(side) = Side::named_by(winner)
        {
            let by_side =
                columns.teams.map(|team| Side::named_by(&headings[team]).as_ref() == Some(&side));
            if by_side.contains(&true) {
                return by_side;
            }
        }

        if is_score_column && self.may_have_w_and_l() {
            return [matches!(cell, "w" | "win" | "won"), matches!(cell, "l" | "loss" | "lost")];
        }
        [false, false]
    }

    /// Whether `W` and `L` in the score column mean that the first team won or lost.
    /// The user must have named that column. Under some headings
    /// they could stand for White or Local.
    fn may_have_w_and_l(&self) -> bool {
        let Table { columns, headings, .. } = self.table;
        let starts_with_w_or_l = |&team: &usize| normalise(&headings[team]).starts_with(['w', 'l']);
        columns.is_score_chosen
            && columns.winner != columns.whole_score()
            && !columns.teams.iter().any(starts_with_w_or_l)
    }
}

/// Who won, in a sentence such as `ajax won by 5 runs`. Any other cell is returned whole.
fn subject(cell: &str) -> &str {
    for verb in [" won", " win"] {
        if let Some((subject, _)) = cell.rsplit_once(verb) {
            return subject;
        }
    }
    cell
}

/// Whether any cell of the row is a word for a draw. It looks in every column, so it leaves out short
/// forms such as `d` and `x`.
pub fn mentions_draw(row: &Row) -> bool {
    let is_draw =
        |cell: &String| matches!(cell.to_lowercase().as_str(), "draw" | "drawn" | "tie" | "tied");
    row.cells.iter().any(is_draw)
}

/// One side of a game, as a heading or a cell calls it.
#[derive(Debug, PartialEq)]
enum Side {
    Home,
    Away,
    /// A side such as `white` or `team1`.
    Other(String),
}

impl Side {
    fn named_by(text: &str) -> Option<Self> {
        let mut word = normalise(text);
        for filler in ["team", "player", "name", "neutral", "win", "id"] {
            word = word.replace(filler, "");
        }

        if word.is_empty() {
            None
        } else if HOME_AWAY.first.contains(&word.as_str()) {
            Some(Self::Home)
        } else if HOME_AWAY.second.contains(&word.as_str()) {
            Some(Self::Away)
        } else if word.parse::<u8>().is_ok() {
            // Unlike `Team 1`, a bare 1 may be the code for a draw or for the second team. So a
            // number keeps its fillers, and matches only a heading that has them too.
            Some(Self::Other(normalise(text)))
        } else {
            Some(Self::Other(word))
        }
    }
}
