//! Builds a program that is a folder with a `run` script, and perhaps a `build` script.

use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, Result};
use xtask_support::files;
use xtask_support::walk::Walk;

use super::compiled::Compiled;
use super::store::ProgramFolder;
use crate::process::Program;

/// Runs `build` if there is one, and fails if `run` has only comments. It first makes all files
/// executable, since neither a zip nor our copy keeps their modes.
const BUILD_COMMAND: &str = concat!(
    "chmod -R +x .; ",
    "if [ -f build ]; then ./build >&2 || exit; fi; ",
    "chmod +x run || exit\n",
    r"grep -qv '^[[:space:]]*\(#.*\)*$' run || { echo 'its run script is empty' >&2; exit 1; }",
);

/// Builds in a copy of `folder`. The program is that copy's `run`.
pub fn build(folder: &Path, program_folder: &ProgramFolder) -> Result<Compiled> {
    let walk = Walk { shows_hidden: true, stays_inside: false };
    let mut contents = Vec::new();
    for file in walk.files(folder)? {
        contents.push((file.name, files::read(&file.path)?));
    }

    let version = program_folder.version(&contents);
    let copy = version.join("copy");
    let success_marker = version.join("built");
    let program = Program::at(copy.join("run"));
    if success_marker.exists() {
        return Ok(Compiled::Program(program));
    }

    program_folder.make(&version)?;
    for (name, content) in &contents {
        files::write(&copy.join(name), content)?;
    }
    let mut command = Command::new("sh");
    command.args(["-c", BUILD_COMMAND]).current_dir(&copy).stdin(Stdio::null());
    log::debug!("running {command:?}");
    let output = command.output().context("cannot run sh")?;
    if output.status.success() {
        files::write(&success_marker, b"")?;
    }
    Ok(Compiled::of(output, program))
}
