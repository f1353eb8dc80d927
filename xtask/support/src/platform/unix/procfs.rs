//! The table of processes as Linux's `/proc` shows it. Without that folder, the table is empty.
//!
//! The files are parsed here, and not by a crate, because a few fields are all that is needed and
//! this is part of every first build.

use std::fs::{self, DirEntry};
use std::path::Path;
use std::time::Duration;

use rustix::param::{clock_ticks_per_second, page_size};
use rustix::process::Pid;

use super::status::Status;
use crate::platform::state::Activity;

/// The fields of `/proc/PID/stat`, by their numbers in the manual page proc(5).
mod field {
    pub const STATE: usize = 3;
    pub const PARENT: usize = 4;
    pub const GROUP: usize = 5;
    /// The user and system time of the process, and of the children that it has waited for.
    pub const CPU_TICKS: [usize; 4] = [14, 15, 16, 17];
    pub const START_TIME: usize = 22;
    pub const VIRTUAL_BYTES: usize = 23;
    pub const RESIDENT_PAGES: usize = 24;
}

pub fn processes() -> impl Iterator<Item = Pid> {
    let entries = fs::read_dir("/proc").into_iter().flatten();
    entries.flatten().filter_map(|entry| pid_of(&entry))
}

/// The folder of a process is named by its id. Other entries of `/proc` give `None`.
fn pid_of(entry: &DirEntry) -> Option<Pid> {
    let number = entry.file_name().to_str()?.parse().ok()?;
    Pid::from_raw(number)
}

/// Returns `None` for a process that is gone.
pub fn status(pid: Pid) -> Option<Status> {
    let stat = fs::read(format!("/proc/{}/stat", pid.as_raw_pid())).ok()?;
    parse_stat(pid, &String::from_utf8_lossy(&stat))
}

fn parse_stat(pid: Pid, stat: &str) -> Option<Status> {
    // The field before the state is the program's name in brackets, which may itself hold spaces.
    let (_pid_and_name, from_state) = stat.rsplit_once(") ")?;
    let fields: Vec<&str> = from_state.split(' ').collect();
    let number_in = |field: usize| fields.get(field - field::STATE)?.parse::<u64>().ok();

    let mut cpu_ticks = 0;
    for field in field::CPU_TICKS {
        cpu_ticks += number_in(field)?;
    }

    Some(Status {
        pid,
        parent: Pid::from_raw(number_in(field::PARENT)? as i32),
        group: Pid::from_raw(number_in(field::GROUP)? as i32),
        cpu: Some(Duration::from_millis(1000 * cpu_ticks / clock_ticks_per_second())),
        start_time: number_in(field::START_TIME)?,
        virtual_bytes: number_in(field::VIRTUAL_BYTES)?,
        resident_bytes: number_in(field::RESIDENT_PAGES)? * page_size() as u64,
    })
}

/// The resident bytes of several processes together, with a page that they share counted once.
/// Returns `None` for a single process, whose `Status` already has its size.
pub fn combined_memory(processes: &[Status]) -> Option<u64> {
    if processes.len() < 2 {
        return None;
    }

    let mut total = 0;
    for process in processes {
        if !uses_memory_of_parent(process, processes) {
            total += proportional_bytes(process.pid).unwrap_or(0);
        }
    }
    Some(total)
}

/// Between `vfork` and `exec`, a child shows the very memory of its parent, which must not be
/// counted twice. Such a child is recognised by having exactly its parent's sizes.
fn uses_memory_of_parent(child: &Status, processes: &[Status]) -> bool {
    let Some(parent) = processes.iter().find(|process| Some(process.pid) == child.parent) else {
        return false;
    };
    parent.virtual_bytes == child.virtual_bytes && parent.resident_bytes == child.resident_bytes
}

/// The resident size of a process, with each shared page divided among those that share it.
fn proportional_bytes(pid: Pid) -> Option<u64> {
    let rollup = fs::read_to_string(format!("/proc/{}/smaps_rollup", pid.as_raw_pid())).ok()?;
    let kibibytes = number_after("\nPss:", &rollup)?;
    Some(kibibytes * 1024)
}

/// What the threads of these processes are doing, taken together. Returns `None` for no processes.
pub fn activity(processes: &[Status]) -> Option<Activity> {
    if processes.is_empty() {
        return None;
    }

    let mut context_switches = 0;
    let mut waits = Vec::new();
    for process in processes {
        // What has vanished since the sample must have run, so it counts as busy.
        let Ok(threads) = fs::read_dir(format!("/proc/{}/task", process.pid.as_raw_pid())) else {
            return Some(Activity::Busy);
        };
        for thread in threads.flatten() {
            let thread = thread.path();
            let status = fs::read_to_string(thread.join("status")).unwrap_or_default();
            match word_after("\nState:", &status) {
                // The thread is running, is waiting for the disk, or has vanished.
                Some("R" | "D") | None => return Some(Activity::Busy),
                // A zombie has ended, and waits for nothing.
                Some("Z") => {}
                Some(_) => waits.push(wait_of(&thread)),
            }
            context_switches += number_after("\nvoluntary_ctxt_switches:", &status).unwrap_or(0);
        }
    }
    Some(activity_of_sleepers(&waits, context_switches))
}

