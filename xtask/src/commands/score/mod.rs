//! `xtask score`: a solver of an open-ended problem on all inputs, rated against the best so far.

mod json_report;
mod outputs;

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::process::Command;
use std::time::SystemTime;

use anyhow::{Context, Result, bail, ensure};
use rayon::prelude::*;
use xtask_runner::build::Profile;
use xtask_runner::judging::{Built, Event, Solver, Verdict};
use xtask_runner::problem::{Case, Catalog, MaxScore, Problem, Scope, case_matches};
use xtask_runner::scores::Run;
use xtask_runner::scores::{CaseScore, Duel, History, scorer_digest};
use xtask_runner::workspace::Workspace;
use xtask_support::{files, text};

use self::json_report::{print_history, print_run};
use self::outputs::Outputs;
use super::excerpts::Screen;
use super::report::{CaseReport, ProblemReport, print_line};
use super::{output, pick, shared};

/// How many of the cases that are furthest from their best are named.
const WORST_CASES: usize = 5;

/// Run a solver of an open-ended problem, rate it against the best so far, and keep the run
#[derive(clap::Args)]
#[command(after_help = "Example:\n  cargo xtask score ahc020 --note 'wider beam' --against 3")]
pub struct Options {
    /// [default: the one whose folder this is]
    problem: Option<String>,
    /// What to remember this run by
    #[arg(long, value_name = "TEXT", conflicts_with_all = ["list", "patterns", "no_keep"])]
    note: Option<String>,
    /// Compare case by case with the run that has this number or note
    #[arg(long, value_name = "RUN")]
    against: Option<String>,
    /// Run nothing, and rate the kept runs against today's bests
    #[arg(long)]
    list: bool,
    /// Only the cases whose name contains PATTERN, or matches it if it has * or ?; such a run is not kept
    #[arg(long = "case", value_name = "PATTERN", conflicts_with = "list")]
    patterns: Vec<String>,
    /// List each case's score and time
    #[arg(long, short, conflicts_with = "list")]
    verbose: bool,
    /// Do not keep the run, so that the bests stay as they are
    #[arg(long, conflicts_with = "list")]
    no_keep: bool,
    /// Write each case's output and stderr here, as CASE.out and CASE.err
    #[arg(long, value_name = "FOLDER", conflicts_with = "list")]
    outputs: Option<PathBuf>,
    /// How many cases run at once [default: one for each processor]
    #[arg(long, short, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// Report as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(workspace: &Workspace, options: &Options) -> Result<bool> {
    shared::use_jobs(options.jobs)?;
    let problem = &pick::one(&Catalog::of(workspace), options.problem.as_deref())?;
    shared::print_warnings(problem, &problem.warnings);
    let objective = problem.table.scoring.objective.with_context(|| {
        format!("{} needs objective = \"max\" or \"min\" in its judge table", problem.name)
    })?;
    let checker = scorer_digest(problem)?;
    let mut history = History::read(&problem.own_folder("scores"), objective, checker.clone())?;
    let rival = options.against.as_deref().map(|it| history.find(it)).transpose()?;
    if options.list {
        if options.json {
            print_history(&problem.name, &history, rival)?;
        } else {
            list(&history, rival);
        }
        return Ok(true);
    }

    ensure!(
        checker.is_some()
            || problem.table.scoring.points.is_some()
            || problem.table.scoring.has_scored_groups(),
        "{0} has nothing that gives a score; add a checker, {0}-check, or import the contest's tools",
        problem.name
    );
    let (report, mut run) = measure(workspace, problem, options)?;
    let is_whole = run.is_some();
    let is_trial = options.no_keep || !options.patterns.is_empty();
    // The result is printed even if it cannot be kept.
    let mut kept = Ok(());
    if let Some(run) = &mut run {
        run.checker = checker;
        if !is_trial {
            kept = history.keep(run);
        }
    }
    let duel =
        run.as_ref().zip(rival).map(|(run, rival)| Duel::of(run, &history.runs[rival], &history));
    if options.json {
        print_run(&report, run.as_ref(), &history, duel)?;
    } else {
        report.print(false);
        if let Some(run) = &run {
            if report.scores.is_none()
                && let Some(total) = run.total
            {
                outln!("  total {} on these cases", text::number(total));
            }
            if options.verbose {
                print_cases(&report, run, &history);
            }
            print_rating(run, &history);
        }
        duel.iter().for_each(|duel| outln!("  {duel}"));
    }
    kept.context("the run is not kept")?;
    if !is_whole {
        ensure!(!report.passed(), "the run is not kept, since not every case was judged");
        output::warning("the run is not kept, since not every case was judged");
    }
    Ok(report.passed())
}

