//! The results of judging a problem. `text_report.rs` and `json.rs` print them.

use std::time::Duration;

use xtask_runner::isolation::FailingTest;
use xtask_runner::judging::{Event, Ruling, Solver, Verdict};
use xtask_runner::problem::{CaseResult, Points, Scores, ScoringScheme, Warning};
use xtask_runner::process::{Ending, Usage};
use xtask_support::text;

use super::excerpts::{self, ExcerptSize, Labels};

const MAX_CRASH_MESSAGE_LINES: usize = 6;

#[derive(Debug)]
pub struct CaseReport {
    pub name: String,
    pub ruling: Ruling,
    /// What the solver used, if it ran.
    pub usage: Option<Usage>,
    /// The input, answer and output of a failure, or the stderr of a pass under `--verbose`.
    pub excerpts: Option<String>,
    /// What the solver and the interactor wrote to each other, if the case failed.
    pub dialogue: Option<String>,
    /// The first lines of stderr, if the solver did not exit normally.
    crash_message: String,
    pub failing_test: Option<FailingTest>,
}

impl CaseReport {
    /// A report that has a ruling and no details of a run.
    pub fn new(name: &str, ruling: Ruling) -> Self {
        Self {
            name: name.to_owned(),
            ruling,
            usage: None,
            excerpts: None,
            dialogue: None,
            crash_message: String::new(),
            failing_test: None,
        }
    }

    /// Takes what is worth showing from a judged case, whose files the next case will replace.
    pub fn of(event: Event, solver: Solver, size: ExcerptSize) -> Self {
        let mut report = Self::new(&event.case.name, event.ruling);
        let Some(trial) = event.trial else {
            return report;
        };
        report.usage = Some(trial.run.usage);

        if report.passed() {
            if solver.is_submission && !trial.run.stderr.is_empty() {
                report.ruling = report.ruling.and("the submission writes to stderr");
            }
            if size.is_verbose() {
                report.excerpts = excerpts::of_stderr(&trial.run.stderr, size);
            }
        } else if report.ruling.verdict != Verdict::Snapshot {
            report.excerpts = Some(excerpts::of_trial(trial, Labels::STANDARD, size));
            report.dialogue = excerpts::of_dialogue(trial);
            if trial.run.ending != Ending::Exited(0) {
                report.crash_message = text::excerpt(&trial.run.stderr, MAX_CRASH_MESSAGE_LINES);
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

    pub fn cpu_time(&self) -> Option<Duration> {
        self.usage?.cpu
    }

    /// The peak memory in bytes.
    pub fn memory(&self) -> Option<u64> {
        self.usage?.memory
    }

    /// The reason for the verdict, followed by the message of any crash.
    pub fn detail(&self) -> String {
        self.ruling.clone().and(&self.crash_message).detail
    }

    /// What the case adds to the problem's score. `None` if the solver's answer was not judged.
    fn case_result(&self) -> Option<CaseResult> {
        let is_right = match self.ruling.verdict {
            Verdict::Ran | Verdict::Skipped | Verdict::BrokenTest => return None,
            Verdict::Accepted | Verdict::Snapshot => true,
            _ => false,
        };
        Some(CaseResult { is_right, score: self.ruling.score.unwrap_or(0.0) })
    }
}

#[derive(Debug)]
pub struct ProblemReport {
    pub name: String,
    /// Why no case could run.
    pub obstacle: Option<Ruling>,
    pub cases: Vec<CaseReport>,
    pub scores: Option<Scores>,
    /// What the problem's import has left out.
    pub unsettled: Vec<String>,
    pub snapshots_written: usize,
}

impl ProblemReport {
    /// The report of a problem whose cases were judged. `scheme` adds up their scores.
    pub fn tested(name: &str, cases: Vec<CaseReport>, scheme: &ScoringScheme) -> Self {
        let results =
            cases.iter().filter_map(|case| Some((case.name.as_str(), case.case_result()?)));
        let scores = scheme.add_up(&results.collect());
        Self {
            name: name.to_owned(),
            obstacle: None,
            cases,
            scores,
            unsettled: Vec::new(),
            snapshots_written: 0,
        }
    }

    /// The report of a problem of which no case could run.
    pub fn untested(name: &str, obstacle: Ruling) -> Self {
        let mut report = Self::tested(name, Vec::new(), &ScoringScheme::default());
        report.obstacle = Some(obstacle);
        report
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

    /// How many cases have this verdict.
    pub fn count(&self, verdict: Verdict) -> usize {
        self.cases.iter().filter(|case| case.ruling.verdict == verdict).count()
    }

    pub fn failures(&self) -> impl Iterator<Item = &CaseReport> {
        self.cases.iter().filter(|case| !case.passed())
    }

    /// The most CPU time that a case took.
    pub fn slowest(&self) -> Option<Duration> {
        self.cases.iter().filter_map(CaseReport::cpu_time).max()
    }

    /// Whether the solver could have had points, and has none.
    pub fn has_no_points(&self) -> bool {
        if let Some(total) = self.total() {
            return total.earned == 0.0 && total.most != Some(0.0);
        }
        let rulings = self.cases.iter().map(|case| &case.ruling);
        let awarded: Vec<&Ruling> = rulings.filter(|ruling| ruling.award.is_some()).collect();
        !awarded.is_empty() && awarded.iter().all(|ruling| ruling.is_awarded_zero())
    }

    pub fn total(&self) -> Option<Points> {
        self.scores.as_ref()?.total
    }

    /// The problem's verdict: that of its first failure, where SNAP counts only if nothing else
    /// failed. With no failure it is that of the first case that is RAN or SKIP, and else AC.
    pub fn verdict(&self) -> Verdict {
        let case_rulings = self.cases.iter().map(|case| &case.ruling);
        let verdicts = self.obstacle.iter().chain(case_rulings).map(|ruling| ruling.verdict);
        verdicts.min_by_key(|&verdict| precedence(verdict)).unwrap_or(Verdict::Accepted)
    }

    pub fn passed(&self) -> bool {
        self.verdict().passes()
    }
}

/// Of the verdicts of a problem's cases, the one with the lowest number stands for the problem.
fn precedence(verdict: Verdict) -> u8 {
    match verdict {
        Verdict::Accepted => 3,
        _ if verdict.passes() => 2,
        Verdict::Snapshot => 1,
        _ => 0,
    }
}

#[cfg(test)]
mod tests {
    use xtask_runner::judging::Verdict::{Accepted, Ran, Snapshot, TimeLimit, WrongAnswer};

    use super::*;

    fn verdict_of(verdicts: &[Verdict]) -> &'static str {
        let cases = verdicts.iter().map(|verdict| CaseReport::new("case", verdict.because("")));
        ProblemReport::tested("problem", cases.collect(), &ScoringScheme::default())
            .verdict()
            .code()
    }

    #[test]
    fn the_first_failure_gives_the_verdict() {
        assert_eq!(verdict_of(&[Accepted, Snapshot, TimeLimit, WrongAnswer]), "TLE");
    }

    #[test]
    fn a_mild_verdict_counts_only_if_nothing_is_worse() {
        assert_eq!(verdict_of(&[Accepted, Ran, Snapshot]), "SNAP");
        assert_eq!(verdict_of(&[Accepted, Ran]), "RAN");
        assert_eq!(verdict_of(&[Accepted]), "AC");
    }
}
