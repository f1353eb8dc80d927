//! The outcome that a row gives in words, and not by its score.

use super::headings::{HOME_AWAY, plain};
use super::rows::Row;
use super::score::{self, Outcome, is_among};
use super::sheet::Table;

const DRAWS: &str = "d x t = =-= ½ 1/2 draw drawn tie tied remis unentschieden empate nul";
/// A cup tie may have a winner, so these alone overrule a list of winners and losers.
const SURE_DRAWS: &str = "draw drawn remis ½-½ 1/2-1/2 0.5-0.5 0,5-0,5";

/// `has_scores` tells whether the column of the whole score has any.
pub fn read(table: &Table, row: &Row, has_scores: bool) -> Option<Outcome> {
    let Table { columns, headings, .. } = table;
    let teams = columns.teams.map(|it| row.name(it).to_lowercase());
    let outcome_in = |column: Option<usize>| {
        let cell = row.name(column?).to_lowercase();
        // A winner goes by name, as in `Ajax won by 5 runs`, or by side, as in `H` or `white wins`.
        let sentence = [" won", " win"].iter().find_map(|it| cell.rsplit_once(it));
        let winner = sentence.map_or(&*cell, |(subject, _)| subject);
        let mut is_winner =
            teams.each_ref().map(|it| !it.is_empty() && (*it == cell || it == winner));
        // Among scores, a letter such as `A` is more likely to mean abandoned than away.
        let may_be_side = !(score::is_blank(&cell) || has_scores && column == columns.score());
        if is_winner == [false; 2]
            && may_be_side
            && let Some(winner) = side(winner)
        {
            is_winner = columns.teams.map(|it| side(&headings[it]).is_some_and(|it| it == winner));
        }
        if is_winner == [false; 2] && column == columns.score() && may_have_w_and_l(table) {
            is_winner = [is_among(&cell, "w win won"), is_among(&cell, "l loss lost")];
        }
        match is_winner {
            [true, false] => Some(Outcome::FirstWon),
            [false, true] => Some(Outcome::SecondWon),
            _ => is_among(cell.trim_start_matches("match "), DRAWS).then_some(Outcome::Draw),
        }
    };
    let tie = columns.tie.map(|it| row.name(it).to_lowercase()).unwrap_or_default();
    if !tie.is_empty() && teams.contains(&tie)
        || columns.is_winner_first() && is_among(&tie, "true yes")
    {
        Some(Outcome::Draw)
    } else if columns.is_winner_first() {
        let is_draw =
            is_among(&row.cell(columns.result).to_lowercase().replace(' ', ""), SURE_DRAWS);
        Some(if is_draw { Outcome::Draw } else { Outcome::FirstWon })
    } else {
        outcome_in(columns.winner).or_else(|| outcome_in(columns.result))
    }
}

/// Whether `W` and `L` speak of the first team that the user has named. They could be White or Local.
fn may_have_w_and_l(Table { columns, headings, .. }: &Table) -> bool {
    let is_initial = |&team: &usize| plain(&headings[team]).starts_with(['w', 'l']);
    columns.is_chosen && columns.winner != columns.score() && !columns.teams.iter().any(is_initial)
}

pub fn mentions_draw(row: &Row) -> bool {
    row.cells.iter().any(|it| is_among(&it.to_lowercase(), "draw drawn tie tied"))
}

/// What a heading or a cell calls a side. All words for home give one name, and so do all for away.
fn side(text: &str) -> Option<String> {
    let fillers = ["team", "player", "name", "neutral", "win", "id"];
    let word = fillers.iter().fold(plain(text), |word, it| word.replace(it, ""));
    match HOME_AWAY.iter().find(|it| is_among(&word, it)) {
        Some(words) => Some((*words).to_owned()),
        // Unlike `Team 1`, a bare 1 may be the code for a draw or for the second team.
        None if word.parse::<u8>().is_ok() => Some(plain(text)),
        None => Some(word).filter(|it| !it.is_empty()),
    }
}
