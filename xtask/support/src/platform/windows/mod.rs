//! Processes on Windows, each in a job object with all that it starts.

mod job;
mod threads;

use std::collections::hash_map::{Entry, HashMap};
use std::fs::File;
use std::io;
use std::os::windows::fs::OpenOptionsExt;
use std::os::windows::io::{AsRawHandle, FromRawHandle, OwnedHandle};
use std::os::windows::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command};
use std::ptr::null_mut;
use std::time::{Duration, Instant};

use crate::files;
use windows_sys::Win32::Foundation::{HANDLE, INVALID_HANDLE_VALUE};
use windows_sys::Win32::System::Pipes::{CreatePipe, PeekNamedPipe};
use windows_sys::Win32::System::ProcessStatus::{K32GetProcessMemoryInfo, PROCESS_MEMORY_COUNTERS};
use windows_sys::Win32::System::Threading::*;

use self::job::Job;
use self::threads::Thread;
use crate::platform::state::{Activity, Ending, Usage};

pub fn own_executable() -> io::Result<PathBuf> {
    std::env::current_exe()
}

/// Gives the program a process group of its own, which ignores the console's Ctrl-C. A program in a
/// job gets no group of its own, but ignores Ctrl-C if its parent does.
pub fn detach(command: &mut Command) {
    command.creation_flags(CREATE_NEW_PROCESS_GROUP);
}

/// The linker has sized the stack, and the size of files is polled.
pub fn confine(_: &mut Command, _stack: u64, _file_size: Option<u64>) {}

/// A job object keeps its orphans.
pub fn adopt_orphans() {}

/// A pipe that holds as much as one on Linux. The usual size would block a solver that asks many questions at once.
pub fn pipe() -> io::Result<(io::PipeReader, io::PipeWriter)> {
    let (mut reader, mut writer) = (null_mut(), null_mut());
    // SAFETY: both addresses are those of live locals, and both handles are new.
    unsafe {
        succeeded(CreatePipe(&mut reader, &mut writer, null_mut(), 1 << 16))?;
        Ok((owned(reader)?.into(), owned(writer)?.into()))
    }
}

/// Only a blocking read is used here.
pub fn expect_soon(_: &io::PipeReader) {}

/// Waits until no other copy of the tool holds the folder. Closing the file frees it.
pub fn lock(folder: &Path) -> io::Result<File> {
    const SHARING_VIOLATION: i32 = 32;
    let name = format!("xtask-{:x}.lock", files::digest(&folder.canonicalize()?));
    // TMP would not do, since a watch gives each run its own.
    let path = std::env::var_os("LOCALAPPDATA")
        .map_or_else(std::env::temp_dir, |it| Path::new(&it).join("Temp"));
    std::fs::create_dir_all(&path)?;
    let path = path.join(name);
    loop {
        match File::options().create(true).append(true).share_mode(0).open(&path) {
            Err(error) if error.raw_os_error() == Some(SHARING_VIOLATION) => {
                std::thread::sleep(Duration::from_millis(20));
            }
            result => return result,
        }
    }
}

/// A tool and all that it starts, which end with this process.
#[derive(Debug)]
pub struct Tree(Job);

impl Tree {
    pub fn spawn(command: &mut Command) -> io::Result<(Child, Self)> {
        Job::spawn(command).map(|(child, job)| (child, Self(job)))
    }

    pub fn kill(&self) {
        self.0.kill();
    }
}

impl Drop for Tree {
    /// A server that a compiler has left running may be in use by other builds, so it is spared.
    fn drop(&mut self) {
        let _ = self.0.set_flags(0);
    }
}

/// The process that started this one, and that holds the other end of its standard input.
#[derive(Clone, Copy, Debug)]
pub struct Parent;

impl Parent {
    pub fn current() -> Self {
        Self
    }

    /// Windows does not tell.
    pub fn is_busy(self) -> bool {
        false
    }

    pub fn is_gone(self) -> bool {
        let pipe = io::stdin().as_raw_handle();
        // SAFETY: with null for each buffer, the call writes nothing.
        unsafe { PeekNamedPipe(pipe, null_mut(), 0, null_mut(), null_mut(), null_mut()) == 0 }
    }
}

