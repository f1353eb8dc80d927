//! Puts together the `Plan` of a text: its items, its edits and the macros that stay in it.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;
use xtask_support::judges::Edition;

use super::calls::{RuleId, outermost_calls};
use super::choose::{Kept, choose_calls};
use super::inspect::Inspector;
use super::votes::Votes;
use crate::emit::link::Linker;
use crate::emit::visibility;
use crate::expand::Program;
use crate::index::ItemId;
use crate::reach::{Graph, Live, Reason};
use crate::syntax::*;

/// All that the printer needs to know.
#[derive(Clone, Debug)]
pub struct Plan {
    /// The live items, with the macros that stay and their imports.
    pub live: Live,
    pub edits: Edits,
    pub edition: Edition,
    pub(in crate::emit) kept_calls: FxHashSet<NodeId>,
    pub(in crate::emit) kept_rules: BTreeSet<RuleId>,
    /// The macros that some kept call finds by a path or an import, under their own name.
    pub(in crate::emit) imported_macros: BTreeSet<ItemId>,
    pub(in crate::emit) votes: Votes,
}

impl Plan {
    /// A plan that expands every call, for the texts that rustc is asked about. `extra_edits` are
    /// applied on top of the linker's.
    pub fn expanded(linker: &Linker, live: &Live, edition: Edition, extra_edits: &Edits) -> Self {
        let graph = linker.graph;
        let mut edits = linker.edits(live);
        for id in graph.items(live) {
            edits.merge(&graph.references(id).renames);
        }
        edits.merge(extra_edits);

        Self {
            live: live.clone(),
            edits,
            edition,
            kept_calls: FxHashSet::default(),
            kept_rules: BTreeSet::new(),
            imported_macros: live_macros(graph.program, live),
            votes: Votes::default(),
        }
    }

    /// A plan that keeps each macro call that can be printed as a call and is worth keeping.
    pub fn shortest(linker: &Linker, live: &Live, edition: Edition, extra_edits: &Edits) -> Self {
        let graph = linker.graph;
        let mut draft_edits = linker.edits(live);
        draft_edits.merge(extra_edits);

        let calls = outermost_calls(graph, live);
        let votes = Votes::count(&calls, graph.program, live, &draft_edits);
        let (kept, renames) =
            choose_with_hygiene(&calls, graph, live, &mut draft_edits, &votes, edition);

        let mut live = live.clone();
        let imported_macros = keep_macros(graph.program, &kept.calls, &draft_edits, &mut live);

        // The macros have made more imports live, so the paths are linked again.
        let mut edits = linker.edits(&live);
        if live.verbatim.is_empty() {
            visibility::widen(graph, &live, &mut edits);
        }
        edits.merge(&renames);
        edits.merge(extra_edits);

        Self {
            live,
            edits,
            edition,
            kept_calls: kept.calls,
            kept_rules: kept.rules,
            imported_macros,
            votes,
        }
    }
}

/// Chooses the calls to keep, and returns them with the edits that rename variables.
///
/// Hygiene is lost where an expansion is printed. If that matters in a function, all calls in it
/// and around it are expanded, and its variables get names of their own. That may affect other
/// functions, so the choice is repeated until it affects no more. Those expansions are added to `edits`.
fn choose_with_hygiene(
    calls: &[Node],
    graph: &Graph,
    live: &Live,
    edits: &mut Edits,
    votes: &Votes,
    edition: Edition,
) -> (Kept, Edits) {
    let program = graph.program;
    let mut relying_on_hygiene: Vec<ItemId> =
        graph.items(live).filter(|&id| !graph.references(id).renames.is_empty()).collect();
    let mut renames = Edits::default();
    loop {
        let inspector = Inspector::new(program, live, edits, votes, edition);
        let kept = choose_calls(calls, graph, live, inspector);

        let affected: Vec<ItemId> = relying_on_hygiene
            .extract_if(.., |&mut id| loses_hygiene(program.node(id), &kept))
            .collect();
        if affected.is_empty() {
            return (kept, renames);
        }
        for id in affected {
            renames.merge(&graph.references(id).renames);
            for call in calls_around_and_in(program.node(id)) {
                edits.force_expansion(call.id);
            }
        }
    }
}

/// Whether any call around an item or in it is printed as its expansion.
fn loses_hygiene(item: Node, kept: &Kept) -> bool {
    let is_kept = |node: Node| kept.calls.contains(&node.id);
    calls_around_and_in(item).any(|call| call.has(MACRO_ITEMS) && !call.ancestors().any(is_kept))
}

fn calls_around_and_in(item: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let around = item.ancestors().filter(|node| node.kind() == MACRO_CALL);
    around.chain(item.find_all(MACRO_CALL))
}

/// The macros that are kept as they were written, whether or not a kept call needs them.
fn live_macros(program: &Program, live: &Live) -> BTreeSet<ItemId> {
    program.macros.keys().copied().filter(|&id| live.contains(id)).collect()
}

/// Adds the macros that the kept calls need to `live`, with the imports and modules that lead to
/// them. Returns those that are still called by their own name.
fn keep_macros(
    program: &Program,
    kept_calls: &FxHashSet<NodeId>,
    edits: &Edits,
    live: &mut Live,
) -> BTreeSet<ItemId> {
    let mut imported = live_macros(program, live);
    // The first call to need a macro gives its reason, so the order must not depend on hashes.
    let sorted_calls: BTreeSet<NodeId> = kept_calls.iter().copied().collect();
    for kept_call in sorted_calls {
        let kept_call = program.tree.node(kept_call);
        let reason = program.owner(kept_call).map_or(Reason::Root, Reason::NamedBy);

        for node in kept_call.find_all(MACRO_CALL) {
            let Some(call) = program.calls.get(&node.id) else { continue };
            for definition in call.found.items() {
                keep_with_ancestors(definition, reason, program, live);
            }
            if keeps_macro_name(node, edits) {
                imported.extend(call.found.items());
                for &step in &call.found.via {
                    keep_with_ancestors(step, reason, program, live);
                }
            }
        }
    }
    imported
}

/// Whether a call is printed with the name that it was written with.
fn keeps_macro_name(call: Node, edits: &Edits) -> bool {
    let name = call.child(PATH).and_then(|path| path.leaves().pop());
    name.is_some_and(|name| edits.replacement(name.id).is_none())
}

fn keep_with_ancestors(item: ItemId, reason: Reason, program: &Program, live: &mut Live) {
    for id in program.index.ancestors(item) {
        live.insert(id, reason);
    }
}
