//! Works out a list's columns from its headings and from `--columns`.

use super::choice::Choice;
use super::columns::Columns;
use super::headings::{
    Headings, NUMBERS, OPPONENTS, REPEATED_SCORE, RESULT, SCORE, TEAM, TEAM_POINTS, TEAM_SCORE,
    WHITE_BLACK, WINNER, WINNER_LOSER,
};

/// Returns `None` unless `cells` are headings that leave no doubt.
pub fn columns(cells: &[String], choice: Option<&Choice>) -> Option<Columns> {
    let headings = Headings::new(cells);
    let Some(choice) = choice else { return from_headings(&headings) };

    let named = choice.locate(cells)?;
    let (&teams, scores) = named.split_first_chunk()?;
    let mut columns = if scores.is_empty() {
        from_named_teams(&headings, teams)
    } else {
        from_named_scores(&headings, teams, scores)
    };
    // The user has looked at the columns, and has not named the notes.
    columns.notes.clear();
    Some(columns)
}

/// The columns when the user has named only the two teams.
fn from_named_teams(headings: &Headings, teams: [usize; 2]) -> Columns {
    if let Some(detected) = from_headings(headings)
        && !detected.is_winner_first()
        && detected.teams.iter().all(|team| teams.contains(team))
    {
        return detected;
    }
    // Two names are the winner and the loser, unless another column has the winner.
    let mut columns = Columns::new(headings, teams, &[]);
    if columns.winner.is_none() || headings.winner_and_loser().is_some() {
        columns.winner = Some(teams[0]);
    }
    columns
}

/// The columns when the user has named the teams and the score, or the teams and the winner.
fn from_named_scores(headings: &Headings, teams: [usize; 2], scores: &[usize]) -> Columns {
    let mut columns = Columns::new(headings, teams, scores);
    columns.is_score_chosen = true;
    columns.result = columns.whole_score();

    // The winner and the tie-breaks go with the final score, and not with one such as half-time's.
    let is_final_score = match from_headings(headings) {
        Some(detected) => detected.scores.iter().all(|score| scores.contains(score)),
        None => headings.one(SCORE).is_none_or(|score| scores.contains(&score)),
    };
    if !is_final_score {
        columns.tie_breaks.clear();
        columns.winner = None;
    }
    columns
}

/// Tries each layout that exports have, the most telling first.
fn from_headings(headings: &Headings) -> Option<Columns> {
    // Chess players go before their clubs, and a table of pairings heads both of them alike.
    let chess_players = headings.pair(&["*"], &[WHITE_BLACK]);
    let opponents = chess_players
        .or_else(|| headings.opponents())
        .or_else(|| headings.repeated(&["name", "team"], [0, 1]));

    let mut whole_score = headings.one(SCORE);
    if whole_score.is_none() && chess_players.is_some() {
        whole_score = headings.one(RESULT);
    }

    // Beside a result, a chess player's points are those of the tournament so far.
    if let Some(score) = whole_score
        && let Some(teams) = chess_players.or_else(|| headings.pair(TEAM, &[WHITE_BLACK]))
    {
        return Some(Columns::new(headings, teams, &[score]));
    }

    if let Some(teams) = opponents
        && let Some(scores) = headings.pair(TEAM_SCORE, OPPONENTS)
    {
        return Some(with_a_score_for_each(headings, teams, scores));
    }

    // Under `Winner/tie` and `Loser/tie`, only the points tell a win from a draw.
    if let Some(teams) = headings.pair(&["*tie"], &[WINNER_LOSER]) {
        let scores = headings
            .pair(TEAM_SCORE, &[WINNER_LOSER])
            .or_else(|| headings.repeated(&["pts"], teams))?;
        return Some(Columns::new(headings, teams, &scores));
    }

    // Beside columns for both sides, `Winner` is only the verdict, and not one of the teams.
    let is_winner_a_verdict = opponents.is_some() && headings.one(WINNER).is_some();
    if !is_winner_a_verdict && let Some(teams) = headings.winner_and_loser() {
        return Some(with_winner_first(headings, teams, whole_score));
    }

    with_any_result(headings, opponents?, whole_score)
}

/// A layout such as `Home,Away,HomeGoals,AwayGoals`.
fn with_a_score_for_each(
    headings: &Headings,
    teams: [usize; 2],
    mut scores: [usize; 2],
) -> Columns {
    // Numbered scores go from left to right with teams that are not numbered.
    let are_scores_numbered = headings.pair(TEAM_SCORE, &[NUMBERS]) == Some(scores);
    let are_teams_numbered = headings.pair(TEAM, &[NUMBERS]) == Some(teams);
    if are_scores_numbered && !are_teams_numbered && teams[0] > teams[1] {
        scores.reverse();
    }

    let mut columns = Columns::new(headings, teams, &scores);
    let are_scores_goals = headings.pair(&["*goals"], OPPONENTS) == Some(scores);
    if are_scores_goals && let Some(points) = headings.pair(TEAM_POINTS, OPPONENTS) {
        columns.rival_scores = points.to_vec();
    }
    columns
}

/// A layout such as `Winner,Loser`, with or without a score.
fn with_winner_first(
    headings: &Headings,
    teams: [usize; 2],
    whole_score: Option<usize>,
) -> Columns {
    let mut columns = match headings.repeated(&["pts"], teams) {
        Some(points) => Columns::new(headings, teams, &points),
        None => Columns::new(headings, teams, whole_score.as_slice()),
    };
    columns.winner = Some(teams[0]);
    columns
}

/// A layout such as `Visitor,PTS,Home,PTS`, `Home,Away,Score` or `Home,Away,Winner`. Returns `None`
/// if no column says how a game ended.
fn with_any_result(
    headings: &Headings,
    teams: [usize; 2],
    whole_score: Option<usize>,
) -> Option<Columns> {
    let columns = match headings.repeated(REPEATED_SCORE, teams) {
        // A column of the whole score goes first, unless it is one of the repeated two.
        Some(scores) if whole_score.is_none_or(|score| scores.contains(&score)) => {
            Columns::new(headings, teams, &scores)
        }
        _ => Columns::new(headings, teams, whole_score.as_slice()),
    };
    if columns.scores.is_empty() && columns.verdict().is_none() {
        return None;
    }
    Some(columns)
}
