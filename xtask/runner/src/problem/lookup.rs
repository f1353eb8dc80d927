//! Finds a problem by what a contestant in a hurry types: a letter, a prefix, a path, or nothing.

use std::path::Path;

use anyhow::{Result, bail, ensure};

use super::catalog::{Catalog, list};
use super::contest::Current;
use super::letter::as_letter;
use super::listing::Listing;
use super::lookup_errors::ambiguity_error;
use super::suggestions::first_few;

#[derive(Debug)]
pub struct Found<'c> {
    /// The binaries that match. Only a package's name or folder can match more than one.
    pub listings: Vec<&'c Listing<'c>>,
    /// Says which problem was taken, where that is not obvious.
    pub remark: Option<String>,
}

impl<'c> Found<'c> {
    fn without_remark(listings: Vec<&'c Listing<'c>>) -> Self {
        Self { listings, remark: None }
    }

    /// The one binary that `word` stands for, with a remark unless `word` is its full name.
    fn meant_by(word: &str, listing: &'c Listing<'c>) -> Self {
        let mut found = Self::without_remark(vec![listing]);
        if !listing.answers_to(word) {
            found.remark = Some(format!("{word} is {}", listing.name()));
        }
        found
    }
}

impl Catalog<'_> {
    /// Like `find`, for a command that takes a whole contest too.
    pub fn find_all(&self, name: &str) -> Result<Found<'_>> {
        let may_be_contest = as_letter(name).is_none()
            && name != "."
            && !matches!(self.find_exactly(name), Ok(Some(_)));
        if may_be_contest && let Some(problems) = self.problems_of_contest(name) {
            return Ok(Found::without_remark(problems));
        }
        self.find(name)
    }

    /// Finds a problem by its path, letter, full name or alias, or else by its id or a unique prefix.
    pub fn find(&self, name: &str) -> Result<Found<'_>> {
        if let Some(found) = self.find_exactly(name)? {
            return Ok(found);
        }
        // An example that is not a problem is found only by its full name.
        if let Some(example) = self.listings.iter().find(|listing| listing.answers_to(name)) {
            return Ok(Found::meant_by(name, example));
        }

        let candidates = self.candidates();
        let mut matches = self.matches_by_prefix(name, &candidates);
        // What is archived keeps its name, so that the word does not come to mean another problem.
        if !matches.is_empty()
            && let Some(advice) = self.advice_on_archived_name(name)
        {
            bail!(advice);
        }
        for listing in self.problems_with_id(name) {
            if !matches.iter().any(|other| other.binary == listing.binary) {
                matches.push(listing);
            }
        }
        match matches[..] {
            [] => Err(self.unknown_name_error(name, candidates)),
            [listing] => Ok(Found::meant_by(name, listing)),
            _ => bail!("{name:?} is ambiguous: it may be {}", first_few(&matches)),
        }
    }

    /// Those of `candidates` that `word` may be short for.
    fn matches_by_prefix<'c>(
        &self,
        word: &str,
        candidates: &[&'c Listing<'c>],
    ) -> Vec<&'c Listing<'c>> {
        // Where problems have letters, a letter is never short for a name.
        let is_letter = as_letter(word).is_some()
            && candidates.iter().any(|listing| listing.letter().is_some());
        if is_letter || word.is_empty() {
            return Vec::new();
        }

        let prefix = word.to_lowercase();
        let has_prefix = |name: &String| name.to_lowercase().starts_with(&prefix);
        let mut matches = candidates.to_vec();
        matches.retain(|listing| listing.names.iter().any(has_prefix));

        // The word may be a letter of two characters, such as AA, which is not for other contests.
        if word.len() == 2 && word.chars().all(char::is_alphabetic) {
            let current = self.current_contest();
            matches.retain(|listing| current.has(listing) || listing.contest().is_none());
        }
        prefer_problems(&mut matches);
        matches
    }

    /// Like `find`, but never by a prefix, or by an id with no slash.
    pub fn find_exactly(&self, name: &str) -> Result<Option<Found<'_>>> {
        if Path::new(name) == Path::new(".") {
            return Ok(Some(self.find_by_current_folder()?));
        }
        if is_path(name) {
            return self.find_by_path(name).map(Some);
        }

        // A letter is first looked for in the current contest, and any other word among full names.
        if as_letter(name).is_some() {
            let found = self.find_in_current_contest(name)?;
            return Ok(found.or_else(|| self.find_by_full_name(name)));
        }
        match self.find_by_full_name(name) {
            Some(found) => Ok(Some(found)),
            None => self.find_in_current_contest(name),
        }
    }

    /// A word such as `2102/b` is a path if that exists, and else a contest and a letter.
    fn find_by_path(&self, word: &str) -> Result<Found<'_>> {
        let path = Path::new(word);
        if !path.exists() {
            if let Some(found) = self.find_by_id(word)? {
                return Ok(found);
            }
            if let Some(reason) = self.why_id_is_unknown(word) {
                bail!(reason);
            }
        }
        Ok(Found::without_remark(vec![self.owner_of_path(path)?]))
    }

    fn find_by_id(&self, word: &str) -> Result<Option<Found<'_>>> {
        match self.problems_with_id(word)[..] {
            [] => Ok(None),
            [listing] => Ok(Some(Found::meant_by(word, listing))),
            ref several => bail!("{word:?} is ambiguous: it may be {}", first_few(several)),
        }
    }

    /// Like `find`, but never by a prefix, for a word that may as well be a new name.
    /// A letter that no problem of any contest has is then no error.
    pub fn find_unless_new(&self, word: &str) -> Result<Option<Found<'_>>> {
        if let Some(letter) = as_letter(word) {
            let is_taken = self.candidates().iter().any(|listing| listing.has_letter(&letter));
            if !is_taken && self.versions_of(&letter).is_empty() {
                return Ok(self.find_by_full_name(word));
            }
        }
        match self.find_exactly(word)? {
            Some(found) => Ok(Some(found)),
            None => self.find_by_id(word),
        }
    }

    /// Every binary, and the examples that are problems.
    fn candidates(&self) -> Vec<&Listing<'_>> {
        let listings = self.listings.iter();
        listings.filter(|listing| listing.binary.is_bin() || listing.is_problem()).collect()
    }

    fn find_by_current_folder(&self) -> Result<Found<'_>> {
        let owners = self.owners_of(&std::env::current_dir()?);
        ensure!(
            !owners.is_empty(),
            "`.` names no problem, since this folder is not a problem's; give a problem's name"
        );
        match self.here() {
            Some(listing) => Ok(Found::without_remark(vec![listing])),
            None => Ok(Found::without_remark(owners)),
        }
    }

    /// Finds a binary by one of its names, or else the binaries of the package `name`.
    fn find_by_full_name(&self, name: &str) -> Option<Found<'_>> {
        let named = self.candidates().into_iter().find(|listing| listing.answers_to(name));
        let Some(listing) = named else {
            let listings = self.of_package(name);
            if listings.is_empty() {
                return None;
            }
            return Some(Found::without_remark(listings));
        };

        let mut found = Found::without_remark(vec![listing]);
        let mut others = self.problems();
        others.retain(|other| *other.package.name == *name && other.binary != listing.binary);
        if !others.is_empty() {
            let others = list(&others, ", ");
            found.remark = Some(format!("{name} is one problem; its package also has {others}"));
        }
        Some(found)
    }

    /// Finds a problem by a word that many contests may have: a letter, an alias or a binary's name.
    fn find_in_current_contest(&self, word: &str) -> Result<Option<Found<'_>>> {
        let in_any_contest = self.matches_in_any_contest(word);
        let current = self.current_contest();
        let matches = self.narrow_to_contest(word, &in_any_contest, &current);
        if let [listing] = matches[..] {
            return Ok(Some(Found::meant_by(word, listing)));
        }
        if !matches.is_empty() {
            return Err(ambiguity_error(word, &matches, &current));
        }

        if !in_any_contest.is_empty() {
            return Err(self.elsewhere_error(word, &in_any_contest, &current));
        }
        // A letter that the contest lacks is an error, unless it is the name of a package.
        if let Current::Contest(id) = &current
            && as_letter(word).is_some()
            && self.of_package(word).is_empty()
        {
            return Err(self.not_in_contest_error(word, id));
        }
        Ok(None)
    }

    fn matches_in_any_contest(&self, word: &str) -> Vec<&Listing<'_>> {
        let letter = word.to_lowercase();
        let mut matches = self.candidates();
        matches.retain(|listing| {
            listing.answers_to(word) || listing.binary.name == word || listing.has_letter(&letter)
        });
        prefer_problems(&mut matches);
        matches
    }

    /// The problems that `word` may mean while the user plays the `current` contest.
    fn narrow_to_contest<'c>(
        &'c self,
        word: &str,
        in_any_contest: &[&'c Listing<'c>],
        current: &Current,
    ) -> Vec<&'c Listing<'c>> {
        let mut matches = in_any_contest.to_vec();
        matches.retain(|listing| current.has(listing));
        if matches.is_empty() {
            // A problem of no contest may well have one letter as its whole name.
            matches = in_any_contest.to_vec();
            matches.retain(|listing| listing.answers_to(word) && listing.contest().is_none());
        }

        if let [only] = matches[..]
            && !only.answers_to(word)
            && !matches!(current, Current::Contest(_))
        {
            // C1 and C2 may be today's problems and C last week's, so the word is ambiguous.
            let mut versions = self.versions_of(&word.to_lowercase());
            versions.retain(|listing| current.has(listing));
            matches.extend(versions);
        }
        matches
    }

    /// The problems such as C1 and C2, for the letter C.
    fn versions_of(&self, letter: &str) -> Vec<&Listing<'_>> {
        let mut versions = self.problems();
        versions.retain(|listing| listing.letter().is_some_and(|own| is_version_of(&own, letter)));
        versions
    }
}

fn is_version_of(version: &str, letter: &str) -> bool {
    version.strip_prefix(letter).is_some_and(|number| number.parse::<u8>().is_ok())
}

/// Leaves out the binaries that are mere tools, unless none is a problem.
fn prefer_problems(listings: &mut Vec<&Listing>) {
    if listings.iter().any(|listing| listing.is_problem()) {
        listings.retain(|listing| listing.is_problem());
    }
}

/// Whether a word can only be a path, since no name has a slash or an extension.
pub fn is_path(word: &str) -> bool {
    word.ends_with(".rs")
        || word.contains(['/', '\\'])
        || (word.contains('.') && Path::new(word).is_file())
}
