//! Moves the folders of problems into the workspace, and out of it.

use std::path::{Path, PathBuf};
use std::{fs, io};

use anyhow::{Context, Result};
use xtask_runner::problem::archive_layout;
use xtask_runner::workspace::{ARCHIVE, Members, Workspace};
use xtask_support::{files, platform, text, walk};

use super::workspace_option::WorkspaceOption;

/// The folder in the workspace where `new` writes its files before it moves them into place.
pub const STAGING: &str = ".xtask-new";

/// The hidden file that keeps a folder from being empty.
pub const GITKEEP: &str = ".gitkeep";

#[derive(Debug)]
pub struct Move {
    pub from: PathBuf,
    pub to: PathBuf,
}

impl Move {
    fn apply(&self) -> io::Result<()> {
        if let Some(parent) = self.to.parent() {
            fs::create_dir_all(parent)?;
        }
        fs::rename(&self.from, &self.to)
    }

    /// Its own errors are ignored, since the error that led here is the one to report.
    fn undo(&self) {
        _ = fs::rename(&self.to, &self.from);
        remove_empty_folders_above(&self.to);
    }
}

/// Opens the workspace for a command that moves problems. If an earlier one was killed between a move
/// and its change to the list of members, the list is repaired first.
pub fn open_and_repair(option: &WorkspaceOption) -> Result<Workspace> {
    let error = match option.open() {
        Ok(workspace) => return Ok(workspace),
        Err(error) => error,
    };
    let Some(root) = option.root() else { return Err(error) };

    let _lock = platform::lock(&root)?;
    let mut members = Members::read(&root)?;
    let archived_packages = archive_layout::archived_packages(&root.join(ARCHIVE));
    for (key, member) in members.missing() {
        let is_archived = archived_packages
            .iter()
            .any(|archived| archive_layout::is_crate(&archived.join(&member)));
        if is_archived || root.join(STAGING).exists() {
            members.remove(key, &member);
        }
    }
    members.save()?;
    option.open()
}

/// Makes the moves and saves the list of members. If a step fails, or leaves a workspace that Cargo
/// cannot read, all of them are undone.
pub fn make(workspace: &Workspace, moves: &[Move], mut members: Members) -> Result<()> {
    let loaded_before = workspace.ensure_loads().is_ok();
    // The list is saved first. If the tool is killed now, Cargo notices a member without a crate, but
    // nothing would notice a crate that is not a member.
    members.save()?;

    let result = all_or_none(moves, || {
        if !loaded_before {
            return Ok(());
        }
        remove_missing_members(&mut members)?;
        workspace
            .ensure_loads()
            .context("nothing was changed, since Cargo could not read the workspace afterwards")
    });
    if result.is_err() {
        _ = members.undo();
    }
    result
}

/// Makes the moves and then calls `finish`. After an error, the moves are undone in reverse order.
fn all_or_none(moves: &[Move], finish: impl FnOnce() -> Result<()>) -> Result<()> {
    let Some((first, rest)) = moves.split_first() else { return finish() };
    first.apply().with_context(|| format!("cannot create {}", text::display_path(&first.to)))?;
    let result = all_or_none(rest, finish);
    if result.is_err() {
        first.undo();
    }
    result
}

/// Removes the members that match nothing on disk, and saves the list.
pub fn remove_missing_members(members: &mut Members) -> Result<()> {
    for (key, member) in members.missing() {
        members.remove(key, &member);
    }
    members.save()
}

/// A pattern among the members may match an empty folder, which Cargo would refuse.
pub fn remove_empty_folders_above(path: &Path) {
    for folder in path.ancestors().skip(1) {
        if fs::remove_dir(folder).is_err() {
            break;
        }
    }
}

/// Puts a hidden file in each folder that holds nothing but these crates. Cargo fails on a pattern
/// such as `crates/*` if it matches nothing, as it would once they are gone.
pub fn keep_folders_of(crates: &[&Path]) -> Result<()> {
    for parent in crates.iter().filter_map(|folder| folder.parent()) {
        let entries = walk::children(parent);
        if entries.iter().all(|entry| crates.contains(&entry.as_path())) {
            files::write_new(&parent.join(GITKEEP), b"")?;
        }
    }
    Ok(())
}

/// Whether anything is at `path`, even a link that leads nowhere.
pub fn is_taken(path: &Path) -> bool {
    path.symlink_metadata().is_ok()
}
