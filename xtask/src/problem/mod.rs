//! A problem: one binary, with its judge table, its cases and its helpers.

mod cases;
mod catalog;
mod compete;
mod fixtures;
mod helpers;
pub mod import;
mod listing;
mod lookup;
mod table;

use std::path::{Path, PathBuf};

use cargo_metadata::{Package, Target};

pub use self::cases::{Case, Recipe, Scope, Source};
pub use self::catalog::{Catalog, list};
pub use self::helpers::{Helper, Language, Role};
pub use self::listing::Listing;
pub use self::lookup::Found;
pub use self::table::{Compare, JudgeTable, Keys, Protocol};

pub struct Problem {
    pub name: String,
    pub package: Package,
    pub binary: Target,
    pub table: JudgeTable,
    /// Where a new case goes. It need not exist.
    pub fixtures: PathBuf,
    /// The existing fixtures folders that go by the problem's other names.
    other_fixtures: Vec<PathBuf>,
    oj_folder: Option<PathBuf>,
    compete: Option<compete::TestSuite>,
    /// What the name of a helper may start with.
    helper_prefixes: Vec<String>,
    /// What looks like a slip in how it is set up.
    pub warnings: Vec<String>,
}

impl Problem {
    pub fn folder(&self) -> &Path {
        crate::workspace::folder_of(&self.package)
    }

    /// Why it cannot be judged, if so.
    pub fn obstacle(&self) -> Option<String> {
        let name = &self.name;
        if self.table.interactive == Some(true) && matches!(self.helper(Role::Interact), Ok(None)) {
            return Some(lacks_interactor(name));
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
