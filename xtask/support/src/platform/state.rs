//! What the system tells of a process: what it does, what it has used, and how it ended.

use std::time::Duration;

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Ending {
    Exited(i32),
    Signalled(i32),
    OutOfTime,
    OutOfMemory,
    TooMuchOutput,
    /// It was stopped because of its partner in a conversation.
    Dismissed,
}

impl Ending {
    /// How a program ended by itself, in words. On Windows, an exception's code becomes the exit code.
    pub fn describe(self) -> String {
        let code = match self {
            Self::Exited(code) => code,
            Self::Signalled(signal) => return format!("killed by signal {signal}"),
            _ => return "stopped".to_owned(),
        };
        let exception = match code as u32 {
            0xC000_0005 => "an access violation",
            0xC000_001D => "an illegal instruction",
            0xC000_0094 => "a division by zero",
            0xC000_00FD => "a stack overflow",
            0xC000_0135 => "a missing DLL",
            0xC000_0374 => "a corrupt heap",
            0xC000_0409 => "an abort",
            0xC000_0000..0xD000_0000 => "an exception",
            _ => return format!("exit code {code}"),
        };
        format!("{exception} ({code:#X})")
    }
}

/// What a program's threads are doing at one moment. The number of a wait changes whenever any of them
/// wakes, so two equal readings mean that they slept in between.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Activity {
    /// One of them runs, or waits for a processor or the disk.
    Busy,
    /// It waits for standard input.
    Reading(u64),
    /// It waits for room in the pipe that is its standard output.
    Writing(u64),
    /// It sleeps, or waits for anything else.
    Idle,
}

/// What a program and all of its descendants have used. `None` is what the system did not tell.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Usage {
    pub cpu: Option<Duration>,
    pub wall: Duration,
    /// The peak resident size in bytes.
    pub memory: Option<u64>,
}

impl Usage {
    /// Each figure, or that of another reading if it is higher.
    pub fn at_least(self, other: Self) -> Self {
        Self {
            cpu: self.cpu.max(other.cpu),
            wall: self.wall.max(other.wall),
            memory: self.memory.max(other.memory),
        }
    }

    /// Adds another process's usage. The two may not have run at the same time, so the larger
    /// memory peak is kept and not the sum.
    pub fn add(&mut self, other: Self) {
        self.cpu = self.cpu.into_iter().chain(other.cpu).reduce(|a, b| a + b);
        self.memory = self.memory.max(other.memory);
    }
}

#[cfg(test)]
mod tests {
    use super::Ending;

    #[test]
    fn an_exception_of_windows_has_its_name() {
        assert_eq!(Ending::Exited(-1_073_741_571).describe(), "a stack overflow (0xC00000FD)");
        assert_eq!(Ending::Exited(-1).describe(), "exit code -1");
    }
}
