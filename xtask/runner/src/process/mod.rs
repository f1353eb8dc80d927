//! Runs one program, or two that talk through pipes, under limits.
//!
//! A `Runner` sends each job to its `supervisor`, a second process that starts and watches programs.

mod conversation;
mod runner;
pub mod stand_in;
pub mod supervisor;
mod watched;
mod wire;

use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::{Deserialize, Serialize};

pub use xtask_support::platform::{Activity, Ending, Usage};

pub use self::conversation::Course;
pub use self::runner::{Conversation, Finished, Runner};

/// An executable with arguments, such as an interpreter with its script.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Program {
    pub path: PathBuf,
    pub arguments: Vec<String>,
    /// The folder of its files, if it has one to itself.
    pub folder: Option<PathBuf>,
}

impl Program {
    pub fn at(path: impl Into<PathBuf>) -> Self {
        Self { path: path.into(), arguments: Vec::new(), folder: None }
    }

    pub fn with(&self, more: impl IntoIterator<Item = String>) -> Self {
        let arguments = self.arguments.iter().cloned().chain(more).collect();
        Self { arguments, ..self.clone() }
    }
}

/// One run of a program.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Invocation {
    /// Names the scratch files of its streams, which last until the next call of this name.
    pub name: String,
    pub program: Program,
    pub limits: Limits,
    pub stdin: Option<PathBuf>,
    /// Where it runs, if not in the scratch folder.
    pub folder: Option<PathBuf>,
    /// A file that counts as output besides its streams.
    pub output_file: Option<PathBuf>,
    /// What it gets in its environment, besides ours.
    pub variables: Vec<(String, String)>,
    /// Whether a stand-in that it has started may outlive it.
    pub is_tester: bool,
}

impl Invocation {
    pub fn new(name: &str, program: Program, limits: Limits) -> Self {
        let (stdin, folder, output_file) = (None, None, None);
        let name = name.to_owned();
        Self {
            name,
            program,
            limits,
            stdin,
            folder,
            output_file,
            variables: Vec::new(),
            is_tester: false,
        }
    }

    pub fn reading(self, path: &Path) -> Self {
        Self { stdin: Some(path.to_owned()), ..self }
    }

    fn stdout(&self, scratch: &Path) -> PathBuf {
        scratch.join(format!("{}.stdout", self.name))
    }

    fn stderr(&self, scratch: &Path) -> PathBuf {
        scratch.join(format!("{}.stderr", self.name))
    }
}

/// CPU time, and sizes in bytes.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Limits {
    pub time: Duration,
    pub memory: u64,
    pub output: u64,
    pub stack: u64,
}
