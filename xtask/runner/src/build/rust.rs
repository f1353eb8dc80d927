//! Builds Rust from outside the workspace's targets. Each is built from a copy, so that its digest
//! covers all that went into it.

use std::env::consts::EXE_EXTENSION;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use cargo_metadata::Message;
use xtask_support::executable::stack_link_argument;
use xtask_support::{cargo, files, walk};

use super::compiled::Compiled;
use super::store::ProgramFolder;
use crate::judging::HELPER_LIMITS;
use crate::problem::Foreign;
use crate::process::Program;
use crate::workspace::Workspace;

/// Compiles a single file with rustc, as a judge would.
pub fn compile_file(program: &Foreign, program_folder: &ProgramFolder) -> Result<Compiled> {
    let Foreign { folder, sources, flags, .. } = program;
    let name = &sources[0];
    let source = files::read(&folder.join(name))?;
    let version = program_folder.version(&(&source, flags));
    let executable = version.join("next").with_extension(EXE_EXTENSION);

    let mut rustc = Command::new(std::env::var_os("RUSTC").unwrap_or("rustc".into()));
    rustc.current_dir(folder);
    rustc.args(["-O", "--crate-name=solution", "--cfg=ONLINE_JUDGE"]).args(flags);
    // Messages name the user's file, and not the copy.
    rustc.arg(format!("--remap-path-prefix={}={}", version.display(), folder.display()));
    if let Some(argument) = stack_link_argument(HELPER_LIMITS.stack) {
        rustc.arg(format!("-Clink-arg={argument}"));
    }
    rustc.arg(version.join(name)).arg("-o").arg(&executable);

    let contents = [(name.clone(), source)];
    build_once(program_folder, &version, &contents, &mut rustc, |_| Some(executable.clone()))
}

/// Builds one binary of a contest's tools, as a workspace of its own.
pub fn build_tool(
    program: &Foreign,
    program_folder: &ProgramFolder,
    workspace: &Workspace,
) -> Result<Compiled> {
    let contents = read_as_workspace(&program.folder)?;
    let version = program_folder.version(&contents);
    let target_folder = version.join("target");
    let binary = Path::new(&program.sources[0]).file_stem().unwrap_or_default();

    let mut cargo = cargo::command(workspace.root());
    cargo.args(["build", "--quiet", "--release", "--bin"]).arg(binary);
    cargo.arg("--manifest-path").arg(version.join("Cargo.toml"));
    cargo.arg("--target-dir").arg(&target_folder);
    cargo.arg("--message-format=json-render-diagnostics");
    let compiled = build_once(program_folder, &version, &contents, &mut cargo, first_executable);

    // No later build can use the target folder, since that would be of another version.
    _ = fs::remove_dir_all(target_folder);
    compiled
}

/// The names and the contents of a package's files. Its manifest is made the root of a workspace, so that
/// Cargo does not take the copy for a member of the user's.
fn read_as_workspace(folder: &Path) -> Result<Vec<(String, Vec<u8>)>> {
    let mut names = Vec::new();
    for name in ["Cargo.toml", "Cargo.lock", "build.rs"] {
        if folder.join(name).exists() {
            names.push(name.to_owned());
        }
    }
    for file in walk::files(&folder.join("src"))? {
        names.push(format!("src/{}", file.name));
    }

    let mut contents = Vec::new();
    for name in names {
        let mut content = files::read(&folder.join(&name))?;
        if name == "Cargo.toml" && !String::from_utf8_lossy(&content).contains("[workspace") {
            content.extend(b"\n[workspace]\n");
        }
        contents.push((name, content));
    }
    Ok(contents)
}

fn first_executable(cargo_stdout: &[u8]) -> Option<PathBuf> {
    for message in Message::parse_stream(cargo_stdout) {
        if let Ok(Message::CompilerArtifact(artifact)) = message
            && let Some(executable) = artifact.executable
        {
            return Some(executable.into());
        }
    }
    None
}

/// Unless the version is built already, writes its files there and runs `command`. `find_executable`
/// gets the command's stdout, and gives the path of what it has built.
fn build_once(
    program_folder: &ProgramFolder,
    version: &Path,
    contents: &[(String, Vec<u8>)],
    command: &mut Command,
    find_executable: impl Fn(&[u8]) -> Option<PathBuf>,
) -> Result<Compiled> {
    let path = version.join("program").with_extension(EXE_EXTENSION);
    if path.exists() {
        return Ok(Compiled::Program(Program::at(path)));
    }

    program_folder.make(version)?;
    for (name, content) in contents {
        files::write(&version.join(name), content)?;
    }
    log::debug!("running {command:?}");
    let output = command
        .output()
        .with_context(|| format!("cannot run {}", command.get_program().display()))?;
    if output.status.success() {
        let executable = find_executable(&output.stdout).context("the build made no program")?;
        fs::rename(executable, &path)?;
    }
    Ok(Compiled::of(output, Program::at(path)))
}
