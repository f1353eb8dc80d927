//! What is known of a program's items, whichever of them turn out to be live.

use std::cell::OnceCell;

use rustc_hash::{FxHashMap, FxHashSet};
use xtask_support::judges::System;

use super::impls::{Impl, find_inferable, read_impls};
use super::live::Live;
use super::machine::Machine;
use super::references::{Mention, References};
use super::roots::find_roots;
use super::walker::read_references;
use crate::expand::Program;
use crate::index::{Header, ItemId, ItemKind, ScopeId, Target};
use crate::project::CrateId;
use crate::syntax::*;

/// A program's items, with what each of them refers to.
#[derive(Debug)]
pub struct Graph<'a> {
    pub program: &'a Program<'a>,
    /// The machine that rustc compiles for when we ask it.
    pub machine: Machine,
    /// That machine, and those that the judge may be.
    likely_machines: Vec<Machine>,
    /// The crates that only an unlikely machine needs, and whose code we could not expand.
    pub(super) left_out: FxHashSet<CrateId>,
    /// The references of each item, which are read when they are first needed.
    references: Vec<OnceCell<References>>,
    pub impls: FxHashMap<ItemId, Impl>,
    /// The members of traits and of inherent impls, by name.
    members: FxHashMap<&'static str, Vec<ItemId>>,
    pub(super) roots: Vec<ItemId>,
    /// The impls of generic traits that inference can pick without any code naming the trait's
    /// arguments.
    pub(super) inferable: Vec<ItemId>,
}

impl<'a> Graph<'a> {
    /// `system` is the judge's, if that is known.
    pub fn new(program: &'a Program<'a>, machine: Machine, system: Option<System>) -> Self {
        let impls = read_impls(program);
        let roots = find_roots(program);
        let inferable = find_inferable(&impls, program);
        let mut graph = Self {
            program,
            likely_machines: machine.with_likely_judges(system),
            machine,
            left_out: FxHashSet::default(),
            references: program.index.ids().map(|_| OnceCell::new()).collect(),
            impls,
            members: FxHashMap::default(),
            roots,
            inferable,
        };
        graph.left_out = graph.find_left_out_crates();
        graph.members = graph.find_members();
        graph
    }

    fn find_left_out_crates(&self) -> FxHashSet<CrateId> {
        let index = &self.program.index;
        let mut left_out = FxHashSet::default();
        for krate in index.project.ids() {
            if index.project.needs_unbuilt_macros(krate)
                && let Some(root) = index.root(krate)
                && !self.may_be_compiled(self.program.node(index[root].item))
            {
                left_out.insert(krate);
            }
        }
        left_out
    }

