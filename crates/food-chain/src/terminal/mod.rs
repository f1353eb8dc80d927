//! The solver as a person runs it: large leagues, lists of games, a time limit and explanations.

mod dot;
mod explain;
mod games;
mod results;

use std::io::Read;
use std::time::Duration;

use graph_core::cli::{self, Arguments, Failure};
use graph_core::{Digraph, Format, League, ReadError};

use self::games::{Season, limits};
use self::results::Results;
use crate::answer;

const FORMAT: Format = Format::new(b'W', b'L').with_tie(b'D').with_diagonal(b'-');
const MOST_TEAMS: usize = 1000;

pub const HELP: &str = "\
Finds the smallest chain of all teams in which each beat the next, and the last
beat the first. Prints it, or `No Solution`.

Usage: food-chain [OPTIONS] [FILE]
       food-chain [OPTIONS] --games FILE

Reads FILE, else standard input: a count N of at most 1000, then each team's home
results as a row of W (won), L (lost) and D (drawn), with - on the diagonal.

Options:
      --games               Read a CSV list of games instead, and print the teams by name
      --columns NAMES       Its columns, by heading or by number from 1: HOME,AWAY,SCORE or
                            HOME,AWAY,HOME_SCORE,AWAY_SCORE or HOME,AWAY,WINNER or WINNER,LOSER
      --explain             Tell on stderr the game behind each link, or why there is no chain
      --dot                 Print the chain for Graphviz
      --time-limit SECONDS  When to give up on a league of over 20 teams [default: 10]
  -h, --help                Print this help

Exit codes: 0 answered, 1 I/O failure, 2 input refused, 3 gave up.

Example:
  $ echo 3 -LW D-L DD- | food-chain
  1 3 2";

pub fn solve(mut arguments: Arguments) -> Result<String, Failure> {
    let time_limit = parse_seconds(arguments.value("--time-limit").as_deref().unwrap_or("10"))?;
    let columns = arguments.value("--columns");
    let is_list = arguments.flag("--games");
    let wants_reason = arguments.flag("--explain");
    let wants_dot = arguments.flag("--dot");

    let (wins, results) = if is_list {
        let bytes = arguments.first_bytes(limits::MOST_BYTES as u64 + 1)?;
        let season = read_games(&bytes, columns.as_deref());
        season.map_err(|message| Failure::Refused(limits::shortened(&message)))?
    } else if columns.is_some() {
        return Err(Failure::Refused("--columns needs --games".into()));
    } else {
        read_table(arguments)?
    };
    let Ok(chain) = wins.smallest_hamiltonian_cycle(time_limit) else {
        let seconds = time_limit.as_secs_f64();
        return Err(Failure::GaveUp(format!(
            "gave up after {seconds} s with no proof; raise --time-limit"
        )));
    };

    if let (None, Results::Games(season)) = (&chain, &results) {
        tell_each(&season.warnings_of_like_names());
    }
    if wants_reason {
        cli::tell(&match &chain {
            Some(chain) => explain::games(&results, chain),
            None => explain::no_chain(&results, &wins),
        });
    }
    Ok(match chain {
        _ if wants_dot => dot::graph(&results, chain.as_deref()),
        Some(chain) if is_list => {
            chain.iter().map(|&team| results.name(team)).collect::<Vec<_>>().join("\n")
        }
        _ => answer(chain),
    })
}

fn tell_each(messages: &[String]) {
    for message in messages {
        cli::tell(&limits::shortened(message));
    }
}

fn read_table(arguments: Arguments) -> Result<(Digraph, Results), Failure> {
    let mut start = Vec::new();
    let league = arguments.read(|input| {
        start.resize(1 << 12, 0);
        let length = input.read(&mut start).map_err(ReadError::Io)?;
        start.truncate(length);
        League::read(start.chain(input), FORMAT.with_row_limit(MOST_TEAMS))
    });
    match league {
        Err(Failure::Refused(message)) if games::looks_like_a_list(&start) => {
            Err(Failure::Refused(format!("{message}; for a list of games, use --games")))
        }
        league => league.map(|it| (it.wins(), Results::Table(it))),
    }
}

fn read_games(bytes: &[u8], columns: Option<&str>) -> Result<(Digraph, Results), String> {
    let season = Season::read(bytes, columns)?;
    if season.teams.len() > MOST_TEAMS {
        return Err(format!("expected at most {MOST_TEAMS} teams, found {}", season.teams.len()));
    }
    tell_each(&season.messages);
    Ok((season.digraph()?, Results::Games(season)))
}

fn parse_seconds(text: &str) -> Result<Duration, Failure> {
    match text.parse::<f64>() {
        Ok(seconds) if seconds >= 0.0 => {
            Ok(Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX))
        }
        _ => Err(Failure::Refused(format!("expected seconds after --time-limit, found {text:?}"))),
    }
}
