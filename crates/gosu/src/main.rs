//! Gosu: a student whose longest chain of wins to another student is as short as can be.

#[cfg(feature = "terminal")]
mod terminal;

use std::process::ExitCode;

use graph_core::{Format, Tournament, cli};

const FORMAT: Format = Format::new(b'W', b'L');

fn main() -> ExitCode {
    #[cfg(feature = "terminal")]
    return cli::run(terminal::HELP, terminal::solve);
    #[cfg(not(feature = "terminal"))]
    cli::run("Usage: gosu [FILE]", solve)
}

fn solve(arguments: cli::Arguments) -> Result<String, cli::Failure> {
    let king = arguments.read(|input| Tournament::read_king(input, FORMAT))?;
    Ok(line(king.eccentricity, king.vertex))
}

fn line(weakness: usize, student: usize) -> String {
    format!("{weakness} {}", student + 1)
}
