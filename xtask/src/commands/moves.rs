//! Moves the folders of problems into the workspace, and out of it.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use xtask_runner::workspace::{Members, Workspace};
use xtask_support::platform;
use xtask_support::{files, text, walk};

use super::shelves;
use crate::commands::workspace_option::WorkspaceOption;

pub struct Move {
    pub from: PathBuf,
    pub to: PathBuf,
}

/// The folder in the workspace where `new` writes its files before it moves them into place.
pub const STAGING: &str = ".xtask-new";

/// The hidden file that keeps a folder from being empty.
pub const KEEPER: &str = ".gitkeep";

/// Opens the workspace for a command that moves problems. If an earlier one was killed between a move
/// and its change to the list of members, the list is mended first.
pub fn open_after_any_cut(option: &WorkspaceOption) -> Result<Workspace> {
    option.open().or_else(|error| {
        let Some(root) = option.root() else { return Err(error) };
        let _turn = platform::lock(&root)?;
        let mut members = Members::read(&root)?;
        let shelves = shelves::all(&root.join("archive"));
        for (key, entry) in members.missing() {
            let is_archived =
                shelves.iter().any(|shelf| shelf.join(&entry).join("Cargo.toml").is_file());
            if is_archived || root.join(STAGING).exists() {
                members.remove(key, &entry);
            }
        }
        members.save()?;
        option.open()
    })
}

/// Makes the moves and saves the list of members. If a step fails, or leaves a workspace that Cargo
/// cannot read, all of them are taken back.
pub fn make(workspace: &Workspace, moves: &[Move], mut members: Members) -> Result<()> {
    let was_sound = workspace.ensure_loads().is_ok();
    // The list comes first, since an entry whose crate has not come is noticed, and the reverse is not.
    members.save()?;
    let finish = || {
        if !was_sound {
            return Ok(());
        }
        for (key, entry) in members.missing() {
            members.remove(key, &entry);
        }
        members.save()?;
        workspace
            .ensure_loads()
            .context("nothing was changed, since Cargo could not read the workspace afterwards")
    };
    all_or_none(moves, finish).inspect_err(|_| drop(members.undo()))
}

fn all_or_none(moves: &[Move], last: impl FnOnce() -> Result<()>) -> Result<()> {
    let Some((Move { from, to }, rest)) = moves.split_first() else { return last() };
    let moved = to.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::rename(from, to));
    moved.with_context(|| format!("cannot create {}", text::short(to)))?;
    all_or_none(rest, last).inspect_err(|_| {
        _ = fs::rename(to, from);
        remove_empty_folders_above(to);
    })
}

/// A pattern among the members may match an empty folder, which Cargo would refuse.
pub fn remove_empty_folders_above(path: &Path) {
    _ = path.ancestors().skip(1).try_for_each(fs::remove_dir);
}

/// Puts a hidden file in each folder that holds nothing but these crates. Cargo fails on a pattern
/// such as `crates/*` if it matches nothing, as it would once they are gone.
pub fn keep_folders_of(crates: &[&Path]) -> Result<()> {
    for folder in crates.iter().filter_map(|it| it.parent()) {
        if walk::entries(folder).iter().all(|it| crates.contains(&&**it)) {
            files::write_new(&folder.join(KEEPER), b"")?;
        }
    }
    Ok(())
}
