//! What `xtask score` prints for people to read.

use xtask_runner::scores::{CaseScore, Duel, History, Run};
use xtask_support::text;

use super::options::Options;
use crate::commands::excerpts::Verbosity;
use crate::commands::report::ProblemReport;
use crate::commands::{output, text_report};

/// How many of the cases that are furthest from their best are named.
const MAX_WORST_CASES: usize = 5;
/// The cell of a value that is not known.
const UNKNOWN: &str = "-";

pub fn print_run(
    report: &ProblemReport,
    run: Option<&Run>,
    history: &History,
    duel: Option<Duel>,
    options: &Options,
) {
    text_report::print_problem(report, Verbosity::Normal);
    if let Some(run) = run {
        if report.scores.is_none()
            && let Some(total) = run.total
        {
            outln!("  total {} on these cases", text::score(total));
        }
        if options.verbose {
            print_cases(report, run, history);
        }
        print_rating(run, history);
        print_worst_cases(run, history);
    }
    if let Some(duel) = duel {
        outln!("  {duel}");
    }
}

fn print_cases(report: &ProblemReport, run: &Run, history: &History) {
    let width = output::column_width(run.cases.keys()).max("case".len());
    let print_row = |[name, score, best, relative, time]: [&str; 5]| {
        outln!("  {name:width$} {score:>15} {best:>15} {relative:>8} {time:>9}");
    };

    print_row(["case", "score", "best", "relative", "time"]);
    for case in &report.cases {
        let Some(result) = run.cases.get(&case.name) else {
            continue;
        };
        let score = match result.score {
            Some(score) => text::score(score),
            None => case.ruling.verdict.code().to_owned(),
        };
        let best = number_cell(history.best(&result.input));
        let relative = format!("{:.2}%", history.percentage(result));
        let time = text::milliseconds(case.cpu_time());
        print_row([&case.name, &score, &best, &relative, &time]);
    }
}

fn print_rating(run: &Run, history: &History) {
    let mean = history.mean_percentage(run).unwrap_or_default();
    match run.number_if_kept() {
        Some(number) => outln!("  run {number} has a mean of {mean:.2}% of the best so far"),
        None => outln!("  this run is not kept, and has a mean of {mean:.2}% of the best so far"),
    }
    let unrated_count = history.runs.iter().filter(|kept| !history.is_rated(kept)).count();
    if unrated_count > 0 {
        let runs = text::count(unrated_count, "run");
        outln!("  left out of the best: {runs} that another checker scored");
    }
}

/// Names the failed cases first, and then those that are furthest below their best.
fn print_worst_cases(run: &Run, history: &History) {
    #[derive(Debug)]
    struct RatedCase<'a> {
        name: &'a str,
        result: &'a CaseScore,
        percentage: f64,
    }

    let mut below_best = Vec::new();
    for (name, result) in &run.cases {
        let percentage = history.percentage(result);
        if percentage < 100.0 {
            below_best.push(RatedCase { name, result, percentage });
        }
    }
    below_best.sort_by(|one, other| one.percentage.total_cmp(&other.percentage));
    below_best.sort_by_key(|case| case.result.score.is_some());

    for RatedCase { name, result, percentage } in below_best.into_iter().take(MAX_WORST_CASES) {
        let comparison = match (result.score, history.best(&result.input)) {
            (Some(score), Some(best)) => {
                let score = text::score(score);
                let best = text::score(best);
                format!("{percentage:.2}%, with {score} where the best is {best}")
            }
            _ => "failed".to_owned(),
        };
        text_report::print_row("worst", &format!("{name}: {comparison}"));
    }
}

/// Lists the kept runs. `rival_index` is the run that the others are compared with.
pub fn print_history(history: &History, rival_index: Option<usize>) {
    print_history_row(["run", "time", "cases", "failed", "total", "relative", "commit", "note"]);
    for run in &history.runs {
        let relative = match history.mean_percentage(run) {
            Some(mean) => format!("{mean:.2}%"),
            None => UNKNOWN.to_owned(),
        };
        let mut note = text_cell(run.note.as_deref());
        if !history.is_rated(run) {
            note += " (scored by another checker)";
        }
        print_history_row([
            &run.number.to_string(),
            &run.time,
            &run.cases.len().to_string(),
            &run.failures().to_string(),
            &number_cell(history.total(run)),
            &relative,
            &text_cell(run.commit.as_deref()),
            &note,
        ]);
        if let Some(duel) = Duel::with_kept_run(run, rival_index, history) {
            outln!("      {duel}");
        }
    }
}

fn print_history_row([run, time, cases, failed, total, relative, commit, note]: [&str; 8]) {
    outln!(
        "{run:>4}  {time:20}  {cases:>5}  {failed:>6}  {total:>15}  {relative:>8}  {commit:13}  {note}"
    );
}

fn number_cell(number: Option<f64>) -> String {
    number.map_or(UNKNOWN.to_owned(), text::score)
}

fn text_cell(text: Option<&str>) -> String {
    text::printable(text.unwrap_or(UNKNOWN).as_bytes())
}
