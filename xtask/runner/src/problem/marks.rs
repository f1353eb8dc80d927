//! The comments by which verification-helper and competitive-verifier tie a program to a problem.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use xtask_support::{files, text, walk};

use super::{Catalog, Keys, LibraryProblem, Marked};
use crate::workspace::Workspace;

const PREFIXES: [&str; 3] = ["verification-helper:", "verify-helper:", "competitive-verifier:"];

/// The marks that make a file a test.
const KINDS: [&str; 4] = ["PROBLEM", "LOCALCASE", "STANDALONE", "UNITTEST"];

/// The marks of a file that is a test.
pub struct Marks {
    /// The value of each key.
    values: HashMap<String, String>,
    /// The folder of the file.
    folder: PathBuf,
}

fn are_wanted(workspace: &Workspace) -> bool {
    !workspace.setting("library-checker").is_null()
}

impl Marks {
    /// `None` unless the workspace asks for marks, and the file is a test that is not to be ignored.
    pub fn of(workspace: &Workspace, source: &Path) -> Option<Self> {
        if are_wanted(workspace) { Self::read(source) } else { None }
    }

    fn read(source: &Path) -> Option<Self> {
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
    pub(super) fn meaning(&self, workspace: &Workspace) -> Result<(Marked, Keys)> {
        let mut keys = Keys::new();
        let marked = if let Some(folder) = self.local_cases() {
            ensure!(
                folder.is_dir(),
                "the mark LOCALCASE names {}, which is no folder",
                text::short(&folder)
            );
            Marked::LocalCases(folder)
        } else if let Some((_, name)) =
            self.url().and_then(|url| url.split_once(".yosupo.jp/problem/"))
        {
            let name = name.split(['/', '?', '#']).next().unwrap_or_default();
            let root = workspace.setting("library-checker").as_str();
            let root =
                workspace.root().join(root.context("library-checker must be a folder's path")?);
            let problem = LibraryProblem::read(&find(&root, name)?, workspace)?;
            keys = problem.keys();
            Marked::Library(problem.into())
        } else if self.values.contains_key("STANDALONE") {
            Marked::Standalone
        } else if let Some(url) = self.url() {
            Marked::Elsewhere(format!("it has no fixtures, and {url} is not Library Checker's"))
        } else {
            Marked::Elsewhere("the mark UNITTEST is not supported".to_owned())
        };

        for (mark, key, scale) in
            [("TLE", "time-limit-ms", 1000.0), ("MLE", "memory-limit-mib", 1.0)]
        {
            if let Some(number) = self.number(mark)? {
                keys.insert(key.to_owned(), ((number * scale).ceil() as u32).into());
            }
        }
        if let Some(tolerance) = self.number("ERROR")? {
            keys.insert("float-tolerance".to_owned(), tolerance.into());
        }
        Ok((marked, keys))
    }

    fn number(&self, mark: &str) -> Result<Option<f64>> {
        let Some(value) = self.values.get(mark) else { return Ok(None) };
        let number = value.parse().ok().filter(|&number: &f64| number > 0.0 && number.is_finite());
        number
            .map(Some)
            .with_context(|| format!("the mark {mark} is {value:?}, not a positive number"))
    }
}

impl Catalog<'_> {
    /// Each marked file that is not judged as a problem, by its path, and why.
    pub fn unjudged_marks(&self) -> Vec<(String, String)> {
        let workspace = self.workspace;
        let (mut sources, reason) = if are_wanted(workspace) {
            (
                rust_files(workspace),
                "it has a mark, but Cargo does not take it for a binary or an example",
            )
        } else {
            let roots = self.listings.iter().map(|listing| listing.binary.src_path.clone().into());
            (
                roots.collect(),
                "marks are read only if the workspace's judge table has library-checker",
            )
        };
        let problems = self.problems();
        sources.retain(|source| problems.iter().all(|problem| problem.binary.src_path != *source));
        sources.retain(|source| Marks::read(source).is_some());
        sources.iter().map(|source| (text::short(source), reason.to_owned())).collect()
    }
}

/// The Rust files in the workspace, apart from what is built, archived or hidden.
fn rust_files(workspace: &Workspace) -> Vec<PathBuf> {
    let template = workspace.setting("template").as_str().map(|path| workspace.root().join(path));
    let mut found = Vec::new();
    let mut waiting = walk::entries(workspace.root());
    while let Some(path) = waiting.pop() {
        let is_hidden =
            path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
        let is_set_aside = path == workspace.archive()
            || path == workspace.fixtures()
            || Some(&path) == template.as_ref();
        if is_hidden || is_set_aside || path.is_symlink() || path.join("CACHEDIR.TAG").exists() {
            continue;
        } else if path.is_dir() {
            waiting.extend(walk::entries(&path));
        } else if path.extension().is_some_and(|extension| extension == "rs") {
            found.push(path);
        }
    }
    found.sort();
    found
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
