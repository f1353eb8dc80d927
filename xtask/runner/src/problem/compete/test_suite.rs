//! Reads a test suite of cargo-compete, which is a YAML file of settings and cases.

use std::env;
use std::num::NonZeroU32;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::Deserialize;
use xtask_support::{files, judges, text};

use super::case_globs::find_cases;
use super::case_settings::CaseSettings;
use crate::problem::cases::{Case, Source};
use crate::problem::suite::Suite;
use crate::problem::table::{JudgeTable, Layer};
use crate::problem::warning::Warning;
use crate::problem::yaml;

/// The time limit for a suite that gives none.
const DEFAULT_TIME_LIMIT_MS: u32 = 10_000;

#[derive(Debug)]
pub struct TestSuite {
    path: PathBuf,
    /// The root of the workspace, where a checker runs.
    root: PathBuf,
    url: Option<String>,
    file: SuiteFile,
}

/// A test suite's YAML file.
#[derive(Debug, Default, Deserialize)]
struct SuiteFile {
    #[serde(rename = "type")]
    kind: Option<Kind>,
    #[serde(flatten)]
    settings: CaseSettings,
    cases: Option<Vec<Inline>>,
    extend: Option<Vec<Extension>>,
}

#[derive(Debug, Deserialize)]
enum Kind {
    Batch,
    Interactive,
    Unsubmittable,
}

/// A case whose text is in the YAML file itself.
#[derive(Debug, Deserialize)]
struct Inline {
    name: Option<String>,
    /// The key must be there, but its value may be left out.
    #[serde(rename = "in", deserialize_with = "Option::deserialize")]
    input: Option<String>,
    out: Option<String>,
    #[serde(flatten)]
    settings: CaseSettings,
}

/// More cases, from other files.
#[derive(Debug, Deserialize)]
#[serde(tag = "type")]
enum Extension {
    Text {
        path: PathBuf,
        #[serde(rename = "in")]
        input_glob: String,
        #[serde(rename = "out")]
        answer_glob: String,
        #[serde(flatten)]
        settings: CaseSettings,
    },
    SystemTestCases {
        /// The URL of the problem whose cases are taken, if that is not the suite's own.
        problem: Option<String>,
    },
}

impl SuiteFile {
    fn parse(bytes: &[u8]) -> Result<Self> {
        let value = yaml::Reader::default().read(str::from_utf8(bytes)?)?;
        let file: Option<Self> = serde_path_to_error::deserialize(value)?;
        Ok(file.unwrap_or_default())
    }
}

impl Inline {
    /// `number` is its position in the list, from 1.
    fn to_case(&self, number: usize) -> Case {
        let name = match &self.name {
            // The name becomes that of a snapshot's file, so it must not be a path.
            Some(name) if !name.is_empty() => name.replace(['/', '\\'], "-"),
            _ => format!("case-{number}"),
        };
        let input = self.input.clone().unwrap_or_default();
        Case::new(name, Source::Inline { input, answer: self.out.clone() })
    }
}

impl TestSuite {
    /// A missing file counts as an empty suite. `url` is that of the problem.
    pub(super) fn read(path: PathBuf, root: &Path, url: Option<&str>) -> Result<Self> {
        let mut file = SuiteFile::default();
        if path.symlink_metadata().is_ok() {
            let bytes = files::read_text_up_to(&path, yaml::MAX_BYTES)?;
            file = SuiteFile::parse(&bytes).with_context(|| text::display_path(&path))?;
        }
        Ok(Self { path, root: root.to_owned(), url: url.map(str::to_owned), file })
    }

    pub fn is_unsubmittable(&self) -> bool {
        matches!(self.file.kind, Some(Kind::Unsubmittable))
    }

    /// `table`, overridden by what the suite says of all its cases.
    pub fn apply_to(&self, table: &JudgeTable) -> Result<JudgeTable> {
        let mut layer =
            Layer { time_limit_ms: NonZeroU32::new(DEFAULT_TIME_LIMIT_MS), ..Layer::default() };
        if let Some(judge) = self.url.as_deref().and_then(judges::at_url) {
            layer.judge = Some(judge.name.clone());
        }
        if let Some(Kind::Interactive) = self.file.kind {
            layer.interactive = Some(true);
        }
        self.apply_settings(&self.file.settings, &table.overridden_by(&layer)?)
    }

    fn apply_settings(&self, settings: &CaseSettings, table: &JudgeTable) -> Result<JudgeTable> {
        settings.apply_to(table, &self.root).with_context(|| text::display_path(&self.path))
    }

    /// The cases in the file, and then those of its extensions. `table` is that of the problem.
    pub fn cases(&self, table: &JudgeTable) -> Result<Suite> {
        let mut suite = Suite::default();
        for (index, inline) in self.file.cases.iter().flatten().enumerate() {
            let case = inline.to_case(index + 1);
            suite.cases.push(self.with_own_table(case, &inline.settings, table)?);
        }
        for extension in self.file.extend.iter().flatten() {
            self.add_extension(&mut suite, extension, table)?;
        }
        Ok(suite)
    }

