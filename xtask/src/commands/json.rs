//! The report that `--json` prints. Users' scripts read it, so the names of its fields are fixed.

use std::time::Duration;

use anyhow::Result;
use serde::{Serialize, Serializer};
use xtask_runner::isolation::FailingTest;
use xtask_runner::problem::{GroupScore, Points};
use xtask_support::text;

use super::report::{CaseReport, ProblemReport};

/// Prints a report with the keys of each object in alphabetical order.
pub fn print(report: &impl Serialize) -> Result<()> {
    outln!("{:#}", serde_json::to_value(report)?);
    Ok(())
}

/// The whole report. `P` is a `ProblemJson`, or that with what a command adds to it.
#[derive(Debug, Serialize)]
pub struct ReportJson<P> {
    pub passed: bool,
    pub problems: Vec<P>,
}

#[derive(Debug, Serialize)]
pub struct ProblemJson<'a> {
    name: &'a str,
    verdict: &'static str,
    /// Why no case could run.
    detail: Option<&'a str>,
    cases: Vec<CaseJson<'a>>,
    #[serde(skip_serializing_if = "<[String]>::is_empty")]
    unsettled: &'a [String],
    #[serde(flatten)]
    pub score: Option<ScoreField>,
    #[serde(skip_serializing_if = "Option::is_none")]
    groups: Option<Vec<GroupJson<'a>>>,
}

#[derive(Debug, Serialize)]
struct CaseJson<'a> {
    name: &'a str,
    verdict: &'static str,
    /// Why it has failed, or was not run.
    detail: Option<String>,
    /// What there is to say of a case that has passed.
    note: Option<&'a str>,
    dialogue: Option<&'a str>,
    cpu_ms: Option<f64>,
    wall_ms: Option<f64>,
    memory_bytes: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    test: Option<FailingTestJson>,
    #[serde(flatten)]
    score: Option<ScoreField>,
}

#[derive(Debug, Serialize)]
struct GroupJson<'a> {
    name: &'a str,
    score: Option<Rounded>,
    passed: bool,
}

#[derive(Debug, Serialize)]
struct FailingTestJson {
    number: usize,
    total: usize,
    lines: [usize; 2],
    passes_alone: bool,
    fails_with: Option<NeighboursJson>,
}

/// The consecutive tests that fail together, though the last of them passes alone.
#[derive(Debug, Serialize)]
struct NeighboursJson {
    first: usize,
    lines: [usize; 2],
}

/// The field `score`. Only what is scored has it, and it is null if the score is not known.
#[derive(Debug, Serialize)]
pub struct ScoreField {
    pub score: Option<Rounded>,
}

/// A number that is written as the text report prints it, so that a whole one has no fraction.
#[derive(Clone, Copy, Debug)]
pub struct Rounded(pub f64);

impl Serialize for Rounded {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let number: Option<serde_json::Number> = text::score(self.0).parse().ok();
        number.serialize(serializer)
    }
}

impl<'a> ProblemJson<'a> {
    pub fn of(report: &'a ProblemReport) -> Self {
        let mut json = Self {
            name: &report.name,
            verdict: report.verdict().code(),
            detail: report.obstacle.as_ref().map(|ruling| ruling.detail.as_str()),
            cases: report.cases.iter().map(|case| CaseJson::of(case, report)).collect(),
            unsettled: &report.unsettled,
            score: None,
            groups: None,
        };
        if let Some(scores) = &report.scores {
            json.score = Some(ScoreField { score: earned(scores.total) });
            json.groups = Some(scores.groups.iter().map(GroupJson::of).collect());
        }
        json
    }
}

impl<'a> CaseJson<'a> {
    fn of(case: &'a CaseReport, problem: &ProblemReport) -> Self {
        let mut json = Self {
            name: &case.name,
            verdict: case.ruling.verdict.code(),
            detail: None,
            note: None,
            dialogue: case.dialogue.as_deref(),
            cpu_ms: case.cpu_time().map(milliseconds),
            wall_ms: case.usage.map(|usage| milliseconds(usage.wall)),
            memory_bytes: case.memory(),
            test: case.failing_test.as_ref().map(FailingTestJson::of),
            score: None,
        };
        if !case.passed() || case.is_skipped() {
            json.detail = Some(case.detail());
        } else if !case.ruling.detail.is_empty() {
            json.note = Some(&case.ruling.detail);
        }
        if problem.total().is_some() || case.ruling.score.is_some() {
            let mut score = case.ruling.score;
            if score.is_none() && !case.passed() {
                score = Some(0.0);
            }
            json.score = Some(ScoreField { score: score.map(Rounded) });
        }
        json
    }
}

impl<'a> GroupJson<'a> {
    fn of(group: &'a GroupScore) -> Self {
        Self {
            name: &group.name,
            score: earned(group.points),
            passed: group.is_whole && group.lacks.is_none(),
        }
    }
}

impl FailingTestJson {
    fn of(test: &FailingTest) -> Self {
        let fails_with = test.together.as_ref().map(|tests| NeighboursJson {
            first: test.number + 1 - tests.count,
            lines: tests.lines,
        });
        Self {
            number: test.number,
            total: test.total,
            lines: test.alone.lines,
            passes_alone: fails_with.is_some(),
            fails_with,
        }
    }
}

fn earned(points: Option<Points>) -> Option<Rounded> {
    points.map(|points| Rounded(points.earned))
}

fn milliseconds(time: Duration) -> f64 {
    time.as_micros() as f64 / 1000.0
}
