//! The last resort when the file does not compile or differs, and nothing repairs it.
//!
//! Expanding a call, removing an item and dropping an import only save bytes. So they are given up
//! around the fault, ever more widely, and that code is printed as its author wrote it.

use super::context::Context;
use super::decisions::Decisions;
use crate::emit::has_expansion;
use crate::index::{ItemId, ItemKind, ScopeId};
use crate::reach::Live;
use crate::syntax::{IDENT, MACRO_CALL, Node, NodeId, Token};

/// Keeps more of the code around `suspects` as it was written. Returns what to call that code in a
/// message, or `None` if nothing is left to keep.
pub fn keep_more_as_written(
    context: &Context,
    decisions: &mut Decisions,
    suspects: &[NodeId],
) -> Option<&'static str> {
    let live = decisions.live(context.graph);
    let nodes: Vec<Node> = suspects.iter().map(|&id| context.node(id)).collect();
    let owners: Vec<ItemId> =
        nodes.iter().filter_map(|&node| context.program.owner(node)).collect();

    let narrowest_first = [
        ("its macro calls", macro_calls(context, &nodes, &owners)),
        ("its imports and the items that it names", removed_items(context, &nodes, &owners, &live)),
        ("all crates", crate_roots(context)),
    ];
    let verbatim = &mut decisions.choices.verbatim;
    for (description, code) in narrowest_first {
        if code.iter().any(|node| !verbatim.contains(node)) {
            verbatim.extend(code);
            return Some(description);
        }
    }
    None
}

/// The macro calls that wrote `nodes`, and all those in their `owners`.
fn macro_calls(context: &Context, nodes: &[Node], owners: &[ItemId]) -> Vec<NodeId> {
    let mut candidates: Vec<Node> = nodes.iter().flat_map(|node| node.ancestors()).collect();
    for &owner in owners {
        if context.index[owner].kind != ItemKind::Module {
            candidates.extend(context.program.node(owner).find_all(MACRO_CALL));
        }
    }

    candidates.into_iter().filter(|&node| has_expansion(node)).map(|call| call.id).collect()
}

/// The dead items that the code at `nodes` may miss. A name that is not found may be that of any
/// item, and a method may need any import of its module.
fn removed_items(context: &Context, nodes: &[Node], owners: &[ItemId], live: &Live) -> Vec<NodeId> {
    let index = context.index;
    let module_of = |id: ItemId| index[index[id].scope].module;
    let modules: Vec<ScopeId> = owners.iter().copied().map(module_of).collect();
    let tokens = nodes.iter().filter_map(|node| node.token());
    let names: Vec<&str> = tokens.filter(|token| token.kind == IDENT).map(Token::name).collect();

    let mut removed = Vec::new();
    for id in index.ids().filter(|&id| !live.contains(id)) {
        let item = &index[id];
        let is_nearby_import = item.kind == ItemKind::Import && modules.contains(&module_of(id));
        if is_nearby_import || names.contains(&item.name) {
            removed.push(item.node);
        }
    }
    removed
}

/// The root module of each crate that can be inlined.
fn crate_roots(context: &Context) -> Vec<NodeId> {
    let index = context.index;
    index
        .ids()
        .filter(|&id| index[id].parent.is_none() && context.crate_of(id).can_be_inlined())
        .map(|id| index[id].node)
        .collect()
}
