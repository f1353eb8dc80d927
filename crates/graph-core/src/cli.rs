//! The command line that the solvers share: `[FILE]`, `--help`, messages and exit codes.
//!
//! ```no_run
//! use graph_core::{Format, Tournament, cli};
//!
//! fn main() -> std::process::ExitCode {
//!     cli::run("Usage: order [FILE]", |arguments| {
//!         let tournament = arguments.read(|input| Tournament::read(input, Format::new(b'W', b'L')))?;
//!         Ok(cli::numbered_from_one(&tournament.hamiltonian_path()))
//!     })
//! }
//! ```

use std::ffi::OsString;
use std::fmt::Write as _;
use std::fs::File;
use std::io::{self, Read, Write};
use std::process::ExitCode;

use crate::{Parsed, ReadError};

/// Why a solver has no answer, with the message for its user.
#[derive(Debug)]
#[non_exhaustive]
pub enum Failure {
    /// Reading or writing failed: exit code 1.
    Io(String),
    /// The input or the arguments are wrong: exit code 2.
    Refused(String),
    /// A search ran out of time: exit code 3.
    GaveUp(String),
}

/// The arguments that the solver has not taken yet.
#[derive(Debug)]
pub struct Arguments(Vec<OsString>);

impl Arguments {
    /// Takes the flag `name`, and says whether it was there.
    pub fn flag(&mut self, name: &str) -> bool {
        let before = self.0.len();
        self.0.retain(|argument| argument != name);
        self.0.len() < before
    }

    /// Takes `name VALUE` or `name=VALUE`. A value that is missing comes back empty.
    pub fn value(&mut self, name: &str) -> Option<String> {
        let is_named =
            |argument: &OsString| argument.to_string_lossy().split('=').next() == Some(name);
        let index = self.0.iter().position(is_named)?;
        let argument = self.0.remove(index);
        Some(match argument.to_string_lossy().split_once('=') {
            Some((_, value)) => value.to_owned(),
            None if index < self.0.len() => self.0.remove(index).to_string_lossy().into_owned(),
            None => String::new(),
        })
    }

    /// Runs `reader` on the one file left among the arguments, else on standard input.
    ///
    /// Refuses any other argument, and warns of text after the table.
    pub fn read<T>(
        self,
        reader: impl FnOnce(&mut dyn Read) -> Result<Parsed<T>, ReadError>,
    ) -> Result<T, Failure> {
        let is_option =
            |argument: &&OsString| *argument != "-" && argument.to_string_lossy().starts_with('-');
        if let Some(extra) = self.0.iter().find(is_option).or(self.0.get(1)) {
            return Err(Failure::Refused(format!("unexpected argument {extra:?}; try --help")));
        }
        let path = self.0.first().filter(|path| *path != "-");
        let result = match path {
            Some(path) => {
                File::open(path).map_err(ReadError::Io).and_then(|mut file| reader(&mut file))
            }
            None => reader(&mut io::stdin().lock()),
        };
        let parsed = result.map_err(|error| match (error, path) {
            (ReadError::Io(error), Some(path)) => {
                Failure::Io(format!("cannot read {path:?}: {error}"))
            }
            (ReadError::Io(error), None) => Failure::Io(format!("cannot read the input: {error}")),
            (error, _) => Failure::Refused(error.to_string()),
        })?;
        if let Some(line) = parsed.trailing_text_line {
            tell(&format!("warning: line {line}: ignored the text after the table"));
        }
        Ok(parsed.value)
    }
}

/// Prints `help` if it is asked for, and else what `solve` returns, followed by a newline.
pub fn run(help: &str, solve: impl FnOnce(Arguments) -> Result<String, Failure>) -> ExitCode {
    let mut arguments = Arguments(std::env::args_os().skip(1).collect());
    let wants_help = arguments.flag("--help") || arguments.flag("-h");
    let answer = if wants_help { Ok(help.to_owned()) } else { solve(arguments) };
    let printed = answer.and_then(|answer| {
        let written = io::stdout().write_all((answer + "\n").as_bytes());
        written.map_err(|error| Failure::Io(format!("cannot write the answer: {error}")))
    });
    let (code, message) = match printed {
        Ok(()) => return ExitCode::SUCCESS,
        Err(Failure::Io(message)) => (1, message),
        Err(Failure::Refused(message)) => (2, message),
        Err(Failure::GaveUp(message)) => (3, message),
    };
    tell(&format!("error: {message}"));
    ExitCode::from(code)
}

/// Writes a line to stderr. Unlike `eprintln!`, it does not panic on a closed pipe.
pub fn tell(message: &str) {
    let _ = writeln!(io::stderr(), "{message}");
}

/// The vertices as statements number them, separated by spaces.
///
/// ```
/// assert_eq!(graph_core::cli::numbered_from_one(&[2, 0, 1]), "3 1 2");
/// ```
pub fn numbered_from_one(vertices: &[usize]) -> String {
    let mut line = String::new();
    for vertex in vertices {
        let _ = write!(line, "{} ", vertex + 1);
    }
    line.pop();
    line
}
