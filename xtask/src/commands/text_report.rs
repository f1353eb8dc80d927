//! Prints the results of judging for people to read.

use std::fmt::Display;

use xtask_runner::judging::Verdict;
use xtask_runner::problem::{GroupScore, Points, Scores};
use xtask_support::text;

use super::excerpts::{ExcerptSize, Labels, Verbosity};
use super::failing_test;
use super::output::{self, styled};
use super::report::{CaseReport, ProblemReport};

/// Failures past this many are shown without their texts.
const MAX_FAILURES_WITH_EXCERPTS: usize = 3;
/// Failures past this many are only named.
const MAX_EXPLAINED_FAILURES: usize = 8;
const MAX_NOTES: usize = 8;
/// How many failures the last line names.
const MAX_NAMES_IN_SUMMARY: usize = 8;

/// Prints the problem's line, and below it the failures, notes and scores.
pub fn print_problem(report: &ProblemReport, verbosity: Verbosity) {
    let heading = format!("{:4} {}", styled(report.verdict()), report.name);
    if let Some(obstacle) = &report.obstacle {
        outln!("{heading}: {}", obstacle.detail);
        return;
    }

    let cases = CasesByResult::of(report);
    outln!("{heading}: {}", statistics(report, &cases));
    if verbosity == Verbosity::Verbose {
        print_usage_table(&report.cases);
    }
    print_explanations(&cases.failed, verbosity);
    print_notes(&cases.passed, verbosity);
    if verbosity == Verbosity::Verbose {
        print_remarks_and_stderr(&cases.passed);
    }
    print_unjudged(&cases);
    print_explanations(&cases.skipped, verbosity);
    if let Some(scores) = &report.scores {
        print_scores(scores);
    }
}

/// Names what failed in a last line, since the verdicts may have scrolled away.
pub fn print_summary(reports: &[ProblemReport]) {
    let failed: Vec<&ProblemReport> = reports.iter().filter(|report| !report.passed()).collect();
    if failed.is_empty() {
        return;
    }
    let cases_per_problem = (MAX_NAMES_IN_SUMMARY / failed.len()).max(1);
    let problems: Vec<String> =
        failed.iter().map(|report| name_failures(report, cases_per_problem)).collect();
    output::lift_row_limit();
    outln!("failed: {}", join_first(&problems, MAX_NAMES_IN_SUMMARY, "; "));
}

/// Prints a row below a problem's line. Further lines of `text` are aligned with its first.
pub fn print_row(label: impl Display, text: &str) {
    outln!("  {label:4} {}", text.replace('\n', "\n       "));
}

/// Such as `30 of 100`, or only `30` if there is no maximum.
pub fn format_points(points: Points) -> String {
    let earned = text::score(points.earned);
    match points.most {
        Some(maximum) => format!("{earned} of {}", text::score(maximum)),
        None => earned,
    }
}

#[derive(Debug, Default)]
struct CasesByResult<'a> {
    passed: Vec<&'a CaseReport>,
    failed: Vec<&'a CaseReport>,
    skipped: Vec<&'a CaseReport>,
}

impl<'a> CasesByResult<'a> {
    fn of(report: &'a ProblemReport) -> Self {
        let mut cases = Self::default();
        for case in &report.cases {
            if case.is_skipped() {
                cases.skipped.push(case);
            } else if case.passed() {
                cases.passed.push(case);
            } else {
                cases.failed.push(case);
            }
        }
        cases
    }

    fn run_count(&self) -> usize {
        self.passed.len() + self.failed.len()
    }
}

/// Such as `1 of 3 cases failed, slowest 2 ms, peak 2.0 MiB`.
fn statistics(report: &ProblemReport, cases: &CasesByResult) -> String {
    let run_count = text::count(cases.run_count(), "case");
    let tally = if !cases.failed.is_empty() {
        format!("{} of {run_count} failed", cases.failed.len())
    } else if !cases.skipped.is_empty() {
        format!("{run_count} passed and {} not run", cases.skipped.len())
    } else {
        run_count
    };
    let slowest = text::milliseconds(report.slowest());
    let run_cases = cases.passed.iter().chain(&cases.failed);
    let peak = text::mebibytes(run_cases.filter_map(|case| case.memory()).max());

    let mut line = format!("{tally}, slowest {slowest}, peak {peak}");
    if report.snapshots_written > 0 {
        line += &format!(", {} written", text::count(report.snapshots_written, "snapshot"));
    }
    line
}

fn print_usage_table(cases: &[CaseReport]) {
    let width = output::column_width(cases.iter().map(|case| &case.name));
    for case in cases {
        let name = &case.name;
        let time = text::milliseconds(case.cpu_time());
        let memory = text::mebibytes(case.memory());
        print_row(styled(case.ruling.verdict), &format!("{name:width$} {time:>8} {memory:>10}"));
    }
}

