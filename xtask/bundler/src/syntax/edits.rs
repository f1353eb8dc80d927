//! Changes to the text of a tree, which leave the tree as it is.

use rustc_hash::{FxHashMap, FxHashSet};

use super::tree::{Node, NodeId};

/// The text that is printed in the place of a leaf.
#[derive(Clone, Debug)]
pub struct Replacement {
    pub text: String,
    /// Whether the same change can be made where the token was written, in a macro's rules or in
    /// the arguments of a call, and the macro will still match as before.
    pub is_portable: bool,
    /// Whether the leaf is not the first of several that were replaced together, so that its
    /// spacing is dropped too.
    pub is_later: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Edits {
    replacements: FxHashMap<NodeId, Replacement>,
    /// The text before a node and the text after it.
    wrappers: FxHashMap<NodeId, [String; 2]>,
    /// Holds each pair of swapped nodes in both directions.
    swaps: FxHashMap<NodeId, NodeId>,
    /// The nodes around which every macro call has to be printed as its expansion.
    forced_expansions: FxHashSet<NodeId>,
}

impl Edits {
    /// Whether some leaves were written side by side, and no macro has taken them apart since.
    pub fn is_portable(leaves: &[Node]) -> bool {
        if leaves.iter().any(|leaf| leaf.first_token().is_loose) {
            return false;
        }
        leaves.windows(2).all(|pair| pair[0].first_token().is_followed_by(pair[1].first_token()))
    }

    /// Puts `text` in the place of neighbouring leaves.
    pub fn replace(&mut self, leaves: &[Node], text: impl Into<String>) {
        let Some((first, rest)) = leaves.split_first() else { return };
        let is_portable = Self::is_portable(leaves);

        let replacement = Replacement { text: text.into(), is_portable, is_later: false };
        self.replacements.insert(first.id, replacement);
        for leaf in rest {
            let erasure = Replacement { text: String::new(), is_portable, is_later: true };
            self.replacements.insert(leaf.id, erasure);
        }
    }

    /// Swaps a leaf for another single token of its kind, which every macro matches alike.
    pub fn respell(&mut self, leaf: NodeId, text: impl Into<String>) {
        let replacement = Replacement { text: text.into(), is_portable: true, is_later: false };
        self.replacements.insert(leaf, replacement);
    }

    /// Puts text around a node, outside of whatever is around it already.
    pub fn wrap(&mut self, node: NodeId, before: &str, after: &str) {
        let [old_before, old_after] = self.wrappers.entry(node).or_default();
        old_before.insert_str(0, before);
        old_after.push_str(after);
    }

    /// Makes the printer print any macro call around the node as its expansion.
    pub fn force_expansion(&mut self, node: NodeId) {
        self.forced_expansions.insert(node);
    }

    /// Does `force_expansion` for each node that `other` changes in any way.
    pub fn force_expansion_around(&mut self, other: &Self) {
        self.forced_expansions.extend(other.replacements.keys());
        self.forced_expansions.extend(other.wrappers.keys());
        self.forced_expansions.extend(other.swaps.keys());
        self.forced_expansions.extend(&other.forced_expansions);
    }

    /// Whether the node has a change that the macro call around it cannot show.
    pub fn needs_expansion(&self, node: NodeId) -> bool {
        self.forced_expansions.contains(&node) || self.wrappers.contains_key(&node)
    }

    /// Makes two nodes change places.
    pub fn swap(&mut self, one: NodeId, other: NodeId) {
        self.swaps.insert(one, other);
        self.swaps.insert(other, one);
    }

    /// The node that is printed in the place of `node`.
    pub fn in_place_of(&self, node: NodeId) -> NodeId {
        self.swaps.get(&node).copied().unwrap_or(node)
    }

    /// Adds `other`, whose replacements win and whose wrappers go outside.
    pub fn merge(&mut self, other: &Self) {
        for (&leaf, replacement) in &other.replacements {
            self.replacements.insert(leaf, replacement.clone());
        }
        self.swaps.extend(&other.swaps);
        self.forced_expansions.extend(&other.forced_expansions);
        for (&node, [before, after]) in &other.wrappers {
            self.wrap(node, before, after);
        }
    }

    /// Whether the node itself is replaced or wrapped.
    pub fn changes(&self, node: NodeId) -> bool {
        self.replacements.contains_key(&node) || self.wrappers.contains_key(&node)
    }

    pub fn replacement(&self, leaf: NodeId) -> Option<&Replacement> {
        self.replacements.get(&leaf)
    }

    /// The text before the node and the text after it.
    pub fn wrapper(&self, node: NodeId) -> Option<&[String; 2]> {
        self.wrappers.get(&node)
    }

    /// Whether nothing is replaced, wrapped or forced to expand. Swaps do not count.
    pub fn is_empty(&self) -> bool {
        self.replacements.is_empty()
            && self.wrappers.is_empty()
            && self.forced_expansions.is_empty()
    }
}
