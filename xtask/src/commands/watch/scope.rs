//! What a watch looks at, and which problems a save concerns.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::Named;
use crate::problem::{Catalog, Listing};
use crate::workspace::{Workspace, folder_of};

/// Outside the folders of cases, any other file may be a log that the run itself writes.
const SOURCE_EXTENSIONS: [&str; 10] =
    ["rs", "toml", "cpp", "cc", "cxx", "c", "h", "hpp", "py", "yml"];

pub struct Scope<'a> {
    /// As it last was when its manifests could be read.
    workspace: Workspace,
    named: Named<'a>,
    output: Option<PathBuf>,
    /// The folder of each member and path dependency, and those of its own path dependencies.
    packages: BTreeMap<PathBuf, Vec<PathBuf>>,
    watched: HashSet<PathBuf>,
    /// Whether folders may have come or gone.
    is_outdated: bool,
    /// The problems that were saved last, if the command line names none.
    followed: Vec<String>,
}

impl<'a> Scope<'a> {
    pub fn new(workspace: Workspace, output: Option<&Path>, named: Named<'a>) -> Result<Self> {
        named(&Catalog::of(&workspace))?;
        let (packages, output) =
            (packages_of(&workspace), output.map(std::path::absolute).transpose()?);
        let (watched, followed) = Default::default();
        Ok(Self { workspace, named, output, packages, watched, is_outdated: true, followed })
    }

    /// The names to add to the command line for the first run, if there is to be one.
    pub fn first_problems(&mut self) -> Option<Vec<String>> {
        let catalog = Catalog::of(&self.workspace);
        if (self.named)(&catalog).is_ok_and(|it| !it.is_empty()) {
            return Some(Vec::new());
        }
        // This run also builds the libraries before the first save, so it should be one that can run.
        let mut problems = catalog.problems();
        problems.retain(|it| it.load().is_ok_and(|it| it.obstacle().is_none()));
        let first = catalog.here().or_else(|| last_edited(problems))?;
        self.followed = vec![first.name().to_owned()];
        Some(self.followed.clone())
    }

    /// The folders that are to be watched and were not so far.
    pub fn new_folders(&mut self) -> Vec<PathBuf> {
        if !std::mem::take(&mut self.is_outdated) {
            return Vec::new();
        }
        let mut waiting: Vec<PathBuf> =
            self.packages.keys().cloned().chain([self.workspace.root().into()]).collect();
        let (mut folders, mut seen) = (Vec::new(), HashSet::new());
        while let Some(folder) = waiting.pop() {
            // Build folders are large, and change with every run.
            let is_built =
                folder == self.workspace.target() || folder.join("CACHEDIR.TAG").exists();
            if !is_built && folder.canonicalize().is_ok_and(|real| seen.insert(real)) {
                let entries = folder.read_dir().into_iter().flatten().flatten();
                let entries = entries.filter(|it| {
                    it.file_type()
                        .is_ok_and(|kind| kind.is_dir() || kind.is_symlink() && it.path().is_dir())
                });
                waiting.extend(
                    entries
                        .map(|it| it.path())
                        .filter(|it| !is_editors(it) || it.ends_with(".cargo")),
                );
                folders.push(folder);
            }
        }
        let included = Catalog::of(&self.workspace)
            .listings
            .iter()
            .flat_map(|it| self.files_read_for(it))
            .collect::<BTreeSet<_>>();
        folders.extend(
            included
                .iter()
                .filter(|it| !it.starts_with(self.workspace.target()))
                .filter_map(|it| Some(it.parent()?.into())),
        );
        folders.retain(|it| self.watched.insert(it.clone()));
        folders
    }

    /// The names to add to the command line after these paths have changed, if it is to run.
    pub fn problems_for(&mut self, paths: &[PathBuf]) -> Option<Vec<String>> {
        let is_ours = |it: &&PathBuf| {
            Some(*it) == self.output.as_ref() || it.starts_with(self.workspace.target())
        };
        let paths: Vec<&PathBuf> =
            paths.iter().filter(|it| !is_editors(it) && !is_ours(it)).collect();
        let is_folder = |path: &PathBuf| path.is_dir() || self.watched.contains(path);
        let (folders, files): (Vec<&PathBuf>, Vec<&PathBuf>) =
            paths.iter().partition(|it| is_folder(it));
        let targets = || self.workspace.metadata.packages.iter().flat_map(|it| &it.targets);
        // Saving a solver is the usual thing, and cannot change what the workspace holds.
        if !folders.is_empty()
            || files.iter().any(|file| is_source(file) && targets().all(|it| it.src_path != **file))
        {
            self.reopen(&folders, files.iter().any(|it| it.ends_with("Cargo.toml")));
        }

        let catalog = Catalog::of(&self.workspace);
        let named = (self.named)(&catalog).ok();
        let is_following = named.as_ref().is_some_and(Vec::is_empty);
        let candidates =
            named.clone().filter(|_| !is_following).unwrap_or_else(|| catalog.problems());
        let (mut owners, mut users) = (BTreeSet::new(), Vec::new());
        for path in paths {
            let own = catalog.owners_of(path);
            let is_case = own
                .iter()
                .any(|it| it.case_folders().iter().any(|folder| path.starts_with(folder)));
            let is_read = |it: &Listing| self.files_read_for(it).contains(path);
            let is_code = is_source(path)
                || folders.contains(&path) && !path.iter().any(|it| it == "snapshots");
            match own[..] {
                [one]
                    if is_case
                        || is_code && candidates.iter().any(|it| it.name() == one.name()) =>
                {
                    _ = owners.insert(one.name())
                }
                _ => {}
            }
            let is_anothers_solver = own.iter().any(|it| it.binary.src_path == **path);
            let is_used = |it: &&Listing| {
                is_code && !is_case && !is_anothers_solver && self.is_shared_with(it, path, &own)
                    || is_read(it)
            };
            users.extend(candidates.iter().copied().filter(is_used));
        }
        if !is_following {
            let is_concerned =
                !users.is_empty() || candidates.iter().any(|it| owners.contains(it.name()));
            return is_concerned.then(Vec::new);
        }
        let mut followed: Vec<String> = owners.into_iter().map(str::to_owned).collect();
        if followed.is_empty() {
            followed = self.followed.clone();
            followed.retain(|name| users.iter().any(|it| it.name() == name));
        }
        if followed.is_empty() {
            followed.push(last_edited(users)?.name().to_owned());
        }
        self.followed = followed.clone();
        Some(followed)
    }

