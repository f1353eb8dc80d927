//! The events that wake a watch, and how they are gathered into batches.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::mpsc::{Receiver, Sender};
use std::time::{Duration, Instant, SystemTime};

use anyhow::{Context, Result};
use notify::EventKind;
use notify::event::{AccessKind, AccessMode};

/// An editor's save is several events. It is over after this long without one.
const DEBOUNCE_TIME: Duration = Duration::from_millis(12);
/// A file that is written without end must not hold up the others for longer than this.
const MAX_BATCH_TIME: Duration = Duration::from_millis(480);

#[derive(Debug)]
pub enum Event {
    Changed(PathBuf),
    RunEnded { started: SystemTime },
}

/// Events that came in quick succession.
#[derive(Debug)]
pub struct Batch {
    pub changed_paths: Vec<PathBuf>,
    /// If a run has ended, the time at which it started.
    pub ended_run: Option<SystemTime>,
}

/// A handler for the file watcher, which passes on changes and ignores mere reads.
pub fn forward_to(sender: Sender<Event>) -> impl Fn(notify::Result<notify::Event>) {
    move |event| {
        if let Ok(event) = event
            && is_change(event.kind)
        {
            for path in event.paths {
                _ = sender.send(Event::Changed(path));
            }
        }
    }
}

fn is_change(kind: EventKind) -> bool {
    match kind {
        EventKind::Access(access) => access == AccessKind::Close(AccessMode::Write),
        _ => true,
    }
}

/// Sleeps until something happens, and then until the events stop.
pub fn next_batch(events: &Receiver<Event>) -> Result<Batch> {
    let mut event = events.recv().context("the watch has ended")?;
    let deadline = Instant::now() + MAX_BATCH_TIME;
    let mut changed_paths = BTreeSet::new();
    let mut ended_run = None;
    loop {
        match event {
            Event::Changed(path) => {
                changed_paths.insert(path);
            }
            Event::RunEnded { started } => {
                ended_run.get_or_insert(started);
            }
        }
        if Instant::now() > deadline {
            break;
        }
        match events.recv_timeout(DEBOUNCE_TIME) {
            Ok(next) => event = next,
            Err(_) => break,
        }
    }
    Ok(Batch { changed_paths: changed_paths.into_iter().collect(), ended_run })
}
