//! Decides which problems a save concerns.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use xtask_bundler::is_bundle;
use xtask_runner::problem::{Catalog, Listing};

use super::file_kinds;
use super::paths::WatchedPaths;

/// The problems that the watch runs.
#[derive(Debug)]
pub struct Focus {
    /// Their full names.
    pub names: Vec<String>,
    /// Whether the command line named them. If not, the focus follows the saves.
    is_pinned: bool,
}

impl Focus {
    /// With no names, it starts on the problem of the current folder, or on the one edited last.
    pub fn new(catalog: &Catalog, named: &[&Listing]) -> Self {
        if !named.is_empty() {
            let names = named.iter().map(|listing| listing.name().to_owned()).collect();
            return Self { names, is_pinned: true };
        }
        // The first run also builds the libraries, so it should be one that can run.
        let mut runnable = watchable_problems(catalog);
        runnable.retain(|listing| can_run(listing));
        let names = match catalog.here().or_else(|| last_edited(runnable)) {
            Some(listing) => vec![listing.name().to_owned()],
            None => Vec::new(),
        };
        Self { names, is_pinned: false }
    }

    /// Moves the focus after `changed` have changed, and returns whether a run is due.
    ///
    /// A problem's own solver, helper or case draws the focus. Shared code keeps it where it is if
    /// that problem uses the code, and else moves it to the last edited of those that do.
    pub fn follow_changes(&mut self, watched: &WatchedPaths, changed: &[PathBuf]) -> bool {
        let catalog = Catalog::of(&watched.workspace);
        let candidates = if self.is_pinned {
            catalog.listings.iter().filter(|listing| self.contains(listing)).collect()
        } else {
            watchable_problems(&catalog)
        };

        let mut owner_names = BTreeSet::new();
        let mut users = Vec::new();
        for path in changed {
            let change = Change::of(path, &catalog);
            if let Some(owner) = change.owner
                && candidates.iter().any(|candidate| candidate.name() == owner.name())
            {
                owner_names.insert(owner.name().to_owned());
            }
            for &candidate in &candidates {
                if change.is_used_by(candidate, watched) {
                    users.push(candidate);
                }
            }
        }

        if self.is_pinned {
            return !owner_names.is_empty() || !users.is_empty();
        }
        if !owner_names.is_empty() {
            self.names = owner_names.into_iter().collect();
            return true;
        }
        if users.iter().any(|user| self.contains(user)) {
            return true;
        }
        let Some(user) = last_edited(users) else {
            return false;
        };
        self.names = vec![user.name().to_owned()];
        true
    }

    fn contains(&self, listing: &Listing) -> bool {
        self.names.iter().any(|name| listing.answers_to(name))
    }
}

/// A changed path, and what it is to the problems.
#[derive(Debug)]
struct Change<'a> {
    path: &'a Path,
    /// The problem whose solver, helper or case it is, if there is exactly one.
    owner: Option<&'a Listing<'a>>,
    /// Whether it is code that other problems may use too.
    is_shared_code: bool,
}

impl<'a> Change<'a> {
    fn of(path: &'a Path, catalog: &'a Catalog) -> Self {
        let owners = catalog.owners_of(path);
        let may_be_folder = !path.is_file() && path.extension().is_none();
        let is_code = file_kinds::is_source(path) || may_be_folder;
        let is_case = owners.iter().any(|owner| is_case_of(owner, path));
        let is_solver = owners.iter().any(|owner| owner.binary.src_path == *path);
        // The run itself may have written a bundle, so a bundle must not start another run.
        let is_shared_code = is_code && !is_case && !is_solver && !is_bundle(path);

        let matters_to_owner = is_case || (is_code && is_solver) || is_shared_code;
        let owner = match owners[..] {
            [owner] if matters_to_owner => Some(owner),
            _ => None,
        };
        Self { path, owner, is_shared_code }
    }

    fn is_used_by(&self, problem: &Listing, watched: &WatchedPaths) -> bool {
        if self.is_shared_code && watched.may_depend_on(problem, self.path) {
            return true;
        }
        watched.files_read_for(problem).contains(self.path)
    }
}

fn is_case_of(problem: &Listing, path: &Path) -> bool {
    problem.case_folders().iter().any(|folder| path.starts_with(folder))
}

fn can_run(listing: &Listing) -> bool {
    listing.load().is_ok_and(|problem| problem.why_not_judgeable().is_none())
}

/// All problems, or in a workspace that has none, all binaries.
fn watchable_problems<'c>(catalog: &'c Catalog) -> Vec<&'c Listing<'c>> {
    let problems = catalog.problems();
    if !problems.is_empty() {
        return problems;
    }
    catalog.listings.iter().filter(|listing| listing.binary.is_bin()).collect()
}

fn last_edited<'c>(problems: Vec<&'c Listing<'c>>) -> Option<&'c Listing<'c>> {
    problems.into_iter().max_by_key(|problem| time_of_last_edit(problem))
}

fn time_of_last_edit(problem: &Listing) -> Option<SystemTime> {
    problem.binary.src_path.metadata().ok()?.modified().ok()
}
