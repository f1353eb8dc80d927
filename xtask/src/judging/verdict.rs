//! What can come of a case.

use console::{StyledObject, style};

use crate::process::{Ending, Finished, Limits};
use crate::text;

#[derive(Clone, Copy, PartialEq)]
pub enum Verdict {
    Accepted,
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

    pub fn styled(self) -> StyledObject<&'static str> {
        match self {
            Self::Accepted => style(self.code()).green().bold(),
            Self::Snapshot | Self::BrokenTest => style(self.code()).yellow().bold(),
            _ => style(self.code()).red().bold(),
        }
    }

    pub fn because(self, detail: impl Into<String>) -> Fault {
        Fault { verdict: self, detail: detail.into() }
    }
}

/// Any verdict but `Accepted`, and the reason for it.
pub struct Fault {
    pub verdict: Verdict,
    pub detail: String,
}

impl From<anyhow::Error> for Fault {
    fn from(error: anyhow::Error) -> Self {
        Verdict::BrokenTest.because(format!("fault in the tests: {error:#}"))
    }
}

impl Fault {
    /// What went wrong with a program that should have exited normally.
    pub fn of_ending(run: &Finished, limits: Limits) -> Self {
        let stderr = text::excerpt(&run.stderr, 6);
        let (time, memory, written) =
            (limits.time.as_millis(), limits.memory >> 20, limits.output >> 20);
        let (verdict, detail) = match run.ending {
            Ending::OutOfTime if run.usage.cpu < limits.time => {
                (Verdict::TimeLimit, format!("still waiting after {:.1?}", run.usage.wall))
            }
            Ending::OutOfTime => (Verdict::TimeLimit, format!("over {time} ms of CPU time")),
            Ending::OutOfMemory => (Verdict::MemoryLimit, format!("over {memory} MiB of memory")),
            Ending::TooMuchOutput => {
                (Verdict::OutputLimit, format!("over {written} MiB of output"))
            }
            Ending::Signalled(_) if stderr.contains("memory allocation of") => {
                (Verdict::MemoryLimit, "asked for more memory than there is".to_owned())
            }
            Ending::Signalled(signal) => {
                (Verdict::RuntimeError, format!("killed by signal {signal}"))
            }
            Ending::Exited(code) => (Verdict::RuntimeError, format!("exit code {code}")),
        };
        verdict.because(format!("{detail}\n{stderr}").trim_end())
    }
}
