//! Which binaries `xtask bundle` takes.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use xtask_runner::problem::{Catalog, Listing, Problem, is_path};
use xtask_runner::workspace::{Workspace, manifest_around};

use super::options::Options;
use crate::commands::pick;

impl Options {
    /// The manifest around a source file that was named, which may be in any workspace.
    pub fn manifest(&self) -> Option<PathBuf> {
        manifest_around(
            &Path::new(self.problems.iter().find(|word| is_path(word))?).canonicalize().ok()?,
        )
    }
}

/// What the command line names.
pub fn named<'c>(catalog: &'c Catalog, options: &Options) -> Result<Vec<&'c Listing<'c>>> {
    let target = options.bin.as_ref().or(options.example.as_ref());
    let (mut listings, mut packages) = (Vec::new(), Vec::new());
    for word in &options.problems {
        if target.is_some() && catalog.listings.iter().any(|it| *it.package.name == *word) {
            packages.push(word.as_str());
        } else if let Some(listing) = catalog.with_source(Path::new(word)) {
            listings.push(listing);
        } else {
            listings.extend(pick::announce(catalog.find_all(word)?));
        }
    }
    let Some(name) = target else { return Ok(listings) };
    packages.extend(listings.iter().map(|it| it.package.name.as_str()));
    if packages.is_empty() {
        let has_it =
            |package: &&cargo_metadata::Package| package.targets.iter().any(|it| it.name == *name);
        packages
            .extend(catalog.workspace.named_package().filter(has_it).map(|it| it.name.as_str()));
    }
    let is_it = |it: &&Listing| {
        it.binary.name == *name
            && it.binary.is_example() == options.example.is_some()
            && (packages.is_empty() || packages.contains(&it.package.name.as_str()))
    };
    let listings: Vec<&Listing> = catalog.listings.iter().filter(is_it).collect();
    let (flag, noun) =
        if options.example.is_some() { ("--example", "example") } else { ("--bin", "binary") };
    ensure!(
        listings.len() == 1,
        "{flag} {name:?} must name one {noun}, and names {}",
        listings.len()
    );
    Ok(listings)
}

pub fn problems(workspace: &Workspace, options: &Options) -> Result<Vec<Problem>> {
    let catalog = Catalog::of(workspace);
    let packages = workspace.metadata.packages.iter();
    let defaults: [&dyn Fn() -> _; 4] = [
        &|| workspace.named_package().map(|it| catalog.of_package(&it.name)).unwrap_or_default(),
        &|| Vec::from_iter(catalog.here().filter(|_| options.copy)),
        &|| catalog.problems(),
        &|| packages.clone().flat_map(|it| catalog.of_package(&it.name)).collect(),
    ];
    let mut choices = [named(&catalog, options)?].into_iter().chain(defaults.iter().map(|it| it()));
    let listings = choices.find(|it| !it.is_empty()).context("the workspace has no binary")?;
    let load = |listing: &Listing| {
        let mut problem = listing.load()?;
        problem.name = options.bin.clone().or(options.example.clone()).unwrap_or(problem.name);
        problem.table = options.overrides.table(&problem.table)?;
        Ok(problem)
    };
    listings.into_iter().map(load).collect()
}
