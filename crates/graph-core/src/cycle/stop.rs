//! When a search has to end without an answer.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

/// The search reached its time limit. Whether there is a cycle, and which is smallest, is open.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct GaveUp;

impl fmt::Display for GaveUp {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "the search reached its time limit")
    }
}

impl std::error::Error for GaveUp {}

/// A time limit, and a signal by which another thread can end the search sooner.
#[derive(Clone, Debug)]
pub(super) struct Stop {
    started: Instant,
    time_limit: Duration,
    is_signalled: Arc<AtomicBool>,
}

impl Stop {
    pub(super) fn after(time_limit: Duration) -> Self {
        Self { started: Instant::now(), time_limit, is_signalled: Arc::default() }
    }

    /// A stop with a signal of its own, at `time_limit` from the same start if that is sooner.
    #[cfg(feature = "sat")]
    pub(super) fn at_most(&self, time_limit: Duration) -> Self {
        Self {
            started: self.started,
            time_limit: self.time_limit.min(time_limit),
            is_signalled: Arc::default(),
        }
    }

    #[cfg(feature = "sat")]
    pub(super) fn elapsed(&self) -> Duration {
        self.started.elapsed()
    }

    /// Ends every search that has a clone of this stop.
    #[cfg(feature = "sat")]
    pub(super) fn signal(&self) {
        self.is_signalled.store(true, Ordering::Relaxed);
    }

    /// Fails once the time is up or the signal has been given.
    pub(super) fn check(&self) -> Result<(), GaveUp> {
        if self.is_signalled.load(Ordering::Relaxed) || self.started.elapsed() >= self.time_limit {
            return Err(GaveUp);
        }
        Ok(())
    }
}
