//! Where built programs are kept, with the lists of the files that they were built from.

use std::collections::BTreeSet;
use std::fs;
use std::hash::Hash;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result};
use cargo_metadata::Package;
use xtask_support::disk::SystemFailure;
use xtask_support::{files, text, walk};

use crate::workspace::Workspace;

/// A version that has been replaced stays for this long, since a run may still be using it.
const GRACE: Duration = Duration::from_secs(3600);

/// What belongs to no package stays for this long, since another workspace may share the folder.
const ABANDONED: Duration = Duration::from_secs(24 * 3600);

/// The folder of one program: a solver, a helper or a submission.
#[derive(Debug)]
pub struct ProgramFolder(PathBuf);

fn homes_of(workspace: &Workspace, package: &Package) -> PathBuf {
    workspace.target().join("judge").join(package.name.as_str())
}

impl ProgramFolder {
    /// `program` is the name of a binary or a helper, and `way` tells apart the ways of building it.
    pub fn of(workspace: &Workspace, package: &Package, program: &str, way: &str) -> Self {
        Self(homes_of(workspace, package).join(format!("{program}.{way}")))
    }

    /// For a program that belongs to no package.
    pub fn at(folder: PathBuf) -> Self {
        Self(folder)
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    /// The folder of the version that `key` describes. No later build changes what is in it, so a run
    /// has one program from start to end.
    pub fn version(&self, key: &impl Hash) -> PathBuf {
        self.0.join(format!("{:016x}", files::digest(key)))
    }

    /// Makes the empty folder for a new version, and removes those that were replaced long ago.
    pub fn make(&self, version: &Path) -> Result<()> {
        self.remove_replaced_versions();
        _ = fs::remove_dir_all(version);
        fs::create_dir_all(version)
            .with_context(|| SystemFailure::of(format!("cannot write in {}", text::short(&self.0))))
    }

    /// The folders of its versions, each with its age, newest first.
    fn versions(&self) -> Vec<(Option<Duration>, PathBuf)> {
        let is_version = |path: &PathBuf| {
            let name = path.file_name().unwrap_or_default().as_encoded_bytes();
            name.len() == 16 && name.iter().all(u8::is_ascii_hexdigit) && path.is_dir()
        };
        let paths = walk::entries(&self.0).into_iter().filter(is_version);
        let mut versions = Vec::from_iter(paths.map(|path| (age(&path), path)));
        versions.sort();
        versions
    }

    fn remove_replaced_versions(&self) {
        let old = self.versions().into_iter().skip_while(|(age, _)| *age < Some(GRACE));
        for (_, path) in old.skip(1) {
            _ = fs::remove_dir_all(path);
        }
    }

    fn list(&self) -> PathBuf {
        self.0.join("sources.json")
    }

    /// The files that builds of the program have read.
    pub fn sources(&self) -> BTreeSet<PathBuf> {
        serde_json::from_slice(&fs::read(self.list()).unwrap_or_default()).unwrap_or_default()
    }

    /// Adds to `sources`. A build that fails names only some, so none is ever taken off.
    pub fn note_sources(&self, read: impl IntoIterator<Item = PathBuf>) -> Result<()> {
        let mut read = read.into_iter().peekable();
        let mut sources = read.peek().map(|_| self.sources()).unwrap_or_default();
        let known = sources.len();
        sources.extend(read.filter(|it| it.to_str().is_some()).map(|it| files::without_dots(&it)));
        if sources.len() > known {
            files::write(&self.list(), &serde_json::to_vec(&sources)?)
        } else {
            Ok(())
        }
    }
}

fn age(path: &Path) -> Option<Duration> {
    path.metadata().ok()?.modified().ok()?.elapsed().ok()
}

/// Removes what no run will use again: replaced versions, the programs of packages that have left
/// the workspace, and what an interrupted command has left. It does so at most once in `GRACE`.
pub fn sweep(workspace: &Workspace) {
    let store = workspace.target().join("judge");
    let mark = store.join(".swept");
    if age(&mark).is_some_and(|age| age < GRACE) {
        return;
    }
    _ = files::write(&mark, b"");
    for folder in walk::entries(&store) {
        let name = folder.file_name().unwrap_or_default().to_string_lossy();
        if name.starts_with(".tmp") && age(&folder) > Some(ABANDONED) {
            _ = fs::remove_dir_all(&folder);
            continue;
        }
        // Library Checker's cases are slow to make, and their folder has a dot that no package has.
        let is_wanted =
            name.contains('.') || workspace.metadata.packages.iter().any(|it| *it.name == name);
        for home in walk::entries(&folder).into_iter().map(ProgramFolder) {
            home.remove_replaced_versions();
            let versions = home.versions();
            if !is_wanted && versions.first().is_some_and(|(age, _)| *age > Some(ABANDONED)) {
                _ = fs::remove_dir_all(home.path());
            }
        }
    }
}

/// The files that builds have read for those programs of a package whose names are `wanted`.
pub fn sources_of_programs(
    workspace: &Workspace,
    package: &Package,
    wanted: impl Fn(&str) -> bool,
) -> BTreeSet<PathBuf> {
    let homes =
        homes_of(workspace, package).read_dir().into_iter().flatten().flatten().map(|it| it.path());
    let homes = homes.filter(|it| it.file_stem().and_then(|it| it.to_str()).is_some_and(&wanted));
    homes.flat_map(|it| ProgramFolder(it).sources()).collect()
}
