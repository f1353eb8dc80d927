//! Checks Cargo's word that a crate is up to date against the bytes of its sources.
//!
//! Cargo goes by dates, so it keeps an old program when an older file takes a source's place, or when
//! another workspace has built a namesake. A fingerprint ties a file that we saw Cargo make to what its
//! sources held then. What Cargo keeps without a matching fingerprint has to be built again.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::Result;
use cargo_metadata::{Artifact, BuildScript, PackageId};
use serde::{Deserialize, Serialize};
use xtask_support::files::{self, Stamp, digest};
use xtask_support::{dep_info, walk};

use crate::workspace::Workspace;

#[derive(Debug)]
pub struct Fingerprints<'a> {
    workspace: &'a Workspace,
    path: PathBuf,
    /// Keyed by a package and a file that was made for it, since namesakes share their files' paths.
    known: BTreeMap<String, Fingerprint>,
    /// The digests of sources that changed while Cargo ran. A build script may write the same every time.
    unsettled: HashMap<String, u64>,
    needs_saving: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Fingerprint {
    /// Tells the file from any that another build has left in its place.
    product: Option<Stamp>,
    /// A digest of its sources.
    sources: u64,
}

/// A crate, or the run of a build script.
#[derive(Debug)]
struct Unit<'a> {
    package: &'a PackageId,
    /// A file that it has made.
    product: PathBuf,
    /// Whether Cargo has kept it from an earlier build.
    is_reused: bool,
    sources: BTreeSet<PathBuf>,
}

/// Whether what a run of Cargo has left matches the sources.
#[derive(Debug)]
pub enum Freshness {
    Current,
    /// A source was saved while Cargo ran, so it has to run again.
    ChangedDuringBuild,
    /// Cargo has reused builds of these packages that may be of other sources. They have to be cleaned.
    Stale(BTreeSet<PackageId>),
}

impl<'a> Fingerprints<'a> {
    /// A missing or damaged file counts as empty, which only costs a rebuild.
    pub fn open(workspace: &'a Workspace, path: PathBuf) -> Self {
        let json = fs::read(&path).unwrap_or_default();
        let known = serde_json::from_slice(&json).unwrap_or_default();
        Self { workspace, path, known, unsettled: HashMap::new(), needs_saving: false }
    }

    /// Checks what Cargo has reused in a run that began at `start`, and records what it has made.
    pub fn review(
        &mut self,
        artifacts: &[Artifact],
        scripts: &[BuildScript],
        start: SystemTime,
    ) -> Freshness {
        let mut digest_cache = HashMap::new();
        let mut stale = BTreeSet::new();
        let mut has_changed_during_build = false;
        for unit in local_units(artifacts, scripts, self.workspace, start) {
            let sources = digest_of_all(&unit.sources, &mut digest_cache);
            let fingerprint = Fingerprint { product: files::stamp(&unit.product), sources };
            let key = format!("{} {}", unit.package, unit.product.display());
            if self.known.get(&key) == Some(&fingerprint) {
                continue;
            }

            self.needs_saving = true;
            let earlier_sources = match self.known.remove(&key) {
                Some(earlier) => Some(earlier.sources),
                None => self.unsettled.get(&key).copied(),
            };
            if unit.is_reused {
                stale.insert(unit.package.clone());
            } else if earlier_sources != Some(sources)
                && unit.sources.iter().any(|path| files::has_changed_since(path, start))
            {
                self.unsettled.insert(key, sources);
                has_changed_during_build = true;
            } else {
                self.known.insert(key, fingerprint);
            }
        }

        if !stale.is_empty() {
            Freshness::Stale(stale)
        } else if has_changed_during_build {
            Freshness::ChangedDuringBuild
        } else {
            Freshness::Current
        }
    }

    pub fn save(&self) -> Result<()> {
        if !self.needs_saving {
            return Ok(());
        }
        files::write(&self.path, &serde_json::to_vec(&self.known)?)
    }
}

