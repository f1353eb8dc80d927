//! Judges one problem's solver, or its bundle, on a suite of cases.

use anyhow::Result;
use xtask_runner::judging::{Built, Jury, Solver, Verdict};
use xtask_runner::problem::{Case, Problem, Suite};
use xtask_runner::snapshots::Snapshots;
use xtask_runner::workspace::Workspace;
use xtask_support::text;

use super::options::Options;
use super::suspects::{self, FailedCase, SuspectBudget};
use crate::commands::excerpts::ExcerptSize;
use crate::commands::report::{CaseReport, ProblemReport};
use crate::commands::{output, parallel};

pub fn test_solver(
    jury: &Jury,
    built: Built,
    suite: &Suite,
    options: &Options,
) -> Result<ProblemReport> {
    let problem = jury.problem;
    let program = match built {
        Built::Program(program) => program,
        Built::CompileError(reason) => {
            let ruling = Verdict::CompileError.because(reason);
            return Ok(ProblemReport::untested(&problem.name, ruling));
        }
    };
    if suite.cases.is_empty() {
        return Ok(report_missing_cases(problem, suite));
    }

    let solver = Solver {
        program: &program,
        is_submission: options.bundled,
        wants_backtrace: options.debug,
    };
    let snapshots =
        if options.bundled { None } else { Some(Snapshots::of(problem, options.bless)) };
    let size = ExcerptSize::BRIEF.unless_verbose(options.verbosity());
    let mut cases = judge_cases(jury, solver, &suite.cases, snapshots.as_ref(), size)?;

    // Under `--case`, the snapshots of the other cases would look like orphans.
    if let Some(snapshots) = &snapshots
        && options.patterns.is_empty()
    {
        for (name, ruling) in snapshots.orphans(&suite.cases) {
            cases.push(CaseReport::new(&name, ruling));
        }
    }

    let mut report = ProblemReport::tested(&problem.name, cases, &suite.scheme);
    report.add_warnings(&suite.warnings);
    if !report.passed() {
        output::warn_of_unedited_interactor(problem)?;
    }
    if let Some(snapshots) = snapshots {
        report.snapshots_written = snapshots.written();
    }
    Ok(report)
}

/// Makes the bundle and tests it. A bundle that cannot be made gets the verdict CE.
#[cfg(feature = "full")]
pub fn test_bundle(
    workspace: &Workspace,
    jury: &Jury,
    suite: &Suite,
    options: &Options,
) -> Result<ProblemReport> {
    use xtask_runner::build::Profile;
    use xtask_runner::process::Program;
    use xtask_support::disk::Fault;

    use crate::commands::bundle;

    let profile = Profile::checked_if(options.debug);
    match bundle::compile_submission(workspace, jury.problem, profile) {
        Ok(executable) => {
            let built = Built::Program(Program::at(executable.path()));
            test_solver(jury, built, suite, options)
        }
        Err(Fault::System(error)) => Err(error),
        Err(Fault::Problem(error)) => {
            let built = Built::CompileError(format!("{error:#}"));
            test_solver(jury, built, suite, options)
        }
    }
}

#[cfg(not(feature = "full"))]
pub fn test_bundle(_: &Workspace, _: &Jury, _: &Suite, _: &Options) -> Result<ProblemReport> {
    anyhow::bail!("this build has no bundler; run `xtask`")
}

fn report_missing_cases(problem: &Problem, suite: &Suite) -> ProblemReport {
    // Such a report has no rows, so what was not run is printed as warnings.
    let not_run = suite.warnings.iter().filter(|warning| warning.is_not_run());
    output::problem_warnings(problem, not_run);

    let folder = text::display_path(&problem.fixtures);
    let reason = if problem.is_interactive().unwrap_or(false) {
        format!("no cases: add what the interactor reads as NAME.in to {folder}")
    } else {
        format!("no cases: add NAME.in and NAME.out to {folder}")
    };
    ProblemReport::untested(&problem.name, Verdict::BrokenTest.because(reason))
}

/// Judges the cases in parallel, and then looks for the failing test of each that fails.
fn judge_cases(
    jury: &Jury,
    solver: Solver,
    cases: &[Case],
    snapshots: Option<&Snapshots>,
    size: ExcerptSize,
) -> Result<Vec<CaseReport>> {
    let progress = output::progress(cases.len());
    let budget = SuspectBudget::default();
    let judged = parallel::judge_cases(jury, solver, cases, |mut event| {
        if let Some(snapshots) = snapshots {
            snapshots.review(&mut event)?;
        }
        progress.inc(1);
        let suspect = budget.capture(jury, &event);
        Ok((CaseReport::of(event, solver, size), suspect))
    })?;
    let (mut reports, suspects): (Vec<_>, Vec<_>) = judged.into_iter().unzip();

    let mut failures = Vec::new();
    for ((case, report), suspect) in cases.iter().zip(&mut reports).zip(suspects) {
        if let Some(suspect) = suspect {
            failures.push(FailedCase { case, report, suspect });
        }
    }
    suspects::find_failing_tests(jury, solver, failures);
    Ok(reports)
}
