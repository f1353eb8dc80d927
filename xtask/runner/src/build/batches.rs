//! Decides which targets may share a run of Cargo, so that each comes out as it would alone.
//!
//! One run gives a library the features that any of its packages asks for, and writes all
//! binaries of one name to one path.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;

use cargo_metadata::{DependencyKind, Package};

use super::order::Order;
use crate::workspace::folder_of;

#[derive(Debug)]
struct Batch<'a> {
    /// What an order must match to join: whether it is a binary, and its package's `demands`.
    /// `None` if nothing may join.
    demands: Option<(bool, BTreeSet<String>)>,
    /// The name of each executable of its packages, and whose it is.
    names: HashMap<String, &'a Package>,
    orders: Vec<usize>,
}

/// Groups `orders` into runs of Cargo, each a list of indices into `orders`. Those for which
/// `needs_own_run` holds share with no other.
pub fn plan(
    members: &[Package],
    orders: &[Order],
    needs_own_run: impl Fn(&Order) -> bool,
) -> Vec<Vec<usize>> {
    let members: HashMap<&Path, &Package> = members.iter().map(|it| (folder_of(it), it)).collect();
    let mut batches: Vec<Batch> = Vec::new();
    for (place, order) in orders.iter().enumerate() {
        // An example brings in the features of dev-dependencies, which a binary must not get.
        let demands = (!needs_own_run(order))
            .then(|| (order.target.is_bin(), demands(order.package, &members)));
        let names: Vec<String> = file_names(order.package, order.target.is_bin()).collect();
        let has_room = |batch: &Batch| {
            let is_free = |name| batch.names.get(name).is_none_or(|it| it.id == order.package.id);
            demands.is_some() && batch.demands == demands && names.iter().all(is_free)
        };
        let index = batches.iter().position(has_room).unwrap_or(batches.len());
        if index == batches.len() {
            batches.push(Batch { demands, names: HashMap::new(), orders: Vec::new() });
        }
        batches[index].names.extend(names.into_iter().map(|name| (name, order.package)));
        batches[index].orders.push(place);
    }
    batches.into_iter().map(|batch| batch.orders).collect()
}

/// The names of the package's binaries, or of its examples, normalised so that names which differ
/// only in letter case or in `-` and `_` count as the same file.
pub fn file_names(package: &Package, of_binaries: bool) -> impl Iterator<Item = String> {
    let targets = package.targets.iter();
    let targets = targets.filter(move |it| if of_binaries { it.is_bin() } else { it.is_example() });
    targets.map(|it| it.name.to_lowercase().replace('_', "-"))
}

/// All in a package's manifest that can turn on a feature. Packages with equal demands get the
/// same features together as apart.
fn demands(package: &Package, members: &HashMap<&Path, &Package>) -> BTreeSet<String> {
    let mut demands = BTreeSet::new();
    let reaches_out = package.features.values().flatten().any(|it| it.contains([':', '/']));
    if reaches_out {
        demands.insert(format!("{:?}", package.features));
    }
    // Another problem may use this package's library, and would get its default features.
    if !package.features.is_empty() && package.targets.iter().any(|it| it.is_lib() || it.is_rlib())
    {
        demands.insert(package.id.repr.clone());
    }
    // Features depend on how a dependency is reached. So each is paired with the kind of the direct
    // dependency that leads to it, and with whether a later step is a build dependency.
    let mut waiting: Vec<_> =
        package.dependencies.iter().map(|it| ((it.kind, false), it)).collect();
    let mut seen = BTreeSet::new();
    while let Some((kind @ (first_kind, is_for_build), dependency)) = waiting.pop() {
        let is_plain = !dependency.optional && dependency.target.is_none();
        let member = dependency.path.as_ref().and_then(|path| members.get(path.as_std_path()));
        // A library with no features matters only for what it asks of others.
        match member.filter(|it| {
            is_plain && it.features.is_empty() && !it.targets.iter().any(|it| it.is_proc_macro())
        }) {
            Some(member) if seen.insert((format!("{kind:?}"), &member.id)) => {
                let own =
                    member.dependencies.iter().filter(|it| it.kind != DependencyKind::Development);
                waiting.extend(own.map(|it| {
                    ((first_kind, is_for_build || it.kind == DependencyKind::Build), it)
                }));
            }
            Some(_) => {}
            None => _ = demands.insert(format!("{kind:?} {dependency:?}")),
        }
    }
    demands
}
