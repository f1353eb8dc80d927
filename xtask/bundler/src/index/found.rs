//! What a name or a path was found to mean.

use super::ItemId;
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

#[derive(Clone, Debug, Default)]
pub struct Found {
    pub targets: Vec<Target>,
    /// The imports and modules on the way, which have to stay for the path to work.
    pub via: Vec<ItemId>,
    /// Whether some target exists on every machine, and so shadows the same name in outer scopes.
    pub is_certain: bool,
}

#[derive(Debug, Default)]
pub struct Resolution {
    pub found: Found,
    /// The crate that the first name means, if it is the name of one.
    pub head: Option<Target>,
    /// How many names led to the targets. The others are members of a type, or lie outside.
    pub len: usize,
}

impl Found {
    pub(super) fn one(target: Target) -> Self {
        Self { targets: vec![target], via: Vec::new(), is_certain: true }
    }

    pub fn add(&mut self, other: &Self) {
        for target in &other.targets {
            if !self.targets.contains(target) {
                self.targets.push(*target);
            }
        }
        for item in &other.via {
            if !self.via.contains(item) {
                self.via.push(*item);
            }
        }
        self.is_certain |= other.is_certain;
    }

    pub fn items(&self) -> impl Iterator<Item = ItemId> {
        self.targets.iter().filter_map(|target| match target {
            Target::Item(id) => Some(*id),
            _ => None,
        })
    }
}
