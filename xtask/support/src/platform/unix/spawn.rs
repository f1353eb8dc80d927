//! Prepares a command before it is started: its path, its process group and its limits.

use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{self, Command};
use std::{env, io};

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

/// The limit that turns core dumps off. Where Linux pipes them to a program, as under WSL, it heeds
/// a limit of 1 and not of 0.
const NO_CORE_DUMPS: u64 = if cfg!(target_os = "linux") { 1 } else { 0 };

/// A path that starts this very program, even if Cargo has replaced its file meanwhile.
pub fn own_executable() -> io::Result<PathBuf> {
    let path = env::current_exe()?;
    if path.exists() {
        return Ok(path);
    }
    Ok(PathBuf::from(format!("/proc/{}/exe", process::id())))
}

/// Gives the program a process group of its own, which the terminal's Ctrl-C does not reach.
pub fn detach(command: &mut Command) {
    command.process_group(0);
}

/// Limits the program's stack and the files that it writes, and turns off its core dumps. On Linux,
/// the program is also killed when the thread that starts it ends.
pub fn confine(command: &mut Command, stack_bytes: u64, max_file_bytes: Option<u64>) {
    let set_limits = move || {
        set_soft_limit(Resource::Stack, stack_bytes)?;
        if let Some(max_file_bytes) = max_file_bytes {
            set_soft_limit(Resource::Fsize, max_file_bytes)?;
        }
        set_soft_limit(Resource::Core, NO_CORE_DUMPS)
    };
    // SAFETY: `set_limits` makes only system calls, and neither allocates nor takes a lock.
    unsafe { command.pre_exec(set_limits) };

    kill_with_parent(command);
}

/// Sets a limit of this process, as far as the hard limit allows. This runs between `fork` and
/// `exec`, so it must neither allocate nor take a lock.
fn set_soft_limit(resource: Resource, wanted: u64) -> io::Result<()> {
    let hard_limit = getrlimit(resource).maximum;
    let soft_limit = match hard_limit {
        Some(hard_limit) => wanted.min(hard_limit),
        None => wanted,
    };
    setrlimit(resource, Rlimit { current: Some(soft_limit), maximum: hard_limit })?;
    Ok(())
}

/// On Linux, has the program killed when the thread that starts it ends.
pub(super) fn kill_with_parent(command: &mut Command) {
    let set_death_signal = || {
        #[cfg(target_os = "linux")]
        rustix::process::set_parent_process_death_signal(Some(rustix::process::Signal::KILL))?;
        Ok(())
    };
    // SAFETY: `set_death_signal` makes one system call, and neither allocates nor takes a lock.
    unsafe { command.pre_exec(set_death_signal) };
}
