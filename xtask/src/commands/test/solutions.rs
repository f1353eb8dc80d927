//! `xtask test --solutions`: a test of the cases, which must tell each solution for what it is.

use anyhow::{Result, ensure};
use console::style;
use rayon::prelude::*;
use serde::Serialize;
use xtask_runner::build::ProgramFolder;
use xtask_runner::judging::{Built, Event, Solver, Verdict};
use xtask_runner::problem::{Expectation, JudgeTable, Problem, Solution, Suite, Warning};
use xtask_runner::workspace::Workspace;
use xtask_support::text;

use super::options::Options;
use crate::commands::excerpts::Screen;
use crate::commands::json::{self, ProblemJson, ReportJson};
use crate::commands::output;
use crate::commands::report::{CaseReport, ProblemReport, out_of, print_line};
use crate::commands::shared::{builder, jury_for, print_warnings};

/// The columns of the table. One of the last four is shown only if it has an entry.
const COLUMNS: [Verdict; 8] = [
    Verdict::Accepted,
    Verdict::WrongAnswer,
    Verdict::TimeLimit,
    Verdict::RuntimeError,
    Verdict::MemoryLimit,
    Verdict::OutputLimit,
    Verdict::Ran,
    Verdict::BrokenTest,
];

struct TestedProblem<'a> {
    name: &'a str,
    rows: Vec<Row>,
    /// What lies among its solutions or cases, and was not run.
    skipped: Vec<ProblemReport>,
    is_as_expected: bool,
}

struct Row {
    solution: Solution,
    report: ProblemReport,
    /// How it has missed its expectation, if it has.
    surprise: Option<String>,
}

/// `left_out` has the problems that cannot be judged, and why.
pub fn run(
    workspace: &Workspace,
    suites: &[(&Problem, Suite)],
    left_out: &[(String, String)],
    options: &Options,
) -> Result<bool> {
    let mut tested = Vec::new();
    for (problem, suite) in suites {
        let (solutions, mut warnings) = problem.solutions();
        warnings.extend(suite.warnings.iter().cloned());
        let mut skipped = Vec::new();
        for warning in warnings {
            if let Warning::NotRun { name, reason } = warning {
                skipped.push(ProblemReport::untested(&name, Verdict::Skipped.because(reason)));
            }
        }
        if solutions.is_empty() {
            print_warnings(problem, &problem.solutions().1);
            let folder = text::short(&problem.own_folder("solutions"));
            ensure!(
                options.problems.is_empty(),
                "{folder} has no solution in ac/, wa/, tle/, re/ or rejected/"
            );
            continue;
        }
        ensure!(!suite.cases.is_empty(), "{} has no cases", problem.name);
        let rows = judge(workspace, problem, suite, solutions)?;
        let is_as_expected = rows.iter().all(|it| it.surprise.is_none());
        if !options.json {
            let verdict = if is_as_expected { style("ok").green() } else { style("FAIL").red() };
            let counts = [(rows.len(), "solution"), (suite.cases.len(), "case")]
                .map(|(number, noun)| text::count(number, noun));
            outln!("{:4} {}: {}", verdict.bold(), problem.name, counts.join(" on "));
            print_table(&rows);
            skipped.iter().for_each(|report| report.print(false));
        }
        tested.push(TestedProblem { name: &problem.name, rows, skipped, is_as_expected });
    }
    ensure!(
        !tested.is_empty(),
        "no problem has a solution in solutions/ac/, wa/, tle/, re/ or rejected/"
    );

    let passed = tested.iter().all(|problem| problem.is_as_expected);
    let mut skipped = Vec::new();
    for (name, reason) in left_out {
        skipped.push(ProblemReport::untested(name, Verdict::Skipped.because(reason)));
    }
    if options.json {
        print_json(&tested, &skipped, passed)?;
    } else {
        for report in &skipped {
            report.print(false);
        }
    }
    Ok(passed)
}

fn judge(
    workspace: &Workspace,
    problem: &Problem,
    suite: &Suite,
    solutions: Vec<Solution>,
) -> Result<Vec<Row>> {
    let jury = jury_for(workspace, problem, &suite.cases)?;
    jury.ensure_built()?;
    let builder = builder(workspace);
    let build = |Solution { name, program, .. }: &Solution| {
        let name = format!("{}-{}", problem.binary.name, name.replace('/', "-"));
        builder.foreign(program, &ProgramFolder::of(workspace, &problem.package, &name, "solution"))
    };
    let programs = solutions.par_iter().with_max_len(1).map(build).collect::<Result<Vec<_>>>()?;
    drop(builder);
    let row = |(solution, program): (Solution, Built)| {
        let name = &solution.name;
        let report = match program {
            Built::Program(program) => {
                let solver =
                    Solver { program: &program, is_submission: false, wants_backtrace: false };
                let progress = output::progress(suite.cases.len());
                let report = |event: Event| {
                    progress.inc(1);
                    Ok(CaseReport::of(event, solver, Screen::BRIEF))
                };
                let cases = suite.cases.par_iter().with_max_len(1);
                let reports = cases
                    .map(|case| jury.judge_case(solver, case, report))
                    .collect::<Result<_>>()?;
                ProblemReport::tested(name, reports, &suite.scheme)
            }
            Built::CompileError(reason) => {
                ProblemReport::untested(name, Verdict::CompileError.because(reason))
            }
        };
        Ok(Row { solution, report, surprise: None })
    };
    let mut rows: Vec<Row> = solutions.into_iter().zip(programs).map(row).collect::<Result<_>>()?;
    let right = rows.iter().filter(|it| it.solution.expectation == Expectation::Accepted);
    let rivals = Vec::from_iter(right.filter_map(|it| Some(it.report.total()?.earned)));
    for row in &mut rows {
        row.surprise = surprise(row.solution.expectation, &row.report, &problem.table, &rivals);
    }
    Ok(rows)
}

