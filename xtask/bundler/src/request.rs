//! What the bundler is asked to make.

use std::path::{Path, PathBuf};

use cargo_metadata::{Package, Target};
use xtask_support::judges::{Edition, Judge, SizeUnit, System};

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
pub struct Binary<'a> {
    pub workspace_root: &'a Path,
    pub target_folder: &'a Path,
    pub package: &'a Package,
    pub target: &'a Target,
}

/// What a submission has to meet.
#[derive(Default)]
pub struct Settings {
    /// The judge whose compiler, editions and installed crates apply to the bundle.
    pub judge: Option<Judge>,
    /// The edition that the user has asked for, in place of the judge's.
    pub edition: Option<Edition>,
    pub size_limit: Option<usize>,
    pub system: Option<System>,
    /// The crates to leave to the judge on the user's word, whatever their versions.
    pub exclude: Vec<String>,
    /// The names in `exclude` that came from `--exclude`. Each has to be a dependency.
    pub exclude_by_flag: Vec<String>,
    /// The compiler for the final check, if the user has named one.
    pub rustc: Option<PathBuf>,
    pub minify: bool,
    pub feature_flags: Vec<String>,
}

/// How thoroughly the finished file is compiled to show that it works.
#[derive(Clone, Copy, PartialEq)]
pub enum Proof {
    /// Only check the types, and build no executable.
    TypeCheck,
    Executable,
    /// Build an executable with debug assertions, overflow checks and line numbers.
    CheckedExecutable,
}

/// How the bundler tells of its work without printing.
pub trait Observer: Sync {
    /// Reports that the previous step has ended and the step `name` begins.
    fn step(&self, name: &'static str);
    /// Cargo has an error, or a warning about the binary's own code.
    fn cargo_says(&self, text: &str);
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

    /// The edition of a bundle whose newest crate has the edition `code`.
    pub(crate) fn edition_for(&self, code: Edition) -> Edition {
        let nearest = self.judge.as_ref().and_then(|it| it.edition_for(code));
        self.edition.or(nearest).unwrap_or(code.max(Edition::E2018))
    }

    /// The `cfg`s that the judge sets.
    pub(crate) fn cfgs(&self) -> &[String] {
        self.judge.as_ref().map_or(&[], |it| &it.cfgs)
    }

    /// How the judge calls rustc, apart from the edition and its `cfg`s.
    pub(crate) fn optimisation(&self) -> Vec<String> {
        self.judge.as_ref().unwrap_or(&Judge::default()).optimisation()
    }
}
