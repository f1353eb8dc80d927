//! `xtask new`: a crate and a fixtures folder for a new problem.

mod companion;
mod listen;
mod name;
mod scaffold;

use std::path::PathBuf;

use anyhow::{Context, Result};

use self::companion::Task;
use crate::judging::compare;
use crate::workspace::Workspace;
use crate::{output, text};

/// Start a problem, empty or from Competitive Companion
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  cargo xtask new two-sum --stress\n  cargo xtask new --listen")]
pub struct Options {
    /// The crate's name [default: from the imported title]
    #[arg(required_unless_present_any = ["from", "listen"])]
    name: Option<String>,
    /// Add starting points for a generator and a reference
    #[arg(long)]
    stress: bool,
    /// Add a starting point for a checker
    #[arg(long)]
    checker: bool,
    /// Import Competitive Companion's JSON from a file
    #[arg(long, value_name = "FILE", conflicts_with = "listen")]
    from: Option<PathBuf>,
    /// Import one problem or one contest from the browser extension, then stop
    #[arg(long, value_name = "PORT", num_args = 0..=1, default_missing_value = "10045")]
    listen: Option<u16>,
}

pub fn run(workspace: &Workspace, options: &Options) -> Result<bool> {
    if let Some(name) = &options.name {
        name::ensure_available(workspace, name)?;
    }
    let import = |task: &Task| {
        let name = match &options.name {
            Some(name) if task.batch_size() > 1 => {
                name::choose(workspace, &format!("{name} {}", task.name), task)?
            }
            Some(name) => name.clone(),
            None => name::choose(workspace, &task.name, task)?,
        };
        scaffold::create(workspace, &name, task, options)
    };
    if let Some(port) = options.listen {
        return listen::receive_batch(port, import);
    }
    let task = match &options.from {
        Some(path) => Task::parse(&compare::decode(output::read_file(path)?))
            .with_context(|| text::short(path))?,
        None => Task::default(),
    };
    match &options.name {
        Some(name) => scaffold::create(workspace, name, &task, options)?,
        None => import(&task)?,
    }
    Ok(true)
}