#[derive(Debug)]
pub struct Process {
    child: Child,
    job: Job,
    /// Each descendant that was seen. An open handle keeps its peak memory readable after its end.
    descendants: HashMap<u32, OwnedHandle>,
    /// The CPU time of each thread as last seen, where the job keeps no accounts.
    thread_times: HashMap<u32, Duration>,
}

impl Process {
    pub fn spawn(command: &mut Command) -> io::Result<Self> {
        let (child, job) = Job::spawn(command)?;
        Ok(Self { child, job, descendants: HashMap::new(), thread_times: HashMap::new() })
    }

    pub fn try_reap(&mut self) -> io::Result<Option<(Ending, Usage)>> {
        let code = self.child.try_wait()?.map(|status| status.code().unwrap_or(-1));
        Ok(code.map(|code| (Ending::Exited(code), self.sample(None))))
    }

    /// What the process and its descendants have used so far.
    pub fn sample(&mut self, _partner: Option<&Self>) -> Usage {
        let members = self.job.members();
        for &id in members.iter().filter(|&&it| it != self.child.id()) {
            if let Entry::Vacant(place) = self.descendants.entry(id)
                // SAFETY: the handle is new.
                && let Ok(handle) = unsafe { owned(OpenProcess(PROCESS_QUERY_LIMITED_INFORMATION | PROCESS_VM_READ, 0, id)) }
            {
                place.insert(handle);
            }
        }
        let handles = self
            .descendants
            .values()
            .map(AsRawHandle::as_raw_handle)
            .chain([self.child.as_raw_handle()]);
        let counters = Vec::from_iter(handles.filter_map(memory_of));
        let together: usize = counters.iter().map(|it| it.WorkingSetSize).sum();
        let peak = counters.iter().map(|it| it.PeakWorkingSetSize).fold(together, usize::max);
        let cpu = self.job.cpu_time().or_else(|| {
            let threads = Thread::all_of(&members).into_iter().flatten();
            for (id, time) in threads.filter_map(|it| Some((it.id, it.cpu_time()?))) {
                let seen = self.thread_times.entry(id).or_default();
                *seen = time.max(*seen);
            }
            self.thread_times.values().copied().reduce(|a, b| a + b)
        });
        Usage { cpu, memory: Some(peak as u64).filter(|&it| it > 0), ..Usage::default() }
    }

    /// Windows does not tell what a thread waits for.
    pub fn activity(&self) -> Option<Activity> {
        None
    }

    pub fn kill(&mut self) {
        self.job.kill();
    }

    /// Ends what is left of the job, whose usage the last sample has counted.
    pub fn reap_group(&mut self) -> Usage {
        self.job.kill();
        // Until they are gone, they hold the folder and the files that the next case is to use.
        let start = Instant::now();
        while !self.job.members().is_empty() && start.elapsed() < Duration::from_secs(2) {
            std::thread::sleep(Duration::from_millis(1));
        }
        Usage::default()
    }
}

fn memory_of(process: HANDLE) -> Option<PROCESS_MEMORY_COUNTERS> {
    let (mut counters, size) =
        (PROCESS_MEMORY_COUNTERS::default(), size_of::<PROCESS_MEMORY_COUNTERS>());
    // SAFETY: the address and the size are those of a live value of the right type.
    succeeded(unsafe { K32GetProcessMemoryInfo(process, &mut counters, size as u32) })
        .ok()
        .map(|()| counters)
}

pub fn wait_for_any(processes: &[&Process], timeout: Duration) {
    let handles = Vec::from_iter(processes.iter().map(|it| it.child.as_raw_handle()));
    // SAFETY: the list has that many handles, and they stay open while `processes` is borrowed.
    unsafe {
        WaitForMultipleObjects(
            handles.len() as u32,
            handles.as_ptr(),
            0,
            timeout.as_millis() as u32,
        )
    };
}

/// No process can leave its job.
pub fn reap_strays() -> Usage {
    Usage::default()
}

fn succeeded(result: i32) -> io::Result<()> {
    if result == 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
}

/// Takes a handle as the system has just returned it.
///
/// # Safety
/// Nothing else may close the handle.
unsafe fn owned(handle: HANDLE) -> io::Result<OwnedHandle> {
    succeeded((!handle.is_null() && handle != INVALID_HANDLE_VALUE).into())?;
    // SAFETY: the handle is open, and the caller has given it up.
    Ok(unsafe { OwnedHandle::from_raw_handle(handle) })
}
