//! A problem whose judge table has been checked, and which is ready to be built and judged.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use cargo_metadata::{Package, Target};
use xtask_support::text;

use super::case_sources::CaseSource;
use super::cases::Case;
use super::groups::ScoringScheme;
use super::library_checker::LibraryProblem;
use super::role::Role;
use super::suite::Suite;
use super::table::JudgeTable;
use super::warning::Warning;
use crate::workspace::{folder_of, main_binary};

#[derive(Debug)]
pub struct Problem {
    pub name: String,
    pub package: Package,
    pub binary: Target,
    pub table: JudgeTable,
    /// The URL of its page.
    pub url: Option<String>,
    /// Where a new case goes. It need not exist.
    pub fixtures: PathBuf,
    /// Where its cases come from, in order.
    pub(super) sources: Vec<CaseSource>,
    /// A folder under `target/` for what the tool remembers about its package.
    pub(super) cache: PathBuf,
    /// What the name of a helper may start with.
    pub(super) helper_prefixes: Vec<String>,
    /// What looks like a mistake in how it is set up.
    pub warnings: Vec<Warning>,
}

impl Problem {
    /// The cases of all its sources.
    pub fn suite(&self) -> Result<Suite> {
        let mut suite = Suite::default();
        for source in &self.sources {
            let mut loaded = source.load(&self.table, &self.package)?;
            for case in &mut loaded.cases {
                if case.lacks_answer() && source.may_lack_answer(case) {
                    self.only_run_unless_checked(case);
                }
            }
            match source.prefix() {
                Some(prefix) => suite.merge(loaded, &prefix),
                None => suite = loaded,
            }
        }
        suite.scheme =
            ScoringScheme::of(&self.table, &mut suite.cases).with_context(|| self.name.clone())?;
        Ok(suite)
    }

    /// Turns off the comparison for a case that has no answer, unless a checker or an interactor
    /// can judge it.
    fn only_run_unless_checked(&self, case: &mut Case) {
        let table = case.table.as_deref().unwrap_or(&self.table);
        if table.shell_checker.is_none() && self.lacks(Role::Check) && self.lacks(Role::Interact) {
            case.table = Some(table.only_running().into());
        }
    }

    /// Whether it surely has no such helper. One that is faulty still counts as being there.
    fn lacks(&self, role: Role) -> bool {
        matches!(self.helper(role), Ok(None))
    }

    /// The problem of Library Checker that its mark names.
    pub fn library(&self) -> Option<&LibraryProblem> {
        self.sources.iter().find_map(|source| match source {
            CaseSource::LibraryChecker(problem) => Some(&**problem),
            _ => None,
        })
    }

    pub fn folder(&self) -> &Path {
        folder_of(&self.package)
    }

    fn is_main(&self) -> bool {
        main_binary(&self.package) == Some(&self.binary)
    }

    /// `<package>/<name>` for the package's main problem, and `<package>/<name>/<binary>` for another.
    pub fn own_folder(&self, name: &str) -> PathBuf {
        let shared = self.folder().join(name);
        if self.is_main() { shared } else { shared.join(&self.binary.name) }
    }

    /// Where a key for this problem goes, in words for a message.
    pub fn place_of_table(&self) -> String {
        let heading = if self.is_main() || !self.binary.is_bin() {
            "package.metadata.judge".to_owned()
        } else {
            format!("package.metadata.judge.bin.{}", self.binary.name)
        };
        let manifest = text::display_path(self.package.manifest_path.as_std_path());
        format!("under [{heading}] in {manifest}")
    }

    /// What its table says, or else whether it has an interactor.
    pub fn is_interactive(&self) -> Result<bool> {
        match self.table.interactive {
            Some(is_interactive) => Ok(is_interactive),
            None => Ok(self.helper(Role::Interact)?.is_some()),
        }
    }

    /// Why it cannot be judged, if so.
    pub fn why_not_judgeable(&self) -> Option<String> {
        if matches!(self.is_interactive(), Ok(true)) && self.lacks(Role::Interact) {
            return Some(lacks_interactor(&self.name));
        }
        self.sources.iter().find_map(|source| source.why_not_judgeable(&self.name))
    }
}

/// The message for an interactive problem that has no interactor.
pub fn lacks_interactor(name: &str) -> String {
    format!(
        "{name} is interactive, and cannot be tested yet: `xtask new {name} --interactive` starts an interactor"
    )
}
