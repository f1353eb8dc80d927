//! The binaries of a workspace, and the full names that they answer to.

use std::collections::HashMap;
use std::sync::Arc;

use anyhow::Result;
use cargo_metadata::{CrateType, Target};
use xtask_support::{text, walk};

use super::case_files::{Part, is_lookalike};
use super::listing::{Listing, SAMPLE_FOLDERS, has_cases_directly_in, has_fixtures};
use super::marks::Marks;
use super::table::Preview;
use crate::workspace::{Workspace, folder_of, main_binary};

#[derive(Debug)]
pub struct Catalog<'a> {
    pub workspace: &'a Workspace,
    /// Every binary and runnable example, sorted by package and then by name.
    pub listings: Vec<Listing<'a>>,
}

/// The names that a binary may claim, in order of priority. A name goes to the binary that claims
/// it in the earliest round. If two claim it in that round, nobody gets it.
const ROUNDS: [fn(&Listing) -> Option<String>; 5] = [
    // The package's name.
    |it| it.is_main().then(|| it.package.name.to_string()),
    // A binary's own name, and then `<package>-<binary>`.
    |it| it.binary.is_bin().then(|| it.binary.name.clone()),
    |it| {
        (it.binary.is_bin() && *it.package.name != it.binary.name)
            .then(|| format!("{}-{}", it.package.name, it.binary.name))
    },
    // An example's own name.
    |it| it.binary.is_example().then(|| it.binary.name.clone()),
    // The last resort. It cannot clash with the names above, since Cargo allows no dot in a name.
    |it| {
        it.names
            .is_empty()
            .then(|| format!("{}.{}.{}", it.package.name, it.binary.kind[0], it.binary.name))
    },
];

impl<'a> Catalog<'a> {
    pub fn of(workspace: &'a Workspace) -> Self {
        let is_program =
            |it: &&Target| it.is_bin() || it.is_example() && it.crate_types == [CrateType::Bin];
        let mut listings = Vec::new();
        for package in &workspace.metadata.packages {
            let preview = Arc::new(Preview::of(&package.metadata));
            let binaries = package.targets.iter().filter(is_program);
            listings.extend(binaries.map(|binary| Listing {
                workspace,
                package,
                binary,
                names: Vec::new(),
                preview: Arc::clone(&preview),
                marks: Marks::of(workspace, binary.src_path.as_std_path()),
            }));
        }
        listings.sort_by_key(|it| (&it.package.name, &it.binary.name));

        let mut claims: HashMap<String, usize> = HashMap::new();
        for claim in ROUNDS {
            listings
                .iter()
                .filter_map(claim)
                .for_each(|name| *claims.entry(name).or_default() += 1);
            for listing in &mut listings {
                let name = claim(listing).filter(|name| claims[name] == 1);
                listing.names.extend(name);
            }
        }
        for listing in &mut listings {
            listing.names.sort_by_cached_key(|name| !has_fixtures(workspace, name));
        }
        Self { workspace, listings }
    }

    pub fn problems(&self) -> Vec<&Listing<'a>> {
        self.listings.iter().filter(|it| it.is_problem()).collect()
    }

    /// What a package's name stands for: its main binary, else its problems, else all its binaries.
    pub fn of_package(&self, name: &str) -> Vec<&Listing<'a>> {
        let all = || self.listings.iter().filter(|it| it.package.name == name);
        let filters: [fn(&&Listing) -> bool; 3] =
            [|it| it.is_main(), |it| it.is_problem(), |it| it.binary.is_bin()];
        let mut choices =
            filters.into_iter().map(|filter| all().filter(filter).collect::<Vec<_>>());
        choices.find(|it| !it.is_empty()).unwrap_or_default()
    }

    /// Each place whose cases a rename or a slip would leave untested, and why.
    pub fn unclaimed_cases(&self) -> Result<Vec<(String, String)>> {
        let mut unclaimed = Vec::new();
        for entry in walk::files(&self.workspace.fixtures())? {
            let name = entry.name.split('/').next().unwrap_or_default();
            let is_case = entry.fault.is_some()
                || Part::of(&entry.name).is_some()
                || is_lookalike(&entry.name);
            let is_known = || unclaimed.last().is_some_and(|(last, _)| last == name);
            if is_case && !is_known() && !self.listings.iter().any(|it| it.answers_to(name)) {
                let namesakes: Vec<_> =
                    self.listings.iter().filter(|it| it.binary.name == name).collect();
                let reason = match entry.fault.filter(|_| name == entry.name) {
                    Some(fault) => fault.to_owned(),
                    None if namesakes.is_empty() => {
                        "belongs to no binary package among the workspace's members".to_owned()
                    }
                    None => format!("is ambiguous: rename it to {}", list(&namesakes, " or ")),
                };
                unclaimed.push((name.to_owned(), format!("fixtures/{name} {reason}")));
            }
        }
        for package in &self.workspace.metadata.packages {
            if !package.targets.iter().any(Target::is_bin) || main_binary(package).is_some() {
                continue;
            }
            for name in SAMPLE_FOLDERS {
                let folder = folder_of(package).join(name);
                if has_cases_directly_in(&folder) {
                    let shown = text::short(&folder);
                    let reason = format!(
                        "{shown} is for one of several binaries: move its cases to {name}/<binary>"
                    );
                    unclaimed.push((package.name.to_string(), reason));
                }
            }
        }
        Ok(unclaimed)
    }
}

pub fn list(listings: &[&Listing], separator: &str) -> String {
    listings.iter().map(|it| it.name()).collect::<Vec<_>>().join(separator)
}
