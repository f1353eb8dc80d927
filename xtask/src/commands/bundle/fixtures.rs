//! Runs a compiled bundle on the cases that a judge could pose.

use std::path::Path;
use std::sync::{Mutex, OnceLock, PoisonError};

use anyhow::{Result, anyhow, bail, ensure};
use rayon::prelude::*;
use xtask_runner::build::Profile;
use xtask_runner::judging::{Built, Event, Jury, Ruling, Solver, Verdict};
use xtask_runner::problem::{Case, Problem, Scope};
use xtask_runner::process::Program;
use xtask_runner::workspace::Workspace;
use xtask_support::disk::Fault;
use xtask_support::text;

use crate::commands::excerpts::{self, Screen};
use crate::commands::output;
use crate::commands::report::{CaseReport, ProblemReport, out_of};
use crate::commands::shared::{builder, jury_for, print_warnings};

pub const SUBMIT_ANYWAY: &str = "--no-test submits it untested";
const WAY_OUT: &str = "--no-test writes the bundle without running the cases";

/// Runs the cases. The first that fails is an error.
pub fn run(workspace: &Workspace, problem: &Problem, executable: &Path) -> Result<ProblemReport> {
    match run_cases(workspace, problem, executable) {
        Ok(report) => Ok(report),
        Err(Fault::System(error)) => Err(error),
        Err(Fault::Problem(error)) => bail!("{error:#}\n{WAY_OUT}"),
    }
}

/// Such as "3 cases passed".
pub fn summary(report: &ProblemReport) -> String {
    let mut parts = Vec::new();
    for (verdict, how) in [(Verdict::Accepted, "passed"), (Verdict::Ran, "run but not judged")] {
        if let count @ 1.. = report.count(verdict) {
            parts.push(format!("{} {how}", text::count(count, "case")));
        }
    }
    if let Some(total) = report.total() {
        parts.push(format!("total {}", out_of(total)));
    }
    if parts.is_empty() { "no fixtures to run".to_owned() } else { parts.join(", ") }
}

/// Fails unless the cases give some reason to believe that the judge will take the solver.
pub fn ensure_it_shows_merit(report: &ProblemReport, problem: &Problem) -> Result<()> {
    ensure!(
        report.count(Verdict::Accepted) > 0,
        "no case was judged right, since nothing judges their outputs; add an answer or a checker\n{SUBMIT_ANYWAY}"
    );
    ensure!(
        problem.table.scoring.minimises() || !report.has_no_points(),
        "its outputs are accepted, but with 0 points\n{SUBMIT_ANYWAY}"
    );
    Ok(())
}

fn run_cases(
    workspace: &Workspace,
    problem: &Problem,
    executable: &Path,
) -> Result<ProblemReport, Fault> {
    let mut suite = problem.suite()?;
    print_warnings(problem, &suite.warnings);
    if let Some(obstacle) = problem.obstacle() {
        output::warning(&obstacle);
        suite.cases.clear();
    }
    suite.cases.retain(|case| matches!(case.scope, Scope::Judged | Scope::SelfTest));
    if suite.cases.is_empty() {
        return Ok(ProblemReport::tested(&problem.name, Vec::new(), &suite.scheme));
    }
    let jury = jury_for(workspace, problem, &suite.cases)?;
    let program = &Program::at(executable);
    let solver = Solver { program, is_submission: true, wants_backtrace: false };
    let chatter = OnceLock::new();
    let passes = Mutex::new(Vec::new());
    let failure_in = |Event { case, ruling, trial }: Event| {
        if !ruling.verdict.passes() {
            let excerpts = trial.map(|it| excerpts::of(it, ["expected", "output"], Screen::BRIEF));
            return Ok(Some((case.clone(), ruling.and(excerpts.unwrap_or_default()))));
        } else if let Some(trial) = trial.filter(|it| !it.run.stderr.is_empty()) {
            chatter.get_or_init(|| {
                format!("on {}: {}", case.name, text::excerpt(&trial.run.stderr, 3))
            });
        }
        passes
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .push(CaseReport::new(&case.name, ruling));
        Ok(None)
    };
    let cases = suite.cases.par_iter().with_max_len(1);
    if let Some((case, ruling)) = cases
        .find_map_first(|case| jury.judge_case(solver, case, failure_in).transpose())
        .transpose()?
    {
        let unbundled = compare_with_solver(workspace, &jury, &case, &ruling)?;
        let code = ruling.verdict.code();
        let error =
            anyhow!("the bundle gets {code} on {}: {}\n{unbundled}", case.name, ruling.detail);
        return Err(Fault::Problem(error));
    }

    let passes = passes.into_inner().unwrap_or_else(PoisonError::into_inner);
    if let Some(case) = passes.iter().find(|case| !case.ruling.detail.is_empty()) {
        errln!("note: {}: {}", case.name, case.ruling.detail);
    }
    if let Some(chatter) = chatter.get() {
        output::warning(&format!(
            "the bundle writes to stderr, which some judges count against it, {chatter}"
        ));
    }
    Ok(ProblemReport::tested(&problem.name, passes, &suite.scheme))
}

/// Says whether the solver as Cargo builds it fails the case too.
fn compare_with_solver(
    workspace: &Workspace,
    jury: &Jury,
    case: &Case,
    bundles: &Ruling,
) -> Result<String> {
    if bundles.verdict == Verdict::BrokenTest {
        return Ok(
            "the unbundled solver fails it too, since the fault is in the case or a helper".into()
        );
    }
    let Built::Program(program) =
        &builder(workspace).solvers(&[jury.problem], Profile::Release)?.remove(0)
    else {
        return Ok("the unbundled solver does not compile with its default features".into());
    };
    let solver = Solver { program, is_submission: true, wants_backtrace: false };
    Ok(match jury.judge_case(solver, case, |event| Ok(event.ruling.verdict))? {
        verdict if verdict.passes() => {
            "the unbundled solver passes it, so look at the judge's cfgs, the features, or chance"
                .into()
        }
        verdict => format!("the unbundled solver fails it too, with {}", verdict.code()),
    })
}
