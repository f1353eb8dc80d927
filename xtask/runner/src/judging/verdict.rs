//! What can come of a case: a verdict, and the ruling that adds its reason and its score.

use std::path::PathBuf;

use xtask_support::disk::Fault;

use super::score::Award;
use crate::problem::MaxScore;
use crate::process::{Ending, Finished, Limits, Usage};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Verdict {
    Accepted,
    /// Within the limits, with an answer that nothing has judged.
    Ran,
    /// Not run at all.
    Skipped,
    WrongAnswer,
    TimeLimit,
    MemoryLimit,
    RuntimeError,
    OutputLimit,
    CompileError,
    /// The answer is right, but not the bytes that the snapshot pins.
    Snapshot,
    /// A fault of the tests, which says nothing of the solver.
    BrokenTest,
}

impl Verdict {
    pub fn code(self) -> &'static str {
        match self {
            Self::Accepted => "AC",
            Self::Ran => "RAN",
            Self::Skipped => "SKIP",
            Self::WrongAnswer => "WA",
            Self::TimeLimit => "TLE",
            Self::MemoryLimit => "MLE",
            Self::RuntimeError => "RE",
            Self::OutputLimit => "OLE",
            Self::CompileError => "CE",
            Self::Snapshot => "SNAP",
            Self::BrokenTest => "FAIL",
        }
    }

    /// Whether it leaves the exit code at 0.
    pub fn passes(self) -> bool {
        matches!(self, Self::Accepted | Self::Ran | Self::Skipped)
    }

    pub fn because(self, detail: impl Into<String>) -> Ruling {
        Ruling {
            verdict: self,
            detail: detail.into(),
            suggests_key: false,
            remark: None,
            score: None,
            award: None,
            next_input: None,
        }
    }
}

/// A verdict, with its reason and its score.
#[derive(Clone, Debug)]
pub struct Ruling {
    pub verdict: Verdict,
    /// The reason for a failure. For a pass it is a note, and mostly empty.
    pub detail: String,
    /// Whether the detail tells the user to set a key of the judge table.
    pub suggests_key: bool,
    /// What a helper said as it accepted.
    pub remark: Option<String>,
    /// What the case has earned, if it is scored. A wrong answer may have partial credit.
    pub score: Option<f64>,
    /// What a Kattis helper gave as it accepted, even if the case has no worth to apply it to.
    pub award: Option<Award>,
    /// The input of a further pass, which a helper has asked for.
    pub next_input: Option<PathBuf>,
}

impl From<Verdict> for Ruling {
    fn from(verdict: Verdict) -> Self {
        verdict.because("")
    }
}

impl From<anyhow::Error> for Ruling {
    fn from(error: anyhow::Error) -> Self {
        Verdict::BrokenTest.because(format!("fault in the tests: {error:#}"))
    }
}

impl Ruling {
    /// What went wrong with a program that should have exited normally.
    pub fn of_ending(run: &Finished, limits: Limits) -> Self {
        match run.ending {
            Ending::OutOfTime if run.usage.cpu < Some(limits.time) => {
                let doing = if run.usage.cpu.is_some() { "waiting" } else { "running" };
                Verdict::TimeLimit.because(format!("still {doing} after {:.1?}", run.usage.wall))
            }
            Ending::OutOfTime => Verdict::TimeLimit
                .because(format!("over {} ms of CPU time", limits.time.as_millis())),
            Ending::OutOfMemory => {
                Verdict::MemoryLimit.because(format!("over {} MiB of memory", limits.memory >> 20))
            }
            Ending::TooMuchOutput => {
                Verdict::OutputLimit.because(format!("over {} MiB of output", limits.output >> 20))
            }
            // Rust aborts if an allocation fails. On Windows that is an exception, and so a negative exit code.
            Ending::Signalled(_) | Ending::Exited(..0) if reports_failed_allocation(run) => {
                Verdict::MemoryLimit.because("asked for more memory than there is")
            }
            ending => Verdict::RuntimeError.because(ending.describe()),
        }
    }

