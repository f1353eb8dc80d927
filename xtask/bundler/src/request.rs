//! What the bundler is asked to make.

use std::path::{Path, PathBuf};

use cargo_metadata::{Package, Target};
use xtask_support::judges::{Edition, Judge, SizeUnit, System};

/// The binary to bundle, and how to bundle and check it.
pub struct Request<'a> {
    /// What the file is called in its first line.
    pub name: &'a str,
    pub binary: Binary<'a>,
    pub settings: &'a Settings,
    pub proof: Proof,
    /// Whether the file's code has to match that of its crates.
    pub compares: bool,
    /// The size of its main thread's stack, on a system where the linker sets that.
    pub stack: u64,
    pub observer: &'a dyn Observer,
}

/// A binary of a workspace.
#[derive(Debug)]
pub struct Binary<'a> {
    pub workspace_root: &'a Path,
    pub target_folder: &'a Path,
    pub package: &'a Package,
    pub target: &'a Target,
}

/// What a submission has to meet.
#[derive(Debug, Default)]
pub struct Settings {
    /// The judge whose compiler, editions and installed crates apply to the bundle.
    pub judge: Option<Judge>,
    /// The edition that the user has asked for, in place of the judge's.
    pub edition: Option<Edition>,
    /// The largest size that the file may have, in the unit of `size_unit`.
    pub size_limit: Option<usize>,
    /// The judge's operating system, if it is known.
    pub system: Option<System>,
    /// The crates to leave to the judge on the user's word, whatever their versions.
    pub exclude: Vec<String>,
    /// The names in `exclude` that came from `--exclude`. Each has to be a dependency.
    pub exclude_by_flag: Vec<String>,
    /// The compiler for the final check, if the user has named one.
    pub rustc: Option<PathBuf>,
    /// Whether to minify all of the file, even if it would fit without that.
    pub minify: bool,
    /// The flags that pick features, as Cargo takes them.
    pub feature_flags: Vec<String>,
}

/// How thoroughly the finished file is compiled to show that it works.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Proof {
    /// Only check the types, and build no executable.
    TypeCheck,
    /// Build an executable as the judge does.
    Executable,
    /// Build an executable with debug assertions, overflow checks and line numbers.
    CheckedExecutable,
}

/// How the bundler tells of its work without printing.
pub trait Observer: Sync {
    /// Reports that the previous step has ended and the step `name` begins.
    fn step(&self, name: &'static str);
    /// Passes on an error of Cargo's, or a warning about the binary's own code.
    fn cargo_message(&self, text: &str);
}

impl Settings {
    /// What the size limit counts.
    pub fn size_unit(&self) -> SizeUnit {
        self.judge.as_ref().map(|judge| judge.size_unit).unwrap_or_default()
    }

    pub fn size_of(&self, text: &str) -> usize {
        match self.size_unit() {
            SizeUnit::Bytes => text.len(),
            SizeUnit::Characters => text.chars().count(),
        }
    }

    /// The edition of a bundle whose newest crate has the edition `newest`.
    pub(crate) fn edition_for(&self, newest: Edition) -> Edition {
        if let Some(chosen) = self.edition {
            return chosen;
        }
        if let Some(judge) = &self.judge
            && let Some(nearest) = judge.edition_for(newest)
        {
            return nearest;
        }
        newest.max(Edition::E2018)
    }

    /// The `cfg`s that the judge sets.
    pub(crate) fn cfgs(&self) -> &[String] {
        match &self.judge {
            Some(judge) => &judge.cfgs,
            None => &[],
        }
    }

    /// How the judge calls rustc, apart from the edition and its `cfg`s.
    pub(crate) fn optimisation(&self) -> Vec<String> {
        match &self.judge {
            Some(judge) => judge.optimisation(),
            None => Judge::default().optimisation(),
        }
    }
}
