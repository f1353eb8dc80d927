//! Every call of Cargo that bundling makes.

use std::collections::BTreeSet;
use std::io::Seek;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::{Result, bail, ensure};
use cargo_metadata::camino::{Utf8Path, Utf8PathBuf};
use cargo_metadata::diagnostic::DiagnosticLevel;
use cargo_metadata::{Artifact, BuildScript, Message, Metadata, MetadataCommand, PackageId};
use xtask_support::cargo::{self, package_spec};
use xtask_support::line_reader::{LineReader, NextLine};

use super::{CargoConfig, wrapper};
use crate::request::{Binary, Observer, Settings};

/// After this long without a word from Cargo, it may be that a procedural macro hangs.
const SILENCE: Duration = Duration::from_secs(5);

/// What one run of Cargo made.
#[derive(Default)]
pub struct Build {
    /// The machine that was named to Cargo as the target, if any was.
    pub target: Option<String>,
    pub artifacts: Vec<Artifact>,
    scripts: Vec<BuildScript>,
}

impl Binary<'_> {
    /// Cargo on the binary's package, with the workspace's own configuration and toolchain.
    fn cargo(&self, verb: &str, settings: &Settings) -> Command {
        let mut command = cargo::command(self.workspace_root);
        command
            .args([verb, "--package", &package_spec(&self.package.id)])
            .args(&settings.feature_flags);
        command
    }

    /// The command that builds the binary's dependencies as `xtask test` does, and so finds them built
    /// after that, and only checks the binary. rustc lists what it has read for that in `record`.
    pub(super) fn check_command(
        &self,
        settings: &Settings,
        config: &CargoConfig,
        record: &Path,
    ) -> Result<Command> {
        let mut command = self.cargo("rustc", settings);
        let kind = if self.target.is_example() { "--example" } else { "--bin" };
        command.args(["--release", kind, &self.target.name]);
        command.args(["--quiet", "--keep-going", "--message-format=json"]);
        command.env("RUSTC_WRAPPER", std::env::current_exe()?).env(wrapper::RECORD, record);
        command.envs(config.rustc_wrapper().map(|it| (wrapper::NEXT_WRAPPER, it)));
        Ok(command)
    }

    /// Runs a `check_command`. Whenever Cargo falls silent, `is_stuck` sees what it has made so far,
    /// and may stop it.
    pub(super) fn run(
        &self,
        mut command: Command,
        target: Option<&str>,
        observer: &dyn Observer,
        is_stuck: &dyn Fn(&Build) -> Result<()>,
    ) -> Result<Build> {
        command.args(target.map(|it| format!("--target={it}"))).args(["--", wrapper::ONLY_CHECK]);
        let mut stderr = tempfile::tempfile()?;
        let mut cargo = LineReader::start(command.stderr(stderr.try_clone()?))?;
        let mut build = Build { target: target.map(str::to_owned), ..Build::default() };
        let mut is_examined = false;
        loop {
            match cargo.next_line(SILENCE) {
                NextLine::Line(line) => {
                    self.note(serde_json::from_str(&line).ok(), &mut build, observer);
                    is_examined = false;
                }
                NextLine::TimedOut if std::mem::replace(&mut is_examined, true) => {}
                NextLine::TimedOut => is_stuck(&build)?,
                NextLine::End => break,
            }
        }
        if !cargo.succeeded()? {
            stderr.rewind()?;
            observer.cargo_says(&std::io::read_to_string(stderr).unwrap_or_default());
            bail!("it does not compile");
        }
        Ok(build)
    }

    fn note(&self, message: Option<Message>, build: &mut Build, observer: &dyn Observer) {
        match message {
            Some(Message::CompilerArtifact(artifact)) => build.artifacts.push(artifact),
            Some(Message::BuildScriptExecuted(script)) => build.scripts.push(script),
            // A library's warnings are of no use to someone who is submitting a solver.
            Some(Message::CompilerMessage(said))
                if said.message.level == DiagnosticLevel::Error
                    || said.target.src_path == self.target.src_path =>
            {
                said.message.rendered.iter().for_each(|text| observer.cargo_says(text));
            }
            _ => {}
        }
    }

    /// Runs `cargo metadata` with all features on, so that its graph has every dependency that the
    /// build may have used.
    pub(super) fn metadata(&self) -> Result<Metadata> {
        let mut command = MetadataCommand::new();
        Ok(command
            .current_dir(self.workspace_root)
            .other_options(["--all-features".to_owned()])
            .exec()?)
    }

    /// `cargo tree` for all targets: the one source on crates that this machine does not build.
    pub(super) fn tree(&self, settings: &Settings) -> Result<String> {
        let mut command = self.cargo("tree", settings);
        let output = command
            .args([
                "--target=all",
                if self.target.is_example() { "--edges=normal,dev" } else { "--edges=normal" },
                "--prefix=none",
                "--format={p}|{f}|",
                "--color=never",
            ])
            .output()?;
        ensure!(
            output.status.success(),
            "cargo tree failed: {}",
            String::from_utf8_lossy(&output.stderr)
        );
        Ok(String::from_utf8_lossy(&output.stdout).into_owned())
    }
}

