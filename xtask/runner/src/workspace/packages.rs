//! What the tool asks of a Cargo package.

use std::path::{Path, PathBuf};

use cargo_metadata::{Package, Target};

pub fn folder_of(package: &Package) -> &Path {
    package.manifest_path.parent().unwrap_or(&package.manifest_path).as_std_path()
}

/// The nearest `Cargo.toml` in `path` or in a folder above it.
pub fn manifest_around(path: &Path) -> Option<PathBuf> {
    path.ancestors().map(|folder| folder.join("Cargo.toml")).find(|manifest| manifest.is_file())
}

/// The binary that `cargo run` would pick, or else the one that is named like its package.
pub fn main_binary(package: &Package) -> Option<&Target> {
    let binaries: Vec<&Target> = package.targets.iter().filter(|target| target.is_bin()).collect();
    if let [only] = binaries[..] {
        return Some(only);
    }
    let name = package.default_run.as_ref().unwrap_or(&package.name);
    binaries.into_iter().find(|binary| binary.name == *name)
}
