//! Every call of Cargo that bundling makes.

use std::io::{self, Seek};
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use anyhow::{Result, bail, ensure};
use cargo_metadata::diagnostic::DiagnosticLevel;
use cargo_metadata::{CompilerMessage, Message, Metadata, MetadataCommand};
use xtask_support::cargo::{self, package_spec};
use xtask_support::line_reader::{LineReader, NextLine};

use super::artifacts::Build;
use super::config::CargoConfig;
use super::tree::{DependencyTree, TREE_FLAGS};
use super::wrapper::{CHECK_ONLY_FLAG, DEP_INFO_VARIABLE, NEXT_WRAPPER_VARIABLE};
use crate::request::{Binary, Observer, Settings};

/// If Cargo prints nothing for this long, it may be that a procedural macro hangs.
const SILENCE_TIMEOUT: Duration = Duration::from_secs(5);

/// Runs Cargo for one binary, with the workspace's own configuration and toolchain.
pub struct Cargo<'a> {
    pub binary: &'a Binary<'a>,
    pub settings: &'a Settings,
    pub observer: &'a dyn Observer,
    /// Where a check has rustc list the files and variables that the binary has read.
    pub dep_info: &'a Path,
}

impl Cargo<'_> {
    fn command(&self, subcommand: &str) -> Command {
        let mut command = cargo::command(self.binary.workspace_root);
        command.args([subcommand, "--package", &package_spec(&self.binary.package.id)]);
        command.args(&self.settings.feature_flags);
        command
    }

    /// The command that builds the binary's dependencies, and only checks the binary. It builds
    /// them as `xtask test` does, so it finds them built after that.
    pub fn check_command(&self, config: &CargoConfig) -> Result<Command> {
        let target = self.binary.target;
        let kind_flag = if target.is_example() { "--example" } else { "--bin" };

        let mut command = self.command("rustc");
        command.args(["--release", kind_flag, &target.name]);
        command.args(["--quiet", "--keep-going", "--message-format=json"]);
        command.env("RUSTC_WRAPPER", std::env::current_exe()?);
        command.env(DEP_INFO_VARIABLE, self.dep_info);
        if let Some(users_wrapper) = config.rustc_wrapper() {
            command.env(NEXT_WRAPPER_VARIABLE, users_wrapper);
        }
        Ok(command)
    }

    /// Runs a `check_command`, for the machine `target` if one is given. Each time that Cargo falls
    /// silent, `on_silence` sees what it has made so far, and may stop it with an error.
    pub fn run_check(
        &self,
        mut command: Command,
        target: Option<&str>,
        on_silence: &dyn Fn(&Build) -> Result<()>,
    ) -> Result<Build> {
        if let Some(target) = target {
            command.arg(format!("--target={target}"));
        }
        command.args(["--", CHECK_ONLY_FLAG]);
        let mut stderr = tempfile::tempfile()?;
        command.stderr(stderr.try_clone()?);

        let mut cargo = LineReader::start(&mut command)?;
        let mut build = Build::new(target);
        let mut is_silence_reported = false;
        loop {
            match cargo.next_line(SILENCE_TIMEOUT) {
                NextLine::Line(line) => {
                    self.read_message(&line, &mut build);
                    is_silence_reported = false;
                }
                NextLine::TimedOut if is_silence_reported => {}
                NextLine::TimedOut => {
                    is_silence_reported = true;
                    on_silence(&build)?;
                }
                NextLine::End => break,
            }
        }

        if !cargo.succeeded()? {
            stderr.rewind()?;
            self.observer.cargo_message(&io::read_to_string(stderr).unwrap_or_default());
            bail!("it does not compile");
        }
        Ok(build)
    }

    /// Takes in a line of Cargo's output. One that is not JSON is ignored, since a procedural macro
    /// may print anything.
    fn read_message(&self, line: &str, build: &mut Build) {
        match serde_json::from_str(line) {
            Ok(Message::CompilerArtifact(artifact)) => build.artifacts.push(artifact),
            Ok(Message::BuildScriptExecuted(script)) => build.scripts.push(script),
            Ok(Message::CompilerMessage(message)) => self.pass_on_diagnostic(&message),
            _ => {}
        }
    }

    fn pass_on_diagnostic(&self, message: &CompilerMessage) {
        // A library's warnings are of no use to someone who is submitting a solver.
        let is_error = message.message.level == DiagnosticLevel::Error;
        let is_about_binary = message.target.src_path == self.binary.target.src_path;
        if (is_error || is_about_binary)
            && let Some(text) = &message.message.rendered
        {
            self.observer.cargo_message(text);
        }
    }

    /// Runs `cargo metadata` with all features on, so that its graph has every dependency that the
    /// build may have used.
    pub fn metadata(&self) -> Result<Metadata> {
        let mut command = MetadataCommand::new();
        command.current_dir(self.binary.workspace_root);
        command.other_options(["--all-features".to_owned()]);
        log::debug!("running {:?}", command.cargo_command());
        Ok(command.exec()?)
    }

    /// Runs `cargo tree` for all targets. Nothing else tells of the crates that this machine does
    /// not build.
    pub fn tree(&self) -> Result<DependencyTree> {
        let edges_flag =
            if self.binary.target.is_example() { "--edges=normal,dev" } else { "--edges=normal" };
        let mut command = self.command("tree");
        command.args(["--target=all", edges_flag]).args(TREE_FLAGS);

        log::debug!("running {command:?}");
        let output = command.output()?;
        let stderr = String::from_utf8_lossy(&output.stderr);
        ensure!(output.status.success(), "cargo tree failed: {stderr}");
        Ok(DependencyTree::new(String::from_utf8_lossy(&output.stdout).into_owned()))
    }
}
