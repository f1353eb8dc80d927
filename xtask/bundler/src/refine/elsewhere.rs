//! Keeps the impls that code for another machine may need, of which rustc can give no evidence.

use std::cell::LazyCell;

use anyhow::Result;
use rustc_hash::FxHashSet;

use super::branches::{Doubts, ItemPart, doubtful_code, only_checks_itself};
use super::calls::learn_calls;
use super::complaint::words_of;
use super::context::Context;
use super::decisions::Decisions;
use super::fallbacks::Fallbacks;
use super::prober::Prober;
use super::provider::{Provider, subject_of, trait_name};
use crate::expand::Predicate;
use crate::index::{ItemId, ItemKind};
use crate::reach::Live;
use crate::syntax::*;

/// What is known of the code in one item that only another machine runs.
#[derive(Debug)]
struct OtherMachineCode {
    absence: Absence,
    /// The items that it names, and those that their signatures give it.
    reachable: FxHashSet<ItemId>,
    /// The words that may call an impl: its names and operators, and the bounds of what it uses.
    words: Vec<String>,
}

/// Why rustc emits no code here for something that another machine runs.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Absence {
    /// It is behind a `#[cfg]`, so not even its types are checked.
    NotCompiled,
    /// It is in or below the other branch of an `if cfg!(…)`. rustc checks it, and so reports any
    /// impl that it cannot do without.
    NotTaken,
}

/// Restores the held-back impls that another machine may need, and returns the new live items.
/// `emitted` has the items that the original has code for on this machine.
pub fn restore_for_other_machines(
    prober: &Prober,
    decisions: &mut Decisions,
    emitted: &FxHashSet<ItemId>,
) -> Result<Live> {
    let context = &prober.context;
    let fallbacks = LazyCell::new(|| Fallbacks::of(context));
    loop {
        let live = learn_calls(prober, decisions)?;
        let unseen = all_unseen_code(context, decisions, &live, emitted);
        let called = words_of_untaken_code(&unseen);
        let live_items = context.graph.items(&live);
        let live_traits = live_items.filter_map(|id| trait_name(context.program, id)).collect();

        let mut needed = Vec::new();
        for &id in &decisions.choices.held_back {
            if unseen.iter().any(|code| code.may_need(context, id, &called, &fallbacks))
                || stands_in_for_live_impl(context, id, &live, &live_traits)
            {
                needed.push(id);
            }
        }
        if needed.is_empty() {
            return Ok(live);
        }

        log::debug!("putting back {} items that another machine may need", needed.len());
        for id in &needed {
            decisions.choices.held_back.remove(id);
        }
    }
}

fn all_unseen_code(
    context: &Context,
    decisions: &Decisions,
    live: &Live,
    emitted: &FxHashSet<ItemId>,
) -> Vec<OtherMachineCode> {
    let about_cfg = |predicate: &Predicate, id| depends_on_machine(context, predicate, id);
    let doubts = Doubts { about_cfg: &about_cfg, about_variables: true };
    let doubtful = doubtful_code(context, live, &doubts);

    let items = context.graph.items(live);
    let mut unseen: Vec<OtherMachineCode> =
        items.filter_map(|id| OtherMachineCode::not_compiled(context, id, live)).collect();

    for id in items_in_untaken_branches(context, decisions, &doubtful, emitted) {
        let own_parts = doubtful.iter().filter(|part| part.item == id);
        let mut untaken: Vec<NodeId> = own_parts.map(|part| part.node.id).collect();
        let is_wholly_untaken = untaken.is_empty() || !emitted.contains(&id);
        if is_wholly_untaken {
            untaken.push(context.index[id].node);
        }
        unseen.push(OtherMachineCode::not_taken(context, id, &untaken, live));
    }
    unseen
}

/// Whether a predicate in the item `id` asks about more than the judge's switches, which are tried
/// both ways here.
fn depends_on_machine(context: &Context, predicate: &Predicate, id: ItemId) -> bool {
    predicate.asks_about(&|option| match option {
        "debug_assertions" => !only_checks_itself(context, id),
        _ => !context.project.switches.iter().any(|switch| switch == option),
    })
}

/// A generic function gets its types from its callers, so it may call an override of any of theirs.
/// That is why the words of all untaken code are pooled.
fn words_of_untaken_code(unseen: &[OtherMachineCode]) -> FxHashSet<&str> {
    let untaken = unseen.iter().filter(|code| code.absence == Absence::NotTaken);
    untaken.flat_map(|code| &code.words).map(String::as_str).collect()
}

/// Whether `id` is a part of an impl for a type that another machine has in place of one here. Any
/// trait that has a live impl here may then be asked of it.
fn stands_in_for_live_impl(
    context: &Context,
    id: ItemId,
    live: &Live,
    live_traits: &FxHashSet<&str>,
) -> bool {
    let whole_impl = context.trait_or_impl_or_self(id);
    subject_of(context, whole_impl).iter().any(|subject| live.substitutes.contains(subject))
        && trait_name(context.program, whole_impl).is_some_and(|name| live_traits.contains(name))
}

