//! The layout of `archive/`.
//!
//! Each archived package has a shelf, `archive/NAME` or `archive/CONTEST/NAME`. Its folders keep their
//! paths below that, so nothing else has to be recorded.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde_json::Value;
use xtask_runner::problem::Preview;
use xtask_support::{files, judges, walk};

/// Every shelf in `archive`.
pub fn all(archive: &Path) -> Vec<PathBuf> {
    let mut shelves = Vec::new();
    for folder in walk::entries(archive) {
        if is_contest_folder(&folder) {
            shelves.extend(walk::entries(&folder));
        } else {
            shelves.push(folder);
        }
    }
    shelves.retain(|shelf| !contents(shelf).is_empty());
    shelves
}

/// Where the shelves of a contest's problems go.
pub fn folder_for(archive: &Path, contest: Option<&str>) -> PathBuf {
    let Some(contest) = contest else { return archive.to_owned() };
    let name = folder_name(contest);
    let folder = archive.join(&name);
    let is_free = contents(&folder).is_empty() || is_contest_folder(&folder);
    if !name.is_empty() && files::suits_windows(&name) && is_free {
        folder
    } else {
        archive.to_owned()
    }
}

/// An id may come from a stranger's URL.
fn folder_name(contest: &str) -> String {
    let is_unsafe = |character: char| !character.is_alphanumeric() && !"_.".contains(character);
    let name: String = contest.replace(is_unsafe, "-").chars().take(100).collect();
    name.trim_matches('.').to_owned()
}

fn is_contest_folder(folder: &Path) -> bool {
    let mut children = walk::entries(folder);
    children.retain(|child| child.is_dir());
    let is_shelf = |child: &PathBuf| {
        let name = child.file_name().unwrap_or_default().to_string_lossy();
        let is_named_after = |package: String| name.starts_with(&package);
        !is_crate(child)
            && (child.join("fixtures").is_dir()
                || crates_on(child).iter().any(|own| package_name(own).is_ok_and(is_named_after)))
    };
    !is_crate(folder) && !folder.join("fixtures").is_dir() && children.iter().any(is_shelf)
}

/// Whether the shelf has a problem of the contest that `word` names.
pub fn is_of_contest(archive: &Path, shelf: &Path, word: &str) -> bool {
    let word = word.to_lowercase();
    let is_named = |id: &str| id == word || id.ends_with(&format!("-{word}"));
    if let Some(folder) = shelf.parent().filter(|&folder| folder != archive) {
        let name = folder.file_name().unwrap_or_default().to_string_lossy();
        if is_named(&name) || Path::new(&word).file_name() == folder.file_name() {
            return true;
        }
    }
    crates_on(shelf).iter().any(|folder| {
        let is_in_folder =
            folder.parent().is_some_and(|above| above != shelf && above.ends_with(&word));
        is_in_folder || contest_of(folder).is_some_and(|id| is_named(&id))
    })
}

fn contest_of(folder: &Path) -> Option<String> {
    let manifest = manifest(folder).ok()?;
    let table = Preview::of(&manifest["package"]["metadata"]);
    match table.contest.get() {
        Some(id) => Some(id.to_lowercase()),
        None => judges::contest_id(table.url.get()?),
    }
}

/// The crate and the folders of fixtures on a shelf, as paths from it.
pub fn contents(shelf: &Path) -> Vec<PathBuf> {
    let mut found = Vec::new();
    let mut pending = walk::entries(shelf);
    while let Some(path) = pending.pop() {
        let is_fixtures =
            path.parent() == Some(&shelf.join("fixtures")) && (path.is_dir() || path.is_symlink());
        if is_crate(&path) || is_fixtures {
            found.extend(path.strip_prefix(shelf).map(Path::to_owned));
        } else if !path.is_symlink() {
            pending.extend(walk::entries(&path));
        }
    }
    found
}

pub fn crates_on(shelf: &Path) -> Vec<PathBuf> {
    contents(shelf).into_iter().map(|path| shelf.join(path)).filter(|path| is_crate(path)).collect()
}

fn manifest(folder: &Path) -> Result<Value> {
    Ok(toml_edit::de::from_slice(&files::read_text(&folder.join("Cargo.toml"))?)?)
}

pub fn package_name(folder: &Path) -> Result<String> {
    manifest(folder)?["package"]["name"].as_str().map(str::to_owned).context("it names no package")
}

pub fn is_crate(folder: &Path) -> bool {
    folder.join("Cargo.toml").is_file()
}
