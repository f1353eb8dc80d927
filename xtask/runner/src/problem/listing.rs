//! A binary of the workspace whose judge table has not been checked yet. Checking waits until it is
//! loaded, so that a mistake in one table does not stop the other problems.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::Result;
use cargo_metadata::{Package, Target};

use super::case_files::{CaseFile, is_likely_case, stray_pairs};
use super::fixtures::Part;
use super::marks::Marks;
use super::{JudgeTable, Keys, Marked, Problem, Warning, compete, helpers};
use crate::workspace::{Workspace, folder_of};

/// The folders that oj and atcoder-cli download samples to.
pub(super) const SAMPLE_FOLDERS: [&str; 2] = ["test", "tests"];

pub struct Listing<'a> {
    pub(super) workspace: &'a Workspace,
    pub package: &'a Package,
    /// The target that is run: a binary, or an example.
    pub binary: &'a Target,
    /// The names that select this binary and no other. The first is the one shown in reports.
    pub(super) names: Vec<String>,
    pub(super) marks: Option<Marks>,
}

/// The binary that `cargo run` would pick, or else the one that is named like its package.
pub fn main_binary(package: &Package) -> Option<&Target> {
    let binaries: Vec<&Target> = package.targets.iter().filter(|it| it.is_bin()).collect();
    let name = package.default_run.as_ref().unwrap_or(&package.name);
    binaries.iter().copied().find(|it| it.name == *name || binaries.len() == 1)
}

/// Whether `fixtures/<name>` exists. A dangling link counts, so that it gets reported.
pub fn has_fixtures(workspace: &Workspace, name: &str) -> bool {
    let path = workspace.fixtures().join(name);
    path.is_dir() || path.is_symlink()
}

/// Whether a folder has a `.in`, or both files of a case under other names.
pub fn has_cases_directly_in(folder: &Path) -> bool {
    let entries = folder.read_dir().into_iter().flatten().flatten();
    let names: BTreeSet<String> =
        entries.map(|it| it.file_name().to_string_lossy().into()).collect();
    let files =
        Vec::from_iter(names.iter().filter_map(|name| CaseFile::at(name, |it| names.contains(it))));
    let mut numbered = Vec::from_iter(names.iter().map(String::as_str));
    numbered.retain(|name| name.starts_with(|first: char| first.is_ascii_digit()));
    names.iter().any(|name| matches!(Part::of(name), Some((Part::Input, _))))
        || stray_pairs(&numbered).iter().any(|pair| is_likely_case(pair))
        || [Part::Input, Part::Answer]
            .iter()
            .all(|&part| files.iter().any(|file| file.part == part))
}

impl Listing<'_> {
    pub fn name(&self) -> &str {
        &self.names[0]
    }

    pub fn answers_to(&self, name: &str) -> bool {
        self.names.iter().any(|it| it == name)
    }

    pub fn is_main(&self) -> bool {
        main_binary(self.package) == Some(self.binary)
    }

    /// Whether this binary is one to judge. Beside a main binary it may be a mere tool, so it then
    /// needs cases or an entry of its own: its package's judge table is not enough.
    pub fn is_problem(&self) -> bool {
        let has_table = |table: &serde_json::Value| {
            self.is_main()
                || main_binary(self.package).is_none()
                || table["bin"].get(&self.binary.name).is_some()
        };
        has_fixtures(self.workspace, self.name())
            || self.binary.is_bin() && self.package.metadata.get("judge").is_some_and(has_table)
            || self.marks.is_some()
            || compete::Entry::of(self.package, self.binary).is_some()
            || self.sample_folders().iter().any(|folder| has_cases_directly_in(folder))
    }

    /// The folder that holds this binary's code and no other's, if there is one.
    pub fn own_folder(&self) -> Option<&Path> {
        let folder = self.binary.src_path.parent()?;
        let is_own = self.binary.src_path.ends_with("main.rs")
            && !folder.ends_with("src")
            && folder != folder_of(self.package);
        is_own.then_some(folder.as_std_path())
    }

    /// Where another tool would have downloaded its samples.
    fn sample_folders(&self) -> [PathBuf; 2] {
        SAMPLE_FOLDERS.map(|name| {
            let beside = self.own_folder().map(|own| own.join(name));
            let shared = folder_of(self.package).join(name);
            match beside {
                Some(beside) if beside.is_dir() => beside,
                _ if self.is_main() => shared,
                _ => shared.join(&self.binary.name),
            }
        })
    }

    /// Each folder that has some of its cases, or would have if it existed.
    pub fn case_folders(&self) -> Vec<PathBuf> {
        let fixtures = self.names.iter().map(|name| self.workspace.fixtures().join(name));
        let suite = compete::Entry::of(self.package, self.binary)
            .and_then(|it| it.suite_path(self.workspace.root()).ok());
        let suite = suite.into_iter().flat_map(|path| [path.with_extension(""), path]);
        let local = self.marks.as_ref().and_then(Marks::local_cases);
        fixtures.chain(self.sample_folders()).chain(suite).chain(local).collect()
    }

    /// What the name of one of its helpers may start with.
    pub fn helper_prefixes(&self) -> Vec<String> {
        let own = Some(&self.binary.name).filter(|it| !self.answers_to(it));
        self.names.iter().chain(own).cloned().collect()
    }

    fn has_own_cases(&self) -> bool {
        has_fixtures(self.workspace, self.name())
            || compete::Entry::of(self.package, self.binary).is_some()
            || self.sample_folders().iter().any(|folder| has_cases_directly_in(folder))
    }

    pub fn load(&self) -> Result<Problem> {
        let Self { workspace, package, binary, names, marks } = self;
        let folder = |name: &String| workspace.fixtures().join(name);
        let others = names[1..].iter().filter(|name| has_fixtures(workspace, name));
        let entry = compete::Entry::of(package, binary);
        let compete = entry.as_ref().map(|it| it.read(workspace.root())).transpose()?;
        let url = entry.and_then(|it| it.url).or(marks.as_ref().and_then(Marks::url));
        let (marked, keys) = match marks.as_ref().map(|marks| marks.meaning(workspace)) {
            Some(Ok((Marked::Elsewhere(_), keys))) if self.has_own_cases() => (None, keys),
            Some(Ok((marked, keys))) => (Some(marked), keys),
            Some(Err(error)) => (Some(Marked::Broken(format!("{error:#}"))), Keys::new()),
            None => (None, Keys::new()),
        };
        let table = JudgeTable::of(workspace, package, binary, compete.as_ref(), &keys)?;
        let mut warnings = table.warnings();
        warnings.extend(helpers::strays(package).into_iter().map(Warning::Remark));
        let is_package = || workspace.metadata.packages.iter().any(|it| *it.name == binary.name);
        if !self.answers_to(&binary.name) && has_fixtures(workspace, &binary.name) && !is_package()
        {
            let name = format!("fixtures/{}", binary.name);
            let reason = "several binaries have that name".to_owned();
            warnings.push(Warning::NotRun { name, reason });
        }
        let mut sample_folders = self.sample_folders().to_vec();
        sample_folders.retain(|folder| has_cases_directly_in(folder));
        Ok(Problem {
            name: self.name().to_owned(),
            package: (*package).clone(),
            binary: (*binary).clone(),
            url: table.url.clone().or(url.map(str::to_owned)),
            table,
            fixtures: folder(&names[0]),
            other_fixtures: others.map(folder).collect(),
            sample_folders,
            cache: workspace.target().join("judge").join(package.name.as_str()),
            compete,
            marked,
            helper_prefixes: self.helper_prefixes(),
            warnings,
        })
    }
}
