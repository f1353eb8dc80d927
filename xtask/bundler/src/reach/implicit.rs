//! The rules for items that are needed without being named. A trait impl, for example, is live once
//! its types and its trait are.

use super::facts::{AnyOf, Fact, Facts, Rule};
use super::graph::Graph;
use super::impls::Impl;
use crate::index::{ItemId, ItemKind};
use crate::syntax::*;

pub fn add_implicit_rules(graph: &Graph, facts: &mut Facts) {
    for id in graph.program.index.ids() {
        let Some(conditions) = conditions_for_keeping(id, graph) else { continue };
        facts.add_rule(Rule::new(conditions, Fact::Live(id)));
        if let Some(rule) = exposure_rule(id, graph) {
            facts.add_rule(rule);
        }
    }
    for &id in &graph.inferable {
        facts.add_rule(inferable_impl_rule(id, graph));
    }
}

/// The header of an item that is the impl of a trait.
fn as_trait_impl<'a>(id: ItemId, graph: &'a Graph) -> Option<&'a Impl> {
    graph.impls.get(&id).filter(|header| !header.is_inherent)
}

/// The header of the trait impl that an item is a member of.
fn trait_impl_around<'a>(member: ItemId, graph: &'a Graph) -> Option<&'a Impl> {
    graph.impl_around(member).filter(|header| !header.is_inherent)
}

/// When an item is needed even if nothing names it, or `None` if it never is.
fn conditions_for_keeping(id: ItemId, graph: &Graph) -> Option<Vec<AnyOf>> {
    let item = &graph.program.index[id];
    let parent = item.parent?;
    // A derive that has been expanded is no longer there.
    if graph.program.node(id).is_removed() {
        return None;
    }

    if let Some(header) = as_trait_impl(id, graph) {
        let mut conditions = conditions_from_header(id, header, graph);
        // The header may name our type in a way that we cannot follow, as by a projection.
        if conditions.is_empty() {
            conditions.push(any_named_type(id, parent, graph));
        }
        return Some(conditions);
    }

    if let Some(header) = trait_impl_around(id, graph) {
        let mut conditions = vec![AnyOf::live(&[parent])];
        if !header.traits.is_empty() {
            conditions.push(AnyOf::live(&graph.implemented(id)));
        }
        return Some(conditions);
    }

    match item.kind {
        ItemKind::Derive => Some(vec![AnyOf::live(&[parent])]),
        ItemKind::UnknownCall => Some(vec![any_named_type(id, parent, graph)]),
        _ => None,
    }
}

/// A trait impl needs our types in its header to be live, and its trait if that is ours.
fn conditions_from_header(id: ItemId, header: &Impl, graph: &Graph) -> Vec<AnyOf> {
    // Inference can pick the arguments of a type from an impl that makes one, as `Default` does.
    // Then only the outermost type has to be live.
    let members = graph.program.index.children(id);
    let may_infer_arguments = header.in_self_type > 1
        && members.iter().any(|&member| has_no_parameters(graph.program.node(member)));
    let types = if may_infer_arguments { &header.types[..1] } else { &header.types[..] };

    let mut conditions: Vec<AnyOf> = types.iter().map(|items| AnyOf::live(items)).collect();
    if !header.traits.is_empty() {
        conditions.push(AnyOf::live(&header.traits));
    }
    conditions
}

fn has_no_parameters(function: Node) -> bool {
    function.child(PARAM_LIST).is_some_and(|list| list.parts().count() == 0)
}

/// The condition that a type or a trait that the item names is live. If the item names none, its
/// parent stands in.
fn any_named_type(id: ItemId, parent: ItemId, graph: &Graph) -> AnyOf {
    let index = &graph.program.index;
    let named = graph.references(id).uses.iter().map(|used| used.item);
    let types: Vec<ItemId> = named
        .filter(|&item| matches!(index[item].kind, ItemKind::Type | ItemKind::Trait))
        .collect();
    if types.is_empty() { AnyOf::live(&[parent]) } else { AnyOf::live(&types) }
}

/// Exposing a type also exposes its associated types, such as `Deref::Target`. Exposing a trait
/// also exposes its blanket impls, and so the traits that they require.
fn exposure_rule(id: ItemId, graph: &Graph) -> Option<Rule> {
    let header = match graph.program.index[id].kind {
        ItemKind::Alias => trait_impl_around(id, graph)?,
        ItemKind::Impl => as_trait_impl(id, graph).filter(|header| header.types.is_empty())?,
        _ => return None,
    };
    let subject = header.types.first().unwrap_or(&header.traits);
    Some(Rule::new(vec![AnyOf::live(&[id]), AnyOf::exposed(subject)], Fact::Exposed(id)))
}

/// An inferable impl is live once its self type and a method of its trait are. Without the impl, a
/// call of that method could silently resolve to another one.
fn inferable_impl_rule(id: ItemId, graph: &Graph) -> Rule {
    let index = &graph.program.index;
    let header = &graph.impls[&id];
    let members = header.traits.iter().flat_map(|&of_trait| index.children(of_trait));
    let methods: Vec<ItemId> =
        members.copied().filter(|&member| index[member].kind == ItemKind::Function).collect();

    let mut conditions = vec![AnyOf::live(&methods)];
    for self_type in &header.types[..header.in_self_type] {
        conditions.push(AnyOf::live(self_type));
    }
    Rule::new(conditions, Fact::Live(id))
}
