//! Decides whether each macro call is printed as a call, or as the live part of its expansion.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::{FxHashMap, FxHashSet};
use xtask_support::judges::Edition;

use super::macros::{Inspector, Votes};
use super::{Linker, visibility};
use crate::expand::Program;
use crate::index::ItemId;
use crate::project::CrateId;
use crate::reach::{Graph, Live, Machine, Reason};
use crate::syntax::*;

/// All that the printer needs to know.
#[derive(Clone)]
pub struct Plan {
    /// The live items, with the macros that stay and their imports.
    pub live: Live,
    pub edits: Edits,
    pub edition: Edition,
    pub(super) kept_calls: FxHashSet<NodeId>,
    pub(super) kept_rules: BTreeSet<(ItemId, usize)>,
    /// The macros that some kept call finds by a path or an import, under their own name.
    pub(super) imported_macros: BTreeSet<ItemId>,
    pub(super) votes: Votes,
}

impl Plan {
    /// A plan that expands every call, for the texts that rustc is asked about. The edits in `more`
    /// are applied on top of the linker's.
    pub fn expanded(linker: &Linker, live: &Live, edition: Edition, more: &Edits) -> Self {
        let mut edits = linker.edits(live);
        linker.graph.items(live).for_each(|id| edits.merge(&linker.graph.references(id).renames));
        edits.merge(more);
        Self {
            live: live.clone(),
            edits,
            edition,
            kept_calls: FxHashSet::default(),
            kept_rules: BTreeSet::new(),
            imported_macros: live_macros(linker.graph.program, live),
            votes: Votes::default(),
        }
    }

    /// A plan that keeps each macro call that can be printed as a call and is worth keeping.
    pub fn shortest(linker: &Linker, live: &Live, edition: Edition, more: &Edits) -> Self {
        let (graph, program) = (linker.graph, linker.graph.program);
        let mut edits = linker.edits(live);
        edits.merge(more);
        let calls = outermost_calls(graph, live);
        let votes = Votes::count(&calls, program, live, &edits);
        let mut clashing: Vec<ItemId> =
            graph.items(live).filter(|&id| !graph.references(id).renames.is_empty()).collect();
        let mut renames = Edits::default();
        loop {
            let inspector = Inspector {
                program,
                live,
                edits: &edits,
                votes: &votes,
                edition,
                known: FxHashMap::default(),
            };
            let (kept_calls, kept_rules) = choose(calls.clone(), inspector, &graph.machine);
            // Hygiene is lost where an expansion is printed. If that matters in a function, all
            // calls in it and around it are expanded, and its variables get names of their own.
            let is_expanded = |call: &Node| {
                call.has(MACRO_ITEMS) && !call.ancestors().any(|it| kept_calls.contains(&it.id))
            };
            let related = |id: ItemId| {
                program
                    .node(id)
                    .ancestors()
                    .filter(|it| it.kind() == MACRO_CALL)
                    .chain(program.node(id).find_all(MACRO_CALL))
            };
            let affected: Vec<ItemId> =
                clashing.extract_if(.., |id| related(*id).any(|it| is_expanded(&it))).collect();
            if affected.is_empty() {
                let mut live = live.clone();
                let imported_macros = keep_macros(program, &kept_calls, &edits, &mut live);
                let mut edits = linker.edits(&live);
                if live.verbatim.is_empty() {
                    visibility::widen(graph, &live, &mut edits);
                }
                edits.merge(&renames);
                edits.merge(more);
                return Self {
                    live,
                    edits,
                    edition,
                    kept_calls,
                    kept_rules,
                    imported_macros,
                    votes,
                };
            }
            for id in affected {
                renames.merge(&graph.references(id).renames);
                related(id).for_each(|call| edits.force_expansion(call.id));
            }
        }
    }
}

/// The live calls of our macros that are not inside the expansion of another such call.
pub(super) fn outermost_calls<'a>(graph: &Graph<'a>, live: &Live) -> Vec<Node<'a>> {
    let program = graph.program;
    let roots = graph.items(live).filter(|&id| program.index[id].parent.is_none());
    roots.flat_map(|root| calls_in(program.node(root), program, live)).collect()
}

fn calls_in<'a>(top: Node<'a>, program: &Program, live: &Live) -> Vec<Node<'a>> {
    let mut calls = Vec::new();
    top.walk(&mut |node| {
        let is_call = node.kind() == MACRO_CALL && node.has(MACRO_ITEMS);
        if is_call
            && (expanded_size(node, program, live) > 0
                || program.calls[&node.id].position != Position::Items)
        {
            calls.push(node);
            // On some machine this macro is not ours, so its arguments are treated as ordinary code
            // and may hold calls of their own.
            let arguments =
                node.child(TOKEN_TREE).filter(|_| program.calls[&node.id].may_be_external);
            calls.extend(arguments.into_iter().flat_map(|it| calls_in(it, program, live)));
        }
        !is_call
            && node.token().is_none()
            && program.index.at(node.id).is_none_or(|it| live.contains(it))
    });
    calls
}

pub(super) fn size(tokens: &[Token]) -> usize {
    tokens.iter().map(|token| token.text.len() + usize::from(token.is_word())).sum()
}

/// About how many bytes the live code in a node takes with all calls expanded.
pub(super) fn expanded_size(node: Node, program: &Program, live: &Live) -> usize {
    let has_live_import = || {
        node.find_all(USE_TREE)
            .iter()
            .any(|it| program.index.at(it.id).is_some_and(|it| live.contains(it)))
    };
    let of = |child| expanded_size(child, program, live);
    match node.token() {
        Some(token) => size(&[*token]),
        None if program.index.at(node.id).is_some_and(|it| !live.contains(it)) => 0,
        None if node.kind() == USE && !has_live_import() => 0,
        None if node.kind() == MACRO_CALL && node.has(MACRO_ITEMS) => {
            node.children_of(MACRO_ITEMS).map(of).sum()
        }
        None => node.children().map(of).sum(),
    }
}

