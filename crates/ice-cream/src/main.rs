//! Ice cream: an order of flavours in which each is preferred to the next or ties with it.

use std::process::ExitCode;

use graph_core::{Format, Semicomplete, cli};

const FORMAT: Format = Format::new(b'*', b'.').with_tie(b'0');

const HELP: &str = "\
Orders flavours so that each is preferred to the next or ties with it.

Usage: ice-cream [FILE]

Reads FILE, else standard input: a count N, then N rows of * (preferred),
. (less liked) and 0 (a tie), with X on the diagonal.

Exit codes: 0 answered, 1 I/O failure, 2 input refused.

Example:
  $ echo '3 X.0 *X* 0.X' | ice-cream
  2 3 1";

fn main() -> ExitCode {
    cli::run(HELP, |arguments| {
        let order = arguments.read(|input| Semicomplete::read_hamiltonian_path(input, FORMAT))?;
        Ok(cli::numbered_from_one(&order))
    })
}
