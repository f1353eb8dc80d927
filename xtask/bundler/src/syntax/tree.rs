//! The one tree of all files and expansions, and the cursor that walks it.

use super::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NodeId(u32);

#[derive(Debug)]
struct Entry {
    kind: SyntaxKind,
    is_removed: bool,
    parent: Option<NodeId>,
    first_child: Option<NodeId>,
    next_sibling: Option<NodeId>,
    /// For a leaf, its place in `Tree::tokens`.
    token: Option<u32>,
}

/// The expansions of a macro call are its last children, each of the kind `MACRO_ITEMS`. A
/// `TOKEN_TREE` has only leaves, unless it holds the parsed arguments of a macro that stays a call.
#[derive(Default)]
pub struct Tree {
    entries: Vec<Entry>,
    tokens: Vec<Token>,
}

#[derive(Clone, Copy)]
pub struct Node<'a> {
    tree: &'a Tree,
    pub id: NodeId,
}

impl Tree {
    pub fn node(&self, id: NodeId) -> Node<'_> {
        Node { tree: self, id }
    }

    pub fn add_leaf(&mut self, token: Token) -> NodeId {
        let id = self.add(token.kind, &[]);
        self.entry(id).token = Some(self.tokens.len() as u32);
        self.tokens.push(token);
        id
    }

    pub fn add(&mut self, kind: SyntaxKind, children: &[NodeId]) -> NodeId {
        let id = NodeId(self.entries.len() as u32);
        self.entries.push(Entry {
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
        self.entry(parent).first_child = children.first().copied();
        for (index, &child) in children.iter().enumerate() {
            let entry = self.entry(child);
            (entry.parent, entry.next_sibling) = (Some(parent), children.get(index + 1).copied());
        }
    }

    /// Makes the node `id` what `other` is, in the same place.
    pub fn overwrite(&mut self, id: NodeId, other: NodeId) {
        let children: Vec<NodeId> = self.node(other).children().map(|it| it.id).collect();
        self.entry(id).kind = self.node(other).kind();
        self.set_children(id, &children);
    }

    pub fn insert_after(&mut self, sibling: NodeId, new: NodeId) {
        let entry = self.entry(sibling);
        let place = (entry.parent, entry.next_sibling.replace(new));
        let entry = self.entry(new);
        (entry.parent, entry.next_sibling) = place;
    }

    pub fn append(&mut self, parent: NodeId, new: NodeId) {
        match self.node(parent).children_with_removed().last().map(|last| last.id) {
            Some(last) => self.insert_after(last, new),
            None => self.set_children(parent, &[new]),
        }
    }

    /// Hides a node from `children`, together with the comma after it.
    pub fn remove(&mut self, id: NodeId) {
        self.entry(id).is_removed = true;
        if let Some(comma) = self.node(id).next().filter(|it| it.kind() == COMMA).map(|it| it.id) {
            self.entry(comma).is_removed = true;
        }
    }

    fn entry(&mut self, id: NodeId) -> &mut Entry {
        &mut self.entries[id.0 as usize]
    }
}

impl<'a> Node<'a> {
    fn entry(self) -> &'a Entry {
        &self.tree.entries[self.id.0 as usize]
    }

    fn at(self, id: Option<NodeId>) -> Option<Self> {
        Some(self.tree.node(id?))
    }

    pub fn kind(self) -> SyntaxKind {
        self.entry().kind
    }

    pub fn is_removed(self) -> bool {
        self.entry().is_removed
    }

    /// The token of a leaf.
    pub fn token(self) -> Option<&'a Token> {
        Some(&self.tree.tokens[self.entry().token? as usize])
    }

    pub fn parent(self) -> Option<Self> {
        self.at(self.entry().parent)
    }

    pub fn is_in(self, kind: SyntaxKind) -> bool {
        self.parent().is_some_and(|parent| parent.kind() == kind)
    }

    /// The node itself, and then those around it.
    pub fn ancestors(self) -> impl Iterator<Item = Self> + use<'a> {
        std::iter::successors(Some(self), |node| node.parent())
    }

    pub fn next(self) -> Option<Self> {
        let next = |node: &Self| node.at(node.entry().next_sibling);
        std::iter::successors(next(&self), next).find(|node| !node.is_removed())
    }

    /// The siblings after it.
    pub fn following(self) -> impl Iterator<Item = Self> + use<'a> {
        std::iter::successors(self.next(), |node| node.next())
    }

    pub fn children_with_removed(self) -> impl Iterator<Item = Self> + use<'a> {
        let first = self.at(self.entry().first_child);
        std::iter::successors(first, |node| node.at(node.entry().next_sibling))
    }

    pub fn children(self) -> impl Iterator<Item = Self> + use<'a> {
        self.children_with_removed().filter(|child| !child.is_removed())
    }

    pub fn child(self, kind: SyntaxKind) -> Option<Self> {
        self.children().find(|child| child.kind() == kind)
    }

    pub fn children_of(self, kind: SyntaxKind) -> impl Iterator<Item = Self> + use<'a> {
        self.children().filter(move |child| child.kind() == kind)
    }

    pub fn has(self, kind: SyntaxKind) -> bool {
        self.child(kind).is_some()
    }

    /// The children that are neither tokens nor attributes, such as the operands of an expression.
    pub fn parts(self) -> impl Iterator<Item = Self> + use<'a> {
        self.children().filter(|child| child.token().is_none() && child.kind() != ATTR)
    }

    /// Calls `enter` on the node, and then on the children of each node for which it is true.
    pub fn walk(self, enter: &mut impl FnMut(Self) -> bool) {
        if enter(self) {
            self.children().for_each(|child| child.walk(enter));
        }
    }

    /// The node and all below it, in the order of the text.
    pub fn descendants(self) -> Vec<Self> {
        self.select(|_| true)
    }

    /// Those of the `descendants` that have this kind.
    pub fn find_all(self, kind: SyntaxKind) -> Vec<Self> {
        self.select(|it| it.kind() == kind)
    }

    fn select(self, is_wanted: impl Fn(Self) -> bool) -> Vec<Self> {
        let mut found = Vec::new();
        self.walk(&mut |node| {
            found.extend(is_wanted(node).then_some(node));
            true
        });
        found
    }

    /// The leaves as they were written, so without those of the expansions below the node.
    pub fn leaves(self) -> Vec<Self> {
        let mut leaves = Vec::new();
        self.walk(&mut |node| {
            leaves.extend(node.token().map(|_| node));
            node.id == self.id || node.kind() != MACRO_ITEMS
        });
        leaves
    }

    pub fn tokens(self) -> Vec<Token> {
        self.leaves().into_iter().filter_map(|leaf| leaf.token().copied()).collect()
    }

    /// The first token, or for an empty node the first of the nearest node around it.
    pub fn first(self) -> &'a Token {
        fn below(node: Node<'_>) -> Option<&Token> {
            node.token().or_else(|| node.children_with_removed().find_map(below))
        }
        self.ancestors().find_map(below).unwrap_or(&self.tree.tokens[0])
    }

    /// The text of the tokens with no spacing, which is enough to tell what a short node says.
    pub fn text(self) -> String {
        self.tokens().iter().map(|token| token.text).collect()
    }

    /// The text on one line, with a space wherever the source has any.
    pub fn spaced_text(self) -> String {
        let words = self
            .tokens()
            .into_iter()
            .flat_map(|it| [if it.gap.is_empty() { "" } else { " " }, it.text]);
        words.collect::<String>().trim_start().to_owned()
    }

    /// The leaf of the name that the node defines or, as a method call does, refers to.
    pub fn name_leaf(self) -> Option<Self> {
        let name = self.children().find(|child| matches!(child.kind(), NAME | NAME_REF))?;
        name.children().find(|leaf| leaf.token().is_some_and(|token| !token.text.is_empty()))
    }

    pub fn name(self) -> Option<&'static str> {
        Some(self.name_leaf()?.token()?.name())
    }

    /// Whether a macro wrote the node, or was given it.
    pub fn is_expanded(self) -> bool {
        self.ancestors().any(|node| node.kind() == MACRO_ITEMS)
    }

    /// Whether an item is a member of a trait or an impl, even if a macro call there wrote it.
    pub fn is_member(self) -> bool {
        let around =
            self.ancestors().skip(1).find(|it| !matches!(it.kind(), MACRO_ITEMS | MACRO_CALL));
        around.is_some_and(|it| it.kind() == ASSOC_ITEM_LIST)
    }

    /// The attributes before the node, and for a module also those at the top of its body.
    pub fn attributes(self) -> impl Iterator<Item = Self> + use<'a> {
        let inner = self.child(ITEM_LIST).into_iter().flat_map(|body| body.children_of(ATTR));
        self.children_of(ATTR).chain(inner)
    }

    pub fn attribute(self, name: &str) -> Option<Self> {
        self.attributes().find(|it| it.attribute_name() == name)
    }

    /// The first word of an attribute.
    pub fn attribute_name(self) -> &'static str {
        self.meta().first().map_or("", |it| it.first().text)
    }

    /// The leaves between the brackets of an attribute, without the delimiters of macro fragments.
    pub fn meta(self) -> Vec<Self> {
        let mut leaves = self.child(META).map(Self::leaves).unwrap_or_default();
        leaves.retain(|leaf| leaf.first().fragment.is_none());
        leaves
    }

    /// The last expression of a block's statements, which gives the block its value.
    pub fn tail(self) -> Option<Self> {
        self.parts().last().filter(|last| last.is_expression())
    }

    pub fn is_expression(self) -> bool {
        matches!(
            self.kind(),
            ARRAY_EXPR
                | AWAIT_EXPR
                | BIN_EXPR
                | BLOCK_EXPR
                | BREAK_EXPR
                | CALL_EXPR
                | CAST_EXPR
                | CLOSURE_EXPR
                | CONTINUE_EXPR
                | FIELD_EXPR
                | FOR_EXPR
                | IF_EXPR
                | INDEX_EXPR
                | LET_EXPR
                | LITERAL
                | LOOP_EXPR
                | MACRO_EXPR
                | MATCH_EXPR
                | METHOD_CALL_EXPR
                | PAREN_EXPR
                | PATH_EXPR
                | PREFIX_EXPR
                | RANGE_EXPR
                | RECORD_EXPR
                | REF_EXPR
                | RETURN_EXPR
                | TRY_EXPR
                | TUPLE_EXPR
                | UNDERSCORE_EXPR
                | WHILE_EXPR
        )
    }
}

impl std::fmt::Debug for Tree {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_struct("Tree").field("nodes", &self.entries.len()).finish_non_exhaustive()
    }
}

impl std::fmt::Debug for Node<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{:?}@{}", self.kind(), self.id.0)
    }
}
