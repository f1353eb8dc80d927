//! Steps that several commands take.

use std::io::{self, IsTerminal};
use std::num::NonZeroUsize;
use std::process::ExitCode;

use anyhow::Result;
use console::{StyledObject, style};
use xtask_runner::build::Builder;
use xtask_runner::judging::{self, Jury, Verdict};
use xtask_runner::problem::{Case, Problem, Warning};
use xtask_runner::workspace::Workspace;

use super::{output, pick};

/// A builder that prints what compilers say, and shows that it is at work for as long as it lives.
pub fn builder(workspace: &Workspace) -> Builder<'_> {
    let bar = output::progress(0);
    output::show_activity(&bar, "building".to_owned());
    Builder {
        workspace,
        is_brief: std::env::var_os(pick::WATCHED).is_some(),
        uses_colour: console::colors_enabled_stderr(),
        listener: Box::new(move |said| bar.suspend(|| errln!("{}", said.trim_end()))),
    }
}

/// The problem's jury, with the helpers that `cases` need.
pub fn jury_for<'a>(
    workspace: &Workspace,
    problem: &'a Problem,
    cases: &[Case],
) -> Result<Jury<'a>> {
    let helpers = judging::helpers_for(problem, cases)?;
    builder(workspace).jury(problem, helpers)
}

/// Prints warnings about a problem, for a command whose report has no rows for them.
pub fn print_warnings<'w>(problem: &Problem, warnings: impl IntoIterator<Item = &'w Warning>) {
    for warning in warnings {
        output::warning(&format!("{}: {warning}", problem.name));
    }
}

/// Tells a person at a terminal why the command waits.
pub fn prompt_for(noun: &str) {
    if io::stdin().is_terminal() {
        let keys = if cfg!(windows) { "Ctrl-Z and Enter" } else { "Ctrl-D" };
        errln!("type or paste the {noun}, and end it with {keys}");
    }
}

pub fn use_jobs(jobs: Option<NonZeroUsize>) -> Result<()> {
    Ok(rayon::ThreadPoolBuilder::new().num_threads(jobs.map_or(0, usize::from)).build_global()?)
}

pub fn styled(verdict: Verdict) -> StyledObject<&'static str> {
    let code = style(verdict.code()).bold();
    match verdict {
        Verdict::Accepted => code.green(),
        Verdict::Ran | Verdict::Skipped => code.cyan(),
        Verdict::Snapshot | Verdict::BrokenTest => code.yellow(),
        _ => code.red(),
    }
}

pub fn exit_code(passed: bool) -> ExitCode {
    if passed { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
