//! Prints a problem's solutions as a table, with a count of cases for each verdict.

use console::style;
use xtask_runner::judging::Verdict;
use xtask_support::text;

use super::results::{TestedProblem, TestedSolution};
use crate::commands::excerpts::Verbosity;
use crate::commands::{output, text_report};

const USUAL_COLUMNS: [Verdict; 4] =
    [Verdict::Accepted, Verdict::WrongAnswer, Verdict::TimeLimit, Verdict::RuntimeError];
/// Each of these is shown only if some case has that verdict.
const RARE_COLUMNS: [Verdict; 4] =
    [Verdict::MemoryLimit, Verdict::OutputLimit, Verdict::Ran, Verdict::BrokenTest];

pub fn print(problem: &TestedProblem) {
    let result = if problem.is_as_expected() { style("ok").green() } else { style("FAIL").red() };
    let solution_count = text::count(problem.solutions.len(), "solution");
    let case_count = text::count(problem.case_count, "case");
    outln!("{:4} {}: {solution_count} on {case_count}", result.bold(), problem.name);

    print_table(&problem.solutions);
    for tested in &problem.solutions {
        if let Some(surprise) = &tested.surprise {
            let message = format!("{} {surprise}", tested.solution.name);
            text_report::print_row(style("FAIL").red().bold(), &message);
        }
    }
    for report in &problem.skipped {
        text_report::print_problem(report, Verbosity::Normal);
    }
}

fn print_table(solutions: &[TestedSolution]) {
    let columns = verdict_columns(solutions);
    let name_width = output::column_width(solutions.iter().map(|tested| &tested.solution.name));
    let is_scored = solutions.iter().any(|tested| tested.report.total().is_some());

    let heading = Row {
        name: "",
        counts: columns.iter().map(|verdict| verdict.code().to_owned()).collect(),
        time: "slowest".to_owned(),
        score: if is_scored { "score".to_owned() } else { String::new() },
    };
    heading.print(name_width);
    for tested in solutions {
        Row::of(tested, &columns).print(name_width);
    }
}

fn verdict_columns(solutions: &[TestedSolution]) -> Vec<Verdict> {
    let mut columns = USUAL_COLUMNS.to_vec();
    for verdict in RARE_COLUMNS {
        if solutions.iter().any(|tested| tested.report.count(verdict) > 0) {
            columns.push(verdict);
        }
    }
    columns
}

#[derive(Debug)]
struct Row<'a> {
    name: &'a str,
    /// A cell for each column of verdicts.
    counts: Vec<String>,
    time: String,
    score: String,
}

impl<'a> Row<'a> {
    fn of(tested: &'a TestedSolution, columns: &[Verdict]) -> Self {
        let report = &tested.report;
        let mut counts = Vec::new();
        for &verdict in columns {
            counts.push(match report.count(verdict) {
                0 => ".".to_owned(),
                count => count.to_string(),
            });
        }
        Self {
            name: &tested.solution.name,
            counts,
            time: text::milliseconds(report.slowest()),
            score: report.total().map(text_report::format_points).unwrap_or_default(),
        }
    }

    fn print(&self, name_width: usize) {
        let Self { name, counts, time, score } = self;
        let counts: String = counts.iter().map(|count| format!("{count:>5}")).collect();
        let line = format!("  {name:name_width$}{counts} {time:>9}  {score}");
        outln!("{}", line.trim_end());
    }
}
