//! The table of processes as macOS's libproc shows it.

use rustix::process::Pid;

use super::family::Status;
use crate::platform::state::Activity;

pub fn processes() -> impl Iterator<Item = Pid> {
    // macOS gives out no id above 99,999, and lets far fewer processes live at once.
    let mut ids = vec![0i32; 1 << 15];
    // SAFETY: the address and the size in bytes are those of a live buffer.
    let count =
        unsafe { libc::proc_listallpids(ids.as_mut_ptr().cast(), size_of_val(&*ids) as i32) };
    ids.into_iter().take(count.max(0) as usize).filter_map(Pid::from_raw)
}

/// `None` for a process that has ended, or is another user's.
pub fn status(pid: Pid) -> Option<Status> {
    let size = size_of::<libc::proc_taskallinfo>() as i32;
    // SAFETY: all zeros is a valid `proc_taskallinfo`, which is the type that the flavour names.
    let (written, info) = unsafe {
        let mut info: libc::proc_taskallinfo = std::mem::zeroed();
        let address = (&raw mut info).cast();
        (libc::proc_pidinfo(pid.as_raw_pid(), libc::PROC_PIDTASKALLINFO, 0, address, size), info)
    };
    (written == size).then(|| Status {
        pid,
        parent: Pid::from_raw(info.pbsd.pbi_ppid as i32),
        group: Pid::from_raw(info.pbsd.pbi_pgid as i32),
        // Its unit here depends on the processor, so it is left to `wait4`.
        cpu: None,
        birth: info.pbsd.pbi_start_tvsec * 1_000_000 + info.pbsd.pbi_start_tvusec,
        resident_bytes: info.ptinfo.pti_resident_size,
    })
}

/// macOS does not tell which pages processes share, and a plain sum would count those twice.
pub fn memory_together(_: &[Status]) -> Option<u64> {
    None
}

/// macOS does not tell what a thread waits for.
pub fn activity(_: &[Status]) -> Option<Activity> {
    None
}
