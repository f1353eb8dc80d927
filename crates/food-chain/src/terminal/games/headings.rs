//! The headings that exports use, and the search for them in a row.
//!
//! Each list is normalised, and has the most telling heading first. In a pattern, `*` stands for
//! the word that tells one team's columns from the other's: `*team` matches `HomeTeam`.

pub type Words = &'static [&'static str];

/// The words that mark the first team's columns, and those that mark the second's.
#[derive(Clone, Copy, Debug)]
pub struct Sides {
    pub first: Words,
    pub second: Words,
}

pub const HOME_AWAY: Sides = Sides {
    first: &["home", "host", "heim", "local", "h"],
    second: &["away", "visitor", "visiting", "visitante", "guest", "gast", "road", "a", "v"],
};
pub const WHITE_BLACK: Sides =
    Sides { first: &["white", "weiß", "weiss"], second: &["black", "schwarz"] };
pub const NUMBERS: Sides = Sides { first: &["1", "one"], second: &["2", "two"] };
const LETTERS: Sides = Sides { first: &["a"], second: &["b"] };
pub const OPPONENTS: &[Sides] = &[HOME_AWAY, NUMBERS, LETTERS, WHITE_BLACK];
pub const WINNER_LOSER: Sides = Sides {
    first: &["winner", "winning", "won", "sieger", "w"],
    second: &["loser", "losing", "lost", "verlierer", "l"],
};

#[rustfmt::skip]
pub const TEAM: Words = &[
    "*team", "team*", "*teamname", "team*name", "*", "*name", "*neutral", "*player", "player*",
    "*playername", "player*name", "*club", "club*", "*clubname", "*mannschaft", "mannschaft*",
    "*teamid", "*id",
];
#[rustfmt::skip]
pub const TEAM_SCORE: Words = &[
    "ft*g", "*score", "score*", "*teamscore", "team*score", "player*score", "*sets", "sets*",
    "*goals", "goals*", "*teamgoals", "team*goals", "*clubgoals", "*teamgoalcount", "*points",
    "*pts", "*g", "points*", "pts*", "*teampoints", "team*points", "*runs", "*tore", "tore*",
    "satzpunkte*", "prob*outcome",
];
/// Points may be the score, or those of the table, or those of all rallies.
pub const TEAM_POINTS: Words =
    &["*points", "*pts", "points*", "pts*", "*teampoints", "team*points"];
#[rustfmt::skip]
pub const TEAM_SHOOT_OUT: Words = &[
    "*shootout", "*shootoutscore", "*penaltyscore", "*penalty", "*penalties", "*pens", "pens*",
    "*scoreet",
];
/// These head two columns alike, one for each team.
pub const REPEATED_SCORE: Words = &["score", "goals", "g", "pts", "points", "runs", "r", "tore"];
#[rustfmt::skip]
pub const SCORE: Words = &[
    "ft", "fulltime", "ftscore", "finalscore", "score", "result", "results", "ergebnis", "erg",
    "endstand", "resultat", "résultat", "res",
];
pub const SHOOT_OUT: Words =
    &["p", "pen", "pens", "penalties", "scorepenalties", "shootout", "penaltyshootout", "pso"];
pub const EXTRA_TIME: Words = &["et", "aet", "extratime"];
#[rustfmt::skip]
pub const WINNER: Words = &[
    "winner", "winnername", "winningteam", "winnerteam", "winningplayer", "matchwinner", "wonby",
    "victor", "sieger", "gewinner",
];
pub const LOSER: Words =
    &["loser", "losername", "losingteam", "loserteam", "losingplayer", "lostby", "verlierer"];
pub const RESULT: Words =
    &["ftr", "result", "results", "res", "erg", "matchresult", "outcome", "winconditions"];
pub const STATUS: Words =
    &["status", "matchstatus", "gamestatus", "statusshort", "matchstate", "gamestate"];
pub const NOTES: Words =
    &["note", "notes", "remark", "remarks", "comment", "comments", "bemerkung", "anmerkung"];
pub const DATE: Words = &["date", "matchdate", "gamedate", "gameday", "datetime", "datum"];

/// The heading in lower case, without spaces or punctuation.
pub fn normalise(heading: &str) -> String {
    // The sign in `∑FT`, an aggregate, is all that tells it from `FT`.
    let heading = heading.to_lowercase().replace('∑', "sum");
    heading.replace(|character: char| !character.is_alphanumeric(), "")
}

/// A row of normalised headings.
#[derive(Debug)]
pub struct Headings(Vec<String>);

