//! Checks Cargo's word that a crate is up to date against the bytes of its sources.
//!
//! Cargo goes by dates, so it keeps an old program when an older file takes a source's place, or when
//! another workspace has built a namesake. A receipt ties a file that we saw Cargo make to what its
//! sources held then. What Cargo keeps without a matching receipt has to be built again.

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
pub struct Receipts<'a> {
    workspace: &'a Workspace,
    path: PathBuf,
    /// Keyed by a package and a file that was made for it, since namesakes share their files' paths.
    receipts: BTreeMap<String, Receipt>,
    /// The digests of sources that changed while Cargo ran. A build script may write the same every time.
    unsettled: HashMap<String, u64>,
    has_changed: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Receipt {
    /// Tells the file from any that another build has left in its place.
    product: Option<Stamp>,
    /// A digest of its sources.
    sources: u64,
}

/// A crate, or the run of a build script.
#[derive(Debug)]
struct Unit<'a> {
    package: &'a PackageId,
    product: PathBuf,
    /// Cargo has kept it from an earlier build.
    is_kept: bool,
    sources: BTreeSet<PathBuf>,
}

/// What has to be done about a run of Cargo.
#[derive(Debug)]
pub enum Finding {
    Current,
    /// A source was saved while Cargo ran.
    Overtaken,
    Stale(BTreeSet<PackageId>),
}

impl<'a> Receipts<'a> {
    pub fn open(workspace: &'a Workspace, path: PathBuf) -> Self {
        let receipts = serde_json::from_slice(&fs::read(&path).unwrap_or_default());
        Self {
            workspace,
            path,
            receipts: receipts.unwrap_or_default(),
            unsettled: HashMap::new(),
            has_changed: false,
        }
    }

    /// Checks what Cargo has kept in a run that began at `start`, and records what it has made.
    pub fn review(
        &mut self,
        artifacts: &[Artifact],
        scripts: &[BuildScript],
        start: SystemTime,
    ) -> Finding {
        // Crates from a registry or from git never change.
        let local = || artifacts.iter().filter(|it| it.package_id.repr.contains("path+"));
        let crates = local().filter_map(|it| {
            let (product, sources) = (it.filenames.first()?.into(), sources_of(it, self.workspace));
            Some(Unit { package: &it.package_id, product, is_kept: it.fresh, sources })
        });
        let runs = scripts.iter().filter_map(|script| {
            let manifest = &local().find(|it| it.package_id == script.package_id)?.manifest_path;
            run_of(script, manifest.parent()?.as_ref(), self.workspace, start)
        });
        let (mut digests, mut stale, mut is_overtaken) = (HashMap::new(), BTreeSet::new(), false);
        for unit in crates.chain(runs).collect::<Vec<_>>() {
            let of =
                |path: &PathBuf| *digests.entry(path.clone()).or_insert_with(|| digest_of(path));
            let sources = digest(&Vec::from_iter(unit.sources.iter().map(of)));
            let receipt = Receipt { product: files::stamp(&unit.product), sources };
            let key = format!("{} {}", unit.package, unit.product.display());
            if self.receipts.get(&key) == Some(&receipt) {
                continue;
            }
            self.has_changed = true;
            let earlier = self
                .receipts
                .remove(&key)
                .map(|it| it.sources)
                .or(self.unsettled.get(&key).copied());
            if unit.is_kept {
                stale.insert(unit.package.clone());
            } else if earlier != Some(sources)
                && unit.sources.iter().any(|it| files::has_changed_since(it, start))
            {
                self.unsettled.insert(key, sources);
                is_overtaken = true;
            } else {
                self.receipts.insert(key, receipt);
            }
        }
        match (stale.is_empty(), is_overtaken) {
            (false, _) => Finding::Stale(stale),
            (true, true) => Finding::Overtaken,
            (true, false) => Finding::Current,
        }
    }

    pub fn save(&self) -> Result<()> {
        if self.has_changed {
            files::write(&self.path, &serde_json::to_vec(&self.receipts)?)
        } else {
            Ok(())
        }
    }
}

/// The user's files that were read for an artifact. An executable's include those of its libraries.
pub fn sources_of(artifact: &Artifact, workspace: &Workspace) -> BTreeSet<PathBuf> {
    let list =
        artifact.filenames.first().and_then(|it| dep_info::beside(it.as_ref())).unwrap_or_default();
    let paths = dep_info::files(&list).into_iter().chain([artifact.target.src_path.clone().into()]);
    let paths = paths.map(|it| files::without_dots(&workspace.root().join(it)));
    paths.filter(|it| !it.starts_with(workspace.target())).collect()
}

/// A run of the build script of the package in `folder`. It reads what it has named to Cargo, or else
/// anything in its package.
fn run_of<'a>(
    script: &'a BuildScript,
    folder: &Path,
    workspace: &Workspace,
    start: SystemTime,
) -> Option<Unit<'a>> {
    // Cargo keeps what the script has printed in one of these, by the layout of its build folder.
    let printed =
        ["output", "run/stdout"].map(|it| script.out_dir.with_file_name(it).into_std_path_buf());
    let (text, product) =
        printed.into_iter().find_map(|it| Some((fs::read_to_string(&it).ok()?, it)))?;
    let named = text.lines().filter_map(|it| it.split_once(":rerun-if-changed="));
    let mut sources = BTreeSet::from_iter(named.map(|(_, path)| folder.join(path)));
    if !text.contains(":rerun-if-") {
        let entries = folder
            .read_dir()
            .ok()?
            .flatten()
            .filter(|it| !it.file_name().as_encoded_bytes().starts_with(b"."));
        sources.extend(
            entries
                .map(|it| it.path())
                .filter(|it| *it != workspace.fixtures() && !it.join("CACHEDIR.TAG").exists()),
        );
    }
    sources.retain(|it| !it.starts_with(workspace.target()) && !it.ends_with("Cargo.lock"));
    Some(Unit {
        package: &script.package_id,
        is_kept: !files::has_changed_since(&product, start),
        product,
        sources,
    })
}

/// A build script may name a whole folder as its input.
fn digest_of(path: &Path) -> u64 {
    fs::read(path).map(|it| digest(&it)).unwrap_or_else(|_| {
        let entries = walk::files(path).unwrap_or_default().into_iter();
        digest(&Vec::from_iter(entries.map(|it| (it.name, fs::read(it.path).ok()))))
    })
}
