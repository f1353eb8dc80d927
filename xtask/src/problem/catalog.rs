//! The binaries of a workspace, the names that they answer to, and which of them are problems.

use std::collections::HashMap;
use std::path::PathBuf;

use anyhow::{Result, bail, ensure};
use cargo_metadata::{Package, Target};

use super::{JudgeTable, Problem, cases};
use crate::walk;
use crate::workspace::Workspace;

pub struct Catalog<'a> {
    workspace: &'a Workspace,
    /// By package, then by binary.
    pub listings: Vec<Listing<'a>>,
}

/// A binary. Its manifest is not checked until it is loaded, so a slip there stops no other.
pub struct Listing<'a> {
    workspace: &'a Workspace,
    pub package: &'a Package,
    pub binary: &'a Target,
    /// Each belongs to no other binary. The first is the one that it goes by.
    names: Vec<String>,
}

/// The binary that `cargo run` would pick, or else the one that is named like its package.
fn main_binary(package: &Package) -> Option<&Target> {
    let binaries: Vec<&Target> = package.targets.iter().filter(|it| it.is_bin()).collect();
    let name = package.default_run.as_ref().unwrap_or(&package.name);
    binaries.iter().copied().find(|it| it.name == *name || binaries.len() == 1)
}

impl<'a> Catalog<'a> {
    pub fn of(workspace: &'a Workspace) -> Self {
        let mut listings = Vec::new();
        for package in &workspace.metadata.packages {
            let binaries = package.targets.iter().filter(|it| it.is_bin());
            listings.extend(binaries.map(|binary| Listing {
                workspace,
                package,
                binary,
                names: Vec::new(),
            }));
        }
        listings.sort_by_key(|it| (&it.package.name, &it.binary.name));

        // A name goes to the binary that claims it in the earliest round, unless two do so at once.
        let rounds: [fn(&Listing) -> Option<String>; 4] = [
            |it| it.is_main().then(|| it.package.name.to_string()),
            |it| Some(it.binary.name.clone()),
            |it| {
                (*it.package.name != it.binary.name)
                    .then(|| format!("{}-{}", it.package.name, it.binary.name))
            },
            |it| it.names.is_empty().then(|| format!("{}.{}", it.package.name, it.binary.name)),
        ];
        let mut claims: HashMap<String, usize> = HashMap::new();
        for claim in rounds {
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
            [|it| it.is_main(), |it| it.is_problem(), |_| true];
        let mut choices =
            filters.into_iter().map(|filter| all().filter(filter).collect::<Vec<_>>());
        choices.find(|it| !it.is_empty()).unwrap_or_default()
    }

    /// The binary of that name, else those of the package of that name.
    pub fn find(&self, name: &str) -> Result<Vec<&Listing<'a>>> {
        if let Some(listing) = self.listings.iter().find(|it| it.answers_to(name)) {
            return Ok(vec![listing]);
        }
        let (found, namesakes) = (self.of_package(name), self.binaries_named(name));
        if found.is_empty() {
            ensure!(namesakes.is_empty(), "{name:?} may be {}", list(&namesakes, " or "));
            let all: Vec<_> = self.listings.iter().collect();
            bail!("no binary is named {name:?}; the workspace has: {}", list(&all, ", "));
        }
        Ok(found)
    }

    pub fn load_one(&self, name: &str) -> Result<Problem> {
        match self.find(name)?[..] {
            [listing] => listing.load(),
            ref several => {
                bail!("{name} has several binaries; name one of {}", list(several, ", "))
            }
        }
    }

    /// The named problems, or all of them.
    pub fn load(&self, names: &[String]) -> Result<Vec<Problem>> {
        let mut listings = if names.is_empty() { self.problems() } else { Vec::new() };
        for name in names {
            listings.extend(self.find(name)?);
        }
        ensure!(!listings.is_empty(), "no binary has a judge table or fixtures; see `xtask new`");
        listings.into_iter().map(Listing::load).collect()
    }

    pub fn binaries_named(&self, name: &str) -> Vec<&Listing<'a>> {
        self.listings.iter().filter(|it| it.binary.name == name).collect()
    }

    /// Each name in `fixtures/` whose cases a rename or a slip would leave untested, and why.
    pub fn unclaimed_fixtures(&self) -> Result<Vec<(String, String)>> {
        let mut unclaimed = Vec::new();
        for entry in walk::files(&self.workspace.fixtures())? {
            let name = entry.name.split('/').next().unwrap_or_default();
            let is_case = entry.fault.is_some() || cases::Part::of(&entry.name).is_some();
            if is_case && !self.listings.iter().any(|it| it.answers_to(name)) {
                let reason = match &self.binaries_named(name)[..] {
                    [] => "belongs to no binary package".to_owned(),
                    several => format!("is ambiguous: rename it to {}", list(several, " or ")),
                };
                let reason = entry.fault.filter(|_| name == entry.name).map_or(reason, Into::into);
                unclaimed.push((name.to_owned(), format!("fixtures/{name} {reason}")));
            }
        }
        unclaimed.dedup();
        Ok(unclaimed)
    }
}

/// A link that leads nowhere counts, so that it is reported.
fn has_fixtures(workspace: &Workspace, name: &str) -> bool {
    let path = workspace.fixtures().join(name);
    path.is_dir() || path.is_symlink()
}

fn list(listings: &[&Listing], separator: &str) -> String {
    listings.iter().map(|it| it.name()).collect::<Vec<_>>().join(separator)
}

impl Listing<'_> {
    pub fn name(&self) -> &str {
        &self.names[0]
    }

    fn answers_to(&self, name: &str) -> bool {
        self.names.iter().any(|it| it == name)
    }

    pub fn is_main(&self) -> bool {
        main_binary(self.package).is_some_and(|it| it.name == self.binary.name)
    }

    /// A binary beside a main one may be a mere tool, so its package's table is not enough.
    fn is_problem(&self) -> bool {
        let has_table = |table: &serde_json::Value| {
            self.is_main()
                || main_binary(self.package).is_none()
                || table.get("bin").is_some_and(|it| it.get(&self.binary.name).is_some())
        };
        has_fixtures(self.workspace, self.name())
            || self.package.metadata.get("judge").is_some_and(has_table)
    }

    pub fn load(&self) -> Result<Problem> {
        let Self { workspace, package, binary, names } = self;
        let folder = |name: &String| -> PathBuf { workspace.fixtures().join(name) };
        let others = names[1..].iter().filter(|name| has_fixtures(workspace, name));
        let table = JudgeTable::of(workspace, package, binary)?;
        let mut helper_prefixes = names.clone();
        let mut warnings = table.warnings();
        if !self.answers_to(&binary.name) {
            helper_prefixes.push(binary.name.clone());
            let is_package = workspace.metadata.packages.iter().any(|it| *it.name == binary.name);
            if has_fixtures(workspace, &binary.name) && !is_package {
                warnings.push(format!(
                    "fixtures/{} is not run, since several binaries have that name",
                    binary.name
                ));
            }
        }
        Ok(Problem {
            name: self.name().to_owned(),
            package: (*package).clone(),
            binary: (*binary).clone(),
            table,
            fixtures: folder(&names[0]),
            other_fixtures: others.map(folder).collect(),
            helper_prefixes,
            warnings,
        })
    }
}
