//! A problem: one binary, with its judge table, its cases and its helpers.

pub mod case_files;
mod cases;
mod catalog;
mod compete;
pub mod contest;
pub mod example_helpers;
mod fixtures;
mod folder;
mod groups;
mod helpers;
mod letter;
mod library_checker;
mod listing;
mod lookup;
mod marks;
mod reference_answers;
mod solutions;
mod table;
mod warning;
pub mod yaml;

use std::path::{Path, PathBuf};

use anyhow::Result;
use cargo_metadata::{Package, Target};
use xtask_support::text;

pub use self::cases::{Case, Recipe, Scope, Source};
pub use self::catalog::{Catalog, list};
pub use self::fixtures::{Part, Suite};
pub use self::groups::{Group, GroupScore, Mark, MaxScore, Points, Scheme, Scores, Scoring};
pub use self::helpers::{Foreign, Helper, Language, Role, SCORERS, TESTER};
pub use self::letter::has_letter;
pub use self::library_checker::LibraryProblem;
pub use self::listing::Listing;
pub use self::lookup::{Found, is_path};
pub use self::reference_answers::ReferenceAnswers;
pub use self::solutions::{Expectation, Solution};
pub use self::table::{Compare, JudgeTable, Keys, Objective, Protocol};
pub use self::warning::Warning;

pub struct Problem {
    pub name: String,
    pub package: Package,
    pub binary: Target,
    pub table: JudgeTable,
    /// The address of its page.
    pub url: Option<String>,
    /// Where a new case goes. It need not exist.
    pub fixtures: PathBuf,
    /// The existing fixtures folders that go by the problem's other names.
    other_fixtures: Vec<PathBuf>,
    /// Where other tools have put its samples.
    sample_folders: Vec<PathBuf>,
    /// A folder under `target/` for what is known of its package.
    cache: PathBuf,
    compete: Option<compete::TestSuite>,
    marked: Option<Marked>,
    /// What the name of a helper may start with.
    helper_prefixes: Vec<String>,
    /// What looks like a mistake in how it is set up.
    pub warnings: Vec<Warning>,
}

/// What a verification mark leads to.
enum Marked {
    Library(Box<LibraryProblem>),
    /// A problem of Library Checker that cannot be read, and why.
    Broken(String),
    /// A folder of cases.
    LocalCases(PathBuf),
    /// The program tests itself.
    Standalone,
    /// A test of which we have no case, and why not.
    Elsewhere(String),
}

impl Problem {
    /// The problem of Library Checker that its mark names.
    pub fn library(&self) -> Option<&LibraryProblem> {
        if let Some(Marked::Library(problem)) = &self.marked { Some(problem) } else { None }
    }

    pub fn folder(&self) -> &Path {
        crate::workspace::folder_of(&self.package)
    }

    /// The package's folder of this name, or for any problem but its main one, a folder within that.
    pub fn own_folder(&self, name: &str) -> PathBuf {
        let is_main = listing::main_binary(&self.package) == Some(&self.binary);
        let shared = self.folder().join(name);
        if is_main { shared } else { shared.join(&self.binary.name) }
    }

    /// Where a key for this problem goes, as a message says it.
    pub fn place_of_table(&self) -> String {
        let is_main = listing::main_binary(&self.package) == Some(&self.binary);
        let own = if is_main || !self.binary.is_bin() {
            String::new()
        } else {
            format!(".bin.{}", self.binary.name)
        };
        format!(
            "under [package.metadata.judge{own}] in {}",
            text::short(self.package.manifest_path.as_std_path())
        )
    }

    /// What its table says, or else whether it has an interactor.
    pub fn is_interactive(&self) -> Result<bool> {
        self.table.interactive.map_or_else(|| Ok(self.helper(Role::Interact)?.is_some()), Ok)
    }

    /// Why it cannot be judged, if so.
    pub fn obstacle(&self) -> Option<String> {
        let name = &self.name;
        if matches!(self.is_interactive(), Ok(true))
            && matches!(self.helper(Role::Interact), Ok(None))
        {
            return Some(lacks_interactor(name));
        }
        if let Some(Marked::Elsewhere(reason)) = &self.marked {
            return Some(format!("{name} is not run: {reason}"));
        }
        self.compete
            .as_ref()?
            .is_unsubmittable()
            .then(|| format!("{name} is unsubmittable, by its test suite"))
    }
}

pub fn lacks_interactor(name: &str) -> String {
    format!(
        "{name} is interactive, and cannot be tested yet: `xtask new {name} --interactive` starts an interactor"
    )
}
