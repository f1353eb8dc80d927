//! What the bundler hands back: the file, and what its user has to know of it.

use std::path::PathBuf;

use xtask_support::executable::TemporaryExecutable;
use xtask_support::judges::Edition;

use super::emit::Minified;
use super::project::{CrateId, Project, Supply};

/// A file that has compiled, and the program that it compiled to.
pub struct Bundle {
    pub source: String,
    /// The compiled program. No file is there if only a type check was asked for.
    pub executable: TemporaryExecutable,
    pub edition: Edition,
    pub minified: Minified,
    /// The version of the compiler that took it.
    pub rustc: String,
    pub crates: Crates,
    pub warnings: Vec<String>,
    /// Where the bundler gave up a saving.
    pub notes: Vec<String>,
    /// The source files that were read.
    pub files: Vec<PathBuf>,
}

pub struct Crates {
    /// The features of the binary's package that are on.
    pub features: Vec<String>,
    /// The name and version of each crate that the judge has to have.
    pub on_judge: Vec<String>,
    /// For each inlined crate of which the judge has a copy, why that copy will not do.
    pub reasons: Vec<String>,
}

impl Crates {
    pub(super) fn new(project: &Project, on_judge: &[CrateId], inlined: &[CrateId]) -> Self {
        let needed = |&id: &CrateId| match &project[id].supply {
            Supply::Installed(version) => format!("{} {version}", project[id].name),
            _ => format!("{} {}", project[id].name, project[id].version),
        };
        let features = project[CrateId::BINARY].features.iter().filter(|it| *it != "default");
        Self {
            features: features.cloned().collect(),
            on_judge: on_judge.iter().map(needed).collect(),
            reasons: inlined.iter().filter_map(|&id| project[id].why_inlined()).collect(),
        }
    }
}
