//! Finds the dead items that are better kept, because a macro call that defines any has to be
//! printed as its expansion.

use std::collections::BTreeMap;

use super::plan::{expanded_size, outermost_calls, rules_behind, size, size_of_rules};
use crate::index::{ItemId, ItemKind, Namespace};
use crate::reach::{Graph, Live};
use crate::syntax::*;

/// Calls with dead items in them stay only if that saves this many bytes.
const WORTH_DEAD_CODE: usize = 200;

/// The dead items of the calls that are much shorter than their live items, where those dead items
/// need nothing that is not there anyway.
pub fn adoptable(graph: &Graph, live: &Live) -> Vec<ItemId> {
    let program = graph.program;
    let mut adopted = Vec::new();
    // The calls of the same rules are weighed together, since they share the cost of those.
    let mut by_rules: BTreeMap<_, Vec<(Node, Vec<ItemId>)>> = BTreeMap::new();
    for call in outermost_calls(graph, live) {
        if program.calls[&call.id].expansions.iter().any(|expansion| expansion.rule.is_none()) {
            continue;
        }
        let defined = call.descendants().into_iter().filter_map(|node| program.index.at(node.id));
        let mut dead = Vec::from_iter(defined.filter(|&id| !live.contains(id)));
        dead.sort_unstable();
        let is_there = |id: ItemId| live.contains(id) || dead.binary_search(&id).is_ok();
        if dead.is_empty() || !dead.iter().all(|&id| is_self_contained(graph, live, id, &is_there))
        {
            continue;
        }
        if dead.iter().all(|id| program.index.imports.contains_key(id)) {
            adopted.extend(dead);
        } else {
            by_rules.entry(rules_behind(call, program)).or_default().push((call, dead));
        }
    }
    for (rules, calls) in by_rules {
        let mut as_calls = size_of_rules(rules.iter(), program);
        let mut as_expansions = 0;
        for (call, _) in &calls {
            as_calls += size(&call.tokens());
            as_expansions += expanded_size(*call, program, live);
        }
        if as_calls + WORTH_DEAD_CODE < as_expansions {
            adopted.extend(calls.into_iter().flat_map(|(_, dead)| dead));
        }
    }
    adopted
}

/// Whether a dead item would bring in nothing but what `is_there`.
fn is_self_contained(
    graph: &Graph,
    live: &Live,
    id: ItemId,
    is_there: &impl Fn(ItemId) -> bool,
) -> bool {
    let index = &graph.program.index;
    let references = graph.references(id);
    let mut meant = references.mentions.iter().flat_map(|it| graph.members_named(it.name));
    if index.imports.contains_key(&id) {
        let imported = index.imported(id, Namespace::Types);
        let is_from_outside = imported.items().next().is_none() && !imported.targets.is_empty();
        if !is_from_outside || !imported.via.iter().copied().all(is_there) {
            return false;
        }
    }
    index[id].kind != ItemKind::Macro
        && references.foreign.is_empty()
        && references.uses.iter().all(|used| is_there(used.item))
        && graph.implemented(id).into_iter().all(is_there)
        && meant.all(|&member| is_there(member) || !graph.could_be_called(member, live))
}
