//! The binaries of a workspace, and the full names that they answer to.

use std::collections::HashMap;
use std::sync::Arc;

use cargo_metadata::{CrateType, Target};

use super::listing::{Listing, has_fixtures};
use super::marks::Marks;
use super::table::Preview;
use crate::workspace::Workspace;

#[derive(Debug)]
pub struct Catalog<'a> {
    pub workspace: &'a Workspace,
    /// Every binary and runnable example, sorted by package and then by name.
    pub listings: Vec<Listing<'a>>,
}

/// The kinds of name that a binary may claim.
#[derive(Clone, Copy, Debug)]
enum NameKind {
    /// The package's name, for its main binary.
    Package,
    Binary,
    /// `<package>-<binary>`.
    PackageAndBinary,
    Example,
    /// `<package>.<kind>.<binary>`, for one that has got no other name. It cannot clash with the
    /// other kinds, since Cargo allows no dot in a name.
    LastResort,
}

impl NameKind {
    const BY_PRIORITY: [Self; 5] =
        [Self::Package, Self::Binary, Self::PackageAndBinary, Self::Example, Self::LastResort];

    /// The name of this kind that `listing` would like to have.
    fn claim_of(self, listing: &Listing) -> Option<String> {
        let package = listing.package.name.as_str();
        let binary = listing.binary;
        match self {
            Self::Package if listing.is_main() => Some(package.to_owned()),
            Self::Binary if binary.is_bin() => Some(binary.name.clone()),
            Self::PackageAndBinary if binary.is_bin() && package != binary.name => {
                Some(format!("{package}-{}", binary.name))
            }
            Self::Example if binary.is_example() => Some(binary.name.clone()),
            Self::LastResort if listing.names.is_empty() => {
                Some(format!("{package}.{}.{}", binary.kind[0], binary.name))
            }
            _ => None,
        }
    }
}

impl<'a> Catalog<'a> {
    pub fn of(workspace: &'a Workspace) -> Self {
        let mut listings = Vec::new();
        for package in &workspace.metadata.packages {
            let preview = Arc::new(Preview::of(&package.metadata));
            for binary in package.targets.iter().filter(|target| is_runnable(target)) {
                listings.push(Listing {
                    workspace,
                    package,
                    binary,
                    names: Vec::new(),
                    preview: Arc::clone(&preview),
                    marks: Marks::of(workspace, binary.src_path.as_std_path()),
                });
            }
        }
        listings.sort_by_key(|listing| (&listing.package.name, &listing.binary.name));

        assign_names(&mut listings);
        // Reports show the first name, which should be the one that the fixtures go by.
        for listing in &mut listings {
            listing.names.sort_by_cached_key(|name| !has_fixtures(workspace, name));
        }
        Self { workspace, listings }
    }

    pub fn problems(&self) -> Vec<&Listing<'a>> {
        self.listings.iter().filter(|listing| listing.is_problem()).collect()
    }

    /// What a package's name stands for: its main binary, else its problems, else all its binaries.
    pub fn of_package(&self, name: &str) -> Vec<&Listing<'a>> {
        let mut listings: Vec<&Listing> =
            self.listings.iter().filter(|listing| listing.package.name == name).collect();
        if let Some(main) = listings.iter().find(|listing| listing.is_main()) {
            return vec![main];
        }
        if listings.iter().any(|listing| listing.is_problem()) {
            listings.retain(|listing| listing.is_problem());
        } else {
            listings.retain(|listing| listing.binary.is_bin());
        }
        listings
    }
}

fn is_runnable(target: &Target) -> bool {
    target.is_bin() || (target.is_example() && target.crate_types == [CrateType::Bin])
}

/// Hands out names in one round for each kind. A name goes to the binary that claims it in the
/// earliest round. If two claim it in that round, nobody gets it.
fn assign_names(listings: &mut [Listing]) {
    let mut claim_counts: HashMap<String, usize> = HashMap::new();
    for kind in NameKind::BY_PRIORITY {
        for listing in listings.iter() {
            if let Some(name) = kind.claim_of(listing) {
                *claim_counts.entry(name).or_default() += 1;
            }
        }
        for listing in listings.iter_mut() {
            if let Some(name) = kind.claim_of(listing)
                && claim_counts[&name] == 1
            {
                listing.names.push(name);
            }
        }
    }
}

/// The names of `listings`, joined for a message.
pub fn list(listings: &[&Listing], separator: &str) -> String {
    let names: Vec<&str> = listings.iter().map(|listing| listing.name()).collect();
    names.join(separator)
}
