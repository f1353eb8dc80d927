//! The tool's side of a warden: sends it jobs, and owns the folder for their files.

use std::cell::RefCell;
use std::fs::{self, File};
use std::io::{BufRead, BufReader, Read, Write};
use std::path::PathBuf;
use std::process::{Child, ChildStdout, Command, Stdio};
use std::sync::LazyLock;

use anyhow::{Context, Result};
use serde::de::DeserializeOwned;
use tempfile::TempDir;

use super::warden::{Job, Reply};
use super::watched::Ended;
use super::{Call, Course, Ending, Usage, Wiring, platform};
use crate::disk::Outage;
use crate::text;

const MOST_STDERR_BYTES: u64 = 16 << 20;

pub struct Finished {
    pub ending: Ending,
    pub usage: Usage,
    /// For a solver in a conversation, this file has the lines of both sides.
    pub stdout: PathBuf,
    pub stderr: Vec<u8>,
}

pub struct Conversation {
    pub solver: Finished,
    pub interactor: Finished,
    pub course: Course,
}

/// Does one job at a time.
pub struct Runner {
    warden: Child,
    replies: BufReader<ChildStdout>,
    scratch: TempDir,
}

impl Runner {
    pub fn new() -> Result<Self> {
        let scratch = tempfile::tempdir().context(Outage::of("cannot make a temporary folder"))?;
        let mut command = Command::new(platform::own_executable()?);
        command.arg("warden").arg(scratch.path()).stdin(Stdio::piped()).stdout(Stdio::piped());
        command.env("RUST_BACKTRACE", "0");
        platform::detach(&mut command);
        let mut warden = command.spawn().context(Outage::of("cannot start a warden"))?;
        let replies = BufReader::new(warden.stdout.take().context("the warden has no pipe")?);
        Ok(Self { warden, replies, scratch })
    }

    /// Lends this thread's runner, whose warden ends with the tool.
    pub fn with<T>(work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        thread_local!(static IDLE: RefCell<Option<Runner>> = const { RefCell::new(None) });
        let mut runner = IDLE.take().map_or_else(Self::new, Ok)?;
        let result = work(&mut runner);
        IDLE.set(Some(runner));
        result
    }

    /// A path in the scratch folder.
    pub fn path(&self, name: &str) -> PathBuf {
        self.scratch.path().join(name)
    }

    pub fn store(&self, name: &str, content: &[u8]) -> Result<PathBuf> {
        let path = self.path(name);
        // Truncating a file instead would make some file systems flush it.
        let _ = fs::remove_file(&path);
        fs::write(&path, content).with_context(|| format!("cannot write {}", path.display()))?;
        Ok(path)
    }

    /// A scratch folder that has nothing left from an earlier case.
    pub fn empty_folder(&self, name: &str) -> Result<PathBuf> {
        let path = self.path(name);
        if !path.read_dir().is_ok_and(|mut entries| entries.next().is_none()) {
            let _ = fs::remove_dir_all(&path);
            fs::create_dir(&path).with_context(|| format!("cannot make {}", path.display()))?;
        }
        Ok(path)
    }

    pub fn run(&mut self, call: &Call) -> Result<Finished> {
        let job = Job::Run { call: call.clone(), crowding: crowding() };
        let ended = self.ask(&job)?;
        self.finished(call, ended)
    }

    /// Runs a solver and an interactor, each reading what the other writes. The solver is
    /// stopped if the interactor ends with another exit code than `acceptance`.
    pub fn converse(
        &mut self,
        sides: [&Call; 2],
        wiring: Wiring,
        acceptance: i32,
    ) -> Result<Conversation> {
        let job = Job::Converse {
            sides: sides.map(Call::clone).into(),
            wiring,
            acceptance,
            crowding: crowding(),
        };
        let ([solver, interactor], course): ([Ended; 2], Course) = self.ask(&job)?;
        Ok(Conversation {
            solver: self.finished(sides[0], solver)?,
            interactor: self.finished(sides[1], interactor)?,
            course,
        })
    }

    fn ask<T: DeserializeOwned>(&mut self, job: &Job) -> Result<T> {
        let requests = self.warden.stdin.as_mut().context("the warden has no pipe")?;
        let (request, mut reply) = (serde_json::to_string(job)? + "\n", String::new());
        // If either fails the reply stays empty, which is reported next.
        let _ = requests.write_all(request.as_bytes());
        let _ = self.replies.read_line(&mut reply);
        let reply: Reply<T> =
            serde_json::from_str(&reply).ok().context(Outage::of("the warden has died"))?;
        reply.map_err(Into::into)
    }

    fn finished(&self, call: &Call, ended: Ended) -> Result<Finished> {
        let (path, mut stderr) = (call.stderr(self.scratch.path()), Vec::new());
        // An empty file is left for the next call, which spares making another.
        if ended.has_stderr {
            let read = File::open(&path)
                .and_then(|file| file.take(MOST_STDERR_BYTES).read_to_end(&mut stderr));
            read.with_context(|| format!("cannot read {}", text::short(&path)))?;
            fs::remove_file(path)?;
        }
        let stdout = call.stdout(self.scratch.path());
        Ok(Finished { ending: ended.ending, usage: ended.usage, stdout, stderr })
    }
}

impl Drop for Runner {
    fn drop(&mut self) {
        // Waiting closes the warden's input, which ends it.
        let _ = self.warden.wait();
    }
}

/// How many jobs share a processor. The wall-clock limit is multiplied by this, so that a program
/// is not blamed for waiting its turn.
fn crowding() -> u32 {
    static PROCESSORS: LazyLock<usize> =
        LazyLock::new(|| std::thread::available_parallelism().map_or(1, usize::from));
    rayon::current_num_threads().div_ceil(*PROCESSORS) as u32
}
