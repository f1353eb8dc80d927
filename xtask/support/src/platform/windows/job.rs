//! A job object: a set of processes that includes all that its members start, and dies with its handle.

use std::io;
use std::os::windows::io::{AsRawHandle, OwnedHandle};
use std::os::windows::process::CommandExt;
use std::process::{Child, Command};
use std::ptr::{null, null_mut};
use std::time::Duration;

use windows_sys::Win32::Foundation::STATUS_CONTROL_C_EXIT;
use windows_sys::Win32::System::JobObjects::*;
use windows_sys::Win32::System::Threading::CREATE_SUSPENDED;

use super::threads::Thread;
use super::{owned, succeeded};

/// More processes than this are stopped with the others, but their memory is not seen.
const MOST_MEMBERS: usize = 256;

#[derive(Debug)]
pub struct Job(OwnedHandle);

/// `JOBOBJECT_BASIC_PROCESS_ID_LIST`, with room for its ids.
#[repr(C)]
#[derive(Debug)]
struct Members {
    assigned: u32,
    listed: u32,
    ids: [usize; MOST_MEMBERS],
}

impl Job {
    /// Starts a process in a new job. It is in the job before it runs, so no child of it can be outside.
    pub fn spawn(command: &mut Command) -> io::Result<(Child, Self)> {
        // SAFETY: both arguments may be null, and the handle is new.
        let job = Self(unsafe { owned(CreateJobObjectW(null(), null()))? });
        // Without the second flag, a crash would open a dialog and wait for a click.
        job.set_flags(
            JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION,
        )?;
        let mut child = command.creation_flags(CREATE_SUSPENDED).spawn()?;
        // SAFETY: both handles are open.
        succeeded(unsafe {
            AssignProcessToJobObject(job.0.as_raw_handle(), child.as_raw_handle())
        })
        .and_then(|()| Thread::all_of(&[child.id()]))
        .and_then(|threads| threads.first().ok_or(io::ErrorKind::NotFound)?.resume())
        .inspect_err(|_| _ = child.kill())?;
        Ok((child, job))
    }

    pub fn set_flags(&self, flags: JOB_OBJECT_LIMIT) -> io::Result<()> {
        let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
        limits.BasicLimitInformation.LimitFlags = flags;
        let (address, size) = ((&raw const limits).cast(), size_of_val(&limits) as u32);
        // SAFETY: the address and the size are those of a live value of the type that the class names.
        succeeded(unsafe {
            SetInformationJobObject(
                self.0.as_raw_handle(),
                JobObjectExtendedLimitInformation,
                address,
                size,
            )
        })
    }

    /// Ends its processes with the negative exit code that Ctrl-C would give them.
    pub fn kill(&self) {
        // SAFETY: the handle is open for as long as `self` lives.
        unsafe { TerminateJobObject(self.0.as_raw_handle(), STATUS_CONTROL_C_EXIT as u32) };
    }

    /// The CPU time of all its processes, ended ones too. No process runs without a page fault, so
    /// where none is counted, as under Wine, the system keeps no accounts.
    pub fn cpu_time(&self) -> Option<Duration> {
        let mut used = JOBOBJECT_BASIC_ACCOUNTING_INFORMATION::default();
        // SAFETY: the type is the one that the class names.
        unsafe { self.query(JobObjectBasicAccountingInformation, &mut used) };
        let ticks = (used.TotalUserTime + used.TotalKernelTime) as u64;
        (used.TotalPageFaultCount > 0).then(|| Duration::from_nanos(100 * ticks))
    }

    /// The ids of its running processes.
    pub fn members(&self) -> Vec<u32> {
        let mut list = Members { assigned: 0, listed: 0, ids: [0; MOST_MEMBERS] };
        // SAFETY: the type is laid out as the one that the class names, which ends in a list of any length.
        unsafe { self.query(JobObjectBasicProcessIdList, &mut list) };
        list.ids.iter().take(list.listed as usize).map(|&it| it as u32).collect()
    }

    /// Fills in `value`, or leaves it as it is.
    ///
    /// # Safety
    /// `T` must be the plain data that `class` stands for.
    unsafe fn query<T>(&self, class: JOBOBJECTINFOCLASS, value: &mut T) {
        let (address, size) = ((&raw mut *value).cast(), size_of::<T>() as u32);
        // SAFETY: the system writes at most `size` bytes, and the caller vouches for their type.
        unsafe {
            QueryInformationJobObject(self.0.as_raw_handle(), class, address, size, null_mut())
        };
    }
}
