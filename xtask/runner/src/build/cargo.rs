//! Builds binaries and examples with Cargo, and keeps each where no other can replace it.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::SystemTime;

use anyhow::{Context, Result, bail};
use cargo_metadata::diagnostic::DiagnosticLevel;
use cargo_metadata::{Artifact, BuildScript, Message};
use xtask_support::cargo::{self, package_spec};
use xtask_support::files;

use super::builder::Builder;
use super::order::{Order, Profile};
use super::receipts::{self, Finding, Receipts};
use super::store::{self, ProgramFolder};
use super::{batches, clean, diagnostics};
use crate::judging::Built;
use crate::process::Program;

const CHECKED: [&str; 5] = [
    "inherits='release'",
    "overflow-checks=true",
    "debug-assertions=true",
    "debug='line-tables-only'",
    "strip=false",
];

/// Cargo runs at most this often for one batch. A build script may write a source on every run.
const MOST_ROUNDS: usize = 4;

/// What one run of Cargo gave.
#[derive(Debug, Default)]
struct Outcome {
    artifacts: Vec<Artifact>,
    scripts: Vec<BuildScript>,
    /// The compilers' errors and warnings, and then Cargo's own.
    messages: Vec<String>,
    /// The files that the compilers' errors point into.
    faulty_files: Vec<PathBuf>,
    has_faulty_code: bool,
}

