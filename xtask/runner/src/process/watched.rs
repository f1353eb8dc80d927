//! A running program in the supervisor, held to its limits.

use std::fs::{self, File, Metadata};
use std::io;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use xtask_support::platform::{self, Activity, Ending, Parent, Process, Usage};

use super::invocation::Invocation;
use super::messages::Outcome;

/// How often a running program is compared with its limits.
const TICK: Duration = Duration::from_millis(10);

/// The most idle time that one poll can charge. A longer gap between two polls means that the
/// supervisor had no processor, and saw little of what the program did.
const MAX_IDLE_TIME_PER_POLL: Duration = TICK.saturating_mul(5);

/// What all programs of one job have in common.
#[derive(Debug)]
pub struct JobContext<'a> {
    pub scratch: &'a Path,
    /// The process that started this one: the tool for a supervisor, and a tester for a stand-in.
    pub parent: Parent,
    pub jobs_per_processor: u32,
}

impl JobContext<'_> {
    /// Creates an empty file for a program's standard output.
    pub fn create_stdout(&self, invocation: &Invocation) -> Result<File> {
        let path = invocation.stdout_path(self.scratch);
        // Truncating an old file instead would make some file systems flush it.
        let _ = fs::remove_file(&path);
        open_empty(&path)
    }
}

/// Opens for writing a file that is known to be missing or empty, and so needs no truncating.
fn open_empty(path: &Path) -> Result<File> {
    let file = File::options().create(true).write(true).truncate(false).open(path);
    file.with_context(|| format!("cannot write {}", path.display()))
}

/// A program that has been started. Its owner calls [`Watched::poll`] on each tick until it has ended.
#[derive(Debug)]
pub struct Watched<'a> {
    invocation: &'a Invocation,
    context: &'a JobContext<'a>,
    process: Process,
    started: Instant,
    stderr: File,
    /// The highest figures that any poll has seen.
    pub usage: Usage,
    /// How many bytes it has written, if its standard output is a pipe and not a file.
    pub piped_bytes: Option<u64>,
    /// Whether its partner is the tester that has started this process.
    pub talks_to_parent: bool,
    /// What it was doing at the last poll, if the system reports that and it has not ended.
    pub activity: Option<Activity>,
    /// For how long it has neither worked nor waited for something that is not its fault.
    idle_time: Duration,
    /// The first reason for which it was killed.
    stop_reason: Option<Ending>,
    /// This is set once the process has been reaped.
    exit: Option<Exit>,
}

/// What the system reported when a process was reaped.
#[derive(Clone, Copy, Debug)]
struct Exit {
    ending: Ending,
    usage: Usage,
}

impl<'a> Watched<'a> {
    pub fn start(
        invocation: &'a Invocation,
        stdin: Stdio,
        stdout: Stdio,
        context: &'a JobContext,
    ) -> Result<Self> {
        let Invocation { program, limits, .. } = invocation;
        let stderr = open_empty(&invocation.stderr_path(context.scratch))?;

        let mut command = Command::new(&program.path);
        command.args(&program.arguments);
        command.current_dir(invocation.folder.as_deref().unwrap_or(context.scratch));
        command.envs(invocation.variables.iter().cloned());
        command.stdin(stdin).stdout(stdout).stderr(stderr.try_clone()?);
        platform::detach(&mut command);
        // A file may grow one byte past the limit, which shows that the limit was passed.
        platform::confine(&mut command, limits.stack, Some(limits.output + 1));

        let started = Instant::now();
        let process = Process::spawn(&mut command)
            .with_context(|| format!("cannot run {}", program.path.display()))?;

        Ok(Self {
            invocation,
            context,
            process,
            started,
            stderr,
            usage: Usage::default(),
            piped_bytes: None,
            talks_to_parent: false,
            activity: None,
            idle_time: Duration::ZERO,
            stop_reason: None,
            exit: None,
        })
    }

    /// Sleeps for a tick, or until one of the programs that still run ends.
    pub fn wait_for_tick(programs: &[&Self]) {
        let mut running = Vec::new();
        for program in programs {
            if !program.has_ended() {
                running.push(&program.process);
            }
        }
        platform::wait_for_any(&running, TICK);
    }

    /// Reaps the program if it has ended. Otherwise measures it, and stops it if it is past a limit.
    /// `partner` is the other side of a conversation.
    pub fn poll(&mut self, partner: Option<&Watched>) -> Result<()> {
        if self.has_ended() {
            return Ok(());
        }

        if let Some((ending, usage)) = self.process.try_reap()? {
            self.exit = Some(Exit { ending, usage });
        }
        let previous_wall = self.usage.wall;
        self.usage.wall = self.started.elapsed();
        self.activity = None;

        if let Some(exit) = &mut self.exit {
            if self.invocation.is_tester {
                // A stand-in holds this lock until its solver has ended or has passed a limit. So
                // taking the lock waits for the stand-in, which would otherwise be killed below.
                platform::lock(self.context.scratch)?;
            }
            exit.usage.add(self.process.reap_group());
            return Ok(());
        }

        let sample = self.process.sample(partner.map(|partner| &partner.process));
        self.usage = self.usage.at_least(sample);
        self.activity = self.process.activity();
        self.update_idle_time(self.usage.wall - previous_wall, partner);

        if let Some(reason) = self.exceeded_limit() {
            self.stop(reason);
        }
        Ok(())
    }

