//! `xtask test --solutions`: tests the cases. Each program in `solutions/` must get the verdict
//! that its folder names, such as WA for one in `wa/`.

mod expectation;
mod json_report;
mod results;
mod table;

use anyhow::{Result, ensure};
use rayon::prelude::*;
use xtask_runner::build::ProgramFolder;
use xtask_runner::judging::{Built, Jury, Solver, Verdict};
use xtask_runner::problem::{Problem, Solution, Suite, Warning};
use xtask_runner::workspace::Workspace;
use xtask_support::text;

use self::results::{TestedProblem, TestedSolution};
use super::options::Options;
use super::selection::Selection;
use crate::commands::excerpts::{ExcerptSize, Verbosity};
use crate::commands::report::{CaseReport, ProblemReport};
use crate::commands::{building, output, parallel, text_report};

/// Returns whether every solution did as expected.
pub fn run(workspace: &Workspace, selection: Selection, options: &Options) -> Result<bool> {
    let mut tested_problems = Vec::new();
    for (problem, suite) in &selection.suites {
        let Some(tested) = test_problem(workspace, problem, suite, options)? else {
            continue;
        };
        if !options.json {
            table::print(&tested);
        }
        tested_problems.push(tested);
    }
    ensure!(
        !tested_problems.is_empty(),
        "no problem has a solution in solutions/ac/, wa/, tle/, re/ or rejected/"
    );

    let passed = tested_problems.iter().all(TestedProblem::is_as_expected);
    if options.json {
        json_report::print(&tested_problems, &selection.left_out, passed)?;
    } else {
        for report in &selection.left_out {
            text_report::print_problem(report, Verbosity::Normal);
        }
    }
    Ok(passed)
}

/// Returns `None` if the problem has no solutions. That is an error if problems were named.
fn test_problem<'a>(
    workspace: &Workspace,
    problem: &'a Problem,
    suite: &Suite,
    options: &Options,
) -> Result<Option<TestedProblem<'a>>> {
    let (solutions, warnings) = problem.solutions();
    if solutions.is_empty() {
        output::problem_warnings(problem, &warnings);
        let folder = text::display_path(&problem.own_folder("solutions"));
        ensure!(
            options.problems.is_empty(),
            "{folder} has no solution in ac/, wa/, tle/, re/ or rejected/"
        );
        return Ok(None);
    }
    ensure!(!suite.cases.is_empty(), "{} has no cases; add one with `xtask case`", problem.name);

    let mut skipped = Vec::new();
    for warning in warnings.iter().chain(&suite.warnings) {
        if let Warning::NotRun { name, reason } = warning {
            skipped.push(ProblemReport::untested(name, Verdict::Skipped.because(reason)));
        }
    }
    let solutions = test_solutions(workspace, problem, suite, solutions)?;
    let case_count = suite.cases.len();
    Ok(Some(TestedProblem { name: &problem.name, case_count, solutions, skipped }))
}

fn test_solutions(
    workspace: &Workspace,
    problem: &Problem,
    suite: &Suite,
    solutions: Vec<Solution>,
) -> Result<Vec<TestedSolution>> {
    let jury = building::jury_for(workspace, problem, &suite.cases)?;
    jury.ensure_built()?;
    let programs = build_solutions(workspace, problem, &solutions)?;

    let mut tested = Vec::new();
    for (solution, built) in solutions.into_iter().zip(programs) {
        let report = judge_solution(&jury, &solution.name, built, suite)?;
        tested.push(TestedSolution { solution, report, surprise: None });
    }
    expectation::record_surprises(&mut tested, &problem.table);
    Ok(tested)
}

fn build_solutions(
    workspace: &Workspace,
    problem: &Problem,
    solutions: &[Solution],
) -> Result<Vec<Built>> {
    let builder = building::builder(workspace);
    let build = |solution: &Solution| {
        let name = format!("{}-{}", problem.binary.name, solution.name.replace('/', "-"));
        let folder = ProgramFolder::of(workspace, &problem.package, &name, "solution");
        builder.foreign(&solution.program, &folder)
    };
    solutions.par_iter().with_max_len(1).map(build).collect()
}

fn judge_solution(jury: &Jury, name: &str, built: Built, suite: &Suite) -> Result<ProblemReport> {
    let program = match built {
        Built::Program(program) => program,
        Built::CompileError(reason) => {
            return Ok(ProblemReport::untested(name, Verdict::CompileError.because(reason)));
        }
    };
    let solver = Solver { program: &program, is_submission: false, wants_backtrace: false };
    let progress = output::progress(suite.cases.len());
    let cases = parallel::judge_cases(jury, solver, &suite.cases, |event| {
        progress.inc(1);
        Ok(CaseReport::of(event, solver, ExcerptSize::BRIEF))
    })?;
    Ok(ProblemReport::tested(name, cases, &suite.scheme))
}
