//! `xtask run`: one solver on one input, with its streams passed through.

use std::fs::File;
use std::io::{self, IsTerminal};
use std::path::Path;
use std::process::{Command, ExitCode};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};

use super::styled;
use crate::build::Profile;
use crate::judging::{Event, Jury, Output, Solver, Staff, streams};
use crate::problem::{Case, Catalog, Problem, Role, Source};
use crate::process::platform::{self, Process};
use crate::process::{Call, Ending, Runner, Usage};
use crate::workspace::Workspace;
use crate::{output, text};

/// Run a solver on one input, and report its time and memory
#[derive(clap::Args)]
#[command(after_help = "Example:\n  cargo xtask run gosu sample-1")]
pub struct Options {
    problem: String,
    /// A case of the problem, or a file [default: standard input]
    #[arg(value_name = "CASE|FILE")]
    input: Option<String>,
    /// Build with overflow checks and debug assertions, and show backtraces
    #[arg(long)]
    debug: bool,
}

pub fn run(workspace: &Workspace, options: &Options) -> Result<ExitCode> {
    let problem = &Catalog::of(workspace).load_one(&options.problem)?;
    let name = options.input.as_deref().filter(|&name| name != "-");
    let case = name.map(|name| find_case(problem, name)).transpose()?;
    let program =
        &super::workshop(workspace).solver(problem, Profile::checked_if(options.debug))?;
    if let Some(case) = &case
        && problem.table.interactive != Some(false)
        && problem.helper(Role::Interact)?.is_some()
    {
        let solver = Solver { program, is_submission: false, wants_backtrace: options.debug };
        return super::jury_for(workspace, problem, std::slice::from_ref(case))?.hear(
            solver,
            case,
            show_dialogue,
        );
    }

    let (table, mut runner) = (&problem.table, Runner::new()?);
    let input = match &case {
        Some(case) => Some(supplier(workspace, problem, case)?.input(&mut runner, case)?),
        None if table.input_file.is_some() => {
            if io::stdin().is_terminal() {
                tell!("type the input, and end it with Ctrl-D");
            }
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
    // With plain streams it stays in the user's folder, where it may look for files of its own.
    call.folder = call.folder.filter(|_| table.input_file.is_some() || table.output_file.is_some());
    let (ending, usage) =
        run_in_the_open(&Call { wants_backtrace: options.debug, ..call.clone() })?;
    if let (Some(path), Some(name)) = (&call.output_file, &table.output_file) {
        match File::open(path) {
            Ok(mut file) => _ = io::copy(&mut file, &mut io::stdout()),
            Err(_) => output::warning(&format!("the solver wrote no {name}")),
        }
    }
    Ok(summarise(ending, usage))
}

fn find_case(problem: &Problem, name: &str) -> Result<Case> {
    if Path::new(name).exists() && !Path::new(name).is_dir() {
        return Ok(Case::of_file(Path::new(name)));
    }
    let mut cases = problem.suite()?.cases.into_iter();
    let case = cases.find(|case| case.name == name.strip_suffix(".in").unwrap_or(name));
    case.with_context(|| format!("{name:?} is neither a file nor a case of {}", problem.name))
}

/// A jury with no more helpers than it takes to make the case's input.
fn supplier<'a>(workspace: &Workspace, problem: &'a Problem, case: &Case) -> Result<Jury<'a>> {
    let mut staff = Staff::new();
    if let Source::Generated(_) = case.source {
        let helpers =
            Vec::from_iter(problem.helper(Role::Generate)?.map(|it| (Role::Generate, it)));
        staff = super::workshop(workspace).staffs(&[(problem, &helpers)])?.remove(0)?;
    }
    Ok(Jury { problem, staff })
}

/// Runs the solver on our own streams, with no limit but the stack's.
fn run_in_the_open(call: &Call) -> Result<(Ending, Usage)> {
    let mut command = Command::new(&call.program.path);
    if let Some(path) = &call.stdin {
        command
            .stdin(File::open(path).with_context(|| format!("cannot read {}", text::short(path)))?);
    }
    if let Some(folder) = &call.folder {
        command.current_dir(folder);
    }
    if call.wants_backtrace && std::env::var_os("RUST_BACKTRACE").is_none_or(|it| it == "0") {
        command.env("RUST_BACKTRACE", "1");
    }
    platform::confine(&mut command, call.limits.stack, None);
    let started = Instant::now();
    let mut process = Process::spawn(&mut command).context("cannot run the solver")?;
    loop {
        platform::wait_for_any(&[&process], Duration::from_secs(1));
        if let Some((ending, usage)) = process.try_reap()? {
            return Ok((ending, Usage { wall: started.elapsed(), ..usage }));
        }
    }
}

fn show_dialogue(Event { ruling, trial, .. }: Event) -> Result<ExitCode> {
    let Some(trial) = trial else { anyhow::bail!(ruling.detail) };
    let _ = io::copy(&mut File::open(&trial.run.stdout)?, &mut io::stdout());
    let _ = io::copy(&mut &trial.run.stderr[..], &mut io::stderr());
    if let Output::StartOfDialogue = trial.output {
        tell!("the dialogue is too long to record, and only its start is shown");
    }
    tell!("{}", format!("{} {}", styled(ruling.verdict).for_stderr(), ruling.detail).trim_end());
    let code = summarise(trial.run.ending, trial.run.usage);
    Ok(if code == ExitCode::SUCCESS && !ruling.verdict.passes() { ExitCode::FAILURE } else { code })
}

/// Reports a run, and returns the solver's exit code.
fn summarise(ending: Ending, usage: Usage) -> ExitCode {
    let (code, how) = match ending {
        Ending::Exited(code) => (code, format!("exit code {code}")),
        // As a shell reports it.
        Ending::Signalled(signal) => (128 + signal, format!("killed by signal {signal}")),
        _ => (1, "stopped".to_owned()),
    };
    let (cpu, wall) = (usage.cpu.as_millis(), usage.wall.as_millis());
    tell!("{how}, time {cpu} ms ({wall} ms wall), memory {}", text::mebibytes(usage.memory));
    ExitCode::from(u8::try_from(code).unwrap_or(1))
}
