//! The solver as a person runs it: leagues of any size, a time limit and explanations.

use std::time::Duration;

use graph_core::cli::{self, Arguments, Failure};

use crate::{FORMAT, League, answer, explain};

pub const HELP: &str = "\
Finds the smallest chain of all teams in which each beat the next, and the last
beat the first. Prints it, or `No Solution`.

Usage: food-chain [--explain] [--time-limit SECONDS] [FILE]

Reads FILE, else standard input: a count N of at most 1000, then each team's home
results as a row of W (won), L (lost) and D (drawn), with - on the diagonal.

Options:
      --explain             Tell on stderr the game behind each link, or why there is no chain
      --time-limit SECONDS  When to give up on a league of over 20 teams [default: 10]
  -h, --help                Print this help

Exit codes: 0 answered, 1 I/O failure, 2 input refused, 3 gave up.

Example:
  $ echo 3 -LW D-L DD- | food-chain
  1 3 2";

pub fn solve(mut arguments: Arguments) -> Result<String, Failure> {
    let time_limit = parse_seconds(arguments.value("--time-limit").as_deref().unwrap_or("10"))?;
    let wants_reason = arguments.flag("--explain");
    let league = arguments.read(|input| League::read(input, FORMAT))?;
    let wins = league.wins();
    let chain = wins.smallest_cycle(time_limit).map_err(|_| {
        let seconds = time_limit.as_secs_f64();
        Failure::GaveUp(format!("gave up after {seconds} s with no proof; raise --time-limit"))
    })?;
    if wants_reason {
        cli::tell(&match &chain {
            Some(chain) => explain::links(&league, chain),
            None => explain::no_chain(&wins),
        });
    }
    Ok(answer(chain))
}

fn parse_seconds(text: &str) -> Result<Duration, Failure> {
    match text.parse::<f64>() {
        Ok(seconds) if seconds >= 0.0 => {
            Ok(Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX))
        }
        _ => Err(Failure::Refused(format!("expected seconds after --time-limit, found {text:?}"))),
    }
}
