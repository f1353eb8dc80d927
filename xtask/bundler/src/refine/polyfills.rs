//! Keeps a trait that supplies a method which the judge's rustc lacks. Our rustc calls its own
//! method, so the trait looks dead here.

use super::decisions::Decisions;
use crate::index::{ItemId, ItemKind};
use crate::judge::age::TooNew;
use crate::reach::{Choices, Graph, Live};

/// Keeps the polyfills for the names that are `too_new`, and says whether any was missing. If those
/// names are not known, any method that is not ours may be one.
pub fn keep_polyfills(
    graph: &Graph,
    decisions: &mut Decisions,
    live: &Live,
    too_new: Option<&[TooNew]>,
) -> bool {
    let program = graph.program;
    let choices = &mut decisions.choices;
    let known = choices.polyfilled.len();
    for id in graph.items(live) {
        for mention in &graph.references(id).mentions {
            let may_be_too_new = match too_new {
                Some(found) => found.iter().any(|used| {
                    last_name(used) == mention.name && program.owner(used.node) == Some(id)
                }),
                None => choices.calls.get(&id).is_some_and(|callees| {
                    callees.iter().all(|&callee| program.index[callee].name != mention.name)
                }),
            };
            if may_be_too_new && !graph.traits_offering(mention).is_empty() {
                choices.polyfilled.insert(mention.name);
            }
        }
    }
    if choices.polyfilled.len() == known {
        return false;
    }
    let mut held_back = std::mem::take(&mut choices.held_back);
    held_back.retain(|&id| {
        program.index[id].kind != ItemKind::Import && !is_polyfill(graph, choices, id)
    });
    choices.held_back = held_back;
    true
}

/// Whether a trait of ours steps in for the name on the judge.
pub fn is_polyfilled(used: &TooNew, choices: &Choices) -> bool {
    choices.polyfilled.contains(last_name(used))
}

fn last_name<'a>(used: &'a TooNew) -> &'a str {
    used.name.rsplit("::").next().unwrap_or_default()
}

/// Whether an item is an impl of a polyfill's trait, or a member of one.
pub fn is_polyfill(graph: &Graph, choices: &Choices, id: ItemId) -> bool {
    let index = &graph.program.index;
    let traits = graph.traits_of(index.holder(id).unwrap_or(id));
    let mut members = traits.iter().flat_map(|&of_trait| index.children(of_trait));
    members.any(|&member| choices.polyfilled.contains(index[member].name))
}
