//! Keeps the messages of failed assertions. An `assert!` quotes its condition, whose text bundling
//! may change.

use xtask_support::judges::Edition;

use super::link::Linker;
use crate::expand::Program;
use crate::reach::{Graph, Live};
use crate::syntax::*;

/// Whether the program may get hold of the message of a panic.
pub fn catches_panics(graph: &Graph, live: &Live) -> bool {
    let mut catches = false;
    for id in graph.items(live) {
        graph.program.walk_own(id, &mut |node| {
            if node.kind() == NAME_REF && reads_panic_payload(node.first_token().text) {
                catches = true;
            }
        });
    }
    catches
}

fn reads_panic_payload(function: &str) -> bool {
    matches!(function, "catch_unwind" | "downcast" | "downcast_ref" | "set_hook")
}

/// Gives each assertion that the linker or `extra_edits` would reword its old text as a message.
pub fn assertion_messages(
    linker: &Linker,
    live: &Live,
    edition: Edition,
    extra_edits: &Edits,
) -> Edits {
    let graph = linker.graph;
    let mut edits = linker.edits(live);
    edits.merge(extra_edits);

    let mut messages = Edits::default();
    for id in graph.items(live) {
        let renames = &graph.references(id).renames;
        graph.program.walk_own(id, &mut |node| {
            if let Some(condition) = quoted_condition(node, graph.program)
                && is_reworded(condition, &edits, renames, edition)
            {
                let message = default_message(condition, edition);
                messages.wrap(condition.id, "", &format!(", {message:?}"));
            }
        });
    }
    messages
}

/// The condition of a node that is an assertion with no message of its own.
fn quoted_condition<'a>(node: Node<'a>, program: &Program) -> Option<Node<'a>> {
    let is_assertion = node.kind() == MACRO_CALL
        && matches!(program.standard_macro(node), Some("assert" | "debug_assert"));
    if !is_assertion {
        return None;
    }
    let arguments: Vec<Node> = node.children_of(TOKEN_TREE).flat_map(Node::parts).collect();
    match arguments[..] {
        [condition] => Some(condition),
        _ => None,
    }
}

/// Whether the bundle may spell a condition differently from its own crate.
fn is_reworded(condition: Node, edits: &Edits, renames: &Edits, edition: Edition) -> bool {
    condition.descendants().into_iter().any(|node| {
        let Some(token) = node.token() else { return node.kind() == MACRO_CALL };
        let is_replaced =
            edits.replacement(node.id).is_some() || renames.replacement(node.id).is_some();
        let is_inserted = token.is_added && !token.text.is_empty();
        is_replaced || is_inserted || token.text == "$crate" || token.is_new_keyword_in(edition)
    })
}

/// The message argument that makes an assertion print what it prints without one.
fn default_message(condition: Node, edition: Edition) -> String {
    let message = format!("assertion failed: {}", condition.spaced_text());
    // Since 2021, even a message with no arguments is a format string.
    if edition >= Edition::E2021 { message.replace('{', "{{").replace('}', "}}") } else { message }
}
