//! Keeps the impls that code for another machine may need, of which rustc can give no evidence.

use std::cell::LazyCell;

use anyhow::Result;
use rustc_hash::{FxHashMap, FxHashSet};

use super::blame::{Provider, is_called_by, provider, trait_name};
use super::branches::{Doubts, doubtful_code, only_checks_itself};
use super::calls::learn_calls;
use super::complaint::words_of;
use super::decisions::Decisions;
use super::prober::Prober;
use crate::expand::Predicate;
use crate::index::{ItemId, ItemKind};
use crate::reach::{Graph, Live};
use crate::syntax::*;

/// What is known of the code in one item that only another machine runs: the items that it can
/// reach, and the words that may call an impl.
struct OtherTargetCode {
    absence: Absence,
    at_hand: FxHashSet<ItemId>,
    /// Its names and operators, and the bounds of what it uses.
    words: Vec<String>,
}

/// Why rustc emits no code here for something that another machine runs.
#[derive(Clone, Copy, PartialEq)]
enum Absence {
    /// It is behind a `#[cfg]`, so not even its types are checked.
    NotCompiled,
    /// It is in or below the other branch of an `if cfg!(…)`. rustc checks it, and so reports any
    /// impl that it cannot do without.
    NotTaken,
}

/// Restores the held-back impls that another machine may need, and returns the new live items.
pub fn spare_what_other_machines_need(
    prober: &Prober,
    decisions: &mut Decisions,
    emitted: &FxHashSet<ItemId>,
) -> Result<Live> {
    let graph = prober.graph;
    let fallbacks = LazyCell::new(|| Fallbacks::of(graph));
    let about_cfg = |predicate: &Predicate, id: ItemId| {
        let switches = &graph.program.index.project.switches;
        predicate.asks_about(&|option| match option {
            "debug_assertions" => !only_checks_itself(graph, id),
            _ => !switches.iter().any(|switch| switch == option),
        })
    };
    let doubts = Doubts { about_cfg: &about_cfg, about_variables: true };
    loop {
        let live = learn_calls(prober, decisions)?;
        let doubtful = doubtful_code(graph, &live, &doubts);
        let untaken = in_untaken_branches(graph, decisions, &doubtful, emitted);
        let not_compiled = graph
            .items(&live)
            .filter_map(|id| code_in(graph, id, Absence::NotCompiled, &[], &live));
        let not_taken = untaken.into_iter().filter_map(|id| {
            let mut parts =
                Vec::from_iter(doubtful.iter().filter(|it| it.0 == id).map(|it| it.1.id));
            if parts.is_empty() || !emitted.contains(&id) {
                parts.push(graph.program.index[id].node);
            }
            code_in(graph, id, Absence::NotTaken, &parts, &live)
        });
        let codes = Vec::from_iter(not_compiled.chain(not_taken));
        // A generic function gets its types from its callers, so it may call an override of any of theirs.
        let not_taken = codes.iter().filter(|it| it.absence == Absence::NotTaken);
        let called: FxHashSet<&str> =
            not_taken.flat_map(|it| &it.words).map(String::as_str).collect();
        let implemented =
            graph.items(&live).filter_map(|id| trait_name(graph.program, id)).collect();
        let held_back = decisions.choices.held_back.iter().copied();
        let needed: Vec<ItemId> = held_back
            .filter(|&id| {
                codes.iter().any(|it| may_be_needed(graph, id, it, &called, &fallbacks))
                    || stands_in_for_live_impl(graph, id, &live, &implemented)
            })
            .collect();
        if needed.is_empty() {
            return Ok(live);
        }
        needed.iter().for_each(|id| _ = decisions.choices.held_back.remove(id));
    }
}

/// Whether `id` is a part of an impl for a type that another machine has in place of one here. Any
/// trait that is `implemented` here may then be asked of it.
fn stands_in_for_live_impl(
    graph: &Graph,
    id: ItemId,
    live: &Live,
    implemented: &FxHashSet<&str>,
) -> bool {
    let of_impl = graph.program.index.holder(id).unwrap_or(id);
    subject_of(graph, of_impl).iter().any(|subject| live.substitutes.contains(subject))
        && trait_name(graph.program, of_impl).is_some_and(|name| implemented.contains(name))
}

/// The type that an impl or a derive is for, or the trait if that type is not ours.
fn subject_of<'a>(graph: &'a Graph, id: ItemId) -> &'a [ItemId] {
    let item = &graph.program.index[id];
    match graph.impls.get(&id) {
        Some(header) => header.types.first().unwrap_or(&header.traits),
        None if item.kind == ItemKind::Derive => item.parent.as_slice(),
        None => &[],
    }
}

/// The items with `doubtful` code, and the functions that only they may call.
fn in_untaken_branches(
    graph: &Graph,
    decisions: &Decisions,
    doubtful: &[(ItemId, Node)],
    emitted: &FxHashSet<ItemId>,
) -> FxHashSet<ItemId> {
    let mut open: Vec<ItemId> = doubtful.iter().map(|&(id, _)| id).collect();
    let mut found = FxHashSet::default();
    while let Some(id) = open.pop() {
        if !found.insert(id) {
            continue;
        }
        let named = graph.references(id).uses.iter().map(|used| &used.item);
        for &callee in named.chain(decisions.choices.calls.get(&id).into_iter().flatten()) {
            let is_function = graph.program.index[callee].kind == ItemKind::Function;
            if is_function && (!emitted.contains(&callee) || graph.is_generic(callee)) {
                open.push(callee);
            }
        }
    }
    found
}

