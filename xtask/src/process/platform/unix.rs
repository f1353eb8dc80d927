//! Processes on Unix. Without Linux's /proc, memory and CPU time are known only at the end.

use std::os::fd::OwnedFd;
use std::os::unix::process::CommandExt;
use std::process::Command;
use std::time::{Duration, Instant};
use std::{fs, io};

use rustix::event::{PollFd, PollFlags, Timespec};
use rustix::process::{self as sys, Pid, Resource, Rlimit, Signal, WaitOptions};

use crate::process::{Ending, Usage};

/// Gives the program a process group of its own, which the terminal's Ctrl-C does not reach.
pub fn detach(command: &mut Command) {
    command.process_group(0);
}

/// Sets the sizes of the program's stack and files, and ties its life to this process's.
pub fn confine(command: &mut Command, stack: u64, file_size: Option<u64>) {
    let limits =
        [(Resource::Stack, Some(stack)), (Resource::Fsize, file_size), (Resource::Core, Some(0))];
    let prepare = move || {
        for (resource, size) in limits {
            let Some(size) = size else { continue };
            let maximum = sys::getrlimit(resource).maximum;
            let current = Some(size.min(maximum.unwrap_or(size)));
            sys::setrlimit(resource, Rlimit { current, maximum })?;
        }
        #[cfg(target_os = "linux")]
        sys::set_parent_process_death_signal(Some(Signal::KILL))?;
        Ok(())
    };
    // SAFETY: `prepare` makes only system calls, and neither allocates nor takes a lock.
    unsafe { command.pre_exec(prepare) };
}

/// Makes this process the parent of any descendant that loses its own.
pub fn adopt_orphans() {
    #[cfg(target_os = "linux")]
    let _ = sys::set_child_subreaper(Some(sys::getpid()));
}

/// Ends a process that shares our group, and with /proc also all below it.
pub fn kill_tree(id: u32) {
    let Some(pid) = Pid::from_raw(id as i32) else { return };
    // A stopped process starts no other while its children are being found.
    let _ = sys::kill_process(pid, Signal::STOP);
    children_of(id).for_each(|child| kill_tree(child.as_raw_pid() as u32));
    let _ = sys::kill_process(pid, Signal::KILL);
}

fn children_of(id: u32) -> impl Iterator<Item = Pid> {
    let entries = fs::read_dir("/proc").into_iter().flatten().flatten();
    let pids = entries.filter_map(|entry| Pid::from_raw(entry.file_name().to_str()?.parse().ok()?));
    pids.filter(move |&pid| status_fields(pid)(4) == Some(id.into()))
}

pub struct Process {
    pid: Pid,
    /// Readable once the process has ended.
    handle: Option<OwnedFd>,
}

impl Process {
    pub fn spawn(command: &mut Command) -> io::Result<Self> {
        let pid = Pid::from_child(&command.spawn()?);
        #[cfg(target_os = "linux")]
        let handle = sys::pidfd_open(pid, sys::PidfdFlags::empty()).ok();
        #[cfg(not(target_os = "linux"))]
        let handle = None;
        Ok(Self { pid, handle })
    }

    /// Waits for at most `timeout`, and reaps the process if it has ended.
    pub fn wait_for(
        &mut self,
        timeout: Duration,
        started: Instant,
    ) -> io::Result<Option<(Ending, Usage)>> {
        if let (Some(handle), Ok(timeout)) = (&self.handle, Timespec::try_from(timeout)) {
            let _ = rustix::event::poll(&mut [PollFd::new(handle, PollFlags::IN)], Some(&timeout));
        } else {
            std::thread::sleep(Duration::from_micros(200));
        }
        let mut status = 0;
        // SAFETY: all zeros is a valid `rusage`, and both pointers are to live locals.
        let (reaped, used) = unsafe {
            let mut used: libc::rusage = std::mem::zeroed();
            (libc::wait4(self.pid.as_raw_pid(), &mut status, libc::WNOHANG, &mut used), used)
        };
        if reaped <= 0 {
            return if reaped == 0 { Ok(None) } else { Err(io::Error::last_os_error()) };
        }
        let ending = match libc::WIFEXITED(status) {
            true => Ending::Exited(libc::WEXITSTATUS(status)),
            false => Ending::Signalled(libc::WTERMSIG(status)),
        };
        let duration =
            |time: libc::timeval| Duration::new(time.tv_sec as u64, 1000 * time.tv_usec as u32);
        let unit = if cfg!(target_vendor = "apple") { 1 } else { 1024 };
        let cpu = duration(used.ru_utime) + duration(used.ru_stime);
        Ok(Some((
            ending,
            Usage { cpu, wall: started.elapsed(), memory: Some(used.ru_maxrss as u64 * unit) },
        )))
    }

    /// What the running process has used so far.
    pub fn usage(&self, started: Instant) -> Usage {
        let field = status_fields(self.pid);
        let ticks = field(14).unwrap_or(0) + field(15).unwrap_or(0);
        Usage {
            cpu: Duration::from_millis(1000 * ticks / rustix::param::clock_ticks_per_second()),
            wall: started.elapsed(),
            memory: field(24).map(|pages| pages * rustix::param::page_size() as u64),
        }
    }

    pub fn kill(&mut self) {
        let _ = sys::kill_process(self.pid, Signal::KILL);
    }

    /// Ends all that a reaped, detached process has started, inside its group or not.
    pub fn kill_descendants(&mut self) {
        let _ = sys::kill_process_group(self.pid, Signal::KILL);
        while sys::wait(WaitOptions::NOHANG).is_ok() {
            for orphan in children_of(std::process::id()) {
                let _ = sys::kill_process(orphan, Signal::KILL);
            }
        }
    }
}

/// The numeric fields of `/proc/PID/stat`, by their numbers in its manual.
fn status_fields(pid: Pid) -> impl Fn(usize) -> Option<u64> {
    let line = fs::read(format!("/proc/{}/stat", pid.as_raw_pid())).unwrap_or_default();
    let line = String::from_utf8_lossy(&line).into_owned();
    // The second field, a name in brackets, may itself hold spaces.
    move |number| line.rsplit_once(") ")?.1.split(' ').nth(number - 3)?.parse().ok()
}
