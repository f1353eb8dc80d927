//! What rustc's answers have decided so far. Each step of this folder adds to it.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};
use xtask_support::judges::Edition;

use crate::editions::{self, Construct, Site};
use crate::index::{Index, ItemId, ItemKind};
use crate::oracle::Configuration;
use crate::reach::{Choices, Graph, Live};
use crate::syntax::{Edits, NodeId};

#[derive(Debug)]
pub struct Decisions {
    /// The edition of the bundle.
    pub edition: Edition,
    pub choices: Choices,
    /// The ways in which the original and the file are compiled to be compared.
    pub configurations: BTreeSet<Configuration>,
    /// What rustc has suggested for syntax that `edition` no longer has.
    pub(super) fixes: Edits,
    /// The place and the text of each of those fixes, so that none is made twice.
    pub(super) known_fixes: FxHashSet<(NodeId, String)>,
    /// The items whose calls rustc could not tell, since they do not compile.
    pub(super) unchecked: FxHashSet<ItemId>,
    /// The sites that have been tried in another way than they are written.
    rewritings: FxHashMap<(NodeId, Construct), Rewriting>,
}

/// What has become of a construct whose meaning depends on the edition.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Rewriting {
    /// It is as it was written, and its rewriting can still be tried.
    Untried,
    Rewritten,
    /// The rewriting does not compile, or is not called for.
    LeftAlone,
}

impl Decisions {
    pub fn new(edition: Edition, configurations: Vec<Configuration>) -> Self {
        Self {
            edition,
            choices: Choices::default(),
            configurations: configurations.into_iter().collect(),
            fixes: Edits::default(),
            known_fixes: FxHashSet::default(),
            unchecked: FxHashSet::default(),
            rewritings: FxHashMap::default(),
        }
    }

    pub fn live(&self, graph: &Graph) -> Live {
        graph.reach(&self.choices)
    }

    /// Switches to `edition`, and forgets the fixes that were made for the previous one.
    pub fn set_edition(&mut self, edition: Edition) {
        if self.edition == edition {
            return;
        }
        self.edition = edition;
        self.fixes = Edits::default();
        self.known_fixes.clear();
        self.choices.capturing_all.clear();
    }

    /// The changes that the live code needs to be valid in the edition, and then `more`.
    pub fn syntax_edits(&self, graph: &Graph, live: &Live, more: &Edits) -> Edits {
        let mut edits = editions::syntax_edits(graph, live, &self.choices, self.edition);
        edits.merge(&self.fixes);
        edits.merge(more);
        edits
    }

    /// Puts items back for good. Returns whether any of them had not been put back before.
    pub(super) fn restore(
        &mut self,
        index: &Index,
        items: impl IntoIterator<Item = ItemId>,
    ) -> bool {
        let mut has_new_item = false;
        for id in items {
            self.choices.held_back.remove(&id);
            has_new_item |= self.choices.pinned.insert(id);
        }
        if has_new_item {
            // An import that was unused may be needed by what has come back.
            self.choices.held_back.retain(|&id| index[id].kind != ItemKind::Import);
        }
        has_new_item
    }

    /// How many impls have been put back and suggestions taken.
    pub(super) fn repair_count(&self) -> usize {
        self.choices.pinned.len() + self.choices.capturing_all.len() + self.known_fixes.len()
    }

    /// What `set_rewriting` has last said of a site.
    pub(super) fn chosen_rewriting(&self, site: &Site) -> Option<Rewriting> {
        self.rewritings.get(&(site.node, site.construct)).copied()
    }

    pub(super) fn set_rewriting(&mut self, sites: &[Site], rewriting: Rewriting) {
        for site in sites {
            self.rewritings.insert((site.node, site.construct), rewriting);
        }
    }
}
