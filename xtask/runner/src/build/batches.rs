//! Decides which targets may share a run of Cargo, so that each comes out as it would alone.
//!
//! One run gives a library the features that any of its packages asks for, and writes all
//! binaries of one name to one path.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::Path;

use cargo_metadata::{Dependency, DependencyKind, Package, Target};

use super::request::BuildRequest;
use crate::workspace::folder_of;

/// The workspace's packages by their folders.
type Members<'a> = HashMap<&'a Path, &'a Package>;

/// What two requests must have in common to share a run.
#[derive(Debug, PartialEq)]
struct BatchKey {
    /// An example brings in the features of dev-dependencies, which a binary must not get.
    is_binary: bool,
    feature_demands: BTreeSet<String>,
}

#[derive(Debug)]
struct Batch<'a> {
    /// `None` if no other request may join.
    key: Option<BatchKey>,
    /// The package that each executable's name belongs to.
    owners: HashMap<String, &'a Package>,
    /// Indices into the list of requests.
    requests: Vec<usize>,
}

impl Batch<'_> {
    fn admits(&self, key: &BatchKey, package: &Package, names: &[String]) -> bool {
        let is_free = |name| self.owners.get(name).is_none_or(|owner| owner.id == package.id);
        self.key.as_ref() == Some(key) && names.iter().all(is_free)
    }
}

/// Groups `requests` into runs of Cargo, each a list of indices into `requests`. Those for which
/// `needs_own_run` holds share with no other.
pub fn plan(
    members: &[Package],
    requests: &[BuildRequest],
    needs_own_run: impl Fn(&BuildRequest) -> bool,
) -> Vec<Vec<usize>> {
    let members: Members = members.iter().map(|package| (folder_of(package), package)).collect();
    let mut batches: Vec<Batch> = Vec::new();
    for (index, request) in requests.iter().enumerate() {
        let package = request.package;
        let names = executable_names(package, request.target);

        let mut key = None;
        let mut position = None;
        if !needs_own_run(request) {
            let own_key = BatchKey {
                is_binary: request.target.is_bin(),
                feature_demands: feature_demands(package, &members),
            };
            position = batches.iter().position(|batch| batch.admits(&own_key, package, &names));
            key = Some(own_key);
        }
        let position = position.unwrap_or(batches.len());
        if position == batches.len() {
            batches.push(Batch { key, owners: HashMap::new(), requests: Vec::new() });
        }

        let batch = &mut batches[position];
        batch.requests.push(index);
        for name in names {
            batch.owners.insert(name, package);
        }
    }
    batches.into_iter().map(|batch| batch.requests).collect()
}

/// The names of the package's binaries if `like` is one, and else of its examples. Names that differ
/// only in letter case, or in `-` and `_`, may be the same file, and so come out equal.
pub fn executable_names(package: &Package, like: &Target) -> Vec<String> {
    let mut names = Vec::new();
    for target in &package.targets {
        let is_same_kind = if like.is_bin() { target.is_bin() } else { target.is_example() };
        if is_same_kind {
            names.push(target.name.to_lowercase().replace('_', "-"));
        }
    }
    names
}

/// How a dependency is reached from a package, on which its features depend.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Route {
    /// The kind of the direct dependency that leads to it.
    first_step: DependencyKind,
    /// Whether any later step is a build dependency.
    has_later_build_step: bool,
}

/// Describes all in a package's manifest that can turn on a feature. Packages with equal demands get
/// the same features together as apart.
fn feature_demands(package: &Package, members: &Members) -> BTreeSet<String> {
    let mut demands = BTreeSet::new();

    // A feature may name a dependency, as in `dep:rand` or `rand/std`.
    let mut enabled = package.features.values().flatten();
    if enabled.any(|name| name.contains([':', '/'])) {
        demands.insert(format!("{:?}", package.features));
    }

    // Another problem may use this package's library, and would get its default features.
    let has_library = package.targets.iter().any(|target| target.is_lib() || target.is_rlib());
    if has_library && !package.features.is_empty() {
        demands.insert(package.id.repr.clone());
    }

    let mut pending = Vec::new();
    for dependency in &package.dependencies {
        let route = Route { first_step: dependency.kind, has_later_build_step: false };
        pending.push((route, dependency));
    }
    let mut visited = HashSet::new();
    while let Some((route, dependency)) = pending.pop() {
        let Some(member) = featureless_member(dependency, members) else {
            demands.insert(format!("{route:?} {dependency:?}"));
            continue;
        };
        if !visited.insert((route, &member.id)) {
            continue;
        }
        for next in &member.dependencies {
            if next.kind == DependencyKind::Development {
                continue;
            }
            let has_later_build_step =
                route.has_later_build_step || next.kind == DependencyKind::Build;
            pending.push((Route { has_later_build_step, ..route }, next));
        }
    }
    demands
}

/// The member that `dependency` always brings in, if that is a plain library with no features. Such a
/// library matters only for what it asks of others.
fn featureless_member<'a>(dependency: &Dependency, members: &Members<'a>) -> Option<&'a Package> {
    if dependency.optional || dependency.target.is_some() {
        return None;
    }
    let folder = dependency.path.as_ref()?;
    let member = *members.get(folder.as_std_path())?;
    if !member.features.is_empty() || member.targets.iter().any(Target::is_proc_macro) {
        return None;
    }
    Some(member)
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    /// A package with one target, of the given kind and name.
    fn package(name: &str, [kind, target]: [&str; 2], dependencies: &[Value]) -> Package {
        let package = json!({
            "name": name, "version": "0.1.0", "id": name, "features": {},
            "manifest_path": format!("/{name}/Cargo.toml"),
            "dependencies": dependencies,
            "targets": [{ "name": target, "kind": [kind], "src_path": "main.rs" }],
        });
        serde_json::from_value(package).unwrap()
    }

    fn dependency(name: &str, features: &[&str]) -> Value {
        json!({
            "name": name, "req": "*", "kind": null, "optional": false,
            "uses_default_features": true, "features": features, "path": format!("/{name}"),
        })
    }

    /// Plans the targets of all `members` but the libraries.
    fn batches(members: &[Package], needs_own_run: fn(&BuildRequest) -> bool) -> Vec<Vec<usize>> {
        let mut requests = Vec::new();
        for package in members {
            let target = &package.targets[0];
            if !target.is_lib() {
                requests.push(BuildRequest { package, target, stack: 0 });
            }
        }
        plan(members, &requests, needs_own_run)
    }

    #[test]
    fn namesakes_and_examples_are_built_apart() {
        let members = [
            package("a", ["bin", "two_sum"], &[]),
            package("b", ["bin", "Two-Sum"], &[]),
            package("c", ["bin", "other"], &[]),
            package("d", ["example", "check"], &[]),
        ];
        assert_eq!(batches(&members, |_| false), [vec![0, 2], vec![1], vec![3]]);
        assert_eq!(batches(&members, |_| true), [[0], [1], [2], [3]]);
    }

    #[test]
    fn features_count_through_a_library_that_has_none() {
        let members = [
            package("a", ["bin", "a"], &[dependency("rand", &["std"])]),
            package("b", ["bin", "b"], &[dependency("rand", &[])]),
            package("c", ["bin", "c"], &[dependency("shared", &[])]),
            package("shared", ["lib", "shared"], &[dependency("rand", &["std"])]),
        ];
        assert_eq!(batches(&members, |_| false), [vec![0, 2], vec![1]]);
    }
}
