//! The errors for a word that names no problem, or several.

use anyhow::anyhow;

use super::catalog::Catalog;
use super::contest::Current;
use super::letter::as_letter;
use super::listing::Listing;
use super::suggestions::{first_few, nearest_names, unambiguous_names};

impl Catalog<'_> {
    pub(super) fn unknown_name_error(
        &self,
        name: &str,
        candidates: Vec<&Listing>,
    ) -> anyhow::Error {
        if as_letter(name).is_none()
            && let Some(problems) = self.problems_of_contest(name)
        {
            let names = first_few(&problems);
            return anyhow!("no problem is named {name:?}; that is a contest, with {names}");
        }
        if let Some(advice) = self.advice_on_archived_contest(name) {
            return anyhow!(advice);
        }
        if let Some(reason) = self.why_id_is_unknown(name) {
            return anyhow!(reason);
        }
        if let Some(advice) = self.advice_on_archived_prefix(name) {
            return anyhow!(advice);
        }
        if candidates.is_empty() {
            return anyhow!("the workspace has no problem yet; see `xtask new`");
        }
        anyhow!("no problem is named {name:?}; {}", nearest_names(name, candidates))
    }

    /// The error for a word that matches only problems outside the `current` contest.
    pub(super) fn elsewhere_error(
        &self,
        word: &str,
        elsewhere: &[&Listing],
        current: &Current,
    ) -> anyhow::Error {
        match current {
            Current::Contest(id) => self.not_in_contest_error(word, id),
            Current::NoContest => anyhow!(
                "no problem outside a contest is {word:?}; in a contest it may be {}\n\
                 give a problem's full name, or say which contest you play with `xtask use CONTEST`",
                unambiguous_names(elsewhere)
            ),
            Current::Folder(_) | Current::Unknown => anyhow!(
                "no problem in this folder is {word:?}; elsewhere it may be {}",
                unambiguous_names(elsewhere)
            ),
        }
    }

    pub(super) fn not_in_contest_error(&self, word: &str, id: &str) -> anyhow::Error {
        let problems = self.problems_in(id);
        if problems.is_empty()
            && let Some(advice) = self.advice_on_archived_contest(id)
        {
            return anyhow!(
                "{word:?} means a problem of the current contest, but {advice}\n\
                 or give a problem's full name, or change the contest with `xtask use CONTEST`"
            );
        }
        let names =
            if problems.is_empty() { "none".to_owned() } else { unambiguous_names(&problems) };
        let note = self.note_on_archived_part(id);
        anyhow!(
            "the current contest, {id}, has no problem {word:?}; it has {names}{note}\n\
             give a problem's full name, or change the contest with `xtask use CONTEST`"
        )
    }
}

pub(super) fn ambiguity_error(
    word: &str,
    matches: &[&Listing],
    current: &Current,
) -> anyhow::Error {
    let names = unambiguous_names(matches);
    let contest_may_decide = !matches!(current, Current::Contest(_))
        && matches.iter().any(|listing| listing.contest().is_some());
    if !contest_may_decide {
        return anyhow!("{word:?} is ambiguous: it may be {names}; give one of those");
    }
    anyhow!(
        "{word:?} is ambiguous: it may be {names}\n\
         give one of those, or say which contest you play with `xtask use CONTEST`"
    )
}
