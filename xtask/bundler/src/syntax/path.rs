//! The names of a path such as `crate::graph::Graph::new`, without its generic arguments.

use ra_ap_parser::SyntaxKind::*;
use xtask_support::judges::Edition;

use super::token::Token;
use super::tree::{Node, NodeId};

/// Where the first name of a path is looked up.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Start {
    /// The first name is looked up where the path stands.
    Scope,
    /// `::name` names a crate.
    Crates,
    /// In edition 2015, an import and `::name` start at the crate's root.
    Root,
    /// `<T as Trait>::name` has only members of a type after it.
    Type,
}

#[derive(Clone, Debug)]
pub struct Path {
    pub start: Start,
    /// The leaves of a leading `::`.
    pub colons: Vec<NodeId>,
    pub names: Vec<Leaf>,
}

/// A token with its node. It does not borrow the tree, which may therefore change.
#[derive(Clone, Copy, Debug)]
pub struct Leaf {
    pub id: NodeId,
    pub token: Token,
}

impl Leaf {
    pub fn of(node: Node) -> Self {
        Self { id: node.id, token: *node.first_token() }
    }
}

impl Path {
    fn empty() -> Self {
        Self { start: Start::Scope, colons: Vec::new(), names: Vec::new() }
    }

    /// Reads a `PATH` node.
    pub fn of(node: Node) -> Self {
        let mut path = Self::empty();
        path.append_segments(node);
        path
    }

    /// The whole path of a `USE_TREE`: for the `c` in `use a::{b, c}`, that is `a::c`.
    pub fn of_import(use_tree: Node) -> Self {
        let ancestors = use_tree.ancestors().take_while(|node| node.kind() != USE);
        let use_trees: Vec<Node> = ancestors.filter(|node| node.kind() == USE_TREE).collect();

        let mut path = Self::empty();
        for use_tree in use_trees.into_iter().rev() {
            match use_tree.child(PATH) {
                Some(part) => path.append_segments(part),
                None => path.read_leading_colons(use_tree),
            }
        }
        if path.names.first().is_some_and(|first| first.token.edition == Edition::E2015) {
            path.start = Start::Root;
        }
        path
    }

    fn read_leading_colons(&mut self, node: Node) {
        if !self.names.is_empty() || node.first_token().kind != COLON {
            return;
        }
        let colons = node.children().take_while(|child| child.kind() == COLON);
        self.colons = colons.map(|colon| colon.id).collect();
        self.start = match node.first_token().edition {
            Edition::E2015 => Start::Root,
            _ => Start::Crates,
        };
    }

    /// The parser nests a path to the left: `a::b::c` is the path `a::b` and the segment `c`.
    fn append_segments(&mut self, path: Node) {
        if let Some(qualifier) = path.child(PATH) {
            self.append_segments(qualifier);
        }
        let Some(segment) = path.child(PATH_SEGMENT) else { return };
        self.read_leading_colons(segment);
        match segment.name_leaf() {
            Some(leaf) => self.names.push(Leaf::of(leaf)),
            None => self.start = Start::Type,
        }
    }

    /// The last name, which is empty if the path has none.
    pub fn last_name(&self) -> &'static str {
        self.names.last().map_or("", |last| last.token.name())
    }

    /// The name of a path that is a single name, with no `::` before it.
    pub fn bare_name(&self) -> Option<&Token> {
        match &self.names[..] {
            [only] if self.start == Start::Scope => Some(&only.token),
            _ => None,
        }
    }
}
