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
const GRACE_PERIOD: Duration = Duration::from_secs(3600);

/// What belongs to no package stays for this long, since another workspace may share the folder.
const ABANDONED_AFTER: Duration = Duration::from_secs(24 * 3600);

/// The folder of one program: a solver, a helper or a submission.
#[derive(Debug)]
pub struct ProgramFolder(PathBuf);

/// The folder of one version of a program. They sort from the newest to the oldest.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Version {
    age: Option<Duration>,
    path: PathBuf,
}

/// The folder that holds the `ProgramFolder`s of a package.
fn package_folder(workspace: &Workspace, package: &Package) -> PathBuf {
    workspace.store().join(package.name.as_str())
}

impl ProgramFolder {
    /// `program` is the name of a binary or a helper, and `variant` tells apart the ways of building it.
    pub fn of(workspace: &Workspace, package: &Package, program: &str, variant: &str) -> Self {
        Self(package_folder(workspace, package).join(format!("{program}.{variant}")))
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
        fs::create_dir_all(version).with_context(|| {
            SystemFailure::of(format!("cannot write in {}", text::display_path(&self.0)))
        })
    }

    /// Its versions, newest first.
    fn versions(&self) -> Vec<Version> {
        let mut versions = Vec::new();
        for path in walk::children(&self.0) {
            let name = path.file_name().unwrap_or_default().as_encoded_bytes();
            let is_digest = name.len() == 16 && name.iter().all(u8::is_ascii_hexdigit);
            if is_digest && path.is_dir() {
                versions.push(Version { age: age(&path), path });
            }
        }
        versions.sort();
        versions
    }

    fn remove_replaced_versions(&self) {
        let versions = self.versions();
        let old_versions = versions.iter().skip_while(|version| version.age < Some(GRACE_PERIOD));
        // The newest of the old versions is current, or has been replaced only lately.
        for version in old_versions.skip(1) {
            _ = fs::remove_dir_all(&version.path);
        }
    }

    /// Whether it has versions, and even the newest is very old.
    fn is_abandoned(&self) -> bool {
        self.versions().first().is_some_and(|newest| newest.age > Some(ABANDONED_AFTER))
    }

    fn sources_file(&self) -> PathBuf {
        self.0.join("sources.json")
    }

    /// The files that builds of the program have read.
    pub fn sources(&self) -> BTreeSet<PathBuf> {
        let json = fs::read(self.sources_file()).unwrap_or_default();
        serde_json::from_slice(&json).unwrap_or_default()
    }

    /// Adds to `sources`. A build that fails names only some, so none is ever taken off.
    pub fn note_sources(&self, paths: impl IntoIterator<Item = PathBuf>) -> Result<()> {
        let mut paths = paths.into_iter().peekable();
        if paths.peek().is_none() {
            return Ok(());
        }

        let mut sources = self.sources();
        let known_count = sources.len();
        for path in paths {
            // JSON cannot hold a path that is not UTF-8.
            if path.to_str().is_some() {
                sources.insert(files::normalize(&path));
            }
        }
        if sources.len() == known_count {
            return Ok(());
        }
        files::write(&self.sources_file(), &serde_json::to_vec(&sources)?)
    }
}

fn age(path: &Path) -> Option<Duration> {
    path.metadata().ok()?.modified().ok()?.elapsed().ok()
}

/// Removes what no run will use again: replaced versions, the programs of packages that have left
/// the workspace, and what an interrupted command has left. It does so at most once in `GRACE_PERIOD`.
pub fn sweep(workspace: &Workspace) {
    let store = workspace.store();
    let last_sweep = store.join(".swept");
    if age(&last_sweep).is_some_and(|age| age < GRACE_PERIOD) {
        return;
    }
    _ = files::write(&last_sweep, b"");

    for folder in walk::children(&store) {
        let name = folder.file_name().unwrap_or_default().to_string_lossy();
        if name.starts_with(".tmp") && age(&folder) > Some(ABANDONED_AFTER) {
            _ = fs::remove_dir_all(&folder);
            continue;
        }

        let is_member = workspace.metadata.packages.iter().any(|package| *package.name == name);
        // Library Checker's cases are slow to make, and their folder has a dot that no package has.
        let is_wanted = is_member || name.contains('.');
        for path in walk::children(&folder) {
            let program_folder = ProgramFolder(path);
            program_folder.remove_replaced_versions();
            if !is_wanted && program_folder.is_abandoned() {
                _ = fs::remove_dir_all(program_folder.path());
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
    let mut sources = BTreeSet::new();
    let Ok(entries) = package_folder(workspace, package).read_dir() else { return sources };
    for entry in entries.flatten() {
        let path = entry.path();
        let program = path.file_stem().and_then(|stem| stem.to_str());
        if program.is_some_and(&wanted) {
            sources.extend(ProgramFolder(path).sources());
        }
    }
    sources
}
