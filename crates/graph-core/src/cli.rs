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
    untaken: Vec<OsString>,
}

impl Arguments {
    /// Takes the flag `name`, and says whether it was there.
    pub fn flag(&mut self, name: &str) -> bool {
        let before = self.untaken.len();
        self.untaken.retain(|argument| argument != name);
        self.untaken.len() < before
    }

    /// Takes `name VALUE` or `name=VALUE`. A value that is missing comes back empty.
    pub fn value(&mut self, name: &str) -> Option<String> {
        let is_named =
            |argument: &OsString| argument.to_string_lossy().split('=').next() == Some(name);
        let index = self.untaken.iter().position(is_named)?;
        let argument = self.untaken.remove(index);
        Some(match argument.to_string_lossy().split_once('=') {
            Some((_, value)) => value.to_owned(),
            None if index < self.untaken.len() => {
                self.untaken.remove(index).to_string_lossy().into_owned()
            }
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
            if let Some(map) =
                file.as_ref().map_or_else(crate::mapping::map_stdin, crate::mapping::map)
            {
                return reader(Input::in_memory(&map));
            }
            match file {
                Some(file) => reader(file.into()),
                None => reader(io::stdin().lock().into()),
            }
        })
    }

    /// `reader` gets `None` for standard input.
    fn with_file<T>(
        self,
        reader: impl FnOnce(Option<File>) -> Result<Parsed<T>, ReadError>,
    ) -> Result<T, Failure> {
        let is_option =
            |argument: &&OsString| *argument != "-" && argument.to_string_lossy().starts_with('-');
        if let Some(extra) = self.untaken.iter().find(is_option).or(self.untaken.get(1)) {
            return Err(Failure::Refused(format!("unexpected argument {extra:?}; try --help")));
        }
        let Some(path) = self.untaken.first().filter(|path| *path != "-") else {
            return accept(reader(None));
        };
        match File::open(path).map_err(ReadError::Io).and_then(|file| reader(Some(file))) {
            Err(ReadError::Io(error)) => Err(Failure::Io(format!("cannot read {path:?}: {error}"))),
            result => accept(result),
        }
    }

    /// As [`read`](Self::read), for input that is no table: its bytes, but no more than `most`.
    pub fn first_bytes(self, most: u64) -> Result<Vec<u8>, Failure> {
        self.read(|input| {
            let mut value = Vec::new();
            input.take(most).read_to_end(&mut value).map_err(ReadError::Io)?;
            Ok(Parsed { value, trailing_text_line: None })
        })
    }
}

/// Prints `help` if it is asked for, and else goes on to `solve` and [`finish`].
pub fn run(help: &str, solve: impl FnOnce(Arguments) -> Result<String, Failure>) -> ExitCode {
    let mut arguments = Arguments { untaken: std::env::args_os().skip(1).collect() };
    let wants_help = arguments.flag("--help") || arguments.flag("-h");
    finish(if wants_help { Ok(help.to_owned()) } else { solve(arguments) })
}

/// What was read, with a warning of any text after the table.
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
    let (code, message) = match answer.map(|answer| writeln!(io::stdout(), "{answer}")) {
        Ok(Ok(())) => return ExitCode::SUCCESS,
        Ok(Err(error)) => (1, format!("cannot write the answer: {error}")),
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
    vertices.iter().for_each(|vertex| _ = write!(line, "{} ", vertex + 1));
    line.trim_end().to_owned()
}