/// A column whose heading matches one of a list of patterns.
#[derive(Clone, Copy, Debug)]
struct Match {
    /// The pattern's index in its list, so a lower rank is more telling.
    rank: usize,
    column: usize,
}

impl Headings {
    pub fn new(cells: &[String]) -> Self {
        Self(cells.iter().map(|cell| normalise(cell)).collect())
    }

    /// Whether some column is that of a score or of a winner.
    pub fn has_result(&self) -> bool {
        self.winner_and_loser().is_some() || self.one(SCORE).is_some() || self.one(WINNER).is_some()
    }

    /// The columns of two teams such as `Home` and `Away`.
    pub fn opponents(&self) -> Option<[usize; 2]> {
        self.pair(TEAM, OPPONENTS)
    }

    /// The columns of two teams such as `Winner` and `Loser`.
    pub fn winner_and_loser(&self) -> Option<[usize; 2]> {
        self.pair(TEAM, &[WINNER_LOSER])
    }

    /// The column with the first of `choices` that any has, unless two have it.
    pub fn one(&self, choices: &[&str]) -> Option<usize> {
        for &choice in choices {
            match self.columns_where(|heading| heading == choice)[..] {
                [] => {}
                [column] => return Some(column),
                _ => return None,
            }
        }
        None
    }

    /// The one column whose heading has `word` in it.
    pub fn containing(&self, word: &str) -> Option<usize> {
        match self.columns_where(|heading| heading.contains(word))[..] {
            [column] => Some(column),
            _ => None,
        }
    }

    /// The columns that have any of `choices`.
    pub fn each(&self, choices: &[&str]) -> Vec<usize> {
        self.columns_where(|heading| choices.contains(&heading))
    }

    /// A column for each team. Of the `sides` that have both, the one is taken whose first column
    /// matches the most telling of `patterns`.
    pub fn pair(&self, patterns: &[&str], sides: &[Sides]) -> Option<[usize; 2]> {
        let mut pairs = Vec::new();
        for side in sides {
            if let Some(first) = self.best_match(patterns, side.first)
                && let Some(second) = self.best_match(patterns, side.second)
            {
                pairs.push((first, second));
            }
        }
        let (first, second) = pairs.into_iter().min_by_key(|(first, _)| first.rank)?;
        Some([first.column, second.column])
    }

    /// Two columns with one heading, which go with the `teams` from left to right. Data frames
    /// number the second, as in `PTS.1`.
    pub fn repeated(&self, choices: &[&str], teams: [usize; 2]) -> Option<[usize; 2]> {
        for choice in choices {
            let is_choice = |heading: &str| matches!(heading.strip_prefix(choice), Some("" | "1"));
            if let [left, right] = self.columns_where(is_choice)[..] {
                return Some(if teams[0] < teams[1] { [left, right] } else { [right, left] });
            }
        }
        None
    }

    /// The first of `patterns` that, with one of `words` for its `*`, heads exactly one column.
    fn best_match(&self, patterns: &[&str], words: &[&str]) -> Option<Match> {
        // Most rows that are tried have none of the words, so they return early.
        let is_present = |word: &&str| self.0.iter().any(|heading| heading.contains(word));
        let words: Vec<&str> = words.iter().copied().filter(is_present).collect();
        if words.is_empty() {
            return None;
        }

        for (rank, &pattern) in patterns.iter().enumerate() {
            for word in &words {
                // A lone letter heads a column of odds or of a league table.
                if pattern == "*" && word.len() == 1 {
                    continue;
                }
                if let Some(column) = self.one(&[&pattern.replace('*', word)]) {
                    return Some(Match { rank, column });
                }
            }
        }
        None
    }

    fn columns_where(&self, is_wanted: impl Fn(&str) -> bool) -> Vec<usize> {
        (0..self.0.len()).filter(|&column| is_wanted(&self.0[column])).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn headings(line: &str) -> Headings {
        Headings::new(&line.split(',').map(str::to_owned).collect::<Vec<_>>())
    }

    #[test]
    fn a_heading_that_two_columns_have_is_no_match() {
        assert_eq!(headings("Result,F.T.").one(SCORE), Some(1));
        assert_eq!(headings("Result,FT,FT").one(SCORE), None);
    }

    #[test]
    fn the_home_team_comes_first_wherever_it_stands() {
        assert_eq!(headings("away_team,Date,HomeTeam").opponents(), Some([2, 0]));
        assert_eq!(headings("H,D,A").opponents(), None);
    }

    #[test]
    fn repeated_columns_follow_the_order_of_the_teams() {
        let headings = headings("Visitor,PTS,Home,PTS.1");
        assert_eq!(headings.repeated(&["pts"], [2, 0]), Some([3, 1]));
    }
}
