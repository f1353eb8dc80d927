//! Starts, measures, kills and reaps a judged program on Unix.

use std::os::fd::OwnedFd;
use std::process::Command;
use std::time::{Duration, Instant};
use std::{io, mem, thread};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::process::{
    Pid, Signal, WaitId, WaitIdOptions, getpid, kill_process, kill_process_group, waitid,
};

use super::family::{self, Family};
use crate::platform::state::{Activity, Ending, Usage};

/// How often to look whether a process has ended, where the system cannot wake us when it does.
const EXIT_CHECK_INTERVAL: Duration = Duration::from_micros(200);

/// The unit of `ru_maxrss`, in bytes.
const MAX_RSS_UNIT: u64 = if cfg!(target_vendor = "apple") { 1 } else { 1024 };

/// A child process whose time and memory are measured, together with those of its descendants.
#[derive(Debug)]
pub struct Process {
    pid: Pid,
    /// Becomes readable when the process ends. Only Linux has it, and not in every version.
    pidfd: Option<OwnedFd>,
    family: Family,
}

impl Process {
    pub fn spawn(command: &mut Command) -> io::Result<Self> {
        // The `Child` is not kept, since its `wait` does not report what the process has used.
        let pid = Pid::from_child(&command.spawn()?);
        Ok(Self { pid, pidfd: open_pidfd(pid), family: Family::of(pid) })
    }

    /// Returns `None` while the process runs. Once it has ended, returns how it ended and what it
    /// used, counting the children that it waited for.
    pub fn try_reap(&mut self) -> io::Result<Option<(Ending, Usage)>> {
        reap(Children::Only(self.pid), libc::WNOHANG)
    }

    /// What the process and its descendants use now. The orphans of `partner`, the other side of a
    /// conversation, are not counted.
    pub fn sample(&mut self, partner: Option<&Self>) -> Usage {
        self.family.sample(partner.map(|partner| partner.pid))
    }

    /// What the processes of the last sample are doing, if the system reports it.
    pub fn activity(&self) -> Option<Activity> {
        self.family.activity()
    }

    pub fn kill(&mut self) {
        let _ = kill_process(self.pid, Signal::KILL);
    }

    /// Kills what is left of a detached process's group, and returns what those processes have used.
    pub fn reap_group(&mut self) -> Usage {
        // Only on Linux can orphans be adopted. Elsewhere, those that have left the group would
        // never be found again.
        if !cfg!(target_os = "linux") {
            self.family.kill();
        }

        let mut total = Usage::default();
        while kill_process_group(self.pid, Signal::KILL).is_ok() {
            let Ok(Some((_ending, usage))) = reap(Children::InGroup(self.pid), 0) else {
                break;
            };
            total.add(usage);
        }
        total
    }

    /// Looks at the process without reaping it.
    fn is_running(&self) -> bool {
        let options = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
        matches!(waitid(WaitId::Pid(self.pid), options), Ok(None))
    }
}

#[cfg(target_os = "linux")]
fn open_pidfd(pid: Pid) -> Option<OwnedFd> {
    rustix::process::pidfd_open(pid, rustix::process::PidfdFlags::empty()).ok()
}

#[cfg(not(target_os = "linux"))]
fn open_pidfd(_pid: Pid) -> Option<OwnedFd> {
    None
}

/// Sleeps until one of the processes has ended, or the timeout has passed.
pub fn wait_for_any(processes: &[&Process], timeout: Duration) {
    if let Some(mut pidfds) = pidfds_of(processes)
        && let Ok(timeout) = Timespec::try_from(timeout)
    {
        let _ = poll(&mut pidfds, Some(&timeout));
        return;
    }

    let start = Instant::now();
    while start.elapsed() < timeout && processes.iter().all(|process| process.is_running()) {
        thread::sleep(EXIT_CHECK_INTERVAL);
    }
}

/// Returns `None` unless each of the processes has a pidfd.
fn pidfds_of<'a>(processes: &[&'a Process]) -> Option<Vec<PollFd<'a>>> {
    let mut pidfds = Vec::new();
    for process in processes {
        let pidfd = process.pidfd.as_ref()?;
        pidfds.push(PollFd::new(pidfd, PollFlags::IN));
    }
    Some(pidfds)
}

/// On Linux, makes this process the parent of any descendant that loses its own.
pub fn adopt_orphans() {
    #[cfg(target_os = "linux")]
    let _ = rustix::process::set_child_subreaper(Some(getpid()));
}

/// Kills every child that this process still has, and returns what they have used.
pub fn reap_strays() -> Usage {
    let mut total = Usage::default();
    loop {
        match reap(Children::All, libc::WNOHANG) {
            Ok(Some((_ending, usage))) => total.add(usage),
            // Some children are still running.
            Ok(None) => {
                for child in family::children_of(getpid()) {
                    let _ = kill_process(child, Signal::KILL);
                }
            }
            // No child is left.
            Err(_) => return total,
        }
    }
}

/// The children of this process that `reap` may choose from.
#[derive(Clone, Copy, Debug)]
enum Children {
    Only(Pid),
    InGroup(Pid),
    All,
}

/// Reaps one child with `wait4`, which rustix does not offer. Returns `None` if `options` has
/// `WNOHANG` and none of the children has ended.
fn reap(children: Children, options: i32) -> io::Result<Option<(Ending, Usage)>> {
    let selector = match children {
        Children::Only(pid) => pid.as_raw_pid(),
        Children::InGroup(leader) => -leader.as_raw_pid(),
        Children::All => -1,
    };

    let mut status = 0;
    // SAFETY: an `rusage` holds only integers, so all zeros is a valid value.
    let mut rusage: libc::rusage = unsafe { mem::zeroed() };
    // SAFETY: both pointers are to live locals of the types that `wait4` writes.
    let reaped_pid = unsafe { libc::wait4(selector, &mut status, options, &mut rusage) };

    match reaped_pid {
        ..0 => Err(io::Error::last_os_error()),
        0 => Ok(None),
        _ => Ok(Some((ending_of(status), usage_of(&rusage)))),
    }
}

fn ending_of(wait_status: i32) -> Ending {
    if libc::WIFEXITED(wait_status) {
        Ending::Exited(libc::WEXITSTATUS(wait_status))
    } else {
        Ending::Signalled(libc::WTERMSIG(wait_status))
    }
}

fn usage_of(rusage: &libc::rusage) -> Usage {
    let cpu = duration_of(rusage.ru_utime) + duration_of(rusage.ru_stime);
    let memory = rusage.ru_maxrss as u64 * MAX_RSS_UNIT;
    Usage { cpu: Some(cpu), memory: Some(memory), ..Usage::default() }
}

fn duration_of(time: libc::timeval) -> Duration {
    Duration::from_secs(time.tv_sec as u64) + Duration::from_micros(time.tv_usec as u64)
}
