//! Removes the trait impls and overrides of live types that the program does not need.
//!
//! That a removal compiles proves nothing: the standard library behaves differently for a type
//! that is `Eq`, and a provided method steps in for an override. So a removal stands only if rustc
//! still emits the original's code.

use anyhow::Result;
use rustc_hash::{FxHashMap, FxHashSet};

use super::blame::{Provider, provider, restore, trait_name};
use super::calls::{can_skip_body, learn_calls};
use super::changes::Change;
use super::decisions::Decisions;
use super::elsewhere::spare_what_other_machines_need;
use super::fixes::repair;
use super::polyfills::is_polyfill;
use super::prober::{Prober, Trial};
use crate::emit;
use crate::expand::Program;
use crate::index::{ItemId, ItemKind};
use crate::oracle::{Code, words_in};
use crate::project::CrateId;
use crate::reach::{Choices, Graph, Live};
use crate::syntax::standard::{self, is_in};
use crate::syntax::*;

/// Holds back what the original runs no function of, unless the rest does not compile without it.
pub fn remove_unused_impls(prober: &Prober, decisions: &mut Decisions) -> Result<()> {
    let (live, emitted) = (learn_calls(prober, decisions)?, emitted(prober, decisions));
    if !emitted.is_empty() {
        let mut unused = unused(prober.graph, &live, &emitted);
        unused.retain(|&id| !is_polyfill(prober.graph, &decisions.choices, id));
        decisions.choices.held_back.extend(unused);
        make_it_compile(prober, decisions, &emitted)?;
    }
    Ok(())
}

/// The live items. An impl that has come back may have brought code for another machine with it,
/// whose needs are met first.
pub fn live_for_all_machines(prober: &Prober, decisions: &mut Decisions) -> Result<Live> {
    let index = &prober.graph.program.index;
    if decisions.choices.held_back.iter().all(|&id| index[id].kind == ItemKind::Import) {
        return learn_calls(prober, decisions);
    }
    let emitted = emitted(prober, decisions);
    spare_what_other_machines_need(prober, decisions, &emitted)
}

/// The least that a bundle can hold: what the original runs, and what that names. No bundle has to
/// be compiled to find it.
pub fn least_live(prober: &Prober, decisions: &Decisions) -> Live {
    let (graph, emitted) = (prober.graph, emitted(prober, decisions));
    let mut choices = Choices {
        calls: graph.program.index.ids().map(|id| (id, Vec::new())).collect(),
        held_back: unused(prober.graph, &graph.reach(&Choices::default()), &emitted)
            .into_iter()
            .collect(),
        pinned: emitted.into_iter().collect(),
        ..Choices::default()
    };
    choices.pinned.extend(emit::adoptable(graph, &graph.reach(&choices)));
    choices.held_back.retain(|it| !choices.pinned.contains(it));
    graph.reach(&choices)
}

/// The items that the original can run a function of, and those around them.
pub fn emitted(prober: &Prober, decisions: &Decisions) -> FxHashSet<ItemId> {
    let (places, units) = (prober.places(decisions), prober.original_units(decisions));
    let codes = Vec::from_iter(units.iter().map(|it| Code::read(it)));
    let items = codes.iter().flat_map(Code::functions).filter_map(|it| places.items_of(it));
    items.flatten().flat_map(|id| prober.graph.program.index.ancestors(id)).collect()
}

/// Puts back what the code needs in order to compile, and what is shorter to keep than to remove.
fn make_it_compile(
    prober: &Prober,
    decisions: &mut Decisions,
    emitted: &FxHashSet<ItemId>,
) -> Result<()> {
    let live = loop {
        let live = spare_what_other_machines_need(prober, decisions, emitted)?;
        if !restore_implied(prober.graph, decisions, &live) {
            let trial = check_libraries(prober, decisions, live)?;
            if !trial.has_errors() || !repair(prober.graph, decisions, &trial) {
                break trial.live;
            }
        }
    };
    let without = decisions.choices.clone();
    if restore(prober.graph.program, decisions, emit::adoptable(prober.graph, &live)) {
        let live = learn_calls(prober, decisions)?;
        if check_libraries(prober, decisions, live)?.has_errors() {
            decisions.choices = without;
        }
    }
    Ok(())
}

/// Checks the live code with the solver's function bodies left out, so that the cached answer
/// survives most edits to the solver.
fn check_libraries(prober: &Prober, decisions: &Decisions, live: Live) -> Result<Trial> {
    let is_solvers = |&id: &ItemId| {
        prober.graph.program.index[id].krate == CrateId::BINARY
            && can_skip_body(prober.graph.program, id, &|_| false)
    };
    let skipped = prober.graph.items(&live).filter(is_solvers).collect();
    prober.try_as_written(decisions, live, Edits::default(), &skipped, &[])
}

