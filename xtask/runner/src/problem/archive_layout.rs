//! The layout of `archive/`.
//!
//! An archived package is a folder, `archive/NAME` or `archive/CONTEST/NAME`. Below it, the crate and
//! its fixtures keep the paths that they had in the workspace, so nothing else has to be recorded.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde_json::Value;
use xtask_support::{files, judges, text, walk};

use super::table::Preview;

const MAX_FOLDER_NAME_CHARS: usize = 100;

/// The folder of every package in `archive`.
pub fn archived_packages(archive: &Path) -> Vec<PathBuf> {
    let mut packages = Vec::new();
    for folder in walk::children(archive) {
        if is_contest_folder(&folder) {
            packages.extend(walk::children(&folder));
        } else {
            packages.push(folder);
        }
    }
    packages.retain(|archived| !contents(archived).is_empty());
    packages
}

/// The path from `archive` to one of its packages, such as `abc168/colon`.
pub fn short_path(archive: &Path, archived: &Path) -> String {
    text::slashed(archived.strip_prefix(archive).unwrap_or(archived))
}

/// The folder for a contest's packages. It is `archive` itself if the contest can have none of its own.
pub fn contest_folder(archive: &Path, contest: &str) -> PathBuf {
    let name = safe_folder_name(contest);
    let folder = archive.join(&name);
    let is_usable_name = !name.is_empty() && files::suits_windows(&name);
    let is_free = contents(&folder).is_empty() || is_contest_folder(&folder);
    if is_usable_name && is_free { folder } else { archive.to_owned() }
}

/// A contest's id may come from an imported URL, so it can hold any character.
fn safe_folder_name(contest: &str) -> String {
    let is_unsafe = |character: char| !character.is_alphanumeric() && !"_.".contains(character);
    let name: String =
        contest.replace(is_unsafe, "-").chars().take(MAX_FOLDER_NAME_CHARS).collect();
    name.trim_matches('.').to_owned()
}

fn is_contest_folder(folder: &Path) -> bool {
    if is_crate(folder) || has_fixtures(folder) {
        return false;
    }
    walk::children(folder).iter().any(|child| is_archived_package(child))
}

/// An archived package has fixtures, or else a crate that it is named after.
fn is_archived_package(folder: &Path) -> bool {
    if !folder.is_dir() || is_crate(folder) {
        return false;
    }
    if has_fixtures(folder) {
        return true;
    }
    let folder_name = folder.file_name().unwrap_or_default().to_string_lossy();
    let crates = crates_in(folder);
    let mut package_names = crates.iter().filter_map(|path| package_name(path).ok());
    package_names.any(|name| folder_name.starts_with(&name))
}

fn has_fixtures(folder: &Path) -> bool {
    folder.join("fixtures").is_dir()
}

/// Whether an archived package has a problem of the contest that `word` names.
pub fn is_of_contest(archive: &Path, archived: &Path, word: &str) -> bool {
    let word = word.to_lowercase();
    if let Some(parent) = archived.parent()
        && parent != archive
    {
        let parent_name = parent.file_name().unwrap_or_default().to_string_lossy();
        let is_path_of_parent = Path::new(&word).file_name() == parent.file_name();
        if names_contest(&word, &parent_name) || is_path_of_parent {
            return true;
        }
    }

    for folder in crates_in(archived) {
        let was_in_named_folder =
            folder.parent().is_some_and(|parent| parent != archived && parent.ends_with(&word));
        if was_in_named_folder || contest_of(&folder).is_some_and(|id| names_contest(&word, &id)) {
            return true;
        }
    }
    false
}

/// Whether one of these archived packages is of the contest with exactly this id.
pub fn has_contest(packages: &[PathBuf], id: &str) -> bool {
    let mut crates = packages.iter().flat_map(|archived| crates_in(archived));
    crates.any(|folder| contest_of(&folder).is_some_and(|own| own == id))
}

/// A word names a contest by its whole id, or by the end of the id that follows a hyphen.
fn names_contest(word: &str, id: &str) -> bool {
    id == word || id.ends_with(&format!("-{word}"))
}

fn contest_of(crate_folder: &Path) -> Option<String> {
    let manifest = read_manifest(crate_folder).ok()?;
    let table = Preview::of(&manifest["package"]["metadata"]);
    match table.contest.get() {
        Some(id) => Some(id.to_lowercase()),
        None => judges::contest_id(table.url.get()?),
    }
}

/// The crate and the folders of fixtures in an archived package, as paths from its folder.
pub fn contents(archived: &Path) -> Vec<PathBuf> {
    let fixtures = archived.join("fixtures");
    let mut found = Vec::new();
    let mut pending = walk::children(archived);
    while let Some(path) = pending.pop() {
        let is_fixtures = path.parent() == Some(&fixtures) && (path.is_dir() || path.is_symlink());
        if is_crate(&path) || is_fixtures {
            if let Ok(relative) = path.strip_prefix(archived) {
                found.push(relative.to_owned());
            }
        } else if !path.is_symlink() {
            pending.extend(walk::children(&path));
        }
    }
    found
}

/// The names that an archived package's problems had: its own, and those of its folders of fixtures.
pub fn problem_names(archived: &Path) -> Vec<String> {
    let mut folders = walk::children(&archived.join("fixtures"));
    folders.push(archived.to_owned());
    let names = folders.iter().filter_map(|folder| folder.file_name());
    names.map(|name| name.to_string_lossy().into_owned()).collect()
}

/// The full paths of the crates in an archived package.
pub fn crates_in(archived: &Path) -> Vec<PathBuf> {
    let paths = contents(archived).into_iter().map(|path| archived.join(path));
    paths.filter(|path| is_crate(path)).collect()
}

fn read_manifest(crate_folder: &Path) -> Result<Value> {
    let text = files::read_text(&crate_folder.join("Cargo.toml"))?;
    Ok(toml_edit::de::from_slice(&text)?)
}

pub fn package_name(crate_folder: &Path) -> Result<String> {
    let manifest = read_manifest(crate_folder)?;
    let name = manifest["package"]["name"].as_str().context("it names no package")?;
    Ok(name.to_owned())
}

pub fn is_crate(folder: &Path) -> bool {
    folder.join("Cargo.toml").is_file()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_contests_id_cannot_lead_out_of_the_archive() {
        assert_eq!(safe_folder_name("../a/b"), "-a-b");
        assert_eq!(safe_folder_name(".."), "");
    }
}
