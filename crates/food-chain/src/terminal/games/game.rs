//! Reads a row as a game. A row that could be read in two ways is refused, with the cure.

use std::collections::HashSet;

use super::clock::Notation;
use super::headings::plain;
use super::remarks::{self, Status};
use super::rows::{DELIMITERS, Row};
use super::score::{self, Outcome, Score, is_among};
use super::sheet::Table;
use super::verdict;

const BYES: &str = "bye notpaired spielfrei freilos";
const FOOTERS: &str =
    "total totals sum average source note notes updated lastupdated summe gesamt quelle stand";

pub struct Game {
    pub line: usize,
    /// The host first, or the winner in a list of winners and losers.
    pub teams: [String; 2],
    pub outcome: Outcome,
    pub score: Option<[f64; 2]>,
    pub date: Option<String>,
}

pub enum Entry {
    Played(Game),
    Unplayed([String; 2]),
    /// A month, a round, a footer or a bye.
    NoGame,
}

/// How a game has ended, and the score if it can be read.
struct GameResult {
    outcome: Outcome,
    score: Option<Score>,
}

/// A table, with what only the whole of it tells about a row.
pub struct Reader<'a> {
    table: &'a Table,
    /// The names that have an opponent in some row.
    teams: HashSet<&'a str>,
    notation: Notation,
    /// Whether the column of the whole score has any.
    has_scores: bool,
    /// Whether the score has the winner's points first, whichever team that is.
    is_score_sorted: bool,
    /// For each of the table's tie-breaks, whether it is filled in for most games that needed none.
    is_tie_break_doubtful: Vec<bool>,
}

impl<'a> Reader<'a> {
    pub fn new(table: &'a Table) -> Self {
        let Table { columns, rows, .. } = table;
        let pairs = rows.iter().map(|row| columns.teams.map(|team| row.name(team)));
        let has_scores =
            columns.score().is_some_and(|score| rows.iter().any(|row| row.has_score(&[score])));
        let tie_breaks = columns.tie_breaks.iter();
        Self {
            table,
            teams: pairs.filter(|pair| !pair.contains(&"")).flatten().collect(),
            notation: Notation::of(rows.iter().map(|row| row.cell(columns.score()))),
            has_scores,
            is_score_sorted: columns.is_winner_first()
                || has_winners_points_first(table, has_scores),
            is_tie_break_doubtful: tie_breaks.map(|columns| is_routine(table, columns)).collect(),
        }
    }

    pub fn read(&self, row: &Row) -> Result<Entry, String> {
        if self.is_game_in_one_cell(row) {
            return Err("this may be a caption, or a game in one cell; give a game's teams and score a cell each".into());
        }
        if self.is_no_game(row) {
            return Ok(Entry::NoGame);
        }
        let columns = &self.table.columns;
        let teams = columns.teams.map(|team| row.name(team).to_owned());
        let Some(GameResult { outcome, score }) = self.result(row)? else {
            let is_fixture = columns.is_winner_first() || teams != ["", ""];
            return Ok(if is_fixture { Entry::Unplayed(teams) } else { Entry::NoGame });
        };
        check_teams(&teams)?;
        self.check_remarks(row, outcome)?;

        let mut score = score.map(|score| score.points);
        if self.is_score_sorted {
            score = score.map(|[first, second]| [first.max(second), first.min(second)]);
        }
        let date = row.cell(columns.date).replace(char::is_control, " ");
        let date = if date.is_empty() { None } else { Some(date) };
        Ok(Entry::Played(Game { line: row.line, teams, outcome, score, date }))
    }

    fn is_game_in_one_cell(&self, row: &Row) -> bool {
        if row.filled_count() != 1 {
            return false;
        }
        let cell = row.cells.concat();
        let is_parted = remarks::has_score(&cell)
            || cell.contains(DELIMITERS.map(char::from))
            || cell.split(' ').any(|word| is_among(word, "v v. vs vs. beat def. -"));
        is_parted
            && !self.teams.contains(cell.as_str())
            && self.teams.iter().any(|team| cell.contains(team))
    }

