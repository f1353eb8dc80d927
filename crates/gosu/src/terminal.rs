//! The solver as a person runs it: help, a file, a check of every cell, and every Gosu.

use graph_core::cli::{Arguments, Failure};
use graph_core::{Format, Tournament};

const FORMAT: Format = Format::new(b'W', b'L').with_diagonal(b'-');

pub const HELP: &str = "\
Finds a Gosu: a student whose longest chain of wins to another is shortest.

Usage: gosu [--all] [FILE]

Reads FILE, else standard input: a count N, then N rows of W (won) and L (lost),
with - on the diagonal. Prints the least weakness, then a student who has it.

Options:
      --all   Print every Gosu, one a line
  -h, --help  Print this help

Exit codes: 0 answered, 1 I/O failure, 2 input refused.

Example:
  $ echo 3 -LW W-L LW- | gosu
  2 1";

pub fn solve(mut arguments: Arguments) -> Result<String, Failure> {
    if !arguments.flag("--all") {
        let king = arguments.read_table(|input| Tournament::read_king(input, FORMAT))?;
        return Ok(answer(king.eccentricity, king.vertex));
    }

    let tournament = arguments.read_table(|input| Tournament::read(input, FORMAT))?;
    let weakness = tournament.king().eccentricity;
    let lines: Vec<String> =
        tournament.kings().into_iter().map(|student| answer(weakness, student)).collect();
    Ok(lines.join("\n"))
}

fn answer(weakness: usize, student: usize) -> String {
    format!("{weakness} {}", student + 1)
}