/// The rules that a call and the calls that it writes are expanded by.
pub(super) fn rules_behind(call: Node, program: &Program) -> BTreeSet<(ItemId, usize)> {
    let calls = call.find_all(MACRO_CALL).into_iter().filter_map(|it| program.calls.get(&it.id));
    calls.flat_map(|it| &it.expansions).filter_map(|it| it.rule).collect()
}

pub(super) fn size_of_rules<'a>(
    rules: impl Iterator<Item = &'a (ItemId, usize)>,
    program: &Program,
) -> usize {
    let of_rule = |&(definition, number): &(ItemId, usize)| {
        let tokens =
            program.node(definition).child(TOKEN_TREE).map(Node::tokens).unwrap_or_default();
        // The heading of the definition is shared among its rules.
        program.macros[&definition]
            .ranges()
            .nth(number)
            .and_then(|it| tokens.get(it))
            .map_or(0, size)
            + 30
    };
    rules.map(of_rule).sum()
}

/// Picks the calls to keep and the rules that they need, one level of expansion at a time. Calls of
/// the same macro are weighed together, since they share the cost of its rules.
fn choose<'a>(
    mut calls: Vec<Node<'a>>,
    mut inspector: Inspector,
    machine: &Machine,
) -> (FxHashSet<NodeId>, BTreeSet<(ItemId, usize)>) {
    let (program, live) = (inspector.program, inspector.live);
    let (mut kept_calls, mut kept_rules) = (FxHashSet::default(), BTreeSet::new());
    while !calls.is_empty() {
        let mut groups: BTreeMap<Option<ItemId>, Vec<Node>> = BTreeMap::new();
        for &call in &calls {
            // A fragment passed on by an outer macro, such as an `$e:expr`, would lose its grouping
            // when printed, so a call with one in its arguments cannot be kept.
            let has_fragments = call
                .child(TOKEN_TREE)
                .is_some_and(|it| it.tokens().iter().any(|it| it.fragment.is_some()));
            if !has_fragments && !inspector.contents(call).is_altered {
                groups.entry(program.calls[&call.id].found.items().next()).or_default().push(call);
            }
        }
        for group in groups.into_values() {
            let rules: BTreeSet<_> =
                group.iter().flat_map(|&call| rules_behind(call, program)).collect();
            let as_calls = size_of_rules(rules.difference(&kept_rules), program)
                + group.iter().map(|it| size(&it.tokens())).sum::<usize>();
            let is_shorter =
                as_calls < group.iter().map(|&it| expanded_size(it, program, live)).sum();
            // Some calls are kept even when longer: the solver should read as its author wrote it,
            // and an expansion in code for another machine could not be compared with the original.
            let is_for_judge = |attribute: &Node| {
                attribute.ancestors().take(3).any(|it| program.conditions.contains_key(&it.id))
            };
            let is_wanted = |&call: &Node| {
                let facts = &program.calls[&call.id];
                facts.krate == CrateId::BINARY
                    || call.ancestors().any(|it| live.verbatim.contains(&it.id))
                    || facts.may_be_external
                    || !machine.compiles(program.conditions_of(call))
                    || call.ancestors().any(|it| program.is_branch_on_query(it))
                    || facts.expansions.len() > 1
                    || (facts.position != Position::Items
                        && call.find_all(ATTR).iter().any(is_for_judge))
                    || inspector.known[&call.id].is_spelled
            };
            if is_shorter || group.iter().any(is_wanted) {
                kept_calls.extend(group.iter().map(|call| call.id));
                kept_rules.extend(rules);
            }
        }
        let expanded = calls.iter().filter(|call| !kept_calls.contains(&call.id));
        calls = expanded
            .flat_map(|call| call.children_of(MACRO_ITEMS))
            .flat_map(|root| calls_in(root, program, live))
            .collect();
    }
    (kept_calls, kept_rules)
}

/// The macros that are kept as they were written, whether or not a kept call needs them.
fn live_macros(program: &Program, live: &Live) -> BTreeSet<ItemId> {
    program.macros.keys().copied().filter(|&it| live.contains(it)).collect()
}

/// Adds the macros that the kept calls need, and the imports and modules that lead to them.
/// Returns those that are still called by their own name.
fn keep_macros(
    program: &Program,
    kept_calls: &FxHashSet<NodeId>,
    edits: &Edits,
    live: &mut Live,
) -> BTreeSet<ItemId> {
    let mut imported = live_macros(program, live);
    for &call in &BTreeSet::from_iter(kept_calls.iter().copied()) {
        let call = program.tree.node(call);
        let reason = program.owner(call).map_or(Reason::Root, Reason::NamedBy);
        for inner in call.find_all(MACRO_CALL) {
            let Some(found) = program.calls.get(&inner.id).map(|it| &it.found) else { continue };
            let name = inner.child(PATH).and_then(|it| it.leaves().pop());
            let is_by_path = name.is_some_and(|it| edits.replacement(it.id).is_none());
            imported.extend(found.items().filter(|_| is_by_path));
            for needed in found
                .items()
                .chain(found.via.iter().copied().filter(|_| is_by_path))
                .flat_map(|it| program.index.ancestors(it))
            {
                live.insert(needed, reason);
            }
        }
    }
    imported
}
