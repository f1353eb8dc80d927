//! The tool's side of a supervisor: sends it jobs, and owns the scratch folder for their files.

use std::cell::RefCell;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::sync::LazyLock;
use std::thread;

use anyhow::{Context, Result, bail};
use serde::de::DeserializeOwned;
use tempfile::TempDir;
use xtask_support::disk::SystemFailure;
use xtask_support::platform::{self, Ending, Usage};
use xtask_support::text;

use super::invocation::Invocation;
use super::messages::{
    ConversationEnd, ConversationJob, ConversationOutcome, Job, Outcome, Reply, Request,
};
use super::{stand_in, supervisor};

/// How much of a program's standard error is kept.
const MAX_STDERR_BYTES: u64 = 16 << 20;

/// A run of a program that has ended.
#[derive(Debug)]
pub struct Finished {
    pub ending: Ending,
    pub usage: Usage,
    /// The file with its standard output. For a solver in a conversation, the file is a transcript
    /// with the lines of both sides.
    pub stdout: PathBuf,
    pub stderr: Vec<u8>,
}

/// A conversation that both sides have finished.
#[derive(Debug)]
pub struct Conversation {
    pub solver: Finished,
    pub interactor: Finished,
    pub end: ConversationEnd,
}

/// Runs programs under limits, one job at a time.
#[derive(Debug)]
pub struct Runner {
    supervisor: Child,
    replies: BufReader<ChildStdout>,
    scratch: TempDir,
}

impl Runner {
    /// Creates a scratch folder, and starts a supervisor for it.
    pub fn new() -> Result<Self> {
        let scratch =
            tempfile::tempdir().context(SystemFailure::of("cannot make a temporary folder"))?;

        let mut supervisor = supervisor_command(scratch.path())?
            .spawn()
            .context(SystemFailure::of("cannot start a supervisor"))?;
        let stdout = supervisor.stdout.take().context("the supervisor has no pipe")?;

        Ok(Self { supervisor, replies: BufReader::new(stdout), scratch })
    }

    /// Lends out this thread's runner. It is started on first use, and its supervisor ends with
    /// the tool.
    pub fn with<T>(work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        thread_local! {
            static IDLE_RUNNER: RefCell<Option<Runner>> = const { RefCell::new(None) };
        }

        // The runner is taken out while it is lent, so that a nested call gets one of its own.
        let mut runner = match IDLE_RUNNER.take() {
            Some(runner) => runner,
            None => Self::new()?,
        };
        let result = work(&mut runner);
        IDLE_RUNNER.set(Some(runner));
        result
    }

    /// A path in the scratch folder.
    pub fn path(&self, name: &str) -> PathBuf {
        self.scratch.path().join(name)
    }

    /// Writes a file in the scratch folder, and returns its path.
    pub fn store(&self, name: &str, content: &[u8]) -> Result<PathBuf> {
        let path = self.path(name);
        // Truncating an old file instead would make some file systems flush it.
        let _ = fs::remove_file(&path);
        fs::write(&path, content).with_context(|| format!("cannot write {}", path.display()))?;
        Ok(path)
    }

    /// A folder within the scratch folder that has nothing left from an earlier case.
    pub fn empty_folder(&self, name: &str) -> Result<PathBuf> {
        let path = self.path(name);
        let is_empty_already = path.read_dir().is_ok_and(|mut entries| entries.next().is_none());
        if !is_empty_already {
            let _ = fs::remove_dir_all(&path);
            fs::create_dir(&path).with_context(|| format!("cannot make {}", path.display()))?;
        }
        Ok(path)
    }

    /// Copies an input file to the scratch folder. A program must not get the original, since it
    /// could write to that by opening `/dev/stdin`.
    pub fn copy_of_input(&self, input: &Path) -> Result<PathBuf> {
        let copy = self.path("stdin");
        let _ = fs::remove_file(&copy);
        copy_content(input, &copy)
            .with_context(|| format!("cannot read {}", text::display_path(input)))?;
        Ok(copy)
    }

    /// Runs one program, and waits for it to end.
    pub fn run(&mut self, invocation: &Invocation) -> Result<Finished> {
        log_invocation(invocation);

        let mut on_copy = invocation.clone();
        if let Some(input) = &invocation.stdin {
            on_copy.stdin = Some(self.copy_of_input(input)?);
        }

        let outcome = self.send(Job::Run(Box::new(on_copy)))?;
        self.collect_output(invocation, outcome)
    }

    /// Runs a solver and an interactor, each reading what the other writes. The solver is stopped
    /// if the interactor ends in any way but with one of the `accepting_codes`.
    pub fn converse(
        &mut self,
        [solver, interactor]: [&Invocation; 2],
        accepting_codes: Vec<i32>,
    ) -> Result<Conversation> {
        log_invocation(solver);
        log_invocation(interactor);

        let job = ConversationJob {
            solver: solver.clone(),
            interactor: interactor.clone(),
            accepting_codes,
        };
        let outcome: ConversationOutcome = self.send(Job::Converse(Box::new(job)))?;

        Ok(Conversation {
            solver: self.collect_output(solver, outcome.solver)?,
            interactor: self.collect_output(interactor, outcome.interactor)?,
            end: outcome.end,
        })
    }

