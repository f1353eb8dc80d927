//! A running program in the supervisor, held to its limits.

use std::fs::{self, File};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use super::{Activity, Ending, Invocation, Usage};
use xtask_support::platform::{self, Parent, Process};

/// How often a running program is compared with its limits.
const TICK: Duration = Duration::from_millis(10);

/// Even a wait that is not the program's fault has to end, as one for a dead disk would not.
const LONGEST_WAIT: Duration = Duration::from_secs(120);

/// What all programs of one job have in common.
#[derive(Debug)]
pub struct JobContext<'a> {
    pub scratch: &'a Path,
    pub parent: Parent,
    pub jobs_per_processor: u32,
}

impl JobContext<'_> {
    pub fn create_stdout(&self, call: &Invocation) -> Result<File> {
        let path = call.stdout(self.scratch);
        // Truncating a file instead would make some file systems flush it.
        let _ = fs::remove_file(&path);
        open_empty(&path)
    }
}

/// Opens for writing a file that is known to be missing or empty, and so needs no truncating.
fn open_empty(path: &Path) -> Result<File> {
    let file = File::options().create(true).write(true).truncate(false).open(path);
    file.with_context(|| format!("cannot write {}", path.display()))
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Ended {
    pub ending: Ending,
    pub usage: Usage,
    pub has_stderr: bool,
}

#[derive(Debug)]
pub struct Watched<'a> {
    call: &'a Invocation,
    job: &'a JobContext<'a>,
    process: Process,
    started: Instant,
    stderr: File,
    /// The most that was seen while it ran, or the final count if that is more.
    pub usage: Usage,
    /// How many bytes it has written, if its stdout is a pipe and no file.
    pub piped: Option<u64>,
    /// Whether its partner is the tester that has started this process.
    pub talks_to_parent: bool,
    /// What it was doing at the last look, if the system tells and it has not ended.
    pub activity: Option<Activity>,
    /// For how long it has neither worked nor waited for something that is not its fault.
    idle: Duration,
    stopped_for: Option<Ending>,
    exit: Option<(Ending, Usage)>,
}

impl<'a> Watched<'a> {
    pub fn start(
        call: &'a Invocation,
        stdin: Stdio,
        stdout: Stdio,
        job: &'a JobContext,
    ) -> Result<Self> {
        let stderr = open_empty(&call.stderr(job.scratch))?;
        let mut command = Command::new(&call.program.path);
        command.args(&call.program.arguments);
        command.current_dir(call.folder.as_deref().unwrap_or(job.scratch));
        command.envs(call.variables.iter().cloned());
        command.stdin(stdin).stdout(stdout).stderr(stderr.try_clone()?);
        platform::detach(&mut command);
        platform::confine(&mut command, call.limits.stack, Some(call.limits.output + 1));
        let started = Instant::now();
        let process = Process::spawn(&mut command)
            .with_context(|| format!("cannot run {}", call.program.path.display()))?;
        let (usage, activity, idle) = Default::default();
        let (stopped_for, exit) = (None, None);
        Ok(Self {
            call,
            job,
            process,
            started,
            stderr,
            usage,
            piped: None,
            talks_to_parent: false,
            activity,
            idle,
            stopped_for,
            exit,
        })
    }

    /// Sleeps for a tick, or until one of the programs ends.
    pub fn pause(programs: &[&Self]) {
        let running = programs.iter().filter(|it| it.exit.is_none());
        platform::wait_for_any(&running.map(|it| &it.process).collect::<Vec<_>>(), TICK);
    }

