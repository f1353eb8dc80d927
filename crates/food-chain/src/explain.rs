//! The reasons behind an answer, in a fan's words.

use graph_core::{Digraph, League, Obstacle};

/// The game behind each link, one a line.
pub fn links(league: &League, chain: &[usize]) -> String {
    let link = |(&winner, &loser): (&usize, &usize)| {
        let (w, l) = (winner + 1, loser + 1);
        if league.won_at_home(winner, loser) {
            format!("team {w} beat team {l} at home (row {w}, column {l} is W)")
        } else {
            format!("team {w} beat team {l} away (row {l}, column {w} is L)")
        }
    };
    chain.iter().zip(chain.iter().cycle().skip(1)).map(link).collect::<Vec<_>>().join("\n")
}

/// Why a league that has no chain has none.
pub fn no_chain(wins: &Digraph) -> String {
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

fn teams(teams: &[usize]) -> String {
    let numbers: Vec<String> = teams.iter().map(|team| (team + 1).to_string()).collect();
    format!("team{} {}", if teams.len() == 1 { "" } else { "s" }, numbers.join(", "))
}
