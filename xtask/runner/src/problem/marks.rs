//! The comments by which verification-helper and competitive-verifier tie a program to a problem.

use std::collections::HashMap;
use std::num::NonZeroU32;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use xtask_support::{files, text, walk};

use super::case_sources::CaseSource;
use super::library_checker::LibraryProblem;
use super::table::Layer;
use crate::workspace::Workspace;

const PREFIXES: [&str; 3] = ["verification-helper:", "verify-helper:", "competitive-verifier:"];

/// The marks that make a file a test.
const KINDS: [&str; 4] = ["PROBLEM", "LOCALCASE", "STANDALONE", "UNITTEST"];

/// The marks of a file that is a test.
#[derive(Debug)]
pub struct Marks {
    /// The value of each key.
    values: HashMap<String, String>,
    /// The folder of the file.
    folder: PathBuf,
}

pub(super) fn are_wanted(workspace: &Workspace) -> bool {
    workspace.settings.library_checker.is_present()
}

impl Marks {
    /// `None` unless the workspace asks for marks, and the file is a test that is not to be ignored.
    pub fn of(workspace: &Workspace, source: &Path) -> Option<Self> {
        if are_wanted(workspace) { Self::read(source) } else { None }
    }

    pub(super) fn read(source: &Path) -> Option<Self> {
        let text = files::read_text(source).ok()?;
        let mark = |line: &str| {
            let (_, rest) = PREFIXES.iter().find_map(|prefix| line.split_once(prefix))?;
            let mut words = rest.split_whitespace().map(|word| word.trim_matches('"').to_owned());
            Some((words.next()?, words.next().unwrap_or_default()))
        };
        let values: HashMap<_, _> =
            String::from_utf8_lossy(&text).lines().filter_map(mark).collect();
        if values.contains_key("IGNORE") || !KINDS.iter().any(|&kind| values.contains_key(kind)) {
            return None;
        }
        Some(Self { values, folder: source.parent()?.to_owned() })
    }

    pub fn url(&self) -> Option<&str> {
        self.values.get("PROBLEM").map(String::as_str)
    }

    pub fn local_cases(&self) -> Option<PathBuf> {
        Some(files::without_dots(&self.folder.join(self.values.get("LOCALCASE")?)))
    }

    /// What the program is tested on, and the keys to judge it by.
    pub(super) fn meaning(&self, workspace: &Workspace) -> Result<(CaseSource, Layer)> {
        let mut layer = Layer::default();
        let source = if let Some(folder) = self.local_cases() {
            ensure!(
                folder.is_dir(),
                "the mark LOCALCASE names {}, which is no folder",
                text::short(&folder)
            );
            CaseSource::LocalCases(folder)
        } else if let Some((_, name)) =
            self.url().and_then(|url| url.split_once(".yosupo.jp/problem/"))
        {
            let name = name.split(['/', '?', '#']).next().unwrap_or_default();
            let root = workspace.settings.library_checker.get();
            let root =
                workspace.root().join(root.context("library-checker must be a folder's path")?);
            let problem = LibraryProblem::read(&find(&root, name)?, workspace)?;
            layer = problem.layer()?;
            CaseSource::LibraryChecker(problem.into())
        } else if self.values.contains_key("STANDALONE") {
            CaseSource::Standalone
        } else if let Some(url) = self.url() {
            CaseSource::Unavailable(format!(
                "it has no fixtures, and {url} is not Library Checker's"
            ))
        } else {
            CaseSource::Unavailable("the mark UNITTEST is not supported".to_owned())
        };

        if let Some(seconds) = self.number("TLE")? {
            layer.time_limit_ms = NonZeroU32::new((seconds * 1000.0).ceil() as u32);
        }
        if let Some(mebibytes) = self.number("MLE")? {
            layer.memory_limit_mib = NonZeroU32::new(mebibytes.ceil() as u32);
        }
        layer.float_tolerance = self.number("ERROR")?;
        Ok((source, layer))
    }

    fn number(&self, mark: &str) -> Result<Option<f64>> {
        let Some(value) = self.values.get(mark) else { return Ok(None) };
        let number = value.parse().ok().filter(|&number: &f64| number > 0.0 && number.is_finite());
        number
            .map(Some)
            .with_context(|| format!("the mark {mark} is {value:?}, not a positive number"))
    }
}

/// The problem's folder, which lies in that of a category.
fn find(root: &Path, name: &str) -> Result<PathBuf> {
    let shown = text::short(root);
    ensure!(root.is_dir(), "library-checker names {shown}, which is no folder");
    let is_plain =
        !name.is_empty() && name.chars().all(|it| it.is_alphanumeric() || "_-".contains(it));
    let categories = walk::entries(root);
    let deeper = categories.iter().flat_map(|it| walk::entries(it));
    let mut folders = categories.iter().cloned().chain(deeper).map(|it| it.join(name));
    folders
        .find(|it| is_plain && it.join("info.toml").is_file())
        .with_context(|| format!("{shown} has no problem {name:?}; is that copy up to date?"))
}