/// A package can be built twice: for the program, and for build scripts and procedural macros.
impl Build {
    fn is_for_target(&self, path: &Utf8Path) -> bool {
        path.components().any(|part| Some(part.as_str()) == self.target.as_deref())
    }

    /// Orders the builds of a crate so that the program's is last. Unless Cargo is told otherwise,
    /// that is the only one which it optimises.
    fn rank(&self, artifact: &Artifact) -> (bool, bool) {
        (
            artifact.filenames.iter().any(|it| self.is_for_target(it)),
            artifact.profile.opt_level != "0",
        )
    }

    /// Whether only naming the target to Cargo can tell the two builds of some package apart.
    pub fn is_ambiguous(&self) -> bool {
        let mut crates = BTreeSet::new();
        let mut libraries = self.artifacts.iter().filter(|it| !it.target.is_custom_build());
        let differs = |one: &BuildScript, other: &BuildScript| {
            one.package_id == other.package_id && (&one.cfgs, &one.env) != (&other.cfgs, &other.env)
        };
        !libraries.all(|it| crates.insert((&it.package_id, &it.target.src_path, self.rank(it))))
            || self.scripts.iter().any(|one| self.scripts.iter().any(|other| differs(one, other)))
    }

    fn builds_of(&self, package: &PackageId, root: &Path) -> Vec<&Artifact> {
        self.artifacts
            .iter()
            .filter(|it| it.package_id == *package && it.target.src_path == root)
            .collect()
    }

    pub fn artifact(&self, package: &PackageId, root: &Path) -> Option<&Artifact> {
        self.builds_of(package, root).into_iter().max_by_key(|it| self.rank(it))
    }

    /// A library as it was built for procedural macros to use.
    pub fn for_macros(&self, package: &PackageId, root: &Path) -> Option<&Artifact> {
        self.builds_of(package, root).into_iter().min_by_key(|it| self.rank(it))
    }

    pub fn script(&self, package: &PackageId, is_procedural: bool) -> Option<&BuildScript> {
        let scripts = self.scripts.iter().filter(|it| it.package_id == *package);
        scripts.max_by_key(|it| self.is_for_target(&it.out_dir) != is_procedural)
    }

    /// The folders in which rustc finds the crates that other crates depend on.
    pub fn folders(&self) -> BTreeSet<PathBuf> {
        let libraries = self.artifacts.iter().filter(|it| !it.target.is_custom_build());
        libraries
            .flat_map(|it| &it.filenames)
            .filter_map(|file| Some(file.parent()?.into()))
            .collect()
    }
}

/// The files to name to rustc for a library. Its metadata may be in a file of its own.
pub fn files_of(artifact: &Artifact) -> Vec<PathBuf> {
    let is_for_rustc = |it: &&Utf8PathBuf| {
        matches!(it.extension(), Some("dll" | "dylib" | "rlib" | "rmeta" | "so"))
    };
    let mut files: Vec<PathBuf> =
        artifact.filenames.iter().filter(is_for_rustc).map(Into::into).collect();
    // Beside an `rlib`, a dynamic library is for programs in other languages.
    if files.iter().any(|it| it.extension() == Some("rlib".as_ref())) {
        files.retain(|it| it.extension() != Some(std::env::consts::DLL_EXTENSION.as_ref()));
    }
    files
}
