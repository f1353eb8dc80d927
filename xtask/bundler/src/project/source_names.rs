//! What source files are called in `file!` and in the messages of panics.
//!
//! Cargo names a file of the workspace from its root, and any other by its whole path. That path
//! is private to the user's machine, so we name such a file from its package's folder.

use std::path::{Path, PathBuf};

use super::graph::Project;

impl Project {
    /// Each folder that the name of a source file starts at, with what stands for it in that name.
    /// The last one that fits counts, as with rustc's `--remap-path-prefix`.
    pub fn source_folders(&self) -> Vec<(&Path, &Path)> {
        let mut folders = Vec::new();
        for package in self.crates.iter().filter_map(|krate| krate.package.as_ref()) {
            if let Some(folder) = package.manifest_path.as_std_path().parent()
                && !folder.starts_with(&self.root)
            {
                folders.push((folder, Path::new(folder.file_name().unwrap_or_default())));
            }
        }
        folders.push((&self.root, Path::new("")));
        folders
    }

    /// What `file!` gives in a source file, unless it is in none of the `source_folders`.
    pub fn name_of_source(&self, file: &Path) -> Option<PathBuf> {
        for (folder, prefix) in self.source_folders().into_iter().rev() {
            if let Ok(relative) = file.strip_prefix(folder) {
                return Some(prefix.join(relative));
            }
        }
        None
    }

    /// The canonical path of the source file that rustc calls `name`.
    pub fn source_named(&self, name: &Path) -> Option<PathBuf> {
        for (folder, prefix) in self.source_folders().into_iter().rev() {
            if let Ok(relative) = name.strip_prefix(prefix)
                && let Ok(file) = folder.join(relative).canonicalize()
            {
                return Some(file);
            }
        }
        None
    }
}
