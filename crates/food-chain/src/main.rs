//! Food chain: the lexicographically smallest cycle of wins through all teams of a league.

#[cfg(feature = "terminal")]
mod explain;
#[cfg(feature = "terminal")]
mod terminal;

use std::process::ExitCode;

use graph_core::{Format, cli};

const FORMAT: Format = Format::new(b'W', b'L').with_tie(b'D').with_row_limit(1000);

#[cfg(feature = "terminal")]
fn main() -> ExitCode {
    cli::run(terminal::HELP, terminal::solve)
}

#[cfg(not(feature = "terminal"))]
fn main() -> ExitCode {
    cli::run("Usage: food-chain [FILE]", |arguments| {
        let league = arguments.read(|input| graph_core::League::read(input, FORMAT))?;
        match league.wins().smallest_cycle_by_subsets() {
            Ok(chain) => Ok(answer(chain.as_deref())),
            Err(_) => Err(cli::Failure::Refused("this build takes at most 20 teams".to_owned())),
        }
    })
}

fn answer(chain: Option<&[usize]>) -> String {
    chain.map_or("No Solution".to_owned(), cli::numbered_from_one)
}
