//! Learns from rustc which members each item calls.
//!
//! Every member is marked `#[deprecated]` with a number as the note. rustc then reports each call
//! with the number of the member that it resolved to.

use std::collections::BTreeMap;
use std::hash::Hash;
use std::mem;

use anyhow::Result;
use rustc_hash::{FxHashMap, FxHashSet};

use super::context::Context;
use super::decisions::Decisions;
use super::fixes::repair;
use super::prober::{Probe, Prober, Trial};
use crate::expand::Program;
use crate::index::{ItemId, ItemKind};
use crate::oracle::Diagnostic;
use crate::project::CrateId;
use crate::reach::{Choices, Live, Qualifier};
use crate::syntax::{CONST_KW, Edits, FN, IMPL_TRAIT_TYPE, RET_TYPE};

/// The callees of each of the libraries' items, with every item as its position in `library_items`.
type CachedCalls = BTreeMap<usize, Vec<usize>>;

/// Returns the live items, once rustc has been asked about all of them.
pub fn learn_calls(prober: &Prober, decisions: &mut Decisions) -> Result<Live> {
    let context = &prober.context;
    loop {
        let live = decisions.live(context.graph);
        if !context.graph.items(&live).any(|id| has_unknown_calls(context, decisions, id)) {
            return Ok(live);
        }

        // Impls that are restored only to make the probe compile are dropped again afterwards.
        // Otherwise the bundle would depend on whether the cache already had the answer.
        let before = decisions.choices.clone();
        decisions.choices.held_back.clear();
        probe_calls(prober, decisions)?;
        let calls = mem::take(&mut decisions.choices.calls);
        decisions.choices = Choices { calls, ..before };
    }
}

/// Like `learn_calls`, but starts from what earlier runs learnt of the same libraries.
pub fn learn_calls_with_cache(prober: &Prober, decisions: &mut Decisions) -> Result<Live> {
    let key = cache_key(prober, decisions);
    let items = library_items(&prober.context);

    let cached: CachedCalls = prober.cache.get(&key).unwrap_or_default();
    decisions.choices.calls.extend(calls_from_cache(&cached, &items));
    let live = learn_calls(prober, decisions)?;

    let learnt = calls_for_cache(&decisions.choices, &items);
    if learnt.len() > cached.len() {
        prober.cache.put(&key, &learnt);
    }
    Ok(live)
}

/// Whether an item has calls that rustc could tell us about and has not.
fn has_unknown_calls(context: &Context, decisions: &Decisions, id: ItemId) -> bool {
    let graph = context.graph;
    let mentions = &graph.references(id).mentions;
    if decisions.choices.calls.contains_key(&id) || decisions.unchecked.contains(&id) {
        return false;
    }
    mentions.iter().any(|mention| {
        mention.is_compiled_here
            && mention.qualifier != Qualifier::OfType
            && !graph.members_named(mention.name).is_empty()
    })
}

/// Whether the code around a function can be checked without its body. `is_wanted` tells which
/// items in a body have to be checked too.
pub fn can_skip_body(program: &Program, id: ItemId, is_wanted: &dyn Fn(ItemId) -> bool) -> bool {
    let node = program.node(id);
    if node.kind() != FN || node.has(CONST_KW) {
        return false;
    }
    // The body decides which type an `impl Trait` stands for.
    let returns_impl_trait =
        node.child(RET_TYPE).is_some_and(|returned| !returned.find_all(IMPL_TRAIT_TYPE).is_empty());
    !returns_impl_trait && !holds_wanted_item(program, id, is_wanted)
}

/// An impl is always wanted, since it counts outside of the body too.
fn holds_wanted_item(program: &Program, id: ItemId, is_wanted: &dyn Fn(ItemId) -> bool) -> bool {
    program.index.children(id).iter().any(|&inner| {
        program.index[inner].kind == ItemKind::Impl
            || is_wanted(inner)
            || holds_wanted_item(program, inner, is_wanted)
    })
}

/// Asks rustc about the live items whose calls are unknown. Each ends up with its calls recorded,
/// or marked as unchecked.
fn probe_calls(prober: &Prober, decisions: &mut Decisions) -> Result<()> {
    let context = &prober.context;
    loop {
        let live = decisions.live(context.graph);
        let mut callers: Vec<ItemId> = context.graph.items(&live).collect();
        callers.retain(|&id| has_unknown_calls(context, decisions, id));
        let members = callable_members(context, &live);
        log::debug!("asking rustc what {} items call", callers.len());

        let probe = Probe {
            edits: deprecations(context, &members),
            skipped_bodies: needless_bodies(context, decisions, &live),
            flags: &["--force-warn=deprecated"],
        };
        let trial = prober.check_as_written(decisions, live, probe)?;
        if !trial.has_errors() {
            let calls = read_calls(context.program, &trial, &callers, &members);
            decisions.choices.calls.extend(calls);
            return Ok(());
        }
        if repair(context, decisions, &trial) {
            continue;
        }

        // The code with the error may yet turn out to be dead, so mark it as unchecked rather than
        // refuse the bundle.
        let broken = broken_callers(context, decisions, &trial);
        if broken.is_empty() {
            decisions.unchecked.extend(callers);
            return Ok(());
        }
        decisions.unchecked.extend(broken);
    }
}

