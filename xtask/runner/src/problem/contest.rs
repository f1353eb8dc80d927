//! Which contest a problem is from, and which one the user is playing.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use xtask_support::{judges, text};

use super::archive_layout;
use super::catalog::Catalog;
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
    /// Whether a letter may mean this problem.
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

        let entry = self.compete_entry();
        let written_url = own.and_then(|own| own.url.get()).or(self.preview.url.get());
        let url = match written_url {
            Some(url) => Some(url.as_str()),
            None => entry.as_ref().and_then(|entry| entry.url),
        };
        if let Some(id) = url.and_then(judges::contest_id) {
            return Some(id);
        }
        // Most tools lay out a contest as one package of several binaries, with no main one.
        let is_one_of_equals = self.binary.is_bin() && main_binary(self.package).is_none();
        if entry.is_some() || is_one_of_equals {
            return Some(self.package.name.to_lowercase());
        }
        self.contest_in_path()
    }

    /// The part of its path that stands where the workspace's `folder` has `{{contest}}`.
    fn contest_in_path(&self) -> Option<String> {
        let pattern = self.workspace.settings.folder.get()?;
        let path = folder_of(self.package).strip_prefix(self.workspace.root()).ok()?;
        contest_by_pattern(pattern, &text::slashed(path))
    }
}

/// For the pattern `contests/{{contest}}/{{name}}` and the path `contests/2102/a`, this is `2102`.
fn contest_by_pattern(pattern: &str, path: &str) -> Option<String> {
    let pattern = pattern.trim_start_matches("./");
    if pattern.trim_end_matches('/').split('/').count() != path.split('/').count() {
        return None;
    }
    let mut contest = None;
    for (expected, part) in pattern.split('/').zip(path.split('/')) {
        if expected == "{{contest}}" && part != UNKNOWN {
            contest = Some(part.to_lowercase());
        } else if !expected.contains("{{") && expected != part {
            return None;
        }
    }
    contest
}

impl Catalog<'_> {
    pub fn contests(&self) -> BTreeSet<String> {
        self.problems().into_iter().filter_map(Listing::contest).collect()
    }

    /// The problems of the contest that has exactly this id.
    pub fn problems_in(&self, id: &str) -> Vec<&Listing<'_>> {
        let mut problems = self.problems();
        problems.retain(|listing| listing.contest().as_deref() == Some(id));
        problems
    }

    /// The id of the contest that answers to `word`: by that id, by its folder, or by the end of an
    /// id that starts with its judge.
    pub fn contest_named(&self, word: &str) -> Option<String> {
        let lowercase = word.to_lowercase();
        if self.contests().contains(&lowercase) {
            return Some(lowercase);
        }

        let mut in_folder = self.problems();
        match Path::new(word).canonicalize() {
            Ok(folder) => in_folder.retain(|listing| lies_in(listing, &folder)),
            Err(_) => {
                in_folder.retain(|listing| listing.contest_in_path().as_ref() == Some(&lowercase));
            }
        }
        if !in_folder.is_empty() {
            return common_contest(&in_folder);
        }

        self.contest_by_short_id(&lowercase)
    }

    /// The one contest whose id is its judge and then `word`, as `qoj-1784` is for `1784`.
    pub(super) fn contest_by_short_id(&self, word: &str) -> Option<String> {
        let ending = format!("-{word}");
        let mut contests = self.contests();
        contests.retain(|id| id.ends_with(&ending));
        if contests.len() != 1 {
            return None;
        }
        // An archived contest keeps its id, so that the word does not come to mean another.
        let archived = archive_layout::archived_packages(&self.workspace.archive());
        if archive_layout::has_contest(&archived, word) {
            return None;
        }
        contests.pop_first()
    }

    /// The problems of the contest that answers to `word`. A folder of problems that have no contest
    /// counts as one too.
    pub fn problems_of_contest(&self, word: &str) -> Option<Vec<&Listing<'_>>> {
        if let Some(id) = self.contest_named(word) {
            return Some(self.problems_in(&id));
        }

        let folder = Path::new(word).canonicalize().ok()?;
        let mut problems = self.problems();
        problems.retain(|listing| lies_in(listing, &folder));
        if problems.is_empty() || problems.iter().any(|listing| listing.contest().is_some()) {
            return None;
        }
        Some(problems)
    }

    /// The contest of the folder that the user is in, or else the one that the workspace has recorded.
    pub fn current_contest(&self) -> Current {
        let here = std::env::current_dir().unwrap_or_default();
        let owners = self.owners_of(&here);
        if let Some(id) = common_contest(&owners) {
            return Current::Contest(id);
        }

        let is_in_a_problem = owners.iter().any(|owner| owner.is_problem());
        let fallback = if is_in_a_problem { Current::NoContest } else { self.recorded_contest() };

        // This is the folder that would hold the other problems of the same contest.
        let folder = match owners[..] {
            [] => self.folder_with_problems(&here),
            [owner] => folder_of(owner.package).parent(),
            [owner, ..] => Some(folder_of(owner.package)),
        };
        let root = self.workspace.root();
        match folder {
            Some(folder) if folder != root && folder.starts_with(root) => {
                self.contest_of_folder(folder, fallback)
            }
            _ => fallback,
        }
    }

    fn recorded_contest(&self) -> Current {
        match self.workspace.recorded_contest() {
            Some(id) if id == UNKNOWN => Current::NoContest,
            Some(id) => Current::Contest(id),
            None => Current::Unknown,
        }
    }

    /// In a folder that mixes contests, such as `crates`, `fallback` picks one of them.
    fn contest_of_folder(&self, folder: &Path, fallback: Current) -> Current {
        let mut problems = self.problems();
        problems.retain(|listing| folder_of(listing.package).starts_with(folder));
        if let Some(id) = common_contest(&problems) {
            return Current::Contest(id);
        }

        let picked_count = problems.iter().filter(|listing| fallback.has(listing)).count();
        if 0 < picked_count && picked_count < problems.len() {
            return fallback;
        }
        Current::Folder(folder.to_owned())
    }

    /// The innermost folder around `path` that has a problem below it, as Cargo spells it.
    fn folder_with_problems(&self, path: &Path) -> Option<&Path> {
        let problems = self.problems().into_iter();
        let folders = problems.flat_map(|problem| folder_of(problem.package).ancestors());
        folders.filter(|folder| is_within(path, folder)).max()
    }
}

/// Whether the listing's package is in `real_folder`, a path whose links are resolved.
fn lies_in(listing: &Listing, real_folder: &Path) -> bool {
    folder_of(listing.package).canonicalize().is_ok_and(|own| own.starts_with(real_folder))
}

/// The contest that all of `listings` are from, if there is one.
fn common_contest(listings: &[&Listing]) -> Option<String> {
    let first = listings.first()?.contest()?;
    let is_common = listings.iter().all(|listing| listing.contest().as_ref() == Some(&first));
    if is_common { Some(first) } else { None }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_has_a_contest_only_if_it_follows_the_pattern() {
        for (path, contest) in [
            ("contests/ABC168/a", Some("abc168")),
            ("contests/other/a", None),
            ("practice/abc168/a", None),
            ("contests/abc168", None),
        ] {
            let found = contest_by_pattern("./contests/{{contest}}/{{name}}/", path);
            assert_eq!(found.as_deref(), contest, "{path}");
        }
    }
}
