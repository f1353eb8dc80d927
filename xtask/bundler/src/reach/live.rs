//! The input and the result of a search for live items.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::index::ItemId;
use crate::syntax::NodeId;

/// What later steps have learnt from rustc about which items are needed.
#[derive(Clone, Debug, Default)]
pub struct Choices {
    /// For an item that rustc has checked, the members that its code calls.
    pub calls: FxHashMap<ItemId, Vec<ItemId>>,
    /// Items that are kept even if the walk from the roots does not reach them.
    pub pinned: BTreeSet<ItemId>,
    /// Impls, overrides and imports that are removed even if the walk reaches them.
    pub held_back: FxHashSet<ItemId>,
    /// Functions of another edition whose returned `impl Trait` has to borrow all that it can.
    pub capturing_all: FxHashSet<ItemId>,
    /// The standard methods that the judge's rustc lacks, so that a trait of ours steps in there.
    pub polyfilled: BTreeSet<&'static str>,
    /// The calls, items and modules that stay whole, as they were written.
    pub verbatim: BTreeSet<NodeId>,
}

/// Why an item is live.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Reason {
    Root,
    Pinned,
    NamedBy(ItemId),
    CalledBy(ItemId),
    /// It is the module, the impl or the function that a live item is written in.
    Holds(ItemId),
    /// It is an impl for this type or trait, or a part of this impl.
    ComesWith(ItemId),
}

impl Reason {
    /// The live item that caused this one to be kept, if any.
    pub fn cause(self) -> Option<ItemId> {
        match self {
            Self::Root | Self::Pinned => None,
            Self::NamedBy(id) | Self::CalledBy(id) | Self::Holds(id) | Self::ComesWith(id) => {
                Some(id)
            }
        }
    }
}

/// The items that the bundle keeps.
#[derive(Clone, Debug)]
pub struct Live {
    /// For each item of the program, why it is kept, or `None` if it is dead.
    reasons: Vec<Option<Reason>>,
    /// The items that code for another machine can reach. rustc does not compile that code here, so
    /// it cannot show that they are unused.
    pub exposed: FxHashSet<ItemId>,
    /// The items that another machine may use where this machine uses something else.
    pub substitutes: FxHashSet<ItemId>,
    /// A copy of `Choices::verbatim`.
    pub verbatim: BTreeSet<NodeId>,
}

impl Live {
    /// A set in which all of the program's items are still dead.
    pub(super) fn empty(item_count: usize, choices: &Choices) -> Self {
        Self {
            reasons: vec![None; item_count],
            exposed: FxHashSet::default(),
            substitutes: FxHashSet::default(),
            verbatim: choices.verbatim.clone(),
        }
    }

    pub fn contains(&self, id: ItemId) -> bool {
        self.reasons[id.index()].is_some()
    }

    pub fn reason(&self, id: ItemId) -> Option<Reason> {
        self.reasons[id.index()]
    }

    /// Adds an item, and says whether it is new. An item keeps the first reason that it was given.
    pub fn insert(&mut self, id: ItemId, reason: Reason) -> bool {
        if self.contains(id) {
            return false;
        }
        self.reasons[id.index()] = Some(reason);
        true
    }
}
