//! Every call of Cargo that bundling makes.

use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use cargo_metadata::camino::Utf8Path;
use cargo_metadata::diagnostic::DiagnosticLevel;
use cargo_metadata::{
    Artifact, BuildScript, Message, Metadata, MetadataCommand, Package, PackageId, Target,
};

use crate::bundle::observer::Observer;
use crate::bundle::settings::Settings;

/// A binary of a workspace.
pub struct Binary<'a> {
    pub workspace_root: &'a Path,
    pub target_folder: &'a Path,
    pub members: &'a [PackageId],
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
        let mut command = Command::new(std::env::var_os("CARGO").unwrap_or("cargo".into()));
        command
            .current_dir(self.workspace_root)
            .args([verb, "--package", &self.package.id.repr])
            .args(&settings.feature_flags);
        command
    }

    /// The command that checks or builds the binary.
    pub(super) fn build_command(&self, verb: &str, settings: &Settings, host: &str) -> Command {
        let mut command = self.cargo(verb, settings);
        // Naming the target keeps the program's crates apart from those of build scripts.
        command.args(["--release", "--target", host, "--bin", &self.target.name]);
        command.args(["--quiet", "--keep-going", "--message-format=json"]);
        command
    }

    pub(super) fn run(
        &self,
        mut command: Command,
        host: &str,
        observer: &dyn Observer,
    ) -> Result<Build> {
        let output = command.output().context("cannot run cargo")?;
        let mut build = Build { host: host.to_owned(), artifacts: Vec::new(), scripts: Vec::new() };
        for message in Message::parse_stream(&output.stdout[..]) {
            match message? {
                Message::CompilerArtifact(artifact) => build.artifacts.push(artifact),
                Message::BuildScriptExecuted(script) => build.scripts.push(script),
                // A library's warnings are of no use to someone who is submitting a solver.
                Message::CompilerMessage(said)
                    if said.message.level == DiagnosticLevel::Error
                        || said.target.src_path == self.target.src_path =>
                {
                    said.message.rendered.iter().for_each(|text| observer.cargo_says(text));
                }
                _ => {}
            }
        }
        if !output.status.success() {
            observer.cargo_says(&String::from_utf8_lossy(&output.stderr));
        }
        ensure!(output.status.success(), "it does not compile");
        Ok(build)
    }

    /// With all features, so that every dependency that the build can have used has its edge.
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
                "--edges=normal",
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

    pub fn script(&self, package: &PackageId) -> Option<&BuildScript> {
        self.scripts.iter().find(|it| it.package_id == *package && self.is_for_target(&it.out_dir))
    }
}
