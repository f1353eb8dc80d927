//! Finds a problem by what a contestant in a hurry types: a letter, a prefix, a path, or nothing.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use xtask_support::text;

use super::catalog::{Catalog, list};
use super::contest::Current;
use super::letter::as_letter;
use super::listing::{Listing, is_within};
use crate::workspace::folder_of;

/// How many names an error suggests.
const SUGGESTIONS: usize = 6;

#[derive(Debug)]
pub struct Found<'c> {
    /// The binaries that match. Only a package's name or folder can match more than one.
    pub listings: Vec<&'c Listing<'c>>,
    /// Says which problem was taken, where that is not plain.
    pub remark: Option<String>,
}

impl<'c> Found<'c> {
    /// The one binary that `word` stands for.
    fn meant_by(word: &str, listing: &'c Listing<'c>) -> Self {
        let remark = (!listing.answers_to(word)).then(|| format!("{word} is {}", listing.name()));
        Self { listings: vec![listing], remark }
    }
}

impl Catalog<'_> {
    /// As `find`, for a command that takes a whole contest too.
    pub fn find_all(&self, name: &str) -> Result<Found<'_>> {
        if as_letter(name).is_none()
            && name != "."
            && !matches!(self.find_exactly(name), Ok(Some(_)))
            && let Some(listings) = self.problems_of_contest(name)
        {
            return Ok(Found { listings, remark: None });
        }
        self.find(name)
    }

    /// Finds a problem by its path, letter, full name or alias, or else by a unique prefix.
    pub fn find(&self, name: &str) -> Result<Found<'_>> {
        if let Some(found) = self.find_exactly(name)? {
            return Ok(found);
        } else if let Some(example) = self.listings.iter().find(|it| it.answers_to(name)) {
            return Ok(Found::meant_by(name, example));
        }
        let binaries = self.candidates();
        ensure!(!binaries.is_empty(), "the workspace has no problem yet; see `xtask new`");
        // Where problems have letters, a letter is never short for a name.
        let is_letter =
            as_letter(name).is_some() && binaries.iter().any(|it| it.letter().is_some());
        let prefix = name.to_lowercase();
        let mut listings = binaries.clone();
        listings.retain(|it| it.names.iter().any(|own| own.to_lowercase().starts_with(&prefix)));
        if name.len() == 2 && name.chars().all(char::is_alphabetic) {
            // It may be a letter of two characters, such as AA.
            let current = self.current_contest();
            listings.retain(|listing| current.has(listing) || listing.contest().is_none());
        }
        prefer_problems(&mut listings);
        match listings[..] {
            _ if listings.is_empty() || is_letter || name.is_empty() => {
                bail!("no problem is named {name:?}; {}", self.advice_on(name, binaries))
            }
            [listing] => Ok(Found::meant_by(name, listing)),
            _ => bail!("{name:?} is ambiguous: it may be {}", first_few(listings)),
        }
    }

    /// What to try in place of a name that matches nothing.
    fn advice_on(&self, name: &str, mut listings: Vec<&Listing>) -> String {
        if as_letter(name).is_none()
            && let Some(problems) = self.problems_of_contest(name)
        {
            return format!("that is a contest, with {}", first_few(problems));
        }
        listings.retain(|listing| is_near(listing.name(), name));
        listings.sort_by_key(|listing| strsim::osa_distance(listing.name(), name));
        match listings.len() {
            0 => "`xtask list` shows those that there are".to_owned(),
            1 => format!("the nearest is {}", first_few(listings)),
            _ => format!("the nearest are {}", first_few(listings)),
        }
    }

    /// Like `find`, but never by a prefix.
    pub fn find_exactly(&self, name: &str) -> Result<Option<Found<'_>>> {
        if Path::new(name) == Path::new(".") {
            let owners = self.owners_of(&std::env::current_dir()?);
            ensure!(
                !owners.is_empty(),
                "`.` names no problem, since this folder is not a problem's"
            );
            let listings = self.here().map_or(owners, |listing| vec![listing]);
            return Ok(Some(Found { listings, remark: None }));
        }
        if is_path(name) {
            let listings = vec![self.owner_of_path(Path::new(name))?];
            return Ok(Some(Found { listings, remark: None }));
        }
        if as_letter(name).is_some() {
            let found = self.find_in_current_contest(name)?;
            return Ok(found.or_else(|| self.find_by_full_name(name)));
        }
        match self.find_by_full_name(name) {
            Some(found) => Ok(Some(found)),
            None => self.find_in_current_contest(name),
        }
    }

    /// Like `find_exactly`, for a word that may as well be a new name. A letter that no problem of
    /// any contest has is then no error.
    pub fn find_unless_new(&self, word: &str) -> Result<Option<Found<'_>>> {
        if let Some(letter) = as_letter(word) {
            let has_letter = |listing: &&Listing| listing.letter().as_ref() == Some(&letter);
            if !self.candidates().iter().any(has_letter) && self.versions_of(&letter).is_empty() {
                return Ok(self.find_by_full_name(word));
            }
        }
        self.find_exactly(word)
    }

    fn candidates(&self) -> Vec<&Listing<'_>> {
        self.listings.iter().filter(|it| it.binary.is_bin() || it.is_problem()).collect()
    }

    fn find_by_full_name(&self, name: &str) -> Option<Found<'_>> {
        let Some(listing) = self.candidates().into_iter().find(|it| it.answers_to(name)) else {
            let listings = self.of_package(name);
            return (!listings.is_empty()).then_some(Found { listings, remark: None });
        };
        let mut others = self.problems();
        others.retain(|other| *other.package.name == *name && other.binary != listing.binary);
        let remark = (!others.is_empty()).then(|| {
            format!("{name} is one problem; its package also has {}", list(&others, ", "))
        });
        Some(Found { listings: vec![listing], remark })
    }

    /// Finds a problem by a word that many contests may have: a letter, an alias or a binary's name.
    fn find_in_current_contest(&self, word: &str) -> Result<Option<Found<'_>>> {
        let letter = word.to_lowercase();
        let mut everywhere = self.candidates();
        everywhere.retain(|it| {
            it.answers_to(word) || it.binary.name == word || it.letter().as_ref() == Some(&letter)
        });
        prefer_problems(&mut everywhere);

        let current = self.current_contest();
        let mut listings = everywhere.clone();
        listings.retain(|listing| current.has(listing));
        if listings.is_empty() {
            // A problem of no contest may well have one letter as its whole name.
            listings.extend(
                everywhere.iter().filter(|it| it.answers_to(word) && it.contest().is_none()),
            );
        }
        if let [only] = listings[..]
            && !only.answers_to(word)
            && !matches!(current, Current::Contest(_))
        {
            // C1 and C2 may be today's problems, and C last week's.
            listings.extend(self.versions_of(&letter).into_iter().filter(|it| current.has(it)));
        }

        match (&listings[..], &current) {
            (&[listing], _) => Ok(Some(Found::meant_by(word, listing))),
            ([], Current::Contest(id)) if as_letter(word).is_some() || !everywhere.is_empty() => {
                if everywhere.is_empty() && !self.of_package(word).is_empty() {
                    return Ok(None);
                }
                let mut own = self.problems();
                own.retain(|listing| current.has(listing));
                let has = if own.is_empty() { "none".to_owned() } else { sure_names(&own) };
                bail!(
                    "the current contest, {id}, has no problem {word:?}; it has {has}\n\
                     give a problem's full name, or change the contest with `xtask use CONTEST`"
                )
            }
            ([], _) if everywhere.is_empty() => Ok(None),
            ([], Current::NoContest) => bail!(
                "no problem outside a contest is {word:?}; in a contest it may be {}\n\
                 give a problem's full name, or say which contest you play with `xtask use CONTEST`",
                sure_names(&everywhere)
            ),
            ([], _) => bail!(
                "no problem in this folder is {word:?}; elsewhere it may be {}",
                sure_names(&everywhere)
            ),
            (_, Current::Contest(_)) => {
                bail!("{word:?} is ambiguous: it may be {}", sure_names(&listings))
            }
            _ => bail!(
                "{word:?} is ambiguous: it may be {}\n\
                 give one of those, or say which contest you play with `xtask use CONTEST`",
                sure_names(&listings)
            ),
        }
    }

    /// The problems such as C1 and C2, for the letter C.
    fn versions_of(&self, letter: &str) -> Vec<&Listing<'_>> {
        let is_version =
            |own: String| own.strip_prefix(letter).is_some_and(|rest| rest.parse::<u8>().is_ok());
        let mut versions = self.problems();
        versions.retain(|listing| listing.letter().is_some_and(is_version));
        versions
    }

    /// The binary or example whose main file this is.
    pub fn with_source(&self, path: &Path) -> Option<&Listing<'_>> {
        let real = path.canonicalize().ok()?;
        self.listings
            .iter()
            .find(|listing| listing.binary.src_path.canonicalize().is_ok_and(|own| own == real))
    }

    /// The problems whose folder is the current one, unless that is the workspace's root.
    pub fn problems_here(&self) -> Vec<&Listing<'_>> {
        let here = std::env::current_dir().unwrap_or_default();
        if self
            .workspace
            .root()
            .canonicalize()
            .is_ok_and(|root| here.canonicalize().is_ok_and(|real| real == root))
        {
            return Vec::new();
        }
        let mut owners = self.owners_of(&here);
        owners.retain(|owner| owner.is_problem());
        owners
    }

    fn owner_of_path(&self, path: &Path) -> Result<&Listing<'_>> {
        let shown = path.display();
        let real = path.canonicalize().with_context(|| format!("cannot find {shown}"))?;
        let owners = self.owners_of(&real);
        // A helper is a program of its own, but it stands for its problem.
        if let Some(listing) = self.with_source(&real)
            && (listing.is_problem()
                || listing.binary.is_bin()
                || !matches!(owners[..], [owner] if owner.is_problem()))
        {
            return Ok(listing);
        }
        match owners[..] {
            [] => bail!("{shown} belongs to no binary or example of the workspace"),
            [owner] => Ok(owner),
            ref owners => bail!("{shown} may belong to {}; name one", list(owners, ", ")),
        }
    }

    /// The folder of the innermost package that holds `path`.
    pub fn package_around(&self, path: &Path) -> Option<&Path> {
        let folders = self.listings.iter().map(|it| folder_of(it.package));
        folders.filter(|folder| is_within(path, folder)).max()
    }

    /// The binaries that a file or folder belongs to: as their code, a helper or a case.
    pub fn owners_of(&self, path: &Path) -> Vec<&Listing<'_>> {
        let package = self.package_around(path);
        let is_helper = |it: &Listing| {
            let examples = folder_of(it.package).join("examples");
            let name = path.strip_prefix(examples).ok().and_then(|it| it.iter().next()?.to_str());
            let stem = name.and_then(|it| Some(it.rsplit_once('-')?.0));
            stem.is_some_and(|stem| it.helper_prefixes().iter().any(|it| it == stem))
                && it.is_problem()
        };
        let has_as_case =
            |it: &Listing| it.case_folders().iter().any(|folder| is_within(path, folder));
        // The first test that any binary passes decides. A main binary's cases come after the
        // others', because its oj folder `test/` contains their `test/<binary>/`.
        let tests: [&dyn Fn(&&Listing) -> bool; 6] = [
            &|it| is_helper(it),
            &|it| is_within(path, it.binary.src_path.as_std_path()),
            &|it| has_as_case(it) && !it.is_main(),
            &|it| has_as_case(it) || it.own_folder().is_some_and(|folder| is_within(path, folder)),
            &|it| Some(folder_of(it.package)) == package && it.is_problem(),
            &|it| Some(folder_of(it.package)) == package && it.binary.is_bin(),
        ];
        let mut owners =
            tests.into_iter().map(|test| self.listings.iter().filter(test).collect::<Vec<_>>());
        owners.find(|it| !it.is_empty()).unwrap_or_default()
    }

    /// The problem whose folder is the current one.
    pub fn here(&self) -> Option<&Listing<'_>> {
        let owners = self.owners_of(&std::env::current_dir().ok()?);
        owners.iter().copied().find(|it| it.is_main() || owners.len() == 1)
    }
}

