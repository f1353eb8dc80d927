//! Builds solvers and their helpers.

use std::path::PathBuf;
use std::process::{Command, Stdio};

use anyhow::{Context, Result};
use cargo_metadata::{Artifact, Message, Target};

use crate::cargo_config::package_spec;
use crate::workspace::{Problem, Workspace};

#[derive(Clone, Copy, PartialEq)]
pub enum Profile {
    Release,
    /// Release with overflow checks and debug assertions, so that time limits still mean something.
    Checked,
}

impl Profile {
    pub fn checked_if(debug: bool) -> Self {
        if debug { Self::Checked } else { Self::Release }
    }
}

/// What one run of Cargo made. It has printed its own errors.
#[derive(Default)]
pub struct Build {
    artifacts: Vec<Artifact>,
}

impl Build {
    fn run(command: &mut Command) -> Result<Self> {
        command.args(["--quiet", "--keep-going", "--message-format=json-render-diagnostics"]);
        let output = command.stderr(Stdio::inherit()).output().context("cannot run cargo")?;
        let mut build = Self::default();
        for message in Message::parse_stream(&output.stdout[..]) {
            if let Message::CompilerArtifact(artifact) = message? {
                build.artifacts.push(artifact);
            }
        }
        Ok(build)
    }

    pub fn solvers(workspace: &Workspace, problems: &[&Problem], profile: Profile) -> Result<Self> {
        let targets: Vec<_> = problems.iter().map(|&problem| (problem, problem.binary)).collect();
        Self::targets(workspace, &targets, profile)
    }

    /// A run of its own, or the features of dev-dependencies would leak into the solvers.
    pub fn helpers(workspace: &Workspace, wanted: &[(&Problem, &str)]) -> Result<Self> {
        let targets =
            wanted.iter().filter_map(|&(problem, role)| Some((problem, problem.helper(role)?)));
        Self::targets(workspace, &targets.collect::<Vec<_>>(), Profile::Release)
    }

    fn targets(
        workspace: &Workspace,
        targets: &[(&Problem, &Target)],
        profile: Profile,
    ) -> Result<Self> {
        if targets.is_empty() {
            return Ok(Self::default());
        }
        let mut command = workspace.cargo();
        command.arg("build");
        if profile == Profile::Checked {
            for setting in ["inherits='release'", "overflow-checks=true", "debug-assertions=true"] {
                command.arg(format!("--config=profile.checked.{setting}"));
            }
        }
        command
            .args(["--profile", if profile == Profile::Checked { "checked" } else { "release" }]);
        for (problem, target) in targets {
            command.args(["--package", &package_spec(problem.package)]);
            command.args([if target.is_bin() { "--bin" } else { "--example" }, &target.name]);
        }
        Self::run(&mut command)
    }

    pub fn executable(&self, target: &Target) -> Result<PathBuf> {
        let is_wanted =
            |it: &&Artifact| it.target.src_path == target.src_path && it.target.name == target.name;
        let path = self.artifacts.iter().filter(is_wanted).find_map(|it| it.executable.clone());
        Ok(path.with_context(|| format!("{} does not compile", target.name))?.into())
    }
}
