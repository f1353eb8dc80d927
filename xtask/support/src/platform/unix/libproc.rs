//! The table of processes as macOS's libproc shows it.

use std::mem;

use rustix::process::Pid;

use super::status::Status;
use crate::platform::state::Activity;

/// macOS gives out no id above 99,999, and lets far fewer processes live at once.
const MAX_PROCESSES: usize = 1 << 15;

pub fn processes() -> impl Iterator<Item = Pid> {
    let mut pids = vec![0_i32; MAX_PROCESSES];
    let size = size_of_val(pids.as_slice()) as i32;
    // SAFETY: the pointer and the size in bytes are those of a live buffer.
    let count = unsafe { libc::proc_listallpids(pids.as_mut_ptr().cast(), size) };

    // A negative count is an error.
    pids.truncate(count.max(0) as usize);
    pids.into_iter().filter_map(Pid::from_raw)
}

/// Returns `None` for a process that has ended, or that belongs to another user.
pub fn status(pid: Pid) -> Option<Status> {
    // SAFETY: a `proc_taskallinfo` holds only integers, so all zeros is a valid value.
    let mut info: libc::proc_taskallinfo = unsafe { mem::zeroed() };
    let size = size_of_val(&info) as i32;
    let buffer = (&raw mut info).cast();
    // SAFETY: the pointer and the size are those of a live value of the type that
    // `PROC_PIDTASKALLINFO` asks for.
    let written =
        unsafe { libc::proc_pidinfo(pid.as_raw_pid(), libc::PROC_PIDTASKALLINFO, 0, buffer, size) };
    if written != size {
        return None;
    }

    Some(Status {
        pid,
        parent: Pid::from_raw(info.pbsd.pbi_ppid as i32),
        group: Pid::from_raw(info.pbsd.pbi_pgid as i32),
        // libproc's unit of CPU time depends on the processor, so only `wait4` reports the time.
        cpu: None,
        start_time: info.pbsd.pbi_start_tvsec * 1_000_000 + info.pbsd.pbi_start_tvusec,
        resident_bytes: info.ptinfo.pti_resident_size,
    })
}

/// macOS does not report which pages processes share, and a plain sum would count those twice.
pub fn combined_memory(_processes: &[Status]) -> Option<u64> {
    None
}

/// macOS does not report what a thread waits for.
pub fn activity(_processes: &[Status]) -> Option<Activity> {
    None
}
