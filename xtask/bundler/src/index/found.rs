//! What a name or a path was found to mean.

use super::item::ItemId;
use crate::project::CrateId;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Namespace {
    Types,
    Values,
    Macros,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Target {
    Item(ItemId),
    /// Something in `std`, `core` or `alloc`.
    Standard,
    /// Something in a crate that is not inlined, whose items we do not know.
    Foreign(CrateId),
}

/// All that a name may mean. It has several targets where the judge's `cfg`s choose among them.
#[derive(Clone, Debug, Default)]
pub struct Found {
    pub targets: Vec<Target>,
    /// The imports and modules on the way, which have to stay for the path to work.
    pub via: Vec<ItemId>,
    /// Whether some target exists on every machine, and so shadows the same name in outer scopes.
    pub is_certain: bool,
}

/// What a path means.
#[derive(Debug, Default)]
pub struct Resolution {
    pub found: Found,
    /// The crate that the first name means, if it is the name of one.
    pub head: Option<Target>,
    /// How many names led to the targets. The others are members of a type, or lie outside.
    pub len: usize,
}

#[derive(Debug)]
pub struct TraitInScope {
    /// The trait. If it is in a crate that we do not read, this is only a name or a glob that may
    /// bring in a trait.
    pub target: Target,
    /// The imports and modules that bring the trait into scope.
    pub via: Vec<ItemId>,
}

impl Found {
    /// A single target that exists on every machine.
    pub(super) fn certain(target: Target) -> Self {
        Self { targets: vec![target], via: Vec::new(), is_certain: true }
    }

    /// Merges `other` into this, without duplicates.
    pub fn add(&mut self, other: &Self) {
        for target in &other.targets {
            if !self.targets.contains(target) {
                self.targets.push(*target);
            }
        }
        self.add_via(other.via.iter().copied());
        self.is_certain |= other.is_certain;
    }

    pub(super) fn add_via(&mut self, items: impl IntoIterator<Item = ItemId>) {
        for item in items {
            if !self.via.contains(&item) {
                self.via.push(item);
            }
        }
    }

    /// The targets that are in crates that we read.
    pub fn items(&self) -> impl Iterator<Item = ItemId> {
        self.targets.iter().filter_map(|target| match target {
            Target::Item(id) => Some(*id),
            Target::Standard | Target::Foreign(_) => None,
        })
    }

    /// Whether any target is in a crate that we read.
    pub fn has_items(&self) -> bool {
        self.items().next().is_some()
    }
}
