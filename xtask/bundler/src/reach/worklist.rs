//! The walk from the roots to everything that lives.

use std::collections::VecDeque;

use rustc_hash::{FxHashMap, FxHashSet};

use super::references::Mention;
use super::{Choices, Graph, Live, Qualifier, Reason};
use crate::index::{ItemId, ItemKind, Namespace, ScopeId, Target};
use crate::syntax::*;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Fact {
    Live(ItemId),
    /// Code for another machine can get hold of it.
    Exposed(ItemId),
    /// On another machine it may stand where something else does here.
    Substitute(ItemId),
}

/// How much rustc has told us about which member a mention means.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Resolution {
    /// rustc has not been asked yet, so it may mean any member of that name.
    Pending,
    /// rustc cannot be asked, since the code is for another machine.
    OtherTarget,
    /// rustc has said what it means here. It may mean another member on another machine.
    Resolved,
}

/// A fact that follows once each of the lists has one fact that holds.
struct Rule {
    needs: Vec<Vec<Fact>>,
    gives: Fact,
    /// If `None`, the reason is `ComesWith` the item that completed the rule.
    reason: Option<Reason>,
}

struct Walk<'a> {
    graph: &'a Graph<'a>,
    choices: &'a Choices,
    live: Live,
    queue: VecDeque<Fact>,
    rules: Vec<Rule>,
    /// The rules to look at again when a fact comes to hold.
    waiting: FxHashMap<Fact, Vec<usize>>,
    mentioned: FxHashSet<(&'static str, Qualifier, Resolution)>,
    scopes_searched: FxHashSet<(ScopeId, &'static str, Resolution)>,
}

impl Graph<'_> {
    pub fn reach(&self, choices: &Choices) -> Live {
        let mut walk = Walk {
            graph: self,
            choices,
            live: Live {
                reasons: vec![None; self.references.len()],
                exposed: FxHashSet::default(),
                substitutes: FxHashSet::default(),
                verbatim: choices.verbatim.clone(),
            },
            queue: VecDeque::new(),
            rules: Vec::new(),
            waiting: FxHashMap::default(),
            mentioned: FxHashSet::default(),
            scopes_searched: FxHashSet::default(),
        };
        self.program.index.ids().for_each(|id| walk.add_standing_rule(id));
        self.inferable.iter().for_each(|&id| walk.add_rule_for_inferable(id));
        self.roots.iter().for_each(|&root| walk.establish(Fact::Live(root), Reason::Root));
        walk.finish();
        // These come second, so that an item with a better reason gets that one.
        choices.pinned.iter().for_each(|&id| walk.establish(Fact::Live(id), Reason::Pinned));
        choices.verbatim.iter().for_each(|&node| walk.keep_whole(self.program.tree.node(node)));
        walk.finish();
        walk.live
    }
}

fn any_live(items: &[ItemId]) -> Vec<Fact> {
    items.iter().copied().map(Fact::Live).collect()
}

