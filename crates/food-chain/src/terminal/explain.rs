//! What `--explain` prints: the reasons behind an answer, in a fan's words.

use graph_core::{Digraph, Obstacle};

use super::results::{Results, links};

/// The game behind each link, one a line.
pub fn chain(results: &Results, chain: &[usize]) -> String {
    let lines: Vec<String> =
        links(chain).map(|(winner, loser)| describe_win(results, winner, loser)).collect();
    lines.join("\n")
}

/// The game behind one link, and where it is written.
fn describe_win(results: &Results, winner: usize, loser: usize) -> String {
    let winner_name = results.name(winner);
    let loser_name = results.name(loser);
    match results {
        Results::Table(league) if league.won_at_home(winner, loser) => format!(
            "team {winner_name} beat team {loser_name} at home \
             (row {winner_name}, column {loser_name} is W)"
        ),
        Results::Table(_) => format!(
            "team {winner_name} beat team {loser_name} away \
             (row {loser_name}, column {winner_name} is L)"
        ),
        Results::Games(season) => {
            let game = &season.wins[&(winner, loser)];
            let mut sentence = format!("{winner_name} beat {loser_name}");
            if let Some(score) = results.score(winner, loser) {
                sentence += &format!(" {score}");
            }
            if let Some(date) = &game.date {
                sentence += &format!(" on {date}");
            }

            let line = game.line;
            match game.points {
                // The list has this score the other way round, so quote it as it stands there.
                Some([first, second]) if first < second => {
                    format!("{sentence} (line {line} has {first}-{second})")
                }
                _ => format!("{sentence} (line {line})"),
            }
        }
    }
}

/// Why a league that has no chain has none.
pub fn no_chain(results: &Results, wins: &Digraph) -> String {
    let reason = match wins.cycle_obstacle() {
        Some(Obstacle::Source(team)) => format!("{} is unbeaten", results.mention(&[team])),
        Some(Obstacle::ClosedGroup(group)) if group.len() == 1 => {
            format!("{} beat nobody", results.mention(&group))
        }
        Some(Obstacle::ClosedGroup(group)) => {
            format!("{} beat nobody outside their group", results.mention(&group))
        }
        Some(Obstacle::TooFewSuccessors { vertices, successors }) => format!(
            "{} need {} different opponents, but between them beat only {}",
            results.mention(&vertices),
            vertices.len(),
            results.mention(&successors)
        ),
        Some(Obstacle::Cut { vertices, groups }) => format!(
            "without {}, the others fall into {groups} groups with no wins between them",
            results.mention(&vertices)
        ),
        _ => "an exhaustive search ruled out every order of the teams".to_owned(),
    };
    format!("no chain: {reason}")
}
