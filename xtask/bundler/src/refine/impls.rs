//! Removes the trait impls and overrides of live types that the program does not need.
//!
//! That a removal compiles proves nothing: the standard library behaves differently for a type
//! that is `Eq`, and a provided method steps in for an override. So a removal stands only if rustc
//! still emits the original's code.

use anyhow::Result;
use rustc_hash::{FxHashMap, FxHashSet};

use super::calls::{can_skip_body, learn_calls};
use super::changes::Change;
use super::context::Context;
use super::decisions::Decisions;
use super::elsewhere::restore_for_other_machines;
use super::fixes::repair;
use super::polyfills::is_polyfill;
use super::prober::{Probe, Prober, Trial};
use super::provider::{Provider, trait_name};
use crate::emit;
use crate::index::{ItemId, ItemKind};
use crate::oracle::words_in;
use crate::project::CrateId;
use crate::reach::{Choices, Live};
use crate::syntax::{BLOCK_EXPR, ENUM, standard};

/// Holds back what the original runs no function of, unless the rest does not compile without it.
pub fn remove_unused_impls(prober: &Prober, decisions: &mut Decisions) -> Result<()> {
    let context = &prober.context;
    let live = learn_calls(prober, decisions)?;
    let emitted = prober.emitted_items(decisions);
    // Without the original's code, nothing shows what is unused.
    if emitted.is_empty() {
        return Ok(());
    }

    let mut unused = unused_impls(context, &live, &emitted);
    unused.retain(|&id| !is_polyfill(context, &decisions.choices, id));
    log::debug!("holding back {} unused impls and overrides", unused.len());
    decisions.choices.held_back.extend(unused);

    let live = restore_until_libraries_compile(prober, decisions, &emitted)?;
    restore_adoptable(prober, decisions, &live)
}

/// The live items. An impl that has come back may have brought code for another machine with it,
/// whose needs are met first.
pub fn live_for_all_machines(prober: &Prober, decisions: &mut Decisions) -> Result<Live> {
    let index = prober.context.index;
    let lacks_only_imports =
        decisions.choices.held_back.iter().all(|&id| index[id].kind == ItemKind::Import);
    if lacks_only_imports {
        return learn_calls(prober, decisions);
    }
    let emitted = prober.emitted_items(decisions);
    restore_for_other_machines(prober, decisions, &emitted)
}

/// The least that a bundle can hold: what the original runs, and what that names. No bundle has to
/// be compiled to find it.
pub fn least_live(prober: &Prober, decisions: &Decisions) -> Live {
    let Context { index, graph, .. } = prober.context;
    let emitted = prober.emitted_items(decisions);
    let live_by_names = graph.reach(&Choices::default());
    let unused = unused_impls(&prober.context, &live_by_names, &emitted);

    let mut choices = Choices {
        // No item is taken to call any member, since those that are called have been emitted.
        calls: index.ids().map(|id| (id, Vec::new())).collect(),
        held_back: unused.into_iter().collect(),
        pinned: emitted.into_iter().collect(),
        ..Choices::default()
    };
    let adoptable = emit::adoptable(graph, &graph.reach(&choices));
    choices.pinned.extend(adoptable);
    choices.held_back.retain(|id| !choices.pinned.contains(id));
    graph.reach(&choices)
}

/// Puts back impls of the types that the changes are about: first those with no function, which can
/// only have mattered by being there, and then any. Returns whether there were such impls.
pub fn restore_for_changes(
    context: &Context,
    decisions: &mut Decisions,
    changes: &[Change],
) -> bool {
    let names: FxHashSet<&str> =
        changes.iter().flat_map(|change| words_in(&change.names)).collect();

    let mut suspects = Vec::new();
    for &id in &decisions.choices.held_back {
        if context.index[id].kind != ItemKind::Import && may_be_for_any_of(context, id, &names) {
            suspects.push(id);
        }
    }
    if suspects.iter().any(|&id| needs_no_function(context, id)) {
        suspects.retain(|&id| needs_no_function(context, id));
    }
    decisions.restore(context.index, suspects)
}

/// Whether an impl, or the impl that holds a member, may be for a type with one of these names.
fn may_be_for_any_of(context: &Context, id: ItemId, names: &FxHashSet<&str>) -> bool {
    let Some(provider) = Provider::of(context.program, context.trait_or_impl_or_self(id)) else {
        return false;
    };
    match provider.bound.self_type.name() {
        Some(name) if name.starts_with(char::is_alphabetic) => names.contains(name),
        // A generic parameter, a reference, a slice or a tuple has no name to look for.
        _ => true,
    }
}

/// Whether an impl or a derive can matter without any of its functions being called.
fn needs_no_function(context: &Context, id: ItemId) -> bool {
    let index = context.index;
    match index[id].kind {
        ItemKind::Derive => matches!(index[id].name, "Eq" | "PartialEq"),
        ItemKind::Impl => index.children(id).iter().all(|&member| {
            index[member].kind != ItemKind::Function || is_override(context, member)
        }),
        _ => false,
    }
}

