//! `xtask run`: one solver on one input, with its streams passed through.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use xtask_runner::build::Profile;
use xtask_runner::judging::{Event, Helpers, Jury, Solver, Trial, streams};
use xtask_runner::problem::{Case, Catalog, Part, Problem, Recipe, Role, Source, find_case};
use xtask_runner::process::{Ending, Invocation, Runner, Usage};
use xtask_runner::upload::Upload;
use xtask_runner::workspace::Workspace;
use xtask_support::platform::{self, Process};
use xtask_support::{disk, files, text};

use super::shared::{self, styled};
use super::{output, pick};

/// Run a solver on one input, and report its time and memory
#[derive(clap::Args)]
#[command(after_help = "Example:\n  cargo xtask run gosu sample-1")]
pub struct Options {
    /// [default: the one whose folder this is]
    problem: Option<String>,
    /// A case of the problem, a sample's number, or a file [default: standard input]
    #[arg(value_name = "CASE|FILE")]
    input: Option<String>,
    /// Build with overflow checks and debug assertions, and show backtraces
    #[arg(long)]
    debug: bool,
    /// Write the output to this file, and only if the solver ends well
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Time the solver on a generated input of this size, under its limits
    #[arg(long, value_name = "N", conflicts_with = "input")]
    size: Option<u64>,
    /// The generator's seed
    #[arg(long, value_name = "S", default_value_t = 1, requires = "size")]
    seed: u64,
    /// The generator's shape
    #[arg(long, value_name = "S", requires = "size")]
    shape: Option<String>,
}

pub fn run(workspace: &Workspace, options: &Options) -> Result<ExitCode> {
    let (problem, case) = &select(workspace, options)?;
    shared::print_warnings(problem, &problem.warnings);
    let upload = match options.output.as_deref() {
        Some(path) if path != Path::new("-") => Some(Upload::to(path, workspace, case.as_ref())?),
        _ => None,
    };
    let upload = upload.as_ref();
    let program =
        &shared::builder(workspace).solver(problem, Profile::checked_if(options.debug))?;
    let solver = Solver { program, is_submission: false, wants_backtrace: options.debug };
    if let Some(size) = options.size {
        let recipe = Recipe { seed: options.seed, size, shape: options.shape.clone() };
        return super::timed_run::run(workspace, problem, solver, recipe, upload)
            .map(shared::exit_code);
    }
    if let Some(case) = case
        && problem.is_interactive()?
        && problem.helper(Role::Interact)?.is_some()
    {
        return shared::jury_for(workspace, problem, std::slice::from_ref(case))?.judge_case(
            solver,
            case,
            |event| show_dialogue(event, upload),
        );
    }

    let table = case.as_ref().and_then(|it| it.table.as_deref()).unwrap_or(&problem.table);
    let mut runner = Runner::new()?;
    let input = match case {
        Some(case) => Some(supplier(workspace, problem, case)?.input(&mut runner, case)?),
        None if table.input_file.is_some() => {
            shared::prompt_for("input");
            let mut typed = Vec::new();
            io::copy(&mut io::stdin(), &mut typed)?;
            Some(runner.store("typed", &typed)?)
        }
        None => None,
    };
    let mut call = streams::call(&runner, program, table)?;
    if let Some(input) = &input {
        call = streams::feed(call, table, input)?;
    }
    if let Some(input) = call.stdin.clone().filter(|it| it.is_file()) {
        call.stdin = Some(runner.copy_of_input(&input)?);
    }
    // With plain streams it stays in the user's folder, where it may look for files of its own.
    call.folder = call.folder.filter(|_| table.input_file.is_some() || table.output_file.is_some());
    let captured = upload.filter(|_| call.output_file.is_none()).map(|_| runner.path("output"));
    let (ending, usage) = run_in_the_open(&call, captured.as_deref(), options.debug)?;
    let written = call.output_file.or(captured).filter(|it| it.is_file());
    if let Some(name) = table.output_file.as_ref().filter(|_| written.is_none()) {
        output::warning(&format!("the solver wrote no {name}"));
    }
    finish(written.as_deref(), upload, || summarise(ending, usage))
}

/// Prints the solver's output if it went to a file, or keeps it as `upload` if the run ended well.
/// `report` tells of the run, and gives its exit code.
fn finish(
    written: Option<&Path>,
    upload: Option<&Upload>,
    report: impl FnOnce() -> ExitCode,
) -> Result<ExitCode> {
    let Some(upload) = upload else {
        if let Some(written) = written {
            let _ = io::copy(&mut File::open(written)?, &mut io::stdout());
        }
        return Ok(report());
    };
    let code = report();
    let Some(written) = written.filter(|_| code == ExitCode::SUCCESS) else {
        errln!("nothing was written to {}", text::short(upload.path));
        return Ok(if code == ExitCode::SUCCESS { ExitCode::FAILURE } else { code });
    };
    // A solver may well ignore that its last write has failed.
    disk::ensure_room(written.parent().unwrap_or(written), disk::A_LITTLE)?;
    let output = files::read(written)?;
    upload.write(&output)?;
    errln!("wrote {} to {}", text::count(output.len(), "byte"), text::short(upload.path));
    Ok(code)
}

