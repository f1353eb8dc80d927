//! Which columns hold the teams, and which say how the game ended.

use super::headings::{
    DATE, Headings, LOSER, NOTES, NUMBERS, OPPONENTS, REPEATED_SCORE, RESULT, SCORE, STATUS, TEAM,
    TEAM_POINTS, TEAM_SCORE, TEAM_SHOOT_OUT, TIE_BREAKS, WHITE_BLACK, WINNER, WINNER_LOSER,
};

/// The value of `--columns`: two teams, and then any scores or the winner.
pub struct Choice<'a> {
    /// Headings, or numbers from 1.
    pub names: Vec<&'a str>,
}

impl<'a> Choice<'a> {
    pub fn parse(value: &'a str) -> Result<Self, String> {
        let names: Vec<&str> = value.split(',').map(str::trim).collect();
        let is_distinct = (1..names.len()).all(|index| !names[..index].contains(&names[index]));
        if !(2..=4).contains(&names.len()) || !is_distinct {
            return Err(
                "--columns takes WINNER,LOSER or TEAM,TEAM,SCORE or TEAM,TEAM,SCORE,SCORE".into()
            );
        }
        Ok(Self { names })
    }

    pub fn is_numbered(&self) -> bool {
        self.names.iter().all(|name| name.parse::<usize>().is_ok())
    }

    /// Whether it names more than the teams.
    pub fn has_result(&self) -> bool {
        self.names.len() > 2
    }
}

/// Numbered from 0.
pub struct Columns {
    pub teams: [usize; 2],
    /// One for each team, one for both, or none.
    pub scores: Vec<usize>,
    /// Points beside goals. Either may be the score, so the two must agree.
    pub rival_scores: Vec<usize>,
    /// Scores that settle a level game, the last to be played first.
    pub tie_breaks: Vec<Vec<usize>>,
    /// The first of `teams` in a list of winners and losers.
    pub winner: Option<usize>,
    /// Names a team, or is true, where `winner` is filled in for a drawn game.
    pub tie: Option<usize>,
    /// May give the outcome in words, such as `H` or `tie`, or hold anything else.
    pub result: Option<usize>,
    pub status: Option<usize>,
    pub notes: Vec<usize>,
    pub date: Option<usize>,
    /// Whether the user has named the score, and so said whose points come first.
    pub is_chosen: bool,
}

impl Columns {
    /// `None` unless `cells` are headings that leave no doubt.
    pub fn find(cells: &[String], choice: Option<&Choice>) -> Option<Self> {
        let headings = Headings::new(cells);
        let known = Self::by_headings(&headings);
        let Some(choice) = choice else { return known };
        let named: Vec<usize> =
            choice.names.iter().map(|name| column_named(cells, name)).collect::<Option<_>>()?;
        let (&teams, scores) = named.split_first_chunk()?;
        let mut columns = Self::new(&headings, teams, scores);

        if !scores.is_empty() {
            columns.is_chosen = true;
            columns.result = columns.score();
            // Another score than the final one, such as that at half-time, stands alone.
            let final_scores =
                known.map_or(Vec::from_iter(headings.one(SCORE)), |known| known.scores);
            if !final_scores.iter().all(|score| scores.contains(score)) {
                columns.tie_breaks.clear();
                columns.winner = None;
            }
        } else if let Some(known) = known
            && !known.is_winner_first()
            && known.teams.iter().all(|team| teams.contains(team))
        {
            columns = known;
        } else if columns.winner.is_none() || headings.pair(TEAM, &[WINNER_LOSER]).is_some() {
            // Two names are the winner and the loser, since the headings do not tell otherwise.
            columns.winner = Some(teams[0]);
        }
        // The user has looked at the columns, and has not named the notes.
        columns.notes.clear();
        Some(columns)
    }

    /// Why the columns that the user has named may not mean what they would be read as.
    pub fn doubt(&self, cells: &[String]) -> Option<String> {
        let headings = Headings::new(cells);
        if self.is_winner_first()
            && headings.pair(TEAM, &[WINNER_LOSER]).is_none()
            && let Some(score) = headings.one(SCORE)
        {
            return Some(format!(
                "the first team may be the winner, or {:?} may tell who won; head the teams Winner and Loser, \
                 or add that column to --columns",
                cells[score]
            ));
        }
        if self.score().is_some_and(|score| headings.each(LOSER).contains(&score)) {
            return Some("the third of --columns is read as the score or the winner, and cannot be the loser".into());
        }
        None
    }

    /// The columns that decide the games, for the user to check.
    pub fn describe(&self, headings: &[String]) -> String {
        let list = |columns: &[usize]| {
            let name = |&column: &usize| match headings[column].as_str() {
                "" => (column + 1).to_string(),
                heading => format!("{heading:?}"),
            };
            columns.iter().map(name).collect::<Vec<_>>().join(" and ")
        };
        let role = if self.is_winner_first() { "winner and loser" } else { "teams" };
        let mut parts = vec![format!("{role} {}", list(&self.teams))];
        let mut results: Vec<usize> = [self.winner, self.result].into_iter().flatten().collect();
        results.retain(|column| !self.teams.contains(column) && !self.scores.contains(column));
        for (role, columns) in [
            ("score", self.scores.clone()),
            ("result", results),
            ("tie-break", self.tie_breaks.concat()),
            ("status", Vec::from_iter(self.status)),
        ] {
            if !columns.is_empty() {
                parts.push(format!("{role} {}", list(&columns)));
            }
        }
        parts.join(", ")
    }