    /// FAIL for a checker's own fault, so that the report can show what the checker failed on. A
    /// fault of the machine stays an error.
    pub(super) fn of_checker_error(error: anyhow::Error) -> anyhow::Result<Self> {
        match Fault::from(error) {
            Fault::Problem(error) => Ok(error.into()),
            Fault::System(error) => Err(error),
        }
    }

    /// If the verdict passes, adds a note for each limit that the solver could not be held to.
    pub fn noting_unchecked_limits(mut self, usage: Usage) -> Self {
        if !self.verdict.passes() {
            return self;
        }
        if usage.cpu.is_none() {
            self = self.and("the time limit was not checked, since the system gave no figure");
        }
        if usage.memory.is_none() {
            self = self.and("the memory limit was not checked, since the system gave no figure");
        }
        self
    }

    /// Adds advice that names a key of the judge table.
    pub(super) fn suggesting(mut self, advice: &str) -> Self {
        self.suggests_key = true;
        self.and(advice)
    }

    /// Adds a line to the detail, unless that line is empty.
    pub fn and(mut self, line: impl AsRef<str>) -> Self {
        let line = line.as_ref();
        if !self.detail.is_empty() && !line.is_empty() {
            self.detail.push('\n');
        }
        self.detail.push_str(line);
        self
    }

    /// Whether a helper has accepted the answer, and yet given it 0.
    pub fn is_awarded_zero(&self) -> bool {
        matches!(self.award, Some(Award::Points(0.0) | Award::Share(0.0)))
    }

    /// Whether it passes, or at least has partial credit.
    pub(super) fn has_merit(&self) -> bool {
        self.verdict.passes() || self.score > Some(0.0)
    }

    /// Gives a right answer that no helper has scored all that its case is worth.
    pub(super) fn with_default_score(self, max_score: MaxScore) -> Self {
        match (self.verdict, self.score, max_score) {
            (Verdict::Accepted, None, MaxScore::UpTo(max_points)) => {
                Self { score: Some(max_points), ..self }
            }
            (Verdict::Accepted, None, MaxScore::Open) => Verdict::BrokenTest.because(
                "it is right, but no helper gave it a score, and the table gives it no points; \
                 have the checker give a score, or set `points` in the judge table",
            ),
            _ => self,
        }
    }
}

fn reports_failed_allocation(run: &Finished) -> bool {
    String::from_utf8_lossy(&run.stderr).contains("memory allocation of")
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;
    use crate::judging::HELPER_LIMITS;
    use crate::judging::test_support::finished;

    #[test]
    fn an_abort_for_lack_of_memory_is_mle() {
        let verdict =
            |ending, stderr| Ruling::of_ending(&finished(ending, stderr), HELPER_LIMITS).verdict;
        let message = "memory allocation of 9 bytes failed";
        assert_eq!(verdict(Ending::Signalled(6), message), Verdict::MemoryLimit);
        assert_eq!(verdict(Ending::Signalled(6), ""), Verdict::RuntimeError);
        assert_eq!(verdict(Ending::Exited(1), message), Verdict::RuntimeError);
    }

    #[test]
    fn a_right_answer_with_no_score_gets_all_the_points() {
        let scored = |verdict, max_score| Ruling::from(verdict).with_default_score(max_score);
        assert_eq!(scored(Verdict::Accepted, MaxScore::UpTo(7.0)).score, Some(7.0));
        assert_eq!(scored(Verdict::WrongAnswer, MaxScore::UpTo(7.0)).score, None);
        assert_eq!(scored(Verdict::Accepted, MaxScore::Open).verdict, Verdict::BrokenTest);
    }

    #[test]
    fn a_pass_names_each_limit_that_was_not_checked() {
        let note = |cpu, memory| {
            let usage = Usage { cpu, memory, ..Usage::default() };
            Ruling::from(Verdict::Accepted).noting_unchecked_limits(usage).detail
        };
        assert_eq!(note(Some(Duration::ZERO), Some(1)), "");
        assert!(note(None, Some(1)).starts_with("the time limit was not checked"));
        assert!(note(Some(Duration::ZERO), None).starts_with("the memory limit was not checked"));
        assert_eq!(note(None, None).lines().count(), 2);
    }
}
