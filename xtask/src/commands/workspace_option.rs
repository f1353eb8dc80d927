//! Opens the workspace that `--manifest-path` names, or the one around the current folder.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use xtask_runner::workspace::{Members, Workspace};
use xtask_support::text;

#[derive(Debug, clap::Args)]
pub struct WorkspaceOption {
    /// A Cargo.toml of the workspace [default: the one in the current folder or above it]
    #[arg(long, global = true, value_name = "PATH", display_order = 100)]
    pub manifest_path: Option<PathBuf>,
}

impl WorkspaceOption {
    pub fn open(&self) -> Result<Workspace> {
        let opened = Workspace::open(self.manifest_path.as_deref());
        if opened.is_err()
            && let Some(root) = self.root()
        {
            ensure_members_are_there(&root)?;
        }
        opened
    }

    /// The workspace's root, found without Cargo.
    pub fn root(&self) -> Option<PathBuf> {
        let start = self.manifest_path.as_deref().unwrap_or(Path::new("."));
        let start = start.canonicalize().ok()?;
        start.ancestors().find(|folder| is_workspace_root(folder)).map(Path::to_owned)
    }
}

fn is_workspace_root(folder: &Path) -> bool {
    Members::read(folder).is_ok_and(|members| members.manifest.contains_key("workspace"))
}

/// Cargo refuses a whole workspace if one member is missing, and this explains how to mend that.
/// The list of members is not edited, since the member may be away only for a moment, as in a stash.
fn ensure_members_are_there(root: &Path) -> Result<()> {
    let members = Members::read(root)?;
    if let Some((key, member)) = members.missing().first() {
        bail!(
            "{member} is among the workspace's {key}, but is not there; bring it back, or take it out of {key} in {}",
            text::display_path(&root.join("Cargo.toml"))
        );
    }
    if let Some(folder) = members.folder_without_manifest() {
        bail!(
            "{} has no Cargo.toml, but the workspace's members include it; delete the folder, or list it under exclude",
            text::display_path(&folder)
        );
    }
    Ok(())
}
