//! Works out how a row's game ended, from its score, its verdict in words, and its status.

use super::clock::Notation;
use super::headings::normalise;
use super::remarks::Status;
use super::rows::Row;
use super::score::{self, Outcome, Score};
use super::sheet::Table;
use super::verdict::{self, VerdictReader};

#[derive(Debug)]
pub struct GameResult {
    pub outcome: Outcome,
    /// The two teams' points, if they can be read.
    pub points: Option<[f64; 2]>,
}

/// A score that settles a level game, such as that of a shoot-out.
#[derive(Debug)]
struct TieBreak<'a> {
    /// One column for each team, or one for both.
    columns: &'a [usize],
    /// Whether it is filled in for most games that needed none, and so may be something else.
    is_doubtful: bool,
}

/// Reads the results of one table. It holds what only the whole table tells about a row.
#[derive(Debug)]
pub struct ResultReader<'a> {
    table: &'a Table,
    verdicts: VerdictReader<'a>,
    notation: Notation,
    /// Whether the score has the winner's points first, whichever team that is.
    is_score_sorted: bool,
    tie_breaks: Vec<TieBreak<'a>>,
}

impl<'a> ResultReader<'a> {
    pub fn new(table: &'a Table) -> Self {
        let Table { columns, rows, .. } = table;
        let verdicts = VerdictReader::new(table);
        let notation = Notation::of(rows.iter().map(|row| row.cell(columns.whole_score())));
        let is_score_sorted =
            columns.is_winner_first() || has_winners_points_first(table, &verdicts);

        let mut tie_breaks = Vec::new();
        for columns in &columns.tie_breaks {
            tie_breaks.push(TieBreak { columns, is_doubtful: is_routine(table, columns) });
        }
        Self { table, verdicts, notation, is_score_sorted, tie_breaks }
    }

    /// Returns `None` for a game that was not played.
    pub fn read(&self, row: &Row) -> Result<Option<GameResult>, String> {
        let verdict = self.verdicts.read(row);
        if self.is_called_off(row, verdict) {
            return Ok(None);
        }

        let Some(verdict) = verdict else {
            let Some(score) = self.deciding_score(row)? else { return Ok(None) };
            return Ok(Some(self.result(score.outcome, score)));
        };
        // The verdict stands even if the score cannot be read, as with sets or wickets.
        let Ok(Some(score)) = self.score(row) else {
            return Ok(Some(GameResult { outcome: verdict, points: None }));
        };
        let outcome = self.reconcile(row, verdict, score)?;
        Ok(Some(self.result(outcome, score)))
    }

    fn result(&self, outcome: Outcome, score: Score) -> GameResult {
        let mut points = score.points;
        if self.is_score_sorted && points[0] < points[1] {
            points.reverse();
        }
        GameResult { outcome, points: Some(points) }
    }

    /// The outcome of a row that has both a verdict and a score. Fails if they contradict each other.
    fn reconcile(&self, row: &Row, verdict: Outcome, score: Score) -> Result<Outcome, String> {
        let columns = &self.table.columns;
        // A game that is called a draw may still have had a shoot-out.
        if verdict == Outcome::Draw && score.is_level() {
            return Ok(score.outcome);
        }
        if !score.has_winner() {
            // A list of winners and losers has to put some team first, even for a draw.
            let is_draw = columns.is_winner_first() && verdict::mentions_draw(row);
            return Ok(if is_draw { Outcome::Draw } else { verdict });
        }
        if verdict == score.outcome || self.is_score_sorted {
            return Ok(verdict);
        }

        let [first, second] = score.points;
        Err(format!(
            "the score {first}-{second} contradicts {:?}; \
             to go by the winner alone, use --columns TEAM,TEAM,WINNER",
            row.cell(columns.verdict())
        ))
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

        let lacks_score = match columns.scores[..] {
            [] => false,
            // An empty score may just not have been noted.
            [column] if row.cell(column).is_empty() => false,
            // Empty points, or a word such as `postponed`, are those of a game to come.
            _ => columns.scores.iter().all(|&column| score::is_blank(row.cell(column))),
        };
        let [winner, loser] = columns.teams.map(|team| row.cell(team));
        lacks_score || (winner == loser && score::is_blank(winner))
    }

