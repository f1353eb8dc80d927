//! Starts, measures and kills a judged program on Windows.

use std::collections::HashMap;
use std::os::windows::io::{AsRawHandle, OwnedHandle};
use std::process::{Child, Command};
use std::time::{Duration, Instant};
use std::{io, thread};

use windows_sys::Win32::Foundation::{FALSE, HANDLE};
use windows_sys::Win32::System::ProcessStatus::{K32GetProcessMemoryInfo, PROCESS_MEMORY_COUNTERS};
use windows_sys::Win32::System::Threading::{
    OpenProcess, PROCESS_QUERY_LIMITED_INFORMATION, PROCESS_VM_READ, WaitForMultipleObjects,
};

use super::job::Job;
use super::results::{check, own_handle};
use super::threads::Thread;
use crate::platform::state::{Activity, Ending, Usage};

/// How long to wait for killed processes to go, and how often to look whether they have.
const KILL_TIMEOUT: Duration = Duration::from_secs(2);
const KILL_CHECK_INTERVAL: Duration = Duration::from_millis(1);

/// A child process whose time and memory are measured, together with those of its descendants.
#[derive(Debug)]
pub struct Process {
    child: Child,
    job: Job,
    /// Each descendant that was seen, by its id. An open handle keeps the peak memory of a process
    /// readable after it has ended.
    descendants: HashMap<u32, OwnedHandle>,
    /// The CPU time of each thread as last seen, by its id. It is only used where the job does not
    /// count CPU time.
    thread_times: HashMap<u32, Duration>,
}

impl Process {
    pub fn spawn(command: &mut Command) -> io::Result<Self> {
        let (child, job) = Job::spawn(command)?;
        Ok(Self { child, job, descendants: HashMap::new(), thread_times: HashMap::new() })
    }

    /// Returns `None` while the process runs. Once it has ended, returns how it ended and what it
    /// and its descendants used.
    pub fn try_reap(&mut self) -> io::Result<Option<(Ending, Usage)>> {
        let Some(status) = self.child.try_wait()? else {
            return Ok(None);
        };
        let ending = Ending::Exited(status.code().unwrap_or(-1));
        Ok(Some((ending, self.sample(None))))
    }

    /// What the process and its descendants have used so far.
    pub fn sample(&mut self, _partner: Option<&Self>) -> Usage {
        let members = self.job.members();
        self.open_new_descendants(&members);

        let memory = self.peak_memory();
        let cpu = match self.job.cpu_time() {
            Some(time) => Some(time),
            None => self.cpu_time_of_threads(&members),
        };
        Usage { cpu, memory, ..Usage::default() }
    }

    fn open_new_descendants(&mut self, members: &[u32]) {
        for &id in members {
            let is_known = id == self.child.id() || self.descendants.contains_key(&id);
            if !is_known && let Ok(handle) = open_process(id) {
                self.descendants.insert(id, handle);
            }
        }
    }

    /// What all the processes use now, or the peak of a single one if that is more.
    fn peak_memory(&self) -> Option<u64> {
        let descendants = self.descendants.values().map(AsRawHandle::as_raw_handle);

        let mut current_total = 0;
        let mut highest_peak = 0;
        for handle in descendants.chain([self.child.as_raw_handle()]) {
            if let Ok(counters) = memory_counters(handle) {
                current_total += counters.WorkingSetSize;
                highest_peak = counters.PeakWorkingSetSize.max(highest_peak);
            }
        }

        let bytes = current_total.max(highest_peak) as u64;
        if bytes == 0 { None } else { Some(bytes) }
    }

    /// The CPU time of all threads that any sample has seen, including those that have ended since.
    fn cpu_time_of_threads(&mut self, members: &[u32]) -> Option<Duration> {
        for thread in Thread::all_of(members).unwrap_or_default() {
            if let Some(time) = thread.cpu_time() {
                let last_seen = self.thread_times.entry(thread.id).or_default();
                *last_seen = time.max(*last_seen);
            }
        }

        if self.thread_times.is_empty() {
            return None;
        }
        Some(self.thread_times.values().sum())
    }

    /// Always `None`, since Windows does not report what a thread waits for.
    pub fn activity(&self) -> Option<Activity> {
        None
    }

    pub fn kill(&mut self) {
        self.job.kill();
    }

    /// Kills what is left of the job. The usage is empty, since the last sample has counted it all.
    pub fn reap_group(&mut self) -> Usage {
        self.job.kill();

        // Until the processes are gone, they hold the folder and the files that the next case needs.
        let start = Instant::now();
        while !self.job.members().is_empty() && start.elapsed() < KILL_TIMEOUT {
            thread::sleep(KILL_CHECK_INTERVAL);
        }
        Usage::default()
    }
}

/// Opens a process in order to read its memory counters.
fn open_process(id: u32) -> io::Result<OwnedHandle> {
    let access = PROCESS_QUERY_LIMITED_INFORMATION | PROCESS_VM_READ;
    // SAFETY: the call takes no pointer, and its handle is new, so nothing else closes it.
    unsafe { own_handle(OpenProcess(access, FALSE, id)) }
}

fn memory_counters(process: HANDLE) -> io::Result<PROCESS_MEMORY_COUNTERS> {
    let mut counters = PROCESS_MEMORY_COUNTERS::default();
    let size = size_of_val(&counters) as u32;
    // SAFETY: the pointer and the size are those of a live value of the right type.
    check(unsafe { K32GetProcessMemoryInfo(process, &mut counters, size) })?;
    Ok(counters)
}

/// Sleeps until one of the processes has ended, or the timeout has passed.
pub fn wait_for_any(processes: &[&Process], timeout: Duration) {
    let handles: Vec<HANDLE> =
        processes.iter().map(|process| process.child.as_raw_handle()).collect();
    let count = handles.len() as u32;
    let wait_for_all = FALSE;
    let milliseconds = timeout.as_millis() as u32;
    // SAFETY: the list has `count` handles, and they stay open while `processes` is borrowed.
    unsafe { WaitForMultipleObjects(count, handles.as_ptr(), wait_for_all, milliseconds) };
}

/// Does nothing, since an orphan stays in its job.
pub fn adopt_orphans() {}

/// There are no strays to reap, since no process can leave its job.
pub fn reap_strays() -> Usage {
    Usage::default()
}
