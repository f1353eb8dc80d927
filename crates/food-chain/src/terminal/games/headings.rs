//! The headings that exports use. Each list is in lower case without punctuation, the most telling
//! first, and `*` stands for the word that tells one team's columns from the other's.

/// The words for the first team, and those for the second.
pub type Sides = [&'static str; 2];

pub const HOME_AWAY: Sides =
    ["home host heim local h", "away visitor visiting visitante guest gast road a v"];
pub const WHITE_BLACK: Sides = ["white weiß weiss", "black schwarz"];
pub const NUMBERS: Sides = ["1 one", "2 two"];
pub const OPPONENTS: [Sides; 4] = [HOME_AWAY, NUMBERS, ["a", "b"], WHITE_BLACK];
pub const WINNER_LOSER: Sides = ["winner winning won sieger w", "loser losing lost verlierer l"];

pub const TEAM: &str = "*team team* *teamname team*name * *name *neutral *player player* *playername player*name *club club* *clubname *mannschaft mannschaft* *teamid *id";
pub const TEAM_SCORE: &str = "ft*g *score score* *teamscore team*score player*score *sets sets* *goals goals* *teamgoals team*goals *clubgoals *teamgoalcount *points *pts *g points* pts* *teampoints team*points *runs *tore tore* satzpunkte* prob*outcome";
/// Points may be the score, or those of the table, or those of all rallies.
pub const TEAM_POINTS: &str = "*points *pts points* pts* *teampoints team*points";
pub const TEAM_SHOOT_OUT: &str =
    "*shootout *shootoutscore *penaltyscore *penalty *penalties *pens pens* *scoreet";
/// These head two columns alike, one for each team.
pub const REPEATED_SCORE: &str = "score goals g pts points runs r tore";
pub const SCORE: &str =
    "ft fulltime ftscore finalscore score result results ergebnis erg endstand resultat res";
pub const TIE_BREAKS: [&str; 2] =
    ["p pen pens penalties scorepenalties shootout penaltyshootout pso", "et aet extratime"];
pub const WINNER: &str = "winner winnername winningteam winnerteam winningplayer matchwinner wonby victor sieger gewinner";
pub const LOSER: &str = "loser losername losingteam loserteam losingplayer lostby verlierer";
pub const RESULT: &str = "ftr result results res erg matchresult outcome winconditions";
pub const STATUS: &str = "status matchstatus gamestatus statusshort matchstate gamestate";
pub const NOTES: &str = "note notes remark remarks comment comments bemerkung anmerkung";
pub const DATE: &str = "date matchdate gamedate gameday datetime datum";

/// The sign in `∑FT`, an aggregate, is all that tells it from `FT`.
pub fn plain(heading: &str) -> String {
    heading.to_lowercase().replace('∑', "sum").replace(|it: char| !it.is_alphanumeric(), "")
}

/// Whether some cell is the heading of a score or of a winner.
pub fn tell_a_result(cells: &[String]) -> bool {
    let headings = Headings::new(cells);
    headings.pair(TEAM, &[WINNER_LOSER]).is_some()
        || [SCORE, WINNER].iter().any(|choices| headings.one(choices).is_some())
}

pub struct Headings(Vec<String>);

impl Headings {
    pub fn new(cells: &[String]) -> Self {
        Self(cells.iter().map(|it| plain(it)).collect())
    }

    /// The column with the first of `choices` that any has, unless two have it.
    pub fn one(&self, choices: &str) -> Option<usize> {
        let found = choices
            .split(' ')
            .map(|choice| self.all(|it| it == choice))
            .find(|it| !it.is_empty())?;
        <[usize; 1]>::try_from(found).ok().map(|[it]| it)
    }

    /// The one column whose heading has `word` in it.
    pub fn containing(&self, word: &str) -> Option<usize> {
        match self.all(|heading| heading.contains(word))[..] {
            [column] => Some(column),
            _ => None,
        }
    }

    /// The columns that have any of `choices`.
    pub fn each(&self, choices: &str) -> Vec<usize> {
        self.all(|heading| choices.split(' ').any(|choice| choice == heading))
    }

    /// A column for each team, by the most telling of `patterns`.
    pub fn pair(&self, patterns: &str, sides: &[Sides]) -> Option<[usize; 2]> {
        let ranked = |words: &str| {
            // Most rows that are tried have none of the words, and are done with here.
            let words = Vec::from_iter(
                words.split(' ').filter(|word| self.0.iter().any(|it| it.contains(word))),
            );
            if words.is_empty() {
                return None;
            }
            patterns.split(' ').enumerate().find_map(|(rank, pattern)| {
                let (before, after) = pattern.split_once('*')?;
                // A lone letter heads a column of odds or of a league table.
                let mut words = words.iter().filter(|it| it.len() > 1 || pattern != "*");
                let column = words.find_map(|word| self.one(&[before, word, after].concat()))?;
                Some((rank, column))
            })
        };
        let pairs = sides.iter().filter_map(|[first, second]| ranked(first).zip(ranked(second)));
        pairs.min_by_key(|((rank, _), _)| *rank).map(|((_, first), (_, second))| [first, second])
    }

    /// Two columns with one heading, which go with the `teams` from left to right. Data frames
    /// number the second, as in `PTS.1`.
    pub fn repeated(&self, choices: &str, teams: [usize; 2]) -> Option<[usize; 2]> {
        let twice = |choice| {
            self.all(|it| matches!(it.strip_prefix(choice), Some("" | "1"))).try_into().ok()
        };
        let [left, right]: [usize; 2] = choices.split(' ').find_map(twice)?;
        Some(if teams[0] < teams[1] { [left, right] } else { [right, left] })
    }

    fn all(&self, is_wanted: impl Fn(&str) -> bool) -> Vec<usize> {
        (0..self.0.len()).filter(|&it| is_wanted(&self.0[it])).collect()
    }
}
