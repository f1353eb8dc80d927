//! `xtask use`: says which contest a letter refers to.

use anyhow::{Result, bail, ensure};
use xtask_runner::problem::{Catalog, list};
use xtask_runner::workspace::{Members, Workspace};
use xtask_support::text;

/// Pick the current contest, so that a letter such as b names one of its problems
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  cargo xtask use 2102")]
pub struct Options {
    /// The contest's id, such as 2102 or abc168
    #[arg(required_unless_present = "none")]
    contest: Option<String>,
    /// Have no current contest
    #[arg(long, conflicts_with = "contest")]
    none: bool,
}

pub fn run(workspace: &Workspace, options: &Options) -> Result<bool> {
    let _lock = workspace.lock()?;
    let catalog = Catalog::of(workspace);
    let id = match &options.contest {
        Some(word) => Some(find_contest(&catalog, word)?),
        None => None,
    };

    let mut members = Members::read(workspace.root())?;
    members.set_current_contest(id.as_deref())?;
    members.save()?;

    let Some(id) = id else {
        outln!("there is no current contest");
        return Ok(true);
    };
    let problems = catalog.problems_in(&id);
    outln!("the current contest is {id}, with {}", list(&problems, ", "));
    Ok(true)
}

/// The id of the contest that `word` names.
fn find_contest(catalog: &Catalog, word: &str) -> Result<String> {
    if let Some(id) = catalog.contest_named(word) {
        return Ok(id);
    }
    if let Some(advice) = catalog.advice_on_archived_contest(word) {
        bail!(advice);
    }

    let contests: Vec<String> = catalog.contests().into_iter().collect();
    ensure!(
        !contests.is_empty(),
        "no problem belongs to a contest; give each of them `contest = {word:?}` in its judge table"
    );
    bail!("no contest is named {word:?}; there are {}", text::clip(&contests.join(", "), 400))
}
