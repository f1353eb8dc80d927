//! The changes between editions that can be made from the text alone.

use std::collections::BTreeSet;

use xtask_support::judges::Edition;

use super::opaque::{BORROWS_TRAIT, capture_lifetimes, list_captures};
use super::prelude::{missing_imports, rename_colliding_methods};
use crate::index::ItemId;
use crate::project::CrateId;
use crate::reach::{Choices, Graph, Live};
use crate::syntax::*;

/// The edits that spell the live code as the edition `target` needs it.
pub fn syntax_edits(graph: &Graph, live: &Live, choices: &Choices, target: Edition) -> Edits {
    let program = graph.program;
    let index = &program.index;
    let mut edits = Edits::default();
    // Each is a module, with the text of an item to add at its end.
    let mut new_items: BTreeSet<(ItemId, String)> = BTreeSet::new();

    for id in graph.items(live) {
        let captures_all = choices.capturing_all.contains(&id);
        program.walk_own(id, &mut |node| {
            respell_node(node, target, &mut edits);
            if node.kind() == FN && !captures_all && moves_up_to(Edition::E2024, node, target) {
                list_captures(node, &mut edits);
            }
        });

        let module = index[index[id].scope].module;
        for import in missing_imports(id, graph, target) {
            new_items.insert((index[module].item, import));
        }
        rename_colliding_methods(id, graph, choices, target, &mut edits);

        if captures_all && target < Edition::E2024 {
            capture_lifetimes(program.node(id), &mut edits);
            if let Some(root) = index.root(CrateId::BINARY) {
                new_items.insert((index[root].item, BORROWS_TRAIT.to_owned()));
            }
        }
    }

    for (module, text) in new_items {
        if let Some(body) = program.node(module).child(ITEM_LIST)
            && let Some(closing_brace) = body.child(R_CURLY)
        {
            edits.wrap(closing_brace.id, &text, "");
        }
    }
    edits
}

/// Whether a node was written before the edition `change`, and the bundle is of that or a later
/// one.
fn moves_up_to(change: Edition, node: Node, target: Edition) -> bool {
    node.first_token().edition < change && change <= target
}

fn respell_node(node: Node, target: Edition, edits: &mut Edits) {
    match node.kind() {
        RANGE_PAT if moves_up_to(Edition::E2021, node, target) => {
            let dots: Vec<Node> = node.children_of(DOT).collect();
            if dots.len() == 3 {
                edits.replace(&dots, "..=");
            }
        }
        ABI if moves_up_to(Edition::E2024, node, target) && opens_safe_extern_block(node) => {
            edits.wrap(node.id, "unsafe ", "");
        }
        META if moves_up_to(Edition::E2024, node, target) && is_unsafe_attribute(node) => {
            edits.wrap(node.id, "unsafe(", ")");
        }
        CALL_EXPR if moves_up_to(Edition::E2024, node, target) && changes_environment(node) => {
            edits.wrap(node.id, "(unsafe { ", " })");
        }
        // Judges of older editions may lack the 2024 spellings.
        EXTERN_BLOCK | META
            if node.first_token().edition == Edition::E2024 && target != Edition::E2024 =>
        {
            remove_unsafe(node, edits);
        }
        _ => {}
    }
}

/// An `extern` block has to be marked `unsafe` since 2024.
fn opens_safe_extern_block(abi: Node) -> bool {
    abi.parent().is_some_and(|parent| parent.kind() == EXTERN_BLOCK && !parent.has(UNSAFE_KW))
}

/// These attributes have to be marked `unsafe` since 2024.
fn is_unsafe_attribute(meta: Node) -> bool {
    matches!(meta.first_token().text, "export_name" | "link_section" | "no_mangle")
}

/// These two functions became unsafe to call in 2024.
fn changes_environment(call: Node) -> bool {
    let Some(callee) = call.child(PATH_EXPR) else { return false };
    let Some(path) = callee.child(PATH) else { return false };
    matches!(Path::of(path).last_name(), "remove_var" | "set_var")
}

/// Takes the `unsafe` off an attribute, and off a block unless an item in it is marked as well.
fn remove_unsafe(node: Node, edits: &mut Edits) {
    if !node.has(UNSAFE_KW) {
        return;
    }
    if let Some(items) = node.child(EXTERN_ITEM_LIST)
        && items.parts().any(|item| item.has(SAFE_KW) || item.has(UNSAFE_KW))
    {
        return;
    }
    for child in node.children() {
        if matches!(child.kind(), UNSAFE_KW | L_PAREN | R_PAREN) {
            edits.replace(&[child], "");
        }
    }
}
