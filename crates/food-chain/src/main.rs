//! Food chain: the lexicographically smallest cycle of wins through a league.
//!
//! Up to 20 teams, it comes from Held-Karp over the sets of teams, with 64 sets to a word.

#[cfg(feature = "terminal")]
mod terminal;

use std::process::ExitCode;

use graph_core::cli;
#[cfg(not(feature = "terminal"))]
use graph_core::plain;

/// The judge's program, which trusts its input.
#[cfg(not(feature = "terminal"))]
fn main() -> ExitCode {
    let chain = plain::read_smallest_hamiltonian_cycle(std::io::stdin(), b'W', b'L');
    plain::finish(chain.map(|chain| match chain {
        Some(chain) => cli::numbered_from_one(&chain),
        None => "No Solution".to_owned(),
    }))
}

/// The program for people, which checks every cell and takes larger leagues.
#[cfg(feature = "terminal")]
fn main() -> ExitCode {
    cli::run(terminal::HELP, terminal::solve)
}