    /// Whether the row has no two teams that could have played.
    fn is_no_game(&self, row: &Row) -> bool {
        let columns = &self.table.columns;
        let teams = columns.teams.map(|team| row.name(team));
        let is_bye = |cell: &str| is_among(&plain(cell), BYES);
        if teams.into_iter().any(is_bye)
            || is_bye(row.cell(columns.result))
            || (teams[0] == "-") != (teams[1] == "-")
        {
            return true;
        }
        let label = row.cells.iter().find(|cell| !cell.is_empty()).map_or("", String::as_str);
        if row.filled_count() == 1 && teams.contains(&label) && !self.teams.contains(label) {
            return true;
        }
        // A caption that spans a web page's table may be copied into every cell.
        if row.cells.len() > 2 && row.cells.iter().all(|cell| cell == label) {
            return true;
        }
        let is_name = |team: &&str| team.contains(char::is_alphabetic) && !team.contains(':');
        let first_word = label.split(':').next().unwrap_or_default();
        is_among(&plain(first_word), FOOTERS) && !teams.iter().all(is_name)
    }

    /// Fails if the row has words beside its result that could change it.
    fn check_remarks(&self, row: &Row, outcome: Outcome) -> Result<(), String> {
        let columns = &self.table.columns;
        let status = row.cell(columns.status);
        if Status::of(status) == Status::Unknown {
            return Err(format!(
                "the status {status:?} is not known; write \"finished\" if the result counts, and \"void\" if not. \
                 If every result counts, delete that column"
            ));
        }
        for (column, cell) in row.cells.iter().enumerate() {
            if columns.teams.contains(&column) || self.teams.contains(cell.as_str()) {
                continue;
            }
            if outcome == Outcome::Draw && remarks::mentions_shoot_out(cell) {
                return Err(format!(
                    "{cell:?} names no winner; write the score as in 1-1 (4-3 pens), or clear that cell for a draw"
                ));
            }
            if columns.notes.contains(&column)
                && !remarks::is_harmless_note(cell, columns.winner.is_some())
            {
                let teams = columns.teams.map(|team| self.table.headings[team].as_str()).join(",");
                return Err(format!(
                    "the note {cell:?} may change the result; clear the note, or delete the row if the game does not count. \
                     If no note changes a result, add --columns {teams:?}"
                ));
            }
            let heading = self.table.headings.get(column).map_or("", String::as_str);
            if columns.status != Some(column)
                && (remarks::is_alarming(cell) || remarks::is_alarming_under(heading, cell))
            {
                return Err(format!(
                    "{cell:?} under {heading:?} stands beside a result; clear that cell, or delete the row if the game does not count"
                ));
            }
        }
        Ok(())
    }

    /// `None` for a game that was not played.
    fn result(&self, row: &Row) -> Result<Option<GameResult>, String> {
        let columns = &self.table.columns;
        let verdict = verdict::read(self.table, row, self.has_scores);
        if self.is_called_off(row, verdict) {
            return Ok(None);
        }
        let Some(verdict) = verdict else {
            let score = self.deciding_score(row)?;
            return Ok(score.map(|score| GameResult { outcome: score.outcome, score: Some(score) }));
        };
        // The verdict stands even if the score cannot be read, as with sets or wickets.
        let Ok(Some(score)) = self.score(row) else {
            return Ok(Some(GameResult { outcome: verdict, score: None }));
        };
        let [first, second] = score.points;
        let is_level = first == second;
        let outcome = if is_level && verdict == Outcome::Draw {
            score.outcome
        } else if score.outcome == Outcome::Draw
            && columns.is_winner_first()
            && verdict::mentions_draw(row)
        {
            Outcome::Draw
        } else if score.outcome == Outcome::Draw || verdict == score.outcome || self.is_score_sorted
        {
            verdict
        } else {
            return Err(format!(
                "the score {first}-{second} contradicts {:?}; to go by the winner alone, use --columns TEAM,TEAM,WINNER",
                row.cell(columns.winner.or(columns.result))
            ));
        };
        Ok(Some(GameResult { outcome, score: Some(score) }))
    }

    fn is_called_off(&self, row: &Row, verdict: Option<Outcome>) -> bool {
        let columns = &self.table.columns;
        if Status::of(row.cell(columns.status)) == Status::Void {
            return true;
        }
        if !columns.is_winner_first() {
            let says_so = |column| score::is_called_off(row.cell(column));
            return verdict.is_none() && (says_so(columns.winner) || says_so(columns.result));
        }
        let [winner, loser] = columns.teams.map(|team| row.cell(team));
        let scores: Vec<&str> = columns.scores.iter().map(|&score| row.cell(score)).collect();
        // An empty score may just not have been noted, but empty points are those of a game to come.
        let lacks_score =
            !matches!(scores[..], [] | [""]) && scores.into_iter().all(score::is_blank);
        lacks_score || (winner == loser && score::is_blank(winner))
    }

