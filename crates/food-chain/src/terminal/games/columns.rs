//! Which columns hold the teams, the score and the date.

/// Headings in lower case without spaces or punctuation, the most telling first.
const FIRST_TEAM: &str = "hometeam teamhome hometeamname team1 teama home host";
const SECOND_TEAM: &str =
    "awayteam teamaway awayteamname team2 teamb away visitorteam visitingteam visitor guest";
const FIRST_SCORE: &str = "fthg homescore scorehome hometeamscore homegoals homepoints homepts score1 team1score goals1 scorea hg";
const SECOND_SCORE: &str = "ftag awayscore scoreaway awayteamscore awaygoals awaypoints awaypts visitorscore score2 team2score goals2 scoreb ag";
const WHOLE_SCORE: &str = "ft fulltime ftscore finalscore score result";
const DATE: &str = "date matchdate gamedate gameday datetime";

/// Numbered from 0.
pub struct Columns {
    pub teams: [usize; 2],
    pub is_winner_first: bool,
    /// One for each team, or one for both. With the winner first there may be none.
    pub scores: Vec<usize>,
    pub date: Option<usize>,
}

fn plain(heading: &str) -> String {
    heading.to_lowercase().replace(|it: char| !it.is_alphanumeric(), "")
}

/// The columns with the first of `choices` that any has.
fn headed(headings: &[String], choices: &str) -> Vec<usize> {
    let with = |choice: &str| {
        (0..headings.len()).filter(|&it| plain(&headings[it]) == plain(choice)).collect::<Vec<_>>()
    };
    choices.split(' ').map(with).find(|it| !it.is_empty()).unwrap_or_default()
}

impl Columns {
    /// `None` unless the headings are known, and leave no doubt.
    pub fn by_headings(headings: &[String]) -> Option<Self> {
        let one = |choices| <[usize; 1]>::try_from(headed(headings, choices)).ok().map(|[it]| it);
        let pair = |first, second| Some([one(first)?, one(second)?]);
        let (hosts, winners) = (pair(FIRST_TEAM, SECOND_TEAM), pair("winner", "loser"));
        // Beside a winner, a lone score may be written with the winner's points first.
        let (teams, is_winner_first, scores) =
            match (hosts, pair(FIRST_SCORE, SECOND_SCORE), winners) {
                (Some(teams), Some(scores), _) => (teams, false, scores.to_vec()),
                (.., Some(teams)) => (teams, true, Vec::from_iter(one(WHOLE_SCORE))),
                _ => (hosts?, false, vec![one(WHOLE_SCORE)?]),
            };
        Some(Self { teams, is_winner_first, scores, date: one(DATE) })
    }

    /// `names` are the two teams' columns and then any scores', each a heading or a number from 1.
    pub fn by_names(headings: &[String], names: &[&str]) -> Option<Self> {
        let find = |name: &&str| {
            let mut named = (0..headings.len())
                .filter(|&it| headings[it].to_lowercase() == name.to_lowercase());
            match name.parse::<usize>() {
                Ok(number) => number.checked_sub(1).filter(|&it| it < headings.len()),
                Err(_) => named.next().filter(|_| named.next().is_none()),
            }
        };
        let columns: Vec<usize> = names.iter().map(find).collect::<Option<_>>()?;
        let (&teams, scores) = columns.split_first_chunk()?;
        Some(Self {
            teams,
            is_winner_first: scores.is_empty(),
            scores: scores.to_vec(),
            date: headed(headings, DATE).first().copied(),
        })
    }
}