    /// Charges the program for the time since the last poll, if it is idle by its own fault.
    fn update_idle_time(&mut self, since_last_poll: Duration, partner: Option<&Watched>) {
        let partner_activity = self.partner_activity(partner);
        let Some(activity) = self.activity else {
            self.idle_time = self.estimate_idle_time(partner);
            return;
        };

        let is_own_fault = match (activity, partner_activity) {
            (Activity::Busy, _) => false,
            (Activity::Idle, Some(Activity::Busy)) => false,
            // If both sleep, the interactor must be the one to run out of time, although it has
            // the longer limit.
            (Activity::Idle, Some(Activity::Idle)) => {
                partner.is_none_or(|partner| self.time_limit() >= partner.time_limit())
            }
            (Activity::Idle, Some(Activity::Reading(_) | Activity::Writing(_)) | None) => true,
            (Activity::Reading(_) | Activity::Writing(_), Some(_)) => false,
            // With no partner, a pipe that it waits on is its own.
            (Activity::Reading(_) | Activity::Writing(_), None) => true,
        };
        if is_own_fault {
            self.idle_time += since_last_poll.min(MAX_IDLE_TIME_PER_POLL);
        }
    }

    /// What the other side of a conversation is doing. Of a tester, only being busy is known.
    fn partner_activity(&self, partner: Option<&Watched>) -> Option<Activity> {
        if let Some(partner) = partner {
            return partner.activity;
        }
        if self.talks_to_parent && self.context.parent.is_busy() {
            return Some(Activity::Busy);
        }
        None
    }

    /// Where the system does not report what a program is doing, all of the wall time counts as
    /// idle, apart from the share of the other jobs on its processor and twice its partner's CPU time.
    fn estimate_idle_time(&self, partner: Option<&Watched>) -> Duration {
        let own_share = self.usage.wall / self.context.jobs_per_processor;
        let partner_cpu = partner.and_then(|partner| partner.usage.cpu).unwrap_or_default();
        own_share.saturating_sub(2 * partner_cpu)
    }

    fn time_limit(&self) -> Duration {
        self.invocation.limits.time
    }

    /// The ending that the program has earned by passing a limit, if it has passed one.
    fn exceeded_limit(&self) -> Option<Ending> {
        let limits = &self.invocation.limits;
        if self.largest_output() > limits.output {
            Some(Ending::TooMuchOutput)
        } else if self.usage.memory.is_some_and(|memory| memory > limits.memory) {
            Some(Ending::OutOfMemory)
        } else if self.is_out_of_time() {
            Some(Ending::OutOfTime)
        } else {
            None
        }
    }

    /// The size in bytes of its standard error, its standard output or its output file, whichever
    /// is the largest.
    fn largest_output(&self) -> u64 {
        let stderr = size_or_zero(self.stderr.metadata());
        let stdout = match self.piped_bytes {
            Some(bytes) => bytes,
            None => size_or_zero(fs::metadata(self.invocation.stdout_path(self.context.scratch))),
        };
        let output_file = match &self.invocation.output_file {
            Some(path) => size_or_zero(fs::metadata(path)),
            None => 0,
        };
        stderr.max(stdout).max(output_file)
    }

    fn is_out_of_time(&self) -> bool {
        let cpu_limit = self.time_limit();
        let idle_limit = 2 * cpu_limit + Duration::from_secs(1);
        // Even a wait that is not the program's fault needs a limit. One for a dead disk would
        // never end.
        let wall_limit = 50 * cpu_limit + Duration::from_secs(120);

        self.usage.cpu.is_some_and(|cpu| cpu > cpu_limit)
            || self.idle_time > idle_limit
            || self.usage.wall > wall_limit
    }

    /// Kills the program unless it has ended. The first reason that is given becomes its ending.
    pub fn stop(&mut self, reason: Ending) {
        if self.has_ended() {
            return;
        }
        self.stop_reason.get_or_insert(reason);
        self.process.kill();
    }

    /// Whether a poll has found that the program has ended.
    pub fn has_ended(&self) -> bool {
        self.exit.is_some()
    }

    pub fn was_stopped(&self) -> bool {
        self.stop_reason.is_some()
    }

    /// How it ended, or why it is being stopped. Returns `None` while it runs undisturbed.
    pub fn ending(&self) -> Option<Ending> {
        if self.was_stopped() {
            return self.stop_reason;
        }
        self.exit.map(|exit| exit.ending)
    }

    /// Sums up the run. `strays` is the usage of the descendants that left the program's group.
    pub fn into_outcome(mut self, strays: Usage) -> Outcome {
        let mut exit =
            self.exit.unwrap_or(Exit { ending: Ending::Cancelled, usage: Usage::default() });
        exit.usage.add(strays);
        self.usage = self.usage.at_least(exit.usage);

        let ending = match self.stop_reason {
            Some(reason) => reason,
            // A program that ended by itself may have passed a limit since the last poll.
            None => self.exceeded_limit().unwrap_or(exit.ending),
        };
        let has_stderr = size_or_zero(self.stderr.metadata()) > 0;
        Outcome { ending, usage: self.usage, has_stderr }
    }
}

impl Drop for Watched<'_> {
    /// An error in the supervisor must not leave the program running.
    fn drop(&mut self) {
        if !self.has_ended() {
            self.process.kill();
            self.process.reap_group();
        }
    }
}

fn size_or_zero(metadata: io::Result<Metadata>) -> u64 {
    metadata.map_or(0, |metadata| metadata.len())
}