    /// The score of a row that has no verdict. Fails unless the score alone can decide the game.
    fn deciding_score(&self, row: &Row) -> Result<Option<Score>, String> {
        let columns = &self.table.columns;
        let cell = row.cell(columns.whole_score());
        // A status here says that the game has been played, or is refused later.
        if self.notation.may_be_time(cell) && score::is_blank(row.cell(columns.status)) {
            return Err(format!(
                "{cell:?} may be a score or a kick-off time; \
                 write every score in that column with a dash, and clear each time"
            ));
        }

        // A winner that is neither team is reported before a score that cannot be read.
        let winner_column =
            if columns.scores.is_empty() { columns.verdict() } else { columns.winner };
        let winner = row.cell(winner_column);
        if !score::is_blank(winner) {
            return Err(self.unknown_winner(row, winner));
        }

        let Some(score) = self.score(row)? else { return Ok(None) };
        // A score that always has the winner's points first does not say who that is.
        if self.is_score_sorted && !score.is_level() {
            return Err(self.unknown_winner(row, winner));
        }
        if columns.whole_score().is_some() && score.has_winner() {
            self.check_order(cell)?;
        }
        Ok(Some(score))
    }

    fn unknown_winner(&self, row: &Row, winner: &str) -> String {
        let [first, second] = self.table.columns.teams.map(|team| row.name(team));
        format!("expected {first:?}, {second:?} or a draw for the winner, found {winner:?}")
    }

    /// Fails if it is not known whose points come first in a cell that has both.
    fn check_order(&self, cell: &str) -> Result<(), String> {
        let Table { columns, headings, .. } = self.table;
        if !columns.is_order_ambiguous() {
            return Ok(());
        }
        // The home team stands on the right here.
        let [right, left] = columns.teams.map(|team| headings[team].as_str());
        let scores = columns.scores.iter().map(|&score| headings[score].as_str());

        let mut left_first = vec![left, right];
        left_first.extend(scores.clone().rev());
        let mut right_first = vec![right, left];
        right_first.extend(scores);
        Err(format!(
            "{cell:?} may have either team's points first; \
             name that team first, as in --columns {:?} or {:?}",
            left_first.join(","),
            right_first.join(",")
        ))
    }

    /// The score, with the outcome of any extra time or shoot-out that has columns of its own.
    fn score(&self, row: &Row) -> Result<Option<Score>, String> {
        let columns = &self.table.columns;
        let Some(mut score) = row.score(&columns.scores)? else { return Ok(None) };
        if let Ok(Some(rival)) = row.score(&columns.rival_scores)
            && rival.outcome != score.outcome
        {
            let message =
                "the goals and the points give different results; name the score with --columns";
            return Err(message.to_owned());
        }

        for tie_break in &self.tie_breaks {
            if score.has_winner() {
                break;
            }
            score.outcome = self.tie_break_outcome(row, tie_break)?;
        }
        Ok(Some(score))
    }

    /// Who won the tie-break. It is a draw if there was none.
    fn tie_break_outcome(&self, row: &Row, tie_break: &TieBreak) -> Result<Outcome, String> {
        // A single column may only mark whether the game had a tie-break.
        if let [column] = *tie_break.columns
            && matches!(normalise(row.cell(column)).as_str(), "0" | "no" | "n" | "false")
        {
            return Ok(Outcome::Draw);
        }
        let Some(score) = row.score(tie_break.columns)? else { return Ok(Outcome::Draw) };
        if !score.has_winner() {
            return Ok(Outcome::Draw);
        }

        if tie_break.is_doubtful {
            return Err(format!(
                "{:?} may be a shoot-out or a count of kicks, since most games have it; \
                 give that column another heading, and write a shoot-out as in 1-1 (4-3 pens)",
                self.table.headings[tie_break.columns[0]]
            ));
        }
        if let [column] = *tie_break.columns {
            self.check_order(row.cell(column))?;
        }
        Ok(score.outcome)
    }
}

/// Whether every score has the higher number first, though the second team has won some game.
fn has_winners_points_first(table: &Table, verdicts: &VerdictReader) -> bool {
    let columns = &table.columns;
    if columns.whole_score().is_none() || columns.winner.is_none() {
        return false;
    }
    let mut has_second_winner = false;
    for row in &table.rows {
        let Ok(Some(score)) = row.score(&columns.scores) else { continue };
        let [first, second] = score.points;
        if first < second {
            return false;
        }
        if first > second && verdicts.read(row) == Some(Outcome::SecondWon) {
            has_second_winner = true;
        }
    }
    has_second_winner
}

/// Whether most games that were decided have a result in `tie_break` too. A few may, since a second
/// leg can be decided and still end in a shoot-out.
fn is_routine(table: &Table, tie_break: &[usize]) -> bool {
    let mut with_tie_break = 0;
    let mut without_tie_break = 0;
    for row in &table.rows {
        if !has_winner_in(row, &table.columns.scores) {
            continue;
        }
        if has_winner_in(row, tie_break) {
            with_tie_break += 1;
        } else {
            without_tie_break += 1;
        }
    }
    with_tie_break > without_tie_break + 1
}

fn has_winner_in(row: &Row, columns: &[usize]) -> bool {
    matches!(row.score(columns), Ok(Some(score)) if score.has_winner())
}