/// What a program is doing when all of its threads sleep.
fn activity_of_sleepers(waits: &[Wait], context_switches: u64) -> Activity {
    if waits.contains(&Wait::Other) {
        Activity::Idle
    } else if waits.contains(&Wait::Stdout) {
        Activity::Writing(context_switches)
    } else if waits.contains(&Wait::Stdin) {
        Activity::Reading(context_switches)
    } else {
        Activity::Idle
    }
}

/// What a sleeping thread waits for.
#[derive(Debug, PartialEq)]
#[cfg_attr(not(target_os = "linux"), allow(dead_code))]
enum Wait {
    Stdin,
    Stdout,
    /// Another thread or a child process, with no timeout.
    ThreadOrChild,
    /// Anything else. Such a wait may end by itself.
    Other,
}

/// Looks at the system call in which a thread sleeps. `thread` is the thread's folder in `/proc`.
#[cfg(target_os = "linux")]
fn wait_of(thread: &Path) -> Wait {
    use libc::{STDIN_FILENO, STDOUT_FILENO};

    // The file has the number of the call, and then its arguments in hexadecimal.
    let call = fs::read_to_string(thread.join("syscall")).unwrap_or_default();
    let words: Vec<&str> = call.split(' ').collect();
    let [number, first, _, _, fourth, ..] = words[..] else {
        return Wait::Other;
    };
    let Ok(number) = number.parse() else {
        return Wait::Other;
    };

    match number {
        libc::SYS_read | libc::SYS_readv if is_stream(thread, first, STDIN_FILENO) => Wait::Stdin,
        libc::SYS_write | libc::SYS_writev if is_stream(thread, first, STDOUT_FILENO) => {
            Wait::Stdout
        }
        // The fourth argument of `futex` points to its timeout.
        libc::SYS_futex if fourth == "0x0" => Wait::ThreadOrChild,
        libc::SYS_wait4 => Wait::ThreadOrChild,
        _ => Wait::Other,
    }
}

#[cfg(not(target_os = "linux"))]
fn wait_of(_thread: &Path) -> Wait {
    Wait::Other
}

/// Whether the argument of a system call is a file descriptor for the given standard stream.
#[cfg(target_os = "linux")]
fn is_stream(thread: &Path, argument: &str, stream: i32) -> bool {
    let Ok(descriptor) = i32::from_str_radix(argument.trim_start_matches("0x"), 16) else {
        return false;
    };
    if descriptor == stream {
        return true;
    }

    // A program may open `/dev/stdin`, and so have the same pipe under another number.
    let Ok(file) = fs::read_link(thread.join(format!("fd/{descriptor}"))) else {
        return false;
    };
    let Ok(stream_file) = fs::read_link(thread.join(format!("fd/{stream}"))) else {
        return false;
    };
    file == stream_file
}

fn word_after<'a>(label: &str, text: &'a str) -> Option<&'a str> {
    let (_, rest) = text.split_once(label)?;
    rest.split_whitespace().next()
}

fn number_after(label: &str, text: &str) -> Option<u64> {
    word_after(label, text)?.parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_programs_name_may_hold_brackets_and_spaces() {
        let stat = "42 (a) b) S 7 40 0 0 -1 0 0 0 0 0 100 200 300 400 20 0 1 0 555 8192 3 0";
        let status = parse_stat(Pid::from_raw(42).unwrap(), stat).unwrap();

        assert_eq!(status.parent, Pid::from_raw(7));
        assert_eq!(status.group, Pid::from_raw(40));
        assert_eq!(status.cpu, Some(Duration::from_millis(1_000_000 / clock_ticks_per_second())));
        assert_eq!(status.start_time, 555);
        assert_eq!(status.virtual_bytes, 8192);
        assert_eq!(status.resident_bytes, 3 * page_size() as u64);
    }

    #[test]
    fn a_program_waits_on_a_pipe_only_if_no_thread_may_wake_by_itself() {
        for (waits, expected) in [
            ([Wait::Stdin, Wait::ThreadOrChild], Activity::Reading(5)),
            ([Wait::Stdin, Wait::Stdout], Activity::Writing(5)),
            ([Wait::Stdin, Wait::Other], Activity::Idle),
            ([Wait::ThreadOrChild, Wait::ThreadOrChild], Activity::Idle),
        ] {
            assert_eq!(activity_of_sleepers(&waits, 5), expected, "{waits:?}");
        }
    }
}
