//! `--watch`: runs the same command again, as a child process, whenever a file of it is saved.
//!
//! A child can be cancelled at any moment, and no fault of its own can end the watch.

mod scope;

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::JoinHandle;
use std::time::Duration;

use anyhow::{Context, Result};
use console::style;
use notify::event::{AccessKind, AccessMode};
use notify::{EventKind, RecursiveMode, Watcher};

use self::scope::Scope;
use crate::output;
use crate::problem::{Catalog, Listing};
use crate::process::platform;
use crate::workspace::Workspace;

/// An editor's save is several events. It is over after this long without one.
const SETTLING: Duration = Duration::from_millis(12);

/// What the command line names, which may be nothing.
pub type Named<'a> = &'a dyn for<'c> Fn(&'c Catalog<'c>) -> Result<Vec<&'c Listing<'c>>>;

/// Never ends but by an error. `output` is a file that the command itself writes.
pub fn run(workspace: &Workspace, output: Option<&Path>, named: Named) -> Result<bool> {
    let (sender, saves) = mpsc::channel();
    let mut watcher =
        notify::recommended_watcher(forward_to(sender)).context("cannot watch files")?;
    let mut scope = Scope::new(workspace.reopen()?, output, named)?;
    // Watching comes before each run, so that no save can fall between its reading and the watch.
    watch_new_folders(&mut scope, &mut watcher);
    let mut current = scope.first_problems().map(|names| Run::start(&names)).transpose()?;
    if current.is_none() {
        say_waiting();
    }
    loop {
        let due = scope.problems_for(&next_save(&saves)?);
        watch_new_folders(&mut scope, &mut watcher);
        if let Some(names) = due {
            current.take().into_iter().for_each(Run::cancel);
            current = Some(Run::start(&names)?);
        }
    }
}

fn watch_new_folders(scope: &mut Scope, watcher: &mut impl Watcher) {
    for folder in scope.new_folders() {
        if let Err(error) = watcher.watch(&folder, RecursiveMode::NonRecursive)
            && folder.exists()
        {
            output::warning(&format!("cannot watch {}: {error}", folder.display()));
        }
    }
}

fn forward_to(sender: Sender<PathBuf>) -> impl Fn(notify::Result<notify::Event>) {
    move |event| {
        let is_change = |it: &notify::Event| match it.kind {
            EventKind::Access(how) => how == AccessKind::Close(AccessMode::Write),
            _ => true,
        };
        for path in event.ok().filter(is_change).into_iter().flat_map(|it| it.paths) {
            let _ = sender.send(path);
        }
    }
}

/// Sleeps until something changes. A file that is written without end cannot hold up the others.
fn next_save(saves: &Receiver<PathBuf>) -> Result<Vec<PathBuf>> {
    let mut paths = vec![saves.recv().context("the watch has ended")?];
    let deadline = std::time::Instant::now() + 40 * SETTLING;
    while std::time::Instant::now() < deadline
        && let Ok(path) = saves.recv_timeout(SETTLING)
    {
        paths.push(path);
    }
    paths.sort();
    paths.dedup();
    Ok(paths)
}

fn say_waiting() {
    tell!("{}", style("watching for a save; Ctrl-C stops").for_stderr().dim());
}

struct Run {
    id: u32,
    waiter: JoinHandle<()>,
}

impl Run {
    /// Our own command line, without `--watch` and with `names`.
    fn start(names: &[String]) -> Result<Self> {
        let mut command = Command::new(platform::own_executable()?);
        command.args(std::env::args_os().skip(1).filter(|it| it != "--watch")).args(names);
        // A cancelled run cannot remove its temporary files itself.
        let scratch = tempfile::tempdir().context("cannot make a temporary folder")?;
        command
            .env(if cfg!(windows) { "TMP" } else { "TMPDIR" }, scratch.path())
            .stdin(Stdio::null());
        platform::tie(&mut command);
        let mut child = command.spawn().context("cannot start a run")?;
        let id = child.id();
        let waiter = std::thread::spawn(move || {
            let has_finished = child.wait().is_ok_and(|it| it.code().is_some());
            drop(scratch);
            if has_finished {
                say_waiting();
            }
        });
        Ok(Self { id, waiter })
    }

    fn cancel(self) {
        if !self.waiter.is_finished() {
            platform::kill_tree(self.id);
            tell!("{}", style("cancelled by a save").for_stderr().dim());
        }
        let _ = self.waiter.join();
        tell!("");
    }
}
