//! Gathers a problem's cases: from its folders of fixtures, from oj's folder, from cargo-compete and
//! from Library Checker.

use std::collections::HashSet;
use std::path::Path;

use anyhow::{Context, Result, anyhow};
use xtask_support::{files, text};

use super::{Case, Keys, Marked, Problem, Role, Scheme, Scope, Source, Warning};

/// The size limit for a file of keys or of recipes.
pub(super) const MOST_BYTES: u64 = 1 << 20;

/// What a file among the fixtures is for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Part {
    Input,
    Answer,
    Table,
    Recipes,
}

impl Part {
    /// The part that a file of this name plays, and the name without its ending.
    pub fn of(name: &str) -> Option<(Self, &str)> {
        let endings = [
            (".in", Self::Input),
            (".out", Self::Answer),
            (".ans", Self::Answer),
            (".judge.toml", Self::Table),
            ("generated.txt", Self::Recipes),
        ];
        endings.into_iter().find_map(|(ending, part)| {
            let (stem, end) = name.split_at_checked(name.len().checked_sub(ending.len())?)?;
            let is_whole = part != Self::Recipes || stem.is_empty() || stem.ends_with('/');
            (end.eq_ignore_ascii_case(ending) && is_whole).then_some((part, stem))
        })
    }
}

#[derive(Default)]
pub struct Suite {
    /// Files in natural order, then generated cases in their order.
    pub cases: Vec<Case>,
    pub warnings: Vec<Warning>,
    pub scheme: Scheme,
}

impl Problem {
    pub fn suite(&self) -> Result<Suite> {
        let own = Suite::in_folder(&self.fixtures, &self.table)?;
        let mut suite = self.only_run_if_unanswered(own, Case::is_from_stress)?;
        for folder in &self.other_fixtures {
            let prefix = folder.file_name().unwrap_or_default().to_string_lossy();
            suite.merge(Suite::in_folder(folder, &self.table)?, &prefix);
        }
        for folder in &self.sample_folders {
            let mut cases = Suite::in_folder(folder, &self.table)?;
            let is_anothers =
                |name: &str| self.package.targets.iter().any(|it| it.is_bin() && it.name == name);
            cases.cases.retain(|case| {
                !case.name.split_once('/').is_some_and(|(folder, _)| is_anothers(folder))
            });
            suite.merge(self.only_run_if_unanswered(cases, |_| true)?, "test");
        }
        if let Some(compete) = &self.compete {
            suite.merge(
                self.only_run_if_unanswered(compete.cases(&self.table)?, |_| true)?,
                "testcases",
            );
        }
        let marked = match &self.marked {
            Some(Marked::Library(problem)) => problem.cases(),
            Some(Marked::Broken(reason)) => {
                vec![Case::new("mark".into(), Source::Broken(reason.clone()))]
            }
            Some(Marked::LocalCases(folder)) => {
                let cases = Suite::in_folder(folder, &self.table)?;
                suite.merge(cases, "local");
                Vec::new()
            }
            Some(Marked::Standalone) => {
                let source = Source::Inline { input: String::new(), answer: Some(String::new()) };
                vec![Case { scope: Scope::SelfTest, ..Case::new("standalone".into(), source) }]
            }
            Some(Marked::Elsewhere(_)) | None => Vec::new(),
        };
        suite.merge(Suite { cases: marked, ..Suite::default() }, "library-checker");
        suite.scheme =
            Scheme::of(&self.table, &mut suite.cases).with_context(|| self.name.clone())?;
        Ok(suite)
    }

    /// Marks each case that `may_lack` an answer, and has no answer, checker or interactor, as one to
    /// run without judging. oj and cargo-compete allow such cases, and `stress` saves a crash as one.
    fn only_run_if_unanswered(
        &self,
        mut suite: Suite,
        may_lack: fn(&Case) -> bool,
    ) -> Result<Suite> {
        let has = |role| !matches!(self.helper(role), Ok(None));
        for case in suite.cases.iter_mut().filter(|it| it.lacks_answer() && may_lack(it)) {
            let table = case.table.as_deref().unwrap_or(&self.table);
            if table.shell_checker.is_none() && !has(Role::Check) && !has(Role::Interact) {
                case.table = Some(table.only_running()?.into());
            }
        }
        Ok(suite)
    }
}

impl Suite {
    /// Adds the cases of `other`. One whose name is taken is renamed to `<prefix>/<name>`.
    pub(super) fn merge(&mut self, other: Self, prefix: &str) {
        let mut taken: HashSet<String> = self.cases.iter().map(|it| it.name.clone()).collect();
        for mut case in other.cases {
            while !taken.insert(case.name.clone()) {
                case.name = format!("{prefix}/{}", case.name);
            }
            self.cases.push(case);
        }
        self.warnings.extend(other.warnings);
    }
}

/// Sorts names by the values of their numbers, so that 2 comes before 10.
pub(super) fn natural_key(name: &str) -> Vec<u8> {
    let mut key = Vec::new();
    for run in name.as_bytes().chunk_by(|a, b| a.is_ascii_digit() && b.is_ascii_digit()) {
        if run[0].is_ascii_digit() {
            let digits = &run[run.iter().take_while(|&&it| it == b'0').count()..];
            key.extend([b'0', digits.len() as u8].iter().chain(digits));
        } else {
            key.extend(run);
        }
    }
    key
}

pub(super) fn read_keys(path: &Path) -> Result<Keys> {
    toml_edit::de::from_slice(&files::read_text_up_to(path, MOST_BYTES)?)
        .map_err(|error| anyhow!(text::excerpt(error.to_string().as_bytes(), 8)))
        .with_context(|| text::short(path))
}
