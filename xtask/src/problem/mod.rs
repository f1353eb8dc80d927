//! A problem: one binary, with its judge table, its cases and its helpers.

pub mod cases;
mod catalog;
mod helpers;
pub mod import;
mod table;

use std::path::{Path, PathBuf};

use cargo_metadata::{Package, Target};

pub use self::cases::{Case, Recipe, Scope, Source};
pub use self::catalog::{Catalog, Listing};
pub use self::helpers::{Helper, Language, Role};
pub use self::table::{Compare, JudgeTable, Keys, Protocol};

pub struct Problem {
    pub name: String,
    pub package: Package,
    pub binary: Target,
    pub table: JudgeTable,
    /// Where a new case goes. It need not exist.
    pub fixtures: PathBuf,
    /// The folders that exist under its other names.
    other_fixtures: Vec<PathBuf>,
    /// What the name of a helper may start with.
    helper_prefixes: Vec<String>,
    /// What looks like a slip in how it is set up.
    pub warnings: Vec<String>,
}

impl Problem {
    pub fn folder(&self) -> &Path {
        crate::workspace::folder_of(&self.package)
    }
}