/// Puts back what the live impls plainly need, which saves asking rustc once for each level of
/// supertraits. Says whether there was any.
fn restore_implied(graph: &Graph, decisions: &mut Decisions, live: &Live) -> bool {
    let index = &graph.program.index;
    let mut by_trait: FxHashMap<Option<&str>, Vec<Provider>> = FxHashMap::default();
    for suspect in index
        .ids()
        .filter(|id| decisions.choices.held_back.contains(id))
        .filter_map(|id| provider(graph.program, id))
    {
        by_trait.entry(suspect.bound.of_trait.name()).or_default().push(suspect);
    }
    let (mut open, mut found) = (
        Vec::from_iter(graph.items(live).filter_map(|id| provider(graph.program, id))),
        Vec::new(),
    );
    while let Some(Provider { id, bound }) = open.pop() {
        for implied in bound.implied(id, graph, live) {
            let suspects = by_trait.entry(implied.of_trait.name()).or_default();
            for suspect in suspects.extract_if(.., |it| implied.fits(&it.bound)) {
                found.push(suspect.id);
                open.push(suspect);
            }
        }
    }
    restore(graph.program, decisions, found)
}

/// The live impls, derives and overrides that are not `emitted`.
fn unused(graph: &Graph, live: &Live, emitted: &FxHashSet<ItemId>) -> Vec<ItemId> {
    let index = &graph.program.index;
    let is_removable = |&id: &ItemId| match index[id].kind {
        ItemKind::Impl | ItemKind::Derive => is_removable_impl(graph.program, id),
        ItemKind::Function => is_override(graph, id),
        _ => false,
    };
    graph
        .items(live)
        .filter(|id| !emitted.contains(id))
        .filter(is_removable)
        .filter(|&id| graph.is_compiled_here(id))
        .collect()
}

fn is_removable_impl(program: &Program, id: ItemId) -> bool {
    let index = &program.index;
    // Derives of `Clone` and `Copy` stay: they take a few bytes and are nearly always needed.
    let is_trivial = index[id].kind == ItemKind::Derive && is_in("Clone Copy", index[id].name);
    // For the same reasons, an empty blanket impl stays. It only gives types the trait's
    // provided methods.
    let is_for_all = index.children(id).is_empty()
        && provider(program, id).is_some_and(|it| it.bound.self_type.name().is_none());
    trait_name(program, id).is_some_and(|name| name != "Drop") && !is_trivial && !is_for_all
}

fn is_override(graph: &Graph, id: ItemId) -> bool {
    let (program, declared) = (graph.program, graph.implemented(id));
    match program.index.holder(id).and_then(|holder| trait_name(graph.program, holder)) {
        Some(name) if declared.is_empty() => standard::is_provided(name, program.index[id].name),
        Some(_) => declared.iter().all(|&it| program.node(it).has(BLOCK_EXPR)),
        None => false,
    }
}

/// Puts back impls of the types that the changes are about: first those with no function, which can
/// only have mattered by being there, and then any. Says whether there were such.
pub fn restore_for_changes(graph: &Graph, decisions: &mut Decisions, changes: &[Change]) -> bool {
    let names: FxHashSet<&str> = changes.iter().flat_map(|it| words_in(&it.names)).collect();
    let index = &graph.program.index;
    let impl_of = |id: ItemId| index.holder(id).unwrap_or(id);
    let mut held_back: Vec<ItemId> = decisions
        .choices
        .held_back
        .iter()
        .copied()
        .filter(|&id| index[id].kind != ItemKind::Import)
        .collect();
    held_back.retain(|&id| {
        provider(graph.program, impl_of(id)).is_some_and(|it| {
            it.bound
                .self_type
                .name()
                .is_none_or(|name| names.contains(name) || !name.starts_with(char::is_alphabetic))
        })
    });
    let is_marker = |&id: &ItemId| match index[id].kind {
        ItemKind::Derive => is_in("Eq PartialEq", index[id].name),
        kind => {
            kind == ItemKind::Impl
                && index
                    .children(id)
                    .iter()
                    .all(|&it| index[it].kind != ItemKind::Function || is_override(graph, it))
        }
    };
    if held_back.iter().any(is_marker) {
        held_back.retain(is_marker);
    }
    restore(graph.program, decisions, held_back)
}
