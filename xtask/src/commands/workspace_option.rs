//! Opens the workspace that `--manifest-path` names, or the one around the current folder.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use xtask_runner::workspace::{Members, Workspace};
use xtask_support::text;

#[derive(clap::Args)]
pub struct WorkspaceOption {
    /// A Cargo.toml of the workspace [default: the one around the current folder]
    #[arg(long, global = true, value_name = "PATH", display_order = 100)]
    pub manifest_path: Option<PathBuf>,
}

impl WorkspaceOption {
    pub fn open(&self) -> Result<Workspace> {
        Workspace::open(self.manifest_path.as_deref()).or_else(|error| {
            if let Some(root) = self.root() {
                ensure_members_are_there(&root)?;
            }
            Err(error)
        })
    }

    /// The workspace's root, found without Cargo.
    pub fn root(&self) -> Option<PathBuf> {
        let start = self.manifest_path.as_deref().unwrap_or(".".as_ref()).canonicalize().ok()?;
        let is_root = |folder: &&Path| {
            Members::read(folder).is_ok_and(|it| it.manifest.contains_key("workspace"))
        };
        start.ancestors().find(is_root).map(Path::to_owned)
    }
}

/// Cargo refuses a whole workspace for one member that is not there. It may only be away for a
/// moment, as in a stash, so the list is left to the user.
fn ensure_members_are_there(root: &Path) -> Result<()> {
    let members = Members::read(root)?;
    if let Some((key, entry)) = members.missing().first() {
        bail!(
            "{entry} is among the workspace's {key}, but is not there; bring it back, or take it out of {key} in {}",
            text::short(&root.join("Cargo.toml"))
        );
    }
    if let Some(folder) = members.folder_without_manifest() {
        bail!(
            "{} has no Cargo.toml, but the workspace's members include it; delete the folder, or list it under exclude",
            text::short(&folder)
        );
    }
    Ok(())
}
