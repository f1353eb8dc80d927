//! Changes to the text of a tree, which leave the tree as it is.

use rustc_hash::{FxHashMap, FxHashSet};

use super::*;

#[derive(Clone, Debug)]
pub struct Replacement {
    pub text: String,
    /// The same change can be made where the token was written, in a macro's rules or in the
    /// arguments of a call, and the macro will still match as before.
    pub is_portable: bool,
    /// The leaf is not the first of those that were replaced together, so its spacing goes too.
    pub is_later: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Edits {
    replacements: FxHashMap<NodeId, Replacement>,
    wrappers: FxHashMap<NodeId, [String; 2]>,
    swaps: FxHashMap<NodeId, NodeId>,
    forced: FxHashSet<NodeId>,
}

impl Edits {
    /// Whether some leaves were written side by side, and no macro has taken them apart since.
    pub fn is_portable(leaves: &[Node]) -> bool {
        leaves.iter().all(|leaf| !leaf.first().is_loose)
            && leaves.windows(2).all(|pair| pair[0].first().is_followed_by(pair[1].first()))
    }

    /// Puts `text` in the place of neighbouring leaves.
    pub fn replace(&mut self, leaves: &[Node], text: impl Into<String>) {
        let (is_portable, mut text) = (Self::is_portable(leaves), text.into());
        for (at, leaf) in leaves.iter().enumerate() {
            self.replacements.insert(
                leaf.id,
                Replacement { text: std::mem::take(&mut text), is_portable, is_later: at > 0 },
            );
        }
    }

    /// Swaps a leaf for another single token of its kind, which every macro matches alike.
    pub fn respell(&mut self, leaf: NodeId, text: impl Into<String>) {
        self.replacements
            .insert(leaf, Replacement { text: text.into(), is_portable: true, is_later: false });
    }

    /// Puts text around a node, outside of whatever is around it already.
    pub fn wrap(&mut self, node: NodeId, before: &str, after: &str) {
        let [old_before, old_after] = self.wrappers.entry(node).or_default();
        old_before.insert_str(0, before);
        old_after.push_str(after);
    }

    /// Has any macro call around the node printed as its expansion.
    pub fn force_expansion(&mut self, node: NodeId) {
        self.forced.insert(node);
    }

    /// Has each macro call printed as its expansion in which `other` changes anything.
    pub fn force_expansion_around(&mut self, other: &Self) {
        self.forced.extend(other.replacements.keys().chain(other.wrappers.keys()));
        self.forced.extend(other.swaps.keys().chain(&other.forced));
    }

    /// Whether the node has a change that the macro call around it cannot show.
    pub fn needs_expansion(&self, node: NodeId) -> bool {
        self.forced.contains(&node) || self.wrappers.contains_key(&node)
    }

    /// Has two nodes change places.
    pub fn swap(&mut self, one: NodeId, other: NodeId) {
        self.swaps.extend([(one, other), (other, one)]);
    }

    /// The node that is printed in the place of `node`.
    pub fn in_place_of(&self, node: NodeId) -> NodeId {
        self.swaps.get(&node).copied().unwrap_or(node)
    }

    /// Adds `other`, whose replacements win and whose wrappers go outside.
    pub fn merge(&mut self, other: &Self) {
        self.replacements.extend(other.replacements.iter().map(|(&leaf, new)| (leaf, new.clone())));
        self.swaps.extend(&other.swaps);
        self.forced.extend(&other.forced);
        for (&node, [before, after]) in &other.wrappers {
            self.wrap(node, before, after);
        }
    }

    pub fn changes(&self, node: NodeId) -> bool {
        self.replacements.contains_key(&node) || self.wrappers.contains_key(&node)
    }

    pub fn replacement(&self, leaf: NodeId) -> Option<&Replacement> {
        self.replacements.get(&leaf)
    }

    pub fn wrapper(&self, node: NodeId) -> Option<&[String; 2]> {
        self.wrappers.get(&node)
    }

    pub fn is_empty(&self) -> bool {
        self.replacements.is_empty() && self.wrappers.is_empty() && self.forced.is_empty()
    }
}
