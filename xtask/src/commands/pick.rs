//! Picks the problems that a command line names, and prints the full name for an abbreviated one.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use console::style;
use xtask_runner::problem::{Case, Catalog, Found, Listing, Problem, Source, is_path, list};
use xtask_support::text;

use super::guard;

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
    let found = names.iter().map(|name| catalog.find_all(name).map(announce));
    Ok(found.collect::<Result<Vec<_>>>()?.concat())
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

/// A case by its name, its number or its file. `None` stands for standard input.
pub fn case(problem: &Problem, name: &str) -> Result<Option<Case>> {
    if name == "-" {
        return Ok(None);
    } else if Path::new(name).exists() && !Path::new(name).is_dir() {
        return Ok(Some(Case::of_file(Path::new(name))));
    }
    let (cases, name) = (problem.suite()?.cases, name.strip_suffix(".in").unwrap_or(name));
    let has_number = |case: &Case| {
        let digits = &case.name[case.name.trim_end_matches(|it: char| it.is_ascii_digit()).len()..];
        !matches!(case.source, Source::Generated(_))
            && digits.parse::<u64>().is_ok_and(|it| name.parse() == Ok(it))
    };
    // The first of these that any case meets decides.
    let tests: [&dyn Fn(&&Case) -> bool; 4] = [
        &|case| case.name == name,
        &|case| has_number(case) && case.name.starts_with("sample"),
        &|case| has_number(case) || case.name.ends_with(&format!("/{name}")),
        &|case| case.name.starts_with(name),
    ];
    let names = |cases: &[&Case]| {
        text::clip(&cases.iter().map(|it| &*it.name).collect::<Vec<_>>().join(", "), 200)
    };
    let mut found = tests.into_iter().map(|test| cases.iter().filter(test).collect::<Vec<_>>());
    match found.find(|it| !it.is_empty()).as_deref() {
        Some(&[case]) => Ok(Some(case.clone())),
        Some(several) => bail!("{name:?} is ambiguous: it may be {}", names(several)),
        None if cases.is_empty() => {
            bail!("{name:?} is not a file, and {} has no cases", problem.name)
        }
        None => bail!(
            "{name:?} is neither a file nor a case of {}, which has: {}",
            problem.name,
            names(&Vec::from_iter(&cases))
        ),
    }
}

/// Whether the case's name contains `pattern`, or matches it as a glob.
pub fn case_matches(pattern: &str, case: &Case) -> bool {
    match glob::Pattern::new(pattern) {
        Ok(glob) if pattern.contains(['*', '?']) => {
            glob.matches(&case.name) || case.name.rsplit('/').take(1).any(|last| glob.matches(last))
        }
        _ => case.name.contains(pattern),
    }
}
