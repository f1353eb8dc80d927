//! Finds the cases that belong to no problem, which a rename or a typo would leave untested.

use anyhow::Result;
use cargo_metadata::Target;
use xtask_support::{text, walk};

use super::case_files::{Part, is_lookalike};
use super::catalog::{Catalog, list};
use super::listing::{Listing, SAMPLE_FOLDERS, has_cases_directly_in};
use crate::workspace::{folder_of, main_binary};

impl Catalog<'_> {
    /// The name of each folder or package whose cases no problem runs, and a message that says why.
    pub fn unclaimed_cases(&self) -> Result<Vec<(String, String)>> {
        let mut unclaimed = self.unclaimed_fixtures()?;
        unclaimed.extend(self.unclaimed_samples());
        Ok(unclaimed)
    }

    fn unclaimed_fixtures(&self) -> Result<Vec<(String, String)>> {
        let mut unclaimed: Vec<(String, String)> = Vec::new();
        for file in walk::files(&self.workspace.fixtures())? {
            let may_be_case =
                file.fault.is_some() || Part::of(&file.name).is_some() || is_lookalike(&file.name);
            if !may_be_case {
                continue;
            }

            let name = file.name.split('/').next().unwrap_or_default();
            let is_reported = unclaimed.last().is_some_and(|(last, _)| last == name);
            if is_reported || self.listings.iter().any(|listing| listing.answers_to(name)) {
                continue;
            }

            let reason = match file.fault {
                Some(fault) if file.name == name => fault.to_owned(),
                _ => self.why_no_binary_is_named(name),
            };
            unclaimed.push((name.to_owned(), format!("fixtures/{name} {reason}")));
        }
        Ok(unclaimed)
    }

    fn why_no_binary_is_named(&self, name: &str) -> String {
        let namesakes: Vec<&Listing> =
            self.listings.iter().filter(|listing| listing.binary.name == name).collect();
        if namesakes.is_empty() {
            return "belongs to no binary package among the workspace's members; \
                rename the folder after its problem, or move it away"
                .to_owned();
        }
        format!("is ambiguous: rename it to {}", list(&namesakes, " or "))
    }

    /// Samples directly in `test/` or `tests/` are for the main binary, which a package may not have.
    fn unclaimed_samples(&self) -> Vec<(String, String)> {
        let mut unclaimed = Vec::new();
        for package in &self.workspace.metadata.packages {
            if !package.targets.iter().any(Target::is_bin) || main_binary(package).is_some() {
                continue;
            }
            for name in SAMPLE_FOLDERS {
                let folder = folder_of(package).join(name);
                if has_cases_directly_in(&folder) {
                    let shown = text::display_path(&folder);
                    let reason = format!(
                        "{shown} is for one of several binaries: move its cases to {name}/<binary>"
                    );
                    unclaimed.push((package.name.to_string(), reason));
                }
            }
        }
        unclaimed
    }
}
