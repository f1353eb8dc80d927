//! Finds the folders and files that a watch has to look at.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use xtask_runner::build;
use xtask_runner::problem::{Catalog, Listing};
use xtask_runner::workspace::{Workspace, folder_of};

use super::file_kinds::is_ignored;

/// The folder of each member and path dependency, with those of its own path dependencies.
type PackageGraph = BTreeMap<PathBuf, Vec<PathBuf>>;

/// A path that reaches its file through a symbolic link. Changes are reported for the target.
#[derive(Debug)]
struct Link {
    path: PathBuf,
    target: PathBuf,
}

#[derive(Debug)]
pub struct WatchedPaths {
    /// The workspace as of the last time that its manifests could be read.
    pub workspace: Workspace,
    packages: PackageGraph,
    /// Each folder that needs a watch of its own, since watches are not recursive.
    pub folders: BTreeSet<PathBuf>,
    links: Vec<Link>,
    /// The files that a build or a suite depends on, wherever they lie.
    pub files_read: BTreeSet<PathBuf>,
}

impl WatchedPaths {
    pub fn of(workspace: Workspace) -> Self {
        let mut watched = Self {
            packages: package_graph(&workspace),
            workspace,
            folders: BTreeSet::new(),
            links: Vec::new(),
            files_read: BTreeSet::new(),
        };
        watched.scan();
        watched
    }

    /// Reads the manifests again, and scans. If a manifest is broken, the last good workspace
    /// stays, and the run reports the fault.
    pub fn reload(&mut self) {
        if let Ok(workspace) = self.workspace.reopen() {
            self.packages = package_graph(&workspace);
            self.workspace = workspace;
        }
        self.scan();
    }

    /// Lists the folders and files again.
    pub fn scan(&mut self) {
        self.folders.clear();
        self.links.clear();
        self.files_read.clear();
        self.add_package_folders();
        self.add_files_read();
        self.add_parent_folders();
    }

    /// Walks the workspace's root and every package, following links.
    fn add_package_folders(&mut self) {
        let mut pending: Vec<PathBuf> = self.packages.keys().cloned().collect();
        pending.push(self.workspace.root().to_owned());
        let mut visited = HashSet::new();
        while let Some(folder) = pending.pop() {
            // Build folders are large, and change with every run.
            if folder == self.workspace.target() || folder.join("CACHEDIR.TAG").exists() {
                continue;
            }
            let Ok(real_folder) = folder.canonicalize() else {
                continue;
            };
            if visited.insert(real_folder) {
                self.scan_folder(&folder, &mut pending);
                self.folders.insert(folder);
            }
        }
    }

    /// Records the folder's links to files, and adds its subfolders to `pending`.
    fn scan_folder(&mut self, folder: &Path, pending: &mut Vec<PathBuf>) {
        let Ok(entries) = folder.read_dir() else {
            return;
        };
        for entry in entries.flatten() {
            let path = entry.path();
            let Ok(file_type) = entry.file_type() else {
                continue;
            };
            if is_ignored(&path) {
                continue;
            }
            if file_type.is_dir() || (file_type.is_symlink() && path.is_dir()) {
                pending.push(path);
            } else if file_type.is_symlink()
                && let Ok(target) = path.canonicalize()
            {
                self.links.push(Link { path, target });
            }
        }
    }

    fn add_files_read(&mut self) {
        let mut files = Vec::new();
        for listing in &Catalog::of(&self.workspace).listings {
            files.extend(self.files_read_for(listing));
        }
        for file in &files {
            if let Ok(target) = file.canonicalize()
                && target != *file
            {
                self.links.push(Link { path: file.clone(), target });
            }
        }
        for folder in self.workspace.root().ancestors() {
            let compete_config = folder.join("compete.toml");
            if compete_config.exists() {
                files.push(compete_config);
            }
        }
        files.retain(|file| !file.starts_with(self.workspace.target()));
        self.files_read.extend(files);
    }

