//! The warden: a second copy of this tool that starts, watches and stops programs for the first.
//!
//! A child's peak memory includes its parent's at the fork, and the warden stays small. It is also
//! out of Ctrl-C's reach: however the tool ends, the warden sees its input close and cleans up.

use std::fs::{self, File};
use std::io;
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::mpsc::{self, Receiver, TryRecvError};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};

use super::platform::{self, Process};
use super::{Ending, Job, Usage};

pub(super) type Reply = Result<(Ending, Usage), String>;

/// How often a running program is compared with its limits.
const TICK: Duration = Duration::from_millis(5);

/// Answers each line of standard input, a `Job`, with a `Reply`.
pub fn serve(scratch: &Path) -> Result<()> {
    platform::adopt_orphans();
    let (sender, requests) = mpsc::channel();
    std::thread::spawn(move || {
        io::stdin().lines().map_while(Result::ok).try_for_each(|line| sender.send(line))
    });
    for request in &requests {
        let result = watch(&serde_json::from_str(&request)?, scratch, &requests);
        let reply: Reply = result.map_err(|error| format!("{error:#}"));
        say!("{}", serde_json::to_string(&reply)?);
    }
    let _ = fs::remove_dir_all(scratch);
    Ok(())
}

fn watch(job: &Job, scratch: &Path, requests: &Receiver<String>) -> Result<(Ending, Usage)> {
    // Truncating a file instead would make some file systems flush it.
    let _ = fs::remove_file(&job.stdout);
    let stdin = match &job.stdin {
        Some(path) => {
            File::open(path).with_context(|| format!("cannot read {}", path.display()))?.into()
        }
        None => Stdio::null(),
    };
    let mut command = Command::new(&job.program);
    command.args(&job.arguments).current_dir(scratch).env("RUST_BACKTRACE", "0");
    command.stdin(stdin).stdout(File::create(&job.stdout)?).stderr(File::create(&job.stderr)?);
    platform::detach(&mut command);
    platform::confine(&mut command, job.limits.stack, Some(job.limits.output + 1));

    let exceeded = |usage: Usage| {
        let size = |path| fs::metadata(path).map_or(0, |metadata| metadata.len());
        if size(&job.stdout).max(size(&job.stderr)) > job.limits.output {
            Some(Ending::TooMuchOutput)
        } else if usage.memory > Some(job.limits.memory) {
            Some(Ending::OutOfMemory)
        } else {
            (usage.cpu > job.limits.time || usage.wall > job.wall_limit)
                .then_some(Ending::OutOfTime)
        }
    };
    let started = Instant::now();
    let mut process = Process::spawn(&mut command)
        .with_context(|| format!("cannot run {}", job.program.display()))?;
    let mut stopped_for = None;
    let (ending, usage) = loop {
        if let Some(finished) = process.wait_for(TICK, started)? {
            break finished;
        }
        stopped_for = stopped_for.or_else(|| exceeded(process.usage(started)));
        if stopped_for.is_some() || requests.try_recv() == Err(TryRecvError::Disconnected) {
            process.kill();
        }
    };
    process.kill_descendants();
    Ok((stopped_for.or_else(|| exceeded(usage)).unwrap_or(ending), usage))
}
