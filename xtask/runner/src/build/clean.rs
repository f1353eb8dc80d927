//! Has Cargo forget its builds of some packages, and spares the programs that the user has built.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use cargo_metadata::{Artifact, PackageId};
use xtask_support::cargo::package_spec;
use xtask_support::{text, walk};

use crate::workspace::Workspace;

/// `command` is `cargo clean` for `profile`, and `artifacts` are what the last build gave.
pub fn clean(
    mut command: Command,
    packages: &BTreeSet<PackageId>,
    artifacts: &[Artifact],
    profile: &str,
    workspace: &Workspace,
) -> Result<()> {
    for package in packages {
        command.args(["--package", &package_spec(package)]);
    }
    let mut products = workspace.target().to_owned();
    // Before 1.97, `cargo clean` ignores a target that Cargo's configuration names.
    if let Some(target) = artifacts.iter().find_map(|it| target_of(it, profile, workspace)) {
        command.args(["--target", target]);
        products.push(target);
    }
    products.push(profile);

    // Cargo removes all of a package's programs. It goes by its own records, so they can be put back.
    let shelter = tempfile::tempdir_in(workspace.target().join("judge"))?;
    let mut sheltered = Vec::new();
    for path in [walk::entries(&products), walk::entries(&products.join("examples"))].concat() {
        let link = shelter.path().join(sheltered.len().to_string());
        if path.is_file() && (fs::hard_link(&path, &link).is_ok() || fs::copy(&path, &link).is_ok())
        {
            sheltered.push((path, link));
        }
    }
    log::debug!("running {command:?}");
    let output = command.output();
    for (path, link) in sheltered {
        if !path.exists() {
            fs::rename(link, &path)
                .with_context(|| format!("cannot put back {}", text::short(&path)))?;
        }
    }
    let output = output.context("cannot run cargo")?;
    ensure!(output.status.success(), "cargo clean failed: {}", text::excerpt(&output.stderr, 6));
    Ok(())
}

/// The name of the machine that an artifact was built for, if its path has one.
fn target_of<'a>(artifact: &'a Artifact, profile: &str, workspace: &Workspace) -> Option<&'a str> {
    let path = artifact.filenames.first()?.as_std_path();
    let build_folder = workspace.metadata.build_directory.as_ref().map(|it| it.as_std_path());
    let mut roots = [workspace.target()].into_iter().chain(build_folder);
    let inside: &Path = roots.find_map(|root| path.strip_prefix(root).ok())?;
    let mut parts = inside.iter();
    let target = parts.next()?.to_str()?;
    (parts.next()? == profile).then_some(target)
}
