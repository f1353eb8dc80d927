//! Keeps each polyfill: a trait that supplies a method which the judge's rustc lacks. Our rustc
//! calls its own method, so the trait looks dead here.

use std::mem;

use super::context::Context;
use crate::index::{ItemId, ItemKind};
use crate::judge::age::TooNew;
use crate::reach::{Choices, Live};

/// Keeps the polyfills for the names that are `too_new`, and returns whether any was missing. If
/// those names are not known, any method that is not ours may be one.
pub fn keep_polyfills(
    context: &Context,
    choices: &mut Choices,
    live: &Live,
    too_new: Option<&[TooNew]>,
) -> bool {
    let graph = context.graph;
    let mut has_new_polyfill = false;
    for id in graph.items(live) {
        for mention in &graph.references(id).mentions {
            let may_be_too_new = match too_new {
                Some(uses) => is_used_in(context, uses, id, mention.name),
                None => is_foreign_method(context, choices, id, mention.name),
            };
            if may_be_too_new && !graph.traits_offering(mention).is_empty() {
                has_new_polyfill |= choices.polyfilled.insert(mention.name);
            }
        }
    }

    if has_new_polyfill {
        // The polyfills' impls come back, and so do all imports, since a trait has to be in scope.
        let mut held_back = mem::take(&mut choices.held_back);
        held_back.retain(|&id| {
            context.index[id].kind != ItemKind::Import && !is_polyfill(context, choices, id)
        });
        choices.held_back = held_back;
    }
    has_new_polyfill
}

/// Whether one of `uses` is of this name, and in this item.
fn is_used_in(context: &Context, uses: &[TooNew], item: ItemId, name: &str) -> bool {
    uses.iter()
        .any(|used| used.last_name() == name && context.program.owner(used.node) == Some(item))
}

/// Whether rustc has found that an item calls no member of ours by this name.
fn is_foreign_method(context: &Context, choices: &Choices, item: ItemId, name: &str) -> bool {
    let Some(callees) = choices.calls.get(&item) else { return false };
    callees.iter().all(|&callee| context.index[callee].name != name)
}

/// Whether a trait of ours steps in for the name on the judge.
pub fn is_polyfilled(used: &TooNew, choices: &Choices) -> bool {
    choices.polyfilled.contains(used.last_name())
}

/// Whether an item is an impl of a polyfill's trait, or a member of one.
pub fn is_polyfill(context: &Context, choices: &Choices, id: ItemId) -> bool {
    let index = context.index;
    let traits = context.graph.traits_of(context.trait_or_impl_or_self(id));
    let mut members = traits.iter().flat_map(|&own_trait| index.children(own_trait));
    members.any(|&member| choices.polyfilled.contains(index[member].name))
}
