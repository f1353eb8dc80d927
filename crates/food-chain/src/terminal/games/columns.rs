//! Which columns hold the teams, and which say how the game ended.

use super::headings::{
    DATE, EXTRA_TIME, Headings, LOSER, NOTES, OPPONENTS, RESULT, SCORE, SHOOT_OUT, STATUS,
    TEAM_SHOOT_OUT, WINNER,
};

/// The part that each column plays. Columns are numbered from 0.
#[derive(Debug)]
pub struct Columns {
    /// The home team first, or the winner, or the team that the user has named first.
    pub teams: [usize; 2],
    /// One for each team, one for both, or none.
    pub scores: Vec<usize>,
    /// Points beside goals. Either may be the score, so the two must agree.
    pub rival_scores: Vec<usize>,
    /// Scores that settle a level game, the last to be played first. Each has one column or two.
    pub tie_breaks: Vec<Vec<usize>>,
    /// Names the winner. In a list of winners and losers, it is the first of `teams`.
    pub winner: Option<usize>,
    /// Names a team, or is true, where `winner` is filled in for a drawn game.
    pub tie: Option<usize>,
    /// May give the outcome in words, such as `H` or `tie`, or hold anything else.
    pub result: Option<usize>,
    pub status: Option<usize>,
    pub notes: Vec<usize>,
    pub date: Option<usize>,
    /// Whether the user has named the score, and so said whose points come first.
    pub is_score_chosen: bool,
}

impl Columns {
    /// These teams and scores, with the other columns found by their headings.
    pub fn new(headings: &Headings, teams: [usize; 2], scores: &[usize]) -> Self {
        let mut columns = Self {
            teams,
            scores: scores.to_vec(),
            rival_scores: Vec::new(),
            tie_breaks: find_tie_breaks(headings, teams),
            winner: headings.one(WINNER).filter(|winner| !teams.contains(winner)),
            tie: headings.one(&["tie", "draw"]),
            result: headings.one(RESULT),
            status: headings.one(STATUS).or_else(|| headings.containing("status")),
            notes: headings.each(NOTES),
            date: headings.one(DATE),
            is_score_chosen: false,
        };
        if columns.result.is_none() {
            columns.result = columns.whole_score();
        }
        columns
    }

    /// The column that holds both teams' points, as in `2-1`.
    pub fn whole_score(&self) -> Option<usize> {
        match self.scores[..] {
            [column] => Some(column),
            _ => None,
        }
    }

    /// The column that is most likely to give the outcome in words.
    pub fn verdict(&self) -> Option<usize> {
        self.winner.or(self.result)
    }

    /// Whether this is a list of winners and losers.
    pub fn is_winner_first(&self) -> bool {
        self.winner == Some(self.teams[0])
    }

    /// Whether the away team stands left of the home team, so that a cell with the points of both
    /// could have either first.
    pub fn is_order_ambiguous(&self) -> bool {
        !self.is_score_chosen && self.teams[1] < self.teams[0]
    }

    /// Why the columns that the user has named may not mean what they would be read as.
    pub fn ambiguity(&self, cells: &[String]) -> Option<String> {
        let headings = Headings::new(cells);
        if self.is_winner_first()
            && headings.winner_and_loser().is_none()
            && let Some(score) = headings.one(SCORE)
        {
            return Some(format!(
                "the first team may be the winner, or {:?} may tell who won; \
                 head the teams Winner and Loser, or add that column to --columns",
                cells[score]
            ));
        }
        if let Some(score) = self.whole_score()
            && headings.each(LOSER).contains(&score)
        {
            let message = "the third of --columns is read as the score or the winner, and cannot be the loser";
            return Some(message.to_owned());
        }
        None
    }

    /// The columns that decide the games, for the user to check.
    pub fn describe(&self, headings: &[String]) -> String {
        let teams_role = if self.is_winner_first() { "winner and loser" } else { "teams" };
        let mut results: Vec<usize> = [self.winner, self.result].into_iter().flatten().collect();
        results.retain(|column| !self.teams.contains(column) && !self.scores.contains(column));
        let tie_breaks = self.tie_breaks.concat();

        let roles: [(&str, &[usize]); 5] = [
            (teams_role, &self.teams),
            ("score", &self.scores),
            ("result", &results),
            ("tie-break", &tie_breaks),
            ("status", self.status.as_slice()),
        ];
        let mut parts = Vec::new();
        for (role, columns) in roles {
            if !columns.is_empty() {
                parts.push(format!("{role} {}", list_columns(columns, headings)));
            }
        }
        parts.join(", ")
    }
}

fn find_tie_breaks(headings: &Headings, teams: [usize; 2]) -> Vec<Vec<usize>> {
    let mut tie_breaks = Vec::new();
    if let Some(mut shoot_out) = headings.pair(TEAM_SHOOT_OUT, OPPONENTS) {
        // The user may have named the away team first.
        if headings.opponents() == Some([teams[1], teams[0]]) {
            shoot_out.reverse();
        }
        tie_breaks.push(shoot_out.to_vec());
    }
    for choices in [SHOOT_OUT, EXTRA_TIME] {
        if let Some(column) = headings.one(choices) {
            tie_breaks.push(vec![column]);
        }
    }
    tie_breaks
}

/// Names each column by its heading, or by its number from 1 if it has none: `"Home" and 3`.
fn list_columns(columns: &[usize], headings: &[String]) -> String {
    let mut names = Vec::new();
    for &column in columns {
        names.push(match headings[column].as_str() {
            "" => (column + 1).to_string(),
            heading => format!("{heading:?}"),
        });
    }
    names.join(" and ")
}