    fn find_members(&self) -> FxHashMap<&'static str, Vec<ItemId>> {
        let index = &self.program.index;
        let mut members: FxHashMap<&'static str, Vec<ItemId>> = FxHashMap::default();
        for id in index.ids() {
            if self.is_declared_member(id) {
                members.entry(index[id].name).or_default().push(id);
            }
        }
        members
    }

    /// The `main` function, or the binary's root if it has none.
    pub fn main(&self) -> ItemId {
        self.roots[0]
    }

    pub fn references(&self, id: ItemId) -> &References {
        self.references[id.index()].get_or_init(|| read_references(id, self.program, &self.machine))
    }

    /// Whether an item is a member of a trait or of an inherent impl. Calls resolve to those, and
    /// never to the members of a trait's impl.
    pub fn is_declared_member(&self, id: ItemId) -> bool {
        let Some(holder) = self.program.index.trait_or_impl_of(id) else { return false };
        self.impls.get(&holder).is_none_or(|header| header.is_inherent)
    }

    /// The members of traits and of inherent impls that have this name.
    pub fn members_named(&self, name: &str) -> &[ItemId] {
        self.members.get(name).map_or(&[], Vec::as_slice)
    }

    /// The header of the impl that an item is a member of.
    pub fn impl_around(&self, member: ItemId) -> Option<&Impl> {
        let holder = self.program.index.trait_or_impl_of(member)?;
        self.impls.get(&holder)
    }

    /// Whether a function may be compiled for many types.
    pub fn is_generic(&self, function: ItemId) -> bool {
        let mut ancestors = self.program.index.ancestors(function);
        ancestors.any(|id| has_type_parameters(self.program.node(id)))
    }

    /// Whether rustc compiles the item on this machine.
    pub fn is_compiled_here(&self, id: ItemId) -> bool {
        self.machine.compiles(self.program.conditions_of(self.program.node(id)))
    }

    /// Whether this machine or the judge's may compile a node. Code for a browser, say, is no
    /// obstacle to a bundle.
    pub fn may_be_compiled(&self, node: Node) -> bool {
        let conditions = self.program.conditions_of(node);
        self.likely_machines.iter().any(|machine| machine.compiles(conditions.clone()))
    }

    /// The traits of ours that are in scope at a mention and have a member of its name.
    pub fn traits_offering(&self, mention: &Mention) -> Vec<ItemId> {
        let mut traits = Vec::new();
        for &member in self.members_named(mention.name) {
            if let Some(holder) = self.program.index.trait_or_impl_of(member)
                && self.is_trait_in_scope(holder, mention.scope)
            {
                traits.push(holder);
            }
        }
        traits
    }

    fn is_trait_in_scope(&self, id: ItemId, scope: ScopeId) -> bool {
        let index = &self.program.index;
        for scope in index.scopes(scope) {
            let traits = index.traits_in(scope);
            if traits.iter().any(|candidate| candidate.target == Target::Item(id)) {
                return true;
            }
        }
        false
    }

    /// The items in this item's signature, and its owner. Code that uses the item can get hold of
    /// these without naming them.
    pub fn signature(&self, id: ItemId) -> impl Iterator<Item = ItemId> {
        let index = &self.program.index;
        let uses = self.references(id).uses.iter();
        let named = uses
            .filter(|used| used.is_in_signature && !index.imports.contains_key(&used.item))
            .map(|used| used.item);
        let owner = match index[id].kind {
            ItemKind::Alias => None,
            ItemKind::Variant => index[id].parent,
            _ => index.trait_or_impl_of(id),
        };
        named.chain(owner)
    }

    /// Whether a member belongs to a trait, or to a type that is live.
    pub fn could_be_called(&self, member: ItemId, live: &Live) -> bool {
        let Some(header) = self.impl_around(member) else { return true };
        let Some(self_types) = header.types.first() else { return true };
        self_types.iter().any(|&self_type| live.contains(self_type))
    }

    /// What the trait of an impl may be, if it is ours.
    pub fn traits_of(&self, id: ItemId) -> &[ItemId] {
        self.impls.get(&id).map_or(&[], |header| &header.traits)
    }

    /// The members of our traits that a member of an impl implements.
    pub fn implemented(&self, member: ItemId) -> Vec<ItemId> {
        let index = &self.program.index;
        let Some(header) = self.impl_around(member) else { return Vec::new() };

        // An associated type and a function may have the same name.
        let is_type = |id: ItemId| index[id].kind == ItemKind::Alias;
        let mut implemented = Vec::new();
        for &declared in self.members_named(index[member].name) {
            if is_type(declared) == is_type(member)
                && let Some(holder) = index.trait_or_impl_of(declared)
                && header.traits.contains(&holder)
            {
                implemented.push(declared);
            }
        }
        implemented
    }

    /// The live items, in the order of their ids.
    pub fn items<'s>(&'s self, live: &'s Live) -> impl Iterator<Item = ItemId> + 's {
        self.program.index.ids().filter(|&id| live.contains(id))
    }

    /// An item as a user would name it, such as `Graph::new` or `<Graph as Display>`.
    pub fn title(&self, id: ItemId) -> String {
        if let Some(header) = Header::of(self.program.node(id)) {
            let self_type = header.self_type.spaced_text();
            return match header.of_trait {
                Some(trait_type) => format!("<{self_type} as {}>", trait_type.spaced_text()),
                None => self_type,
            };
        }

        let index = &self.program.index;
        let item = &index[id];
        let parent_title = item.parent.map(|parent| self.title(parent)).unwrap_or_default();
        if item.kind == ItemKind::Derive {
            format!("<{parent_title} as {}>", item.name)
        } else if item.name.is_empty() {
            parent_title
        } else if item.parent.is_none() {
            index.project[item.krate].target_name.clone()
        } else {
            format!("{parent_title}::{}", item.name)
        }
    }
}

/// Whether an item is generic by itself. A trait is generic over `Self`, and a function over each
/// `impl Trait` among its parameters.
fn has_type_parameters(item: Node) -> bool {
    if item.kind() == TRAIT || item.has(GENERIC_PARAM_LIST) {
        return true;
    }
    item.child(PARAM_LIST).is_some_and(|list| !list.find_all(IMPL_TRAIT_TYPE).is_empty())
}
