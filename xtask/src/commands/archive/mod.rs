//! `xtask archive`: moves problems out of the workspace, and back.
//!
//! Each folder moves in one step, and the crate is the last to leave and the first to return. If the tool
//! is killed in between, either command finishes the work.

mod restore;
mod store;

use anyhow::Result;
use xtask_runner::workspace::Workspace;

use super::interruption;

/// Move problems and their test cases to archive/, out of the workspace
#[derive(Debug, clap::Args)]
#[command(
    after_help = "Examples:\n  cargo xtask archive 2102\n  cargo xtask archive --restore b-present-from-lena"
)]
pub struct Options {
    /// Problems or contests
    #[arg(value_name = "PROBLEM", required = true)]
    problems: Vec<String>,
    /// Bring them back, by their names in archive/ or by their contest
    #[arg(long)]
    restore: bool,
}

pub fn run(workspace: &Workspace, options: &Options) -> Result<bool> {
    let _lock = workspace.lock()?;
    interruption::defer(|| {
        if options.restore {
            restore::run(workspace, &options.problems)
        } else {
            store::run(workspace, &options.problems)
        }
    })?;
    Ok(true)
}
