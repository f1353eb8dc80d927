//! Which nodes are printed. The plan says that of items, and the nodes around them follow suit.

use super::state::Printer;
use crate::syntax::*;

impl Printer<'_> {
    pub(super) fn is_live(&self, node: Node) -> bool {
        if node.is_removed() {
            return false;
        }
        if let Some(item) = self.program.index.item_at(node.id) {
            return self.plan.live.contains(item);
        }
        match node.kind() {
            USE | USE_TREE_LIST => self.has_live_child(node, USE_TREE),
            USE_TREE => self.has_live_child(node, USE_TREE_LIST),
            ATTR => !self.is_on_expanded_call(node) && !self.is_emptied_derive(node),
            MACRO_CALL if self.expands_to_items(node) => self.has_live_child(node, MACRO_ITEMS),
            MACRO_ITEMS => self.live_parts(node).next().is_some(),
            _ => true,
        }
    }

    pub(super) fn live_parts<'t>(&self, node: Node<'t>) -> impl Iterator<Item = Node<'t>> {
        node.parts().filter(|&part| self.is_live(part))
    }

    /// Whether a call is printed as its expansions.
    pub(super) fn is_printed_expanded(&self, call: Node) -> bool {
        call.has(MACRO_ITEMS) && !self.plan.kept_calls.contains(&call.id)
    }

    fn has_live_child(&self, node: Node, kind: SyntaxKind) -> bool {
        node.children_of(kind).any(|child| self.is_live(child))
    }

    fn expands_to_items(&self, call: Node) -> bool {
        call.has(MACRO_ITEMS) && self.program.calls[&call.id].position == Position::Items
    }

    /// Whether an attribute belongs to a call that is not printed, whose expansions then carry it.
    fn is_on_expanded_call(&self, attribute: Node) -> bool {
        if let Some(owner) = attribute.parent()
            && owner.kind() == MACRO_EXPR
            && let Some(call) = owner.child(MACRO_CALL)
        {
            self.is_printed_expanded(call)
                && self.program.calls[&call.id].position == Position::Statements
        } else {
            false
        }
    }

    /// Whether an attribute is a `#[derive]` of which no name is live.
    fn is_emptied_derive(&self, attribute: Node) -> bool {
        let Some(meta) = attribute.child(META) else { return false };
        let Some(list) = meta.child(TOKEN_TREE) else { return false };
        is_derive_list(list) && self.live_parts(list).next().is_none()
    }
}

/// Whether a node is the list of a `#[derive]`, whose names are parsed as types.
pub(super) fn is_derive_list(node: Node) -> bool {
    node.kind() == TOKEN_TREE && node.has(PATH_TYPE)
}
