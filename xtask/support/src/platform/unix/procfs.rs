//! The table of processes as Linux's /proc shows it. Without that folder, it is empty.

use std::fs;
use std::path::Path;
use std::time::Duration;

use rustix::process::Pid;

use super::family::Status;
use crate::platform::state::Activity;

pub fn processes() -> impl Iterator<Item = Pid> {
    let entries = fs::read_dir("/proc").into_iter().flatten().flatten();
    entries.filter_map(|entry| Pid::from_raw(entry.file_name().to_str()?.parse().ok()?))
}

pub fn status(pid: Pid) -> Option<Status> {
    let line = fs::read(format!("/proc/{}/stat", pid.as_raw_pid())).ok()?;
    let line = String::from_utf8_lossy(&line);
    // The second field, a name in brackets, may itself hold spaces.
    let fields: Vec<&str> = line.rsplit_once(") ")?.1.split(' ').collect();
    let field = |number_in_manual: usize| fields.get(number_in_manual - 3)?.parse::<u64>().ok();
    let ticks = (14..=17).map(field).sum::<Option<u64>>()?;
    Some(Status {
        pid,
        parent: Pid::from_raw(field(4)? as i32),
        group: Pid::from_raw(field(5)? as i32),
        cpu: Some(Duration::from_millis(1000 * ticks / rustix::param::clock_ticks_per_second())),
        birth: field(22)?,
        virtual_bytes: field(23)?,
        resident_bytes: field(24)? * rustix::param::page_size() as u64,
    })
}

/// The resident bytes of several processes together, with a page that they share counted once.
pub fn memory_together(members: &[Status]) -> Option<u64> {
    members.get(1)?;
    // Between `vfork` and `exec`, a child shows the very memory of its parent.
    let is_borrower = |child: &&Status| {
        let size = |it: &Status| (it.virtual_bytes, it.resident_bytes);
        members.iter().any(|it| Some(it.pid) == child.parent && size(it) == size(child))
    };
    let share = |member: &Status| {
        let text = fs::read_to_string(format!("/proc/{}/smaps_rollup", member.pid.as_raw_pid()));
        Some(number_after("\nPss:", &text.ok()?)? << 10)
    };
    Some(members.iter().filter(|it| !is_borrower(it)).filter_map(share).sum())
}

pub fn activity(members: &[Status]) -> Option<Activity> {
    let (mut wakes, mut waits) = (0, Vec::new());
    members.first()?;
    for member in members {
        // A thread that is gone has run since the sample.
        let Ok(threads) = fs::read_dir(format!("/proc/{}/task", member.pid.as_raw_pid())) else {
            return Some(Activity::Busy);
        };
        for thread in threads.flatten() {
            let read = |name| fs::read_to_string(thread.path().join(name)).unwrap_or_default();
            let status = read("status");
            match word_after("\nState:", &status) {
                Some("R" | "D") | None => return Some(Activity::Busy),
                Some("Z") => {}
                Some(_) => waits.push(wait_in(&read("syscall"), &thread.path())),
            }
            wakes += number_after("\nvoluntary_ctxt_switches:", &status).unwrap_or(0);
        }
    }
    Some(match () {
        _ if waits.contains(&Wait::Other) => Activity::Idle,
        _ if waits.contains(&Wait::Output) => Activity::Writing(wakes),
        _ if waits.contains(&Wait::Input) => Activity::Reading(wakes),
        _ => Activity::Idle,
    })
}

/// What a sleeping thread waits for.
#[derive(Debug, PartialEq)]
#[cfg_attr(not(target_os = "linux"), allow(dead_code))]
enum Wait {
    Input,
    Output,
    /// Another thread or a child, with no timeout.
    Relative,
    /// Anything that may end by itself.
    Other,
}

/// Reads a system call, which is given as its number and its arguments, of the thread at this path.
#[cfg(target_os = "linux")]
fn wait_in(call: &str, thread: &Path) -> Wait {
    let [number, first, _, _, fourth, ..] = call.split(' ').collect::<Vec<_>>()[..] else {
        return Wait::Other;
    };
    // A program may open `/dev/stdin`, and so have the same pipe under another number.
    let file = |descriptor: u32| fs::read_link(thread.join(format!("fd/{descriptor}"))).ok();
    let is_stream = |stream| {
        u32::from_str_radix(first.trim_start_matches("0x"), 16)
            .is_ok_and(|it| it == stream || file(it).is_some_and(|it| Some(it) == file(stream)))
    };
    match (number.parse().unwrap_or(-1), fourth) {
        (libc::SYS_read | libc::SYS_readv, _) if is_stream(0) => Wait::Input,
        (libc::SYS_write | libc::SYS_writev, _) if is_stream(1) => Wait::Output,
        (libc::SYS_futex, "0x0") | (libc::SYS_wait4, ..) => Wait::Relative,
        _ => Wait::Other,
    }
}

#[cfg(not(target_os = "linux"))]
fn wait_in(_: &str, _: &Path) -> Wait {
    Wait::Other
}

fn word_after<'a>(label: &str, text: &'a str) -> Option<&'a str> {
    let (_, rest) = text.split_once(label)?;
    rest.split_whitespace().next()
}

fn number_after(label: &str, text: &str) -> Option<u64> {
    word_after(label, text)?.parse().ok()
}
