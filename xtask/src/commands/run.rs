//! `xtask run`: one solver on one input, with its streams passed through.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};

use crate::cargo::{Build, Profile};
use crate::judging::{Jury, Source, cases, jury};
use crate::process::platform::{self, Process};
use crate::process::{Ending, Runner};
use crate::text;
use crate::workspace::{Problem, Workspace};

/// Run a solver on one input, and report its time and memory
#[derive(clap::Args)]
#[command(after_help = "Example:\n  cargo xtask run gosu sample-1")]
pub struct Options {
    problem: String,
    /// A case of the problem, or a file [default: standard input]
    #[arg(value_name = "CASE|FILE")]
    input: Option<String>,
    /// Build with overflow checks and debug assertions
    #[arg(long)]
    debug: bool,
}

pub fn run(workspace: &Workspace, options: &Options) -> Result<ExitCode> {
    let problem = workspace.problem(workspace.package(&options.problem)?, None)?;
    let mut runner = Runner::new()?;
    let name = options.input.as_deref().filter(|&name| name != "-");
    let input = name.map(|name| find_input(workspace, &problem, name, &mut runner)).transpose()?;
    let build = Build::solvers(workspace, &[&problem], Profile::checked_if(options.debug))?;

    let mut command = Command::new(build.executable(problem.binary)?);
    if let Some(path) = input {
        command.stdin(
            File::open(&path).with_context(|| format!("cannot read {}", text::short(&path)))?,
        );
    }
    platform::confine(&mut command, problem.table.limits().stack, None);
    let started = Instant::now();
    let mut process = Process::spawn(&mut command).context("cannot run the solver")?;
    let (ending, usage) = loop {
        if let Some(finished) = process.wait_for(Duration::from_secs(1), started)? {
            break finished;
        }
    };
    let (code, how) = match ending {
        Ending::Exited(code) => (code, format!("exit code {code}")),
        // As a shell reports it.
        Ending::Signalled(signal) => (128 + signal, format!("killed by signal {signal}")),
        _ => (1, "stopped".to_owned()),
    };
    let (cpu, wall) = (usage.cpu.as_millis(), usage.wall.as_millis());
    tell!("{how}, time {cpu} ms ({wall} ms wall), memory {}", text::mebibytes(usage.memory));
    Ok(ExitCode::from(u8::try_from(code).unwrap_or(1)))
}

fn find_input(
    workspace: &Workspace,
    problem: &Problem,
    name: &str,
    runner: &mut Runner,
) -> Result<PathBuf> {
    if Path::new(name).exists() && !Path::new(name).is_dir() {
        return Ok(name.into());
    }
    let cases = cases::find(&problem.fixtures)?;
    let case = cases.iter().find(|case| case.name == name.strip_suffix(".in").unwrap_or(name));
    let case =
        case.with_context(|| format!("{name:?} is neither a file nor a case of {}", problem.name))?;
    let helpers = match case.source {
        Source::File(_) => Build::default(),
        Source::Generated(_) => Build::helpers(workspace, &[(problem, jury::GENERATOR)])?,
    };
    Jury { problem, helpers: &helpers }.input(runner, case)
}
