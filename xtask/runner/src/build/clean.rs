//! Has Cargo forget its builds of some packages, and spares the programs that the user has built.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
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
    let mut output_folder = workspace.target().to_owned();
    // Before 1.97, `cargo clean` ignores a target that Cargo's configuration names.
    let triple =
        artifacts.iter().find_map(|artifact| target_triple_of(artifact, profile, workspace));
    if let Some(triple) = triple {
        command.args(["--target", triple]);
        output_folder.push(triple);
    }
    output_folder.push(profile);

    // Cargo removes all of a package's programs. It goes by its own records, so they can be put back.
    let backup_folder = tempfile::tempdir_in(workspace.store())?;
    let backups = back_up_programs(&output_folder, backup_folder.path());
    log::debug!("running {command:?}");
    let output = command.output();
    for Backup { original, copy } in backups {
        if !original.exists() {
            fs::rename(copy, &original)
                .with_context(|| format!("cannot put back {}", text::display_path(&original)))?;
        }
    }

    let output = output.context("cannot run cargo")?;
    ensure!(output.status.success(), "cargo clean failed: {}", text::excerpt(&output.stderr, 6));
    Ok(())
}

/// A second name for a program, which `cargo clean` does not know of.
#[derive(Debug)]
struct Backup {
    original: PathBuf,
    copy: PathBuf,
}

/// Links or copies the binaries and the examples in Cargo's `output_folder` into `backup_folder`.
fn back_up_programs(output_folder: &Path, backup_folder: &Path) -> Vec<Backup> {
    let mut paths = walk::children(output_folder);
    paths.extend(walk::children(&output_folder.join("examples")));

    let mut backups = Vec::new();
    for original in paths {
        if !original.is_file() {
            continue;
        }
        let copy = backup_folder.join(backups.len().to_string());
        if fs::hard_link(&original, &copy).is_ok() || fs::copy(&original, &copy).is_ok() {
            backups.push(Backup { original, copy });
        }
    }
    backups
}

/// The `TRIPLE` of an artifact whose path is `target/TRIPLE/PROFILE/…`.
fn target_triple_of<'a>(
    artifact: &'a Artifact,
    profile: &str,
    workspace: &Workspace,
) -> Option<&'a str> {
    let path = artifact.filenames.first()?.as_std_path();
    let relative = match path.strip_prefix(workspace.target()) {
        Ok(relative) => relative,
        Err(_) => path.strip_prefix(workspace.metadata.build_directory.as_ref()?).ok()?,
    };
    let mut parts = relative.iter();
    let triple = parts.next()?.to_str()?;
    if parts.next()? == profile { Some(triple) } else { None }
}
