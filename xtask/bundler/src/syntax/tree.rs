//! The one tree of all files and expansions, and the cursor that walks it.

use std::fmt;
use std::iter::successors;

use ra_ap_parser::SyntaxKind::{self, *};

use super::token::Token;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NodeId(u32);

#[derive(Debug)]
struct NodeData {
    kind: SyntaxKind,
    is_removed: bool,
    parent: Option<NodeId>,
    first_child: Option<NodeId>,
    next_sibling: Option<NodeId>,
    /// For a leaf, its index in `Tree::tokens`.
    token: Option<u32>,
}

/// The expansions of a macro call are its last children, each of the kind `MACRO_ITEMS`. A
/// `TOKEN_TREE` has only leaves, unless it holds the parsed arguments of a macro that stays a call.
#[derive(Default)]
pub struct Tree {
    nodes: Vec<NodeData>,
    tokens: Vec<Token>,
}

/// A cursor for reading a `Tree`. To hold on to a node while the tree changes, keep its `id`.
#[derive(Clone, Copy)]
pub struct Node<'a> {
    tree: &'a Tree,
    pub id: NodeId,
}

impl Tree {
    pub fn node(&self, id: NodeId) -> Node<'_> {
        Node { tree: self, id }
    }

    /// Adds a leaf that has no parent yet.
    pub fn add_leaf(&mut self, token: Token) -> NodeId {
        let id = self.add(token.kind, &[]);
        self.data_mut(id).token = Some(self.tokens.len() as u32);
        self.tokens.push(token);
        id
    }

    /// Adds a node that has no parent yet.
    pub fn add(&mut self, kind: SyntaxKind, children: &[NodeId]) -> NodeId {
        let id = NodeId(self.nodes.len() as u32);
        self.nodes.push(NodeData {
            kind,
            is_removed: false,
            parent: None,
            first_child: None,
            next_sibling: None,
            token: None,
        });
        self.set_children(id, children);
        id
    }

    pub fn set_children(&mut self, parent: NodeId, children: &[NodeId]) {
        self.data_mut(parent).first_child = children.first().copied();
        for (index, &child) in children.iter().enumerate() {
            let data = self.data_mut(child);
            data.parent = Some(parent);
            data.next_sibling = children.get(index + 1).copied();
        }
    }

    /// Gives the node `id` the kind and the children of `other`. It keeps its place in the tree.
    pub fn overwrite(&mut self, id: NodeId, other: NodeId) {
        let children: Vec<NodeId> = self.node(other).children().map(|child| child.id).collect();
        self.data_mut(id).kind = self.node(other).kind();
        self.set_children(id, &children);
    }

    pub fn insert_after(&mut self, sibling: NodeId, new: NodeId) {
        let sibling_data = self.data_mut(sibling);
        let parent = sibling_data.parent;
        let next_sibling = sibling_data.next_sibling.replace(new);

        let new_data = self.data_mut(new);
        new_data.parent = parent;
        new_data.next_sibling = next_sibling;
    }

    /// Makes `new` the last child of `parent`.
    pub fn append(&mut self, parent: NodeId, new: NodeId) {
        match self.node(parent).children_with_removed().last() {
            Some(last) => self.insert_after(last.id, new),
            None => self.set_children(parent, &[new]),
        }
    }

    /// Hides a node from `children`, together with the comma after it.
    pub fn remove(&mut self, id: NodeId) {
        self.data_mut(id).is_removed = true;
        if let Some(next) = self.node(id).next()
            && next.kind() == COMMA
        {
            let comma = next.id;
            self.data_mut(comma).is_removed = true;
        }
    }

    fn data_mut(&mut self, id: NodeId) -> &mut NodeData {
        &mut self.nodes[id.0 as usize]
    }
}

