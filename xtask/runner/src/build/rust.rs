//! Builds Rust from outside the workspace's targets. Each is built from a copy, so that its digest
//! covers all that went into it.

use std::env::consts::EXE_EXTENSION;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use cargo_metadata::Message;
use xtask_support::{cargo, files, walk};

use super::compiled::Compiled;
use super::store::ProgramFolder;
use crate::judging::HELPER_LIMITS;
use crate::problem::Foreign;
use crate::process::Program;
use crate::workspace::Workspace;

pub fn compile_file(
    Foreign { folder, sources, flags, .. }: &Foreign,
    home: &ProgramFolder,
) -> Result<Compiled> {
    let source = files::read(&folder.join(&sources[0]))?;
    let version = home.version(&(&source, flags));
    let copy = version.join(&sources[0]);
    let mut rustc = Command::new(std::env::var_os("RUSTC").unwrap_or("rustc".into()));
    rustc
        .current_dir(folder)
        .args(["-O", "--crate-name=solution", "--cfg=ONLINE_JUDGE"])
        .args(flags);
    rustc.arg(format!("--remap-path-prefix={}={}", version.display(), folder.display()));
    rustc.args(
        xtask_support::executable::stack_link_argument(HELPER_LIMITS.stack)
            .map(|it| format!("-Clink-arg={it}")),
    );
    let made = version.join("next").with_extension(EXE_EXTENSION);
    let contents = [(sources[0].clone(), source)];
    build_once(home, &version, &contents, rustc.arg(copy).arg("-o").arg(&made), |_| {
        Some(made.clone())
    })
}

/// Builds one binary of a contest's tools, as a workspace of its own.
pub fn build_tool(
    Foreign { folder, sources, .. }: &Foreign,
    home: &ProgramFolder,
    workspace: &Workspace,
) -> Result<Compiled> {
    let code = walk::files(&folder.join("src"))?.into_iter().map(|it| format!("src/{}", it.name));
    let others = ["Cargo.toml", "Cargo.lock", "build.rs"].map(String::from);
    let mut contents = Vec::new();
    for name in others.into_iter().filter(|it| folder.join(it).exists()).chain(code) {
        let mut content = files::read(&folder.join(&name))?;
        if name == "Cargo.toml" && !String::from_utf8_lossy(&content).contains("[workspace") {
            content.extend(b"\n[workspace]\n");
        }
        contents.push((name, content));
    }
    let (version, name) = (home.version(&contents), Path::new(&sources[0]).with_extension(""));
    let (name, target) = (name.file_name().unwrap_or_default(), version.join("target"));
    let mut cargo = cargo::command(workspace.root());
    cargo.args(["build", "--quiet", "--release", "--bin"]).arg(name);
    cargo.arg("--manifest-path").arg(version.join("Cargo.toml")).arg("--target-dir").arg(&target);
    cargo.arg("--message-format=json-render-diagnostics");
    let executable = |messages: &[u8]| {
        Message::parse_stream(messages).find_map(|message| match message {
            Ok(Message::CompilerArtifact(artifact)) => artifact.executable.map(PathBuf::from),
            _ => None,
        })
    };
    let made = build_once(home, &version, &contents, &mut cargo, executable);
    // No later build can use it, since that would be of another version.
    _ = fs::remove_dir_all(target);
    made
}

/// Unless the version is built already, writes its files there and runs `command`. `find` gets what
/// that has printed, and gives the path of the program.
fn build_once(
    home: &ProgramFolder,
    version: &Path,
    contents: &[(String, Vec<u8>)],
    command: &mut Command,
    find: impl Fn(&[u8]) -> Option<PathBuf>,
) -> Result<Compiled> {
    let path = version.join("program").with_extension(EXE_EXTENSION);
    if path.exists() {
        return Ok(Compiled::Program(Program::at(path)));
    }
    home.make(version)?;
    contents.iter().try_for_each(|(name, content)| files::write(&version.join(name), content))?;
    log::debug!("running {command:?}");
    let output = command
        .output()
        .with_context(|| format!("cannot run {}", command.get_program().display()))?;
    if output.status.success() {
        fs::rename(find(&output.stdout).context("the build made no program")?, &path)?;
    }
    Ok(Compiled::of(output, Program::at(path)))
}
