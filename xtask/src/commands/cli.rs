//! Reads the command line, runs the command, and turns its result into an exit code.

use std::env;
use std::ffi::OsString;
use std::process::ExitCode;

use anyhow::Result;
use clap::{Parser, Subcommand};
use xtask_runner::process::{stand_in, supervisor};

use super::workspace_option::WorkspaceOption;
#[cfg(feature = "full")]
use super::{
    archive, bench, bundle, completions, init, judges, list, moves, new, pick, submit, use_contest,
    watch,
};
use super::{case, output, run, score, stress, test};

/// Tests, stresses, times and bundles the online-judge solutions of a Cargo workspace
#[derive(Parser)]
#[command(
    bin_name = "xtask",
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
    #[cfg(feature = "full")]
    Init(init::Options),
    #[cfg(feature = "full")]
    New(new::Options),
    #[cfg(feature = "full")]
    Use(use_contest::Options),
    #[cfg(feature = "full")]
    List(list::Options),
    Run(run::Options),
    Test(test::Options),
    Case(case::Options),
    Stress(stress::Options),
    Score(score::Options),
    #[cfg(feature = "full")]
    Bench(bench::Options),
    #[cfg(feature = "full")]
    Bundle(bundle::Options),
    #[cfg(feature = "full")]
    Submit(submit::Options),
    #[cfg(feature = "full")]
    Archive(archive::Options),
    #[cfg(feature = "full")]
    Judges(judges::Options),
    #[cfg(feature = "full")]
    Completions(completions::Options),
}

pub fn main() -> ExitCode {
    env_logger::init_from_env("XTASK_LOG");
    let result = match serve_another_process() {
        Some(result) => result,
        None => dispatch(Cli::parse()),
    };
    match result {
        Ok(code) => code,
        Err(error) => {
            output::error(&error);
            ExitCode::from(2)
        }
    }
}

/// The tool starts copies of itself, as a supervisor, as a solver's stand-in and as Cargo's rustc.
/// Returns `None` if this process is none of these.
fn serve_another_process() -> Option<Result<ExitCode>> {
    let arguments: Vec<OsString> = env::args_os().collect();
    if let [_, first_argument, scratch_folder] = arguments.as_slice()
        && first_argument == supervisor::ARGUMENT
    {
        let result = supervisor::serve(scratch_folder.as_ref());
        return Some(result.map(|()| ExitCode::SUCCESS));
    }
    if let Ok(job) = env::var(stand_in::VARIABLE) {
        return Some(stand_in::serve(&job));
    }
    #[cfg(feature = "full")]
    if let Some(result) = xtask_bundler::wrap_rustc() {
        return Some(result);
    }
    None
}

fn dispatch(cli: Cli) -> Result<ExitCode> {
    let Cli { command, workspace } = cli;
    let passed = match command {
        // `run` passes on the solver's own exit code.
        Command::Run(options) => return run::run(&workspace.open()?, &options),
        #[cfg(feature = "full")]
        Command::Test(options) if options.watch => {
            let workspace = workspace.open()?;
            let catalog = xtask_runner::problem::Catalog::of(&workspace);
            let named = pick::named(&catalog, &options.problems)?;
            watch::run(&catalog, &named)?
        }
        Command::Test(options) => test::run(&workspace.open()?, options)?,
        Command::Case(options) => {
            case::run(&workspace.open()?, &options)?;
            true
        }
        Command::Stress(options) => stress::run(&workspace.open()?, &options)?,
        Command::Score(options) => score::run(&workspace.open()?, &options)?,
        #[cfg(feature = "full")]
        Command::Init(options) => init::run(&options)?,
        #[cfg(feature = "full")]
        Command::New(options) => new::run(&moves::open_and_repair(&workspace)?, &options)?,
        #[cfg(feature = "full")]
        Command::Use(options) => use_contest::run(&workspace.open()?, &options)?,
        #[cfg(feature = "full")]
        Command::List(options) => list::run(&workspace.open()?, &options)?,
        #[cfg(feature = "full")]
        Command::Bench(options) => bench::run(&workspace.open()?, &options)?,
        #[cfg(feature = "full")]
        Command::Bundle(options) => {
            let manifest_path =
                workspace.manifest_path.or_else(|| options.manifest_of_named_file());
            let workspace = WorkspaceOption { manifest_path }.open()?;
            bundle::run(&workspace, options)?
        }
        #[cfg(feature = "full")]
        Command::Submit(options) => submit::run(&workspace.open()?, &options)?,
        #[cfg(feature = "full")]
        Command::Archive(options) => archive::run(&moves::open_and_repair(&workspace)?, &options)?,
        #[cfg(feature = "full")]
        Command::Judges(options) => judges::run(&options)?,
        #[cfg(feature = "full")]
        Command::Completions(options) => {
            completions::run(&options, <Cli as clap::CommandFactory>::command())?
        }
    };
    Ok(if passed { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
