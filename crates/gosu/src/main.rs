//! Gosu: a student whose longest chain of wins to another student is as short as can be.
//!
//! A student with most wins is one, and reaches everyone within two wins.

#[cfg(feature = "terminal")]
mod terminal;

use std::process::ExitCode;

/// The judge's program, which trusts its input.
#[cfg(not(feature = "terminal"))]
fn main() -> ExitCode {
    use graph_core::plain;

    let king = plain::read_king(std::io::stdin(), b'W');
    plain::finish(king.map(|king| format!("{} {}", king.eccentricity, king.vertex + 1)))
}

/// The program for people, which checks every cell.
#[cfg(feature = "terminal")]
fn main() -> ExitCode {
    graph_core::cli::run(terminal::HELP, terminal::solve)
}