/// Judges the solver. There is no run to keep if a fault of the tests leaves the total unknown.
fn measure(
    workspace: &Workspace,
    problem: &Problem,
    options: &Options,
) -> Result<(ProblemReport, Option<Run>)> {
    if let Some(reason) = problem.obstacle() {
        bail!(reason);
    }
    let mut suite = problem.suite()?;
    suite.cases.retain(|it| it.scope == Scope::Judged);
    for pattern in &options.patterns {
        ensure!(
            suite.cases.iter().any(|case| case_matches(pattern, case)),
            "no case matches {pattern:?}"
        );
    }
    if !options.patterns.is_empty() {
        suite
            .cases
            .retain(|case| options.patterns.iter().any(|pattern| case_matches(pattern, case)));
        suite.warnings.retain(|warning| !warning.is_not_run());
    }
    let outputs = options
        .outputs
        .as_deref()
        .map(|folder| Outputs::in_folder(folder, workspace))
        .transpose()?;
    let is_rated =
        |case: &Case| !matches!(case.worth(&problem.table), MaxScore::Nothing | MaxScore::Whole);
    ensure!(
        suite.cases.iter().any(is_rated),
        "{} has no input to score: add NAME.in to {}",
        problem.name,
        text::short(&problem.fixtures)
    );
    let (time, commit) = (humantime::format_rfc3339_seconds(SystemTime::now()), commit(problem));
    let program = match shared::builder(workspace).solvers(&[problem], Profile::Release)?.remove(0)
    {
        Built::Program(program) => program,
        Built::CompileError(reason) => {
            return Ok((
                ProblemReport::untested(&problem.name, Verdict::CompileError.because(reason)),
                None,
            ));
        }
    };
    let jury = shared::jury_for(workspace, problem, &suite.cases)?;
    jury.ensure_built()?;
    let solver = Solver { program: &program, is_submission: false, wants_backtrace: false };

    let progress = output::progress(suite.cases.len());
    let record = |event: Event| {
        progress.inc(1);
        if let (Some(outputs), Some(trial)) = (&outputs, event.trial) {
            outputs.write(event.case, trial)?;
        }
        let input = event
            .trial
            .filter(|_| is_rated(event.case))
            .map(|it| files::read(&it.input))
            .transpose()?;
        let score = event.ruling.score.filter(|_| event.ruling.verdict.passes());
        let entry = input.map(|it| {
            (
                event.case.name.clone(),
                CaseScore { input: files::sha256(&it)[..16].to_owned(), score },
            )
        });
        Ok((CaseReport::of(event, solver, Screen::BRIEF), entry))
    };
    let judged =
        suite.cases.par_iter().with_max_len(1).map(|it| jury.judge_case(solver, it, record));
    let (reports, entries): (Vec<_>, Vec<_>) = judged.collect::<Result<_>>()?;
    let mut report = ProblemReport::tested(&problem.name, reports, &suite.scheme);
    report.add_warnings(&problem.warnings);
    report.add_warnings(&suite.warnings);
    let cases: BTreeMap<String, CaseScore> = entries.into_iter().flatten().collect();
    let is_judged =
        [Verdict::BrokenTest, Verdict::Ran].iter().all(|&verdict| report.count(verdict) == 0);
    let total = match &report.scores {
        Some(scores) => scores.total.map(|total| total.earned),
        None if options.patterns.is_empty() || !is_judged => return Ok((report, None)),
        // Groups need all of their cases, so some cases are only added up.
        None => {
            let failure =
                if problem.table.scoring.failure_scores_zero() { Some(0.0) } else { None };
            cases.values().map(|entry| entry.score.or(failure)).sum()
        }
    };
    let note = options.note.clone();
    Ok((
        report,
        Some(Run { number: 0, time: time.to_string(), note, commit, checker: None, total, cases }),
    ))
}

