//! The tool's side of a supervisor: sends it jobs, and owns the folder for their files.

use std::cell::RefCell;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::sync::LazyLock;

use anyhow::{Context, Result};
use serde::de::DeserializeOwned;
use tempfile::TempDir;
use xtask_support::disk::SystemFailure;
use xtask_support::text;

use super::supervisor::{self, Job, Reply};
use super::watched::Ended;
use super::{Course, Ending, Invocation, Usage, stand_in};
use xtask_support::platform;

const MOST_STDERR_BYTES: u64 = 16 << 20;

#[derive(Debug)]
pub struct Finished {
    pub ending: Ending,
    pub usage: Usage,
    /// For a solver in a conversation, this file has the lines of both sides.
    pub stdout: PathBuf,
    pub stderr: Vec<u8>,
}

#[derive(Debug)]
pub struct Conversation {
    pub solver: Finished,
    pub interactor: Finished,
    pub course: Course,
}

/// Does one job at a time.
#[derive(Debug)]
pub struct Runner {
    supervisor: Child,
    replies: BufReader<ChildStdout>,
    scratch: TempDir,
}

impl Runner {
    pub fn new() -> Result<Self> {
        let scratch =
            tempfile::tempdir().context(SystemFailure::of("cannot make a temporary folder"))?;
        let mut command = Command::new(platform::own_executable()?);
        command
            .arg(supervisor::ARGUMENT)
            .arg(scratch.path())
            .stdin(Stdio::piped())
            .stdout(Stdio::piped());
        // PYTHONOPTIMIZE would switch off the asserts by which a helper judges.
        command.env("RUST_BACKTRACE", "0").env_remove("PYTHONOPTIMIZE");
        platform::detach(&mut command);
        let mut supervisor =
            command.spawn().context(SystemFailure::of("cannot start a supervisor"))?;
        let replies =
            BufReader::new(supervisor.stdout.take().context("the supervisor has no pipe")?);
        Ok(Self { supervisor, replies, scratch })
    }

    /// Lends this thread's runner, whose supervisor ends with the tool.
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

    /// A copy of a program's input file. By opening `/dev/stdin`, a program could write to the original.
    pub fn copy_of_input(&self, input: &Path) -> Result<PathBuf> {
        let path = self.path("stdin");
        let _ = fs::remove_file(&path);
        let copy = || io::copy(&mut File::open(input)?, &mut File::create_new(&path)?);
        copy().with_context(|| format!("cannot read {}", text::short(input)))?;
        Ok(path)
    }

    pub fn run(&mut self, call: &Invocation) -> Result<Finished> {
        let stdin = call.stdin.as_deref().map(|it| self.copy_of_input(it)).transpose()?;
        let ended = self.ask(&Job::Run(Invocation { stdin, ..call.clone() }.into()))?;
        self.finished(call, ended)
    }

    /// Runs a solver and an interactor, each reading what the other writes. The solver is
    /// stopped if the interactor ends with an exit code that is not in `acceptance`.
    pub fn converse(
        &mut self,
        sides: [&Invocation; 2],
        acceptance: Vec<i32>,
    ) -> Result<Conversation> {
        let job = Job::Converse { sides: sides.map(Invocation::clone).into(), acceptance };
        let ([solver, interactor], course): ([Ended; 2], Course) = self.ask(&job)?;
        Ok(Conversation {
            solver: self.finished(sides[0], solver)?,
            interactor: self.finished(sides[1], interactor)?,
            course,
        })
    }

    /// Runs a tester, whose last argument is a stand-in for `solver`. The solver's run is `None` if
    /// the tester never started it.
    pub fn run_tester(
        &mut self,
        tester: &Invocation,
        solver: &Invocation,
    ) -> Result<(Finished, Option<Finished>)> {
        let order = stand_in::Order {
            solver: solver.clone(),
            scratch: self.scratch.path().to_owned(),
            jobs_per_processor: jobs_per_processor(),
        };
        let tester = self.run(&Invocation {
            program: tester.program.with([platform::own_executable()?.display().to_string()]),
            variables: vec![(stand_in::VARIABLE.to_owned(), serde_json::to_string(&order)?)],
            is_tester: true,
            ..tester.clone()
        });
        let solver = order.take_report().map(|ended| self.finished(solver, ended)).transpose()?;
        Ok((tester?, solver))
    }

    fn ask<T: DeserializeOwned>(&mut self, job: &Job) -> Result<T> {
        let requests = self.supervisor.stdin.as_mut().context("the supervisor has no pipe")?;
        let request = serde_json::to_string(&(job, jobs_per_processor()))? + "\n";
        let mut reply = String::new();
        // If either fails the reply stays empty, which is reported next.
        let _ = requests.write_all(request.as_bytes());
        let _ = self.replies.read_line(&mut reply);
        let reply: Reply<T> = serde_json::from_str(&reply)
            .ok()
            .context(SystemFailure::of("the supervisor has died"))?;
        reply.map_err(Into::into)
    }

    fn finished(&self, call: &Invocation, ended: Ended) -> Result<Finished> {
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
        // Waiting closes the supervisor's input, which ends it.
        let _ = self.supervisor.wait();
    }
}

/// How many jobs share a processor. Where the system does not tell what a program waits for, this
/// keeps it from being blamed for waiting its turn.
fn jobs_per_processor() -> u32 {
    static PROCESSORS: LazyLock<usize> =
        LazyLock::new(|| std::thread::available_parallelism().map_or(1, usize::from));
    rayon::current_num_threads().div_ceil(*PROCESSORS) as u32
}
