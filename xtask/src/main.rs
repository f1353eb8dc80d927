//! Tests, stresses, times and bundles the online-judge solutions of a Cargo workspace.
//!
//! Each command is a module of `commands`, over `problem`, `build`, `judging` and `bundle`.

#[macro_use]
mod output;

mod build;
mod bundle;
mod cargo_config;
mod commands;
mod disk;
mod files;
mod judges;
mod judging;
mod problem;
mod process;
mod text;
mod walk;
mod workspace;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::{Parser, Subcommand};

use crate::commands::{bench, new, run, stress, test};
use crate::workspace::Workspace;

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
    /// A Cargo.toml of the workspace [default: the one around the current folder]
    #[arg(long, global = true, value_name = "PATH", display_order = 100)]
    manifest_path: Option<PathBuf>,
}

#[derive(Subcommand)]
enum Command {
    New(new::Options),
    Run(run::Options),
    Test(test::Options),
    Stress(stress::Options),
    Bench(bench::Options),
    Bundle(commands::bundle::Options),
    Judges(commands::judges::Options),
    #[command(hide = true)]
    Warden {
        scratch: PathBuf,
    },
}

fn main() -> ExitCode {
    dispatch(Cli::parse()).unwrap_or_else(|error| {
        output::error(&error);
        ExitCode::from(2)
    })
}

fn dispatch(cli: Cli) -> Result<ExitCode> {
    let workspace = || Workspace::open(cli.manifest_path.as_deref());
    let passed = match cli.command {
        Command::Run(options) => return run::run(&workspace()?, &options),
        Command::New(options) => new::run(&workspace()?, &options)?,
        Command::Test(options) => test::run(&workspace()?, &options)?,
        Command::Stress(options) => stress::run(&workspace()?, &options)?,
        Command::Bench(options) => bench::run(&workspace()?, &options)?,
        Command::Bundle(options) => commands::bundle::run(&workspace()?, &options)?,
        Command::Judges(options) => commands::judges::run(&options)?,
        Command::Warden { scratch } => process::warden::serve(&scratch).map(|()| true)?,
    };
    Ok(if passed { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