    /// Stops the program if it is past a limit, and says whether it has ended.
    pub fn look(&mut self, partner: Option<&Watched>) -> Result<bool> {
        if self.exit.is_some() {
            return Ok(true);
        }
        self.exit = self.process.try_reap()?;
        let last_look = std::mem::replace(&mut self.usage.wall, self.started.elapsed());
        self.activity = None;
        if let Some((_, usage)) = &mut self.exit {
            if self.call.is_tester {
                // A stand-in holds this lock until its solver has ended, or has passed a limit.
                platform::lock(self.job.scratch)?;
            }
            usage.add(self.process.reap_group());
            return Ok(true);
        }
        let now = self.process.sample(partner.map(|it| &it.process));
        self.usage = self.usage.at_least(now);
        self.activity = self.process.activity();
        self.count_idle_time(self.usage.wall - last_look, partner);
        if let Some(reason) = self.excess() {
            self.stop(reason);
        }
        Ok(false)
    }

    /// Charges the time since the last look to the program, if it is idle and not kept so by `partner`.
    fn count_idle_time(&mut self, time: Duration, partner: Option<&Watched>) {
        let testers = (self.talks_to_parent && self.job.parent.is_busy()).then_some(Activity::Busy);
        self.idle = match (self.activity, partner.and_then(|it| it.activity).or(testers)) {
            // A sleeping interactor has the longer limit, and so must be the one to run out of it.
            (Some(Activity::Idle), Some(Activity::Idle))
                if partner.is_some_and(|it| it.call.limits.time > self.call.limits.time) =>
            {
                self.idle
            }
            // A long time between two looks means that we had no processor, and saw little of it.
            (Some(Activity::Idle), other) if other != Some(Activity::Busy) => {
                self.idle + time.min(5 * TICK)
            }
            // With no partner, a pipe that it waits on is its own.
            (Some(Activity::Reading(_) | Activity::Writing(_)), None) => {
                self.idle + time.min(5 * TICK)
            }
            (Some(_), _) => self.idle,
            // Without evidence, all time is its own but the partner's and its neighbours' share.
            (None, _) => {
                let partners = 2 * partner.and_then(|it| it.usage.cpu).unwrap_or_default();
                (self.usage.wall / self.job.jobs_per_processor).saturating_sub(partners)
            }
        };
    }

    fn excess(&self) -> Option<Ending> {
        let Invocation { limits, output_file, .. } = self.call;
        let stdout = self.piped.is_none().then(|| self.call.stdout(self.job.scratch));
        let files = stdout.iter().chain(output_file).map(fs::metadata);
        let sizes = files.chain([self.stderr.metadata()]).flatten().map(|it| it.len());
        if sizes.chain(self.piped).any(|size| size > limits.output) {
            Some(Ending::TooMuchOutput)
        } else if self.usage.memory > Some(limits.memory) {
            Some(Ending::OutOfMemory)
        } else {
            let is_late = self.idle > 2 * limits.time + Duration::from_secs(1)
                || self.usage.wall > 50 * limits.time + LONGEST_WAIT;
            (self.usage.cpu > Some(limits.time) || is_late).then_some(Ending::OutOfTime)
        }
    }

    pub fn stop(&mut self, reason: Ending) {
        if self.exit.is_none() {
            self.stopped_for.get_or_insert(reason);
            self.process.kill();
        }
    }

    /// How it ended, or is about to.
    pub fn ending(&self) -> Option<Ending> {
        self.stopped_for.or(self.exit.map(|(ending, _)| ending))
    }

    pub fn was_stopped(&self) -> bool {
        self.stopped_for.is_some()
    }

    /// `strays` is the usage of descendants that left the program's group.
    pub fn conclude(mut self, strays: Usage) -> Ended {
        let (ending, mut usage) = self.exit.unwrap_or((Ending::Dismissed, Usage::default()));
        usage.add(strays);
        self.usage = self.usage.at_least(usage);
        Ended {
            ending: self.stopped_for.or_else(|| self.excess()).unwrap_or(ending),
            usage: self.usage,
            has_stderr: self.stderr.metadata().is_ok_and(|it| it.len() > 0),
        }
    }
}

impl Drop for Watched<'_> {
    /// An error in the supervisor must not leave the program running.
    fn drop(&mut self) {
        if self.exit.is_none() {
            self.process.kill();
            self.process.reap_group();
        }
    }
}
