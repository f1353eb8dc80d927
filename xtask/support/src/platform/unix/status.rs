//! One row of the system's table of processes.

use std::time::Duration;

use rustix::process::Pid;

#[derive(Debug)]
pub struct Status {
    pub pid: Pid,
    pub parent: Option<Pid>,
    /// Its process group, whose id is that of the process that leads it.
    pub group: Option<Pid>,
    /// Its CPU time, including that of the children that it has waited for.
    pub cpu: Option<Duration>,
    /// When it started, in the system's own unit.
    pub start_time: u64,
    #[cfg(not(target_os = "macos"))]
    pub virtual_bytes: u64,
    pub resident_bytes: u64,
}
