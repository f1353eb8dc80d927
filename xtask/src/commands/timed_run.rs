//! `xtask run --size`: the solver on one generated input, under its limits and with no reference.

use anyhow::{Result, bail, ensure};
use xtask_runner::judging::{self, Event, Solver};
use xtask_runner::problem::{Case, Problem, Recipe, Role, starting_points};
use xtask_runner::upload::Upload;
use xtask_runner::workspace::Workspace;
use xtask_support::{files, text};

use super::excerpts::{self, Screen};
use super::output;
use super::shared::{self, styled};

/// Says whether the solver kept to its limits.
pub fn run(
    workspace: &Workspace,
    problem: &Problem,
    solver: Solver,
    recipe: Recipe,
    upload: Option<&Upload>,
) -> Result<bool> {
    if let Some(reason) = problem.obstacle() {
        bail!(reason);
    }
    let name = &problem.name;
    let heading = format!("{name}: size {}, seed {}", recipe.size, recipe.seed);
    let mut case = Case::generated(recipe);
    case.table = Some(problem.table.only_running().into());
    let mut helpers = judging::helpers_for(problem, std::slice::from_ref(&case))?;
    helpers.retain(|(role, _)| !matches!(role, Role::Reference | Role::Check));
    let jury = shared::builder(workspace).jury(problem, helpers)?;
    ensure!(
        jury.has(Role::Generate),
        "--size needs a generator, {name}-generate; `xtask new {name} --stress` starts one"
    );
    jury.ensure_built()?;
    if let Some(doubt) = starting_points::doubt(problem, &[Role::Generate])? {
        output::warning(&doubt);
    }

    jury.judge_case(solver, &case, |Event { ruling, trial, .. }| {
        let Some(trial) = trial else { bail!(ruling.detail) };
        let limits = problem.table.limits;
        outln!("{:4} {heading}", styled(ruling.verdict));
        outln!(
            "  time {} of {}, memory {} of {} MiB",
            text::milliseconds(trial.run.usage.cpu),
            text::milliseconds(Some(limits.time)),
            text::mebibytes(trial.run.usage.memory),
            limits.memory >> 20
        );
        if !ruling.verdict.passes() {
            outln!(
                "{}\n{}",
                ruling.detail,
                excerpts::of(trial, ["expected", "output"], Screen::BRIEF)
            );
            return Ok(false);
        }
        if let Some(upload) = upload {
            upload.write(&files::read(&trial.run.stdout)?)?;
        }
        Ok(true)
    })
}
