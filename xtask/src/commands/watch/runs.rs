//! The runs of a watch, one at a time. A run that a save has cancelled is made again.

use std::collections::VecDeque;
use std::process::{Command, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::Sender;
use std::thread::JoinHandle;
use std::time::SystemTime;

use anyhow::{Context, Result};
use console::{Term, style};
use xtask_runner::problem::Catalog;
use xtask_support::platform;

use super::event::Event;
use crate::commands::{output, pick};

/// The rows below a run's report: what failed, that the watch goes on, and the cursor.
const LAST_ROWS: u16 = 4;

/// Whether a person looks at the report, and has not asked for all of it.
fn is_cut_to_screen() -> bool {
    let wants_all = std::env::args_os()
        .any(|argument| ["--verbose", "-v", "--json"].iter().any(|flag| argument == *flag));
    is_on_screen() && !wants_all
}

fn is_on_screen() -> bool {
    Term::stdout().is_term() && Term::stderr().is_term()
}

pub struct Runs {
    events: Sender<Event>,
    current: Option<Run>,
    /// The full names of the problems of each run that is still due.
    waiting: VecDeque<Vec<String>>,
}

impl Runs {
    pub fn new(events: Sender<Event>) -> Self {
        Self { events, current: None, waiting: VecDeque::new() }
    }

    pub fn is_running(&self) -> bool {
        self.current.as_ref().is_some_and(|run| !run.has_ended.load(Ordering::SeqCst))
    }

    /// Cancels the present run, and has the problems `names` run. What was cancelled comes first, so
    /// that the screen and the clipboard end with what was saved last.
    pub fn restart_with(&mut self, names: &[String], catalog: &Catalog) -> Result<()> {
        let was_running = self.is_running();
        if let Some(run) = self.current.take() {
            if was_running {
                run.tree.kill();
                errln!("{}", style("cancelled by a save").for_stderr().dim());
                self.waiting.push_front(run.names);
            }
            _ = run.waiter.join();
            errln!("");
        }
        if is_on_screen() {
            _ = Term::stdout().clear_screen();
        }
        for due in &mut self.waiting {
            due.retain(|name| !names.contains(name));
        }
        self.waiting.push_back(names.to_vec());
        self.go_on(catalog)
    }

    /// Starts the next run that is due, unless one is under way.
    pub fn go_on(&mut self, catalog: &Catalog) -> Result<()> {
        if self.is_running() {
            return Ok(());
        }
        while let Some(names) = self.waiting.pop_front() {
            let listings =
                catalog.listings.iter().filter(|it| names.iter().any(|name| it.answers_to(name)));
            let words = Vec::from_iter(listings.map(|listing| listing.sure_name()));
            if !words.is_empty() {
                self.current = Some(Run::start(names, &words, self.events.clone())?);
                return Ok(());
            }
        }
        errln!("{}", style("watching for a save; Ctrl-C stops").for_stderr().dim());
        Ok(())
    }
}

struct Run {
    names: Vec<String>,
    tree: platform::Tree,
    has_ended: Arc<AtomicBool>,
    waiter: JoinHandle<()>,
}

impl Run {
    /// Our own command line, without `--watch` and with `words` for the problems `names`.
    fn start(names: Vec<String>, words: &[String], events: Sender<Event>) -> Result<Self> {
        let mut command = Command::new(platform::own_executable()?);
        command.args(std::env::args_os().skip(1).filter(|argument| argument != "--watch"));
        command.env(pick::WATCHED, words.join("\n")).stdin(Stdio::null());
        if is_cut_to_screen() {
            let (rows, _) = Term::stdout().size();
            command
                .env(output::ROW_LIMIT, rows.saturating_sub(LAST_ROWS).max(LAST_ROWS).to_string());
        }
        // A cancelled run cannot remove its temporary files itself.
        let scratch = tempfile::tempdir().context("cannot make a temporary folder")?;
        command.env(if cfg!(windows) { "TMP" } else { "TMPDIR" }, scratch.path());

        log::debug!("running {command:?}");
        let start = SystemTime::now();
        let (mut child, tree) =
            platform::Tree::spawn(&mut command).context("cannot start a run")?;
        let has_ended = Arc::new(AtomicBool::new(false));
        let flag = Arc::clone(&has_ended);
        let waiter = std::thread::spawn(move || {
            _ = child.wait();
            drop(scratch);
            flag.store(true, Ordering::SeqCst);
            _ = events.send(Event::Ended(start));
        });
        Ok(Self { names, tree, has_ended, waiter })
    }
}
