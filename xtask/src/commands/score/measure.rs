//! Judges the solver on a problem's inputs, and collects the scores into a `Run`.

use std::collections::BTreeMap;
use std::process::Command;
use std::time::SystemTime;

use anyhow::{Result, bail, ensure};
use xtask_runner::build::Profile;
use xtask_runner::judging::{Built, Event, Jury, Solver, Verdict};
use xtask_runner::problem::{Case, MaxScore, Problem, Scope, Suite};
use xtask_runner::scores::{CaseScore, Run};
use xtask_runner::workspace::Workspace;
use xtask_support::{files, text};

use super::options::Options;
use super::outputs::OutputFolder;
use crate::commands::excerpts::ExcerptSize;
use crate::commands::report::{CaseReport, ProblemReport};
use crate::commands::{building, case_filter, output, parallel};

/// How many hex digits of its digest identify an input in the history.
const INPUT_DIGEST_LENGTH: usize = 16;

type ScoresByCase = BTreeMap<String, CaseScore>;

#[derive(Debug)]
pub struct Measurement {
    pub report: ProblemReport,
    /// `None` if not every case was judged, so that there is nothing to rate or keep.
    pub run: Option<Run>,
}

/// `scorer` is the digest of the helpers that give the scores.
pub fn measure(
    workspace: &Workspace,
    problem: &Problem,
    scorer: Option<String>,
    options: &Options,
) -> Result<Measurement> {
    let suite = select_cases(problem, &options.patterns)?;
    let output_folder = match &options.outputs {
        Some(folder) => Some(OutputFolder::new(folder, workspace)?),
        None => None,
    };
    ensure!(
        suite.cases.iter().any(|case| is_rated(case, problem)),
        "{} has no input to score: add NAME.in to {}",
        problem.name,
        text::display_path(&problem.fixtures)
    );

    // These are taken before the long work, during which the user may edit and commit.
    let time = humantime::format_rfc3339_seconds(SystemTime::now()).to_string();
    let commit = current_commit(problem);

    let built = building::builder(workspace).solvers(&[problem], Profile::Release)?.remove(0);
    let program = match built {
        Built::Program(program) => program,
        Built::CompileError(reason) => {
            let ruling = Verdict::CompileError.because(reason);
            let report = ProblemReport::untested(&problem.name, ruling);
            return Ok(Measurement { report, run: None });
        }
    };
    let jury = building::jury_for(workspace, problem, &suite.cases)?;
    jury.ensure_built()?;
    let solver = Solver { program: &program, is_submission: false, wants_backtrace: false };
    let (report, cases) = judge_suite(&jury, solver, &suite, output_folder.as_ref())?;

    let all_were_judged = report.count(Verdict::BrokenTest) == 0 && report.count(Verdict::Ran) == 0;
    let total = if let Some(scores) = &report.scores {
        scores.total.map(|total| total.earned)
    } else if !options.patterns.is_empty() && all_were_judged {
        // Groups need all of their cases, so the cases of `--case` are only added up.
        sum_of_scores(&cases, problem)
    } else {
        return Ok(Measurement { report, run: None });
    };
    let note = options.note.clone();
    let run = Run { number: 0, time, note, commit, checker: scorer, total, cases };
    Ok(Measurement { report, run: Some(run) })
}

fn select_cases(problem: &Problem, patterns: &[String]) -> Result<Suite> {
    if let Some(reason) = problem.why_not_judgeable() {
        bail!(reason);
    }
    let mut suite = problem.suite()?;
    suite.cases.retain(|case| case.scope == Scope::Judged);
    if !patterns.is_empty() {
        case_filter::ensure_each_matches(patterns, suite.cases.iter())?;
        case_filter::retain_matching(patterns, &mut suite);
    }
    Ok(suite)
}

/// Whether the case has a score of its own, and does not merely pass or fail.
fn is_rated(case: &Case, problem: &Problem) -> bool {
    !matches!(case.max_score(&problem.table), MaxScore::Nothing | MaxScore::PassOrFail)
}

fn judge_suite(
    jury: &Jury,
    solver: Solver,
    suite: &Suite,
    output_folder: Option<&OutputFolder>,
) -> Result<(ProblemReport, ScoresByCase)> {
    let problem = jury.problem;
    let progress = output::progress(suite.cases.len());
    let judged = parallel::judge_cases(jury, solver, &suite.cases, |event| {
        progress.inc(1);
        if let Some(folder) = output_folder
            && let Some(trial) = event.trial
        {
            folder.write(event.case, trial)?;
        }
        let score = case_score(&event, problem)?;
        Ok((CaseReport::of(event, solver, ExcerptSize::BRIEF), score))
    })?;

    let mut case_reports = Vec::new();
    let mut scores = ScoresByCase::new();
    for (case_report, score) in judged {
        if let Some(score) = score {
            scores.insert(case_report.name.clone(), score);
        }
        case_reports.push(case_report);
    }
    let mut report = ProblemReport::tested(&problem.name, case_reports, &suite.scheme);
    report.add_warnings(&problem.warnings);
    report.add_warnings(&suite.warnings);
    Ok((report, scores))
}

/// Returns `None` if the case is not rated, or if a fault of the tests kept it from being judged.
fn case_score(event: &Event, problem: &Problem) -> Result<Option<CaseScore>> {
    let Some(trial) = event.trial else {
        return Ok(None);
    };
    if event.ruling.verdict == Verdict::BrokenTest || !is_rated(event.case, problem) {
        return Ok(None);
    }
    let digest = files::sha256(&files::read(&trial.input)?);
    let score = if event.ruling.verdict.passes() { event.ruling.score } else { None };
    Ok(Some(CaseScore { input: digest[..INPUT_DIGEST_LENGTH].to_owned(), score }))
}

/// Returns `None` if a case has failed, unless the problem counts a failure as 0.
fn sum_of_scores(cases: &ScoresByCase, problem: &Problem) -> Option<f64> {
    let failure_score = if problem.table.scoring.failure_scores_zero() { Some(0.0) } else { None };
    cases.values().map(|case| case.score.or(failure_score)).sum()
}

/// The commit that is checked out, with `-dirty` if a tracked file has changed since.
fn current_commit(problem: &Problem) -> Option<String> {
    let mut git = Command::new("git");
    git.current_dir(problem.folder()).args(["describe", "--always", "--dirty", "--exclude=*"]);
    log::debug!("running {git:?}");
    let output = git.output().ok()?;
    if !output.status.success() {
        return None;
    }
    Some(String::from_utf8_lossy(&output.stdout).trim().to_owned())
}
