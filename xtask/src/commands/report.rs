//! The results of judging a problem, and how they are printed for people.

use std::time::Duration;

use xtask_runner::isolation::FailingTest;
use xtask_runner::judging::{Event, Ruling, Solver, Verdict};
use xtask_runner::problem::{GroupScore, Mark, Points, Scheme, Scores, Warning};
use xtask_runner::process::{Ending, Usage};
use xtask_support::text;

use super::excerpts::{self, Screen};
use super::shared::styled;
use super::{failing_test, output};

/// Failures past this many are shown without their texts.
const WITH_EXCERPTS: usize = 3;
/// Failures past this many are only named.
const EXPLAINED: usize = 8;
/// How many failures the last line names.
const SUMMED_UP: usize = 8;

pub struct CaseReport {
    pub name: String,
    pub ruling: Ruling,
    pub usage: Option<Usage>,
    /// The input, answer and output of a failure, or the stderr of a pass under `--verbose`.
    excerpts: Option<String>,
    pub dialogue: Option<String>,
    /// The first lines of stderr, if the solver did not exit normally.
    last_words: String,
    pub failing_test: Option<FailingTest>,
}

pub struct ProblemReport {
    pub name: String,
    /// Why no case could run.
    pub obstacle: Option<Ruling>,
    pub cases: Vec<CaseReport>,
    pub scores: Option<Scores>,
    /// What its import has left out.
    pub unsettled: Vec<String>,
    pub snapshots_written: usize,
}

impl CaseReport {
    pub fn new(name: &str, ruling: Ruling) -> Self {
        Self {
            name: name.to_owned(),
            ruling,
            usage: None,
            excerpts: None,
            dialogue: None,
            last_words: String::new(),
            failing_test: None,
        }
    }

    pub fn of(Event { case, ruling, trial }: Event, solver: Solver, screen: Screen) -> Self {
        let mut report = Self::new(&case.name, ruling);
        let Some(trial) = trial else { return report };
        report.usage = Some(trial.run.usage);
        if report.ruling.verdict.passes() {
            if solver.is_submission && !trial.run.stderr.is_empty() {
                report.ruling = report.ruling.and("the submission writes to stderr");
            }
            if screen.is_verbose() {
                report.excerpts = excerpts::of_stderr(&trial.run.stderr, screen);
            }
        } else if report.ruling.verdict != Verdict::Snapshot {
            report.excerpts = Some(excerpts::of(trial, ["expected", "output"], screen));
            report.dialogue = excerpts::dialogue(trial);
            if trial.run.ending != Ending::Exited(0) {
                report.last_words = text::excerpt(&trial.run.stderr, 6);
            }
        }
        report
    }

    pub fn passed(&self) -> bool {
        self.ruling.verdict.passes()
    }

    pub fn is_skipped(&self) -> bool {
        self.ruling.verdict == Verdict::Skipped
    }

    /// `None` if the solver's answer was not judged.
    fn mark(&self) -> Option<(&str, Mark)> {
        let Ruling { verdict, score, .. } = self.ruling;
        let is_right = matches!(verdict, Verdict::Accepted | Verdict::Snapshot);
        let mark = Mark { is_right, score: score.unwrap_or(0.0) };
        (!matches!(verdict, Verdict::Ran | Verdict::Skipped | Verdict::BrokenTest))
            .then_some((&self.name, mark))
    }

    pub fn time(&self) -> Option<Duration> {
        self.usage?.cpu
    }

    pub fn detail(&self) -> String {
        self.ruling.clone().and(&self.last_words).detail
    }
}

impl ProblemReport {
    pub fn untested(name: &str, obstacle: Ruling) -> Self {
        Self { obstacle: Some(obstacle), ..Self::tested(name, Vec::new(), &Scheme::default()) }
    }

    pub fn tested(name: &str, cases: Vec<CaseReport>, scheme: &Scheme) -> Self {
        let scores = scheme.add_up(&cases.iter().filter_map(CaseReport::mark).collect());
        Self {
            name: name.to_owned(),
            obstacle: None,
            cases,
            scores,
            unsettled: Vec::new(),
            snapshots_written: 0,
        }
    }

