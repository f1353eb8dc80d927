//! The smallest cycle of wins through a league.

#[cfg(feature = "terminal")]
mod terminal;

use std::process::ExitCode;

use graph_core::{Format, cli};

const FORMAT: Format = Format::new(b'W', b'L').with_tie(b'D');

#[cfg(feature = "terminal")]
fn main() -> ExitCode {
    cli::run(terminal::HELP, terminal::solve)
}

#[cfg(not(feature = "terminal"))]
fn main() -> ExitCode {
    cli::finish(cli::accept(graph_core::League::read(std::io::stdin(), FORMAT)).and_then(
        |league| {
            let too_many = cli::Failure::Refused("this build takes up to 20 teams".into());
            league.wins().smallest_cycle_by_subsets().map(answer).or(Err(too_many))
        },
    ))
}

fn answer(chain: Option<Vec<usize>>) -> String {
    chain.map_or("No Solution".into(), |chain| cli::numbered_from_one(&chain))
}
