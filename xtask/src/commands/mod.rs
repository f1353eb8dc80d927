//! The commands: flags in, a report out. Nothing else prints.

pub mod bench;
pub mod bundle;
pub mod completions;
mod exhibits;
pub mod init;
pub mod judges;
pub mod new;
mod pick;
pub mod run;
pub mod stress;
pub mod test;
mod watch;

use std::num::NonZeroUsize;

use anyhow::Result;
use console::{StyledObject, style};

use crate::build::Builder;
use crate::judging::{self, Jury, Verdict};
use crate::output;
use crate::problem::{Case, Problem};
use crate::workspace::Workspace;

fn builder(workspace: &Workspace) -> Builder<'_> {
    Builder { workspace, listener: &|said| tell!("{}", said.trim_end()) }
}

/// The problem's jury, with the helpers that `cases` need.
fn jury_for<'a>(workspace: &Workspace, problem: &'a Problem, cases: &[Case]) -> Result<Jury<'a>> {
    let helpers = judging::helpers_for(problem, cases)?;
    Ok(Jury {
        problem,
        programs: builder(workspace).helpers_of(&[(problem, &helpers)])?.remove(0)?,
    })
}

fn warn_of_slips(problem: &Problem) {
    problem.warnings.iter().for_each(|it| output::warning(&format!("{}: {it}", problem.name)));
}

fn use_jobs(jobs: Option<NonZeroUsize>) -> Result<()> {
    Ok(rayon::ThreadPoolBuilder::new().num_threads(jobs.map_or(0, usize::from)).build_global()?)
}

fn styled(verdict: Verdict) -> StyledObject<&'static str> {
    let code = style(verdict.code()).bold();
    match verdict {
        Verdict::Accepted => code.green(),
        Verdict::Ran => code.cyan(),
        Verdict::Snapshot | Verdict::BrokenTest => code.yellow(),
        _ => code.red(),
    }
}
