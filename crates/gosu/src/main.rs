//! Gosu: a student whose longest chain of wins to another student is as short as can be.

use std::process::ExitCode;

use graph_core::{Format, Tournament, cli};

const FORMAT: Format = Format::new(b'W', b'L');

#[cfg(not(feature = "terminal"))]
const HELP: &str = "Usage: gosu [FILE]";
#[cfg(feature = "terminal")]
const HELP: &str = include_str!("help.txt").trim_ascii_end();

fn main() -> ExitCode {
    cli::run(HELP, solve)
}

fn solve(arguments: cli::Arguments) -> Result<String, cli::Failure> {
    #[cfg(feature = "terminal")]
    let mut arguments = arguments;
    #[cfg(feature = "terminal")]
    if arguments.flag("--all") {
        let tournament = arguments.read(|input| Tournament::read(input, FORMAT))?;
        let weakness = tournament.king().eccentricity;
        let lines = tournament.kings().into_iter().map(|student| line(weakness, student));
        return Ok(lines.collect::<Vec<_>>().join("\n"));
    }
    let king = arguments.read(|input| Tournament::read_king(input, FORMAT))?;
    Ok(line(king.eccentricity, king.vertex))
}

fn line(weakness: usize, student: usize) -> String {
    format!("{weakness} {}", student + 1)
}
