//! What an error says when the problem or the contest that was named is in the archive.

use std::path::PathBuf;

use xtask_support::text;

use super::archive_layout;
use super::catalog::Catalog;
use super::letter::as_letter;

/// How many characters of an error may go to the names of archived problems.
const MAX_NAMES_LENGTH: usize = 400;

impl Catalog<'_> {
    /// Says how to get back the contest that `word` names, if that is archived.
    pub fn advice_on_archived_contest(&self, word: &str) -> Option<String> {
        if self.has_archived_part(word) { Some(advice_to_restore(word)) } else { None }
    }

    /// A further line for an error that lists a contest's problems. It is empty unless others are
    /// archived.
    pub(super) fn note_on_archived_part(&self, contest: &str) -> String {
        if !self.has_archived_part(contest) {
            return String::new();
        }
        format!("\nothers are archived; `xtask archive --restore {contest}` brings them back")
    }

    /// Says how to get back the archived problem or contest that has exactly this name.
    pub(super) fn advice_on_archived_name(&self, word: &str) -> Option<String> {
        let word = word.to_lowercase();
        let packages = archive_layout::archived_packages(&self.workspace.archive());
        if archive_layout::has_contest(&packages, &word) {
            return Some(advice_to_restore(&word));
        }
        self.advice_on_archived_problems(&packages, |name| name == word)
    }

    /// Says how to get back the archived problems whose names start with `word`.
    pub(super) fn advice_on_archived_prefix(&self, word: &str) -> Option<String> {
        // A letter is the start of too many names to mean one of them.
        if word.is_empty() || as_letter(word).is_some() {
            return None;
        }
        let prefix = word.to_lowercase();
        let packages = archive_layout::archived_packages(&self.workspace.archive());
        self.advice_on_archived_problems(&packages, |name| name.starts_with(&prefix))
    }

    /// `is_wanted` gets each name in lower case.
    fn advice_on_archived_problems(
        &self,
        packages: &[PathBuf],
        is_wanted: impl Fn(&str) -> bool,
    ) -> Option<String> {
        let archive = self.workspace.archive();
        let mut paths = Vec::new();
        for package in packages {
            let names = archive_layout::problem_names(package);
            if names.iter().any(|name| is_wanted(&name.to_lowercase())) {
                paths.push(archive_layout::short_path(&archive, package));
            }
        }
        match &paths[..] {
            [] => None,
            [path] => Some(advice_to_restore(path)),
            _ => Some(format!(
                "{} are archived; name one of them after `xtask archive --restore`",
                text::clip(&paths.join(", "), MAX_NAMES_LENGTH)
            )),
        }
    }

    fn has_archived_part(&self, contest: &str) -> bool {
        let archive = self.workspace.archive();
        let packages = archive_layout::archived_packages(&archive);
        packages.iter().any(|package| archive_layout::is_of_contest(&archive, package, contest))
    }
}

fn advice_to_restore(name: &str) -> String {
    format!("{name} is archived; `xtask archive --restore {name}` brings it back")
}