/// `untaken` has the parts of the item that only another machine may run.
fn code_in(
    graph: &Graph,
    id: ItemId,
    absence: Absence,
    untaken: &[NodeId],
    live: &Live,
) -> Option<OtherTargetCode> {
    let is_whole = absence == Absence::NotTaken;
    let (program, references) = (graph.program, graph.references(id));
    let has_all = is_whole || references.shares_variables;
    let uses =
        references.uses.iter().filter(|it| !it.is_compiled_here || has_all).map(|it| it.item);
    let mentioned = references.mentions.iter().filter(|it| !it.is_compiled_here || has_all);
    let members = mentioned
        .flat_map(|it| graph.members_named(it.name))
        .copied()
        .filter(|&it| live.exposed.contains(&it) || is_whole && live.contains(it));
    let mut open: Vec<ItemId> = uses.chain(members).chain(has_all.then_some(id)).collect();
    let mut at_hand = FxHashSet::default();
    while let Some(next) = open.pop() {
        if at_hand.insert(next) {
            open.extend(graph.signature(next));
        }
    }
    at_hand.iter().find(|&&it| {
        is_whole || matches!(program.index[it].kind, ItemKind::Type | ItemKind::Trait)
    })?;

    let is_untaken = |node: Node| node.ancestors().any(|it| untaken.contains(&it.id));
    let mut leaves = Vec::new();
    program.walk_own(id, &mut |node| {
        let is_operator = node.kind().is_punct()
            && [BIN_EXPR, PREFIX_EXPR, INDEX_EXPR, TRY_EXPR].iter().any(|&it| node.is_in(it));
        let is_dereference = node.kind() == STAR && node.is_in(PREFIX_EXPR);
        let is_word = is_operator && !is_dereference || matches!(node.kind(), IDENT | FOR_KW);
        leaves.extend(
            (is_word && (is_untaken(node) || !graph.machine.compiles(program.conditions_of(node))))
                .then_some(node),
        );
    });
    // rustc checks the bounds of code that is only not taken.
    for &used in at_hand.iter().filter(|_| !is_whole) {
        program.walk_own(used, &mut |node| {
            leaves.extend(
                (node.kind() == TYPE_BOUND).then(|| node.find_all(IDENT)).into_iter().flatten(),
            );
        });
    }
    Some(OtherTargetCode { absence, at_hand, words: words_of(&leaves) })
}

/// Whether `code` may need the held-back item `id`. `called` has the words of all code that is not
/// taken.
fn may_be_needed(
    graph: &Graph,
    id: ItemId,
    code: &OtherTargetCode,
    called: &FxHashSet<&str>,
    fallbacks: &Fallbacks,
) -> bool {
    let index = &graph.program.index;
    let of_impl = index.holder(id).unwrap_or(id);
    let about = subject_of(graph, of_impl);
    let is_called = || {
        let is_common = trait_name(graph.program, id).is_some_and(standard::is_common_bound);
        is_common
            || provider(graph.program, id).is_some_and(|it| is_called_by(graph, &it, &code.words))
    };
    about.iter().any(|it| code.at_hand.contains(it))
        && match (code.absence, id == of_impl) {
            (Absence::NotCompiled, true) => is_called(),
            (Absence::NotTaken, true) => fallbacks.hide_absence_of(graph, id, about) && is_called(),
            // The standard library may call an override that no code of ours names.
            (Absence::NotCompiled, false) => true,
            (Absence::NotTaken, false) => {
                graph.implemented(id).is_empty() || called.contains(index[id].name)
            }
        }
}

/// Where a call goes, with no error, if the impl that it means is missing.
#[derive(Default)]
struct Fallbacks {
    types_with_deref: FxHashSet<ItemId>,
    traits_with_blanket_impl: FxHashSet<ItemId>,
    /// How many impls of a trait a type and its references have, among which inference picks.
    rivals: FxHashMap<(&'static str, Vec<ItemId>), usize>,
}

impl Fallbacks {
    fn of(graph: &Graph) -> Self {
        let mut found = Self::default();
        for (&id, header) in &graph.impls {
            let Some(Provider { bound, .. }) = provider(graph.program, id) else { continue };
            if let Some((name, own)) =
                trait_name(graph.program, id).zip(header.types[..header.in_self_type].first())
            {
                *found.rivals.entry((name, own.clone())).or_default() += 1;
            }
            if bound.of_trait.name() == Some("Deref") {
                found.types_with_deref.extend(header.types.first().into_iter().flatten());
            } else if bound.self_type.names().is_empty() {
                found.traits_with_blanket_impl.extend(&header.traits);
            }
        }
        found
    }

    /// Whether code may compile without an impl for the types `about`, and do something else.
    fn hide_absence_of(&self, graph: &Graph, id: ItemId, about: &[ItemId]) -> bool {
        let (index, header) = (&graph.program.index, graph.impls.get(&id));
        let is_marker = header.map_or(index[id].name == "Eq", |_| index.children(id).is_empty());
        let rivals =
            trait_name(graph.program, id).and_then(|name| self.rivals.get(&(name, about.to_vec())));
        is_marker
            || rivals > Some(&1)
            || about.iter().any(|it| self.types_with_deref.contains(it))
            || graph.traits_of(id).iter().any(|it| self.traits_with_blanket_impl.contains(it))
    }
}
