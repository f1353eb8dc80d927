//! What the bundler hands back: the file, and what its user has to know of it.

use std::path::PathBuf;

use xtask_support::executable::TemporaryExecutable;
use xtask_support::judges::Edition;

use crate::emit::Minified;
use crate::project::{Crate, CrateId, Project, Supply};

/// A file that has compiled, and the program that it compiled to.
#[derive(Debug)]
pub struct Bundle {
    pub source: String,
    /// The compiled program. No file is there if only a type check was asked for.
    pub executable: TemporaryExecutable,
    pub edition: Edition,
    pub minified: Minified,
    /// The version of the compiler that accepted the file.
    pub rustc: String,
    pub crates: Crates,
    pub warnings: Vec<String>,
    /// The places where the bundler kept code as written, since it could not shorten it rightly.
    pub notes: Vec<String>,
    /// The source files that were read.
    pub files: Vec<PathBuf>,
}

/// How the crates of the program have gone into the bundle.
#[derive(Debug)]
pub struct Crates {
    /// The features of the binary's package that are on.
    pub features: Vec<String>,
    /// The name and version of each crate that the judge has to have.
    pub on_judge: Vec<String>,
    /// For each inlined crate of which the judge has a copy, why that copy will not do.
    pub reasons: Vec<String>,
}

impl Crates {
    pub(crate) fn new(project: &Project, on_judge: &[CrateId], inlined: &[CrateId]) -> Self {
        let mut features = project[CrateId::BINARY].features.clone();
        features.retain(|feature| feature != "default");
        Self {
            features,
            on_judge: on_judge.iter().map(|&id| name_and_version(&project[id])).collect(),
            reasons: inlined.iter().filter_map(|&id| project[id].why_inlined()).collect(),
        }
    }
}

/// The version is the judge's if that is known, and else the one that the bundle was checked with.
fn name_and_version(krate: &Crate) -> String {
    let version = match &krate.supply {
        Supply::Installed(version) => version,
        _ => &krate.version,
    };
    format!("{} {version}", krate.name)
}
