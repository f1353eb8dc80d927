//! `xtask test`: every problem's solver on its fixtures.

mod report;
mod snapshot;

use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;

use self::report::{CaseReport, ProblemReport};
use self::snapshot::Snapshots;
use super::bundle;
use crate::cargo::{Build, Profile};
use crate::judging::{self, Case, Fault, Jury, Solver, Verdict, cases};
use crate::process::Runner;
use crate::workspace::{Problem, Workspace};
use crate::{output, text};

/// Run solvers on their fixtures
#[derive(clap::Args)]
#[command(after_help = "Example:\n  cargo xtask test gosu --case 'sample-*'")]
pub struct Options {
    /// [default: all]
    #[arg(value_name = "PROBLEM")]
    problems: Vec<String>,
    /// Only the cases whose name contains PATTERN, or matches it if it has * or ?
    #[arg(long = "case", value_name = "PATTERN")]
    patterns: Vec<String>,
    /// Write the snapshots of cases with a right answer
    #[arg(long, conflicts_with = "bundled")]
    bless: bool,
    /// How many cases run at once [default: one for each processor]
    #[arg(long, short, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// Build with overflow checks and debug assertions
    #[arg(long)]
    debug: bool,
    /// Test the submission, made afresh, in place of the solver
    #[arg(long)]
    bundled: bool,
    /// Report as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(workspace: &Workspace, options: &Options) -> Result<bool> {
    rayon::ThreadPoolBuilder::new()
        .num_threads(options.jobs.map_or(0, usize::from))
        .build_global()?;
    let problems = workspace.problems(&options.problems)?;
    let suites = select(&problems, options)?;

    let profile = Profile::checked_if(options.debug);
    let native: Vec<&Problem> =
        suites.iter().map(|suite| suite.0).filter(|_| !options.bundled).collect();
    let solvers = Build::solvers(workspace, &native, profile)?;
    let roles: Vec<_> =
        suites.iter().flat_map(|(problem, cases)| Jury::roles(problem, cases)).collect();
    let helpers = Build::helpers(workspace, &roles)?;

    let mut reports = Vec::new();
    for (problem, cases) in &suites {
        let submission = options.bundled.then(|| bundle::submission(workspace, problem, profile));
        let program = match &submission {
            Some(Ok(submission)) => Ok(submission.executable.clone()),
            Some(Err(error)) => Err(anyhow::anyhow!("{error:#}")),
            None => solvers.executable(problem.binary),
        };
        let report = test_problem(&Jury { problem, helpers: &helpers }, program, cases, options);
        if !options.json {
            report.print();
        }
        reports.push(report);
    }
    if options.problems.is_empty() && options.patterns.is_empty() {
        for report in unclaimed_fixtures(workspace, &problems) {
            if !options.json {
                report.print();
            }
            reports.push(report);
        }
    }
    let passed = reports.iter().all(ProblemReport::passed);
    if options.json {
        let problems: Vec<_> = reports.iter().map(ProblemReport::to_json).collect();
        say!("{:#}", serde_json::json!({ "passed": passed, "problems": problems }));
    }
    Ok(passed)
}

/// Each problem with the cases that the options pick.
fn select<'a>(
    problems: &'a [Problem],
    options: &Options,
) -> Result<Vec<(&'a Problem<'a>, Vec<Case>)>> {
    let mut suites = Vec::new();
    for problem in problems {
        match problem.ensure_testable() {
            Err(reason) if options.problems.is_empty() => output::warning(&reason.to_string()),
            testable => {
                testable?;
                let mut cases = cases::find(&problem.fixtures)?;
                cases.retain(|case| !options.bundled || case.binds_submission());
                suites.push((problem, cases));
            }
        }
    }
    let mut patterns = Vec::new();
    for text in &options.patterns {
        let pattern = glob::Pattern::new(text).ok().filter(|_| text.contains(['*', '?']));
        let matches = move |case: &Case| match &pattern {
            Some(glob) => {
                glob.matches(&case.name) || case.name.rsplit('/').take(1).any(|it| glob.matches(it))
            }
            None => case.name.contains(text),
        };
        ensure!(suites.iter().flat_map(|suite| &suite.1).any(&matches), "no case matches {text:?}");
        patterns.push(matches);
    }
    if !patterns.is_empty() {
        suites.retain_mut(|(_, cases)| {
            cases.retain(|case| patterns.iter().any(|matches| matches(case)));
            !cases.is_empty()
        });
    }
    suites.first().context("there is nothing to test")?;
    Ok(suites)
}

fn test_problem(
    jury: &Jury,
    program: Result<PathBuf>,
    cases: &[Case],
    options: &Options,
) -> ProblemReport {
    let name = jury.problem.name;
    let program = match program {
        Err(error) => {
            return ProblemReport::untested(
                name,
                Verdict::CompileError.because(format!("{error:#}")),
            );
        }
        Ok(_) if cases.is_empty() => {
            let folder = text::short(&jury.problem.fixtures);
            let fault = Verdict::BrokenTest
                .because(format!("no cases: add NAME.in and NAME.out to {folder}"));
            return ProblemReport::untested(name, fault);
        }
        Ok(program) => program,
    };
    let solver = Solver { program: &program, is_submission: options.bundled };
    let snapshots = (!options.bundled).then(|| Snapshots::of(jury.problem, options.bless));

    let progress = output::progress(cases.len());
    let test_case = |case: &Case| {
        let mut report = CaseReport::new(&case.name);
        let result = Runner::with(|runner| {
            snapshots.iter().for_each(|snapshots| snapshots.withdraw_proposal(case));
            let trial = judging::judge(runner, jury, solver, case)?;
            report.usage = Some(trial.run.usage);
            match (trial.fault, &snapshots) {
                (None, Some(snapshots)) => snapshots.check(case, &trial.run),
                (fault, _) => Ok(fault),
            }
        });
        report.fault = result.unwrap_or_else(|error| Some(Fault::from(error)));
        progress.inc(1);
        report
    };
    let mut reports: Vec<CaseReport> = cases.par_iter().with_max_len(1).map(test_case).collect();
    if let Some(snapshots) = snapshots.as_ref().filter(|_| options.patterns.is_empty()) {
        reports.extend(snapshots.orphans(cases));
    }
    ProblemReport::tested(name, reports, snapshots.map_or(0, |snapshots| snapshots.written()))
}

/// Fixtures that a renamed or misspelt package would otherwise leave untested without a word.
fn unclaimed_fixtures(workspace: &Workspace, problems: &[Problem]) -> Vec<ProblemReport> {
    let files = cases::files_named(&workspace.fixtures(""), &["in"]).unwrap_or_default();
    let mut folders: Vec<&str> =
        files.iter().filter_map(|file| Some(file.0.split_once('/')?.0)).collect();
    folders.dedup();
    let targets = || problems.iter().flat_map(|problem| &problem.package.targets);
    folders.retain(|&name| {
        problems.iter().all(|it| it.name != name) && targets().all(|it| it.name != name)
    });
    let fault =
        |name| Verdict::BrokenTest.because(format!("fixtures/{name} belongs to no binary package"));
    folders.into_iter().map(|name| ProblemReport::untested(name, fault(name))).collect()
}