impl<'a> Node<'a> {
    fn data(self) -> &'a NodeData {
        &self.tree.nodes[self.id.0 as usize]
    }

    /// The ids of some nodes, which stay valid while the tree changes.
    pub fn ids(nodes: &[Self]) -> Vec<NodeId> {
        nodes.iter().map(|node| node.id).collect()
    }

    pub fn kind(self) -> SyntaxKind {
        self.data().kind
    }

    pub fn is_removed(self) -> bool {
        self.data().is_removed
    }

    /// The token of a leaf.
    pub fn token(self) -> Option<&'a Token> {
        let index = self.data().token?;
        Some(&self.tree.tokens[index as usize])
    }

    pub fn parent(self) -> Option<Self> {
        self.data().parent.map(|id| self.tree.node(id))
    }

    /// Whether the node's parent has this kind.
    pub fn has_parent(self, kind: SyntaxKind) -> bool {
        self.parent().is_some_and(|parent| parent.kind() == kind)
    }

    /// The node itself, and then those around it.
    pub fn ancestors(self) -> impl Iterator<Item = Self> + use<'a> {
        successors(Some(self), |node| node.parent())
    }

    fn next_with_removed(self) -> Option<Self> {
        self.data().next_sibling.map(|id| self.tree.node(id))
    }

    /// The next sibling that has not been removed.
    pub fn next(self) -> Option<Self> {
        let mut sibling = self.next_with_removed()?;
        while sibling.is_removed() {
            sibling = sibling.next_with_removed()?;
        }
        Some(sibling)
    }

    /// The siblings after the node.
    pub fn following(self) -> impl Iterator<Item = Self> + use<'a> {
        successors(self.next(), |node| node.next())
    }

    pub fn children_with_removed(self) -> impl Iterator<Item = Self> + use<'a> {
        let first = self.data().first_child.map(|id| self.tree.node(id));
        successors(first, |node| node.next_with_removed())
    }

    pub fn children(self) -> impl Iterator<Item = Self> + use<'a> {
        self.children_with_removed().filter(|child| !child.is_removed())
    }

    /// The first child of this kind.
    pub fn child(self, kind: SyntaxKind) -> Option<Self> {
        self.children().find(|child| child.kind() == kind)
    }

    pub fn children_of(self, kind: SyntaxKind) -> impl Iterator<Item = Self> + use<'a> {
        self.children().filter(move |child| child.kind() == kind)
    }

    /// Whether the node has a child of this kind.
    pub fn has(self, kind: SyntaxKind) -> bool {
        self.child(kind).is_some()
    }

    /// Calls `enter` on the node, and then on the children of each node for which it is true.
    pub fn walk(self, enter: &mut impl FnMut(Self) -> bool) {
        if enter(self) {
            for child in self.children() {
                child.walk(enter);
            }
        }
    }

    /// The node and all below it, in the order of the text.
    pub fn descendants(self) -> Vec<Self> {
        let mut descendants = Vec::new();
        self.walk(&mut |node| {
            descendants.push(node);
            true
        });
        descendants
    }

    /// Those of the `descendants` that have this kind.
    pub fn find_all(self, kind: SyntaxKind) -> Vec<Self> {
        let mut found = Vec::new();
        self.walk(&mut |node| {
            if node.kind() == kind {
                found.push(node);
            }
            true
        });
        found
    }

    /// The leaves as they were written, so without those of the expansions below the node.
    pub fn leaves(self) -> Vec<Self> {
        let mut leaves = Vec::new();
        self.walk(&mut |node| {
            if node.token().is_some() {
                leaves.push(node);
            }
            node.id == self.id || node.kind() != MACRO_ITEMS
        });
        leaves
    }

    /// The tokens of the `leaves`.
    pub fn tokens(self) -> Vec<Token> {
        self.leaves().into_iter().filter_map(|leaf| leaf.token().copied()).collect()
    }

    /// The first token, or for an empty node the first of the nearest node around it.
    pub fn first_token(self) -> &'a Token {
        self.ancestors().find_map(Self::first_token_below).unwrap_or(&self.tree.tokens[0])
    }

    fn first_token_below(self) -> Option<&'a Token> {
        match self.token() {
            Some(token) => Some(token),
            None => self.children_with_removed().find_map(Self::first_token_below),
        }
    }

    /// The text of the tokens with no spacing, which is enough to tell what a short node says.
    pub fn text(self) -> String {
        self.tokens().iter().map(|token| token.text).collect()
    }

    /// The text on one line, with a space wherever the source has any.
    pub fn spaced_text(self) -> String {
        let mut text = String::new();
        for token in self.tokens() {
            if !token.gap.is_empty() {
                text.push(' ');
            }
            text.push_str(token.text);
        }
        text.trim_start().to_owned()
    }
}

/// Brief, since a derive would print every file of the program.
impl fmt::Debug for Tree {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Tree").field("nodes", &self.nodes.len()).finish_non_exhaustive()
    }
}

/// Prints the kind and the id, as in `FN@12`.
impl fmt::Debug for Node<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{:?}@{}", self.kind(), self.id.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn child_kinds(node: Node) -> Vec<SyntaxKind> {
        node.children().map(Node::kind).collect()
    }

    #[test]
    fn a_removed_node_takes_its_comma_along() {
        let mut tree = Tree::default();
        let children = [LITERAL, COMMA, PATH_EXPR].map(|kind| tree.add(kind, &[]));
        let list = tree.add(ARG_LIST, &children);

        tree.remove(children[0]);

        assert_eq!(child_kinds(tree.node(list)), [PATH_EXPR]);
        assert_eq!(tree.node(list).children_with_removed().count(), 3);
    }

    #[test]
    fn nodes_are_inserted_and_appended_in_order() {
        let mut tree = Tree::default();
        let [list, first, middle, last] =
            [ITEM_LIST, USE, STRUCT, FN].map(|kind| tree.add(kind, &[]));

        tree.append(list, first);
        tree.append(list, last);
        tree.insert_after(first, middle);

        assert_eq!(child_kinds(tree.node(list)), [USE, STRUCT, FN]);
        assert!(tree.node(middle).has_parent(ITEM_LIST));
    }
}
