//! A league's results as the user gave them, so that a chain can be described in the same terms.

use graph_core::{BuildError, Digraph, League, cli};

use super::games::Season;

#[derive(Debug)]
pub enum Results {
    /// Teams go by their numbers.
    Table(League),
    /// Teams go by their names.
    Games(Season),
}

impl Results {
    /// Who beat whom.
    pub fn wins(&self) -> Result<Digraph, BuildError> {
        match self {
            Self::Table(league) => Ok(league.wins()),
            Self::Games(season) => {
                Digraph::from_arcs(season.teams.len(), season.wins.keys().copied())
            }
        }
    }

    pub fn name(&self, team: usize) -> String {
        match self {
            Self::Table(_) => (team + 1).to_string(),
            Self::Games(season) => season.teams[team].clone(),
        }
    }

    /// The answer: numbers on one line, or a name on each line.
    pub fn format_chain(&self, chain: &[usize]) -> String {
        match self {
            Self::Table(_) => cli::numbered_from_one(chain),
            Self::Games(_) => self.join_names(chain, "\n"),
        }
    }

    /// Some teams as a sentence names them: `teams 1, 2` or `Ajax, Bern`.
    pub fn mention(&self, teams: &[usize]) -> String {
        let names = self.join_names(teams, ", ");
        match self {
            Self::Table(_) if teams.len() == 1 => format!("team {names}"),
            Self::Table(_) => format!("teams {names}"),
            Self::Games(_) => names,
        }
    }

    /// The score of a win, with the winner's points first. A table has no scores.
    pub fn score(&self, winner: usize, loser: usize) -> Option<String> {
        let Self::Games(season) = self else { return None };
        let [first, second] = season.wins[&(winner, loser)].points?;
        Some(format!("{}-{}", first.max(second), first.min(second)))
    }

    fn join_names(&self, teams: &[usize], separator: &str) -> String {
        let names: Vec<String> = teams.iter().map(|&team| self.name(team)).collect();
        names.join(separator)
    }
}

/// Each winner in a chain with its loser. The last team beat the first.
pub fn links(chain: &[usize]) -> impl Iterator<Item = (usize, usize)> {
    (0..chain.len()).map(|index| (chain[index], chain[(index + 1) % chain.len()]))
}
