//! `xtask run --size`: runs the solver on one generated input, under its limits and with no
//! reference.

use std::process::ExitCode;
use std::slice;

use anyhow::{Result, bail, ensure};
use xtask_runner::judging::{self, Event, Jury, Solver};
use xtask_runner::problem::{Case, Problem, Recipe, Role, unedited_helpers};
use xtask_runner::process::{Limits, Usage};
use xtask_runner::upload::Upload;
use xtask_runner::workspace::Workspace;
use xtask_support::{files, text};

use crate::commands::building;
use crate::commands::excerpts::{self, ExcerptSize, Labels};
use crate::commands::output::{self, styled};

/// The exit code says whether the solver ended well and kept to its limits.
pub fn run(
    workspace: &Workspace,
    problem: &Problem,
    solver: Solver,
    recipe: Recipe,
    upload: Option<&Upload>,
) -> Result<ExitCode> {
    if let Some(reason) = problem.why_not_judgeable() {
        bail!(reason);
    }
    let heading = format!("{}: size {}, seed {}", problem.name, recipe.size, recipe.seed);
    let mut case = Case::generated(recipe);
    case.table = Some(problem.table.only_running().into());

    let jury = build_jury(workspace, problem, &case)?;
    if let Some(warning) = unedited_helpers::warning(problem, &[Role::Generate])? {
        output::warning(&warning);
    }
    jury.judge_case(solver, &case, |event| report(event, &heading, problem.table.limits, upload))
}

/// Builds the helpers that the case needs, except those that would judge the output.
fn build_jury<'a>(workspace: &Workspace, problem: &'a Problem, case: &Case) -> Result<Jury<'a>> {
    let mut helpers = judging::helpers_for(problem, slice::from_ref(case))?;
    helpers.retain(|(role, _)| !matches!(role, Role::Reference | Role::Check));
    let jury = building::builder(workspace).jury(problem, helpers)?;
    let name = &problem.name;
    ensure!(
        jury.has(Role::Generate),
        "--size needs a generator, {name}-generate; `xtask new {name} --stress` starts one"
    );
    jury.ensure_built()?;
    Ok(jury)
}

fn report(
    event: Event,
    heading: &str,
    limits: Limits,
    upload: Option<&Upload>,
) -> Result<ExitCode> {
    let ruling = event.ruling;
    let Some(trial) = event.trial else {
        bail!(ruling.detail);
    };
    outln!("{:4} {heading}", styled(ruling.verdict));
    print_usage(trial.run.usage, limits);

    if !ruling.verdict.passes() {
        let texts = excerpts::of_trial(trial, Labels::STANDARD, ExcerptSize::BRIEF);
        outln!("{}\n{texts}", ruling.detail);
        return Ok(ExitCode::FAILURE);
    }
    if let Some(upload) = upload {
        upload.write(&files::read(&trial.run.stdout)?)?;
    }
    Ok(ExitCode::SUCCESS)
}

fn print_usage(usage: Usage, limits: Limits) {
    let time = text::milliseconds(usage.cpu);
    let time_limit = text::milliseconds(Some(limits.time));
    let memory = text::mebibytes(usage.memory);
    let memory_limit_mib = limits.memory >> 20;
    outln!("  time {time} of {time_limit}, memory {memory} of {memory_limit_mib} MiB");
}
