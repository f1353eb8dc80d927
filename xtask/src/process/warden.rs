//! The warden: a second copy of this tool that starts, watches and stops programs for the first.
//!
//! A child's peak memory includes its parent's at the fork, and the warden stays small. It is also
//! out of Ctrl-C's reach: however the tool ends, the warden notices and cleans up.

use std::fs::{self, File};
use std::io;
use std::path::Path;
use std::process::Stdio;

use anyhow::{Context, Result, anyhow};
use serde::{Deserialize, Serialize};

use super::watched::{Ended, JobContext, Watched};
use super::{Call, Ending, Wiring, conversation, platform};
use crate::disk::{self, Outage};

/// `crowding` stretches the time that a program may spend waiting.
#[derive(Serialize, Deserialize)]
pub(super) enum Job {
    Run { call: Call, crowding: u32 },
    Converse { sides: Box<[Call; 2]>, wiring: Wiring, acceptance: i32, crowding: u32 },
}

pub(super) type Reply<T> = Result<T, Mishap>;

/// An error on its way from the warden to the tool.
#[derive(Serialize, Deserialize)]
pub(super) struct Mishap {
    message: String,
    is_outage: bool,
}

impl From<Mishap> for anyhow::Error {
    fn from(Mishap { message, is_outage }: Mishap) -> Self {
        if is_outage { anyhow!(Outage::of(message)) } else { anyhow!(message) }
    }
}

/// Answers each line of standard input, a `Job`, with a `Reply`.
pub fn serve(scratch: &Path) -> Result<()> {
    let parent = platform::Parent::current();
    platform::adopt_orphans();
    for request in io::stdin().lines().map_while(Result::ok) {
        match serde_json::from_str(&request)? {
            Job::Run { call, crowding } => {
                reply(run(&call, &JobContext { scratch, parent, crowding }))
            }
            Job::Converse { sides, wiring, acceptance, crowding } => reply(conversation::hold(
                &sides,
                wiring,
                acceptance,
                &JobContext { scratch, parent, crowding },
            )),
        }?;
    }
    let _ = fs::remove_dir_all(scratch);
    Ok(())
}

fn reply(result: Result<impl Serialize>) -> Result<()> {
    let reply = result.map_err(|error| Mishap {
        message: format!("{error:#}"),
        is_outage: disk::is_outage(&error),
    });
    say!("{}", serde_json::to_string(&reply)?);
    Ok(())
}

fn run(call: &Call, job: &JobContext) -> Result<Ended> {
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