    /// A file is watched through its folder. So is a library outside the workspace, to notice when
    /// the library's own folder is removed and comes back.
    fn add_parent_folders(&mut self) {
        let root = self.workspace.root();
        let link_targets = self.links.iter().map(|link| &link.target);
        let outside_libraries = self.packages.keys().filter(|folder| !folder.starts_with(root));
        for path in self.files_read.iter().chain(link_targets).chain(outside_libraries) {
            if let Some(parent) = path.parent() {
                self.folders.insert(parent.to_owned());
            }
        }
    }

    /// Whether a change of `path` can matter. A watched folder may have other files too.
    pub fn contains(&self, path: &Path) -> bool {
        if self.files_read.contains(path) {
            return true;
        }
        let is_inside = path.starts_with(self.workspace.root()) || self.package_of(path).is_some();
        is_inside && !path.starts_with(self.workspace.target()) && !is_ignored(path)
    }

    /// The watched paths that lead to any of `targets` through a link.
    pub fn links_to(&self, targets: &[PathBuf]) -> Vec<PathBuf> {
        let links = self.links.iter().filter(|link| targets.contains(&link.target));
        links.map(|link| link.path.clone()).collect()
    }

    /// Whether the code at `path` may be part of the problem, going by its package's dependencies.
    /// The root's manifest and whatever lies in no package may concern any problem.
    pub fn may_depend_on(&self, problem: &Listing, path: &Path) -> bool {
        if path == self.workspace.root().join("Cargo.toml") {
            return true;
        }
        match self.package_of(path) {
            Some(package) => self.packages_used_by(problem).contains(package),
            None => true,
        }
    }

    /// The folder of the innermost member or library around `path`.
    fn package_of(&self, path: &Path) -> Option<&Path> {
        self.packages.keys().filter(|folder| path.starts_with(folder)).max().map(PathBuf::as_path)
    }

    /// The folders of the problem's own package, and of all that it depends on by path.
    fn packages_used_by<'a>(&'a self, problem: &'a Listing) -> HashSet<&'a Path> {
        let mut used = HashSet::new();
        let mut pending = vec![folder_of(problem.package)];
        while let Some(folder) = pending.pop() {
            let is_new = used.insert(folder);
            if is_new && let Some(dependencies) = self.packages.get(folder) {
                pending.extend(dependencies.iter().map(PathBuf::as_path));
            }
        }
        used
    }

    /// The files that builds of the problem and its helpers have read. Through `include_str!`,
    /// `#[path]` and `#include` these may be of any kind, and lie anywhere.
    pub fn files_read_for(&self, problem: &Listing) -> BTreeSet<PathBuf> {
        let prefixes = problem.helper_prefixes();
        let is_helper = |program: &str| match program.rsplit_once('-') {
            Some((prefix, _role)) => prefixes.iter().any(|known| known == prefix),
            None => false,
        };
        build::sources_of_programs(&self.workspace, problem.package, |program| {
            program == problem.binary.name || is_helper(program)
        })
    }
}

/// Follows path dependencies from the workspace's members, into other workspaces too.
fn package_graph(workspace: &Workspace) -> PackageGraph {
    let mut graph = PackageGraph::new();
    let mut pending = add_members(workspace, &mut graph);
    while let Some(folder) = pending.pop() {
        if graph.contains_key(&folder) {
            continue;
        }
        if let Ok(other_workspace) = Workspace::open(Some(&folder.join("Cargo.toml"))) {
            pending.extend(add_members(&other_workspace, &mut graph));
        }
        graph.entry(folder).or_default();
    }
    graph
}

/// Adds the workspace's members to `graph`, and returns the folders of their path dependencies.
fn add_members(workspace: &Workspace, graph: &mut PackageGraph) -> Vec<PathBuf> {
    let mut all_dependencies = Vec::new();
    for package in &workspace.metadata.packages {
        let paths = package.dependencies.iter().filter_map(|dependency| dependency.path.as_ref());
        let dependencies: Vec<PathBuf> = paths.map(PathBuf::from).collect();
        all_dependencies.extend_from_slice(&dependencies);
        graph.insert(folder_of(package).to_owned(), dependencies);
    }
    all_dependencies
}
