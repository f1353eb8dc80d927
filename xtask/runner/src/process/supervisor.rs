//! The supervisor: a second copy of this tool that starts, watches and stops programs for the first.
//!
//! A child's peak memory includes its parent's at the fork, and the supervisor stays small. It is also
//! out of Ctrl-C's reach: however the tool ends, the supervisor notices and cleans up.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;
use std::process::Stdio;

use anyhow::{Context, Result, anyhow};
use serde::{Deserialize, Serialize};
use xtask_support::disk::{self, SystemFailure};

use super::watched::{Ended, JobContext, Watched};
use super::{Ending, Invocation, conversation};
use xtask_support::platform;

/// The first argument that makes the tool a supervisor.
pub const ARGUMENT: &str = "supervisor";

#[derive(Debug, Serialize, Deserialize)]
pub(super) enum Job {
    Run(Box<Invocation>),
    Converse { sides: Box<[Invocation; 2]>, acceptance: Vec<i32> },
}

pub(super) type Reply<T> = Result<T, JobError>;

/// An error on its way from the supervisor to the tool.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct JobError {
    message: String,
    is_system_failure: bool,
}

impl From<JobError> for anyhow::Error {
    fn from(JobError { message, is_system_failure }: JobError) -> Self {
        if is_system_failure { anyhow!(SystemFailure::of(message)) } else { anyhow!(message) }
    }
}

/// Answers each line of standard input with a `Reply`. A line is a `Job`, and how many jobs share a processor.
pub fn serve(scratch: &Path) -> Result<()> {
    let parent = platform::Parent::current();
    platform::adopt_orphans();
    for request in io::stdin().lines().map_while(Result::ok) {
        let (job, jobs_per_processor) = serde_json::from_str(&request)?;
        let context = &JobContext { scratch, parent, jobs_per_processor };
        match job {
            Job::Run(call) => reply(run(&call, context)),
            Job::Converse { sides, acceptance } => {
                reply(conversation::hold(&sides, &acceptance, context))
            }
        }?;
    }
    let _ = fs::remove_dir_all(scratch);
    Ok(())
}

fn reply(result: Result<impl Serialize>) -> Result<()> {
    let reply = result.map_err(|error| JobError {
        message: format!("{error:#}"),
        is_system_failure: disk::is_system_failure(&error),
    });
    // If the tool has gone, the end of its requests follows.
    let _ = writeln!(io::stdout(), "{}", serde_json::to_string(&reply)?);
    Ok(())
}

fn run(call: &Invocation, job: &JobContext) -> Result<Ended> {
    let stdin = match &call.stdin {
        Some(path) => {
            File::open(path).with_context(|| format!("cannot read {}", path.display()))?.into()
        }
        None => Stdio::null(),
    };
    let mut program = Watched::start(call, stdin, job.create_stdout(call)?.into(), job)?;
    loop {
        Watched::pause(&[&program]);
        if program.look(None)? {
            return Ok(program.conclude(platform::reap_strays()));
        } else if job.parent.is_gone() {
            program.stop(Ending::Dismissed);
        }
    }
}
