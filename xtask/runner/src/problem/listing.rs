//! A binary of the workspace whose judge table has not been checked yet. Checking waits until it is
//! loaded, so that a mistake in one table does not stop the other problems.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use cargo_metadata::{Package, Target};

use super::case_files::{CaseFile, Part, is_likely_case, stray_pairs};
use super::case_sources::CaseSource;
use super::compete::ManifestEntry;
use super::helpers::stray_helper_warnings;
use super::levels::table_of;
use super::loaded::Problem;
use super::marks::Marks;
use super::table::{JudgeTable, Layer, Preview};
use super::warning::Warning;
use crate::workspace::{Workspace, folder_of, judge_table, main_binary};

/// The folders that oj and atcoder-cli download samples to.
pub(super) const SAMPLE_FOLDERS: [&str; 2] = ["test", "tests"];

#[derive(Debug)]
pub struct Listing<'a> {
    pub(super) workspace: &'a Workspace,
    pub package: &'a Package,
    /// The target that is run: a binary, or an example.
    pub binary: &'a Target,
    /// The names that select this binary and no other. The first is the one shown in reports.
    pub(super) names: Vec<String>,
    pub(super) marks: Option<Marks>,
    /// A few unchecked keys of its package's judge table. All binaries of the package share them.
    pub(super) preview: Arc<Preview>,
}

/// Whether `fixtures/<name>` exists. A dangling link counts, so that it gets reported.
pub fn has_fixtures(workspace: &Workspace, name: &str) -> bool {
    let path = workspace.fixtures().join(name);
    path.is_dir() || path.is_symlink()
}

/// Whether a folder has a `.in`, or both files of a case under other names.
pub fn has_cases_directly_in(folder: &Path) -> bool {
    let Ok(entries) = folder.read_dir() else { return false };
    let names: BTreeSet<String> =
        entries.flatten().map(|entry| entry.file_name().to_string_lossy().into()).collect();

    let has_plain_input = names.iter().any(|name| matches!(Part::of(name), Some((Part::Input, _))));
    has_plain_input || has_numbered_pair(&names) || has_input_and_answer(&names)
}

/// Whether two of the names are like `1.dat` and `1.sol`.
fn has_numbered_pair(names: &BTreeSet<String>) -> bool {
    let mut numbered: Vec<&str> = names.iter().map(String::as_str).collect();
    numbered.retain(|name| name.starts_with(|first: char| first.is_ascii_digit()));
    stray_pairs(&numbered).iter().any(|pair| is_likely_case(pair))
}

/// Whether two of the names are like `input1.txt` and `output1.txt`.
fn has_input_and_answer(names: &BTreeSet<String>) -> bool {
    let mut parts = Vec::new();
    for name in names {
        if let Some(file) = CaseFile::at(name, |other| names.contains(other)) {
            parts.push(file.part);
        }
    }
    parts.contains(&Part::Input) && parts.contains(&Part::Answer)
}

