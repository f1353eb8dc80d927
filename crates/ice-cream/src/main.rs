//! Ice cream: an order of flavours in which each is preferred to the next or ties with it.
//!
//! Each flavour fits somewhere among the earlier ones, and bisection finds such a place.

#[cfg(feature = "terminal")]
mod terminal;

use std::process::ExitCode;

use graph_core::cli;
#[cfg(not(feature = "terminal"))]
use graph_core::plain;

/// The judge's program, which trusts its input.
#[cfg(not(feature = "terminal"))]
fn main() -> ExitCode {
    let order = plain::read_hamiltonian_path(std::io::stdin(), b'.');
    plain::finish(order.map(|order| cli::numbered_from_one(&order)))
}

/// The program for people, which checks every cell.
#[cfg(feature = "terminal")]
fn main() -> ExitCode {
    cli::run(terminal::HELP, terminal::solve)
}