fn select(workspace: &Workspace, options: &Options) -> Result<(Problem, Option<Case>)> {
    let (catalog, name) = (Catalog::of(workspace), options.problem.as_deref());
    // In a problem's folder, a lone word that names no problem may name a case.
    if let (Some(word), None, None) = (name, &options.input, options.size)
        && let Some(listing) = pick::here_unless_named(&catalog, word)
    {
        let problem = listing.load()?;
        match find_case(&problem, word) {
            Err(_) if catalog.find(word).is_ok() => {}
            case => return Ok((problem, case?)),
        }
    }
    let problem = pick::one(&catalog, name)?;
    // The path of a case's input names both its problem and the case.
    let is_input =
        |word: &&str| matches!(Part::of(word), Some((Part::Input, _))) && options.size.is_none();
    let case =
        find_case(&problem, options.input.as_deref().or(name.filter(is_input)).unwrap_or("-"))?;
    Ok((problem, case))
}

/// A jury with no more helpers than it takes to make the case's input.
fn supplier<'a>(workspace: &Workspace, problem: &'a Problem, case: &Case) -> Result<Jury<'a>> {
    if let Source::Generated(_) = case.source {
        let mut helpers = Vec::new();
        if let Some(generator) = problem.helper(Role::Generate)? {
            helpers.push((Role::Generate, generator));
        }
        return shared::builder(workspace).jury(problem, helpers);
    }
    if let Some(library) = problem.library() {
        shared::builder(workspace).make_cases(library)?;
    }
    Ok(Jury { problem, programs: Helpers::new() })
}

/// Runs the solver with no limit but the stack's, on our own streams unless `stdout` names a file.
fn run_in_the_open(
    call: &Invocation,
    stdout: Option<&Path>,
    wants_backtrace: bool,
) -> Result<(Ending, Usage)> {
    let mut command = Command::new(&call.program.path);
    if let Some(path) = &call.stdin {
        command
            .stdin(File::open(path).with_context(|| format!("cannot read {}", text::short(path)))?);
    }
    if let Some(path) = stdout {
        command.stdout(File::create(path)?);
    }
    if let Some(folder) = &call.folder {
        command.current_dir(folder);
    }
    if wants_backtrace && std::env::var_os("RUST_BACKTRACE").is_none_or(|it| it == "0") {
        command.env("RUST_BACKTRACE", "1");
    }
    platform::confine(&mut command, call.limits.stack, None);
    log::debug!("running {command:?}");
    let started = Instant::now();
    let mut process = Process::spawn(&mut command).context("cannot run the solver")?;
    let mut seen = Usage::default();
    loop {
        platform::wait_for_any(&[&process], Duration::from_millis(10));
        match process.try_reap()? {
            Some((ending, usage)) => {
                return Ok((ending, Usage { wall: started.elapsed(), ..seen.at_least(usage) }));
            }
            None => seen = seen.at_least(process.sample(None)),
        }
    }
}

fn show_dialogue(Event { ruling, trial, .. }: Event, upload: Option<&Upload>) -> Result<ExitCode> {
    let Some(Trial { run, .. }) = trial else { bail!(ruling.detail) };
    finish(Some(&run.stdout), upload, || {
        let _ = io::copy(&mut &run.stderr[..], &mut io::stderr());
        errln!(
            "{}",
            format!("{} {}", styled(ruling.verdict).for_stderr(), ruling.detail).trim_end()
        );
        let code = summarise(run.ending, run.usage);
        if code == ExitCode::SUCCESS && !ruling.verdict.passes() { ExitCode::FAILURE } else { code }
    })
}

/// Reports a run, and returns the solver's exit code.
fn summarise(ending: Ending, usage: Usage) -> ExitCode {
    let code = match ending {
        Ending::Exited(code) => code,
        // As a shell reports it.
        Ending::Signalled(signal) => 128 + signal,
        _ => 1,
    };
    let how = ending.describe();
    let (cpu, wall) = (text::milliseconds(usage.cpu), usage.wall.as_millis());
    errln!("{how}, time {cpu} ({wall} ms wall), memory {}", text::mebibytes(usage.memory));
    ExitCode::from(u8::try_from(code).unwrap_or(1))
}