/// The folder of a failure. Later ones are the graver.
fn kind_of(verdict: Verdict) -> Option<Expectation> {
    match verdict {
        Verdict::WrongAnswer => Some(Expectation::WrongAnswer),
        Verdict::TimeLimit => Some(Expectation::TimeLimit),
        Verdict::RuntimeError | Verdict::MemoryLimit | Verdict::OutputLimit => {
            Some(Expectation::RuntimeError)
        }
        _ => None,
    }
}

/// How a solution has missed its expectation. Where scores have no top, `rivals`, the totals of the
/// right solutions, stand for full marks.
fn surprise(
    expected: Expectation,
    report: &ProblemReport,
    table: &JudgeTable,
    rivals: &[f64],
) -> Option<String> {
    let is_wanted = |kind| kind == expected || expected == Expectation::Rejected;
    let is_allowed = |kind| is_wanted(kind) || table.lenient_solutions && kind < expected;
    let failures = || report.cases.iter().filter(|it| !it.ruling.verdict.passes());
    let stray = failures().find(|it| !kind_of(it.ruling.verdict).is_some_and(is_allowed));
    let is_caught = failures().any(|it| kind_of(it.ruling.verdict).is_some_and(is_wanted));
    let shortfall = report.total().filter(|it| it.most.is_some_and(|most| it.earned < most));
    let is_beaten = report.total().is_some_and(|own| {
        let minimises = table.scoring.minimises();
        rivals.iter().any(|&it| if minimises { it < own.earned } else { it > own.earned })
    });
    match (expected, stray.or(failures().find(|_| !is_caught))) {
        _ if report.verdict() == Verdict::CompileError => Some("does not compile".to_owned()),
        (_, Some(case)) => {
            Some(format!("gets {} on {}: {}", case.ruling.verdict.code(), case.name, case.detail()))
        }
        (Expectation::Accepted, _) if report.count(Verdict::Accepted) == 0 => {
            Some("only ran, since nothing judges its output".to_owned())
        }
        (Expectation::Accepted, _) if table.partial_ac => None,
        (Expectation::Accepted, _) => shortfall.map(|it| format!("scores only {}", out_of(it))),
        (Expectation::Rejected, _) if shortfall.is_some() || is_beaten => None,
        _ => (!is_caught).then(|| "passes every case, so the cases are too weak".to_owned()),
    }
}

#[derive(Debug, Serialize)]
#[serde(untagged)]
enum TestedProblemJson<'a> {
    Judged { name: &'a str, passed: bool, solutions: Vec<SolutionJson<'a>> },
    LeftOut(ProblemJson<'a>),
}

#[derive(Debug, Serialize)]
#[serde(untagged)]
enum SolutionJson<'a> {
    Judged {
        #[serde(flatten)]
        report: ProblemJson<'a>,
        expected: &'static str,
        surprise: Option<&'a str>,
    },
    Skipped(ProblemJson<'a>),
}

fn print_json(tested: &[TestedProblem], left_out: &[ProblemReport], passed: bool) -> Result<()> {
    let mut problems = Vec::new();
    for problem in tested {
        let mut solutions = Vec::new();
        for row in &problem.rows {
            solutions.push(SolutionJson::Judged {
                report: ProblemJson::of(&row.report),
                expected: row.solution.expectation.folder(),
                surprise: row.surprise.as_deref(),
            });
        }
        for report in &problem.skipped {
            solutions.push(SolutionJson::Skipped(ProblemJson::of(report)));
        }
        problems.push(TestedProblemJson::Judged {
            name: problem.name,
            passed: problem.is_as_expected,
            solutions,
        });
    }
    for report in left_out {
        problems.push(TestedProblemJson::LeftOut(ProblemJson::of(report)));
    }
    json::print(&ReportJson { passed, problems })
}

fn print_table(rows: &[Row]) {
    let mut columns = COLUMNS.to_vec();
    columns.retain(|&it| {
        COLUMNS[..4].contains(&it) || rows.iter().any(|row| row.report.count(it) > 0)
    });
    let width = rows.iter().map(|it| it.solution.name.chars().count()).max().unwrap_or(0);
    let print =
        |name: &str, cell: &dyn Fn(Verdict) -> String, time: &str, score: Option<String>| {
            let cells = String::from_iter(columns.iter().map(|&it| format!("{:>5}", cell(it))));
            outln!(
                "{}",
                format!("  {name:width$}{cells} {time:>9}  {}", score.unwrap_or_default())
                    .trim_end()
            );
        };
    let is_scored = rows.iter().any(|it| it.report.total().is_some());
    print("", &|it| it.code().to_owned(), "slowest", is_scored.then(|| "score".to_owned()));
    for row in rows {
        let cell = |it| {
            Some(row.report.count(it))
                .filter(|&it| it > 0)
                .map_or(".".to_owned(), |it| it.to_string())
        };
        let time = text::milliseconds(row.report.slowest());
        print(&row.solution.name, &cell, &time, row.report.total().map(out_of));
    }
    for Row { solution, surprise, .. } in rows {
        if let Some(surprise) = surprise {
            print_line(style("FAIL").red().bold(), &format!("{} {surprise}", solution.name));
        }
    }
}
