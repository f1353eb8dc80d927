//! Runs the tool on this repository, or on a copy that a test may change.

use std::fs;
use std::path::Path;

use crate::support::{Outcome, Scratch, process, repository};

pub fn run_in_repository(arguments: &[&str]) -> Outcome {
    Outcome::of(&mut process::xtask(repository(), arguments))
}

/// A copy of this workspace without the tool.
pub fn copy_of_the_solvers() -> Scratch {
    let scratch = Scratch::empty();
    for part in ["Cargo.toml", "Cargo.lock", "crates", "fixtures"] {
        copy_recursively(&repository().join(part), &scratch.path(part));
    }

    let mut manifest: toml_edit::DocumentMut = scratch.read("Cargo.toml").parse().unwrap();
    let members = manifest["workspace"]["members"].as_array_mut().unwrap();
    members.retain(|member| !member.as_str().unwrap().starts_with("xtask"));
    scratch.write("Cargo.toml", manifest.to_string());
    scratch
}

fn copy_recursively(from: &Path, to: &Path) {
    if !from.is_dir() {
        fs::copy(from, to).unwrap();
        return;
    }
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap() {
        let entry = entry.unwrap();
        copy_recursively(&entry.path(), &to.join(entry.file_name()));
    }
}
