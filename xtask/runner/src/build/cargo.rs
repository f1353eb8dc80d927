//! Builds binaries and examples with Cargo, and keeps each where no other can replace it.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::SystemTime;

use anyhow::{Context, Result, bail};
use cargo_metadata::diagnostic::DiagnosticLevel;
use cargo_metadata::{Artifact, BuildScript, CompilerMessage, Message};
use xtask_support::cargo::{self, package_spec};
use xtask_support::executable::stack_link_argument;
use xtask_support::files;

use super::builder::Builder;
use super::fingerprints::{self, Fingerprints, Freshness};
use super::request::{BuildRequest, Profile};
use super::store::{self, ProgramFolder};
use super::{batches, clean, diagnostics};
use crate::judging::Built;
use crate::process::Program;

/// The settings of `Profile::Checked`, which the user's manifest does not have to define.
const CHECKED_PROFILE: [&str; 5] = [
    "inherits='release'",
    "overflow-checks=true",
    "debug-assertions=true",
    "debug='line-tables-only'",
    "strip=false",
];

/// A batch is built again at most this often, since a build script may write a source on every run.
const MAX_ROUNDS: usize = 4;

/// What one run of Cargo gave.
#[derive(Debug, Default)]
struct CargoRun {
    artifacts: Vec<Artifact>,
    scripts: Vec<BuildScript>,
    /// The compilers' errors and warnings, and then Cargo's own.
    messages: Vec<String>,
    /// The files that the compilers' errors point into.
    faulty_files: Vec<PathBuf>,
    has_faulty_code: bool,
}

impl CargoRun {
    /// The artifact of a request and the path of its executable, if that was built.
    fn executable_for(&self, request: &BuildRequest) -> Option<(&Artifact, &Path)> {
        for artifact in &self.artifacts {
            let is_requested = artifact.package_id == request.package.id
                && artifact.target.name == request.target.name
                && artifact.target.kind == request.target.kind;
            if is_requested && let Some(executable) = &artifact.executable {
                return Some((artifact, executable.as_std_path()));
            }
        }
        None
    }

    fn note_if_error(&mut self, message: &CompilerMessage, root: &Path) {
        if message.message.level != DiagnosticLevel::Error {
            return;
        }
        self.has_faulty_code = true;
        for span in &message.message.spans {
            self.faulty_files.push(root.join(&span.file_name));
        }
    }
}

