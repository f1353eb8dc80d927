//! Finds the dead items that are better kept, because a macro call that defines any has to be
//! printed as its expansion.

use std::collections::{BTreeMap, BTreeSet};

use super::calls::{RuleId, call_size, expanded_size, outermost_calls, rule_size, rules_used_by};
use crate::expand::Program;
use crate::index::{ItemId, ItemKind, Namespace};
use crate::reach::{Graph, Live};
use crate::syntax::*;

/// Calls with dead items in them stay only if that saves more than this many bytes.
const MIN_SAVED_BYTES: usize = 200;

/// Calls that use the same rules. They are weighed together, since they share the cost of those.
#[derive(Debug, Default)]
struct CallGroup {
    /// The size of the calls themselves, without the rules.
    size_as_calls: usize,
    size_as_expansions: usize,
    dead_items: Vec<ItemId>,
}

/// The dead items of the calls that are much shorter than their live items, where those dead items
/// need nothing that is not in the bundle anyway.
pub fn adoptable(graph: &Graph, live: &Live) -> Vec<ItemId> {
    let program = graph.program;
    let mut adopted = Vec::new();
    let mut groups: BTreeMap<BTreeSet<RuleId>, CallGroup> = BTreeMap::new();

    for call in outermost_calls(graph, live) {
        // A call of a built-in or procedural macro is expanded in any case.
        if program.calls[&call.id].expansions.iter().any(|expansion| expansion.rule.is_none()) {
            continue;
        }
        let dead_items = sorted_dead_items(call, program, live);
        if dead_items.is_empty() || !are_self_contained(&dead_items, graph, live) {
            continue;
        }

        if dead_items.iter().all(|id| program.index.imports.contains_key(id)) {
            adopted.extend(dead_items);
            continue;
        }
        let group = groups.entry(rules_used_by(call, program)).or_default();
        group.size_as_calls += call_size(call);
        group.size_as_expansions += expanded_size(call, program, live);
        group.dead_items.extend(dead_items);
    }

    for (rules, group) in groups {
        let size_of_rules: usize = rules.into_iter().map(|rule| rule_size(rule, program)).sum();
        if size_of_rules + group.size_as_calls + MIN_SAVED_BYTES < group.size_as_expansions {
            adopted.extend(group.dead_items);
        }
    }
    adopted
}

fn sorted_dead_items(call: Node, program: &Program, live: &Live) -> Vec<ItemId> {
    let defined = call.descendants().into_iter().filter_map(|node| program.index.item_at(node.id));
    let mut dead_items: Vec<ItemId> = defined.filter(|&id| !live.contains(id)).collect();
    dead_items.sort_unstable();
    dead_items
}

/// Whether some dead items, which are sorted, need nothing but each other and live items.
fn are_self_contained(dead_items: &[ItemId], graph: &Graph, live: &Live) -> bool {
    let is_available = |id: ItemId| live.contains(id) || dead_items.binary_search(&id).is_ok();
    dead_items.iter().all(|&id| needs_only_available(id, &is_available, graph, live))
}

fn needs_only_available(
    id: ItemId,
    is_available: &impl Fn(ItemId) -> bool,
    graph: &Graph,
    live: &Live,
) -> bool {
    let index = &graph.program.index;
    let references = graph.references(id);

    if index.imports.contains_key(&id) {
        let imported = index.imported(id, Namespace::Types);
        let is_from_outside = imported.items().next().is_none() && !imported.targets.is_empty();
        if !is_from_outside || !imported.via.iter().copied().all(is_available) {
            return false;
        }
    }
    if index[id].kind == ItemKind::Macro || !references.foreign.is_empty() {
        return false;
    }

    let mut mentioned_members =
        references.mentions.iter().flat_map(|mention| graph.members_named(mention.name));
    references.uses.iter().all(|used| is_available(used.item))
        && graph.implemented(id).into_iter().all(is_available)
        && mentioned_members
            .all(|&member| is_available(member) || !graph.could_be_called(member, live))
}
