//! Picks the problems that a command line names, and prints the full name for an abbreviated one.

use std::path::Path;
use std::{env, ptr};

use anyhow::{Context, Result, bail, ensure};
use console::style;
use xtask_runner::guard;
use xtask_runner::problem::{Catalog, Found, Listing, Problem, is_path, list};

/// The environment variable by which `--watch` gives a run the unambiguous names of its problems,
/// one a line. A letter would not do, since it can come to mean another problem during the watch.
pub const WATCHED_VARIABLE: &str = "XTASK_WATCHED";

/// The names that a watch has chosen for this run, or else those on the command line.
pub fn watched_or(typed_names: Vec<String>) -> Vec<String> {
    match env::var(WATCHED_VARIABLE) {
        Ok(names) => names.lines().map(str::to_owned).collect(),
        Err(_) => typed_names,
    }
}

/// Prints any remark on how a name was understood, and returns what was found.
pub fn announce(found: Found<'_>) -> Vec<&Listing<'_>> {
    if let Some(remark) = &found.remark {
        errln!("{}", style(remark).for_stderr().dim());
    }
    found.listings
}

/// All that `names` stand for, in order and without repeats.
pub fn named<'c>(catalog: &'c Catalog, names: &[String]) -> Result<Vec<&'c Listing<'c>>> {
    let mut listings: Vec<&Listing> = Vec::new();
    for name in names {
        for listing in announce(catalog.find_all(name)?) {
            let is_repeat = listings.iter().any(|earlier| ptr::eq(*earlier, listing));
            if !is_repeat {
                listings.push(listing);
            }
        }
    }
    Ok(listings)
}

/// The problem of the current folder, unless `word` is the full name of a problem.
///
/// In a problem's folder, `xtask run sample-1` thus takes its one argument for a case.
pub fn here_unless_named<'c>(catalog: &'c Catalog, word: &str) -> Option<&'c Listing<'c>> {
    let here = catalog.here()?;
    // A case's name may have a folder in it, and any file but code may be an input.
    let may_be_case = is_path(word) && !guard::is_code(Path::new(word));
    let names_problem = !may_be_case && matches!(catalog.find_exactly(word), Ok(Some(_)));
    if names_problem { None } else { Some(here) }
}

/// Loads the named problems, or all of them if there are no names.
pub fn problems(catalog: &Catalog, names: &[String]) -> Result<Vec<Problem>> {
    let listings = if names.is_empty() { catalog.problems() } else { named(catalog, names)? };
    ensure!(
        !listings.is_empty(),
        "there is no problem yet, since no binary has a judge table or test cases; \
         start one with `xtask new NAME` or `xtask new --listen`"
    );
    listings.into_iter().map(Listing::load).collect()
}

/// Loads the problem that `one_listing` picks.
pub fn one(catalog: &Catalog, name: Option<&str>) -> Result<Problem> {
    one_listing(catalog, name)?.load()
}

/// The named problem, else that of the current folder, else the only one.
pub fn one_listing<'c>(catalog: &'c Catalog, name: Option<&str>) -> Result<&'c Listing<'c>> {
    let listings = match (name, catalog.here()) {
        (Some(name), _) => announce(catalog.find(name)?),
        (None, Some(listing)) => vec![listing],
        (None, None) => catalog.problems(),
    };
    if listings.len() > 1 {
        bail!(
            "name a problem, or run this in its folder; the choices are {}",
            list(&listings, ", ")
        );
    }
    listings.first().copied().context("the workspace has no problem yet; see `xtask new`")
}