    /// Gives a row to what was not run, and keeps what is unsettled for the JSON.
    pub fn add_warnings(&mut self, warnings: &[Warning]) {
        for warning in warnings {
            match warning {
                Warning::NotRun { name, reason } => {
                    self.cases.push(CaseReport::new(name, Verdict::Skipped.because(reason)));
                }
                Warning::Unsettled { text, .. } => self.unsettled.push(text.clone()),
                Warning::Remark(_) => {}
            }
        }
    }

    pub fn count(&self, verdict: Verdict) -> usize {
        self.cases.iter().filter(|case| case.ruling.verdict == verdict).count()
    }

    /// The most CPU time that a case took.
    pub fn slowest(&self) -> Option<Duration> {
        self.cases.iter().filter_map(|case| case.usage?.cpu).max()
    }

    /// Whether the solver could have had points, and has none.
    pub fn has_no_points(&self) -> bool {
        match self.total() {
            Some(total) => total.earned == 0.0 && total.most != Some(0.0),
            None => {
                let mut awarded =
                    self.cases.iter().filter(|case| case.ruling.award.is_some()).peekable();
                awarded.peek().is_some() && awarded.all(|case| case.ruling.is_awarded_zero())
            }
        }
    }

    pub fn total(&self) -> Option<Points> {
        self.scores.as_ref()?.total
    }

    /// The problem's verdict: that of its first failure, where SNAP counts only if nothing else
    /// failed. With no failure it is that of the first case that is RAN or SKIP, and else AC.
    pub fn verdict(&self) -> Verdict {
        let rulings = self.obstacle.iter().chain(self.cases.iter().map(|case| &case.ruling));
        let mildness =
            |&it: &Verdict| (it == Verdict::Accepted, it.passes(), it == Verdict::Snapshot);
        rulings.map(|it| it.verdict).min_by_key(mildness).unwrap_or(Verdict::Accepted)
    }

    pub fn passed(&self) -> bool {
        self.verdict().passes()
    }

    pub fn print(&self, is_verbose: bool) {
        let heading = format!("{:4} {}", styled(self.verdict()), self.name);
        if let Some(obstacle) = &self.obstacle {
            return outln!("{heading}: {}", obstacle.detail);
        }
        let (skipped, run): (Vec<_>, Vec<_>) = self.cases.iter().partition(|it| it.is_skipped());
        let (passes, failures): (Vec<&CaseReport>, Vec<_>) = run.iter().partition(|it| it.passed());
        let slowest = text::milliseconds(self.slowest());
        let peak = text::mebibytes(run.iter().filter_map(|case| case.usage?.memory).max());
        let mut tally = text::count(run.len(), "case");
        if !failures.is_empty() {
            tally = format!("{} of {tally} failed", failures.len());
        } else if !skipped.is_empty() {
            tally = format!("{tally} passed and {} not run", skipped.len());
        }
        let written = match self.snapshots_written {
            0 => String::new(),
            written => format!(", {} written", text::count(written, "snapshot")),
        };
        outln!("{heading}: {tally}, slowest {slowest}, peak {peak}{written}");
        if is_verbose {
            print_cases(&self.cases);
        }
        print_failures(&failures, is_verbose);
        print_notes(&passes, is_verbose);
        if is_verbose {
            print_what_was_said(&passes);
        }
        let unjudged: Vec<_> =
            passes.iter().filter(|it| it.ruling.verdict == Verdict::Ran).collect();
        if let Some(first) = unjudged.first().filter(|_| unjudged.len() < run.len()) {
            print_line(
                styled(Verdict::Ran),
                &format!("{}{}: not judged", first.name, text::and_more(unjudged.len() - 1)),
            );
        }
        print_failures(&skipped, is_verbose);
        self.scores.iter().for_each(print_scores);
    }
}

pub fn out_of(Points { earned, most }: Points) -> String {
    text::number(earned) + &most.map(|it| format!(" of {}", text::number(it))).unwrap_or_default()
}

fn print_scores(Scores { groups, total }: &Scores) {
    let width = groups.iter().map(|it| it.name.chars().count()).max().unwrap_or(0);
    for GroupScore { name, points, is_whole, lacks } in groups {
        let result = points.map_or(
            if *is_whole && lacks.is_none() { "passed" } else { "failed" }.to_owned(),
            out_of,
        );
        let reason = lacks.as_ref().map(|it| format!(", since it needs {it}")).unwrap_or_default();
        outln!("  group {name:width$}  {result}{reason}");
    }
    match total {
        Some(total) => outln!("  total {}", out_of(*total)),
        None if groups.is_empty() => outln!("  no total, since a case failed"),
        None => {}
    }
}

