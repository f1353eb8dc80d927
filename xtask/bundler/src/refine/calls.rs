//! Learns from rustc which members each item calls.
//!
//! Every member is marked `#[deprecated]` with its id as the note. rustc then reports each call
//! with the id of the member that it resolved to.

use std::collections::BTreeMap;

use anyhow::Result;
use rustc_hash::{FxHashMap, FxHashSet};

use super::decisions::Decisions;
use super::fixes::repair;
use super::prober::{Prober, Trial};
use crate::expand::Program;
use crate::index::{ItemId, ItemKind};
use crate::project::CrateId;
use crate::reach::{Choices, Graph, Live, Qualifier};
use crate::syntax::*;

/// The calls of the libraries' items, with each item as its place in `library_items`.
type Stored = BTreeMap<usize, Vec<usize>>;

/// Returns the live items, once rustc has been asked about all of them.
pub fn learn_calls(prober: &Prober, decisions: &mut Decisions) -> Result<Live> {
    loop {
        let live = decisions.live(prober.graph);
        if !prober.graph.items(&live).any(|id| is_open(prober.graph, decisions, id)) {
            return Ok(live);
        }
        // Impls that are restored only to make the probe compile are dropped again afterwards.
        // Otherwise the bundle would depend on whether the cache already had the answer.
        let known = decisions.choices.clone();
        decisions.choices.held_back.clear();
        probe(prober, decisions)?;
        decisions.choices =
            Choices { calls: std::mem::take(&mut decisions.choices.calls), ..known };
    }
}

/// Whether an item has calls that rustc could tell us about and has not.
fn is_open(graph: &Graph, decisions: &Decisions, id: ItemId) -> bool {
    let mut mentions = graph.references(id).mentions.iter();
    !decisions.choices.calls.contains_key(&id)
        && !decisions.unchecked.contains(&id)
        && mentions.any(|it| {
            it.is_compiled_here
                && it.qualifier != Qualifier::OfType
                && !graph.members_named(it.name).is_empty()
        })
}

/// Whether the code around a function can be checked without its body. `is_wanted` tells the items
/// in a body that have to be checked too.
pub fn can_skip_body(program: &Program, id: ItemId, is_wanted: &dyn Fn(ItemId) -> bool) -> bool {
    let node = program.node(id);
    let hides_type =
        node.child(RET_TYPE).is_some_and(|it| !it.find_all(IMPL_TRAIT_TYPE).is_empty());
    node.kind() == FN
        && !node.has(CONST_KW)
        && !hides_type
        && !holds_wanted_item(program, id, is_wanted)
}

/// An impl is always wanted, since it counts outside of the body too.
fn holds_wanted_item(program: &Program, id: ItemId, is_wanted: &dyn Fn(ItemId) -> bool) -> bool {
    program.index.children(id).iter().any(|&inner| {
        program.index[inner].kind == ItemKind::Impl
            || is_wanted(inner)
            || holds_wanted_item(program, inner, is_wanted)
    })
}

fn probe(prober: &Prober, decisions: &mut Decisions) -> Result<()> {
    let (graph, program) = (prober.graph, prober.graph.program);
    loop {
        let live = decisions.live(graph);
        let (open, known): (Vec<ItemId>, Vec<ItemId>) =
            graph.items(&live).partition(|&id| is_open(graph, decisions, id));
        let is_asked_about = |id| live.contains(id) && is_open(graph, decisions, id);
        let skipped: FxHashSet<ItemId> =
            known.into_iter().filter(|&id| can_skip_body(program, id, &is_asked_about)).collect();
        let is_callable = |&id: &ItemId| {
            graph.is_declared_member(id) && program.index[id].kind != ItemKind::Alias
        };
        let members: Vec<ItemId> = graph.items(&live).filter(is_callable).collect();

        let mut edits = Edits::default();
        for (number, &member) in members.iter().enumerate() {
            edits.wrap(program.index[member].node, &format!("#[deprecated=\"@{number}\"]"), "");
        }
        let trial = prober.try_as_written(
            decisions,
            live,
            edits,
            &skipped,
            &["--force-warn=deprecated"],
        )?;
        if !trial.has_errors() {
            record(program, decisions, &open, &members, &trial);
            return Ok(());
        } else if !repair(graph, decisions, &trial) {
            // The code with the error may yet turn out to be dead, so mark it as unchecked
            // rather than refuse the bundle.
            let owners =
                trial.errors().filter_map(|it| program.owner(trial.printed.node_of(it, program)?));
            let broken: Vec<ItemId> = owners
                .filter(|&id| {
                    is_open(graph, decisions, id) && can_skip_body(program, id, &|_| false)
                })
                .collect();
            if broken.is_empty() {
                decisions.unchecked.extend(open);
                return Ok(());
            }
            decisions.unchecked.extend(broken);
        }
    }
}

