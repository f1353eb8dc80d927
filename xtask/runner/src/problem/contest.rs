//! Which contest a problem is from, and which one the user is playing.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use xtask_support::{judges, text};

use super::catalog::Catalog;
use super::lookup::is_within;
use super::{Listing, compete};
use crate::workspace::folder_of;

/// What `new` puts in a folder's name for a judge or a contest that it does not know.
pub const UNKNOWN: &str = "other";

/// The problems that a letter may mean.
pub enum Current {
    Contest(String),
    /// The user is in a folder whose problems are of no one known contest.
    Folder(PathBuf),
    Unknown,
}

impl Current {
    pub fn has(&self, listing: &Listing) -> bool {
        match self {
            Self::Contest(id) => listing.contest().as_ref() == Some(id),
            Self::Folder(folder) => folder_of(listing.package).starts_with(folder),
            Self::Unknown => true,
        }
    }
}

impl Listing<'_> {
    /// The id of its contest, such as `2102` or `abc168`.
    pub fn contest(&self) -> Option<String> {
        let table = &self.package.metadata["judge"];
        let setting =
            |key: &str| table["bin"][&self.binary.name][key].as_str().or(table[key].as_str());
        let entry = compete::Entry::of(self.package, self.binary);
        let url = setting("url").or(entry.as_ref().and_then(|entry| entry.url));
        if let Some(id) = setting("contest").or(url.and_then(judges::contest_at)) {
            return Some(id.to_lowercase());
        }
        // A package of several programs with none in front is how most tools lay out a contest.
        if entry.is_some()
            || (self.binary.is_bin() && super::listing::main_binary(self.package).is_none())
        {
            return Some(self.package.name.to_lowercase());
        }
        self.contest_in_path()
    }

    /// The part of its path that stands where the workspace's `folder` has `{{contest}}`.
    fn contest_in_path(&self) -> Option<String> {
        let pattern = self.workspace.setting("folder").as_str()?.trim_start_matches("./");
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

    /// The id of the contest that answers to `word`: by that id, or by its folder.
    pub fn contest_named(&self, word: &str) -> Option<String> {
        if let Some(id) = self.contests().take(&word.to_lowercase()) {
            return Some(id);
        }
        let folder = Path::new(word).canonicalize().ok()?;
        let mut below = self.problems();
        below.retain(|it| {
            folder_of(it.package).canonicalize().is_ok_and(|own| own.starts_with(&folder))
        });
        common_contest(&below)
    }

    /// That of the folder that the user is in, or else the one that the workspace has recorded.
    pub fn current_contest(&self) -> Current {
        let here = std::env::current_dir().unwrap_or_default();
        let recorded = self.workspace.recorded_contest();
        let owners = self.owners_of(&here);
        if let Some(id) = common_contest(&owners) {
            return Current::Contest(id);
        }

        let folder = match owners[..] {
            [] => self.folder_with_problems(&here),
            [owner] => folder_of(owner.package).parent(),
            [owner, ..] => Some(folder_of(owner.package)),
        };
        let root = self.workspace.root();
        let Some(folder) = folder.filter(|&folder| folder != root && folder.starts_with(root))
        else {
            return recorded.map_or(Current::Unknown, Current::Contest);
        };
        let mut below = self.problems();
        below.retain(|listing| folder_of(listing.package).starts_with(folder));
        match (common_contest(&below), recorded) {
            (Some(id), _) => Current::Contest(id),
            (None, Some(id)) if below.iter().any(|it| it.contest().as_ref() == Some(&id)) => {
                Current::Contest(id)
            }
            (None, _) => Current::Folder(folder.to_owned()),
        }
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
