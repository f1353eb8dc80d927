//! Finds the binaries that a file or a folder belongs to.

use std::path::Path;

use anyhow::{Context, Result, bail};

use super::catalog::{Catalog, list};
use super::listing::{Listing, is_within};
use crate::workspace::folder_of;

/// The ways in which a path can belong to a binary.
#[derive(Clone, Copy, Debug)]
enum Ownership {
    Helper,
    MainSource,
    /// The path is among the cases of a binary that is not its package's main one. This is tried
    /// before the main binary's cases, whose oj folder `test/` contains the others' `test/<binary>/`.
    CaseOfSecondaryBinary,
    CaseOrOwnFolder,
    /// The path is in the binary's package, and the binary is a problem.
    PackageOfProblem,
    /// The path is in the binary's package, and the binary is not an example.
    PackageOfBinary,
}

impl Ownership {
    const BY_PRIORITY: [Self; 6] = [
        Self::Helper,
        Self::MainSource,
        Self::CaseOfSecondaryBinary,
        Self::CaseOrOwnFolder,
        Self::PackageOfProblem,
        Self::PackageOfBinary,
    ];

    /// `package_folder` is that of the innermost package around `path`.
    fn holds(self, listing: &Listing, path: &Path, package_folder: Option<&Path>) -> bool {
        let is_in_package = || Some(folder_of(listing.package)) == package_folder;
        match self {
            Self::Helper => is_helper_of(listing, path) && listing.is_problem(),
            Self::MainSource => is_within(path, listing.binary.src_path.as_std_path()),
            Self::CaseOfSecondaryBinary => is_case_of(listing, path) && !listing.is_main(),
            Self::CaseOrOwnFolder => {
                is_case_of(listing, path)
                    || listing.own_folder().is_some_and(|folder| is_within(path, folder))
            }
            Self::PackageOfProblem => is_in_package() && listing.is_problem(),
            Self::PackageOfBinary => is_in_package() && listing.binary.is_bin(),
        }
    }
}

fn is_helper_of(listing: &Listing, path: &Path) -> bool {
    let examples = folder_of(listing.package).join("examples");
    let Some(prefix) = helper_prefix(path, &examples) else { return false };
    listing.helper_prefixes().iter().any(|own| own == prefix)
}

/// `sum` for `<examples>/sum-check.rs`, and for anything in `<examples>/sum-check/`.
fn helper_prefix<'a>(path: &'a Path, examples: &Path) -> Option<&'a str> {
    let below_examples = path.strip_prefix(examples).ok()?;
    let name = below_examples.iter().next()?.to_str()?;
    let (prefix, _role) = name.rsplit_once('-')?;
    Some(prefix)
}

fn is_case_of(listing: &Listing, path: &Path) -> bool {
    listing.case_folders().iter().any(|folder| is_within(path, folder))
}

impl Catalog<'_> {
    /// The binaries that a file or folder belongs to: as their code, a helper or a case.
    pub fn owners_of(&self, path: &Path) -> Vec<&Listing<'_>> {
        let package_folder = self.package_around(path);
        for ownership in Ownership::BY_PRIORITY {
            let listings = self.listings.iter();
            let owners: Vec<&Listing> =
                listings.filter(|listing| ownership.holds(listing, path, package_folder)).collect();
            if !owners.is_empty() {
                return owners;
            }
        }
        Vec::new()
    }

    /// The one binary that a path on the command line stands for.
    pub(super) fn owner_of_path(&self, path: &Path) -> Result<&Listing<'_>> {
        let shown = path.display();
        let real_path = path.canonicalize().with_context(|| {
            format!("cannot find {shown} (`xtask list` shows the problems' names)")
        })?;
        let owners = self.owners_of(&real_path);
        if let Some(listing) = self.with_source(&real_path) {
            // A helper is a program of its own, but it stands for its problem.
            let is_helper = !listing.is_problem()
                && !listing.binary.is_bin()
                && matches!(owners[..], [owner] if owner.is_problem());
            if !is_helper {
                return Ok(listing);
            }
        }
        match owners[..] {
            [] => bail!(
                "{shown} belongs to no binary or example of the workspace; \
                 `xtask list` shows the problems' names"
            ),
            [owner] => Ok(owner),
            _ => bail!("{shown} may belong to {}; name one", list(&owners, ", ")),
        }
    }

    /// The binary or example whose main file this is.
    pub fn with_source(&self, path: &Path) -> Option<&Listing<'_>> {
        let real_path = path.canonicalize().ok()?;
        self.listings.iter().find(|listing| {
            listing.binary.src_path.canonicalize().is_ok_and(|source| source == real_path)
        })
    }

    /// The folder of the innermost package that holds `path`.
    pub fn package_around(&self, path: &Path) -> Option<&Path> {
        let folders = self.listings.iter().map(|listing| folder_of(listing.package));
        folders.filter(|folder| is_within(path, folder)).max()
    }

    /// The problems whose folder is the current one, unless that is the workspace's root.
    pub fn problems_here(&self) -> Vec<&Listing<'_>> {
        let here = std::env::current_dir().unwrap_or_default();
        if let Ok(real_root) = self.workspace.root().canonicalize()
            && here.canonicalize().is_ok_and(|real_here| real_here == real_root)
        {
            return Vec::new();
        }
        let mut owners = self.owners_of(&here);
        owners.retain(|owner| owner.is_problem());
        owners
    }

    /// The binary whose folder is the current one. Of several, it is the main one.
    pub fn here(&self) -> Option<&Listing<'_>> {
        let owners = self.owners_of(&std::env::current_dir().ok()?);
        if let [only] = owners[..] {
            return Some(only);
        }
        owners.into_iter().find(|owner| owner.is_main())
    }
}