/// The items with `doubtful` code, and the functions that only they may call.
fn items_in_untaken_branches(
    context: &Context,
    decisions: &Decisions,
    doubtful: &[ItemPart],
    emitted: &FxHashSet<ItemId>,
) -> FxHashSet<ItemId> {
    let Context { index, graph, .. } = *context;
    let mut pending: Vec<ItemId> = doubtful.iter().map(|part| part.item).collect();
    let mut found = FxHashSet::default();
    while let Some(id) = pending.pop() {
        if !found.insert(id) {
            continue;
        }
        let mut callees: Vec<ItemId> =
            graph.references(id).uses.iter().map(|used| used.item).collect();
        if let Some(members) = decisions.choices.calls.get(&id) {
            callees.extend(members);
        }
        for callee in callees {
            let is_function = index[callee].kind == ItemKind::Function;
            // A generic function may have been emitted only for other types.
            if is_function && (!emitted.contains(&callee) || graph.is_generic(callee)) {
                pending.push(callee);
            }
        }
    }
    found
}

impl OtherMachineCode {
    /// The code of an item that is behind a `#[cfg]`, unless it can reach no type or trait of ours.
    fn not_compiled(context: &Context, id: ItemId, live: &Live) -> Option<Self> {
        let absence = Absence::NotCompiled;
        let reachable = reachable_items(context, id, absence, live);
        let is_type_or_trait =
            |&item: &ItemId| matches!(context.index[item].kind, ItemKind::Type | ItemKind::Trait);
        if !reachable.iter().any(is_type_or_trait) {
            return None;
        }

        let mut leaves = unseen_leaves(context, id, &[]);
        // rustc does not check that this code meets the bounds of what it uses.
        for &used in &reachable {
            context.program.walk_own(used, &mut |node| {
                if node.kind() == TYPE_BOUND {
                    leaves.extend(node.find_all(IDENT));
                }
            });
        }
        Some(Self { absence, reachable, words: words_of(&leaves) })
    }

    /// `untaken` has the parts of the item that only another machine may run.
    fn not_taken(context: &Context, id: ItemId, untaken: &[NodeId], live: &Live) -> Self {
        let absence = Absence::NotTaken;
        Self {
            absence,
            reachable: reachable_items(context, id, absence, live),
            words: words_of(&unseen_leaves(context, id, untaken)),
        }
    }

    /// Whether this code may need the held-back item `id`. `called` has the words of all code that
    /// is not taken.
    fn may_need(
        &self,
        context: &Context,
        id: ItemId,
        called: &FxHashSet<&str>,
        fallbacks: &Fallbacks,
    ) -> bool {
        let whole_impl = context.trait_or_impl_or_self(id);
        let subject = subject_of(context, whole_impl);
        if !subject.iter().any(|item| self.reachable.contains(item)) {
            return false;
        }

        let is_override = id != whole_impl;
        match self.absence {
            // The standard library may call an override that no code of ours names.
            Absence::NotCompiled if is_override => true,
            Absence::NotCompiled => self.may_call_impl(context, id),
            Absence::NotTaken if is_override => {
                let is_of_foreign_trait = context.graph.implemented(id).is_empty();
                is_of_foreign_trait || called.contains(context.index[id].name)
            }
            Absence::NotTaken => {
                fallbacks.hide_absence_of(context, id, subject) && self.may_call_impl(context, id)
            }
        }
    }

    fn may_call_impl(&self, context: &Context, id: ItemId) -> bool {
        if trait_name(context.program, id).is_some_and(standard::is_common_bound) {
            return true;
        }
        let Some(provider) = Provider::of(context.program, id) else { return false };
        provider.may_be_called_by(context, &self.words)
    }
}

/// The items that the unseen code in the item `id` names, and all that their signatures lead to.
fn reachable_items(
    context: &Context,
    id: ItemId,
    absence: Absence,
    live: &Live,
) -> FxHashSet<ItemId> {
    let graph = context.graph;
    let references = graph.references(id);
    let is_not_taken = absence == Absence::NotTaken;
    // Through variables, the unseen code can get at whatever the rest of the item has.
    let sees_whole_item = is_not_taken || references.shares_variables;

    let mut pending = Vec::new();
    for used in &references.uses {
        if sees_whole_item || !used.is_compiled_here {
            pending.push(used.item);
        }
    }
    for mention in &references.mentions {
        if mention.is_compiled_here && !sees_whole_item {
            continue;
        }
        for &member in graph.members_named(mention.name) {
            if live.exposed.contains(&member) || (is_not_taken && live.contains(member)) {
                pending.push(member);
            }
        }
    }
    if sees_whole_item {
        pending.push(id);
    }

    let mut reachable = FxHashSet::default();
    while let Some(item) = pending.pop() {
        if reachable.insert(item) {
            pending.extend(graph.signature(item));
        }
    }
    reachable
}

/// The names and operators of an item that are in `untaken`, or that this machine does not compile.
fn unseen_leaves<'a>(context: &Context<'a>, id: ItemId, untaken: &[NodeId]) -> Vec<Node<'a>> {
    let mut leaves = Vec::new();
    context.program.walk_own(id, &mut |node| {
        if !may_call_trait(node) {
            return;
        }
        let is_untaken = node.ancestors().any(|ancestor| untaken.contains(&ancestor.id));
        if is_untaken || !context.is_compiled_here(node) {
            leaves.push(node);
        }
    });
    leaves
}

/// Whether a node is a name, a `for` or an operator. A dereference is left out, since its `*` would
/// be taken for a multiplication.
fn may_call_trait(node: Node) -> bool {
    match node.kind() {
        IDENT | FOR_KW => true,
        STAR if node.has_parent(PREFIX_EXPR) => false,
        kind if kind.is_punct() => node.parent().is_some_and(|parent| {
            matches!(parent.kind(), BIN_EXPR | PREFIX_EXPR | INDEX_EXPR | TRY_EXPR)
        }),
        _ => false,
    }
}
