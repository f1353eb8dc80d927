//! The search from the roots to everything that is live.

use rustc_hash::FxHashSet;

use super::facts::{AnyOf, Fact, Facts, Rule};
use super::graph::Graph;
use super::implicit::add_implicit_rules;
use super::live::{Choices, Live, Reason};
use super::references::{Mention, Qualifier};
use crate::index::{ItemId, ItemKind, Namespace, ScopeId, Target, TraitInScope};
use crate::syntax::*;

/// How much rustc has told us about which member a mention means.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum CallKnowledge {
    /// rustc has not been asked yet, so the mention may mean any member of that name.
    Pending,
    /// rustc cannot be asked, since the code is for another machine.
    OtherTarget,
    /// rustc has said what the mention means here. It may mean another member on another machine.
    Resolved,
}

/// All that decides which members a mention can mean.
#[derive(Debug, PartialEq, Eq, Hash)]
struct MemberQuery {
    name: &'static str,
    qualifier: Qualifier,
    knowledge: CallKnowledge,
}

/// A search of one scope for the traits that have a member of some name.
#[derive(Debug, PartialEq, Eq, Hash)]
struct TraitQuery {
    scope: ScopeId,
    name: &'static str,
    knowledge: CallKnowledge,
}

#[derive(Debug)]
struct Search<'a> {
    graph: &'a Graph<'a>,
    choices: &'a Choices,
    facts: Facts<'a>,
    seen_member_queries: FxHashSet<MemberQuery>,
    seen_trait_queries: FxHashSet<TraitQuery>,
}

impl Graph<'_> {
    /// Finds the live items.
    pub fn reach(&self, choices: &Choices) -> Live {
        let mut search = Search {
            graph: self,
            choices,
            facts: Facts::new(self, choices),
            seen_member_queries: FxHashSet::default(),
            seen_trait_queries: FxHashSet::default(),
        };
        add_implicit_rules(self, &mut search.facts);

        for &root in &self.roots {
            search.facts.keep(root, Reason::Root);
        }
        search.run();

        // These come second, so that an item with a better reason gets that one.
        for &id in &choices.pinned {
            search.facts.keep(id, Reason::Pinned);
        }
        for &node in &choices.verbatim {
            search.keep_verbatim(self.program.tree.node(node));
        }
        search.run();

        search.facts.into_live()
    }
}

impl<'a> Search<'a> {
    /// Follows the consequences of each new fact, until there are no more.
    fn run(&mut self) {
        while let Some(fact) = self.facts.pop_new() {
            match fact {
                Fact::Live(id) => self.follow_references(id),
                Fact::Exposed(id) => {
                    for item in self.graph.signature(id) {
                        self.facts.mark_exposed(item);
                    }
                }
                Fact::Substitute(id) => {
                    for item in self.graph.signature(id) {
                        self.facts.mark_substitute(item);
                    }
                }
            }
            self.facts.wake_rules(fact);
        }
    }

    /// Keeps each item in a node, even one that is held back, and all that its imports lead to.
    fn keep_verbatim(&mut self, top: Node) {
        let index = &self.graph.program.index;
        let items: Vec<ItemId> =
            top.descendants().into_iter().filter_map(|node| index.item_at(node.id)).collect();

        for &import in items.iter().filter(|id| index.imports.contains_key(id)) {
            for namespace in [Namespace::Types, Namespace::Values, Namespace::Macros] {
                let imported = index.imported(import, namespace);
                for id in imported.items().chain(imported.via.iter().copied()) {
                    self.facts.force_keep(id, Reason::Pinned);
                }
            }
        }
        for id in items {
            self.facts.force_keep(id, Reason::Pinned);
        }
    }

