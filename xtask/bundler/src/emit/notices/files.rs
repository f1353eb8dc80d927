//! Finds the licence files of a package.

use std::fs;
use std::path::{Path, PathBuf};

use cargo_metadata::Package;

use super::expression::allows_mit_alone;

/// How the names of licence files start, in upper case.
const LICENCE_FILE_PREFIXES: [&str; 4] = ["LICEN", "COPYING", "COPYRIGHT", "NOTICE"];

/// The distinct texts of a package's licence files. If MIT is offered as an alternative, the other
/// licences are left out.
pub fn licence_texts(package: &Package, workspace_root: &Path) -> Vec<String> {
    let mut files = nearest_licence_files(package, workspace_root);
    let is_mit_enough = package.license.as_deref().is_none_or(allows_mit_alone);
    if is_mit_enough && files.iter().any(|file| is_mit_file(file)) {
        files.retain(|file| is_mit_file(file) || upper_case_name(file).starts_with("NOTICE"));
    }
    if let Some(file) = package.license_file() {
        files.push(file.into());
    }

    let mut texts = Vec::new();
    for file in files {
        let Ok(bytes) = fs::read(file) else { continue };
        let text = String::from_utf8_lossy(&bytes).replace('\r', "");
        if !texts.contains(&text) {
            texts.push(text);
        }
    }
    texts
}

/// The licence files of the innermost folder that has any.
fn nearest_licence_files(package: &Package, workspace_root: &Path) -> Vec<PathBuf> {
    for folder in folders_to_search(package, workspace_root) {
        let files = licence_files_in(folder);
        if !files.is_empty() {
            return files;
        }
    }
    Vec::new()
}

/// The package's own folder, and those around it up to the root of the repository that it came
/// in. The workspace's root and what is above it are the user's own, and are not searched.
fn folders_to_search<'a>(package: &'a Package, workspace_root: &Path) -> Vec<&'a Path> {
    let around = package.manifest_path.as_std_path().ancestors().skip(1);
    let mut folders: Vec<&Path> =
        around.take_while(|folder| !workspace_root.starts_with(folder)).collect();

    let is_from_registry =
        package.source.as_ref().is_some_and(|source| !source.repr.starts_with("git+"));
    if is_from_registry {
        // Such a package is self-contained.
        folders.truncate(1);
    } else if let Some(root) = repository_root(&folders) {
        folders.truncate(root + 1);
    } else if !package.manifest_path.starts_with(workspace_root) {
        folders.truncate(1);
    }
    folders
}

/// The position of the innermost git repository among `folders`, which go outwards, or else of the
/// outermost Cargo workspace.
fn repository_root(folders: &[&Path]) -> Option<usize> {
    let repository = folders.iter().position(|folder| folder.join(".git").exists());
    repository.or_else(|| folders.iter().rposition(|folder| is_workspace_root(folder)))
}

fn is_workspace_root(folder: &Path) -> bool {
    let Ok(manifest) = fs::read_to_string(folder.join("Cargo.toml")) else { return false };
    manifest.lines().any(|line| line.starts_with("[workspace"))
}

/// The licence files in a folder, sorted. A folder that cannot be read counts as empty.
fn licence_files_in(folder: &Path) -> Vec<PathBuf> {
    let Ok(entries) = fs::read_dir(folder) else { return Vec::new() };
    let paths = entries.flatten().map(|entry| entry.path());
    let mut files: Vec<PathBuf> = paths.filter(|path| is_licence_file(path)).collect();
    files.sort();
    files
}

fn is_licence_file(path: &Path) -> bool {
    let name = upper_case_name(path);
    LICENCE_FILE_PREFIXES.iter().any(|prefix| name.starts_with(prefix)) && path.is_file()
}

fn is_mit_file(path: &Path) -> bool {
    upper_case_name(path).contains("MIT")
}

fn upper_case_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().to_uppercase()
}
