//! Every call of Cargo that bundling makes.

use std::io::Seek;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::{Result, bail, ensure};
use cargo_metadata::camino::Utf8Path;
use cargo_metadata::diagnostic::DiagnosticLevel;
use cargo_metadata::{
    Artifact, BuildScript, Message, Metadata, MetadataCommand, Package, PackageId, Target,
};

use crate::bundle::observer::Observer;
use crate::bundle::settings::Settings;
use crate::cargo_config::{cargo, package_spec};
use crate::process::{Heard, Talker};

/// After this long without a word from Cargo, it may be that a procedural macro hangs.
const SILENCE: Duration = Duration::from_secs(5);

/// A binary of a workspace.
pub struct Binary<'a> {
    pub workspace_root: &'a Path,
    pub target_folder: &'a Path,
    pub package: &'a Package,
    pub target: &'a Target,
}

/// What one run of Cargo made for the machine `host`.
pub struct Build {
    host: String,
    pub artifacts: Vec<Artifact>,
    scripts: Vec<BuildScript>,
}

impl Binary<'_> {
    /// Cargo on the binary's package, with the workspace's own configuration and toolchain.
    fn cargo(&self, verb: &str, settings: &Settings) -> Command {
        let mut command = cargo(self.workspace_root);
        command
            .args([verb, "--package", &package_spec(self.package)])
            .args(&settings.feature_flags);
        command
    }

    /// The command that checks or builds the binary.
    pub(super) fn build_command(&self, verb: &str, settings: &Settings, host: &str) -> Command {
        let mut command = self.cargo(verb, settings);
        // Naming the target keeps the program's crates apart from those of build scripts.
        let kind = if self.target.is_example() { "--example" } else { "--bin" };
        command.args(["--release", "--target", host, kind, &self.target.name]);
        // A bundle cannot be linked to crates that were built with either of these.
        command.args([
            "--config=profile.release.lto=false",
            "--config=profile.release.panic='unwind'",
        ]);
        command.args(["--quiet", "--keep-going", "--message-format=json"]);
        command
    }

    /// Whenever Cargo falls silent, `is_stuck` sees what it has made so far, and may stop it.
    pub(super) fn run(
        &self,
        mut command: Command,
        host: &str,
        observer: &dyn Observer,
        is_stuck: &dyn Fn(&Build) -> Result<()>,
    ) -> Result<Build> {
        let mut stderr = tempfile::tempfile()?;
        let mut cargo = Talker::start(command.stderr(stderr.try_clone()?))?;
        let mut build = Build { host: host.to_owned(), artifacts: Vec::new(), scripts: Vec::new() };
        let mut is_examined = false;
        loop {
            match cargo.next_line(SILENCE) {
                Heard::Line(line) => {
                    self.note(serde_json::from_str(&line).ok(), &mut build, observer);
                    is_examined = false;
                }
                Heard::Nothing if std::mem::replace(&mut is_examined, true) => {}
                Heard::Nothing => is_stuck(&build)?,
                Heard::End => break,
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

impl Build {
    fn is_for_target(&self, path: &Utf8Path) -> bool {
        path.components().any(|part| part.as_str() == self.host)
    }

    pub fn artifact(&self, package: &PackageId, root: &Path) -> Option<&Artifact> {
        self.artifacts.iter().find(|it| {
            let is_same = it.package_id == *package && it.target.src_path == root;
            is_same
                && (it.target.is_proc_macro()
                    || it.filenames.iter().any(|file| self.is_for_target(file)))
        })
    }

    /// A library as it was built for procedural macros to use.
    pub fn for_macros(&self, package: &PackageId, root: &Path) -> Option<PathBuf> {
        let artifacts = self.artifacts.iter();
        let artifacts =
            artifacts.filter(|it| it.package_id == *package && it.target.src_path == root);
        let mut files = artifacts.flat_map(|it| &it.filenames);
        files.find(|it| !self.is_for_target(it) && it.extension() != Some("rmeta")).map(Into::into)
    }

    pub fn script(&self, package: &PackageId, is_procedural: bool) -> Option<&BuildScript> {
        let mut scripts = self.scripts.iter().filter(|it| it.package_id == *package);
        scripts.find(|it| self.is_for_target(&it.out_dir) != is_procedural)
    }
}