    /// The score of a row that has no verdict.
    fn deciding_score(&self, row: &Row) -> Result<Option<Score>, String> {
        let columns = &self.table.columns;
        let written = row.cell(columns.score());
        // A status here says that the game has been played, or is refused later.
        if self.notation.may_be_time(written) && score::is_blank(row.cell(columns.status)) {
            return Err(format!(
                "{written:?} may be a score or a kick-off time; write every score in that column with a dash, and clear each time"
            ));
        }
        let score = self.score(row);
        let winner = if columns.scores.is_empty() {
            columns.winner.or(columns.result)
        } else {
            columns.winner
        };
        let winner = row.cell(winner);
        let is_decided =
            matches!(score, Ok(Some(Score { points: [first, second], .. })) if first != second);
        if !score::is_blank(winner) || (is_decided && self.is_score_sorted) {
            let [first, second] = columns.teams.map(|team| row.name(team));
            return Err(format!(
                "expected {first:?}, {second:?} or a draw for the winner, found {winner:?}"
            ));
        }
        if columns.score().is_some()
            && matches!(score, Ok(Some(score)) if score.outcome != Outcome::Draw)
        {
            self.check_order(written)?;
        }
        score
    }

    /// Fails if it is not known whose points come first in a cell that has both.
    fn check_order(&self, cell: &str) -> Result<(), String> {
        let Table { columns, headings, .. } = self.table;
        if !columns.is_order_open() {
            return Ok(());
        }
        let mut teams = columns.teams.map(|team| headings[team].as_str());
        let mut scores: Vec<&str> =
            columns.scores.iter().map(|&score| headings[score].as_str()).collect();
        let right_first = [&teams[..], &scores].concat().join(",");
        teams.reverse();
        scores.reverse();
        let left_first = [&teams[..], &scores].concat().join(",");
        Err(format!(
            "{cell:?} may have either team's points first; name that team first, as in --columns {left_first:?} or {right_first:?}"
        ))
    }

    /// The score, with the outcome of any extra time or shoot-out that has columns of its own.
    fn score(&self, row: &Row) -> Result<Option<Score>, String> {
        let columns = &self.table.columns;
        let Some(mut score) = row.score(&columns.scores)? else { return Ok(None) };
        if let Ok(Some(rival)) = row.score(&columns.rival_scores)
            && rival.outcome != score.outcome
        {
            return Err(
                "the goals and the points give different results; name the score with --columns"
                    .to_owned(),
            );
        }
        for (tie_break, &is_doubtful) in columns.tie_breaks.iter().zip(&self.is_tie_break_doubtful)
        {
            // Such a column may only mark the games that had a tie-break.
            let had_none =
                tie_break.len() == 1 && is_among(&plain(row.cell(tie_break[0])), "0 no n false");
            if score.outcome != Outcome::Draw || had_none {
                continue;
            }
            let Some(decider) = row.score(tie_break)? else { continue };
            if is_doubtful && decider.outcome != Outcome::Draw {
                return Err(format!(
                    "{:?} may be a shoot-out or a count of kicks, since most games have it; \
                     give that column another heading, and write a shoot-out as in 1-1 (4-3 pens)",
                    self.table.headings[tie_break[0]]
                ));
            }
            if let [both] = tie_break[..]
                && decider.outcome != Outcome::Draw
            {
                self.check_order(row.cell(both))?;
            }
            score.outcome = decider.outcome;
        }
        Ok(Some(score))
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

/// Whether every score has the higher number first, though the second team has won some game.
fn has_winners_points_first(table: &Table, has_scores: bool) -> bool {
    let columns = &table.columns;
    if columns.score().is_none() || columns.winner.is_none() {
        return false;
    }
    let mut has_second_winner = false;
    for row in &table.rows {
        let Ok(Some(Score { points: [first, second], .. })) = row.score(&columns.scores) else {
            continue;
        };
        if first < second {
            return false;
        }
        if first > second && verdict::read(table, row, has_scores) == Some(Outcome::SecondWon) {
            has_second_winner = true;
        }
    }
    has_second_winner
}

/// Whether most games that were decided have a result in `tie_break` too. A few may, since a second
/// leg can be decided and still end in a shoot-out.
fn is_routine(table: &Table, tie_break: &[usize]) -> bool {
    let is_decided = |row: &Row, columns: &[usize]| matches!(row.score(columns), Ok(Some(score)) if score.outcome != Outcome::Draw);
    let decided = table.rows.iter().filter(|row| is_decided(row, &table.columns.scores));
    let (with, without): (Vec<&Row>, Vec<&Row>) =
        decided.partition(|row| is_decided(row, tie_break));
    with.len() > without.len() + 1
}
