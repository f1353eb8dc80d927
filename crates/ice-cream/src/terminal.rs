//! The solver as a person runs it: help, a file, and a check of every cell.

use graph_core::cli::{self, Arguments, Failure};
use graph_core::{Format, Semicomplete};

const FORMAT: Format = Format::new(b'*', b'.').with_tie(b'0').with_diagonal(b'X');

pub const HELP: &str = "\
Orders flavours so that each is preferred to the next or ties with it.

Usage: ice-cream [FILE]

Reads FILE, else standard input: a count N, then N rows of * (preferred),
. (less liked) and 0 (a tie), with X on the diagonal.

Exit codes: 0 answered, 1 I/O failure, 2 input refused.

Example:
  $ echo '3 X.0 *X* 0.X' | ice-cream
  2 3 1";

pub fn solve(arguments: Arguments) -> Result<String, Failure> {
    let order = arguments.read_table(|input| Semicomplete::read_hamiltonian_path(input, FORMAT))?;
    Ok(cli::numbered_from_one(&order))
}
