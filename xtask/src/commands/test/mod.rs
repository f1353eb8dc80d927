//! `xtask test`: runs each problem's solver on its cases.

mod judge;
mod options;
mod selection;
mod solutions;
mod suspects;

use anyhow::{Result, ensure};
use xtask_runner::build::{JuryBuild, Profile, ProgramFolder};
use xtask_runner::judging::{Built, Verdict};
use xtask_runner::problem::{Case, Catalog, Problem, Source, Suite};
use xtask_runner::workspace::Workspace;
use xtask_support::disk::Fault;

pub use self::options::Options;
use self::selection::Selection;
use super::json::{self, ProblemJson, ReportJson};
use super::report::ProblemReport;
use super::{building, parallel, pick, text_report};

/// Returns whether everything passed.
pub fn run(workspace: &Workspace, mut options: Options) -> Result<bool> {
    let catalog = Catalog::of(workspace);
    options.problems = names_to_test(&catalog, options.problems);
    parallel::set_job_count(options.jobs)?;

    let problems = pick::problems(&catalog, &options.problems)?;
    let selection = selection::select(&problems, &catalog, &options)?;
    for (problem, suite) in &selection.suites {
        record_outside_cases(workspace, problem, &suite.cases)?;
    }

    if options.solutions {
        solutions::run(workspace, selection, &options)
    } else {
        test_solvers(&catalog, selection, &options)
    }
}

/// The names from a watch, else from the command line, else of the current folder's problems.
/// An empty list stands for all problems.
fn names_to_test(catalog: &Catalog, typed_names: Vec<String>) -> Vec<String> {
    let names = pick::watched_or(typed_names);
    if !names.is_empty() {
        return names;
    }
    catalog.problems_here().iter().map(|listing| listing.unambiguous_name()).collect()
}

/// Records for `--watch` the files of cases that lie outside `fixtures/`, as cargo-compete's may.
fn record_outside_cases(workspace: &Workspace, problem: &Problem, cases: &[Case]) -> Result<()> {
    let mut files = Vec::new();
    for case in cases {
        if let Source::Stored { input, answers } = &case.source
            && !input.starts_with(&problem.fixtures)
        {
            files.extend_from_slice(answers);
            files.push(input.clone());
        }
    }
    let folder = ProgramFolder::of(workspace, &problem.package, &problem.binary.name, "cases");
    folder.note_sources(files)
}

fn test_solvers(catalog: &Catalog, selection: Selection, options: &Options) -> Result<bool> {
    let workspace = catalog.workspace;
    let Selection { suites, left_out } = selection;
    let solvers = build_solvers(workspace, &suites, options)?;
    let juries = building::builder(workspace).juries(&suites)?;

    let mut reporter = Reporter { options, reports: Vec::new() };
    let mut with_broken_helpers = Vec::new();
    for (((problem, suite), solver), jury) in suites.iter().zip(solvers).zip(juries) {
        let report = match jury {
            JuryBuild::Failed(Fault::System(error)) => return Err(error),
            JuryBuild::Failed(Fault::Problem(error)) => {
                with_broken_helpers.push(problem.name.as_str());
                ProblemReport::untested(&problem.name, error.into())
            }
            JuryBuild::Ready(jury) => match solver {
                Some(solver) => judge::test_solver(&jury, solver, suite, options)?,
                None => judge::test_bundle(workspace, &jury, suite, options)?,
            },
        };
        reporter.add(report);
    }
    for report in left_out {
        reporter.add(report);
    }
    if options.selects_everything() {
        for (name, reason) in catalog.unclaimed_cases()? {
            reporter.add(ProblemReport::untested(&name, Verdict::BrokenTest.because(reason)));
        }
    }

    let passed = !suites.is_empty() && reporter.reports.iter().all(ProblemReport::passed);
    reporter.finish(passed)?;
    ensure!(!suites.is_empty(), "there is nothing that can be tested; the rows above say why");
    ensure!(
        with_broken_helpers.is_empty(),
        "the helpers of {} cannot be used; the FAIL rows say why",
        with_broken_helpers.join(", ")
    );
    Ok(passed)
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
    let profile = Profile::checked_if(options.debug);
    let solvers = building::builder(workspace).solvers(&problems, profile)?;
    Ok(solvers.into_iter().map(Some).collect())
}

/// Prints each problem's report as soon as it is ready, or with `--json` all of them at the end.
#[derive(Debug)]
struct Reporter<'a> {
    options: &'a Options,
    reports: Vec<ProblemReport>,
}

impl Reporter<'_> {
    fn add(&mut self, report: ProblemReport) {
        if !self.options.json {
            text_report::print_problem(&report, self.options.verbosity());
        }
        self.reports.push(report);
    }

    fn finish(self, passed: bool) -> Result<()> {
        if self.options.json {
            let problems = self.reports.iter().map(ProblemJson::of).collect();
            return json::print(&ReportJson { passed, problems });
        }
        text_report::print_summary(&self.reports);
        Ok(())
    }
}