/// Puts back what the libraries need in order to compile, until they do or nothing more helps.
fn restore_until_libraries_compile(
    prober: &Prober,
    decisions: &mut Decisions,
    emitted: &FxHashSet<ItemId>,
) -> Result<Live> {
    loop {
        let live = restore_for_other_machines(prober, decisions, emitted)?;
        if restore_implied(&prober.context, decisions, &live) {
            log::debug!("checking the libraries again, with the impls that live impls imply");
            continue;
        }

        let trial = check_libraries(prober, decisions, live)?;
        let is_repaired = trial.has_errors() && repair(&prober.context, decisions, &trial);
        if !is_repaired {
            return Ok(trial.live);
        }
        log::debug!("checking the libraries again, with what their errors asked for");
    }
}

/// Puts back what is shorter to keep than to remove, unless the libraries then fail to compile.
fn restore_adoptable(prober: &Prober, decisions: &mut Decisions, live: &Live) -> Result<()> {
    let Context { index, graph, .. } = prober.context;
    let before = decisions.choices.clone();
    if !decisions.restore(index, emit::adoptable(graph, live)) {
        return Ok(());
    }

    let live = learn_calls(prober, decisions)?;
    if check_libraries(prober, decisions, live)?.has_errors() {
        decisions.choices = before;
    }
    Ok(())
}

/// Checks the live code with the solver's function bodies left out, so that the cached answer
/// survives most edits to the solver.
fn check_libraries(prober: &Prober, decisions: &Decisions, live: Live) -> Result<Trial> {
    let Context { index, program, graph, .. } = prober.context;
    let skipped_bodies = graph
        .items(&live)
        .filter(|&id| index[id].krate == CrateId::BINARY && can_skip_body(program, id, &|_| false))
        .collect();
    prober.check_as_written(decisions, live, Probe { skipped_bodies, ..Probe::default() })
}

/// Puts back what the live impls plainly need, which saves asking rustc once for each level of
/// supertraits. Returns whether there was any.
fn restore_implied(context: &Context, decisions: &mut Decisions, live: &Live) -> bool {
    let mut held_back_by_trait: FxHashMap<Option<&str>, Vec<Provider>> = FxHashMap::default();
    for id in context.index.ids() {
        if decisions.choices.held_back.contains(&id)
            && let Some(provider) = Provider::of(context.program, id)
        {
            held_back_by_trait.entry(provider.bound.of_trait.name()).or_default().push(provider);
        }
    }

    let mut pending = Provider::all_live(context, live);
    let mut needed = Vec::new();
    while let Some(Provider { id, bound }) = pending.pop() {
        for implied in bound.implied(id, context.graph, live) {
            let Some(held_back) = held_back_by_trait.get_mut(&implied.of_trait.name()) else {
                continue;
            };
            for provider in held_back.extract_if(.., |provider| implied.fits(&provider.bound)) {
                needed.push(provider.id);
                pending.push(provider);
            }
        }
    }
    decisions.restore(context.index, needed)
}

/// The live impls, derives and overrides that this machine compiles and that are not `emitted`.
fn unused_impls(context: &Context, live: &Live, emitted: &FxHashSet<ItemId>) -> Vec<ItemId> {
    let graph = context.graph;
    graph
        .items(live)
        .filter(|&id| !emitted.contains(&id) && is_removable(context, id))
        .filter(|&id| graph.is_compiled_here(id))
        .collect()
}

fn is_removable(context: &Context, id: ItemId) -> bool {
    let item = &context.index[id];
    match item.kind {
        // Derives of `Clone` and `Copy` stay: they take a few bytes and are nearly always needed.
        ItemKind::Derive if matches!(item.name, "Clone" | "Copy") => false,
        // An enum's `#[default]` does not compile without its derive.
        ItemKind::Derive if item.name == "Default" && is_on_enum(context, id) => false,
        ItemKind::Derive | ItemKind::Impl => {
            let is_of_removable_trait =
                trait_name(context.program, id).is_some_and(|name| name != "Drop");
            // An empty blanket impl stays for the same reasons. It only gives types the trait's
            // provided methods.
            is_of_removable_trait && !is_empty_blanket_impl(context, id)
        }
        ItemKind::Function => is_override(context, id),
        _ => false,
    }
}

fn is_on_enum(context: &Context, derive: ItemId) -> bool {
    let derived_for = context.index[derive].parent;
    derived_for.is_some_and(|id| context.program.node(id).kind() == ENUM)
}

fn is_empty_blanket_impl(context: &Context, id: ItemId) -> bool {
    if !context.index.children(id).is_empty() {
        return false;
    }
    Provider::of(context.program, id).is_some_and(|provider| !provider.bound.self_type.is_named())
}

/// Whether a function of an impl replaces one that its trait provides.
fn is_override(context: &Context, function: ItemId) -> bool {
    let Context { index, program, graph, .. } = *context;
    let Some(holder) = index.trait_or_impl_of(function) else { return false };
    let Some(trait_name) = trait_name(program, holder) else { return false };

    let declarations = graph.implemented(function);
    if declarations.is_empty() {
        return standard::is_provided(trait_name, index[function].name);
    }
    declarations.iter().all(|&declaration| program.node(declaration).has(BLOCK_EXPR))
}