    /// Whether the away team stands left of the home team, so that a cell with the points of both
    /// could have either first.
    pub fn is_order_open(&self) -> bool {
        !self.is_chosen && self.teams[1] < self.teams[0]
    }

    /// The column that holds both teams' points.
    pub fn score(&self) -> Option<usize> {
        self.scores.first().copied().filter(|_| self.scores.len() == 1)
    }

    pub fn is_winner_first(&self) -> bool {
        self.winner == Some(self.teams[0])
    }

    fn by_headings(headings: &Headings) -> Option<Self> {
        // Chess players go before their clubs, and a table of pairings heads both of them alike.
        let players = headings.pair("*", &[WHITE_BLACK]);
        let opponents = players
            .or_else(|| headings.pair(TEAM, &OPPONENTS))
            .or_else(|| headings.repeated("name team", [0, 1]));
        // Beside both sides, a winner is only the verdict.
        let winners = headings
            .pair(TEAM, &[WINNER_LOSER])
            .filter(|_| opponents.and(headings.one(WINNER)).is_none());
        let score = Vec::from_iter(
            headings.one(SCORE).or(headings.one(RESULT).filter(|_| players.is_some())),
        );
        // Beside a result, a chess player's points are those of the tournament so far.
        if let Some(teams) =
            players.or(headings.pair(TEAM, &[WHITE_BLACK])).filter(|_| !score.is_empty())
        {
            return Some(Self::new(headings, teams, &score));
        }
        if let Some(teams) = opponents
            && let Some(mut scores) = headings.pair(TEAM_SCORE, &OPPONENTS)
        {
            // Numbered scores go with teams that are not numbered from left to right.
            if Some(scores) == headings.pair(TEAM_SCORE, &[NUMBERS])
                && opponents != headings.pair(TEAM, &[NUMBERS])
                && teams[0] > teams[1]
            {
                scores.reverse();
            }
            let points = headings
                .pair(TEAM_POINTS, &OPPONENTS)
                .filter(|_| Some(scores) == headings.pair("*goals", &OPPONENTS));
            return Some(Self {
                rival_scores: points.map_or(Vec::new(), Vec::from),
                ..Self::new(headings, teams, &scores)
            });
        }
        // Under `Winner/tie` and `Loser/tie`, only the points tell a win from a draw.
        if let Some(teams) = headings.pair("*tie", &[WINNER_LOSER]) {
            let scores =
                headings.pair(TEAM_SCORE, &[WINNER_LOSER]).or(headings.repeated("pts", teams))?;
            return Some(Self::new(headings, teams, &scores));
        }
        if let Some(teams) = winners {
            let scores = headings.repeated("pts", teams).map_or(score, Vec::from);
            return Some(Self { winner: Some(teams[0]), ..Self::new(headings, teams, &scores) });
        }
        let repeated = headings
            .repeated(REPEATED_SCORE, opponents?)
            .filter(|it| score.iter().all(|one| it.contains(one)));
        let columns = Self::new(headings, opponents?, &repeated.map_or(score, Vec::from));
        (!columns.scores.is_empty() || columns.winner.or(columns.result).is_some())
            .then_some(columns)
    }

    fn new(headings: &Headings, teams: [usize; 2], scores: &[usize]) -> Self {
        let mut shoot_out = headings.pair(TEAM_SHOOT_OUT, &OPPONENTS).map(Vec::from);
        // The user may have named the away team first.
        if let Some(shoot_out) = &mut shoot_out
            && headings.pair(TEAM, &OPPONENTS) == Some([teams[1], teams[0]])
        {
            shoot_out.reverse();
        }
        let tie_breaks = TIE_BREAKS.iter().filter_map(|it| Some(vec![headings.one(it)?]));
        Self {
            teams,
            scores: scores.to_vec(),
            rival_scores: Vec::new(),
            tie_breaks: shoot_out.into_iter().chain(tie_breaks).collect(),
            winner: headings.one(WINNER).filter(|it| !teams.contains(it)),
            tie: headings.one("tie draw"),
            result: headings.one(RESULT).or(scores.first().copied().filter(|_| scores.len() == 1)),
            status: headings.one(STATUS).or_else(|| headings.containing("status")),
            notes: headings.each(NOTES),
            date: headings.one(DATE),
            is_chosen: false,
        }
    }
}

/// `name` is a heading, or a number from 1.
fn column_named(cells: &[String], name: &str) -> Option<usize> {
    let mut found = (0..cells.len()).filter(|&it| cells[it].to_lowercase() == name.to_lowercase());
    match name.parse::<usize>() {
        Ok(number) => number.checked_sub(1).filter(|&it| it < cells.len()),
        Err(_) => found.next().filter(|_| found.next().is_none()),
    }
}
