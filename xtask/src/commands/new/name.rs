//! Which names a new crate may have, and how a title becomes one.

use std::fs;

use anyhow::{Result, bail, ensure};
use serde_json::Value;
use xtask_runner::problem::Preview;
use xtask_runner::workspace::Workspace;
use xtask_support::files;

use super::origin::Origin;
use super::slug::slug;
use crate::import::Draft;

const LONGEST: usize = 64;

/// Names that Rust or Cargo's build folder keeps for itself.
const RESERVED: &str = "std core alloc test proc-macro gen build deps examples incremental";

fn normal(name: &str) -> String {
    name.to_ascii_lowercase().replace('_', "-")
}

pub fn ensure_available(workspace: &Workspace, name: &str) -> Result<()> {
    let is_allowed = |found: char| found.is_ascii_alphanumeric() || "-_".contains(found);
    ensure!(
        name.starts_with(|first: char| first.is_ascii_alphabetic())
            && name.chars().all(is_allowed)
            && name.len() <= LONGEST,
        "{name:?} cannot name a crate: use up to {LONGEST} ASCII letters, digits, - and _, a letter first"
    );
    let spelling = normal(name);
    let is_keyword = ra_ap_parser::SyntaxKind::from_keyword(
        &name.replace('-', "_"),
        ra_ap_parser::Edition::Edition2021,
    )
    .is_some();
    ensure!(
        files::suits_windows(name) && !is_keyword && RESERVED.split(' ').all(|it| it != spelling),
        "the name {name:?} is reserved"
    );

    for package in &workspace.metadata.packages {
        let binaries =
            package.targets.iter().filter(|target| target.is_bin()).map(|target| &target.name);
        let joined: Vec<String> =
            binaries.clone().map(|it| format!("{}-{it}", package.name)).collect();
        let mut names = binaries.chain([&*package.name]).chain(&joined);
        ensure!(
            names.all(|it| normal(it) != spelling),
            "the name {name:?} is taken by the package {}",
            package.name
        );
    }
    let has_fixtures = workspace.fixtures().join(name).symlink_metadata().is_ok();
    ensure!(!has_fixtures, "the name {name:?} is taken: fixtures/{name} exists");
    Ok(())
}

/// A free name made from `title`, numbered if another problem has the same.
pub fn choose(
    workspace: &Workspace,
    origin: &Origin,
    title: &str,
    draft: &Draft,
) -> Result<String> {
    let stem = crate_name(title);
    let numbered = (2..100).map(|number| format!("{stem}-{number}"));
    for name in [stem.clone()].into_iter().chain(numbered) {
        let folder = origin.folder(&name)?;
        let home = workspace.root().join(&folder);
        if ensure_available(workspace, &name).is_ok() && home.symlink_metadata().is_err() {
            return Ok(name);
        }
        // The disk is asked and not Cargo, since another `new` may have just made it.
        let manifest = fs::read(home.join("Cargo.toml")).ok();
        let manifest: Option<Value> = manifest.and_then(|it| toml_edit::de::from_slice(&it).ok());
        let is_same = |package: &Value| {
            package["description"] == draft.title
                && Preview::of(&package["metadata"]).url.get() == draft.table.url.as_ref()
        };
        ensure!(
            !manifest.is_some_and(|it| is_same(&it["package"])),
            "{:?} is already imported: {folder} exists",
            draft.title
        );
    }
    bail!("every name for {title:?} is taken; give one")
}

fn crate_name(title: &str) -> String {
    let name = slug(title);
    if name.starts_with(|first: char| first.is_ascii_alphabetic()) {
        name
    } else {
        slug(&format!("problem {name}"))
    }
}

#[cfg(test)]
mod tests {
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
            assert_eq!(super::crate_name(title), name);
        }
    }
}
