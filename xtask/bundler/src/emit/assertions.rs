//! A failed `assert!` quotes its condition, whose text bundling may change.

use xtask_support::judges::Edition;

use super::Linker;
use crate::index::ItemId;
use crate::reach::{Graph, Live};
use crate::syntax::*;

/// The conditions in an item that an assertion would quote otherwise than in the item's own crate.
fn reworded<'a>(id: ItemId, graph: &Graph<'a>, edits: &Edits, edition: Edition) -> Vec<Node<'a>> {
    let (program, renames, mut conditions) =
        (graph.program, &graph.references(id).renames, Vec::new());
    let is_reworded = |node: Node| match node.token() {
        Some(token) => {
            edits.replacement(node.id).or(renames.replacement(node.id)).is_some()
                || token.text == "$crate"
                || token.is_added && !token.text.is_empty()
                || token.is_new_keyword_in(edition)
        }
        None => node.kind() == MACRO_CALL,
    };
    program.walk_own(id, &mut |node| {
        if node.kind() == MACRO_CALL
            && matches!(program.standard_macro(node), Some("assert" | "debug_assert"))
            && let [condition] =
                Vec::from_iter(node.children_of(TOKEN_TREE).flat_map(Node::parts))[..]
        {
            conditions
                .extend(condition.descendants().into_iter().any(is_reworded).then_some(condition));
        }
    });
    conditions
}

/// Whether the program may get hold of the message of a panic.
pub fn catches_panics(graph: &Graph, live: &Live) -> bool {
    let mut catches = false;
    for id in graph.items(live) {
        graph.program.walk_own(id, &mut |node| {
            catches |= node.kind() == NAME_REF
                && matches!(
                    node.first().text,
                    "catch_unwind" | "downcast" | "downcast_ref" | "set_hook"
                );
        });
    }
    catches
}

/// Gives each assertion that `more` or the linker would reword its old text as a message.
pub fn assertion_messages(linker: &Linker, live: &Live, edition: Edition, more: &Edits) -> Edits {
    let mut edits = linker.edits(live);
    edits.merge(more);
    let mut messages = Edits::default();
    for id in linker.graph.items(live) {
        for condition in reworded(id, linker.graph, &edits, edition) {
            let mut message = format!("assertion failed: {}", condition.spaced_text());
            if edition >= Edition::E2021 {
                message = message.replace('{', "{{").replace('}', "}}");
            }
            messages.wrap(condition.id, "", &format!(", {message:?}"));
        }
    }
    messages
}