/// The live functions and constants that a call can resolve to.
fn callable_members(context: &Context, live: &Live) -> Vec<ItemId> {
    let Context { index, graph, .. } = *context;
    graph
        .items(live)
        .filter(|&id| graph.is_declared_member(id) && index[id].kind != ItemKind::Alias)
        .collect()
}

/// Marks each of `members` as deprecated, with its position as the note.
fn deprecations(context: &Context, members: &[ItemId]) -> Edits {
    let mut edits = Edits::default();
    for (number, &member) in members.iter().enumerate() {
        edits.wrap(context.index[member].node, &format!("#[deprecated=\"@{number}\"]"), "");
    }
    edits
}

/// The position that `deprecations` has written into the note of a warning.
fn member_number_in(warning: &Diagnostic) -> Option<usize> {
    let (_, number) = warning.message.rsplit_once('@')?;
    number.parse().ok()
}

/// The live functions whose bodies can tell nothing new.
fn needless_bodies(context: &Context, decisions: &Decisions, live: &Live) -> FxHashSet<ItemId> {
    let is_asked_about = |id| live.contains(id) && has_unknown_calls(context, decisions, id);
    let items = context.graph.items(live);
    items
        .filter(|&id| !is_asked_about(id) && can_skip_body(context.program, id, &is_asked_about))
        .collect()
}

/// The functions that were asked about, that have errors, and that a probe can leave out.
fn broken_callers(context: &Context, decisions: &Decisions, trial: &Trial) -> Vec<ItemId> {
    let program = context.program;
    trial
        .errors()
        .filter_map(|error| trial.owner_of(error, program))
        .filter(|&id| has_unknown_calls(context, decisions, id))
        .filter(|&id| can_skip_body(program, id, &|_| false))
        .collect()
}

/// Which `members` each of `callers` calls, by the warnings of a trial.
fn read_calls(
    program: &Program,
    trial: &Trial,
    callers: &[ItemId],
    members: &[ItemId],
) -> FxHashMap<ItemId, Vec<ItemId>> {
    let mut calls: FxHashMap<ItemId, Vec<ItemId>> =
        callers.iter().map(|&caller| (caller, Vec::new())).collect();
    for warning in &trial.diagnostics {
        if let Some(caller) = trial.owner_of(warning, program)
            && let Some(callees) = calls.get_mut(&caller)
            && let Some(number) = member_number_in(warning)
            && let Some(&callee) = members.get(number)
        {
            callees.push(callee);
        }
    }

    for callees in calls.values_mut() {
        callees.sort_unstable();
        callees.dedup();
    }
    calls
}

/// The libraries' items, in an order that does not depend on the binary, so that positions in
/// it can be cached.
fn library_items(context: &Context) -> Vec<ItemId> {
    let index = context.index;
    let mut items: Vec<ItemId> =
        index.ids().filter(|&id| index[id].krate != CrateId::BINARY).collect();
    items.sort_by_key(|&id| &context.crate_of(id).package_id);
    items
}

/// All that the calls in the libraries depend on.
fn cache_key(prober: &Prober, decisions: &Decisions) -> impl Hash + use<> {
    let Context { project, program, .. } = prober.context;
    let mut libraries = Vec::new();
    for id in project.ids().filter(|&id| id != CrateId::BINARY) {
        let files: Vec<&str> = program.sources.contents(id).collect();
        libraries.push((project[id].fingerprint(), files));
    }
    libraries.sort();
    (prober.rustc.clone(), decisions.edition, project.switches.clone(), libraries)
}

fn calls_from_cache(cached: &CachedCalls, items: &[ItemId]) -> Vec<(ItemId, Vec<ItemId>)> {
    let mut calls = Vec::new();
    for (&caller, callees) in cached {
        let Some(&caller) = items.get(caller) else { continue };
        let mut callees: Vec<ItemId> =
            callees.iter().filter_map(|&callee| items.get(callee).copied()).collect();
        callees.sort_unstable();
        calls.push((caller, callees));
    }
    calls
}

fn calls_for_cache(choices: &Choices, items: &[ItemId]) -> CachedCalls {
    let positions: FxHashMap<ItemId, usize> = items.iter().copied().zip(0..).collect();
    let mut cached = CachedCalls::new();
    for (caller, callees) in &choices.calls {
        let Some(&caller) = positions.get(caller) else { continue };
        let callees = callees.iter().filter_map(|callee| positions.get(callee).copied());
        cached.insert(caller, callees.collect());
    }
    cached
}
