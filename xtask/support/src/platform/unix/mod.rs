//! Processes on Unix. Linux and macOS show what a process uses while it runs, others only at its end.

mod family;
#[cfg_attr(target_os = "macos", path = "libproc.rs")]
#[cfg_attr(not(target_os = "macos"), path = "procfs.rs")]
mod table;

use std::fs::File;
use std::io;
pub use std::io::pipe;
use std::os::fd::OwnedFd;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command};
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec};
use rustix::process::{self as sys, Pid, Resource, Rlimit, Signal, WaitId, WaitIdOptions};

use self::family::Family;
use crate::platform::state::{Activity, Ending, Usage};

/// A path that starts this very program, even if Cargo has replaced its file meanwhile.
pub fn own_executable() -> io::Result<PathBuf> {
    let path = std::env::current_exe()?;
    Ok(if path.exists() { path } else { format!("/proc/{}/exe", std::process::id()).into() })
}

/// Gives the program a process group of its own, which the terminal's Ctrl-C does not reach.
pub fn detach(command: &mut Command) {
    command.process_group(0);
}

/// Sets the sizes of the program's stack and files, and ties its life to this process's.
pub fn confine(command: &mut Command, stack: u64, file_size: Option<u64>) {
    // Where Linux pipes core dumps to a program, as under WSL, it heeds a limit of 1 and not of 0.
    let core = u64::from(cfg!(target_os = "linux"));
    let limits = [
        (Resource::Stack, Some(stack)),
        (Resource::Fsize, file_size),
        (Resource::Core, Some(core)),
    ];
    let prepare = move || {
        for (resource, size) in limits {
            let Some(size) = size else { continue };
            let maximum = sys::getrlimit(resource).maximum;
            let current = Some(size.min(maximum.unwrap_or(size)));
            sys::setrlimit(resource, Rlimit { current, maximum })?;
        }
        Ok(())
    };
    // SAFETY: `prepare` makes only system calls, and neither allocates nor takes a lock.
    unsafe { command.pre_exec(prepare) };
    tie(command);
}

/// On Linux, has the program killed when the thread that starts it ends.
fn tie(command: &mut Command) {
    let prepare = || {
        #[cfg(target_os = "linux")]
        sys::set_parent_process_death_signal(Some(Signal::KILL))?;
        Ok(())
    };
    // SAFETY: `prepare` makes one system call, and neither allocates nor takes a lock.
    unsafe { command.pre_exec(prepare) };
}

/// Makes this process the parent of any descendant that loses its own.
pub fn adopt_orphans() {
    #[cfg(target_os = "linux")]
    let _ = sys::set_child_subreaper(Some(sys::getpid()));
}

/// Stays awake for a moment in case more comes through the pipe, since in a quick dialogue, waking
/// a thread takes longer than a reply.
pub fn expect_soon(pipe: &io::PipeReader) {
    let start = Instant::now();
    while rustix::io::ioctl_fionread(pipe) == Ok(0) && start.elapsed() < Duration::from_micros(60) {
        std::thread::yield_now();
    }
}

/// Waits until no other copy of the tool holds the folder. Closing the file frees it.
pub fn lock(folder: &Path) -> io::Result<File> {
    let file = File::open(folder)?;
    // Some network file systems have no locks, and it is better to work there without one.
    let _ = rustix::fs::flock(&file, rustix::fs::FlockOperation::LockExclusive);
    Ok(file)
}

/// A process that shares our group, and all that it starts.
#[derive(Debug)]
pub struct Tree(Pid);

impl Tree {
    pub fn spawn(command: &mut Command) -> io::Result<(Child, Self)> {
        tie(command);
        let child = command.spawn()?;
        let tree = Self(Pid::from_child(&child));
        Ok((child, tree))
    }

    pub fn kill(&self) {
        // A stopped process starts no other while its children are being found.
        let _ = sys::kill_process(self.0, Signal::STOP);
        family::children_of(self.0).for_each(|child| Self(child).kill());
        let _ = sys::kill_process(self.0, Signal::KILL);
    }
}

/// The process that started this one.
#[derive(Clone, Copy, Debug)]
pub struct Parent(Option<Pid>);