    /// Runs a contest's tester, with a stand-in for `solver` as its last argument. Returns the
    /// tester's run and then the solver's, which is `None` if the tester never started it.
    pub fn run_tester(
        &mut self,
        tester: &Invocation,
        solver: &Invocation,
    ) -> Result<(Finished, Option<Finished>)> {
        // The stand-in cannot log this, since its streams are the tester's to read.
        log_invocation(solver);

        let config = stand_in::Config {
            solver: solver.clone(),
            scratch: self.scratch.path().to_owned(),
            jobs_per_processor: jobs_per_processor(),
        };
        let stand_in_path = platform::own_executable()?.display().to_string();
        let tester = Invocation {
            program: tester.program.with([stand_in_path]),
            variables: vec![(stand_in::VARIABLE.to_owned(), serde_json::to_string(&config)?)],
            is_tester: true,
            ..tester.clone()
        };

        // Even after an error, the stand-in's reports must be taken, or the next case would find them.
        let tester_run = self.run(&tester);
        let solver_run = match config.take_outcome() {
            Some(outcome) => Some(self.collect_output(solver, outcome)?),
            None => None,
        };
        Ok((tester_run?, solver_run))
    }

    /// Sends a job to the supervisor, and waits for the reply.
    fn send<T: DeserializeOwned>(&mut self, job: Job) -> Result<T> {
        let requests = self.supervisor.stdin.as_mut().context("the supervisor has no pipe")?;
        let request = Request { job, jobs_per_processor: jobs_per_processor() };
        let request_line = serde_json::to_string(&request)? + "\n";

        // If either call fails, the reply stays empty, and that is reported below.
        let mut reply_line = String::new();
        let _ = requests.write_all(request_line.as_bytes());
        let _ = self.replies.read_line(&mut reply_line);

        let Ok(reply) = serde_json::from_str::<Reply<T>>(&reply_line) else {
            bail!(SystemFailure::of("the supervisor has died"));
        };
        reply.map_err(anyhow::Error::from)
    }

    /// Adds to an outcome what the program has left in the scratch folder.
    fn collect_output(&self, invocation: &Invocation, outcome: Outcome) -> Result<Finished> {
        let scratch = self.scratch.path();

        // An empty file is left for the next invocation, which saves creating another.
        let mut stderr = Vec::new();
        if outcome.has_stderr {
            let path = invocation.stderr_path(scratch);
            stderr = read_stderr(&path)
                .with_context(|| format!("cannot read {}", text::display_path(&path)))?;
            fs::remove_file(path)?;
        }

        Ok(Finished {
            ending: outcome.ending,
            usage: outcome.usage,
            stdout: invocation.stdout_path(scratch),
            stderr,
        })
    }
}

impl Drop for Runner {
    fn drop(&mut self) {
        // Waiting closes the supervisor's input, which ends it.
        let _ = self.supervisor.wait();
    }
}

/// The command that starts a supervisor. The programs that it runs inherit its environment.
fn supervisor_command(scratch: &Path) -> io::Result<Command> {
    let mut command = Command::new(platform::own_executable()?);
    command.arg(supervisor::ARGUMENT).arg(scratch);
    command.stdin(Stdio::piped()).stdout(Stdio::piped());
    command.env("RUST_BACKTRACE", "0");
    // This variable would switch off the asserts by which a helper in Python judges.
    command.env_remove("PYTHONOPTIMIZE");
    platform::detach(&mut command);
    Ok(command)
}

/// Logs a line such as `running solver: "target/release/a" < "fixtures/a/1.in"`.
fn log_invocation(invocation: &Invocation) {
    if !log::log_enabled!(log::Level::Debug) {
        return;
    }

    // The command is never started. It is only made because it prints as a shell would take it.
    let mut command = Command::new(&invocation.program.path);
    command.args(&invocation.program.arguments);
    if let Some(folder) = &invocation.folder {
        command.current_dir(folder);
    }

    let name = &invocation.name;
    match &invocation.stdin {
        Some(stdin) => log::debug!("running {name}: {command:?} < {stdin:?}"),
        None => log::debug!("running {name}: {command:?}"),
    }
}

/// Copies to a new file. Unlike `fs::copy`, this also reads a pipe, and copies no permissions.
fn copy_content(from: &Path, to: &Path) -> io::Result<()> {
    let mut source = File::open(from)?;
    let mut destination = File::create_new(to)?;
    io::copy(&mut source, &mut destination)?;
    Ok(())
}

fn read_stderr(path: &Path) -> io::Result<Vec<u8>> {
    let mut stderr = Vec::new();
    File::open(path)?.take(MAX_STDERR_BYTES).read_to_end(&mut stderr)?;
    Ok(stderr)
}

/// How many jobs share a processor, given that each of rayon's threads runs one.
fn jobs_per_processor() -> u32 {
    static PROCESSORS: LazyLock<usize> =
        LazyLock::new(|| thread::available_parallelism().map_or(1, usize::from));
    rayon::current_num_threads().div_ceil(*PROCESSORS) as u32
}
