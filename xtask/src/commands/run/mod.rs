//! `xtask run`: runs one solver on one input, and reports its time and memory.

mod direct;
mod generated;
mod outcome;

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::slice;

use anyhow::{Result, bail};
use xtask_runner::build::Profile;
use xtask_runner::judging::{Event, Solver};
use xtask_runner::problem::{Case, Catalog, Part, Problem, Recipe, Role, find_case};
use xtask_runner::upload::Upload;
use xtask_runner::workspace::Workspace;

use super::output::{self, styled};
use super::{building, pick};

/// In place of a file, this means standard input or standard output.
const STANDARD_STREAM: &str = "-";

/// Run a solver on one input, and report its time and memory
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  cargo xtask run gosu sample-1")]
pub struct Options {
    /// The problem's name, letter or path [default: the problem of the current folder]
    problem: Option<String>,
    /// A test case of the problem, a sample's number, or a file [default: standard input]
    #[arg(value_name = "CASE|FILE")]
    input: Option<String>,
    /// Build with overflow checks and debug assertions, and show backtraces
    #[arg(long)]
    debug: bool,
    /// Write the output to this file, but only if the solver succeeds
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Time the solver on a generated input of this size, under its limits
    #[arg(long, value_name = "N", conflicts_with = "input")]
    size: Option<u64>,
    /// The generator's seed
    #[arg(long, value_name = "S", default_value_t = 1, requires = "size")]
    seed: u64,
    /// The SHAPE argument for the generator, which picks a kind of input
    #[arg(long, value_name = "S", requires = "size")]
    shape: Option<String>,
}

pub fn run(workspace: &Workspace, options: &Options) -> Result<ExitCode> {
    let (problem, case) = select(workspace, options)?;
    output::problem_warnings(&problem, &problem.warnings);
    let upload = match options.output.as_deref() {
        Some(path) if path != Path::new(STANDARD_STREAM) => {
            Some(Upload::to(path, workspace, case.as_ref())?)
        }
        _ => None,
    };
    let upload = upload.as_ref();

    let profile = Profile::checked_if(options.debug);
    let program = building::builder(workspace).solver(&problem, profile)?;
    let solver = Solver { program: &program, is_submission: false, wants_backtrace: options.debug };

    if let Some(size) = options.size {
        let recipe = Recipe { seed: options.seed, size, shape: options.shape.clone() };
        return generated::run(workspace, &problem, solver, recipe, upload);
    }
    if let Some(case) = &case
        && problem.is_interactive()?
        && problem.helper(Role::Interact)?.is_some()
    {
        let jury = building::jury_for(workspace, &problem, slice::from_ref(case))?;
        let exit_code = jury.judge_case(solver, case, |event| show_dialogue(event, upload))?;
        if exit_code != ExitCode::SUCCESS {
            output::warn_of_unedited_interactor(&problem)?;
        }
        return Ok(exit_code);
    }
    direct::run(workspace, &problem, solver, case.as_ref(), upload)
}

/// Returns the problem and the case to run it on. No case means standard input.
fn select(workspace: &Workspace, options: &Options) -> Result<(Problem, Option<Case>)> {
    let catalog = Catalog::of(workspace);
    let lone_word = match (&options.input, options.size) {
        (None, None) => options.problem.as_deref(),
        _ => None,
    };

    // In a problem's folder, a lone word that names no problem may name a case.
    if let Some(word) = lone_word
        && let Some(listing) = pick::here_unless_named(&catalog, word)
    {
        let problem = listing.load()?;
        match find_case(&problem, word) {
            Ok(case) => return Ok((problem, case)),
            Err(error) if catalog.find(word).is_err() => return Err(error),
            // It is no case, but an abbreviation of a problem's name.
            Err(_) => {}
        }
    }

    let problem = pick::one(&catalog, options.problem.as_deref())?;
    let case_name = match lone_word {
        // The path of a case's input names both its problem and the case.
        Some(word) if matches!(Part::of(word), Some((Part::Input, _))) => word,
        _ => options.input.as_deref().unwrap_or(STANDARD_STREAM),
    };
    let case = find_case(&problem, case_name)?;
    Ok((problem, case))
}

/// Shows the solver's dialogue with the interactor, and then its stderr and the verdict.
fn show_dialogue(event: Event, upload: Option<&Upload>) -> Result<ExitCode> {
    let ruling = event.ruling;
    let Some(trial) = event.trial else {
        bail!(ruling.detail);
    };
    let run = &trial.run;
    if upload.is_none() {
        outcome::print_output(&run.stdout)?;
    }
    _ = io::stderr().write_all(&run.stderr);
    let verdict_line = format!("{} {}", styled(ruling.verdict).for_stderr(), ruling.detail);
    errln!("{}", verdict_line.trim_end());
    outcome::print_usage(run.ending, run.usage);

    let mut exit_code = outcome::exit_code(run.ending);
    if exit_code == ExitCode::SUCCESS && !ruling.verdict.passes() {
        exit_code = ExitCode::FAILURE;
    }
    match upload {
        Some(upload) => outcome::save_output(Some(&run.stdout), upload, exit_code),
        None => Ok(exit_code),
    }
}
