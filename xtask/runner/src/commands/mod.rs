//! The commands that judge a solver: flags in, a report out. Only commands print.

mod case;
pub mod excerpts;
mod failing_test;
pub mod guard;
pub mod pick;
mod run;
mod score;
mod starting_points;
mod stress;
pub mod test;
mod timed_run;
mod upload;

use std::io::{self, IsTerminal};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Result, bail};
use console::{StyledObject, style};
use xtask_support::process::{stand_in, supervisor};
use xtask_support::text;

use crate::build::Builder;
use crate::judging::{self, Jury, Verdict};
use crate::output;
use crate::problem::{Case, Problem, Warning};
use crate::workspace::{Members, Workspace};

#[derive(clap::Subcommand)]
pub enum Command {
    Run(run::Options),
    Test(test::Options),
    Case(case::Options),
    Stress(stress::Options),
    Score(score::Options),
}

#[derive(clap::Args)]
pub struct WorkspaceOption {
    /// A Cargo.toml of the workspace [default: the one around the current folder]
    #[arg(long, global = true, value_name = "PATH", display_order = 100)]
    pub manifest_path: Option<PathBuf>,
}

impl WorkspaceOption {
    pub fn open(&self) -> Result<Workspace> {
        Workspace::open(self.manifest_path.as_deref()).or_else(|error| {
            if let Some(root) = self.root() {
                ensure_members_are_there(&root)?;
            }
            Err(error)
        })
    }

    /// The workspace's root, found without Cargo.
    pub fn root(&self) -> Option<PathBuf> {
        let start = self.manifest_path.as_deref().unwrap_or(".".as_ref()).canonicalize().ok()?;
        let is_root = |folder: &&Path| {
            Members::read(folder).is_ok_and(|it| it.manifest.contains_key("workspace"))
        };
        start.ancestors().find(is_root).map(Path::to_owned)
    }
}

/// Cargo refuses a whole workspace for one member that is not there. It may only be away for a
/// moment, as in a stash, so the list is left to the user.
fn ensure_members_are_there(root: &Path) -> Result<()> {
    let members = Members::read(root)?;
    if let Some((key, entry)) = members.missing().first() {
        bail!(
            "{entry} is among the workspace's {key}, but is not there; bring it back, or take it out of {key} in {}",
            text::short(&root.join("Cargo.toml"))
        );
    }
    if let Some(folder) = members.folder_without_manifest() {
        bail!(
            "{} has no Cargo.toml, but the workspace's members include it; delete the folder, or list it under exclude",
            text::short(&folder)
        );
    }
    Ok(())
}

impl Command {
    pub fn run(self, workspace: &Workspace, bundler: test::Bundler) -> Result<ExitCode> {
        match self {
            Self::Run(options) => run::run(workspace, &options),
            Self::Test(options) => test::run(workspace, options, bundler).map(exit_code),
            Self::Case(options) => case::run(workspace, &options).map(|()| ExitCode::SUCCESS),
            Self::Stress(options) => stress::run(workspace, &options).map(exit_code),
            Self::Score(options) => score::run(workspace, &options).map(exit_code),
        }
    }
}

/// Runs `command` and reports its error, unless this process was started as a supervisor or a stand-in.
pub fn main(command: &dyn Fn() -> Result<ExitCode>) -> ExitCode {
    let result = match &std::env::args_os().collect::<Vec<_>>()[..] {
        [_, word, scratch] if word == supervisor::ARGUMENT => {
            supervisor::serve(scratch.as_ref()).map(|()| ExitCode::SUCCESS)
        }
        _ => {
            std::env::var(stand_in::VARIABLE).map_or_else(|_| command(), |it| stand_in::serve(&it))
        }
    };
    result.inspect_err(output::error).unwrap_or(ExitCode::from(2))
}

pub fn exit_code(passed: bool) -> ExitCode {
    if passed { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

/// A builder that prints what compilers say, and shows that it is at work for as long as it lives.
pub fn builder(workspace: &Workspace) -> Builder<'_> {
    let bar = output::progress(0);
    output::show_activity(&bar, "building".to_owned());
    Builder {
        workspace,
        is_brief: std::env::var_os(pick::WATCHED).is_some(),
        listener: Box::new(move |said| bar.suspend(|| tell!("{}", said.trim_end()))),
    }
}

/// The problem's jury, with the helpers that `cases` need.
pub fn jury_for<'a>(
    workspace: &Workspace,
    problem: &'a Problem,
    cases: &[Case],
) -> Result<Jury<'a>> {
    let helpers = judging::helpers_for(problem, cases)?;
    Ok(Jury {
        problem,
        programs: builder(workspace).helpers_of(&[(problem, &helpers)])?.remove(0)?,
    })
}

/// Prints warnings about a problem, for a command whose report has no rows for them.
pub fn print_warnings<'w>(problem: &Problem, warnings: impl IntoIterator<Item = &'w Warning>) {
    for warning in warnings {
        output::warning(&format!("{}: {warning}", problem.name));
    }
}

/// Tells a person at a terminal why the command waits.
fn prompt_for(noun: &str) {
    if io::stdin().is_terminal() {
        let keys = if cfg!(windows) { "Ctrl-Z and Enter" } else { "Ctrl-D" };
        tell!("type or paste the {noun}, and end it with {keys}");
    }
}

fn use_jobs(jobs: Option<NonZeroUsize>) -> Result<()> {
    Ok(rayon::ThreadPoolBuilder::new().num_threads(jobs.map_or(0, usize::from)).build_global()?)
}

fn styled(verdict: Verdict) -> StyledObject<&'static str> {
    let code = style(verdict.code()).bold();
    match verdict {
        Verdict::Accepted => code.green(),
        Verdict::Ran | Verdict::Skipped => code.cyan(),
        Verdict::Snapshot | Verdict::BrokenTest => code.yellow(),
        _ => code.red(),
    }
}
