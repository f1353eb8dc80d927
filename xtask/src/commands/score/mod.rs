//! `xtask score`: runs the solver of an open-ended problem on all inputs, and rates it against the
//! best scores so far.

mod json_report;
mod measure;
mod options;
mod outputs;
mod tables;

use anyhow::{Context, Result, ensure};
use xtask_runner::problem::{Catalog, Problem};
use xtask_runner::scores::{Duel, History, scorer_digest};
use xtask_runner::workspace::Workspace;

use self::measure::Measurement;
pub use self::options::Options;
use super::{output, parallel, pick};

/// Returns whether every case passed.
pub fn run(workspace: &Workspace, options: &Options) -> Result<bool> {
    parallel::set_job_count(options.jobs)?;
    let problem = pick::one(&Catalog::of(workspace), options.problem.as_deref())?;
    output::problem_warnings(&problem, &problem.warnings);

    let objective = problem.table.scoring.objective.with_context(|| {
        format!("{} needs objective = \"max\" or \"min\" in its judge table", problem.name)
    })?;
    let scorer = scorer_digest(&problem)?;
    let history = History::read(&problem.own_folder("scores"), objective, scorer.clone())?;
    let rival_index = match &options.against {
        Some(number_or_note) => Some(history.find(number_or_note)?),
        None => None,
    };

    if options.list {
        if options.json {
            json_report::print_history(&problem.name, &history, rival_index)?;
        } else {
            tables::print_history(&history, rival_index);
        }
        return Ok(true);
    }
    if scorer.is_none() {
        ensure_table_gives_scores(&problem)?;
    }
    let measurement = measure::measure(workspace, &problem, scorer, options)?;
    keep_and_report(measurement, history, rival_index, options)
}

fn ensure_table_gives_scores(problem: &Problem) -> Result<()> {
    let scoring = &problem.table.scoring;
    let name = &problem.name;
    ensure!(
        scoring.points.is_some() || scoring.has_scored_groups(),
        "{name} has nothing that gives a score; add a checker, {name}-check, or import the contest's tools"
    );
    Ok(())
}

/// Adds the run to the history, and prints its rating. `rival_index` is the run of `--against`.
fn keep_and_report(
    measurement: Measurement,
    mut history: History,
    rival_index: Option<usize>,
    options: &Options,
) -> Result<bool> {
    let Measurement { report, mut run } = measurement;

    // The result is printed even if it cannot be kept, so that error has to wait.
    let should_keep = !options.no_keep && options.patterns.is_empty();
    let keep_result = match &mut run {
        Some(run) if should_keep => history.keep(run),
        _ => Ok(()),
    };

    let duel = match (&run, rival_index) {
        (Some(run), Some(index)) => Some(Duel::of(run, &history.runs[index], &history)),
        _ => None,
    };
    if options.json {
        json_report::print_run(&report, run.as_ref(), &history, duel)?;
    } else {
        tables::print_run(&report, run.as_ref(), &history, duel, options);
    }
    keep_result.context("the run is not kept")?;

    if run.is_none() {
        // With no failure to report, exit code 0 would hide that nothing was rated.
        let message = "the run is not kept, since not every case was judged";
        ensure!(!report.passed(), message);
        output::warning(message);
    }
    Ok(report.passed())
}
