//! The reasons behind an answer, in a fan's words.

use graph_core::{Digraph, Obstacle};

use super::results::{Results, links};

/// The game behind each link, one a line.
pub fn games(results: &Results, chain: &[usize]) -> String {
    links(chain).map(|(winner, loser)| results.game(winner, loser)).collect::<Vec<_>>().join("\n")
}

/// Why a league that has no chain has none.
pub fn no_chain(results: &Results, wins: &Digraph) -> String {
    let teams = |teams: &[usize]| results.mention(teams);
    let reason = match wins.cycle_obstacle() {
        Some(Obstacle::Source(team)) => format!("{} is unbeaten", teams(&[team])),
        Some(Obstacle::ClosedGroup(group)) if group.len() == 1 => {
            format!("{} beat nobody", teams(&group))
        }
        Some(Obstacle::ClosedGroup(group)) => {
            format!("{} beat nobody outside their group", teams(&group))
        }
        Some(Obstacle::TooFewSuccessors { vertices, successors }) => format!(
            "{} need {} different opponents, but between them beat only {}",
            teams(&vertices),
            vertices.len(),
            teams(&successors)
        ),
        Some(Obstacle::Cut { vertices, groups }) => format!(
            "without {}, the others fall into {groups} groups with no wins between them",
            teams(&vertices)
        ),
        _ => "an exhaustive search ruled out every order of the teams".to_owned(),
    };
    format!("no chain: {reason}")
}