impl Parent {
    pub fn current() -> Self {
        Self(sys::getppid())
    }

    pub fn is_busy(self) -> bool {
        self.0.and_then(table::status).and_then(|it| table::activity(&[it])) == Some(Activity::Busy)
    }

    pub fn is_gone(self) -> bool {
        sys::getppid() != self.0
    }
}

#[derive(Debug)]
pub struct Process {
    pid: Pid,
    /// Readable once the process has ended.
    handle: Option<OwnedFd>,
    family: Family,
}

impl Process {
    pub fn spawn(command: &mut Command) -> io::Result<Self> {
        let pid = Pid::from_child(&command.spawn()?);
        #[cfg(target_os = "linux")]
        let handle = sys::pidfd_open(pid, sys::PidfdFlags::empty()).ok();
        #[cfg(not(target_os = "linux"))]
        let handle = None;
        Ok(Self { pid, handle, family: Family::of(pid) })
    }

    /// `None` while the process runs. Once it has ended, returns how it ended and what it used,
    /// counting the children that it waited for.
    pub fn try_reap(&mut self) -> io::Result<Option<(Ending, Usage)>> {
        reap(self.pid.as_raw_pid(), libc::WNOHANG)
    }

    /// What the process and its descendants use now. The orphans of `partner` are not its own.
    pub fn sample(&mut self, partner: Option<&Self>) -> Usage {
        self.family.sample(partner.map(|it| it.pid))
    }

    pub fn activity(&self) -> Option<Activity> {
        self.family.activity()
    }

    pub fn kill(&mut self) {
        let _ = sys::kill_process(self.pid, Signal::KILL);
    }

    /// Ends what is left of a detached process's group, and returns what that has used.
    pub fn reap_group(&mut self) -> Usage {
        // Where orphans cannot be adopted, those that left the group would never be found again.
        if !cfg!(target_os = "linux") {
            self.family.kill();
        }
        let mut total = Usage::default();
        while sys::kill_process_group(self.pid, Signal::KILL).is_ok()
            && let Ok(Some((_, usage))) = reap(-self.pid.as_raw_pid(), 0)
        {
            total.add(usage);
        }
        total
    }
}

pub fn wait_for_any(processes: &[&Process], timeout: Duration) {
    let handles = processes.iter().map(|it| Some(PollFd::new(it.handle.as_ref()?, PollFlags::IN)));
    match (handles.collect::<Option<Vec<_>>>(), Timespec::try_from(timeout)) {
        (Some(mut handles), Ok(timeout)) => _ = rustix::event::poll(&mut handles, Some(&timeout)),
        _ => {
            let (start, peek) = (
                Instant::now(),
                WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT,
            );
            let runs = |it: &&Process| matches!(sys::waitid(WaitId::Pid(it.pid), peek), Ok(None));
            while start.elapsed() < timeout && processes.iter().all(runs) {
                std::thread::sleep(Duration::from_micros(200));
            }
        }
    }
}

/// Ends every child that this process still has, and returns what they have used.
pub fn reap_strays() -> Usage {
    let mut total = Usage::default();
    while let Ok(reaped) = reap(-1, libc::WNOHANG) {
        match reaped {
            Some((_, usage)) => total.add(usage),
            None => family::children_of(sys::getpid())
                .for_each(|stray| _ = sys::kill_process(stray, Signal::KILL)),
        }
    }
    total
}

/// `wait4`, whose `whom` is a process, a negated group, or -1 for any child.
fn reap(whom: i32, options: i32) -> io::Result<Option<(Ending, Usage)>> {
    let mut status = 0;
    // SAFETY: all zeros is a valid `rusage`, and both pointers are to live locals.
    let (reaped, used) = unsafe {
        let mut used: libc::rusage = std::mem::zeroed();
        (libc::wait4(whom, &mut status, options, &mut used), used)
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
    let cpu = Some(duration(used.ru_utime) + duration(used.ru_stime));
    let memory = Some(used.ru_maxrss as u64 * unit);
    Ok(Some((ending, Usage { cpu, memory, ..Usage::default() })))
}
