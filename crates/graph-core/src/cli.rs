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

use std::ffi::{OsStr, OsString};
use std::fmt::{self, Write as _};
use std::fs::File;
use std::io::{self, Read, Write};
use std::process::ExitCode;

use crate::{Input, Parsed, ReadError};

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

/// The message alone.
///
/// ```
/// let failure = graph_core::cli::Failure::Refused("too many teams".into());
/// assert_eq!(Box::<dyn std::error::Error>::from(failure).to_string(), "too many teams");
/// ```
impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (Self::Io(message) | Self::Refused(message) | Self::GaveUp(message)) = self;
        f.write_str(message)
    }
}

impl std::error::Error for Failure {}

/// The arguments that the solver has not taken yet.
#[derive(Debug)]
pub struct Arguments {
    remaining: Vec<OsString>,
}

impl Arguments {
    /// Takes the flag `name`, and says whether it was there.
    pub fn flag(&mut self, name: &str) -> bool {
        let count_before = self.remaining.len();
        self.remaining.retain(|argument| argument != name);
        self.remaining.len() < count_before
    }

    /// Takes `name VALUE` or `name=VALUE`. A value that is missing comes back empty.
    pub fn value(&mut self, name: &str) -> Option<String> {
        let index = self.remaining.iter().position(|argument| is_option_named(argument, name))?;
        let argument = self.remaining.remove(index);
        if let Some((_, value)) = argument.to_string_lossy().split_once('=') {
            return Some(value.to_owned());
        }
        if index == self.remaining.len() {
            return Some(String::new());
        }
        let value = self.remaining.remove(index);
        Some(value.to_string_lossy().into_owned())
    }

    /// Runs `reader` on the one file left among the arguments, else on standard input.
    ///
    /// Refuses any other argument, and warns of text after the table.
    pub fn read<T>(
        self,
        reader: impl FnOnce(&mut dyn Read) -> Result<Parsed<T>, ReadError>,
    ) -> Result<T, Failure> {
        self.with_file(|file| match file {
            Some(mut file) => reader(&mut file),
            None => reader(&mut io::stdin().lock()),
        })
    }

    /// As [`read`](Self::read), for one of this crate's readers. With the feature `map`, it is faster.
    pub fn read_table<T>(
        self,
        reader: impl FnOnce(Input) -> Result<Parsed<T>, ReadError>,
    ) -> Result<T, Failure> {
        self.with_file(|file| {
            #[cfg(all(feature = "map", unix))]
            if let Some(map) = crate::mapping::map_input(file.as_ref()) {
                return reader(Input::in_memory(&map));
            }
            match file {
                Some(file) => reader(file.into()),
                None => reader(io::stdin().lock().into()),
            }
        })
    }

    /// As [`read`](Self::read), for input that is no table: its bytes, but no more than `limit`.
    pub fn first_bytes(self, limit: u64) -> Result<Vec<u8>, Failure> {
        self.read(|input| {
            let mut bytes = Vec::new();
            input.take(limit).read_to_end(&mut bytes).map_err(ReadError::Io)?;
            Ok(Parsed { value: bytes, trailing_text_line: None })
        })
    }

    /// Opens the input file and runs `reader` on it. For standard input, `reader` gets `None`.
    fn with_file<T>(
        self,
        reader: impl FnOnce(Option<File>) -> Result<Parsed<T>, ReadError>,
    ) -> Result<T, Failure> {
        let Some(path) = self.input_path()? else {
            return accept(reader(None));
        };
        let result = match File::open(path) {
            Ok(file) => reader(Some(file)),
            Err(error) => Err(ReadError::Io(error)),
        };
        match result {
            Err(ReadError::Io(error)) => Err(Failure::Io(format!("cannot read {path:?}: {error}"))),
            result => accept(result),
        }
    }

    /// The one file among the remaining arguments, or `None` for standard input.
    fn input_path(&self) -> Result<Option<&OsString>, Failure> {
        if let Some(option) = self.remaining.iter().find(|argument| is_option(argument)) {
            return Err(unexpected_argument(option));
        }
        match &self.remaining[..] {
            [] => Ok(None),
            [path] if path == "-" => Ok(None),
            [path] => Ok(Some(path)),
            [_, extra, ..] => Err(unexpected_argument(extra)),
        }
    }
}

/// A lone `-` is no option, since it names standard input.
fn is_option(argument: &OsStr) -> bool {
    argument != "-" && argument.to_string_lossy().starts_with('-')
}

/// Whether `argument` is `name` or `name=VALUE`.
fn is_option_named(argument: &OsStr, name: &str) -> bool {
    argument.to_string_lossy().split('=').next() == Some(name)
}

fn unexpected_argument(argument: &OsStr) -> Failure {
    Failure::Refused(format!("unexpected argument {argument:?}; try --help"))
}

/// Prints `help` if it is asked for, and else goes on to `solve` and [`finish`].
pub fn run(help: &str, solve: impl FnOnce(Arguments) -> Result<String, Failure>) -> ExitCode {
    let mut arguments = Arguments { remaining: std::env::args_os().skip(1).collect() };
    if arguments.flag("--help") || arguments.flag("-h") {
        return finish(Ok(help.to_owned()));
    }
    finish(solve(arguments))
}

/// Turns a reader's result into a solver's, and warns of any text after the table.
fn accept<T>(result: Result<Parsed<T>, ReadError>) -> Result<T, Failure> {
    let parsed = result.map_err(|error| match error {
        ReadError::Io(_) => Failure::Io(format!("cannot read the input: {error}")),
        _ => Failure::Refused(error.to_string()),
    })?;
    if let Some(line) = parsed.trailing_text_line {
        tell(&format!("warning: line {line}: ignored the text after the table"));
    }
    Ok(parsed.value)
}

/// Prints the answer and a newline, or the failure's message, and returns the exit code.
pub fn finish(answer: Result<String, Failure>) -> ExitCode {
    let (code, message) = match answer {
        Ok(answer) => match writeln!(io::stdout(), "{answer}") {
            Ok(()) => return ExitCode::SUCCESS,
            Err(error) => (1, format!("cannot write the answer: {error}")),
        },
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
    line.trim_end().to_owned()
}