    /// Keeps all that a live item needs.
    fn follow_references(&mut self, id: ItemId) {
        let graph = self.graph;
        let index = &graph.program.index;
        let references = graph.references(id);

        for used in &references.uses {
            self.facts.keep(used.item, Reason::NamedBy(id));
            if !used.is_compiled_here {
                self.facts.mark_exposed(used.item);
            }
            if used.may_differ {
                self.facts.mark_substitute(used.item);
            }
        }
        for &callee in self.callees_of(id) {
            self.facts.keep(callee, Reason::CalledBy(id));
            if references.shares_variables {
                self.facts.mark_exposed(callee);
            }
        }
        if let Some(parent) = index[id].parent {
            self.facts.keep(parent, Reason::Holds(id));
        }
        for declared in graph.implemented(id) {
            self.facts.keep(declared, Reason::NamedBy(id));
        }

        // Through a shared variable, code for another machine can get any type that the item has.
        if references.shares_variables {
            for used in &references.uses {
                if !index.imports.contains_key(&used.item) {
                    self.facts.mark_exposed(used.item);
                }
            }
            self.facts.mark_exposed(id);
        }

        for mention in &references.mentions {
            self.follow_mention(id, mention);
        }
    }

    /// The members that rustc has said an item calls. There are none if it has not been asked.
    fn callees_of(&self, caller: ItemId) -> &'a [ItemId] {
        self.choices.calls.get(&caller).map_or(&[], Vec::as_slice)
    }

    fn follow_mention(&mut self, caller: ItemId, mention: &Mention) {
        // The judge's rustc lacks this standard method, so the call means something else there.
        if self.choices.polyfilled.contains(mention.name) {
            self.keep_members(caller, mention, CallKnowledge::OtherTarget);
            self.keep_traits(caller, mention, CallKnowledge::OtherTarget);
        }

        let knowledge = self.knowledge_of(caller, mention);
        self.keep_members(caller, mention, knowledge);
        if mention.qualifier != Qualifier::OfType {
            self.keep_traits(caller, mention, knowledge);
        }
    }

    fn knowledge_of(&self, caller: ItemId, mention: &Mention) -> CallKnowledge {
        if !mention.is_compiled_here {
            return CallKnowledge::OtherTarget;
        }
        let Some(callees) = self.choices.calls.get(&caller) else { return CallKnowledge::Pending };

        // The member that rustc picked may be under a `cfg`. On a machine that lacks it, the call
        // may mean any other member of that name.
        let program = self.graph.program;
        let is_callee_conditional = callees.iter().any(|&callee| {
            program.index[callee].name == mention.name
                && !program.conditions_of(program.node(callee)).is_empty()
        });
        if is_callee_conditional || mention.qualifier == Qualifier::OfType {
            CallKnowledge::Pending
        } else {
            CallKnowledge::Resolved
        }
    }

    /// Keeps each member that a mention can mean, as soon as its type or its trait is live.
    fn keep_members(&mut self, caller: ItemId, mention: &Mention, knowledge: CallKnowledge) {
        let query = MemberQuery { name: mention.name, qualifier: mention.qualifier, knowledge };
        if !self.seen_member_queries.insert(query) {
            return;
        }
        for &member in self.graph.members_named(mention.name) {
            if self.can_follow(mention.qualifier, member) {
                self.add_rules_for_member(caller, member, knowledge);
            }
        }
    }

    /// Whether a member of a trait or of an inherent impl can stand after this qualifier.
    fn can_follow(&self, qualifier: Qualifier, member: ItemId) -> bool {
        let program = self.graph.program;
        match qualifier {
            Qualifier::OfType => program.index[member].kind == ItemKind::Alias,
            Qualifier::Receiver => {
                program.node(member).child(PARAM_LIST).is_some_and(|list| list.has(SELF_PARAM))
            }
            Qualifier::Own(owner) => {
                let header = self.graph.impl_around(member);
                let self_types = header.and_then(|header| header.types.first());
                self_types.is_none_or(|self_types| self_types.contains(&owner))
            }
            Qualifier::Other => self.graph.impl_around(member).is_none(),
            Qualifier::Unknown => true,
        }
    }

    fn add_rules_for_member(&mut self, caller: ItemId, member: ItemId, knowledge: CallKnowledge) {
        let graph = self.graph;
        let index = &graph.program.index;
        let Some(holder) = index.trait_or_impl_of(member) else { return };

        // A member belongs to the self type of its impl, or else to its holder.
        let header = graph.impls.get(&holder);
        let owners = match header.and_then(|header| header.types.first()) {
            Some(self_types) => self_types.as_slice(),
            None => std::slice::from_ref(&holder),
        };
        let is_owner_known = header.is_none_or(|header| !header.types.is_empty());

        let mut conditions = if is_owner_known {
            vec![AnyOf::live(owners)]
        } else {
            // The self type cannot be resolved, so all we know is that the impl's crate defines it.
            let crate_root = index.ancestors(member).last();
            vec![AnyOf::live(crate_root.as_slice())]
        };
        match knowledge {
            CallKnowledge::OtherTarget => {
                if is_owner_known {
                    conditions.push(AnyOf::exposed(owners));
                }
                self.facts.add_rule(Rule::new(conditions.clone(), Fact::Exposed(member)));
            }
            // rustc could have picked this member, so only a change of type can make a call mean
            // it.
            CallKnowledge::Resolved if graph.is_compiled_here(member) => {
                conditions.push(AnyOf::substitute(owners));
            }
            CallKnowledge::Resolved | CallKnowledge::Pending => {}
        }
        let reason = Some(Reason::CalledBy(caller));
        self.facts.add_rule(Rule { conditions, conclusion: Fact::Live(member), reason });
    }

    /// Keeps the traits in scope that can give a mention its meaning, with their imports.
    fn keep_traits(&mut self, caller: ItemId, mention: &Mention, knowledge: CallKnowledge) {
        let index = &self.graph.program.index;
        let name = mention.name;
        let callees = self.callees_of(caller);

        for scope in index.scopes(mention.scope) {
            // A search is repeated if this caller's own callees may change its result.
            let is_new = self.seen_trait_queries.insert(TraitQuery { scope, name, knowledge });
            if !is_new && !callees.iter().any(|&callee| index[callee].name == name) {
                continue;
            }
            for candidate in index.traits_in(scope).iter() {
                if self.may_provide(candidate, name, callees, knowledge) {
                    self.keep_trait(caller, candidate, knowledge);
                }
            }
        }
    }

    /// Whether a mention of `name` may mean a member of this trait on some machine.
    fn may_provide(
        &self,
        candidate: &TraitInScope,
        name: &str,
        callees: &[ItemId],
        knowledge: CallKnowledge,
    ) -> bool {
        // We do not know the members of an outside trait.
        let Target::Item(of_trait) = candidate.target else { return true };

        let graph = self.graph;
        let index = &graph.program.index;
        let is_traits_member = |&member: &ItemId| {
            index[member].name == name && index.trait_or_impl_of(member) == Some(of_trait)
        };
        if !graph.members_named(name).iter().any(is_traits_member) {
            return false;
        }
        if knowledge != CallKnowledge::Resolved || callees.iter().any(is_traits_member) {
            return true;
        }

        // rustc picked something else, which rules out only the traits that it could see.
        let is_in_scope_here = candidate.via.iter().all(|&import| graph.is_compiled_here(import))
            && graph.is_compiled_here(of_trait);
        !is_in_scope_here
    }

    /// Keeps a trait and the imports that bring it into scope, unless one of those is held back.
    fn keep_trait(&mut self, caller: ItemId, candidate: &TraitInScope, knowledge: CallKnowledge) {
        if candidate.via.iter().any(|import| self.choices.held_back.contains(import)) {
            return;
        }
        for &import in &candidate.via {
            self.keep_for_call(import, caller, knowledge);
        }
        if let Target::Item(of_trait) = candidate.target {
            self.keep_for_call(of_trait, caller, knowledge);
        }
    }

    fn keep_for_call(&mut self, id: ItemId, caller: ItemId, knowledge: CallKnowledge) {
        self.facts.keep(id, Reason::CalledBy(caller));
        if knowledge == CallKnowledge::OtherTarget {
            self.facts.mark_exposed(id);
        }
    }
}
