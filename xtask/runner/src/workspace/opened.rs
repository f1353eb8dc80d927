//! The user's workspace as `cargo metadata` shows it.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};
use cargo_metadata::{Metadata, MetadataCommand, Package};
use xtask_support::platform;

use super::members::CURRENT_CONTEST;
use super::packages::manifest_around;
use super::settings::Settings;

/// The folder in the workspace's root that holds the archived problems.
pub const ARCHIVE: &str = "archive";

#[derive(Debug)]
pub struct Workspace {
    /// Describes only the workspace's members, not their dependencies.
    pub metadata: Metadata,
    pub settings: Settings,
    /// The manifest that the user named.
    manifest: Option<PathBuf>,
}

impl Workspace {
    /// Opens the workspace of `manifest`, or else the one that the current folder is in.
    pub fn open(manifest: Option<&Path>) -> Result<Self> {
        let manifest = manifest.map(resolve_manifest).transpose()?;
        let mut command = MetadataCommand::new();
        match &manifest {
            Some(path) => {
                command.manifest_path(path);
                command.current_dir(path.parent().unwrap_or(path));
            }
            None => ensure_inside_a_workspace()?,
        }

        let metadata = read_members(command)
            .map_err(|error| explain_if_archived(error, manifest.as_deref()))?;
        let settings = Settings::of(&metadata.workspace_metadata);
        Ok(Self { metadata, settings, manifest })
    }

    /// The workspace as it is now.
    pub fn reopen(&self) -> Result<Self> {
        Self::open(self.manifest.as_deref())
    }

    /// Keeps other copies of the tool from choosing names or editing the members, until the returned
    /// file is dropped.
    pub fn lock(&self) -> Result<std::fs::File> {
        platform::lock(self.root()).context("cannot lock the workspace")
    }

    pub fn root(&self) -> &Path {
        self.metadata.workspace_root.as_std_path()
    }

    pub fn target(&self) -> &Path {
        self.metadata.target_directory.as_std_path()
    }

    /// The folder in `target/` that holds the programs which the tool has built.
    pub fn store(&self) -> PathBuf {
        self.target().join("judge")
    }

    pub fn fixtures(&self) -> PathBuf {
        self.root().join("fixtures")
    }

    pub fn archive(&self) -> PathBuf {
        self.root().join(ARCHIVE)
    }

    /// Fails with Cargo's error if Cargo cannot read the workspace as it is on disk now.
    pub fn ensure_loads(&self) -> Result<()> {
        let mut command = MetadataCommand::new();
        command.current_dir(self.root());
        read_members(command)?;
        Ok(())
    }

    /// The contest that `new` or `use` has last made the current one.
    pub fn recorded_contest(&self) -> Option<String> {
        self.metadata.workspace_metadata[CURRENT_CONTEST].as_str().map(str::to_lowercase)
    }

    /// The package whose own manifest the user named.
    pub fn named_package(&self) -> Option<&Package> {
        let named = self.manifest.as_ref()?.canonicalize().ok();
        let mut packages = self.metadata.packages.iter();
        packages.find(|package| package.manifest_path.canonicalize().ok() == named)
    }
}

/// The absolute path of a manifest that the user has named.
///
/// On Unix, links in the path of its folder are resolved. Cargo puts the path in package ids, and
/// would not recognise an id made through a link when it later runs inside the real folder.
fn resolve_manifest(path: &Path) -> Result<PathBuf> {
    ensure!(
        path.is_file(),
        "there is no manifest at {}; --manifest-path takes the path of a Cargo.toml",
        path.display()
    );
    let absolute = std::path::absolute(path)?;
    if cfg!(unix)
        && let Some(folder) = absolute.parent()
        && let Ok(real_folder) = folder.canonicalize()
    {
        return Ok(real_folder.join(path.file_name().unwrap_or_default()));
    }
    Ok(absolute)
}

/// Gives better advice than Cargo would, if there is no manifest in the current folder or above it.
fn ensure_inside_a_workspace() -> Result<()> {
    let current_folder = std::env::current_dir().context("the current folder is gone")?;
    if manifest_around(&current_folder).is_some() {
        return Ok(());
    }
    if Path::new("compete.toml").exists() {
        bail!("this folder has compete.toml but no Cargo.toml; go into a contest's folder");
    }
    bail!("there is no Cargo.toml in this folder or above it; run `xtask init` to make a workspace")
}

/// In an archived crate, Cargo advises adding it to the workspace's members, which would be wrong.
fn explain_if_archived(error: anyhow::Error, manifest: Option<&Path>) -> anyhow::Error {
    if !error.to_string().contains("believes it's in a workspace") {
        return error;
    }
    let current_folder = std::env::current_dir().unwrap_or_default();
    let path = manifest.unwrap_or(&current_folder);
    for root in path.ancestors() {
        if path.starts_with(root.join(ARCHIVE)) && root.join("Cargo.toml").is_file() {
            return anyhow!(
                "this problem is archived; go to {}, where `xtask archive --restore NAME` brings it back",
                root.display()
            );
        }
    }
    error
}

/// Runs `cargo metadata` for the workspace's members only.
fn read_members(mut command: MetadataCommand) -> Result<Metadata> {
    command.no_deps();
    log::debug!("running {:?}", command.cargo_command());
    Ok(command.exec()?)
}
