//! The supervisor: a second copy of this tool that starts, watches and stops programs for the first.
//!
//! It exists for two reasons. A child's peak memory includes its parent's at the fork, and the
//! supervisor stays small. It is also out of Ctrl-C's reach, so however the tool ends, the
//! supervisor notices and cleans up.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;
use std::process::Stdio;

use anyhow::{Context, Result};
use serde::Serialize;
use xtask_support::platform::{self, Ending, Parent};

use super::conversation;
use super::invocation::Invocation;
use super::messages::{Job, JobError, Outcome, Reply, Request};
use super::watched::{JobContext, Watched};

/// The first argument that makes the tool a supervisor. The second is its scratch folder.
pub const ARGUMENT: &str = "supervisor";

/// Answers each request on standard input with a reply on standard output. When the input ends, it
/// removes the scratch folder, since a tool that was killed cannot.
pub fn serve(scratch: &Path) -> Result<()> {
    let parent = Parent::current();
    platform::adopt_orphans();

    for line in io::stdin().lines() {
        let Ok(line) = line else {
            break;
        };
        let Request { job, jobs_per_processor } = serde_json::from_str(&line)?;
        let context = JobContext { scratch, parent, jobs_per_processor };
        match job {
            Job::Run(invocation) => send_reply(run(&invocation, &context))?,
            Job::Converse(job) => send_reply(conversation::run(&job, &context))?,
        }
    }

    let _ = fs::remove_dir_all(scratch);
    Ok(())
}

fn send_reply<T: Serialize>(result: Result<T>) -> Result<()> {
    let reply: Reply<T> = result.map_err(JobError::from);
    let line = serde_json::to_string(&reply)?;
    // This fails if the tool has gone. Then its requests end too, and so does the supervisor.
    let _ = writeln!(io::stdout(), "{line}");
    Ok(())
}

/// Runs one program until it ends. It is stopped if it passes a limit, or if the tool has gone.
fn run(invocation: &Invocation, context: &JobContext) -> Result<Outcome> {
    let stdin = open_stdin(invocation)?;
    let stdout = context.create_stdout(invocation)?;
    let mut program = Watched::start(invocation, stdin, stdout.into(), context)?;

    loop {
        Watched::wait_for_tick(&[&program]);
        program.poll(None)?;
        if program.has_ended() {
            let strays = platform::reap_strays();
            return Ok(program.into_outcome(strays));
        }
        if context.parent.is_gone() {
            program.stop(Ending::Cancelled);
        }
    }
}

fn open_stdin(invocation: &Invocation) -> Result<Stdio> {
    let Some(path) = &invocation.stdin else {
        return Ok(Stdio::null());
    };
    let file = File::open(path).with_context(|| format!("cannot read {}", path.display()))?;
    Ok(file.into())
}
