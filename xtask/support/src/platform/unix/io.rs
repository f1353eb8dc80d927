//! Pipes and locks on Unix.

use std::fs::File;
pub use std::io::pipe;
use std::io::{self, PipeReader};
use std::path::Path;
use std::thread;
use std::time::{Duration, Instant};

use rustix::fs::{FlockOperation, flock};
use rustix::io::ioctl_fionread;

const MAX_SPIN_TIME: Duration = Duration::from_micros(60);

/// Spins for a moment while the pipe is empty. In a quick dialogue, waking a thread from a blocking
/// read takes longer than the reply does.
pub fn expect_soon(pipe: &PipeReader) {
    let start = Instant::now();
    while is_empty(pipe) && start.elapsed() < MAX_SPIN_TIME {
        thread::yield_now();
    }
}

fn is_empty(pipe: &PipeReader) -> bool {
    ioctl_fionread(pipe) == Ok(0)
}

/// Locks a folder against other copies of the tool, and waits if one of them has it. Closing the
/// returned file releases the lock.
pub fn lock(folder: &Path) -> io::Result<File> {
    let file = File::open(folder)?;
    // Some network file systems have no locks, and it is better to work there without one.
    let _ = flock(&file, FlockOperation::LockExclusive);
    Ok(file)
}
