//! The places that a problem's cases come from.
//!
//! A new source is a variant here, and a line in `Listing::load` that finds it.

use std::path::{Path, PathBuf};

use anyhow::Result;
use cargo_metadata::Package;

use super::cases::{Case, Scope, Source};
use super::compete::TestSuite;
use super::library_checker::LibraryProblem;
use super::suite::Suite;
use super::table::JudgeTable;

#[derive(Debug)]
pub(super) enum CaseSource {
    /// The problem's own folder in `fixtures/`.
    Fixtures(PathBuf),
    /// A folder in `fixtures/` that goes by another of the problem's names.
    OtherFixtures(PathBuf),
    /// A folder that oj or atcoder-cli has downloaded samples to.
    Samples(PathBuf),
    /// A test suite of cargo-compete.
    Compete(Box<TestSuite>),
    /// The problem of Library Checker that a mark names.
    LibraryChecker(Box<LibraryProblem>),
    /// The folder that the mark LOCALCASE names.
    LocalCases(PathBuf),
    /// The mark STANDALONE: the program tests itself.
    Standalone,
    /// A mark that cannot be followed, and why.
    BrokenMark(String),
    /// A mark whose cases are not on this machine, and why not.
    Unavailable(String),
}

impl CaseSource {
    pub(super) fn load(&self, table: &JudgeTable, package: &Package) -> Result<Suite> {
        let cases = match self {
            Self::Fixtures(folder) | Self::OtherFixtures(folder) | Self::LocalCases(folder) => {
                return Suite::in_folder(folder, table);
            }
            Self::Samples(folder) => return load_samples(folder, table, package),
            Self::Compete(suite) => return suite.cases(table),
            Self::LibraryChecker(problem) => problem.cases(),
            Self::Standalone => vec![self_test()],
            Self::BrokenMark(reason) => {
                vec![Case::new("mark".into(), Source::Broken(reason.clone()))]
            }
            Self::Unavailable(_) => Vec::new(),
        };
        Ok(Suite { cases, ..Suite::default() })
    }

    /// The folder that is put in front of a case's name if an earlier source has taken that name.
    /// The problem's own fixtures come first, so they need no prefix.
    pub(super) fn prefix(&self) -> Option<String> {
        let prefix = match self {
            Self::Fixtures(_) => return None,
            Self::OtherFixtures(folder) => {
                &folder.file_name().unwrap_or_default().to_string_lossy()
            }
            Self::Samples(_) => "test",
            Self::Compete(_) => "testcases",
            Self::LocalCases(_) => "local",
            Self::LibraryChecker(_)
            | Self::Standalone
            | Self::BrokenMark(_)
            | Self::Unavailable(_) => "library-checker",
        };
        Some(prefix.to_owned())
    }

    /// Whether it is no mistake that this case of the source has no answer. oj and cargo-compete allow
    /// such cases, and `stress` saves a crash as one.
    pub(super) fn may_lack_answer(&self, case: &Case) -> bool {
        match self {
            Self::Fixtures(_) => case.is_from_stress,
            Self::Samples(_) | Self::Compete(_) => true,
            _ => false,
        }
    }

    /// Why the problem cannot be judged, if this source gives a reason.
    pub(super) fn why_not_judgeable(&self, problem_name: &str) -> Option<String> {
        match self {
            Self::Unavailable(reason) => Some(format!("{problem_name} is not run: {reason}")),
            Self::Compete(suite) if suite.is_unsubmittable() => {
                Some(format!("{problem_name} is unsubmittable, by its test suite"))
            }
            _ => None,
        }
    }
}

/// A subfolder that is named after a binary has that binary's samples, and is left out.
fn load_samples(folder: &Path, table: &JudgeTable, package: &Package) -> Result<Suite> {
    let mut suite = Suite::in_folder(folder, table)?;
    suite.cases.retain(|case| {
        let Some((subfolder, _)) = case.name.split_once('/') else { return true };
        !package.targets.iter().any(|target| target.is_bin() && target.name == subfolder)
    });
    Ok(suite)
}

fn self_test() -> Case {
    let source = Source::Inline { input: String::new(), answer: Some(String::new()) };
    let mut case = Case::new("standalone".into(), source);
    case.scope = Scope::SelfTest;
    case
}
