//! Tests, stresses, times and bundles the online-judge solutions of a Cargo workspace.
//!
//! This is the whole tool: the runner's commands, and those that need the bundler or the importers.

#[macro_use]
extern crate xtask_runner;

mod commands;
mod import;

use std::process::ExitCode;

use anyhow::Result;
use clap::{CommandFactory, Parser, Subcommand};
use xtask_runner::commands::{self as runner, WorkspaceOption, pick};
use xtask_runner::problem::Catalog;

use crate::commands::{
    archive, bench, bundle, completions, init, judges, list, moves, new, submit, use_contest, watch,
};

/// Tests, stresses, times and bundles the online-judge solutions of a Cargo workspace
#[derive(Parser)]
#[command(
    version,
    after_help = "\
Exit codes: 0 success, 1 a test or a bundle failed, 2 the command could not run.

Example:
  cargo xtask test gosu && cargo xtask bundle gosu"
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    workspace: WorkspaceOption,
}

#[derive(Subcommand)]
enum Command {
    Init(init::Options),
    New(new::Options),
    Use(use_contest::Options),
    List(list::Options),
    #[command(flatten)]
    Runner(runner::Command),
    Bench(bench::Options),
    Bundle(bundle::Options),
    Submit(submit::Options),
    Archive(archive::Options),
    Judges(judges::Options),
    Completions(completions::Options),
}

fn main() -> ExitCode {
    runner::main(&|| xtask_bundler::wrap_rustc().unwrap_or_else(|| dispatch(Cli::parse())))
}

fn dispatch(Cli { command, mut workspace }: Cli) -> Result<ExitCode> {
    let passed = match command {
        Command::Runner(runner::Command::Test(options)) if options.watch => {
            let workspace = workspace.open()?;
            let catalog = Catalog::of(&workspace);
            watch::run(&catalog, &pick::named(&catalog, &options.problems)?)?
        }
        Command::Runner(command) => {
            let workspace = &workspace.open()?;
            return command.run(workspace, &|problem, profile| {
                bundle::submission(workspace, problem, profile)
            });
        }
        Command::New(options) => new::run(&moves::open_after_any_cut(&workspace)?, &options)?,
        Command::Use(options) => use_contest::run(&workspace.open()?, &options)?,
        Command::List(options) => list::run(&workspace.open()?, &options)?,
        Command::Bench(options) => bench::run(&workspace.open()?, &options)?,
        Command::Bundle(options) => {
            workspace.manifest_path = workspace.manifest_path.or_else(|| options.manifest());
            bundle::run(&workspace.open()?, options)?
        }
        Command::Submit(options) => submit::run(&workspace.open()?, &options)?,
        Command::Archive(options) => {
            archive::run(&moves::open_after_any_cut(&workspace)?, &options)?
        }
        Command::Judges(options) => judges::run(&options)?,
        Command::Init(options) => init::run(&options)?,
        Command::Completions(options) => completions::run(&options, Cli::command())?,
    };
    Ok(runner::exit_code(passed))
}
