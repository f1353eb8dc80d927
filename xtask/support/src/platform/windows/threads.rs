//! The threads of other processes, whose handles the standard library keeps to itself.

use std::io;
use std::os::windows::io::{AsRawHandle, OwnedHandle};
use std::time::Duration;

use windows_sys::Win32::Foundation::FILETIME;
use windows_sys::Win32::System::Diagnostics::ToolHelp::*;
use windows_sys::Win32::System::Threading::*;

use super::{owned, succeeded};

#[derive(Debug)]
pub struct Thread {
    pub id: u32,
    handle: OwnedHandle,
}

impl Thread {
    pub fn all_of(processes: &[u32]) -> io::Result<Vec<Self>> {
        let mut entry =
            THREADENTRY32 { dwSize: size_of::<THREADENTRY32>() as u32, ..Default::default() };
        let (mut threads, access) =
            (Vec::new(), THREAD_SUSPEND_RESUME | THREAD_QUERY_LIMITED_INFORMATION);
        // SAFETY: each handle is new, and `entry` is live and states its own size.
        unsafe {
            let snapshot = owned(CreateToolhelp32Snapshot(TH32CS_SNAPTHREAD, 0))?;
            let mut is_found = Thread32First(snapshot.as_raw_handle(), &mut entry);
            while is_found != 0 {
                if processes.contains(&entry.th32OwnerProcessID)
                    && let Ok(handle) = owned(OpenThread(access, 0, entry.th32ThreadID))
                {
                    threads.push(Self { id: entry.th32ThreadID, handle });
                }
                is_found = Thread32Next(snapshot.as_raw_handle(), &mut entry);
            }
        }
        Ok(threads)
    }

    pub fn resume(&self) -> io::Result<()> {
        // SAFETY: the handle is open for as long as `self` lives.
        succeeded((unsafe { ResumeThread(self.handle.as_raw_handle()) } != u32::MAX).into())
    }

    pub fn cpu_time(&self) -> Option<Duration> {
        let [mut start, mut end, mut kernel, mut user] = [FILETIME::default(); 4];
        // SAFETY: the handle is open, and each address is that of a live value.
        succeeded(unsafe {
            GetThreadTimes(
                self.handle.as_raw_handle(),
                &mut start,
                &mut end,
                &mut kernel,
                &mut user,
            )
        })
        .ok()?;
        let ticks = |it: FILETIME| u64::from(it.dwHighDateTime) << 32 | u64::from(it.dwLowDateTime);
        Some(Duration::from_nanos(100 * (ticks(kernel) + ticks(user))))
    }
}