/// The commit that is checked out, with `-dirty` if a tracked file has changed since.
fn commit(problem: &Problem) -> Option<String> {
    let mut git = Command::new("git");
    git.current_dir(problem.folder()).args(["describe", "--always", "--dirty", "--exclude=*"]);
    log::debug!("running {git:?}");
    let output = git.output().ok().filter(|it| it.status.success())?;
    Some(String::from_utf8_lossy(&output.stdout).trim().to_owned())
}

fn print_cases(report: &ProblemReport, run: &Run, history: &History) {
    let width =
        run.cases.keys().map(|name| name.chars().count()).max().unwrap_or(0).max("case".len());
    let print = |name: &str, score: &str, best: &str, relative: &str, time: &str| {
        outln!("  {name:width$} {score:>15} {best:>15} {relative:>8} {time:>9}");
    };
    print("case", "score", "best", "relative", "time");
    for case in &report.cases {
        let Some(entry) = run.cases.get(&case.name) else { continue };
        print(
            &case.name,
            &entry.score.map_or(case.ruling.verdict.code().to_owned(), text::number),
            &history.best(&entry.input).map_or("-".to_owned(), text::number),
            &format!("{:.2}%", history.percentage(entry)),
            &text::milliseconds(case.time()),
        );
    }
}

fn print_rating(run: &Run, history: &History) {
    let mean = history.relative(run).unwrap_or_default();
    match run.number_if_kept() {
        Some(number) => outln!("  run {number} has a mean of {mean:.2}% of the best so far"),
        None => outln!("  this run is not kept, and has a mean of {mean:.2}% of the best so far"),
    }
    let unrated = history.runs.iter().filter(|run| !history.is_rated(run)).count();
    if unrated > 0 {
        outln!(
            "  left out of the best: {} that another checker scored",
            text::count(unrated, "run")
        );
    }

    let mut cases = Vec::from_iter(
        run.cases.iter().map(|(name, entry)| (history.percentage(entry), name, entry)),
    );
    cases.retain(|&(percentage, ..)| percentage < 100.0);
    cases.sort_by(|(one, ..), (other, ..)| one.total_cmp(other));
    cases.sort_by_key(|(_, _, entry)| entry.score.is_some());
    for (percentage, name, entry) in cases.into_iter().take(WORST_CASES) {
        let standing = match (entry.score, history.best(&entry.input)) {
            (Some(score), Some(best)) => {
                format!(
                    "{percentage:.2}%, with {} where the best is {}",
                    text::number(score),
                    text::number(best)
                )
            }
            _ => "failed".to_owned(),
        };
        print_line("worst", &format!("{name}: {standing}"));
    }
}

fn list(history: &History, rival: Option<usize>) {
    outln!(
        "{:>4}  {:20}  {:>5}  {:>6}  {:>15}  {:>8}  {:13}  note",
        "run",
        "time",
        "cases",
        "failed",
        "total",
        "relative",
        "commit"
    );
    for run @ Run { number, time, note, commit, cases, .. } in &history.runs {
        let [commit, note] =
            [commit, note].map(|it| text::printable(it.as_deref().unwrap_or("-").as_bytes()));
        let count = cases.len();
        let failed = run.failures();
        let total = history.total(run).map_or("-".to_owned(), text::number);
        let relative = history.relative(run).map_or("-".to_owned(), |mean| format!("{mean:.2}%"));
        let remark = if history.is_rated(run) { "" } else { " (scored by another checker)" };
        outln!(
            "{number:4}  {time:20}  {count:5}  {failed:6}  {total:>15}  {relative:>8}  {commit:13}  {note}{remark}"
        );
        if let Some(duel) = Duel::with_kept_run(run, rival, history) {
            outln!("      {duel}");
        }
    }
}