/// Prints why each case has failed or was skipped. Later cases get less room.
fn print_explanations(cases: &[&CaseReport], verbosity: Verbosity) {
    let explained_count = cases.len().min(verbosity.limit(MAX_EXPLAINED_FAILURES));
    let (explained, only_named) = cases.split_at(explained_count);

    let mut excerpts_left = verbosity.limit(MAX_FAILURES_WITH_EXCERPTS);
    for case in explained {
        let mut explanation = match &case.excerpts {
            Some(excerpts) if excerpts_left > 0 => {
                excerpts_left -= 1;
                detail_with_excerpts(case, excerpts, verbosity)
            }
            _ => case.detail(),
        };
        if let Some(test) = &case.failing_test {
            explanation = format!("{}\n{explanation}", failing_test::heading(test));
        }
        print_case_row(case, &explanation);
    }

    if !only_named.is_empty() {
        let names: Vec<String> = only_named
            .iter()
            .map(|case| format!("{} ({})", case.name, case.ruling.verdict.code()))
            .collect();
        outln!("  and {} more: {}", names.len(), text::clip(&names.join(", "), 800));
    }
}

/// If the failing test is known, its texts take the place of the whole case's `excerpts`.
fn detail_with_excerpts(case: &CaseReport, excerpts: &str, verbosity: Verbosity) -> String {
    let detail = &case.ruling.detail;
    let Some(test) = &case.failing_test else {
        return format!("{detail}\n{excerpts}");
    };
    let size = ExcerptSize::BRIEF.unless_verbose(verbosity);
    format!("{detail}\n{}", failing_test::texts(test, Labels::STANDARD, size))
}

/// Prints what there is to say of cases that passed. Cases with the same note share a row.
fn print_notes(passed: &[&CaseReport], verbosity: Verbosity) {
    #[derive(Debug)]
    struct Note<'a> {
        text: &'a str,
        first_case: &'a str,
        other_count: usize,
    }

    let mut notes: Vec<Note> = Vec::new();
    for case in passed {
        let text = case.ruling.detail.as_str();
        if text.is_empty() {
            continue;
        }
        match notes.iter_mut().find(|note| note.text == text) {
            Some(note) => note.other_count += 1,
            None => notes.push(Note { text, first_case: &case.name, other_count: 0 }),
        }
    }
    for note in notes.iter().take(verbosity.limit(MAX_NOTES)) {
        let and_more = text::and_more(note.other_count);
        print_row("note", &format!("{}{and_more}: {}", note.first_case, note.text));
    }
}

/// Prints the checker's remark and the solver's stderr for each case that has either.
fn print_remarks_and_stderr(passed: &[&CaseReport]) {
    for case in passed {
        match (&case.ruling.remark, &case.excerpts) {
            (Some(remark), Some(stderr)) => print_case_row(case, &format!("{remark}\n{stderr}")),
            (Some(text), None) | (None, Some(text)) => print_case_row(case, text),
            (None, None) => {}
        }
    }
}

/// Names the cases that only ran. If all did, the problem's verdict has said so already.
fn print_unjudged(cases: &CasesByResult) {
    let unjudged: Vec<_> =
        cases.passed.iter().filter(|case| case.ruling.verdict == Verdict::Ran).collect();
    if unjudged.is_empty() || unjudged.len() == cases.run_count() {
        return;
    }
    let and_more = text::and_more(unjudged.len() - 1);
    print_row(styled(Verdict::Ran), &format!("{}{and_more}: not judged", unjudged[0].name));
}

fn print_case_row(case: &CaseReport, text: &str) {
    print_row(styled(case.ruling.verdict), &format!("{}: {text}", case.name));
}

fn print_scores(scores: &Scores) {
    let width = output::column_width(scores.groups.iter().map(|group| &group.name));
    for group in &scores.groups {
        outln!("  group {:width$}  {}", group.name, group_result(group));
    }
    match scores.total {
        Some(total) => outln!("  total {}", format_points(total)),
        None if scores.groups.is_empty() => outln!("  no total, since a case failed"),
        None => {}
    }
}

/// Such as `passed`, or `0 of 30, since it needs small`.
fn group_result(group: &GroupScore) -> String {
    let result = match group.points {
        Some(points) => format_points(points),
        None if group.is_whole && group.lacks.is_none() => "passed".to_owned(),
        None => "failed".to_owned(),
    };
    match &group.lacks {
        Some(needed_group) => format!("{result}, since it needs {needed_group}"),
        None => result,
    }
}

/// Such as `gosu on sample-1 (WA), big (TLE)`, or `gosu (CE)`.
fn name_failures(report: &ProblemReport, max_cases: usize) -> String {
    if let Some(obstacle) = &report.obstacle {
        return name_with_verdict(&report.name, obstacle.verdict);
    }
    let cases: Vec<String> =
        report.failures().map(|case| name_with_verdict(&case.name, case.ruling.verdict)).collect();
    format!("{} on {}", report.name, join_first(&cases, max_cases, ", "))
}

fn name_with_verdict(name: &str, verdict: Verdict) -> String {
    format!("{} ({})", text::clip(name, 40), styled(verdict))
}

/// Joins the first `max_count` items, and says how many more there are.
fn join_first(items: &[String], max_count: usize, separator: &str) -> String {
    let (shown, others) = items.split_at(max_count.min(items.len()));
    shown.join(separator) + &text::and_more(others.len())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn points_show_their_maximum_if_there_is_one() {
        assert_eq!(format_points(Points { earned: 30.0, most: Some(100.0) }), "30 of 100");
        assert_eq!(format_points(Points { earned: 2.5, most: None }), "2.5");
    }

    #[test]
    fn a_long_list_ends_with_a_count() {
        let names = ["a", "b", "c"].map(str::to_owned);
        assert_eq!(join_first(&names, 3, ", "), "a, b, c");
        assert_eq!(join_first(&names, 2, ", "), "a, b and 1 more");
    }
}