    fn add_extension(
        &self,
        suite: &mut Suite,
        extension: &Extension,
        table: &JudgeTable,
    ) -> Result<()> {
        match extension {
            Extension::Text { path, input_glob, answer_glob, settings } => {
                let folder = self.path.parent().unwrap_or(&self.path).join(path);
                for case in find_cases(&folder, input_glob, answer_glob)? {
                    suite.cases.push(self.with_own_table(case, settings, table)?);
                }
            }
            Extension::SystemTestCases { problem } => {
                let url = problem.as_deref().or(self.url.as_deref());
                let Some(folder) = url.and_then(system_cases_folder) else {
                    suite.warnings.push(Warning::NotRun {
                        name: "system test cases".to_owned(),
                        reason: "cargo-compete has not downloaded them".to_owned(),
                    });
                    return Ok(());
                };
                for case in find_cases(&folder, "in/*.txt", "out/*.txt")? {
                    suite.cases.push(self.with_own_table(case, &CaseSettings::default(), table)?);
                }
            }
        }
        Ok(())
    }

    /// Gives `case` a table of its own, if it is to be judged otherwise than by the problem's `table`.
    fn with_own_table(
        &self,
        mut case: Case,
        settings: &CaseSettings,
        table: &JudgeTable,
    ) -> Result<Case> {
        if !settings.is_empty() {
            case.table = Some(self.apply_settings(settings, table)?.into());
        }

        let has_checker = case.table.as_deref().unwrap_or(table).shell_checker.is_some();
        if has_checker && case.lacks_answer() {
            let own_table = case.table.get_or_insert_with(|| table.clone().into());
            if let Some(checker) = &mut own_table.shell_checker {
                checker.gets_answer = false;
            }
        }
        Ok(case)
    }
}

/// The folder that cargo-compete has downloaded a problem's system tests to, if it has. It is named
/// by the host and the path of the problem's URL.
fn system_cases_folder(url: &str) -> Option<PathBuf> {
    let (_, after_scheme) = url.split_once("://")?;
    let host_and_path = after_scheme.split(['?', '#']).next()?;
    let folder = cache_folder()?.join("cargo-compete/system-test-cases").join(host_and_path);
    if folder.is_dir() { Some(folder) } else { None }
}

/// The user's cache folder. A crate for these few lines would lengthen every first build.
fn cache_folder() -> Option<PathBuf> {
    let variable = |name| env::var_os(name).map(PathBuf::from);
    match env::consts::OS {
        "windows" => variable("LOCALAPPDATA"),
        "macos" => Some(variable("HOME")?.join("Library/Caches")),
        _ => match variable("XDG_CACHE_HOME") {
            Some(folder) => Some(folder),
            None => Some(variable("HOME")?.join(".cache")),
        },
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;
    use crate::problem::table::Compare;

    /// The problem's table and its cases.
    fn load(yaml: &str) -> Result<(JudgeTable, Suite)> {
        let file = SuiteFile::parse(yaml.as_bytes())?;
        let suite = TestSuite { path: "a.yml".into(), root: "root".into(), url: None, file };
        let table = suite.apply_to(&JudgeTable::default())?;
        let cases = suite.cases(&table)?;
        Ok((table, cases))
    }

    #[test]
    fn an_empty_suite_has_ten_seconds_and_no_cases() {
        let (table, suite) = load("").unwrap();
        assert_eq!(table.limits.time, Duration::from_secs(10));
        assert!(suite.cases.is_empty());
    }

    #[test]
    fn a_case_can_override_the_settings_of_its_suite() {
        let yaml = "
timelimit: 2s 500ms
match: { Float: { absolute_error: 1e-6 } }
cases:
  - { name: a/b, in: 007, out: 7 }
  - { in: 1, out: 1, match: Exact }
";
        let (table, suite) = load(yaml).unwrap();
        assert_eq!(table.comparison.absolute_tolerance, Some(1e-6));
        assert_eq!(table.comparison.relative_tolerance, Some(0.0));

        let [first, second] = &suite.cases[..] else { panic!("{suite:?}") };
        assert_eq!(first.name, "a-b");
        assert!(matches!(&first.source, Source::Inline { input, .. } if input == "007"));
        assert!(first.table.is_none());

        assert_eq!(second.name, "case-2");
        let own_table = second.table.as_ref().unwrap();
        assert_eq!(own_table.limits.time, Duration::from_millis(2500));
        assert_eq!(own_table.comparison.mode, Compare::Bytes);
        assert_eq!(own_table.comparison.absolute_tolerance, None);
    }

    #[test]
    fn a_checker_gets_no_answer_for_a_case_that_has_none() {
        let yaml = "match: { Checker: { cmd: check } }\ncases: [{ in: 1 }]";
        let (table, suite) = load(yaml).unwrap();
        assert!(table.shell_checker.unwrap().gets_answer);
        let own_table = suite.cases[0].table.as_ref().unwrap();
        assert!(!own_table.shell_checker.as_ref().unwrap().gets_answer);
    }

    #[test]
    fn a_mistake_in_a_suite_is_named() {
        for (yaml, words) in [
            ("timelimit: soon", "timelimit \"soon\""),
            ("match: Roughly", "is no way to match"),
            ("match: { Float: { relative_error: x } }", "relative_error is not a number"),
            ("cases: [{ out: 1 }]", "missing field `in`"),
        ] {
            let error = load(yaml).unwrap_err();
            assert!(format!("{error:#}").contains(words), "{error:#}");
        }
    }
}
