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

use crate::commands::excerpts::{self, ExcerptSize, Labels};
use crate::commands::report::{CaseReport, ProblemReport};
use crate::commands::text_report::format_points;
use crate::commands::{building, output};

pub const SUBMIT_ANYWAY: &str = "--no-test submits it untested";
const WRITE_ANYWAY: &str = "--no-test writes the bundle without running the cases";

/// Runs the cases. The first that fails is an error.
pub fn run(workspace: &Workspace, problem: &Problem, executable: &Path) -> Result<ProblemReport> {
    match run_cases(workspace, problem, executable) {
        Ok(report) => Ok(report),
        Err(Fault::System(error)) => Err(error),
        Err(Fault::Problem(error)) => bail!("{error:#}\n{WRITE_ANYWAY}"),
    }
}

/// Such as "3 cases passed".
pub fn summary(report: &ProblemReport) -> String {
    let mut parts = Vec::new();
    let accepted_count = report.count(Verdict::Accepted);
    if accepted_count > 0 {
        parts.push(format!("{} passed", text::count(accepted_count, "case")));
    }
    let unjudged_count = report.count(Verdict::Ran);
    if unjudged_count > 0 {
        parts.push(format!("{} run but not judged", text::count(unjudged_count, "case")));
    }
    if let Some(total) = report.total() {
        parts.push(format!("total {}", format_points(total)));
    }
    if parts.is_empty() { "no fixtures to run".to_owned() } else { parts.join(", ") }
}

/// Fails unless the cases give some reason to believe that the judge will take the solver.
pub fn ensure_worth_submitting(report: &ProblemReport, problem: &Problem) -> Result<()> {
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
    output::problem_warnings(problem, &suite.warnings);
    if let Some(obstacle) = problem.why_not_judgeable() {
        output::warning(&obstacle);
        suite.cases.clear();
    }
    suite.cases.retain(|case| matches!(case.scope, Scope::Judged | Scope::SelfTest));
    if suite.cases.is_empty() {
        return Ok(ProblemReport::tested(&problem.name, Vec::new(), &suite.scheme));
    }

    let jury = building::jury_for(workspace, problem, &suite.cases)?;
    let program = Program::at(executable);
    let solver = Solver { program: &program, is_submission: true, wants_backtrace: false };
    let passes = Passes::default();
    if let Some(failure) = first_failure(&jury, solver, &suite.cases, &passes)? {
        output::warn_of_unedited_interactor(problem)?;
        let comparison = compare_with_solver(workspace, &jury, &failure)?;
        let code = failure.ruling.verdict.code();
        let name = &failure.case.name;
        let detail = &failure.ruling.detail;
        let error = anyhow!("the bundle gets {code} on {name}: {detail}\n{comparison}");
        return Err(Fault::Problem(error));
    }
    Ok(ProblemReport::tested(&problem.name, passes.finish(), &suite.scheme))
}

#[derive(Debug)]
struct Failure<'a> {
    case: &'a Case,
    /// Its detail ends with excerpts of the case's texts.
    ruling: Ruling,
}

/// Judges the cases in parallel, and stops at the earliest that fails.
fn first_failure<'a>(
    jury: &Jury,
    solver: Solver,
    cases: &'a [Case],
    passes: &Passes,
) -> Result<Option<Failure<'a>>> {
    let judge = |case: &'a Case| {
        jury.judge_case(solver, case, |event| {
            if event.ruling.verdict.passes() {
                passes.record(event);
                return Ok(None);
            }
            Ok(Some(Failure { case, ruling: ruling_with_excerpts(event) }))
        })
    };
    // An error stops the search just as a failure does.
    let cases = cases.par_iter().with_max_len(1);
    cases.find_map_first(|case| judge(case).transpose()).transpose()
}

fn ruling_with_excerpts(event: Event) -> Ruling {
    let Some(trial) = event.trial else {
        return event.ruling;
    };
    event.ruling.and(excerpts::of_trial(trial, Labels::STANDARD, ExcerptSize::BRIEF))
}

/// Collects the cases that pass, from several threads.
#[derive(Debug, Default)]
struct Passes {
    reports: Mutex<Vec<CaseReport>>,
    /// What the bundle wrote to stderr, on the first case on which it did.
    stderr_example: OnceLock<String>,
}

impl Passes {
    fn record(&self, event: Event) {
        let name = &event.case.name;
        if let Some(trial) = event.trial
            && !trial.run.stderr.is_empty()
        {
            self.stderr_example.get_or_init(|| {
                let stderr = text::excerpt(&trial.run.stderr, 3).replace('\n', "\n    ");
                format!("on {name} it wrote:\n    {stderr}")
            });
        }
        let mut reports = self.reports.lock().unwrap_or_else(PoisonError::into_inner);
        reports.push(CaseReport::new(name, event.ruling));
    }

    /// Prints the first note and any warning about stderr, and returns the reports.
    fn finish(self) -> Vec<CaseReport> {
        let reports = self.reports.into_inner().unwrap_or_else(PoisonError::into_inner);
        if let Some(case) = reports.iter().find(|case| !case.ruling.detail.is_empty()) {
            errln!("note: {}: {}", case.name, case.ruling.detail);
        }
        if let Some(example) = self.stderr_example.get() {
            output::warning(&format!(
                "the bundle writes to stderr, which some judges count against it; {example}"
            ));
        }
        reports
    }
}

/// Says whether the solver as Cargo builds it fails the case too.
fn compare_with_solver(workspace: &Workspace, jury: &Jury, failure: &Failure) -> Result<String> {
    if failure.ruling.verdict == Verdict::BrokenTest {
        return Ok(
            "the unbundled solver fails it too, since the fault is in the case or a helper".into()
        );
    }
    let built = building::builder(workspace).solvers(&[jury.problem], Profile::Release)?.remove(0);
    let Built::Program(program) = built else {
        return Ok("the unbundled solver does not compile with its default features".into());
    };

    let solver = Solver { program: &program, is_submission: true, wants_backtrace: false };
    let verdict = jury.judge_case(solver, failure.case, |event| Ok(event.ruling.verdict))?;
    if verdict.passes() {
        return Ok(
            "the unbundled solver passes it, so look at the judge's cfgs, the features, or chance"
                .into(),
        );
    }
    let mut comparison = format!("the unbundled solver fails it too, with {}", verdict.code());
    if verdict == Verdict::WrongAnswer && jury.needs_answer(jury.table(failure.case)) {
        comparison += &format!(
            "\nif the problem has many right answers, add a checker with `xtask new {} --checker`",
            jury.problem.name
        );
    }
    Ok(comparison)
}
