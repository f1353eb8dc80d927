//! Picks the problems that a command line names, and prints the full name for an abbreviated one.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use console::style;
use xtask_runner::guard;
use xtask_runner::problem::{Catalog, Found, Listing, Problem, is_path, list};

/// The environment variable by which `--watch` gives a run the sure names of its problems, one a
/// line. A letter would not do, since it can come to mean another problem while the watch lasts.
pub const WATCHED: &str = "XTASK_WATCHED";

/// The names that a watch has chosen, or else those on the command line.
pub fn watched_or(typed: Vec<String>) -> Vec<String> {
    std::env::var(WATCHED).map_or(typed, |names| names.lines().map(str::to_owned).collect())
}

pub fn announce(found: Found<'_>) -> Vec<&Listing<'_>> {
    found.remark.iter().for_each(|it| errln!("{}", style(it).for_stderr().dim()));
    found.listings
}

pub fn named<'c>(catalog: &'c Catalog, names: &[String]) -> Result<Vec<&'c Listing<'c>>> {
    let mut listings: Vec<&Listing> = Vec::new();
    for name in names {
        for listing in announce(catalog.find_all(name)?) {
            if !listings.iter().any(|earlier| std::ptr::eq(*earlier, listing)) {
                listings.push(listing);
            }
        }
    }
    Ok(listings)
}

/// The problem whose folder this is, if `word` names none in full. A lone word is then about a case.
pub fn here_unless_named<'c>(catalog: &'c Catalog, word: &str) -> Option<&'c Listing<'c>> {
    let here = catalog.here()?;
    // A case's name may have a folder in it, and any file but code may be an input.
    let may_be_case = is_path(word) && !guard::is_code(Path::new(word));
    let names_problem = !may_be_case && matches!(catalog.find_exactly(word), Ok(Some(_)));
    (!names_problem).then_some(here)
}

/// The named problems, or all of them.
pub fn problems(catalog: &Catalog, names: &[String]) -> Result<Vec<Problem>> {
    let listings = if names.is_empty() { catalog.problems() } else { named(catalog, names)? };
    ensure!(!listings.is_empty(), "no binary has a judge table or fixtures; see `xtask new`");
    listings.into_iter().map(Listing::load).collect()
}

/// The named problem, else the one whose folder this is, else the only one.
pub fn one(catalog: &Catalog, name: Option<&str>) -> Result<Problem> {
    one_listing(catalog, name)?.load()
}

pub fn one_listing<'c>(catalog: &'c Catalog, name: Option<&str>) -> Result<&'c Listing<'c>> {
    let listings = match (name, catalog.here()) {
        (Some(name), _) => announce(catalog.find(name)?),
        (None, Some(listing)) => vec![listing],
        (None, None) => catalog.problems(),
    };
    if listings.len() > 1 {
        bail!("name a problem: {}", list(&listings, ", "));
    }
    listings.first().copied().context("the workspace has no problem yet; see `xtask new`")
}
