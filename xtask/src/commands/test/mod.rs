//! `xtask test`: every problem's solver on its fixtures.

mod options;
mod selection;
mod solutions;
mod suspects;

use anyhow::{Result, ensure};
use rayon::prelude::*;
use xtask_runner::build::{JuryBuild, Profile, ProgramFolder};
use xtask_runner::judging::{Built, Event, Jury, Solver, Verdict};
use xtask_runner::problem::{Case, Catalog, Problem, Source, Suite};
use xtask_runner::snapshots::Snapshots;
use xtask_runner::workspace::Workspace;
use xtask_support::disk::Fault;
use xtask_support::text;

pub use self::options::Options;
use self::selection::Selection;
use self::suspects::Suspects;
use super::excerpts::Screen;
use super::json::{self, ProblemJson, ReportJson};
use super::report::{self, CaseReport, ProblemReport};
use super::{output, pick, shared};

pub fn run(workspace: &Workspace, options: Options) -> Result<bool> {
    let catalog = Catalog::of(workspace);
    let mut names = pick::watched_or(options.problems);
    if names.is_empty() {
        names.extend(catalog.problems_here().iter().map(|listing| listing.sure_name()));
    }
    let options = &Options { problems: names, ..options };
    shared::use_jobs(options.jobs)?;
    let problems = pick::problems(&catalog, &options.problems)?;
    let Selection { suites, left_out } = selection::select(&problems, &catalog, options)?;
    suites
        .iter()
        .try_for_each(|(problem, it)| note_outside_cases(workspace, problem, &it.cases))?;
    if options.solutions {
        return solutions::run(workspace, &suites, &left_out, options);
    }
    let solvers = build_solvers(workspace, &suites, options)?;
    let juries = shared::builder(workspace).juries(&suites)?;

    let (mut reports, mut unequipped) = (Vec::new(), Vec::new());
    let mut publish = |report: ProblemReport| {
        if !options.json {
            report.print(options.verbose);
        }
        reports.push(report);
    };
    for (((problem, suite), solver), jury) in suites.iter().zip(solvers).zip(juries) {
        publish(match jury {
            JuryBuild::Failed(Fault::System(error)) => return Err(error),
            JuryBuild::Failed(Fault::Problem(error)) => {
                unequipped.push(problem.name.as_str());
                ProblemReport::untested(&problem.name, error.into())
            }
            JuryBuild::Ready(jury) => match solver {
                Some(solver) => test_problem(&jury, solver, suite, options)?,
                None => test_bundle(workspace, &jury, suite, options)?,
            },
        });
    }
    for (name, reason) in left_out {
        publish(ProblemReport::untested(&name, Verdict::Skipped.because(reason)));
    }
    if options.problems.is_empty() && options.patterns.is_empty() {
        for (name, reason) in catalog.unclaimed_cases()? {
            publish(ProblemReport::untested(&name, Verdict::BrokenTest.because(reason)));
        }
    }
    let passed = !suites.is_empty() && reports.iter().all(ProblemReport::passed);
    if options.json {
        let problems = reports.iter().map(ProblemJson::of).collect();
        json::print(&ReportJson { passed, problems })?;
    } else {
        report::print_summary(&reports);
    }
    ensure!(!suites.is_empty(), "there is nothing that can be tested");
    ensure!(unequipped.is_empty(), "the helpers of {} cannot be used", unequipped.join(", "));
    Ok(passed)
}

/// Records for `--watch` the files of cases that lie outside `fixtures/`, as cargo-compete's may.
fn note_outside_cases(workspace: &Workspace, problem: &Problem, cases: &[Case]) -> Result<()> {
    let files = cases.iter().flat_map(|case| match &case.source {
        Source::Stored { input, answers } if !input.starts_with(&problem.fixtures) => {
            [answers, std::slice::from_ref(input)].concat()
        }
        _ => Vec::new(),
    });
    ProgramFolder::of(workspace, &problem.package, &problem.binary.name, "cases")
        .note_sources(files)
}

