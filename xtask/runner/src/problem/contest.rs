//! Which contest a problem is from, and which one the user is playing.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use xtask_support::{judges, text};

use super::catalog::Catalog;
use super::compete;
use super::listing::{Listing, is_within};
use crate::workspace::{folder_of, main_binary};

/// What `new` writes for a judge or a contest that it does not know.
pub const UNKNOWN: &str = "other";

/// The problems that a letter may mean.
#[derive(Debug)]
pub enum Current {
    Contest(String),
    /// The user is in a folder whose problems are of no one known contest.
    Folder(PathBuf),
    /// The user is playing problems that belong to no contest.
    NoContest,
    Unknown,
}

impl Current {
    pub fn has(&self, listing: &Listing) -> bool {
        match self {
            Self::Contest(id) => listing.contest().as_ref() == Some(id),
            Self::Folder(folder) => folder_of(listing.package).starts_with(folder),
            Self::NoContest => listing.contest().is_none(),
            Self::Unknown => true,
        }
    }
}

impl Listing<'_> {
    /// The id of its contest, such as `2102` or `abc168`.
    pub fn contest(&self) -> Option<String> {
        let own = self.preview.of_binary(&self.binary.name);
        let contest = own.and_then(|own| own.contest.get()).or(self.preview.contest.get());
        if let Some(id) = contest {
            return Some(id.to_lowercase());
        }

        let entry = compete::Entry::of(self.package, self.binary);
        let written_url = own.and_then(|own| own.url.get()).or(self.preview.url.get());
        let url = match written_url {
            Some(url) => Some(url.as_str()),
            None => entry.as_ref().and_then(|entry| entry.url),
        };
        if let Some(id) = url.and_then(judges::contest_id) {
            return Some(id);
        }
        // A package of several programs with none in front is how most tools lay out a contest.
        if entry.is_some() || (self.binary.is_bin() && main_binary(self.package).is_none()) {
            return Some(self.package.name.to_lowercase());
        }
        self.contest_in_path()
    }

    /// The part of its path that stands where the workspace's `folder` has `{{contest}}`.
    fn contest_in_path(&self) -> Option<String> {
        let pattern = self.workspace.settings.folder.get()?.trim_start_matches("./");
        let path = text::slashed(folder_of(self.package).strip_prefix(self.workspace.root()).ok()?);
        if pattern.trim_end_matches('/').split('/').count() != path.split('/').count() {
            return None;
        }
        let mut found = None;
        for (wanted, part) in pattern.split('/').zip(path.split('/')) {
            if wanted == "{{contest}}" && part != UNKNOWN {
                found = Some(part.to_lowercase());
            } else if !wanted.contains("{{") && wanted != part {
                return None;
            }
        }
        found
    }
}

impl Catalog<'_> {
    pub fn contests(&self) -> BTreeSet<String> {
        self.problems().into_iter().filter_map(Listing::contest).collect()
    }

    /// The id of the contest that answers to `word`: by that id, by its folder, or by the end of an
    /// id that starts with its judge.
    pub fn contest_named(&self, word: &str) -> Option<String> {
        let mut contests = self.contests();
        if let Some(id) = contests.take(&word.to_lowercase()) {
            return Some(id);
        }
        let path = Path::new(word).canonicalize().ok();
        let mut below = self.problems();
        below.retain(|listing| {
            let own = folder_of(listing.package);
            match &path {
                Some(path) => own.canonicalize().is_ok_and(|own| own.starts_with(path)),
                None => listing.contest_in_path() == Some(word.to_lowercase()),
            }
        });
        if !below.is_empty() {
            return common_contest(&below);
        }
        let ending = format!("-{}", word.to_lowercase());
        contests.retain(|id| id.ends_with(&ending));
        if contests.len() == 1 { contests.pop_first() } else { None }
    }

    /// The problems of the contest that answers to `word`. A folder of problems that have no contest
    /// counts as one too.
    pub fn problems_of_contest(&self, word: &str) -> Option<Vec<&Listing<'_>>> {
        let mut problems = self.problems();
        if let Some(id) = self.contest_named(word) {
            problems.retain(|listing| listing.contest().as_ref() == Some(&id));
            return Some(problems);
        }
        let folder = Path::new(word).canonicalize().ok()?;
        problems.retain(|listing| {
            folder_of(listing.package).canonicalize().is_ok_and(|own| own.starts_with(&folder))
        });
        let has_no_contest = problems.iter().all(|listing| listing.contest().is_none());
        (has_no_contest && !problems.is_empty()).then_some(problems)
    }

    /// That of the folder that the user is in, or else the one that the workspace has recorded.
    pub fn current_contest(&self) -> Current {
        let here = std::env::current_dir().unwrap_or_default();
        let owners = self.owners_of(&here);
        if let Some(id) = common_contest(&owners) {
            return Current::Contest(id);
        }

        let folder = match owners[..] {
            [] => self.folder_with_problems(&here),
            [owner] => folder_of(owner.package).parent(),
            [owner, ..] => Some(folder_of(owner.package)),
        };
        let recorded = match self.workspace.recorded_contest() {
            _ if owners.iter().any(|owner| owner.is_problem()) => Current::NoContest,
            Some(id) if id == UNKNOWN => Current::NoContest,
            Some(id) => Current::Contest(id),
            None => Current::Unknown,
        };
        let root = self.workspace.root();
        let Some(folder) = folder.filter(|&folder| folder != root && folder.starts_with(root))
        else {
            return recorded;
        };
        let mut below = self.problems();
        below.retain(|listing| folder_of(listing.package).starts_with(folder));
        if let Some(id) = common_contest(&below) {
            return Current::Contest(id);
        }
        // In a folder that mixes contests, such as `crates`, the record picks one.
        let recorded_count = below.iter().filter(|listing| recorded.has(listing)).count();
        if 0 < recorded_count && recorded_count < below.len() {
            return recorded;
        }
        Current::Folder(folder.to_owned())
    }

    /// The innermost folder around `path` that has a problem below it, as Cargo spells it.
    fn folder_with_problems(&self, path: &Path) -> Option<&Path> {
        let folders = self.problems().into_iter().flat_map(|it| folder_of(it.package).ancestors());
        folders.filter(|folder| is_within(path, folder)).max()
    }
}

fn common_contest(listings: &[&Listing]) -> Option<String> {
    let first = listings.first()?.contest()?;
    listings.iter().all(|listing| listing.contest().as_ref() == Some(&first)).then_some(first)
}
