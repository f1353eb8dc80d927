//! Which names a new crate may have, and how a title becomes one.

use std::fs;
use std::path::Path;

use anyhow::{Result, bail, ensure};
use cargo_metadata::Package;
use ra_ap_parser::{Edition, SyntaxKind};
use serde_json::Value;
use xtask_runner::problem::Preview;
use xtask_runner::workspace::Workspace;
use xtask_support::files;

use super::origin::Origin;
use super::slug::slug;
use crate::commands::moves::is_taken;
use crate::import::Draft;

const MAX_NAME_LENGTH: usize = 64;

/// The highest number that is put after a name to make it free.
const MAX_NUMBER: u32 = 99;

/// Names that Rust or Cargo's build folder keeps for itself.
const RESERVED: [&str; 10] = [
    "std",
    "core",
    "alloc",
    "test",
    "proc-macro",
    "gen",
    "build",
    "deps",
    "examples",
    "incremental",
];

pub fn ensure_available(workspace: &Workspace, name: &str) -> Result<()> {
    ensure_valid(name)?;
    for package in &workspace.metadata.packages {
        ensure!(
            !uses_name(package, name),
            "the name {name:?} is taken by the package {}; choose another name",
            package.name
        );
    }
    let has_fixtures = is_taken(&workspace.fixtures().join(name));
    ensure!(
        !has_fixtures,
        "the name {name:?} is taken: fixtures/{name} exists; choose another name"
    );
    Ok(())
}

fn ensure_valid(name: &str) -> Result<()> {
    let is_allowed =
        |character: char| character.is_ascii_alphanumeric() || "-_".contains(character);
    ensure!(
        starts_with_letter(name) && name.chars().all(is_allowed) && name.len() <= MAX_NAME_LENGTH,
        "{name:?} cannot name a crate: use up to {MAX_NAME_LENGTH} ASCII letters, digits, - and _, a letter first"
    );

    let identifier = name.replace('-', "_");
    let is_keyword = SyntaxKind::from_keyword(&identifier, Edition::Edition2021).is_some();
    let is_reserved = RESERVED.contains(&normalized(name).as_str());
    ensure!(
        files::suits_windows(name) && !is_keyword && !is_reserved,
        "the name {name:?} is reserved by Rust, Cargo or Windows; choose another name"
    );
    Ok(())
}

/// Whether `name` is that of the package or of one of its binaries, alone or as `PACKAGE-BINARY`.
fn uses_name(package: &Package, name: &str) -> bool {
    let mut used = vec![package.name.to_string()];
    for binary in package.targets.iter().filter(|target| target.is_bin()) {
        used.push(binary.name.clone());
        used.push(format!("{}-{}", package.name, binary.name));
    }
    let name = normalized(name);
    used.iter().any(|other| normalized(other) == name)
}

/// Names that differ only in case, or in `_` and `-`, count as the same.
fn normalized(name: &str) -> String {
    name.to_ascii_lowercase().replace('_', "-")
}

/// A free name made from `title`, numbered if another problem has the same.
pub fn choose(
    workspace: &Workspace,
    origin: &Origin,
    title: &str,
    draft: &Draft,
) -> Result<String> {
    let stem = crate_name(title);
    for number in 1..=MAX_NUMBER {
        let name = if number == 1 { stem.clone() } else { format!("{stem}-{number}") };
        let member = origin.folder(&name)?;
        let crate_folder = workspace.root().join(&member);
        if ensure_available(workspace, &name).is_ok() && !is_taken(&crate_folder) {
            return Ok(name);
        }
        ensure!(
            !is_import_of(draft, &crate_folder),
            "{:?} is already imported: {member} exists; to import it again, archive it first",
            draft.title
        );
    }
    bail!("every name for {title:?} is taken; give one")
}

/// Whether the crate has the draft's title and URL. This reads the disk and not Cargo's metadata,
/// since another `new` may have just made the crate.
fn is_import_of(draft: &Draft, crate_folder: &Path) -> bool {
    let Ok(bytes) = fs::read(crate_folder.join("Cargo.toml")) else { return false };
    let Ok(manifest) = toml_edit::de::from_slice::<Value>(&bytes) else { return false };
    let package = &manifest["package"];
    package["description"] == draft.title
        && Preview::of(&package["metadata"]).url.get() == draft.table.url.as_ref()
}

fn crate_name(title: &str) -> String {
    let name = slug(title);
    if starts_with_letter(&name) { name } else { slug(&format!("problem {name}")) }
}

fn starts_with_letter(name: &str) -> bool {
    name.starts_with(|first: char| first.is_ascii_alphabetic())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_must_suit_rust_cargo_and_windows() {
        assert!(ensure_valid("two_sum-2").is_ok());
        for name in ["", "2sum", "a b", "match", "Proc_Macro", "con", &"a".repeat(65)] {
            assert!(ensure_valid(name).is_err(), "{name}");
        }
    }

    #[test]
    fn titles_in_any_script_become_names() {
        for (title, name) in [
            ("A. Watermelon", "a-watermelon"),
            ("Б. Арбуз", "b-arbuz"),
            ("食物链", "shi-wu-lian"),
            ("1000: A+B", "problem-1000-a-b"),
            ("../../Johnny's", "johnnys"),
            ("???", "problem"),
        ] {
            assert_eq!(crate_name(title), name);
        }
    }
}
