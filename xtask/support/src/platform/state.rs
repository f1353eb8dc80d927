//! What is known of a process: what it is doing, what it has used, and how it ended.

use std::time::Duration;

use serde::{Deserialize, Serialize};

/// How a program ended: by itself, or because it was stopped.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Ending {
    /// It ended with this exit code. On Windows, the code of an exception becomes the exit code.
    Exited(i32),
    /// It was killed by this signal.
    Signalled(i32),
    OutOfTime,
    OutOfMemory,
    TooMuchOutput,
    /// It was stopped through no fault of its own, as when its partner in a conversation has failed.
    Cancelled,
}

impl Ending {
    /// Words for a program that ended by itself, such as `exit code 1`. Any other is `stopped`.
    pub fn describe(self) -> String {
        match self {
            Self::Exited(code) => match windows_exception(code) {
                Some(exception) => format!("{exception} ({code:#X})"),
                None => format!("exit code {code}"),
            },
            Self::Signalled(signal) => format!("killed by signal {signal}"),
            Self::OutOfTime | Self::OutOfMemory | Self::TooMuchOutput | Self::Cancelled => {
                "stopped".to_owned()
            }
        }
    }
}

/// The exception that an exit code stands for on Windows, if any.
fn windows_exception(exit_code: i32) -> Option<&'static str> {
    match exit_code as u32 {
        0xC000_0005 => Some("an access violation"),
        0xC000_001D => Some("an illegal instruction"),
        0xC000_0094 => Some("a division by zero"),
        0xC000_00FD => Some("a stack overflow"),
        0xC000_0135 => Some("a missing DLL"),
        0xC000_0374 => Some("a corrupt heap"),
        0xC000_0409 => Some("an abort"),
        0xC000_0000..0xD000_0000 => Some("an exception"),
        _ => None,
    }
}

/// What a program's threads are doing at one moment.
///
/// The number in `Reading` and `Writing` counts the threads' context switches. So two equal
/// readings mean that none of the threads woke in between.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Activity {
    /// A thread is running, or is waiting for a processor or the disk.
    Busy,
    /// The program is waiting for standard input.
    Reading(u64),
    /// The program is waiting for room in the pipe that is its standard output.
    Writing(u64),
    /// The program is sleeping, or is waiting for anything else.
    Idle,
}

/// What a program and all of its descendants have used. A figure that the system did not report
/// is `None`.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Usage {
    pub cpu: Option<Duration>,
    pub wall: Duration,
    /// The peak resident size in bytes.
    pub memory: Option<u64>,
}

impl Usage {
    /// Merges two readings of the same program, by taking the higher of each figure.
    pub fn at_least(self, other: Self) -> Self {
        Self {
            cpu: self.cpu.max(other.cpu),
            wall: self.wall.max(other.wall),
            memory: self.memory.max(other.memory),
        }
    }

    /// Adds the usage of another process. The two may not have run at the same time, so the larger
    /// memory peak is kept and not the sum.
    pub fn add(&mut self, other: Self) {
        if let Some(other_cpu) = other.cpu {
            self.cpu = Some(self.cpu.unwrap_or_default() + other_cpu);
        }
        self.memory = self.memory.max(other.memory);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_windows_exception_is_described_by_name() {
        assert_eq!(Ending::Exited(-1_073_741_571).describe(), "a stack overflow (0xC00000FD)");
        assert_eq!(Ending::Exited(-1).describe(), "exit code -1");
    }

    #[test]
    fn cpu_times_add_up_and_memory_peaks_do_not() {
        let one_second = Usage { cpu: Some(Duration::from_secs(1)), ..Usage::default() };

        let mut total = Usage::default();
        total.add(Usage::default());
        assert_eq!(total.cpu, None);

        total.add(Usage { memory: Some(30), ..one_second });
        total.add(Usage { memory: Some(20), ..one_second });
        total.add(Usage::default());
        assert_eq!(total.cpu, Some(Duration::from_secs(2)));
        assert_eq!(total.memory, Some(30));
    }
}
