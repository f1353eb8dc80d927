//! Decides which binaries `xtask bundle` takes.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use xtask_runner::problem::{Catalog, Listing, Problem, is_path};
use xtask_runner::workspace::{Workspace, manifest_around};

use super::options::Options;
use crate::commands::pick;

impl Options {
    /// The manifest around a source file that was named, which may be in any workspace.
    pub fn manifest_of_named_file(&self) -> Option<PathBuf> {
        let word = self.problems.iter().find(|word| is_path(word))?;
        let file = Path::new(word).canonicalize().ok()?;
        manifest_around(&file)
    }

    /// The name that `--bin` or `--example` gives.
    fn target_name(&self) -> Option<&str> {
        self.bin.as_deref().or(self.example.as_deref())
    }
}

/// Loads what the command line names, or else the default.
pub fn problems(workspace: &Workspace, options: &Options) -> Result<Vec<Problem>> {
    let catalog = Catalog::of(workspace);
    let mut listings = named(&catalog, options)?;
    if listings.is_empty() {
        listings = default_listings(&catalog, options);
    }
    ensure!(
        !listings.is_empty(),
        "the workspace has no binary; start a problem with `xtask new NAME`"
    );
    listings.into_iter().map(|listing| load(listing, options)).collect()
}

/// What the command line names, which may be nothing.
pub fn named<'c>(catalog: &'c Catalog, options: &Options) -> Result<Vec<&'c Listing<'c>>> {
    if let Some(name) = options.target_name() {
        return Ok(vec![find_target(catalog, name, options)?]);
    }
    let mut listings = Vec::new();
    for word in &options.problems {
        listings.extend(resolve(catalog, word)?);
    }
    Ok(listings)
}

/// The binary whose source file `word` is, or else the problems that it names.
fn resolve<'c>(catalog: &'c Catalog, word: &str) -> Result<Vec<&'c Listing<'c>>> {
    match catalog.with_source(Path::new(word)) {
        Some(listing) => Ok(vec![listing]),
        None => Ok(pick::announce(catalog.find_all(word)?)),
    }
}

/// The one target that `--bin` or `--example` names.
fn find_target<'c>(catalog: &'c Catalog, name: &str, options: &Options) -> Result<&'c Listing<'c>> {
    let packages = packages_to_search(catalog, name, &options.problems)?;
    let wants_example = options.example.is_some();
    let mut matches = Vec::new();
    for listing in &catalog.listings {
        let is_target = listing.binary.name == name && listing.binary.is_example() == wants_example;
        let is_searched = packages.is_empty() || packages.contains(&listing.package.name.as_str());
        if is_target && is_searched {
            matches.push(listing);
        }
    }

    let flag = if wants_example { "--example" } else { "--bin" };
    let noun = if wants_example { "example" } else { "binary" };
    let count = matches.len();
    ensure!(
        count == 1,
        "{flag} {name:?} must name one {noun}, and names {count}; \
         check the spelling, and name its package too if several have one"
    );
    Ok(matches[0])
}

/// The packages that `words` name or lie in, else that of `--manifest-path` if it has the target.
/// An empty list stands for all packages.
fn packages_to_search<'a>(
    catalog: &'a Catalog,
    target_name: &str,
    words: &'a [String],
) -> Result<Vec<&'a str>> {
    let mut packages = Vec::new();
    for word in words {
        let is_package = catalog.listings.iter().any(|listing| *listing.package.name == *word);
        if is_package {
            packages.push(word.as_str());
        } else {
            for listing in resolve(catalog, word)? {
                packages.push(listing.package.name.as_str());
            }
        }
    }
    if packages.is_empty()
        && let Some(package) = catalog.workspace.named_package()
        && package.targets.iter().any(|target| target.name == target_name)
    {
        packages.push(package.name.as_str());
    }
    Ok(packages)
}

/// The first of these that has a binary: the package of `--manifest-path`, with `--copy` the
/// problem of the current folder, all problems, and all packages.
fn default_listings<'c>(catalog: &'c Catalog, options: &Options) -> Vec<&'c Listing<'c>> {
    if let Some(package) = catalog.workspace.named_package() {
        let listings = catalog.of_package(&package.name);
        if !listings.is_empty() {
            return listings;
        }
    }
    if options.copy
        && let Some(listing) = catalog.here()
    {
        return vec![listing];
    }
    let problems = catalog.problems();
    if !problems.is_empty() {
        return problems;
    }
    let packages = &catalog.workspace.metadata.packages;
    packages.iter().flat_map(|package| catalog.of_package(&package.name)).collect()
}

fn load(listing: &Listing, options: &Options) -> Result<Problem> {
    let mut problem = listing.load()?;
    if let Some(name) = options.target_name() {
        problem.name = name.to_owned();
    }
    problem.table = options.overrides.table(&problem.table)?;
    Ok(problem)
}
