//! What `xtask score --json` prints.

use anyhow::Result;
use serde::Serialize;
use xtask_runner::scores::{Duel, History, Run};

use crate::commands::json::{self, ProblemJson, ReportJson, Rounded, ScoreField};
use crate::commands::report::ProblemReport;

#[derive(Debug, Serialize)]
struct RatedProblemJson<'a> {
    #[serde(flatten)]
    report: ProblemJson<'a>,
    /// The run's number, if it is kept.
    run: Option<u32>,
    relative: Option<Rounded>,
    against: Option<Duel>,
}

#[derive(Debug, Serialize)]
struct ListJson<'a> {
    problems: [HistoryJson<'a>; 1],
}

#[derive(Debug, Serialize)]
struct HistoryJson<'a> {
    name: &'a str,
    runs: Vec<RunJson<'a>>,
}

#[derive(Debug, Serialize)]
struct RunJson<'a> {
    run: u32,
    time: &'a str,
    note: Option<&'a str>,
    commit: Option<&'a str>,
    score: Option<Rounded>,
    relative: Option<Rounded>,
    cases: usize,
    failed: usize,
    against: Option<Duel>,
}

pub fn print_run(
    report: &ProblemReport,
    run: Option<&Run>,
    history: &History,
    duel: Option<Duel>,
) -> Result<()> {
    let mut problem = RatedProblemJson {
        report: ProblemJson::of(report),
        run: None,
        relative: None,
        against: duel,
    };
    if let Some(run) = run {
        problem.report.score = Some(ScoreField { score: run.total.map(Rounded) });
        problem.run = run.number_if_kept();
        problem.relative = history.mean_percentage(run).map(Rounded);
    }
    json::print(&ReportJson { passed: report.passed(), problems: vec![problem] })
}

/// `rival_index` is the run that the others are compared with.
pub fn print_history(name: &str, history: &History, rival_index: Option<usize>) -> Result<()> {
    let mut runs = Vec::new();
    for run in &history.runs {
        runs.push(RunJson {
            run: run.number,
            time: &run.time,
            note: run.note.as_deref(),
            commit: run.commit.as_deref(),
            score: history.total(run).map(Rounded),
            relative: history.mean_percentage(run).map(Rounded),
            cases: run.cases.len(),
            failed: run.failures(),
            against: Duel::with_kept_run(run, rival_index, history),
        });
    }
    json::print(&ListJson { problems: [HistoryJson { name, runs }] })
}