fn record(
    program: &Program,
    decisions: &mut Decisions,
    open: &[ItemId],
    members: &[ItemId],
    trial: &Trial,
) {
    let mut calls: FxHashMap<ItemId, Vec<ItemId>> =
        open.iter().map(|&id| (id, Vec::new())).collect();
    for warning in &trial.diagnostics {
        let number =
            warning.message.rsplit_once('@').and_then(|(_, number)| number.parse::<usize>().ok());
        let caller = trial.printed.node_of(warning, program).and_then(|it| program.owner(it));
        if let Some(callees) = caller.and_then(|it| calls.get_mut(&it)) {
            callees.extend(number.and_then(|number| members.get(number)));
        }
    }
    for callees in calls.values_mut() {
        callees.sort_unstable();
        callees.dedup();
    }
    decisions.choices.calls.extend(calls);
}

/// The libraries' items, in an order that does not depend on the binary, so that positions in
/// it can be cached.
fn library_items(program: &Program) -> Vec<ItemId> {
    let index = &program.index;
    let mut items: Vec<ItemId> =
        index.ids().filter(|&id| index[id].krate != CrateId::BINARY).collect();
    items.sort_by_key(|&id| &index.project[index[id].krate].package_id);
    items
}

/// All that the calls in the libraries depend on.
fn libraries_key(prober: &Prober, decisions: &Decisions) -> impl std::hash::Hash + use<> {
    let (program, project) = (prober.graph.program, prober.graph.program.index.project);
    let describe =
        |id: CrateId| (project[id].fingerprint(), program.sources.contents(id).collect::<Vec<_>>());
    let mut crates: Vec<_> = project.ids().skip(1).map(describe).collect();
    crates.sort();
    (prober.rustc.clone(), decisions.edition, project.switches.clone(), crates)
}

/// Like `learn_calls`, but starting from what earlier runs learnt of the same libraries.
pub fn recall_and_learn_calls(prober: &Prober, decisions: &mut Decisions) -> Result<Live> {
    let (key, items) = (libraries_key(prober, decisions), library_items(prober.graph.program));
    let known: Stored = prober.cache.get(&key).unwrap_or_default();
    let ids = |places: &[usize]| {
        places.iter().filter_map(|&at| items.get(at).copied()).collect::<Vec<_>>()
    };
    for (&caller, callees) in &known {
        let mut callees = ids(callees);
        callees.sort_unstable();
        decisions.choices.calls.extend(items.get(caller).map(|&caller| (caller, callees)));
    }
    let live = learn_calls(prober, decisions)?;

    let places: FxHashMap<ItemId, usize> = items.iter().copied().zip(0..).collect();
    let store = |(caller, callees): (&ItemId, &Vec<ItemId>)| {
        Some((
            *places.get(caller)?,
            callees.iter().filter_map(|it| places.get(it).copied()).collect(),
        ))
    };
    let stored: Stored = decisions.choices.calls.iter().filter_map(store).collect();
    if stored.len() > known.len() {
        prober.cache.put(&key, &stored);
    }
    Ok(live)
}