impl Walk<'_> {
    fn holds(&self, fact: Fact) -> bool {
        match fact {
            Fact::Live(id) => self.live.contains(id),
            Fact::Exposed(id) => self.live.exposed.contains(&id),
            Fact::Substitute(id) => self.live.substitutes.contains(&id),
        }
    }

    fn establish(&mut self, fact: Fact, reason: Reason) {
        let is_new = match fact {
            Fact::Live(id) => {
                !self.choices.held_back.contains(&id)
                    && !self.graph.left_out.contains(&self.graph.program.index[id].krate)
                    && self.live.insert(id, reason)
            }
            Fact::Exposed(id) => self.live.exposed.insert(id),
            Fact::Substitute(id) => self.live.substitutes.insert(id),
        };
        self.queue.extend(is_new.then_some(fact));
    }

    fn keep(&mut self, id: ItemId, reason: Reason, is_exposed: bool) {
        self.establish(Fact::Live(id), reason);
        if is_exposed {
            self.establish(Fact::Exposed(id), reason);
        }
    }

    /// Keeps each item in a node, even one that is held back, and all that its imports lead to.
    fn keep_whole(&mut self, top: Node) {
        let index = &self.graph.program.index;
        let items = Vec::from_iter(top.descendants().into_iter().filter_map(|it| index.at(it.id)));
        let imports = items.iter().filter(|it| index.imports.contains_key(it));
        let namespaces = [Namespace::Types, Namespace::Values, Namespace::Macros];
        let found =
            Vec::from_iter(imports.flat_map(|&id| namespaces.map(|it| index.imported(id, it))));
        let imported = found.iter().flat_map(|it| it.items().chain(it.via.iter().copied()));
        for id in imported.chain(items) {
            self.queue.extend(self.live.insert(id, Reason::Pinned).then_some(Fact::Live(id)));
        }
    }

    fn add_rule(&mut self, needs: Vec<Vec<Fact>>, gives: Fact, reason: Option<Reason>) {
        self.rules.push(Rule { needs, gives, reason });
        self.apply(self.rules.len() - 1, Reason::Root);
    }

    fn apply(&mut self, number: usize, otherwise: Reason) {
        let rule = &self.rules[number];
        match rule.needs.iter().find(|any| !any.iter().any(|&fact| self.holds(fact))) {
            Some(unmet) => {
                unmet.iter().for_each(|&fact| self.waiting.entry(fact).or_default().push(number))
            }
            None => self.establish(rule.gives, rule.reason.unwrap_or(otherwise)),
        }
    }

    /// Adds the rule for an item that is needed without being named, such as a trait impl, which
    /// lives once its types and its trait do.
    fn add_standing_rule(&mut self, id: ItemId) {
        let (graph, index) = (self.graph, &self.graph.program.index);
        // A derive that has been expanded is no longer there.
        let Some(parent) = index[id].parent.filter(|_| !graph.program.node(id).is_removed()) else {
            return;
        };
        let of_trait = |id: ItemId| graph.impls.get(&id).filter(|it| !it.is_inherent);
        let needs = match (index[id].kind, of_trait(id), index.holder(id).and_then(of_trait)) {
            (_, Some(header), _) => {
                // Inference can pick the arguments of a type from an impl that makes one, as `Default` does.
                let is_constructor = |&it: &ItemId| {
                    graph
                        .program
                        .node(it)
                        .child(PARAM_LIST)
                        .is_some_and(|it| it.parts().count() == 0)
                };
                let is_open =
                    header.in_self_type > 1 && index.children(id).iter().any(is_constructor);
                let named = header
                    .types
                    .iter()
                    .take(if is_open { 1 } else { usize::MAX })
                    .chain((!header.traits.is_empty()).then_some(&header.traits));
                let needs: Vec<_> = named.map(|items| any_live(items)).collect();
                // The header may name our type in a way that we cannot follow, as by a projection.
                if needs.is_empty() { vec![self.any_named_type(id, parent)] } else { needs }
            }
            (_, _, Some(header)) if !header.traits.is_empty() => {
                vec![any_live(&[parent]), any_live(&graph.implemented(id))]
            }
            (ItemKind::Derive, ..) | (_, _, Some(_)) => vec![any_live(&[parent])],
            (ItemKind::UnknownCall, ..) => vec![self.any_named_type(id, parent)],
            _ => return,
        };
        self.add_rule(needs, Fact::Live(id), None);

        // Exposing a type also exposes its associated types, such as `Deref::Target`. Exposing a
        // trait also exposes the traits that its blanket impls require.
        let (header, is_alias) = (
            of_trait(id).or(index.holder(id).and_then(of_trait)),
            index[id].kind == ItemKind::Alias,
        );
        if let Some(header) = header
            .filter(|it| is_alias || (index[id].kind == ItemKind::Impl && it.types.is_empty()))
        {
            let about =
                header.types.first().unwrap_or(&header.traits).iter().copied().map(Fact::Exposed);
            self.add_rule(vec![any_live(&[id]), about.collect()], Fact::Exposed(id), None);
        }
    }

    /// Keeps an inferable impl once its self type and a method of its trait live. Without the impl,
    /// a call of that method could silently resolve to another one.
    fn add_rule_for_inferable(&mut self, id: ItemId) {
        let (header, index) = (&self.graph.impls[&id], &self.graph.program.index);
        let members = header.traits.iter().flat_map(|&it| index.children(it));
        let methods = members.filter(|&&it| index[it].kind == ItemKind::Function);
        let mut needs = vec![methods.copied().map(Fact::Live).collect()];
        needs.extend(header.types[..header.in_self_type].iter().map(|it| any_live(it)));
        self.add_rule(needs, Fact::Live(id), None);
    }

    fn any_named_type(&self, id: ItemId, otherwise: ItemId) -> Vec<Fact> {
        let index = &self.graph.program.index;
        let named = self.graph.references(id).uses.iter().map(|it| it.item);
        let types: Vec<ItemId> = named
            .filter(|&it| matches!(index[it].kind, ItemKind::Type | ItemKind::Trait))
            .collect();
        any_live(if types.is_empty() { std::slice::from_ref(&otherwise) } else { &types })
    }

    fn finish(&mut self) {
        while let Some(fact) = self.queue.pop_front() {
            let (Fact::Live(id) | Fact::Exposed(id) | Fact::Substitute(id)) = fact;
            match fact {
                Fact::Live(_) => self.follow(id),
                Fact::Exposed(_) => self
                    .graph
                    .signature(id)
                    .for_each(|it| self.establish(Fact::Exposed(it), Reason::Root)),
                Fact::Substitute(_) => self
                    .graph
                    .signature(id)
                    .for_each(|it| self.establish(Fact::Substitute(it), Reason::Root)),
            }
            for rule in self.waiting.remove(&fact).unwrap_or_default() {
                self.apply(rule, Reason::ComesWith(id));
            }
        }
    }

    fn follow(&mut self, id: ItemId) {
        let (graph, index) = (self.graph, &self.graph.program.index);
        let (references, calls) = (graph.references(id), self.choices.calls.get(&id));
        for used in &references.uses {
            self.keep(used.item, Reason::NamedBy(id), !used.is_compiled_here);
            if used.may_differ {
                self.establish(Fact::Substitute(used.item), Reason::Root);
            }
        }
        for &callee in calls.into_iter().flatten() {
            self.keep(callee, Reason::CalledBy(id), references.shares_variables);
        }
        if let Some(parent) = index[id].parent {
            self.establish(Fact::Live(parent), Reason::Holds(id));
        }
        for declared in graph.implemented(id) {
            self.establish(Fact::Live(declared), Reason::NamedBy(id));
        }
        if references.shares_variables {
            let types = references
                .uses
                .iter()
                .map(|it| it.item)
                .filter(|it| !index.imports.contains_key(it));
            types.chain([id]).for_each(|it| self.establish(Fact::Exposed(it), Reason::Root));
        }
        for mention in &references.mentions {
            let resolution = match calls {
                _ if !mention.is_compiled_here => Resolution::OtherTarget,
                // The member that rustc picked is under a `cfg`. On a machine that lacks it, the
                // call may mean any other member of that name.
                Some(calls)
                    if calls
                        .iter()
                        .any(|&it| index[it].name == mention.name && self.is_conditional(it)) =>
                {
                    Resolution::Pending
                }
                Some(_) if mention.qualifier != Qualifier::OfType => Resolution::Resolved,
                _ => Resolution::Pending,
            };
            if self.choices.polyfilled.contains(mention.name) {
                self.keep_members(id, mention, Resolution::OtherTarget);
                self.keep_traits(id, mention, Resolution::OtherTarget);
            }
            self.keep_members(id, mention, resolution);
            if mention.qualifier != Qualifier::OfType {
                self.keep_traits(id, mention, resolution);
            }
        }
    }

    fn is_conditional(&self, id: ItemId) -> bool {
        !self.graph.program.conditions_of(self.graph.program.node(id)).is_empty()
    }

    /// Keeps each member that a mention can mean, as soon as its type or its trait lives.
    fn keep_members(&mut self, caller: ItemId, mention: &Mention, resolution: Resolution) {
        if !self.mentioned.insert((mention.name, mention.qualifier, resolution)) {
            return;
        }
        let (graph, index) = (self.graph, &self.graph.program.index);
        for &member in graph.members_named(mention.name) {
            let Some(holder) = index.holder(member) else { continue };
            let inherent = graph.impls.get(&holder);
            let owners = inherent
                .and_then(|it| it.types.first())
                .map_or(std::slice::from_ref(&holder), Vec::as_slice);
            let is_meant = match mention.qualifier {
                Qualifier::OfType => index[member].kind == ItemKind::Alias,
                Qualifier::Receiver => graph
                    .program
                    .node(member)
                    .child(PARAM_LIST)
                    .is_some_and(|it| it.has(SELF_PARAM)),
                Qualifier::Own(owner) => {
                    inherent.is_none_or(|it| it.types.is_empty()) || owners.contains(&owner)
                }
                Qualifier::Other => inherent.is_none(),
                Qualifier::Unknown => true,
            };
            if !is_meant {
                continue;
            }
            // If the impl's self type cannot be resolved, all we know is that its crate defines it.
            let is_resolved = inherent.is_none_or(|it| !it.types.is_empty());
            let root = index.ancestors(member).last();
            let mut needs = vec![any_live(if is_resolved { owners } else { root.as_slice() })];
            if resolution == Resolution::OtherTarget {
                if is_resolved {
                    needs.push(owners.iter().copied().map(Fact::Exposed).collect());
                }
                self.add_rule(needs.clone(), Fact::Exposed(member), None);
            } else if resolution == Resolution::Resolved && graph.is_compiled_here(member) {
                needs.push(owners.iter().copied().map(Fact::Substitute).collect());
            }
            self.add_rule(needs, Fact::Live(member), Some(Reason::CalledBy(caller)));
        }
    }

    /// Keeps the traits in scope that can give a mention its meaning, with their imports.
    fn keep_traits(&mut self, caller: ItemId, mention: &Mention, resolution: Resolution) {
        let (graph, index) = (self.graph, &self.graph.program.index);
        let is_member_of = |member: ItemId, id: ItemId| {
            index[member].name == mention.name && index.holder(member) == Some(id)
        };
        let calls = self.choices.calls.get(&caller).map_or(&[][..], Vec::as_slice);
        for scope in index.scopes(mention.scope) {
            let is_first = self.scopes_searched.insert((scope, mention.name, resolution));
            if !is_first && !calls.iter().any(|&it| index[it].name == mention.name) {
                continue;
            }
            for candidate in index.traits_in(scope).iter() {
                let is_meant = match candidate.target {
                    Target::Item(id) => {
                        graph.members_named(mention.name).iter().any(|&it| is_member_of(it, id))
                            && (resolution != Resolution::Resolved
                                || calls.iter().any(|&it| is_member_of(it, id))
                                || !candidate
                                    .via
                                    .iter()
                                    .chain([&id])
                                    .all(|&it| graph.is_compiled_here(it)))
                    }
                    _ => true,
                };
                if is_meant && !candidate.via.iter().any(|it| self.choices.held_back.contains(it)) {
                    let own = if let Target::Item(id) = candidate.target { Some(id) } else { None };
                    for id in candidate.via.iter().copied().chain(own) {
                        self.keep(
                            id,
                            Reason::CalledBy(caller),
                            resolution == Resolution::OtherTarget,
                        );
                    }
                }
            }
        }
    }
}
