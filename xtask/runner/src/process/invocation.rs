//! Describes one run of a program: what to run, on which input, and under which limits.

use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::{Deserialize, Serialize};

/// An executable with arguments, such as an interpreter with its script.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Program {
    pub path: PathBuf,
    pub arguments: Vec<String>,
    /// The folder of its files, if it has one to itself.
    pub folder: Option<PathBuf>,
}

impl Program {
    /// The executable at this path, with no arguments.
    pub fn at(path: impl Into<PathBuf>) -> Self {
        Self { path: path.into(), arguments: Vec::new(), folder: None }
    }

    /// The same program with more arguments after its own.
    pub fn with(&self, more_arguments: impl IntoIterator<Item = String>) -> Self {
        let mut program = self.clone();
        program.arguments.extend(more_arguments);
        program
    }
}

/// What one run of a program may use.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Limits {
    /// The CPU time of the program and its descendants.
    pub time: Duration,
    /// Their resident size in bytes.
    pub memory: u64,
    /// The size in bytes of each of its output streams and files.
    pub output: u64,
    /// The size in bytes of the main thread's stack.
    pub stack: u64,
}

/// One run of a program.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Invocation {
    /// Names the scratch files of its streams, which last until the next invocation of this name.
    pub name: String,
    pub program: Program,
    pub limits: Limits,
    /// The file that it reads as standard input, which is otherwise empty.
    pub stdin: Option<PathBuf>,
    /// The folder in which it runs, if that is not the scratch folder.
    pub folder: Option<PathBuf>,
    /// A file that is held to the output limit, as its streams are.
    pub output_file: Option<PathBuf>,
    /// The environment variables that it gets besides the tool's own.
    pub variables: Vec<(String, String)>,
    /// Whether it is a contest's tester. Such a program starts a stand-in, which may outlive it.
    pub is_tester: bool,
}

impl Invocation {
    pub fn new(name: &str, program: Program, limits: Limits) -> Self {
        Self {
            name: name.to_owned(),
            program,
            limits,
            stdin: None,
            folder: None,
            output_file: None,
            variables: Vec::new(),
            is_tester: false,
        }
    }

    /// The same invocation with this file as its standard input.
    pub fn with_stdin(self, stdin: &Path) -> Self {
        Self { stdin: Some(stdin.to_owned()), ..self }
    }

    pub(super) fn stdout_path(&self, scratch: &Path) -> PathBuf {
        scratch.join(format!("{}.stdout", self.name))
    }

    pub(super) fn stderr_path(&self, scratch: &Path) -> PathBuf {
        scratch.join(format!("{}.stderr", self.name))
    }
}
