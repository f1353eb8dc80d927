//! The runs of a watch, one at a time. A run that a save has cancelled is made again.

use std::collections::VecDeque;
use std::process::{Command, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::Sender;
use std::thread::JoinHandle;
use std::time::SystemTime;
use std::{env, thread};

use anyhow::{Context, Result};
use console::{Term, style};
use xtask_runner::problem::Catalog;
use xtask_support::platform;

use super::events::Event;
use crate::commands::{output, pick};

/// The rows below a run's report: what failed, that the watch goes on, and the cursor.
const RESERVED_ROWS: u16 = 4;

#[derive(Debug)]
pub struct Runs {
    events: Sender<Event>,
    current: Option<Run>,
    /// For each run that is still due, the full names of its problems.
    queue: VecDeque<Vec<String>>,
}

impl Runs {
    pub fn new(events: Sender<Event>) -> Self {
        Self { events, current: None, queue: VecDeque::new() }
    }

    pub fn is_running(&self) -> bool {
        self.current.as_ref().is_some_and(Run::is_running)
    }

    /// Cancels the present run, and queues one for the problems `names`. What was cancelled comes
    /// first, so that the screen and the clipboard end with what was saved last.
    pub fn restart_with(&mut self, names: &[String], catalog: &Catalog) -> Result<()> {
        self.stop_current();
        if is_on_terminal() {
            _ = Term::stdout().clear_screen();
        }
        for queued_names in &mut self.queue {
            queued_names.retain(|name| !names.contains(name));
        }
        self.queue.push_back(names.to_vec());
        self.start_next(catalog)
    }

    /// Starts the next run that is due, unless one is under way.
    pub fn start_next(&mut self, catalog: &Catalog) -> Result<()> {
        if self.is_running() {
            return Ok(());
        }
        while let Some(names) = self.queue.pop_front() {
            let arguments = unambiguous_names(catalog, &names);
            if !arguments.is_empty() {
                let command = command_for(&arguments)?;
                self.current = Some(Run::start(command, names, self.events.clone())?);
                return Ok(());
            }
        }
        errln!("{}", style("watching for a save; Ctrl-C stops").for_stderr().dim());
        Ok(())
    }

    /// If the present run has not ended yet, it is killed and goes to the front of the queue.
    fn stop_current(&mut self) {
        let Some(run) = self.current.take() else {
            return;
        };
        if run.is_running() {
            run.processes.kill();
            errln!("{}", style("cancelled by a save").for_stderr().dim());
            self.queue.push_front(run.names);
        }
        _ = run.waiter.join();
        errln!("");
    }
}

#[derive(Debug)]
struct Run {
    /// The full names of its problems.
    names: Vec<String>,
    processes: platform::Tree,
    has_ended: Arc<AtomicBool>,
    /// The thread that waits for the child, and then sends `Event::RunEnded`.
    waiter: JoinHandle<()>,
}

impl Run {
    fn start(mut command: Command, names: Vec<String>, events: Sender<Event>) -> Result<Self> {
        // A cancelled run cannot remove its temporary files itself.
        let temporary_folder = tempfile::tempdir().context("cannot make a temporary folder")?;
        command.env(if cfg!(windows) { "TMP" } else { "TMPDIR" }, temporary_folder.path());

        log::debug!("running {command:?}");
        let started = SystemTime::now();
        let (mut child, processes) =
            platform::Tree::spawn(&mut command).context("cannot start a run")?;

        let has_ended = Arc::new(AtomicBool::new(false));
        let waiter = thread::spawn({
            let has_ended = Arc::clone(&has_ended);
            move || {
                _ = child.wait();
                drop(temporary_folder);
                has_ended.store(true, Ordering::SeqCst);
                _ = events.send(Event::RunEnded { started });
            }
        });
        Ok(Self { names, processes, has_ended, waiter })
    }

    fn is_running(&self) -> bool {
        !self.has_ended.load(Ordering::SeqCst)
    }
}

/// Names by which a run is sure to find the problems `names`. Those that are gone are left out.
fn unambiguous_names(catalog: &Catalog, names: &[String]) -> Vec<String> {
    let mut unambiguous = Vec::new();
    for listing in &catalog.listings {
        if names.iter().any(|name| listing.answers_to(name)) {
            unambiguous.push(listing.unambiguous_name());
        }
    }
    unambiguous
}

/// Our own command line without `--watch`, to be run on `problems`.
fn command_for(problems: &[String]) -> Result<Command> {
    let mut command = Command::new(platform::own_executable()?);
    command.args(env::args_os().skip(1).filter(|argument| argument != "--watch"));
    command.env(pick::WATCHED_VARIABLE, problems.join("\n"));
    command.stdin(Stdio::null());
    if is_on_terminal() && !wants_whole_report() {
        let (rows, _) = Term::stdout().size();
        let row_limit = rows.saturating_sub(RESERVED_ROWS).max(RESERVED_ROWS);
        command.env(output::ROW_LIMIT_VARIABLE, row_limit.to_string());
    }
    Ok(command)
}

fn wants_whole_report() -> bool {
    env::args_os().any(|argument| matches!(argument.to_str(), Some("--verbose" | "-v" | "--json")))
}

fn is_on_terminal() -> bool {
    Term::stdout().is_term() && Term::stderr().is_term()
}
