//! What `xtask test --solutions --json` prints.

use anyhow::Result;
use serde::Serialize;

use super::results::TestedProblem;
use crate::commands::json::{self, ProblemJson, ReportJson};
use crate::commands::report::ProblemReport;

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

pub fn print(
    tested_problems: &[TestedProblem],
    left_out: &[ProblemReport],
    passed: bool,
) -> Result<()> {
    let mut problems = Vec::new();
    for problem in tested_problems {
        let mut solutions = Vec::new();
        for tested in &problem.solutions {
            solutions.push(SolutionJson::Judged {
                report: ProblemJson::of(&tested.report),
                expected: tested.solution.expectation.folder(),
                surprise: tested.surprise.as_deref(),
            });
        }
        for report in &problem.skipped {
            solutions.push(SolutionJson::Skipped(ProblemJson::of(report)));
        }
        problems.push(TestedProblemJson::Judged {
            name: problem.name,
            passed: problem.is_as_expected(),
            solutions,
        });
    }
    for report in left_out {
        problems.push(TestedProblemJson::LeftOut(ProblemJson::of(report)));
    }
    json::print(&ReportJson { passed, problems })
}
