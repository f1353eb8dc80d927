//! Decides which crates are left to the judge, by what its profile says that it has.

use std::collections::BTreeSet;

use cargo_metadata::semver::Version;
use cargo_metadata::{Dependency, Package};
use xtask_support::judges::{InstalledCrate, Judge};

use super::graph::Project;
use super::krate::{Crate, CrateId, Supply};

/// A crate of the project, with the judge's copy of it.
#[derive(Clone, Copy, Debug)]
struct Candidate<'a> {
    id: CrateId,
    copy: &'a InstalledCrate,
}

impl Project {
    /// First leaves to the judge every crate that it has by name, and then inlines those whose copy
    /// there will not do. They go one at a time, since an inlined crate adds its own requirements
    /// on the versions and features of its dependencies.
    pub(super) fn leave_to(&mut self, judge: &Judge) {
        let mut candidates = self.mark_installed(judge);
        while let Some((id, reason)) = self.first_unfit(&candidates) {
            candidates.retain(|candidate| candidate.id != id);
            self.crates[id.0].supply = Supply::InlinedBecause(reason);
        }
    }

    /// Marks as installed each dependency from crates.io that the judge has, and returns those.
    fn mark_installed<'a>(&mut self, judge: &'a Judge) -> Vec<Candidate<'a>> {
        let mut candidates = Vec::new();
        for id in self.ids().filter(|&id| id != CrateId::BINARY) {
            let krate = &mut self.crates[id.0];
            if krate.supply != Supply::Inlined {
                continue;
            }
            let Some(copy) = judge.crates.iter().find(|copy| copy.name == krate.name) else {
                continue;
            };

            let source = krate.package.as_ref().and_then(|package| package.source.as_ref());
            if source.is_some_and(|source| source.is_crates_io()) {
                krate.supply = Supply::Installed(copy.version.clone());
                candidates.push(Candidate { id, copy });
            } else {
                krate.supply = Supply::InlinedBecause("it is not the public registry's".to_owned());
            }
        }
        candidates
    }

    /// The first candidate whose copy on the judge will not do, with the reason.
    fn first_unfit(&self, candidates: &[Candidate]) -> Option<(CrateId, String)> {
        let inlined = self.transitive_dependencies(CrateId::BINARY, |krate| !krate.is_on_judge());
        for &candidate in candidates {
            for &dependent in &inlined {
                if let Some(reason) = self.unmet_requirement(&self[dependent], candidate) {
                    return Some((candidate.id, reason));
                }
            }
            if let Some(shared) = self.inlined_crate_below(candidate.id, &inlined) {
                return Some((candidate.id, format!("it uses {}, which is inlined", shared.name)));
            }
        }
        None
    }

    /// What `dependent` asks of a crate that the judge's copy does not give.
    fn unmet_requirement(&self, dependent: &Crate, candidate: Candidate) -> Option<String> {
        let Candidate { id, copy } = candidate;
        if !dependent.dependencies.values().any(|&dependency| dependency == id) {
            return None;
        }
        let manifest = dependent.package.as_ref()?;
        let package = self[id].package.as_ref()?;

        for entry in &manifest.dependencies {
            let is_for_package = dependent.can_use(entry.kind)
                && package.name == entry.name
                && entry.req.matches(&package.version);
            if !is_for_package {
                continue;
            }
            if !entry.req.matches(&copy.oldest) {
                return Some(format!(
                    "the judge has {}, and {} asks for {}; {}",
                    copy.version,
                    manifest.name,
                    entry.req,
                    advice_to_pin(package, copy)
                ));
            }
            let available = available_features(package, copy);
            let required = required_features(entry, manifest, &dependent.features);
            if let Some(feature) = required.iter().find(|&feature| !available.contains(feature)) {
                return Some(format!("the judge's copy lacks the feature {feature}"));
            }
        }

        // A loose requirement may allow both versions, but the bundle is checked against the local
        // one, so the judge's has to be compatible with that.
        if !is_compatible(&package.version, &copy.oldest) {
            return Some(format!(
                "the judge has {}; {}",
                copy.version,
                advice_to_pin(package, copy)
            ));
        }
        None
    }

    /// The judge's copy of a crate uses the judge's copies of all below it. If one of those is
    /// inlined as well, the bundle has two versions of its types.
    fn inlined_crate_below(&self, id: CrateId, inlined: &BTreeSet<CrateId>) -> Option<&Crate> {
        let below = self.transitive_dependencies(id, |_| true);
        below
            .intersection(inlined)
            .map(|&shared| &self[shared])
            .find(|krate| krate.can_be_inlined())
    }
}

fn advice_to_pin(package: &Package, copy: &InstalledCrate) -> String {
    format!("`{} = \"={}\"` would do", package.name, copy.version)
}

/// The features that an entry in `manifest` asks of its dependency. The manifest's own
/// `enabled_features` may ask for more, as `name/feature` or `name?/feature`.
fn required_features<'a>(
    entry: &'a Dependency,
    manifest: &'a Package,
    enabled_features: &[String],
) -> Vec<&'a str> {
    let entry_name = entry.rename.as_ref().unwrap_or(&entry.name);
    let mut required: Vec<&str> = entry.features.iter().map(String::as_str).collect();
    for enabled in enabled_features {
        let Some(implied) = manifest.features.get(enabled) else { continue };
        for (dependency, feature) in implied.iter().filter_map(|value| value.split_once('/')) {
            if dependency.trim_end_matches('?') == entry_name {
                required.push(feature);
            }
        }
    }
    required
}

/// The features of the judge's copy: those in its profile, the default ones, and all they imply.
fn available_features<'a>(package: &'a Package, copy: &'a InstalledCrate) -> BTreeSet<&'a str> {
    let mut stack: Vec<&str> = copy.features.iter().map(String::as_str).collect();
    stack.push("default");

    let mut available = BTreeSet::new();
    while let Some(feature) = stack.pop() {
        if available.insert(feature)
            && let Some(implied) = package.features.get(feature)
        {
            // `name/feature` turns on an optional dependency, and with it the feature of its name.
            stack.extend(implied.iter().filter_map(|value| value.split('/').next()));
        }
    }
    available
}

/// Whether two versions are in the same series, such as 1.x or 0.8.x. Either may be the newer one.
fn is_compatible(one: &Version, other: &Version) -> bool {
    one.major == other.major && (one.major > 0 || one.minor == other.minor)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_minor_version_matters_only_before_1_0() {
        assert!(is_compatible(&Version::new(1, 9, 0), &Version::new(1, 2, 3)));
        assert!(is_compatible(&Version::new(0, 8, 1), &Version::new(0, 8, 5)));
        assert!(!is_compatible(&Version::new(0, 9, 0), &Version::new(0, 8, 5)));
        assert!(!is_compatible(&Version::new(2, 0, 0), &Version::new(1, 0, 0)));
    }
}