/// Whether `typed` is a part of `name`, or a slip or two away from it or from its title.
fn is_near(name: &str, typed: &str) -> bool {
    let typed = typed.to_lowercase().replace('_', "-");
    let name = name.to_lowercase().replace('_', "-");
    let length = typed.chars().count();
    if length < 3 {
        return false;
    }
    let title = name.split_once('-').map_or(name.as_str(), |(_, title)| title);
    let most_slips = if length < 8 { 1 } else { 2 };
    name.contains(&typed)
        || [&name, title].iter().any(|own| strsim::osa_distance(own, &typed) <= most_slips)
}

fn first_few(mut listings: Vec<&Listing>) -> String {
    let more = if listings.len() > SUGGESTIONS { ", …" } else { "" };
    listings.truncate(SUGGESTIONS);
    list(&listings, ", ") + more
}

impl Listing<'_> {
    /// A word that means this binary whichever contest is current: a name that is no letter, or else
    /// the path of its source.
    pub fn sure_name(&self) -> String {
        match self.names.iter().find(|name| as_letter(name).is_none()) {
            Some(name) => name.clone(),
            None => text::short(self.binary.src_path.as_std_path()),
        }
    }
}

fn sure_names(listings: &[&Listing]) -> String {
    Vec::from_iter(listings.iter().map(|listing| listing.sure_name())).join(", ")
}

/// Leaves out the mere tools, if there is a problem.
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