impl Builder<'_> {
    /// Gives a result for each request, in their order.
    pub(super) fn build_with_cargo(
        &self,
        requests: &[BuildRequest],
        profile: Profile,
    ) -> Result<Vec<Built>> {
        if requests.is_empty() {
            return Ok(Vec::new());
        }
        // Each counts as failed until its executable turns up.
        let mut built: Vec<Built> = requests
            .iter()
            .map(|request| Built::CompileError(format!("{} does not compile", request.target.name)))
            .collect();

        // Another copy of the tool may be building a binary of the same name, which Cargo would write to
        // the same path.
        let folder = self.workspace.store();
        let _lock = self.lock(&folder)?;
        store::sweep(self.workspace);
        let mut fingerprints = Fingerprints::open(self.workspace, folder.join("receipts.json"));
        let mut shown_messages = HashSet::new();

        // This is a stack, with the next batch on top.
        let mut pending = batches::plan(&self.workspace.metadata.packages, requests, needs_own_run);
        pending.reverse();
        while let Some(mut batch) = pending.pop() {
            let members: Vec<&BuildRequest> = batch.iter().map(|&index| &requests[index]).collect();
            let run = self.build_batch(&members, profile, &mut fingerprints)?;
            for message in &run.messages {
                if !message.is_empty() && shown_messages.insert(message.clone()) {
                    (self.listener)(message);
                }
            }
            for &index in &batch {
                if let Some(path) = self.keep_executable(&requests[index], profile, &run)? {
                    built[index] = Built::Program(Program::at(path));
                }
            }

            // A fault in one manifest, such as a missing source file, stops a whole run. Retry the
            // unbuilt targets in halves, so that the sound ones still get built.
            batch.retain(|&index| matches!(built[index], Built::CompileError(_)));
            if batch.len() > 1 && !run.has_faulty_code {
                let second_half = batch.split_off(batch.len() / 2);
                pending.push(second_half);
                pending.push(batch);
            }
        }
        fingerprints.save()?;
        Ok(built)
    }

    /// Runs Cargo until all that it has made or kept is known to be from the sources as they are.
    fn build_batch(
        &self,
        batch: &[&BuildRequest],
        profile: Profile,
        fingerprints: &mut Fingerprints,
    ) -> Result<CargoRun> {
        for round in 1.. {
            let start = SystemTime::now();
            let run = self.run_cargo(self.build_command(batch, profile))?;
            match fingerprints.review(&run.artifacts, &run.scripts, start) {
                Freshness::Current => return Ok(run),
                Freshness::ChangedDuringBuild => {
                    if round >= MAX_ROUNDS {
                        return Ok(run);
                    }
                }
                Freshness::Stale(packages) => {
                    if round > MAX_ROUNDS {
                        break;
                    }
                    let command = self.cargo("clean", batch[0], profile);
                    clean::clean(
                        command,
                        &packages,
                        &run.artifacts,
                        profile.name(),
                        self.workspace,
                    )?;
                }
            }
        }
        bail!(
            "cannot build {} from its present sources: another program keeps building or changing them; \
             stop it, and try again",
            batch[0].target.name
        )
    }

    /// Gives the request's executable, if it was built, a path that no later build can take from it.
    fn keep_executable(
        &self,
        request: &BuildRequest,
        profile: Profile,
        run: &CargoRun,
    ) -> Result<Option<PathBuf>> {
        let BuildRequest { package, target, .. } = request;
        let variant = format!("{}-{}", profile.name(), target.kind[0]);
        let program_folder = ProgramFolder::of(self.workspace, package, &target.name, &variant);
        let Some((artifact, executable)) = run.executable_for(request) else {
            program_folder.note_sources(run.faulty_files.clone())?;
            return Ok(None);
        };

        let version = program_folder.version(&(&package.id, files::stamp(executable)));
        let path = version.join(executable.file_name().unwrap_or_default());
        if !path.exists() {
            program_folder.note_sources(fingerprints::sources_of(artifact, self.workspace))?;
            program_folder.make(&version)?;
            // While a program runs on Windows, Cargo could not replace it under its other name.
            if cfg!(windows) || fs::hard_link(executable, &path).is_err() {
                copy_executable(executable, &path)?;
            }
        }
        Ok(Some(path))
    }

    /// A command of Cargo that works on the files which it makes for `request` in this profile.
    fn cargo(&self, subcommand: &str, request: &BuildRequest, profile: Profile) -> Command {
        let mut command = cargo::command(self.workspace.root());
        command.args([subcommand, "--quiet", "--profile", profile.name()]);
        if profile == Profile::Checked {
            command
                .args(CHECKED_PROFILE.map(|setting| format!("--config=profile.checked.{setting}")));
        }
        // With Microsoft's linker, two binaries of one name share an output file, and Cargo takes
        // it as up to date for both. A separate target folder keeps them apart.
        if cfg!(target_env = "msvc") && self.has_namesake(request) {
            let own_target = ProgramFolder::of(self.workspace, request.package, "cargo", "target");
            command.arg("--target-dir").arg(own_target.path());
        }
        command
    }

    fn build_command(&self, batch: &[&BuildRequest], profile: Profile) -> Command {
        let link_argument = stack_link_argument(batch[0].stack);
        let subcommand = if link_argument.is_some() { "rustc" } else { "build" };
        let mut command = self.cargo(subcommand, batch[0], profile);
        command.arg("--keep-going");
        if self.uses_colour {
            command.arg("--message-format=json-diagnostic-rendered-ansi");
        } else {
            command.arg("--message-format=json");
        }
        for BuildRequest { package, target, .. } in batch {
            command.args(["--package", &package_spec(&package.id)]);
            let flag = if target.is_bin() { "--bin" } else { "--example" };
            command.args([flag, &target.name]);
        }
        if let Some(argument) = link_argument {
            command.args(["--", &format!("-Clink-arg={argument}")]);
        }
        command
    }

    /// Whether another package has an executable of the same name as one in the request's package.
    fn has_namesake(&self, request: &BuildRequest) -> bool {
        let own_names = batches::executable_names(request.package, request.target);
        for package in &self.workspace.metadata.packages {
            if package.id == request.package.id {
                continue;
            }
            let names = batches::executable_names(package, request.target);
            if names.iter().any(|name| own_names.contains(name)) {
                return true;
            }
        }
        false
    }

    fn run_cargo(&self, mut command: Command) -> Result<CargoRun> {
        log::debug!("running {command:?}");
        let output = command.output().context("cannot run cargo")?;
        let mut run = CargoRun::default();
        let mut messages = Vec::new();
        for message in Message::parse_stream(&output.stdout[..]) {
            match message? {
                Message::CompilerArtifact(artifact) => run.artifacts.push(artifact),
                Message::BuildScriptExecuted(script) => run.scripts.push(script),
                Message::CompilerMessage(message) => {
                    run.note_if_error(&message, self.workspace.root());
                    messages.push(message);
                }
                _ => {}
            }
        }

        run.messages = if self.is_brief {
            let label = console::Style::new().yellow().bold().force_styling(self.uses_colour);
            diagnostics::in_brief(messages, &run.artifacts, &label)
        } else {
            diagnostics::in_full(messages)
        };
        run.messages.push(String::from_utf8_lossy(&output.stderr).into_owned());
        if !output.status.success() {
            self.ensure_disk_is_not_at_fault(&run.messages.concat())?;
        }
        Ok(run)
    }
}

/// Copies in one step, so that an interruption leaves no part of a program under its name.
fn copy_executable(from: &Path, to: &Path) -> std::io::Result<()> {
    let temporary = to.with_file_name(".next");
    fs::copy(from, &temporary)?;
    fs::rename(&temporary, to)
}

/// A target whose required feature is off would fail its whole batch, and `cargo rustc` passes a linker
/// argument to one target only.
fn needs_own_run(request: &BuildRequest) -> bool {
    !request.target.required_features.is_empty() || stack_link_argument(request.stack).is_some()
}