pub fn print_line(label: impl std::fmt::Display, text: &str) {
    outln!("  {label:4} {}", text.replace('\n', "\n       "));
}

fn print_cases(cases: &[CaseReport]) {
    let width = cases.iter().map(|it| it.name.chars().count()).max().unwrap_or(0);
    for CaseReport { name, ruling, usage, .. } in cases {
        let time = text::milliseconds(usage.and_then(|it| it.cpu));
        let memory = text::mebibytes(usage.and_then(|it| it.memory));
        print_line(styled(ruling.verdict), &format!("{name:width$} {time:>8} {memory:>10}"));
    }
}

/// Names what failed, since the verdicts may have scrolled away.
pub fn print_summary(reports: &[ProblemReport]) {
    let failed = Vec::from_iter(reports.iter().filter(|it| !it.passed()));
    let describe = |report: &&ProblemReport| {
        let label = |name: &str, verdict| format!("{} ({})", text::clip(name, 40), styled(verdict));
        if let Some(obstacle) = &report.obstacle {
            return label(&report.name, obstacle.verdict);
        }
        let cases = report.cases.iter().filter(|it| !it.passed());
        let cases = cases.map(|it| label(&it.name, it.ruling.verdict)).collect();
        format!("{} on {}", report.name, first_few(cases, (SUMMED_UP / failed.len()).max(1), ", "))
    };
    if !failed.is_empty() {
        output::lift_row_limit();
        outln!("failed: {}", first_few(failed.iter().map(describe).collect(), SUMMED_UP, "; "));
    }
}

fn first_few(items: Vec<String>, most: usize, separator: &str) -> String {
    let (shown, others) = items.split_at(most.min(items.len()));
    shown.join(separator) + &text::and_more(others.len())
}

fn print_failures(failures: &[&CaseReport], is_verbose: bool) {
    let (explained, others) =
        failures.split_at(if is_verbose { failures.len() } else { failures.len().min(EXPLAINED) });
    let mut with_excerpts = 0;
    for case in explained {
        let mut detail = match &case.excerpts {
            Some(excerpts) if is_verbose || with_excerpts < WITH_EXCERPTS => {
                with_excerpts += 1;
                let screen = Screen::BRIEF.unless_verbose(is_verbose);
                let of_test = |test| failing_test::texts(test, ["expected", "output"], screen);
                let texts = case.failing_test.as_ref().map_or_else(|| excerpts.clone(), of_test);
                format!("{}\n{texts}", case.ruling.detail)
            }
            _ => case.detail(),
        };
        if let Some(test) = &case.failing_test {
            detail = format!("{}\n{detail}", failing_test::heading(test));
        }
        print_line(styled(case.ruling.verdict), &format!("{}: {detail}", case.name));
    }
    if !others.is_empty() {
        let others: Vec<_> =
            others.iter().map(|it| format!("{} ({})", it.name, it.ruling.verdict.code())).collect();
        outln!("  and {} more: {}", others.len(), text::clip(&others.join(", "), 800));
    }
}

/// The checker's remark and the solver's stderr.
fn print_what_was_said(passes: &[&CaseReport]) {
    for case in passes {
        let said: Vec<&str> = [&case.ruling.remark, &case.excerpts]
            .into_iter()
            .flatten()
            .map(String::as_str)
            .collect();
        if !said.is_empty() {
            print_line(styled(case.ruling.verdict), &format!("{}: {}", case.name, said.join("\n")));
        }
    }
}

/// Cases with the same note share a line.
fn print_notes(passes: &[&CaseReport], is_verbose: bool) {
    let mut notes: Vec<(&CaseReport, usize)> = Vec::new();
    for case in passes.iter().filter(|it| !it.ruling.detail.is_empty()) {
        match notes.iter_mut().find(|(first, _)| first.ruling.detail == case.ruling.detail) {
            Some((_, others)) => *others += 1,
            None => notes.push((case, 0)),
        }
    }
    for (case, others) in notes.into_iter().take(if is_verbose { usize::MAX } else { EXPLAINED }) {
        let more = text::and_more(others);
        print_line("note", &format!("{}{more}: {}", case.name, case.ruling.detail));
    }
}