impl Builder<'_> {
    pub(super) fn build_with_cargo(
        &self,
        orders: &[Order],
        profile: Profile,
    ) -> Result<Vec<Built>> {
        let mut built: Vec<Built> = orders
            .iter()
            .map(|order| Built::CompileError(format!("{} does not compile", order.target.name)))
            .collect();
        if orders.is_empty() {
            return Ok(built);
        }
        // A target whose required feature is off would fail its whole batch, and `cargo rustc`
        // passes a linker argument to one target only.
        let needs_own_run = |order: &Order| {
            !order.target.required_features.is_empty()
                || xtask_support::executable::stack_link_argument(order.stack).is_some()
        };
        // Take the lock: another copy of the tool may be building a binary of the same name, which
        // Cargo would write to the same path.
        let folder = self.workspace.target().join("judge");
        let _turn = self.take_turn(&folder)?;
        store::sweep(self.workspace);
        let (mut said, mut receipts) =
            (HashSet::new(), Receipts::open(self.workspace, folder.join("receipts.json")));
        let mut batches = batches::plan(&self.workspace.metadata.packages, orders, needs_own_run);
        batches.reverse();
        while let Some(mut batch) = batches.pop() {
            let ordered = Vec::from_iter(batch.iter().map(|&it| &orders[it]));
            let outcome = self.build_batch(&ordered, profile, &mut receipts)?;
            let news =
                outcome.messages.iter().filter(|&it| !it.is_empty() && said.insert(it.clone()));
            news.for_each(|it| (self.listener)(it));
            for &place in &batch {
                if let Some(path) = self.keep(&orders[place], profile, &outcome)? {
                    built[place] = Built::Program(Program::at(path));
                }
            }
            // A fault in one manifest, such as a missing source file, stops a whole run. Retry the
            // unbuilt targets in halves, so that the sound ones still get built.
            batch.retain(|&place| matches!(built[place], Built::CompileError(_)));
            if batch.len() > 1 && !outcome.has_faulty_code {
                batches.extend([batch.split_off(batch.len() / 2), batch]);
            }
        }
        receipts.save()?;
        Ok(built)
    }

    /// Runs Cargo until all that it has made or kept is known to be from the sources as they are.
    fn build_batch(
        &self,
        batch: &[&Order],
        profile: Profile,
        receipts: &mut Receipts,
    ) -> Result<Outcome> {
        for round in 1.. {
            let start = SystemTime::now();
            let outcome = self.run_cargo(self.build_command(batch, profile))?;
            match receipts.review(&outcome.artifacts, &outcome.scripts, start) {
                Finding::Overtaken if round < MOST_ROUNDS => {}
                Finding::Current | Finding::Overtaken => return Ok(outcome),
                Finding::Stale(_) if round > MOST_ROUNDS => break,
                Finding::Stale(packages) => {
                    let command = self.cargo("clean", batch[0], profile);
                    clean::clean(
                        command,
                        &packages,
                        &outcome.artifacts,
                        profile.name(),
                        self.workspace,
                    )?;
                }
            }
        }
        bail!(
            "cannot build {} from its present sources: another program keeps building or changing them",
            batch[0].target.name
        )
    }

    /// Gives the order's executable, if it was built, a name that no later build can take from it.
    fn keep(
        &self,
        Order { package, target, .. }: &Order,
        profile: Profile,
        outcome: &Outcome,
    ) -> Result<Option<PathBuf>> {
        let home = ProgramFolder::of(
            self.workspace,
            package,
            &target.name,
            &format!("{}-{}", profile.name(), target.kind[0]),
        );
        let is_it = |it: &&Artifact| {
            it.package_id == package.id
                && it.target.name == target.name
                && it.target.kind == target.kind
        };
        let Some((artifact, executable)) = outcome
            .artifacts
            .iter()
            .filter(is_it)
            .find_map(|it| Some((it, it.executable.as_ref()?)))
        else {
            return home.note_sources(outcome.faulty_files.clone()).map(|()| None);
        };
        let version = home.version(&(&package.id, files::stamp(executable.as_ref())));
        let path = version.join(executable.file_name().unwrap_or_default());
        if !path.exists() {
            home.note_sources(receipts::sources_of(artifact, self.workspace))?;
            home.make(&version)?;
            // While a program runs on Windows, Cargo could not replace it under its other name.
            if cfg!(windows) || fs::hard_link(executable, &path).is_err() {
                copy_executable(executable.as_ref(), &path)?;
            }
        }
        Ok(Some(path))
    }

    /// Cargo on the files that it makes for `order` in this profile.
    fn cargo(&self, verb: &str, order: &Order, profile: Profile) -> Command {
        let mut command = cargo::command(self.workspace.root());
        command.args([verb, "--quiet", "--profile", profile.name()]);
        if profile == Profile::Checked {
            command.args(CHECKED.map(|setting| format!("--config=profile.checked.{setting}")));
        }
        // With Microsoft's linker, two binaries of one name share an output file, and Cargo takes
        // it as up to date for both. A separate target folder keeps them apart.
        if cfg!(target_env = "msvc") && self.has_namesake(order) {
            command
                .arg("--target-dir")
                .arg(ProgramFolder::of(self.workspace, order.package, "cargo", "target").path());
        }
        command
    }

    fn build_command(&self, batch: &[&Order], profile: Profile) -> Command {
        let link_argument = xtask_support::executable::stack_link_argument(batch[0].stack);
        let mut command =
            self.cargo(if link_argument.is_some() { "rustc" } else { "build" }, batch[0], profile);
        command.arg("--keep-going");
        if self.uses_colour {
            command.arg("--message-format=json-diagnostic-rendered-ansi");
        } else {
            command.arg("--message-format=json");
        }
        for Order { package, target, .. } in batch {
            command.args(["--package", &package_spec(&package.id)]);
            command.args([if target.is_bin() { "--bin" } else { "--example" }, &target.name]);
        }
        if let Some(argument) = link_argument {
            command.args(["--", &format!("-Clink-arg={argument}")]);
        }
        command
    }

    fn has_namesake(&self, order: &Order) -> bool {
        let names = |package| batches::file_names(package, order.target.is_bin());
        let others = self.workspace.metadata.packages.iter().filter(|it| it.id != order.package.id);
        others.flat_map(names).any(|name| names(order.package).any(|own| own == name))
    }

    fn run_cargo(&self, mut command: Command) -> Result<Outcome> {
        log::debug!("running {command:?}");
        let output = command.output().context("cannot run cargo")?;
        let mut outcome = Outcome::default();
        let mut messages = Vec::new();
        for message in Message::parse_stream(&output.stdout[..]) {
            match message? {
                Message::CompilerArtifact(artifact) => outcome.artifacts.push(artifact),
                Message::BuildScriptExecuted(script) => outcome.scripts.push(script),
                Message::CompilerMessage(it) => {
                    if it.message.level == DiagnosticLevel::Error {
                        outcome.has_faulty_code = true;
                        outcome.faulty_files.extend(
                            it.message
                                .spans
                                .iter()
                                .map(|it| self.workspace.root().join(&it.file_name)),
                        );
                    }
                    messages.push(it);
                }
                _ => {}
            }
        }
        outcome.messages = if self.is_brief {
            let label = console::Style::new().yellow().bold().force_styling(self.uses_colour);
            diagnostics::in_brief(messages, &outcome.artifacts, &label)
        } else {
            diagnostics::in_full(messages)
        };
        outcome.messages.push(String::from_utf8_lossy(&output.stderr).into_owned());
        if !output.status.success() {
            self.ensure_disk_is_sound(&outcome.messages.concat())?;
        }
        Ok(outcome)
    }
}

/// Copies in one step, so that an interruption leaves no part of a program under its name.
fn copy_executable(from: &Path, to: &Path) -> std::io::Result<()> {
    let next = to.with_file_name(".next");
    fs::copy(from, &next).and_then(|_| fs::rename(&next, to))
}
