//! `--watch`: runs the same command again, as a child process, whenever a file of it is saved.
//!
//! A child can be cancelled at any moment, and no fault of its own can end the watch.

mod event;
mod focus;
mod paths;
mod runs;

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant, SystemTime};

use anyhow::{Context, Result};
use notify::event::{AccessKind, AccessMode};
use notify::{EventKind, RecursiveMode, Watcher};
use xtask_runner::problem::{Catalog, Listing};
use xtask_support::files;

use self::event::Event;
use self::focus::Focus;
use self::paths::WatchedPaths;
use self::runs::Runs;
use super::output;

/// An editor's save is several events. It is over after this long without one.
const SETTLING: Duration = Duration::from_millis(12);

/// Never ends but by an error. `named` are the problems on the command line.
pub fn run(catalog: &Catalog, named: &[&Listing]) -> Result<bool> {
    let (sender, events) = mpsc::channel();
    let mut watcher =
        notify::recommended_watcher(forward_to(sender.clone())).context("cannot watch files")?;
    let (mut watched, mut focus) =
        (WatchedPaths::of(catalog.workspace.reopen()?), Focus::new(catalog, named));
    let mut folders = BTreeSet::new();
    // Watching comes before each run, so that no save can fall between its reading and the watch.
    watch_new_folders(&watched, &mut folders, &mut watcher);
    let mut runs = Runs::new(sender);
    runs.restart_with(&focus.names, &Catalog::of(&watched.workspace))?;
    loop {
        let (mut paths, ended_run) = next_events(&events)?;
        if let Some(start) = ended_run {
            // The run may have read files that were not watched yet, and they may have been saved since.
            let known = watched.outliers.clone();
            watched.survey();
            watch_new_folders(&watched, &mut folders, &mut watcher);
            let found = watched.outliers.difference(&known);
            paths.extend(found.filter(|it| files::has_changed_since(it, start)).cloned());
        }
        let links = watched.links.iter().filter(|(real, _)| paths.contains(real));
        paths.extend(links.map(|(_, link)| link.clone()).collect::<Vec<_>>());
        paths.retain(|it| watched.holds(it));
        // A helper's own log must not start another run.
        if ended_run.is_some() || runs.is_running() {
            paths.retain(|it| !focus::is_helpers_data(it) || watched.outliers.contains(it));
        }

        // Surveying the workspace again is slow. Skip it for the usual save, of a target's root
        // file, which cannot change what the workspace holds.
        let targets = || watched.workspace.metadata.packages.iter().flat_map(|it| &it.targets);
        let is_other_source =
            |it: &PathBuf| focus::is_source(it) && targets().all(|target| target.src_path != *it);
        if paths
            .iter()
            .any(|it| it.is_dir() || it.is_symlink() || folders.contains(it) || is_other_source(it))
        {
            // A folder that was removed or replaced has lost its watch.
            folders.retain(|folder| !paths.iter().any(|it| folder.starts_with(it)));
            watched.update();
            watch_new_folders(&watched, &mut folders, &mut watcher);
        }
        if !paths.is_empty() && focus.shift(&watched, &paths) {
            runs.restart_with(&focus.names, &Catalog::of(&watched.workspace))?;
        } else if ended_run.is_some() {
            runs.go_on(&Catalog::of(&watched.workspace))?;
        }
    }
}

fn watch_new_folders(
    watched: &WatchedPaths,
    folders: &mut BTreeSet<PathBuf>,
    watcher: &mut impl Watcher,
) {
    for folder in watched.folders.iter().filter(|&it| it.exists() && folders.insert(it.clone())) {
        if let Err(error) = watcher.watch(folder, RecursiveMode::NonRecursive)
            && folder.exists()
        {
            output::warning(&format!("cannot watch {}: {error}", folder.display()));
        }
    }
}

fn forward_to(sender: Sender<Event>) -> impl Fn(notify::Result<notify::Event>) {
    move |event| {
        let is_change = |it: &notify::Event| match it.kind {
            EventKind::Access(how) => how == AccessKind::Close(AccessMode::Write),
            _ => true,
        };
        for path in event.ok().filter(is_change).into_iter().flat_map(|it| it.paths) {
            let _ = sender.send(Event::Changed(path));
        }
    }
}

/// Sleeps until something happens, and returns the changed paths with the start of any run that has
/// ended. A file that is written without end cannot hold up the others.
fn next_events(events: &Receiver<Event>) -> Result<(Vec<PathBuf>, Option<SystemTime>)> {
    let first = events.recv().context("the watch has ended")?;
    let deadline = Instant::now() + 40 * SETTLING;
    let later = std::iter::from_fn(|| events.recv_timeout(SETTLING).ok());
    let (mut paths, mut ended_run) = (BTreeSet::new(), None);
    for event in [first].into_iter().chain(later) {
        match event {
            Event::Changed(path) => _ = paths.insert(path),
            Event::Ended(start) => ended_run = ended_run.or(Some(start)),
        }
        if Instant::now() > deadline {
            break;
        }
    }
    Ok((paths.into_iter().collect(), ended_run))
}
