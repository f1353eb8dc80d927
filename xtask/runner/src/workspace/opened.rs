//! The user's workspace as `cargo metadata` shows it.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use cargo_metadata::{Metadata, MetadataCommand, Package};
use xtask_support::platform;

use super::members::CURRENT_CONTEST;
use super::packages::manifest_around;
use super::settings::Settings;

#[derive(Debug)]
pub struct Workspace {
    /// Describes only the workspace's members, not their dependencies.
    pub metadata: Metadata,
    pub settings: Settings,
    /// The manifest that the user named.
    manifest: Option<PathBuf>,
}

impl Workspace {
    pub fn open(manifest: Option<&Path>) -> Result<Self> {
        let find = |path: &Path| {
            ensure!(path.is_file(), "there is no manifest at {}", path.display());
            // Resolve links in the folder's path. Cargo puts the path in package ids, and would not
            // recognise an id made through a link when it later runs inside the real folder.
            let (path, name) = (std::path::absolute(path)?, path.file_name().unwrap_or_default());
            let folder = path.parent().filter(|_| cfg!(unix)).and_then(|it| it.canonicalize().ok());
            Ok(folder.map_or(path.clone(), |it| it.join(name)))
        };
        let manifest = manifest.map(find).transpose()?;
        let here = || std::env::current_dir().context("the current folder is gone");
        if manifest.is_none() && manifest_around(&here()?).is_none() {
            ensure!(
                !Path::new("compete.toml").exists(),
                "go into a contest's folder, which has its Cargo.toml"
            );
            bail!(
                "there is no Cargo.toml in this folder or above it; run `xtask init` to make a workspace"
            );
        }
        let mut command = MetadataCommand::new();
        if let Some(path) = &manifest {
            command.manifest_path(path).current_dir(path.parent().unwrap_or(path));
        }
        command.no_deps();
        log::debug!("running {:?}", command.cargo_command());
        let metadata = command.exec()?;
        let settings = Settings::of(&metadata.workspace_metadata);
        Ok(Self { metadata, settings, manifest })
    }

    /// The workspace as it is now.
    pub fn reopen(&self) -> Result<Self> {
        Self::open(self.manifest.as_deref())
    }

    /// Keeps other copies of the tool from choosing names or editing the members, until it is dropped.
    pub fn lock(&self) -> Result<std::fs::File> {
        platform::lock(self.root()).context("cannot lock the workspace")
    }

    pub fn root(&self) -> &Path {
        self.metadata.workspace_root.as_std_path()
    }

    pub fn target(&self) -> &Path {
        self.metadata.target_directory.as_std_path()
    }

    pub fn fixtures(&self) -> PathBuf {
        self.root().join("fixtures")
    }

    pub fn archive(&self) -> PathBuf {
        self.root().join("archive")
    }

    /// Fails with Cargo's words if it cannot read the workspace as that is now.
    pub fn ensure_loads(&self) -> Result<()> {
        let mut command = MetadataCommand::new();
        command.current_dir(self.root()).no_deps();
        log::debug!("running {:?}", command.cargo_command());
        command.exec()?;
        Ok(())
    }

    /// The contest that `new` or `use` has last made the current one.
    pub fn recorded_contest(&self) -> Option<String> {
        self.metadata.workspace_metadata[CURRENT_CONTEST].as_str().map(str::to_lowercase)
    }

    /// The package whose own manifest the user named.
    pub fn named_package(&self) -> Option<&Package> {
        let named = self.manifest.as_ref()?.canonicalize().ok();
        self.metadata.packages.iter().find(|it| it.manifest_path.canonicalize().ok() == named)
    }
}
