//! What rustc's answers have decided so far. Each step of this folder adds to it.

use std::collections::{BTreeSet, HashSet};

use rustc_hash::{FxHashMap, FxHashSet};
use xtask_support::judges::Edition;

use crate::editions::{self, Construct};
use crate::index::ItemId;
use crate::oracle::Configuration;
use crate::reach::{Choices, Graph, Live};
use crate::syntax::{Edits, NodeId};

pub struct Decisions {
    pub edition: Edition,
    pub choices: Choices,
    /// The ways in which the original and the file are compiled to be compared.
    pub configurations: BTreeSet<Configuration>,
    /// What rustc has suggested for syntax that `edition` no longer has, and where.
    pub(super) fixes: Edits,
    pub(super) fixed: HashSet<(NodeId, String)>,
    /// The sites that have been tried another way than they are written.
    pub(super) states: FxHashMap<(NodeId, Construct), Rewriting>,
    /// The items whose calls rustc could not tell, since they do not compile.
    pub(super) unchecked: FxHashSet<ItemId>,
}

/// What has become of a construct whose meaning depends on the edition.
#[derive(Clone, Copy, PartialEq)]
pub enum Rewriting {
    AsWritten,
    Rewritten,
    /// The rewriting does not compile, or is not called for.
    LeftAlone,
}

impl Decisions {
    pub fn new(edition: Edition, configurations: Vec<Configuration>) -> Self {
        let (choices, fixes, fixed, states, unchecked) = Default::default();
        let configurations = configurations.into_iter().collect();
        Self { edition, choices, configurations, fixes, fixed, states, unchecked }
    }

    pub fn live(&self, graph: &Graph) -> Live {
        graph.reach(&self.choices)
    }

    /// Switches to `edition`, and forgets the fixes that were made for the previous one.
    pub fn move_to(&mut self, edition: Edition) {
        if std::mem::replace(&mut self.edition, edition) != edition {
            (self.fixes, self.fixed, self.choices.capturing_all) = Default::default();
        }
    }

    /// The changes that the live code needs to be valid in the edition, and then `more`.
    pub fn syntax_edits(&self, graph: &Graph, live: &Live, more: &Edits) -> Edits {
        let mut edits = editions::syntax_edits(graph, live, &self.choices, self.edition);
        edits.merge(&self.fixes);
        edits.merge(more);
        edits
    }

    /// How many impls have been put back and suggestions taken.
    pub(super) fn repairs(&self) -> usize {
        self.choices.pinned.len() + self.choices.capturing_all.len() + self.fixed.len()
    }
}
