//! The comments by which verification-helper and competitive-verifier tie a program to a problem.

use std::collections::HashMap;
use std::num::NonZeroU32;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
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

/// Marks are read only in a workspace that has the setting `library-checker`.
pub(super) fn are_enabled(workspace: &Workspace) -> bool {
    workspace.settings.library_checker.is_present()
}

impl Marks {
    /// `None` unless the workspace asks for marks, and the file is a test that is not to be ignored.
    pub fn of(workspace: &Workspace, source: &Path) -> Option<Self> {
        if are_enabled(workspace) { Self::read(source) } else { None }
    }

    pub(super) fn read(source: &Path) -> Option<Self> {
        let code = files::read_text(source).ok()?;
        Self::parse(&String::from_utf8_lossy(&code), source.parent()?)
    }

    fn parse(code: &str, folder: &Path) -> Option<Self> {
        let values: HashMap<String, String> = code.lines().filter_map(parse_mark).collect();
        let is_test = KINDS.iter().any(|&kind| values.contains_key(kind));
        if !is_test || values.contains_key("IGNORE") {
            return None;
        }
        Some(Self { values, folder: folder.to_owned() })
    }

    pub fn url(&self) -> Option<&str> {
        self.values.get("PROBLEM").map(String::as_str)
    }

    /// The folder that the mark LOCALCASE names.
    pub fn local_cases(&self) -> Option<PathBuf> {
        let relative = self.values.get("LOCALCASE")?;
        Some(files::normalize(&self.folder.join(relative)))
    }

    /// What the program is tested on, and the keys to judge it by.
    pub(super) fn source_and_layer(&self, workspace: &Workspace) -> Result<(CaseSource, Layer)> {
        let source = self.case_source(workspace)?;
        let mut layer = match &source {
            CaseSource::LibraryChecker(problem) => problem.layer()?,
            _ => Layer::default(),
        };
        self.apply_limits(&mut layer)?;
        Ok((source, layer))
    }

    fn case_source(&self, workspace: &Workspace) -> Result<CaseSource> {
        if let Some(folder) = self.local_cases() {
            let shown = text::display_path(&folder);
            ensure!(folder.is_dir(), "the mark LOCALCASE names {shown}, which is no folder");
            return Ok(CaseSource::LocalCases(folder));
        }
        if let Some(name) = self.library_checker_name() {
            let setting = workspace.settings.library_checker.get();
            let root = setting.context("library-checker must be a folder's path")?;
            let folder = find_library_problem(&workspace.root().join(root), name)?;
            let problem = LibraryProblem::read(&folder, workspace)?;
            return Ok(CaseSource::LibraryChecker(problem.into()));
        }
        if self.values.contains_key("STANDALONE") {
            return Ok(CaseSource::Standalone);
        }

        let reason = match self.url() {
            Some(url) => format!("it has no fixtures, and {url} is not Library Checker's"),
            None => "the mark UNITTEST is not supported".to_owned(),
        };
        Ok(CaseSource::Unavailable(reason))
    }

    /// The name of the problem, if its URL is one of Library Checker's.
    fn library_checker_name(&self) -> Option<&str> {
        let (_, rest) = self.url()?.split_once(".yosupo.jp/problem/")?;
        rest.split(['/', '?', '#']).next()
    }

    /// Sets the keys that the marks TLE, MLE and ERROR stand for.
    fn apply_limits(&self, layer: &mut Layer) -> Result<()> {
        if let Some(seconds) = self.positive_number("TLE")? {
            layer.time_limit_ms = NonZeroU32::new((seconds * 1000.0).ceil() as u32);
        }
        if let Some(mebibytes) = self.positive_number("MLE")? {
            layer.memory_limit_mib = NonZeroU32::new(mebibytes.ceil() as u32);
        }
        layer.float_tolerance = self.positive_number("ERROR")?;
        Ok(())
    }

    fn positive_number(&self, mark: &str) -> Result<Option<f64>> {
        let Some(value) = self.values.get(mark) else { return Ok(None) };
        match value.parse::<f64>() {
            Ok(number) if number > 0.0 && number.is_finite() => Ok(Some(number)),
            _ => bail!("the mark {mark} is {value:?}, not a positive number"),
        }
    }
}

/// The key and the value in a line such as `// verification-helper: ERROR 1e-6`. The value may be empty.
fn parse_mark(line: &str) -> Option<(String, String)> {
    let (_, rest) = PREFIXES.iter().find_map(|prefix| line.split_once(prefix))?;
    let mut words = rest.split_whitespace().map(|word| word.trim_matches('"').to_owned());
    let key = words.next()?;
    let value = words.next().unwrap_or_default();
    Some((key, value))
}

/// The folder of the problem `name` in the copy of Library Checker's problems at `root`.
fn find_library_problem(root: &Path, name: &str) -> Result<PathBuf> {
    let shown = text::display_path(root);
    ensure!(
        root.is_dir(),
        "library-checker in the root Cargo.toml names {shown}, which is no folder; \
         give the path of your copy, from the workspace's root"
    );

    // A problem lies in the folder of a category, which may lie in another.
    let categories = walk::children(root);
    let subcategories = categories.iter().flat_map(|category| walk::children(category));
    if is_plain_name(name) {
        for category in categories.iter().cloned().chain(subcategories) {
            let folder = category.join(name);
            if folder.join("info.toml").is_file() {
                return Ok(folder);
            }
        }
    }
    bail!("{shown} has no problem {name:?}; is that copy up to date?")
}

/// Whether `name` is safe to use as one part of a path.
fn is_plain_name(name: &str) -> bool {
    let is_plain = |character: char| character.is_alphanumeric() || matches!(character, '_' | '-');
    !name.is_empty() && name.chars().all(is_plain)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(code: &str) -> Option<Marks> {
        Marks::parse(code, Path::new("verify"))
    }

    #[test]
    fn only_a_test_that_is_not_ignored_has_marks() {
        assert!(parse("// competitive-verifier: STANDALONE").is_some());
        assert!(parse("// verification-helper: ERROR 1e-6").is_none());
        assert!(parse("// verify-helper: PROBLEM x\n// verify-helper: IGNORE").is_none());
    }

    #[test]
    fn a_url_may_be_quoted_and_have_a_query() {
        let code = r#"// verification-helper: PROBLEM "https://judge.yosupo.jp/problem/scc?x=1""#;
        assert_eq!(parse(code).unwrap().library_checker_name(), Some("scc"));
    }

    #[test]
    fn limits_are_rounded_up_and_must_be_positive() {
        let layer_of = |mark: &str| -> Result<Layer> {
            let code = format!("// verify-helper: STANDALONE\n// verify-helper: {mark}");
            let mut layer = Layer::default();
            parse(&code).unwrap().apply_limits(&mut layer)?;
            Ok(layer)
        };
        assert_eq!(layer_of("TLE 1.5").unwrap().time_limit_ms, NonZeroU32::new(1500));
        assert_eq!(layer_of("MLE 64.1").unwrap().memory_limit_mib, NonZeroU32::new(65));
        assert_eq!(layer_of("ERROR 1e-6").unwrap().float_tolerance, Some(1e-6));
        for mark in ["TLE 0", "TLE inf", "MLE", "ERROR small"] {
            assert!(layer_of(mark).is_err(), "{mark}");
        }
    }
}
