//! The punctuation that a text can do without: what removed code has left behind, and more if it is
//! minified. No name changes, since judges ban obfuscation.

use super::liveness::is_derive_list;
use super::state::Printer;
use crate::emit::writer::Spacing;
use crate::index::Namespace;
use crate::syntax::*;

impl<'a> Printer<'a> {
    /// Prints an impl. Inherent impls that follow each other under the same header become one.
    pub(super) fn print_joined_impl(&mut self, node: Node<'a>) {
        let next = node.following().find(|&sibling| self.is_live(sibling));
        let joins_next = next.is_some_and(|next| can_join_impls(node, next));
        let joins_previous = self.is_impl_open;
        // The members may hold impls of their own.
        self.is_impl_open = false;

        for child in node.children() {
            if !self.is_live(child) {
                continue;
            }
            if child.kind() != ASSOC_ITEM_LIST {
                if !joins_previous {
                    self.print_node(child);
                }
                continue;
            }
            for member in child.children() {
                let is_shared_brace = match member.kind() {
                    L_CURLY => joins_previous,
                    R_CURLY => joins_next,
                    _ => false,
                };
                if !is_shared_brace && self.is_live(member) {
                    self.print_node(member);
                }
            }
        }
        self.is_impl_open = joins_next;
    }

    /// Whether an import can drop its braces because only one entry is live, as in `use a::{b};`.
    pub(super) fn has_needless_braces(&self, list: Node) -> bool {
        list.kind() == USE_TREE_LIST
            && self.only_live_entry(list).is_some_and(|entry| entry.first_token().kind != SELF_KW)
    }

    fn only_live_entry<'t>(&self, list: Node<'t>) -> Option<Node<'t>> {
        let mut entries = self.live_parts(list);
        let first = entries.next()?;
        if entries.next().is_none() { Some(first) } else { None }
    }

    /// Whether a `USE_TREE` has come down to `a::b::{self}`, and `a::b` imports no more than that.
    pub(super) fn imports_only_self(&self, tree: Node) -> bool {
        let index = &self.program.index;
        let Some(list) = tree.child(USE_TREE_LIST) else { return false };
        let Some(entry) = self.only_live_entry(list) else { return false };
        let Some(import) = index.item_at(entry.id) else { return false };

        let is_plain_self = entry.text() == "self"
            && entry.descendants().iter().all(|node| !self.plan.edits.changes(node.id));
        let path = Path::of_import(tree);
        if !is_plain_self || !tree.has(PATH) || path.names.len() < 2 {
            return false;
        }

        // Without the braces, a function or a macro of the same name would be imported too.
        let has_own_item_in = |namespace| {
            let found = index.resolve(index[import].scope, &path, namespace).found;
            found.items().next().is_some()
        };
        !standard::is_macro(path.last_name())
            && !has_own_item_in(Namespace::Values)
            && !has_own_item_in(Namespace::Macros)
    }

    /// Whether a node is the first that is printed of a list of imports or derives.
    pub(super) fn is_first_live_entry(&self, entry: Node) -> bool {
        let Some(list) = entry.parent() else { return false };
        is_prunable_list(list)
            && self.live_parts(list).next().is_some_and(|first| first.id == entry.id)
    }

    /// Whether the text can drop this comma. It must stay in a one-element tuple, and in the
    /// arguments of a macro, whose rules may require it.
    pub(super) fn is_spare_comma(&self, comma: Node) -> bool {
        let Some(list) = comma.parent() else { return false };
        let wants_no_trailing_comma = self.writer.spacing == Spacing::Minified
            || (is_prunable_list(list) && closes_on_same_line(list));
        if !wants_no_trailing_comma {
            return false;
        }

        match list.kind() {
            TUPLE_EXPR | TUPLE_PAT | TUPLE_TYPE if list.parts().count() < 2 => false,
            TOKEN_TREE => is_derive_list(list) && self.kind_after(comma) == Some(R_PAREN),
            MATCH_ARM => self.can_end_without_comma(list),
            _ => {
                matches!(self.kind_after(comma), Some(R_PAREN | R_BRACK | R_CURLY | R_ANGLE) | None)
            }
        }
    }

    /// The kind of the next live sibling of a comma, other than another comma.
    fn kind_after(&self, comma: Node) -> Option<SyntaxKind> {
        let next = comma.following().find(|&node| node.kind() != COMMA && self.is_live(node))?;
        Some(next.kind())
    }

    /// The last arm of a `match` needs no comma. Nor does an arm that ends in a block, unless the
    /// next pattern could be read as going on from that block.
    fn can_end_without_comma(&self, arm: Node) -> bool {
        let ends_in_block = arm.parts().last().is_some_and(|body| {
            body.kind() == BLOCK_EXPR && self.plan.edits.wrapper(body.id).is_none()
        });
        match arm.next().map(|next| next.first_token().kind) {
            None | Some(R_CURLY) => true,
            Some(DOT | L_PAREN | L_BRACK) => false,
            Some(_) => ends_in_block,
        }
    }
}

fn can_join_impls(first: Node, second: Node) -> bool {
    is_joinable_impl(first) && is_joinable_impl(second) && header_of(first) == header_of(second)
}

/// Whether a node is an inherent impl that no macro wrote and that has no inner attribute.
fn is_joinable_impl(node: Node) -> bool {
    node.kind() == IMPL
        && !node.has(FOR_KW)
        && !node.is_in_expansion()
        && node.child(ASSOC_ITEM_LIST).is_some_and(|members| !members.has(ATTR))
}

/// The texts of all that comes before an impl's members, attributes included.
fn header_of(node: Node) -> Vec<String> {
    node.children().filter(|child| child.kind() != ASSOC_ITEM_LIST).map(Node::text).collect()
}

/// Whether a node is a list from which single entries are removed: imports or derives.
fn is_prunable_list(node: Node) -> bool {
    node.kind() == USE_TREE_LIST || is_derive_list(node)
}

/// Whether a list's closing bracket is on the same line as what comes before it.
fn closes_on_same_line(list: Node) -> bool {
    list.children().last().is_some_and(|bracket| !bracket.first_token().gap.contains('\n'))
}
