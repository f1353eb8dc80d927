//! Runs programs under limits, each through a warden process.

pub mod platform;
mod talker;
pub mod warden;

use std::cell::RefCell;
use std::fs::{self, File};
use std::io::{BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use serde::{Deserialize, Serialize};
use tempfile::TempDir;

pub use talker::{Heard, Talker};

/// CPU time, and sizes in bytes.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Limits {
    pub time: Duration,
    pub memory: u64,
    pub output: u64,
    pub stack: u64,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Ending {
    Exited(i32),
    Signalled(i32),
    OutOfTime,
    OutOfMemory,
    TooMuchOutput,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Usage {
    pub cpu: Duration,
    pub wall: Duration,
    /// The peak resident size in bytes, where the platform tells.
    pub memory: Option<u64>,
}

#[derive(Serialize, Deserialize)]
struct Job {
    program: PathBuf,
    arguments: Vec<String>,
    stdin: Option<PathBuf>,
    stdout: PathBuf,
    stderr: PathBuf,
    limits: Limits,
    /// Stops a program that waits instead of computing.
    wall_limit: Duration,
}

pub struct Finished {
    pub ending: Ending,
    pub usage: Usage,
    pub stdout: PathBuf,
    /// Its first 64 KiB.
    pub stderr: Vec<u8>,
}

/// Runs one program at a time, and keeps their output in a scratch folder.
pub struct Runner {
    warden: Child,
    replies: BufReader<ChildStdout>,
    scratch: TempDir,
}

impl Runner {
    pub fn new() -> Result<Self> {
        let scratch = tempfile::tempdir().context("cannot make a temporary folder")?;
        let mut command = Command::new(std::env::current_exe()?);
        command.arg("warden").arg(scratch.path()).stdin(Stdio::piped()).stdout(Stdio::piped());
        platform::detach(&mut command);
        let mut warden = command.spawn().context("cannot start a warden")?;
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

    pub fn file(&self, name: &str) -> PathBuf {
        self.scratch.path().join(name)
    }

    /// Runs `program` with its stdout in the scratch file `stdout`, replacing an earlier one.
    pub fn run(
        &mut self,
        program: &Path,
        arguments: &[String],
        stdin: Option<&Path>,
        stdout: &str,
        limits: Limits,
    ) -> Result<Finished> {
        let job = Job {
            program: program.to_owned(),
            arguments: arguments.to_vec(),
            stdin: stdin.map(std::path::absolute).transpose()?,
            stdout: self.file(stdout),
            stderr: self.file("stderr"),
            limits,
            wall_limit: wall_limit(limits.time),
        };
        let requests = self.warden.stdin.as_mut().context("the warden has no pipe")?;
        requests.write_all((serde_json::to_string(&job)? + "\n").as_bytes())?;
        let mut reply = String::new();
        self.replies.read_line(&mut reply)?;
        let reply: warden::Reply = serde_json::from_str(&reply).context("the warden has died")?;
        let (ending, usage) = reply.map_err(|message| anyhow!(message))?;

        let mut stderr = Vec::new();
        File::open(&job.stderr)?.take(1 << 16).read_to_end(&mut stderr)?;
        fs::remove_file(job.stderr)?;
        Ok(Finished { ending, usage, stdout: job.stdout, stderr })
    }
}

impl Drop for Runner {
    fn drop(&mut self) {
        // Waiting closes the warden's input, which ends it.
        let _ = self.warden.wait();
    }
}

/// Generous, and more so when there are more jobs than processors.
fn wall_limit(time: Duration) -> Duration {
    static PROCESSORS: std::sync::LazyLock<usize> =
        std::sync::LazyLock::new(|| std::thread::available_parallelism().map_or(1, usize::from));
    let jobs_each = rayon::current_num_threads().div_ceil(*PROCESSORS) as u32;
    (2 * time + Duration::from_secs(1)) * jobs_each
}