/// The units of the packages that come from a path. Those from a registry or from git never change.
fn local_units<'a>(
    artifacts: &'a [Artifact],
    scripts: &'a [BuildScript],
    workspace: &Workspace,
    start: SystemTime,
) -> Vec<Unit<'a>> {
    let local_artifacts: Vec<&Artifact> =
        artifacts.iter().filter(|artifact| artifact.package_id.repr.contains("path+")).collect();

    let mut units = Vec::new();
    for artifact in &local_artifacts {
        let Some(product) = artifact.filenames.first() else { continue };
        units.push(Unit {
            package: &artifact.package_id,
            product: product.into(),
            is_reused: artifact.fresh,
            sources: sources_of(artifact, workspace),
        });
    }
    for script in scripts {
        let artifact =
            local_artifacts.iter().find(|artifact| artifact.package_id == script.package_id);
        if let Some(artifact) = artifact
            && let Some(folder) = artifact.manifest_path.parent()
            && let Some(unit) = unit_of_script(script, folder.as_std_path(), workspace, start)
        {
            units.push(unit);
        }
    }
    units
}

/// The user's files that were read for an artifact. An executable's include those of its libraries.
pub fn sources_of(artifact: &Artifact, workspace: &Workspace) -> BTreeSet<PathBuf> {
    let product = artifact.filenames.first();
    let list = product.and_then(|path| dep_info::beside(path.as_ref())).unwrap_or_default();
    let mut paths = dep_info::files(&list);
    paths.insert(artifact.target.src_path.clone().into());

    let mut sources = BTreeSet::new();
    for path in paths {
        let path = files::normalize(&workspace.root().join(path));
        if !path.starts_with(workspace.target()) {
            sources.insert(path);
        }
    }
    sources
}

/// A run of the build script of the package in `folder`. It reads what it has named to Cargo, or else
/// anything in its package.
fn unit_of_script<'a>(
    script: &'a BuildScript,
    folder: &Path,
    workspace: &Workspace,
    start: SystemTime,
) -> Option<Unit<'a>> {
    let (product, stdout) = stdout_of(script)?;

    let mut sources = BTreeSet::new();
    for line in stdout.lines() {
        if let Some((_, path)) = line.split_once(":rerun-if-changed=") {
            sources.insert(folder.join(path));
        }
    }
    if !stdout.contains(":rerun-if-") {
        for entry in folder.read_dir().ok()?.flatten() {
            let path = entry.path();
            let is_hidden = entry.file_name().as_encoded_bytes().starts_with(b".");
            if !is_hidden && path != workspace.fixtures() && !path.join("CACHEDIR.TAG").exists() {
                sources.insert(path);
            }
        }
    }
    sources.retain(|path| !path.starts_with(workspace.target()) && !path.ends_with("Cargo.lock"));

    let is_reused = !files::has_changed_since(&product, start);
    Some(Unit { package: &script.package_id, product, is_reused, sources })
}

/// The file in which Cargo keeps what a build script has printed, and its text.
fn stdout_of(script: &BuildScript) -> Option<(PathBuf, String)> {
    // Its name depends on the layout of Cargo's build folder.
    for name in ["output", "run/stdout"] {
        let path = script.out_dir.with_file_name(name).into_std_path_buf();
        if let Ok(text) = fs::read_to_string(&path) {
            return Some((path, text));
        }
    }
    None
}

/// Units share many sources, so `cache` keeps each file's digest.
fn digest_of_all(paths: &BTreeSet<PathBuf>, cache: &mut HashMap<PathBuf, u64>) -> u64 {
    let mut digests = Vec::new();
    for path in paths {
        let digest = cache.entry(path.clone()).or_insert_with(|| digest_of(path));
        digests.push(*digest);
    }
    digest(&digests)
}

/// The digest of a file, or of a whole folder, which a build script may name as its input.
fn digest_of(path: &Path) -> u64 {
    if let Ok(content) = fs::read(path) {
        return digest(&content);
    }
    let mut contents = Vec::new();
    for file in walk::files(path).unwrap_or_default() {
        contents.push((file.name, fs::read(file.path).ok()));
    }
    digest(&contents)
}
