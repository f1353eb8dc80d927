//! A job object: a set of processes that includes all that its members start. They are killed when
//! its handle is closed.

use std::io;
use std::os::windows::io::{AsRawHandle, OwnedHandle};
use std::os::windows::process::CommandExt;
use std::process::{Child, Command};
use std::ptr::{null, null_mut};
use std::time::Duration;

use windows_sys::Win32::Foundation::STATUS_CONTROL_C_EXIT;
use windows_sys::Win32::System::JobObjects::{
    AssignProcessToJobObject, CreateJobObjectW, JOB_OBJECT_LIMIT,
    JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION, JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE,
    JOBOBJECT_BASIC_ACCOUNTING_INFORMATION, JOBOBJECT_EXTENDED_LIMIT_INFORMATION,
    JOBOBJECTINFOCLASS, JobObjectBasicAccountingInformation, JobObjectBasicProcessIdList,
    JobObjectExtendedLimitInformation, QueryInformationJobObject, SetInformationJobObject,
    TerminateJobObject,
};
use windows_sys::Win32::System::Threading::CREATE_SUSPENDED;

use super::results::{check, duration_of_ticks, own_handle};
use super::threads::Thread;

/// Any further processes are killed with the others, but their memory is not seen.
const MAX_MEMBERS: usize = 256;

#[derive(Debug)]
pub struct Job {
    handle: OwnedHandle,
}

/// `JOBOBJECT_BASIC_PROCESS_ID_LIST`, with room for its ids.
#[derive(Debug)]
#[repr(C)]
struct ProcessIdList {
    assigned_count: u32,
    listed_count: u32,
    ids: [usize; MAX_MEMBERS],
}

impl Job {
    /// Starts a process in a new job.
    pub fn spawn(command: &mut Command) -> io::Result<(Child, Self)> {
        // SAFETY: both arguments may be null. The handle is new, so nothing else closes it.
        let handle = unsafe { own_handle(CreateJobObjectW(null(), null())) }?;
        let job = Self { handle };
        // Without the second flag, a crash would open a dialog and wait for a click.
        job.set_flags(
            JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION,
        )?;

        // The process joins the job before it runs, so that no child of it can be outside.
        let mut child = command.creation_flags(CREATE_SUSPENDED).spawn()?;
        if let Err(error) = job.assign_and_resume(&child) {
            let _ = child.kill();
            return Err(error);
        }
        Ok((child, job))
    }

    fn assign_and_resume(&self, child: &Child) -> io::Result<()> {
        let job = self.handle.as_raw_handle();
        // SAFETY: both handles are open while `self` and `child` are borrowed.
        check(unsafe { AssignProcessToJobObject(job, child.as_raw_handle()) })?;

        let threads = Thread::all_of(&[child.id()])?;
        let main_thread = threads.first().ok_or(io::ErrorKind::NotFound)?;
        main_thread.resume()
    }

    /// Replaces all of the job's `JOB_OBJECT_LIMIT_…` flags.
    pub fn set_flags(&self, flags: JOB_OBJECT_LIMIT) -> io::Result<()> {
        let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
        limits.BasicLimitInformation.LimitFlags = flags;

        let job = self.handle.as_raw_handle();
        let class = JobObjectExtendedLimitInformation;
        let buffer = (&raw const limits).cast();
        let size = size_of_val(&limits) as u32;
        // SAFETY: the pointer and the size are those of a live value of the type that `class` names.
        check(unsafe { SetInformationJobObject(job, class, buffer, size) })
    }

    /// Kills its processes, with the negative exit code that Ctrl-C would give them.
    pub fn kill(&self) {
        // SAFETY: the handle is open for as long as `self` lives.
        unsafe { TerminateJobObject(self.handle.as_raw_handle(), STATUS_CONTROL_C_EXIT as u32) };
    }

    /// The CPU time of all its processes, including those that have ended. Returns `None` where the
    /// system does not count it, as under Wine.
    pub fn cpu_time(&self) -> Option<Duration> {
        let mut accounting = JOBOBJECT_BASIC_ACCOUNTING_INFORMATION::default();
        // SAFETY: the type is the one that the class names.
        unsafe { self.query(JobObjectBasicAccountingInformation, &mut accounting) };

        // No process runs without a page fault, so a count of zero means that nothing is counted.
        if accounting.TotalPageFaultCount == 0 {
            return None;
        }
        let ticks = accounting.TotalUserTime + accounting.TotalKernelTime;
        Some(duration_of_ticks(ticks as u64))
    }

    /// The ids of its running processes.
    pub fn members(&self) -> Vec<u32> {
        let mut list = ProcessIdList { assigned_count: 0, listed_count: 0, ids: [0; MAX_MEMBERS] };
        // SAFETY: the type is laid out as the one that the class names, which ends in a list of any
        // length.
        unsafe { self.query(JobObjectBasicProcessIdList, &mut list) };

        let ids = list.ids.iter().take(list.listed_count as usize);
        ids.map(|&id| id as u32).collect()
    }

    /// Fills in `value`. If the call fails, `value` stays as it is.
    ///
    /// # Safety
    ///
    /// `T` must be the plain data that `class` stands for.
    unsafe fn query<T>(&self, class: JOBOBJECTINFOCLASS, value: &mut T) {
        let job = self.handle.as_raw_handle();
        let buffer = (&raw mut *value).cast();
        let size = size_of::<T>() as u32;
        // SAFETY: the system writes at most `size` bytes, and the caller vouches for their type.
        unsafe { QueryInformationJobObject(job, class, buffer, size, null_mut()) };
    }
}
