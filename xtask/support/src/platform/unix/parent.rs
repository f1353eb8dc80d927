//! Watches the process that started this one.

use rustix::process::{Pid, getppid};

use super::table;
use crate::platform::state::Activity;

/// The process that was this one's parent when [`Parent::current`] was called.
#[derive(Clone, Copy, Debug)]
pub struct Parent {
    pid: Option<Pid>,
}

impl Parent {
    pub fn current() -> Self {
        Self { pid: getppid() }
    }

    /// Whether the system reports it as [`Activity::Busy`].
    pub fn is_busy(self) -> bool {
        let Some(status) = self.pid.and_then(table::status) else {
            return false;
        };
        table::activity(&[status]) == Some(Activity::Busy)
    }

    /// Whether it has ended, in which case the system has given this process another parent.
    pub fn is_gone(self) -> bool {
        getppid() != self.pid
    }
}