impl Listing<'_> {
    pub fn name(&self) -> &str {
        &self.names[0]
    }

    pub fn answers_to(&self, name: &str) -> bool {
        self.names.iter().any(|own| own == name)
    }

    pub fn is_main(&self) -> bool {
        main_binary(self.package) == Some(self.binary)
    }

    /// Whether this binary is one to judge.
    pub fn is_problem(&self) -> bool {
        has_fixtures(self.workspace, self.name())
            || self.has_judge_table()
            || self.marks.is_some()
            || self.compete_entry().is_some()
            || self.has_samples()
    }

    /// Whether its package has a judge table that is meant for it. A binary beside the main one may
    /// be a mere tool, so it needs an entry of its own in that table.
    fn has_judge_table(&self) -> bool {
        if !self.binary.is_bin() || judge_table(&self.package.metadata).is_none() {
            return false;
        }
        match main_binary(self.package) {
            Some(main) if main != self.binary => self.preview.has_binary(&self.binary.name),
            _ => true,
        }
    }

    pub(super) fn compete_entry(&self) -> Option<ManifestEntry<'_>> {
        ManifestEntry::of(self.package, self.binary)
    }

    /// The folder that holds this binary's code and no other's, if there is one.
    pub fn own_folder(&self) -> Option<&Path> {
        let folder = self.binary.src_path.parent()?;
        let is_own = self.binary.src_path.ends_with("main.rs")
            && !folder.ends_with("src")
            && folder != folder_of(self.package);
        if is_own { Some(folder.as_std_path()) } else { None }
    }

    /// Where another tool would have downloaded its samples.
    fn sample_folders(&self) -> [PathBuf; 2] {
        SAMPLE_FOLDERS.map(|name| self.sample_folder(name))
    }

    fn sample_folder(&self, name: &str) -> PathBuf {
        if let Some(own_folder) = self.own_folder() {
            let beside_code = own_folder.join(name);
            if beside_code.is_dir() {
                return beside_code;
            }
        }
        let shared = folder_of(self.package).join(name);
        if self.is_main() { shared } else { shared.join(&self.binary.name) }
    }

    fn has_samples(&self) -> bool {
        self.sample_folders().iter().any(|folder| has_cases_directly_in(folder))
    }

    /// Each folder or file that has some of its cases, or would have if it existed.
    pub fn case_folders(&self) -> Vec<PathBuf> {
        let fixtures = self.workspace.fixtures();
        let mut paths: Vec<PathBuf> = self.names.iter().map(|name| fixtures.join(name)).collect();
        paths.extend(self.sample_folders());
        if let Some(entry) = self.compete_entry()
            && let Ok(suite_path) = entry.suite_path(self.workspace.root())
        {
            // cargo-compete keeps the files of `a.yml` in the folder `a`.
            paths.push(suite_path.with_extension(""));
            paths.push(suite_path);
        }
        if let Some(folder) = self.marks.as_ref().and_then(Marks::local_cases) {
            paths.push(folder);
        }
        paths
    }

    /// What the name of one of its helpers may start with.
    pub fn helper_prefixes(&self) -> Vec<String> {
        let mut prefixes = self.names.clone();
        if !self.answers_to(&self.binary.name) {
            prefixes.push(self.binary.name.clone());
        }
        prefixes
    }

    /// Whether it has cases besides those that a mark names.
    fn has_own_cases(&self) -> bool {
        has_fixtures(self.workspace, self.name())
            || self.compete_entry().is_some()
            || self.has_samples()
    }

    /// The source of cases and the keys that its marks give.
    fn follow_marks(&self) -> (Option<CaseSource>, Layer) {
        let Some(marks) = &self.marks else { return (None, Layer::default()) };
        match marks.source_and_layer(self.workspace) {
            Ok((CaseSource::Unavailable(_), layer)) if self.has_own_cases() => (None, layer),
            Ok((source, layer)) => (Some(source), layer),
            Err(error) => (Some(CaseSource::BrokenMark(format!("{error:#}"))), Layer::default()),
        }
    }

    /// Its folders in `fixtures/`, and then those that have samples.
    fn folder_sources(&self) -> Vec<CaseSource> {
        let fixtures = self.workspace.fixtures();
        let mut sources = vec![CaseSource::Fixtures(fixtures.join(self.name()))];
        for name in &self.names[1..] {
            if has_fixtures(self.workspace, name) {
                sources.push(CaseSource::OtherFixtures(fixtures.join(name)));
            }
        }
        for folder in self.sample_folders() {
            if has_cases_directly_in(&folder) {
                sources.push(CaseSource::Samples(folder));
            }
        }
        sources
    }

    fn warnings(&self, table: &JudgeTable) -> Vec<Warning> {
        let mut warnings = table.warnings();
        warnings.extend(stray_helper_warnings(self.package).into_iter().map(Warning::Remark));

        let name = &self.binary.name;
        let packages = &self.workspace.metadata.packages;
        if !self.answers_to(name)
            && has_fixtures(self.workspace, name)
            && !packages.iter().any(|package| *package.name == *name)
        {
            warnings.push(Warning::NotRun {
                name: format!("fixtures/{name}"),
                reason: "several binaries have that name; name the folder <package>-<binary>"
                    .to_owned(),
            });
        }
        warnings
    }

    /// Checks its judge table, and finds where its cases come from.
    pub fn load(&self) -> Result<Problem> {
        let Self { workspace, package, binary, .. } = *self;
        let mut compete_suite = None;
        let mut url = None;
        if let Some(entry) = self.compete_entry() {
            compete_suite = Some(entry.read_suite(workspace.root())?);
            url = entry.url;
        }
        if url.is_none() {
            url = self.marks.as_ref().and_then(Marks::url);
        }
        let (marked_source, marked_layer) = self.follow_marks();
        let table = table_of(workspace, package, binary, compete_suite.as_ref(), &marked_layer)?;

        let mut sources = self.folder_sources();
        if let Some(suite) = compete_suite {
            sources.push(CaseSource::Compete(suite.into()));
        }
        if let Some(source) = marked_source {
            sources.push(source);
        }
        Ok(Problem {
            name: self.name().to_owned(),
            package: package.clone(),
            binary: binary.clone(),
            url: table.url.clone().or(url.map(str::to_owned)),
            warnings: self.warnings(&table),
            table,
            fixtures: workspace.fixtures().join(self.name()),
            sources,
            cache: workspace.store().join(package.name.as_str()),
            helper_prefixes: self.helper_prefixes(),
        })
    }
}

/// Whether `path` lies in `outer`. Cargo's paths may go through links while the current folder's
/// has them resolved, so both forms of `outer` are tried.
pub(super) fn is_within(path: &Path, outer: &Path) -> bool {
    path.starts_with(outer) || outer.canonicalize().is_ok_and(|real| path.starts_with(real))
}
