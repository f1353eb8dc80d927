//! `--watch`: runs the same command again, as a child process, whenever a file of it is saved.
//!
//! A child can be cancelled at any moment, and no fault of its own can end the watch.

mod events;
mod file_kinds;
mod focus;
mod paths;
mod runs;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::mpsc;
use std::time::SystemTime;

use anyhow::{Context, Result};
use notify::{RecommendedWatcher, RecursiveMode, Watcher};
use xtask_runner::problem::{Catalog, Listing};
use xtask_support::files;

use self::events::Batch;
use self::focus::Focus;
use self::paths::WatchedPaths;
use self::runs::Runs;
use super::output;

/// Returns only with an error. `named` are the problems on the command line.
pub fn run(catalog: &Catalog, named: &[&Listing]) -> Result<bool> {
    let (sender, receiver) = mpsc::channel();
    let watcher = notify::recommended_watcher(events::forward_to(sender.clone()))
        .context("cannot watch files")?;
    let mut watch = Watch {
        watcher,
        registered_folders: BTreeSet::new(),
        paths: WatchedPaths::of(catalog.workspace.reopen()?),
        focus: Focus::new(catalog, named),
        runs: Runs::new(sender),
    };

    // Watching starts before each run, so that no save can be missed while the run reads files.
    watch.register_new_folders();
    watch.restart()?;
    loop {
        watch.handle(events::next_batch(&receiver)?)?;
    }
}

#[derive(Debug)]
struct Watch {
    watcher: RecommendedWatcher,
    /// The folders that `watcher` has been given.
    registered_folders: BTreeSet<PathBuf>,
    paths: WatchedPaths,
    focus: Focus,
    runs: Runs,
}

impl Watch {
    fn handle(&mut self, batch: Batch) -> Result<()> {
        let mut changed = batch.changed_paths;
        let has_run_ended = batch.ended_run.is_some();
        if let Some(started) = batch.ended_run {
            changed.extend(self.watch_what_run_has_read(started));
        }
        changed.extend(self.paths.links_to(&changed));
        changed.retain(|path| self.paths.contains(path));
        if has_run_ended || self.runs.is_running() {
            changed.retain(|path| !self.may_be_helper_output(path));
        }

        if changed.iter().any(|path| self.may_change_layout(path)) {
            self.reload(&changed);
        }
        if !changed.is_empty() && self.focus.follow_changes(&self.paths, &changed) {
            self.restart()?;
        } else if has_run_ended {
            self.runs.start_next(&Catalog::of(&self.paths.workspace))?;
        }
        Ok(())
    }

    fn restart(&mut self) -> Result<()> {
        self.runs.restart_with(&self.focus.names, &Catalog::of(&self.paths.workspace))
    }

    /// A run may have read files that were not watched yet. This starts to watch them, and returns
    /// those that have been saved since the run started.
    fn watch_what_run_has_read(&mut self, run_started: SystemTime) -> Vec<PathBuf> {
        let known_files = self.paths.files_read.clone();
        self.paths.scan();
        self.register_new_folders();
        let new_files = self.paths.files_read.difference(&known_files);
        new_files.filter(|file| files::has_changed_since(file, run_started)).cloned().collect()
    }

    /// A log that a helper writes must not start another run.
    fn may_be_helper_output(&self, path: &Path) -> bool {
        file_kinds::is_helper_data(path) && !self.paths.files_read.contains(path)
    }

    /// Whether a change of `path` may have changed what the workspace holds. Reloading is slow, so
    /// it is skipped for the usual save, which is that of a target's root file.
    fn may_change_layout(&self, path: &Path) -> bool {
        if path.is_dir() || path.is_symlink() || self.registered_folders.contains(path) {
            return true;
        }
        let packages = &self.paths.workspace.metadata.packages;
        let mut targets = packages.iter().flat_map(|package| &package.targets);
        file_kinds::is_source(path) && !targets.any(|target| target.src_path == *path)
    }

    fn reload(&mut self, changed: &[PathBuf]) {
        // A folder that was removed or replaced has lost its watch.
        self.registered_folders
            .retain(|folder| !changed.iter().any(|path| folder.starts_with(path)));
        self.paths.reload();
        self.register_new_folders();
    }

    fn register_new_folders(&mut self) {
        for folder in &self.paths.folders {
            if !folder.exists() || self.registered_folders.contains(folder) {
                continue;
            }
            self.registered_folders.insert(folder.clone());
            // A folder that has vanished meanwhile is not worth a warning.
            if let Err(error) = self.watcher.watch(folder, RecursiveMode::NonRecursive)
                && folder.exists()
            {
                output::warning(&format!("cannot watch {}: {error}", folder.display()));
            }
        }
    }
}
