//! Runs the solver as a shell would: on our own streams, with no supervisor and no verdict.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::time::{Duration, Instant};
use std::{env, io};

use anyhow::{Context, Result};
use xtask_runner::judging::{Helpers, Jury, Solver, streams};
use xtask_runner::problem::{Case, JudgeTable, Problem, Role, Source};
use xtask_runner::process::{Ending, Invocation, Runner, Usage};
use xtask_runner::upload::Upload;
use xtask_runner::workspace::Workspace;
use xtask_support::platform::{self, Process};
use xtask_support::text;

use super::outcome;
use crate::commands::{building, output};

const SAMPLING_INTERVAL: Duration = Duration::from_millis(10);

/// With no case, the solver reads our standard input.
pub fn run(
    workspace: &Workspace,
    problem: &Problem,
    solver: Solver,
    case: Option<&Case>,
    upload: Option<&Upload>,
) -> Result<ExitCode> {
    let table = case.and_then(|case| case.table.as_deref()).unwrap_or(&problem.table);
    let mut runner = Runner::new()?;
    let input = match case {
        Some(case) => Some(jury_for_input(workspace, problem, case)?.input(&mut runner, case)?),
        None if table.input_file.is_some() => Some(store_stdin(&runner)?),
        None => None,
    };
    let call = invocation(&mut runner, solver, table, input.as_deref())?;

    let must_capture_stdout = upload.is_some() && call.output_file.is_none();
    let captured_stdout = if must_capture_stdout { Some(runner.path("output")) } else { None };
    let command = command_for(&call, captured_stdout.as_deref(), solver)?;
    let (ending, usage) = run_and_measure(command)?;

    let output_path = call.output_file.or(captured_stdout).filter(|path| path.is_file());
    if let Some(name) = &table.output_file
        && output_path.is_none()
    {
        output::warning(&format!(
            "the solver wrote no {name}, which is the output-file in its judge table"
        ));
    }
    if let Some(path) = &output_path
        && upload.is_none()
    {
        outcome::print_output(path)?;
    }
    outcome::print_usage(ending, usage);

    let exit_code = outcome::exit_code(ending);
    match upload {
        Some(upload) => outcome::save_output(output_path.as_deref(), upload, exit_code),
        None => Ok(exit_code),
    }
}

/// A jury with no more helpers than it takes to make the case's input.
fn jury_for_input<'a>(
    workspace: &Workspace,
    problem: &'a Problem,
    case: &Case,
) -> Result<Jury<'a>> {
    if let Source::Generated(_) = case.source {
        let mut helpers = Vec::new();
        if let Some(generator) = problem.helper(Role::Generate)? {
            helpers.push((Role::Generate, generator));
        }
        return building::builder(workspace).jury(problem, helpers);
    }
    if let Some(library) = problem.library() {
        building::builder(workspace).make_cases(library)?;
    }
    Ok(Jury { problem, programs: Helpers::new() })
}

/// Saves our standard input, for a solver that reads its input from a file.
fn store_stdin(runner: &Runner) -> Result<PathBuf> {
    output::prompt_for("input");
    let mut input = Vec::new();
    io::copy(&mut io::stdin(), &mut input)?;
    runner.store("typed", &input)
}

/// Connects the solver to its input, by standard input or by the file that `table` names.
fn invocation(
    runner: &mut Runner,
    solver: Solver,
    table: &JudgeTable,
    input: Option<&Path>,
) -> Result<Invocation> {
    let mut call = streams::call(runner, solver.program, table)?;
    if let Some(input) = input {
        call = streams::feed(call, table, input)?;
    }
    if let Some(stdin) = &call.stdin
        && stdin.is_file()
    {
        call.stdin = Some(runner.copy_of_input(stdin)?);
    }
    // With plain streams it stays in the user's folder, where it may look for files of its own.
    if table.input_file.is_none() && table.output_file.is_none() {
        call.folder = None;
    }
    Ok(call)
}

/// The solver's only limit is that of its stack. It writes to our stdout unless `stdout` is given.
fn command_for(call: &Invocation, stdout: Option<&Path>, solver: Solver) -> Result<Command> {
    let mut command = Command::new(&call.program.path);
    if let Some(path) = &call.stdin {
        let file = File::open(path)
            .with_context(|| format!("cannot read {}", text::display_path(path)))?;
        command.stdin(file);
    }
    if let Some(path) = stdout {
        command.stdout(File::create(path)?);
    }
    if let Some(folder) = &call.folder {
        command.current_dir(folder);
    }
    let backtraces_are_off = env::var_os("RUST_BACKTRACE").is_none_or(|value| value == "0");
    if solver.wants_backtrace && backtraces_are_off {
        command.env("RUST_BACKTRACE", "1");
    }
    platform::confine(&mut command, call.limits.stack, None);
    Ok(command)
}

fn run_and_measure(mut command: Command) -> Result<(Ending, Usage)> {
    log::debug!("running {command:?}");
    let started = Instant::now();
    let mut process = Process::spawn(&mut command).context("cannot run the solver")?;
    let mut peak = Usage::default();
    loop {
        platform::wait_for_any(&[&process], SAMPLING_INTERVAL);
        if let Some((ending, final_usage)) = process.try_reap()? {
            let usage = Usage { wall: started.elapsed(), ..peak.at_least(final_usage) };
            return Ok((ending, usage));
        }
        peak = peak.at_least(process.sample(None));
    }
}
