//! Finds the threads of other processes. The standard library does not give out their handles.

use std::io;
use std::os::windows::io::{AsRawHandle, OwnedHandle};
use std::time::Duration;

use windows_sys::Win32::Foundation::{FALSE, FILETIME};
use windows_sys::Win32::System::Diagnostics::ToolHelp::{
    CreateToolhelp32Snapshot, TH32CS_SNAPTHREAD, THREADENTRY32, Thread32First, Thread32Next,
};
use windows_sys::Win32::System::Threading::{
    GetThreadTimes, OpenThread, ResumeThread, THREAD_QUERY_LIMITED_INFORMATION,
    THREAD_SUSPEND_RESUME,
};

use super::results::{check, duration_of_ticks, own_handle};

#[derive(Debug)]
pub struct Thread {
    pub id: u32,
    handle: OwnedHandle,
}

impl Thread {
    /// The threads of the processes with these ids. A thread that cannot be opened is left out.
    pub fn all_of(process_ids: &[u32]) -> io::Result<Vec<Self>> {
        // SAFETY: the call takes no pointer, and its handle is new, so nothing else closes it.
        let snapshot = unsafe { own_handle(CreateToolhelp32Snapshot(TH32CS_SNAPTHREAD, 0)) }?;
        let mut entry =
            THREADENTRY32 { dwSize: size_of::<THREADENTRY32>() as u32, ..Default::default() };

        let mut threads = Vec::new();
        // SAFETY: the snapshot is open, and `entry` is live and states its own size.
        let mut has_entry = unsafe { Thread32First(snapshot.as_raw_handle(), &mut entry) } != FALSE;
        while has_entry {
            if process_ids.contains(&entry.th32OwnerProcessID)
                && let Ok(thread) = Self::open(entry.th32ThreadID)
            {
                threads.push(thread);
            }
            // SAFETY: the snapshot is open, and `entry` is live and states its own size.
            has_entry = unsafe { Thread32Next(snapshot.as_raw_handle(), &mut entry) } != FALSE;
        }
        Ok(threads)
    }

    fn open(id: u32) -> io::Result<Self> {
        let access = THREAD_SUSPEND_RESUME | THREAD_QUERY_LIMITED_INFORMATION;
        // SAFETY: the call takes no pointer, and its handle is new, so nothing else closes it.
        let handle = unsafe { own_handle(OpenThread(access, FALSE, id)) }?;
        Ok(Self { id, handle })
    }

    pub fn resume(&self) -> io::Result<()> {
        // SAFETY: the handle is open for as long as `self` lives.
        let result = unsafe { ResumeThread(self.handle.as_raw_handle()) };
        if result == u32::MAX { Err(io::Error::last_os_error()) } else { Ok(()) }
    }

    pub fn cpu_time(&self) -> Option<Duration> {
        let thread = self.handle.as_raw_handle();
        let mut created = FILETIME::default();
        let mut exited = FILETIME::default();
        let mut kernel = FILETIME::default();
        let mut user = FILETIME::default();
        // SAFETY: the handle is open, and each pointer is to a live local.
        let result =
            unsafe { GetThreadTimes(thread, &mut created, &mut exited, &mut kernel, &mut user) };
        check(result).ok()?;

        Some(duration_of_ticks(ticks_of(kernel) + ticks_of(user)))
    }
}

fn ticks_of(time: FILETIME) -> u64 {
    (u64::from(time.dwHighDateTime) << 32) | u64::from(time.dwLowDateTime)
}