/// Builds each suite's solver. With `--bundled` nothing is built here, and each is `None`.
fn build_solvers(
    workspace: &Workspace,
    suites: &[(&Problem, Suite)],
    options: &Options,
) -> Result<Vec<Option<Built>>> {
    if options.bundled {
        return Ok(vec![None; suites.len()]);
    }
    let problems: Vec<&Problem> = suites.iter().map(|&(problem, _)| problem).collect();
    let solvers =
        shared::builder(workspace).solvers(&problems, Profile::checked_if(options.debug))?;
    Ok(solvers.into_iter().map(Some).collect())
}

#[cfg(feature = "full")]
fn test_bundle(
    workspace: &Workspace,
    jury: &Jury,
    suite: &Suite,
    options: &Options,
) -> Result<ProblemReport> {
    use xtask_runner::process::Program;

    let profile = Profile::checked_if(options.debug);
    match super::bundle::submission(workspace, jury.problem, profile) {
        Ok(executable) => {
            let program = Built::Program(Program::at(executable.path()));
            test_problem(jury, program, suite, options)
        }
        Err(Fault::System(error)) => Err(error),
        Err(Fault::Problem(error)) => {
            test_problem(jury, Built::CompileError(format!("{error:#}")), suite, options)
        }
    }
}

#[cfg(not(feature = "full"))]
fn test_bundle(_: &Workspace, _: &Jury, _: &Suite, _: &Options) -> Result<ProblemReport> {
    anyhow::bail!("this build has no bundler; run `xtask`")
}

fn test_problem(
    jury: &Jury,
    program: Built,
    suite: &Suite,
    options: &Options,
) -> Result<ProblemReport> {
    let (name, cases) = (&jury.problem.name, &suite.cases);
    let program = match program {
        Built::CompileError(reason) => {
            return Ok(ProblemReport::untested(name, Verdict::CompileError.because(reason)));
        }
        Built::Program(_) if cases.is_empty() => {
            shared::print_warnings(
                jury.problem,
                suite.warnings.iter().filter(|it| it.is_not_run()),
            );
            let reason = format!(
                "no cases: add NAME.in and NAME.out to {}",
                text::short(&jury.problem.fixtures)
            );
            return Ok(ProblemReport::untested(name, Verdict::BrokenTest.because(reason)));
        }
        Built::Program(program) => program,
    };
    let solver = Solver {
        program: &program,
        is_submission: options.bundled,
        wants_backtrace: options.debug,
    };
    let snapshots = (!options.bundled).then(|| Snapshots::of(jury.problem, options.bless));

    let mut reports = judge_all(jury, solver, cases, snapshots.as_ref(), options.verbose)?;
    if let Some(snapshots) = snapshots.as_ref().filter(|_| options.patterns.is_empty()) {
        for (name, ruling) in snapshots.orphans(cases) {
            reports.push(CaseReport::new(&name, ruling));
        }
    }
    let mut report = ProblemReport::tested(name, reports, &suite.scheme);
    report.add_warnings(&suite.warnings);
    report.snapshots_written = snapshots.map_or(0, |it| it.written());
    Ok(report)
}

/// Judges the cases in parallel, and then looks for the failing test of each that fails.
fn judge_all(
    jury: &Jury,
    solver: Solver,
    cases: &[Case],
    snapshots: Option<&Snapshots>,
    is_verbose: bool,
) -> Result<Vec<CaseReport>> {
    let progress = output::progress(cases.len());
    let suspects = Suspects::default();
    let report = |mut event: Event| {
        if let Some(snapshots) = snapshots {
            snapshots.review(&mut event)?;
        }
        progress.inc(1);
        let suspect = suspects.keep(jury, &event);
        Ok((CaseReport::of(event, solver, Screen::BRIEF.unless_verbose(is_verbose)), suspect))
    };
    let judged = cases.par_iter().with_max_len(1).map(|case| jury.judge_case(solver, case, report));
    let (mut reports, suspects): (Vec<_>, Vec<_>) = judged.collect::<Result<_>>()?;

    let trials = cases.iter().zip(&mut reports).zip(suspects);
    let failures = trials.filter_map(|((case, report), suspect)| Some((case, report, suspect?)));
    suspects::find_failing_tests(jury, solver, failures.collect());
    Ok(reports)
}
