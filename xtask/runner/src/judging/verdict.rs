//! What can come of a case.

use std::path::PathBuf;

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
        let (time, memory, written) =
            (limits.time.as_millis(), limits.memory >> 20, limits.output >> 20);
        let is_refused_memory =
            || String::from_utf8_lossy(&run.stderr).contains("memory allocation of");
        match run.ending {
            Ending::OutOfTime if run.usage.cpu < Some(limits.time) => {
                let doing = if run.usage.cpu.is_some() { "waiting" } else { "running" };
                Verdict::TimeLimit.because(format!("still {doing} after {:.1?}", run.usage.wall))
            }
            Ending::OutOfTime => Verdict::TimeLimit.because(format!("over {time} ms of CPU time")),
            Ending::OutOfMemory => {
                Verdict::MemoryLimit.because(format!("over {memory} MiB of memory"))
            }
            Ending::TooMuchOutput => {
                Verdict::OutputLimit.because(format!("over {written} MiB of output"))
            }
            // Rust aborts then, which on Windows is an exception and so a negative exit code.
            Ending::Signalled(_) | Ending::Exited(..0) if is_refused_memory() => {
                Verdict::MemoryLimit.because("asked for more memory than there is")
            }
            ending => Verdict::RuntimeError.because(ending.describe()),
        }
    }

    /// Has a pass say which limits the solver could not be held to.
    pub fn noting_unchecked_limits(mut self, usage: Usage) -> Self {
        for (limit, is_known) in [("time", usage.cpu.is_some()), ("memory", usage.memory.is_some())]
        {
            if self.verdict.passes() && !is_known {
                self = self.and(format!(
                    "the {limit} limit was not checked, since the system gave no figure"
                ));
            }
        }
        self
    }

    /// Adds advice that names a key of the judge table, unless it is empty.
    pub fn suggesting(self, advice: &str) -> Self {
        let suggests_key = self.suggests_key || !advice.is_empty();
        Self { suggests_key, ..self.and(advice) }
    }

    /// Adds a sentence to the detail.
    pub fn and(self, more: impl AsRef<str>) -> Self {
        let parts = [self.detail.as_str(), more.as_ref()].into_iter().filter(|it| !it.is_empty());
        Self { detail: parts.collect::<Vec<_>>().join("\n"), ..self }
    }
}

impl Ruling {
    /// Whether a helper has accepted the answer, and yet given it 0.
    pub fn is_awarded_zero(&self) -> bool {
        matches!(self.award, Some(Award::Points(0.0) | Award::Share(0.0)))
    }

    /// Whether it passes, or at least has partial credit.
    pub(super) fn has_merit(&self) -> bool {
        self.verdict.passes() || self.score > Some(0.0)
    }

    /// Gives a right answer that no helper has scored all that its case is worth.
    pub(super) fn with_default_score(self, worth: MaxScore) -> Self {
        match (self.verdict, self.score, worth) {
            (Verdict::Accepted, None, MaxScore::UpTo(most)) => Self { score: Some(most), ..self },
            (Verdict::Accepted, None, MaxScore::Open) => Verdict::BrokenTest.because(
                "it is right, but no helper gave it a score, and the table gives it no points",
            ),
            _ => self,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::{Ruling, Usage, Verdict};

    #[test]
    fn a_pass_names_each_limit_that_was_not_checked() {
        let note = |cpu, memory| {
            let usage = Usage { cpu, memory, ..Usage::default() };
            Ruling::from(Verdict::Accepted).noting_unchecked_limits(usage).detail
        };
        assert_eq!(note(Some(Default::default()), Some(1)), "");
        assert!(note(None, Some(1)).starts_with("the time limit was not checked"));
        assert!(
            note(Some(Default::default()), None).starts_with("the memory limit was not checked")
        );
        assert_eq!(note(None, None).lines().count(), 2);
    }
}
