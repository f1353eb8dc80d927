//! Which problems a save concerns.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use xtask_bundler::is_bundle;
use xtask_runner::problem::{Catalog, Language, Listing, is_included};

use super::paths::WatchedPaths;

/// The problems that are run, by their full names.
pub struct Focus {
    pub names: Vec<String>,
    /// Whether the command line named them. If not, the focus follows the saves.
    is_pinned: bool,
}

impl Focus {
    /// With no names, it starts on the problem of the current folder, or on the one edited last.
    pub fn new(catalog: &Catalog, named: &[&Listing]) -> Self {
        // The first run also builds the libraries, so it should be one that can run.
        let mut runnable = candidates(catalog);
        runnable.retain(|it| named.is_empty() && it.load().is_ok_and(|it| it.obstacle().is_none()));
        let first = catalog.here().or_else(|| last_edited(runnable));
        let listings = if named.is_empty() { first.as_slice() } else { named };
        Self {
            names: listings.iter().map(|it| it.name().to_owned()).collect(),
            is_pinned: !named.is_empty(),
        }
    }

    /// Says whether a run is due after `paths` have changed.
    ///
    /// A problem's own solver, helper or case draws the focus. Shared code keeps it where it is if
    /// that problem uses the code, and else moves it to the last edited of those that do.
    pub fn shift(&mut self, watched: &WatchedPaths, paths: &[PathBuf]) -> bool {
        let catalog = Catalog::of(&watched.workspace);
        let is_in_focus = |it: &&Listing| self.names.iter().any(|name| it.answers_to(name));
        let candidates = if self.is_pinned {
            catalog.listings.iter().filter(is_in_focus).collect()
        } else {
            candidates(&catalog)
        };
        let (mut saved, mut users) = (BTreeSet::new(), Vec::new());
        for path in paths {
            let (owners, is_code) = (
                catalog.owners_of(path),
                is_source(path) || !path.is_file() && path.extension().is_none(),
            );
            let is_case = owners
                .iter()
                .any(|it| it.case_folders().iter().any(|folder| path.starts_with(folder)));
            let is_solver = owners.iter().any(|it| it.binary.src_path == *path);
            // The run itself may have written a bundle, so a bundle must not start another run.
            if let [owner] = owners[..]
                && (is_case || is_code && (is_solver || !is_bundle(path)))
                && candidates.iter().any(|it| it.name() == owner.name())
            {
                saved.insert(owner.name().to_owned());
            }
            let is_shared_code = is_code && !is_case && !is_solver && !is_bundle(path);
            // The root's manifest and whatever lies in no package may concern any problem.
            let package = watched
                .package_of(path)
                .filter(|_| *path != watched.workspace.root().join("Cargo.toml"));
            let uses = |it: &&Listing| {
                is_shared_code && package.is_none_or(|package| watched.is_used_by(package, it))
                    || watched.files_read_for(it).contains(path)
            };
            users.extend(candidates.iter().copied().filter(uses));
        }
        if self.is_pinned || saved.is_empty() && users.iter().any(is_in_focus) {
            return !saved.is_empty() || !users.is_empty();
        } else if saved.is_empty() {
            saved.extend(last_edited(users).map(|it| it.name().to_owned()));
        }
        let is_due = !saved.is_empty();
        if is_due {
            self.names = saved.into_iter().collect();
        }
        is_due
    }
}

fn candidates<'c>(catalog: &'c Catalog) -> Vec<&'c Listing<'c>> {
    let problems = catalog.problems();
    if problems.is_empty() {
        catalog.listings.iter().filter(|it| it.binary.is_bin()).collect()
    } else {
        problems
    }
}

fn last_edited<'c>(problems: Vec<&'c Listing<'c>>) -> Option<&'c Listing<'c>> {
    problems
        .into_iter()
        .max_by_key(|it| it.binary.src_path.metadata().and_then(|it| it.modified()).ok())
}

pub fn is_source(path: &Path) -> bool {
    is_code(path) || is_beside_helpers(path)
}

/// Whether it is a file that a helper may read, or write, as it runs.
pub fn is_helpers_data(path: &Path) -> bool {
    is_beside_helpers(path) && !is_code(path) && !path.is_dir()
}

/// Other files are ignored unless they are cases or a build reads them, since one may be a log that the
/// run itself writes.
fn is_code(path: &Path) -> bool {
    let is_script = (path.ends_with("build") || path.ends_with("run")) && is_beside_helpers(path);
    let is_settings =
        path.extension().is_some_and(|extension| extension == "toml" || extension == "yml");
    is_script || is_settings || Language::of(path).is_some() || is_included(path)
}

fn is_beside_helpers(path: &Path) -> bool {
    path.ancestors().any(|it| it.ends_with("examples") && it.with_file_name("Cargo.toml").is_file())
}