    fn reopen(&mut self, changed_folders: &[&PathBuf], has_new_manifest: bool) {
        // A folder that was removed or replaced has lost its watch.
        self.watched.retain(|it| !changed_folders.iter().any(|folder| it.starts_with(folder)));
        self.is_outdated = true;
        // If a manifest is broken, the run says so.
        if let Ok(workspace) = self.workspace.reopen() {
            if has_new_manifest || !changed_folders.is_empty() {
                self.packages = packages_of(&workspace);
            }
            self.workspace = workspace;
        }
    }

    /// Whether `path` is in the problem's package or in one of its libraries, or in no package.
    fn is_shared_with(&self, problem: &Listing, path: &Path, owners: &[&Listing]) -> bool {
        let home = self.packages.keys().filter(|it| path.starts_with(it)).max();
        let is_for_all =
            path.parent() == Some(self.workspace.root()) && path.ends_with("Cargo.toml");
        let Some(home) = home.filter(|_| !is_for_all) else {
            return owners.is_empty() && is_source(path) || is_for_all;
        };
        let mut reached = vec![folder_of(problem.package)];
        let mut next = 0;
        while let Some(&folder) = reached.get(next) {
            let dependencies =
                self.packages.get(folder).into_iter().flatten().map(PathBuf::as_path);
            let new: Vec<&Path> = dependencies.filter(|it| !reached.contains(it)).collect();
            reached.extend(new);
            next += 1;
        }
        reached.contains(&home.as_path())
    }

    /// The files of its last build, as Cargo noted them. `include_str!` may read any kind, anywhere.
    fn files_read_for(&self, problem: &Listing) -> Vec<PathBuf> {
        let notes = ["release", "checked"]
            .map(|it| self.workspace.target().join(it).join(format!("{}.d", problem.binary.name)));
        let text: String = notes.iter().filter_map(|it| std::fs::read_to_string(it).ok()).collect();
        let text = text.replace("\\ ", "\0");
        let files =
            text.lines().filter_map(|line| line.split_once(": ")).flat_map(|it| it.1.split(' '));
        let files: Vec<PathBuf> =
            files.map(|it| without_parent_steps(it.replace('\0', " ").as_ref())).collect();
        // A namesake's build may have been the last.
        if files.iter().any(|it| problem.binary.src_path == *it) { files } else { Vec::new() }
    }
}

fn without_parent_steps(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    path.iter().for_each(|part| if part == ".." { _ = plain.pop() } else { plain.push(part) });
    plain
}

fn packages_of(workspace: &Workspace) -> BTreeMap<PathBuf, Vec<PathBuf>> {
    let mut packages = BTreeMap::new();
    let mut waiting = note_members(workspace, &mut packages);
    while let Some(folder) = waiting.pop() {
        if !packages.contains_key(&folder) {
            if let Ok(other) = Workspace::open(Some(&folder.join("Cargo.toml"))) {
                waiting.extend(note_members(&other, &mut packages));
            }
            packages.entry(folder).or_default();
        }
    }
    packages
}

/// Returns the folders of their path dependencies.
fn note_members(
    workspace: &Workspace,
    packages: &mut BTreeMap<PathBuf, Vec<PathBuf>>,
) -> Vec<PathBuf> {
    let mut all = Vec::new();
    for package in &workspace.metadata.packages {
        let folders: Vec<PathBuf> =
            package.dependencies.iter().filter_map(|it| Some(it.path.clone()?.into())).collect();
        all.extend(folders.iter().cloned());
        packages.insert(folder_of(package).to_owned(), folders);
    }
    all
}

fn last_edited<'c>(problems: Vec<&'c Listing<'c>>) -> Option<&'c Listing<'c>> {
    problems
        .into_iter()
        .max_by_key(|it| it.binary.src_path.metadata().and_then(|it| it.modified()).ok())
}

fn is_source(path: &Path) -> bool {
    path.extension().is_some_and(|extension| SOURCE_EXTENSIONS.iter().any(|it| extension == *it))
}

/// Hidden files, and the backups and probes that editors make while they save.
fn is_editors(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    name.starts_with(['.', '#'])
        || name == "4913"
        || ["~", ".swp", ".tmp", "___"].iter().any(|it| name.ends_with(it))
}
