//! A league's results as the person gave them, in whose terms a chain is told.

use graph_core::League;

use super::games::Season;

pub enum Results {
    /// Teams go by their numbers.
    Table(League),
    Games(Season),
}

impl Results {
    pub fn name(&self, team: usize) -> String {
        match self {
            Self::Table(_) => (team + 1).to_string(),
            Self::Games(season) => season.teams[team].clone(),
        }
    }

    /// Some teams as a sentence names them.
    pub fn mention(&self, teams: &[usize]) -> String {
        let names = teams.iter().map(|&it| self.name(it)).collect::<Vec<_>>().join(", ");
        match self {
            Self::Table(_) => format!("team{} {names}", if teams.len() == 1 { "" } else { "s" }),
            Self::Games(_) => names,
        }
    }

    /// The winner's score first.
    pub fn score(&self, winner: usize, loser: usize) -> Option<String> {
        let Self::Games(season) = self else { return None };
        season.wins[&(winner, loser)].score.map(|[a, b]| format!("{}-{}", a.max(b), a.min(b)))
    }

    /// The game behind a link, and where it is written.
    pub fn game(&self, winner: usize, loser: usize) -> String {
        let (w, l) = (self.name(winner), self.name(loser));
        match self {
            Self::Table(league) if league.won_at_home(winner, loser) => {
                format!("team {w} beat team {l} at home (row {w}, column {l} is W)")
            }
            Self::Table(_) => format!("team {w} beat team {l} away (row {l}, column {w} is L)"),
            Self::Games(season) => {
                let game = &season.wins[&(winner, loser)];
                let score =
                    self.score(winner, loser).map(|it| format!(" {it}")).unwrap_or_default();
                let date = game.date.as_ref().map(|it| format!(" on {it}")).unwrap_or_default();
                let reversed =
                    game.score.filter(|[a, b]| a < b).map(|[a, b]| format!(" has {a}-{b}"));
                format!(
                    "{w} beat {l}{score}{date} (line {}{})",
                    game.line,
                    reversed.unwrap_or_default()
                )
            }
        }
    }
}

/// Each winner in a chain with its loser.
pub fn links(chain: &[usize]) -> impl Iterator<Item = (usize, usize)> {
    chain.iter().copied().zip(chain.iter().copied().cycle().skip(1))
}
