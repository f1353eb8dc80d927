//! The solver as a person runs it: large leagues, lists of games, a time limit and explanations.

mod dot;
mod explain;
mod games;
mod results;

use std::io::Read;
use std::time::Duration;

use graph_core::cli::{self, Arguments, Failure};
use graph_core::{Format, League, ReadError};

use self::games::{Season, limits};
use self::results::Results;

const FORMAT: Format = Format::new(b'W', b'L').with_tie(b'D').with_diagonal(b'-');
const MAX_TEAMS: usize = 1000;
const DEFAULT_TIME_LIMIT: Duration = Duration::from_secs(10);
/// How much of a refused table is looked at, to tell whether it is a list of games.
const SAMPLE_BYTES: usize = 4 << 10;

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
    let time_limit = match arguments.value("--time-limit") {
        Some(seconds) => parse_seconds(&seconds)?,
        None => DEFAULT_TIME_LIMIT,
    };
    let columns = arguments.value("--columns");
    let is_list = arguments.flag("--games");
    let wants_explanation = arguments.flag("--explain");
    let wants_dot = arguments.flag("--dot");
    if columns.is_some() && !is_list {
        return Err(Failure::Refused("--columns needs --games".into()));
    }

    let results = if is_list {
        Results::Games(read_games(arguments, columns.as_deref())?)
    } else {
        Results::Table(read_table(arguments)?)
    };
    let wins = results.wins().map_err(|error| Failure::Refused(error.to_string()))?;
    let Ok(chain) = wins.smallest_hamiltonian_cycle(time_limit) else {
        let seconds = time_limit.as_secs_f64();
        let message = format!("gave up after {seconds} s with no proof; raise --time-limit");
        return Err(Failure::GaveUp(message));
    };

    if chain.is_none()
        && let Results::Games(season) = &results
    {
        print_to_stderr(&season.similar_name_warnings());
    }
    if wants_explanation {
        let explanation = match &chain {
            Some(chain) => explain::chain(&results, chain),
            None => explain::no_chain(&results, &wins),
        };
        cli::tell(&explanation);
    }

    if wants_dot {
        return Ok(dot::graph(&results, chain.as_deref()));
    }
    match chain {
        Some(chain) => Ok(results.format_chain(&chain)),
        None => Ok("No Solution".to_owned()),
    }
}

fn print_to_stderr(messages: &[String]) {
    for message in messages {
        cli::tell(&limits::shortened(message));
    }
}

fn read_table(arguments: Arguments) -> Result<League, Failure> {
    let mut sample = Vec::new();
    let league = arguments.read(|input| {
        sample.resize(SAMPLE_BYTES, 0);
        let length = input.read(&mut sample).map_err(ReadError::Io)?;
        sample.truncate(length);
        League::read(sample.chain(input), FORMAT.with_row_limit(MAX_TEAMS))
    });
    match league {
        Err(Failure::Refused(message)) if games::looks_like_a_list(&sample) => {
            Err(Failure::Refused(format!("{message}; for a list of games, use --games")))
        }
        league => league,
    }
}

/// Reads a list of games, and prints which columns were used and what was skipped.
fn read_games(arguments: Arguments, columns: Option<&str>) -> Result<Season, Failure> {
    // One byte more than the limit shows that a list is too long.
    let bytes = arguments.first_bytes(limits::MAX_BYTES as u64 + 1)?;
    let season = Season::read(&bytes, columns)
        .map_err(|message| Failure::Refused(limits::shortened(&message)))?;

    let team_count = season.teams.len();
    if team_count > MAX_TEAMS {
        let message = format!("expected at most {MAX_TEAMS} teams, found {team_count}");
        return Err(Failure::Refused(message));
    }
    print_to_stderr(&season.messages);
    Ok(season)
}

/// A time that is too long to hold, such as `inf`, means no limit.
fn parse_seconds(text: &str) -> Result<Duration, Failure> {
    match text.parse::<f64>() {
        Ok(seconds) if seconds >= 0.0 => {
            Ok(Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX))
        }
        _ => Err(Failure::Refused(format!("expected seconds after --time-limit, found {text:?}"))),
    }
}
