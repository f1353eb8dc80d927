//! Which items the program needs, and why.
//!
//! Paths are resolved here. A method call needs types, so it keeps the members of live types that
//! have its name, until `Choices::calls` says which of them rustc picks.

mod locals;
mod machine;
mod references;
mod roots;
#[cfg(test)]
mod tests;
mod walker;
mod worklist;

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};

pub use machine::Machine;
pub use references::{Mention, Qualifier, References};
use rustc_hash::{FxHashMap, FxHashSet};
use xtask_support::judges::System;

use super::expand::Program;
use super::index::{Header, ItemId, ItemKind, Target, is_generic_parameter};
use super::project::CrateId;
use super::syntax::*;

/// What is known of a program's items, whichever of them turn out to live.
pub struct Graph<'a> {
    pub program: &'a Program<'a>,
    /// The machine that rustc compiles for when we ask it.
    pub machine: Machine,
    /// That one, and those that the judge may be.
    likely_machines: Vec<Machine>,
    /// The crates that only an unlikely machine needs, and whose code we could not expand.
    left_out: FxHashSet<CrateId>,
    references: Vec<OnceCell<References>>,
    pub impls: FxHashMap<ItemId, Impl>,
    /// The members of traits and of inherent impls, by name.
    members: FxHashMap<&'static str, Vec<ItemId>>,
    roots: Vec<ItemId>,
    /// The impls of generic traits that inference can pick without any code naming the trait's
    /// arguments.
    inferable: Vec<ItemId>,
}

/// Our own items in the header of an impl. Each list holds what one path may mean.
pub struct Impl {
    pub is_inherent: bool,
    /// Empty for a trait that is not ours.
    pub traits: Vec<ItemId>,
    /// The types in the header: those in the self type first, outermost first, and then those in
    /// the trait's arguments.
    pub types: Vec<Vec<ItemId>>,
    /// How many of `types` belong to the self type.
    pub in_self_type: usize,
}

/// What later steps have learnt from rustc.
#[derive(Clone, Default)]
pub struct Choices {
    /// For an item that rustc has checked, the members that its code calls.
    pub calls: FxHashMap<ItemId, Vec<ItemId>>,
    /// Items that are kept even if the walk from the roots does not reach them.
    pub pinned: BTreeSet<ItemId>,
    /// Impls, overrides and imports that are removed even if the walk reaches them.
    pub held_back: FxHashSet<ItemId>,
    /// Functions of another edition whose returned `impl Trait` has to borrow all that it can.
    pub capturing_all: FxHashSet<ItemId>,
    /// The standard methods that the judge's rustc lacks, so that a trait of ours steps in there.
    pub polyfilled: BTreeSet<&'static str>,
    /// The calls, items and modules that stay whole, as they were written.
    pub verbatim: BTreeSet<NodeId>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Reason {
    Root,
    Pinned,
    NamedBy(ItemId),
    CalledBy(ItemId),
    /// It is the module, the impl or the function that a live item is written in.
    Holds(ItemId),
    /// It is an impl for this type or trait, or a part of this impl.
    ComesWith(ItemId),
}

impl Reason {
    /// The live item that caused this one to be kept, if any.
    pub fn cause(self) -> Option<ItemId> {
        match self {
            Self::Root | Self::Pinned => None,
            Self::NamedBy(id) | Self::CalledBy(id) | Self::Holds(id) | Self::ComesWith(id) => {
                Some(id)
            }
        }
    }
}

#[derive(Clone)]
pub struct Live {
    reasons: Vec<Option<Reason>>,
    /// The items that code for another machine can reach. rustc does not compile that code here, so
    /// it cannot show that they are unused.
    pub exposed: FxHashSet<ItemId>,
    /// The items that on another machine may stand where something else does here.
    pub substitutes: FxHashSet<ItemId>,
    /// As in the `Choices` that gave these items.
    pub verbatim: BTreeSet<NodeId>,
}

impl Live {
    pub fn contains(&self, id: ItemId) -> bool {
        self.reasons[id.index()].is_some()
    }

    pub fn reason(&self, id: ItemId) -> Option<Reason> {
        self.reasons[id.index()]
    }

    /// Adds an item, and says whether it is new.
    pub fn insert(&mut self, id: ItemId, reason: Reason) -> bool {
        let is_new = !self.contains(id);
        self.reasons[id.index()].get_or_insert(reason);
        is_new
    }
}

impl<'a> Graph<'a> {
    /// `system` is the judge's, if that is known.
    pub fn new(program: &'a Program<'a>, machine: Machine, system: Option<System>) -> Self {
        let index = &program.index;
        let mut graph = Self {
            program,
            likely_machines: machine.and_judges(system),
            machine,
            left_out: FxHashSet::default(),
            references: index.ids().map(|_| OnceCell::new()).collect(),
            impls: index.ids().filter_map(|id| Some((id, Impl::of(id, program)?))).collect(),
            members: FxHashMap::default(),
            roots: roots::roots(program),
            inferable: Vec::new(),
        };
        graph.inferable = graph.find_inferable();
        for id in index.project.ids().filter(|&id| index.project.needs_unbuilt_macros(id)) {
            if index
                .root(id)
                .is_some_and(|root| !graph.may_be_compiled(program.node(index[root].item)))
            {
                graph.left_out.insert(id);
            }
        }
        for id in index.ids() {
            if graph.is_declared_member(id) {
                graph.members.entry(index[id].name).or_default().push(id);
            }
        }
        graph
    }

    /// Inference fills in a trait's arguments where only one of its impls can apply to a type.
    fn find_inferable(&self) -> Vec<ItemId> {
        let mut rivals: BTreeMap<_, Vec<ItemId>> = BTreeMap::new();
        for (&id, facts) in self.impls.iter().filter(|(_, facts)| !facts.traits.is_empty()) {
            let Some(header) = Header::of(self.program.node(id)) else { continue };
            // Each blanket impl counts as having no rival, since its bounds may rule out the
            // others.
            let path = header.self_type.child(PATH);
            let is_blanket = path.is_some_and(|it| is_generic_parameter(it, &Path::of(it)));
            let key = (&facts.traits, header.self_type.text(), is_blanket.then_some(id));
            rivals.entry(key).or_default().push(id);
        }
        let alone = rivals.into_values().filter(|it| it.len() == 1).flatten();
        alone.filter(|id| self.impls[id].types.len() > self.impls[id].in_self_type).collect()
    }

    /// The `main` function, or the binary's root if it has none.
    pub fn main(&self) -> ItemId {
        self.roots[0]
    }

    pub fn references(&self, id: ItemId) -> &References {
        self.references[id.index()].get_or_init(|| References::of(id, self.program, &self.machine))
    }

    /// Whether an item is a member of a trait or of an inherent impl, which is what calls resolve to.
    pub fn is_declared_member(&self, id: ItemId) -> bool {
        self.program
            .index
            .holder(id)
            .is_some_and(|holder| self.impls.get(&holder).is_none_or(|it| it.is_inherent))
    }

    /// The members of traits and of inherent impls that have this name.
    pub fn members_named(&self, name: &str) -> &[ItemId] {
        self.members.get(name).map_or(&[], Vec::as_slice)
    }

    /// Whether a function may be compiled for many types.
    pub fn is_generic(&self, function: ItemId) -> bool {
        self.program.index.ancestors(function).any(|id| {
            let node = self.program.node(id);
            let takes_impl = |list: Node| !list.find_all(IMPL_TRAIT_TYPE).is_empty();
            node.kind() == TRAIT
                || node.has(GENERIC_PARAM_LIST)
                || node.child(PARAM_LIST).is_some_and(takes_impl)
        })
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
        let index = &self.program.index;
        let holders = self.members_named(mention.name).iter().filter_map(|&id| index.holder(id));
        let is_in_scope = |&holder: &ItemId| {
            let mut scopes = index.scopes(mention.scope);
            scopes.any(|scope| {
                index.traits_in(scope).iter().any(|it| it.target == Target::Item(holder))
            })
        };
        holders.filter(is_in_scope).collect()
    }

    /// The items in this item's signature, and its owner. Code that uses the item can get hold of
    /// these without naming them.
    pub fn signature(&self, id: ItemId) -> impl Iterator<Item = ItemId> {
        let index = &self.program.index;
        let uses =
            self.references(id).uses.iter().filter(|it| it.is_in_signature).map(|it| it.item);
        let owner = match index[id].kind {
            ItemKind::Alias => None,
            ItemKind::Variant => index[id].parent,
            _ => index.holder(id),
        };
        uses.filter(|it| !index.imports.contains_key(it)).chain(owner)
    }

    /// Whether a member belongs to a trait, or to a type that lives.
    pub fn could_be_called(&self, member: ItemId, live: &Live) -> bool {
        let inherent = self.program.index.holder(member).and_then(|holder| self.impls.get(&holder));
        inherent
            .and_then(|it| it.types.first())
            .is_none_or(|types| types.iter().any(|&it| live.contains(it)))
    }

    /// What the trait of an impl may be, if it is ours.
    pub fn traits_of(&self, id: ItemId) -> &[ItemId] {
        self.impls.get(&id).map_or(&[], |it| &it.traits)
    }

    /// The members of our traits that a member of an impl implements.
    pub fn implemented(&self, member: ItemId) -> Vec<ItemId> {
        let index = &self.program.index;
        let traits = index.holder(member).map_or(&[][..], |it| self.traits_of(it));
        let named = self.members_named(index[member].name).iter().copied();
        let is_type = |id: ItemId| index[id].kind == ItemKind::Alias;
        named
            .filter(|&it| {
                is_type(it) == is_type(member)
                    && index.holder(it).is_some_and(|it| traits.contains(&it))
            })
            .collect()
    }

    pub fn items<'s>(&'s self, live: &'s Live) -> impl Iterator<Item = ItemId> + 's {
        self.program.index.ids().filter(|&id| live.contains(id))
    }

    /// An item as a user would name it, such as `graph::Graph::new` or `impl Display for Graph`.
    pub fn title(&self, id: ItemId) -> String {
        let (index, item) = (&self.program.index, &self.program.index[id]);
        let parent = || item.parent.map(|parent| self.title(parent)).unwrap_or_default();
        match (Header::of(self.program.node(id)), item.kind) {
            (Some(Header { of_trait: Some(name), self_type }), _) => {
                format!("<{} as {}>", self_type.spaced_text(), name.spaced_text())
            }
            (Some(header), _) => header.self_type.spaced_text(),
            (_, ItemKind::Derive) => format!("<{} as {}>", parent(), item.name),
            _ if item.name.is_empty() => parent(),
            _ if item.parent.is_none() => index.project[item.krate].target_name.clone(),
            _ => format!("{}::{}", parent(), item.name),
        }
    }
}

impl Impl {
    fn of(id: ItemId, program: &Program) -> Option<Self> {
        let (header, index) = (Header::of(program.node(id))?, &program.index);
        let types_in = |node| index.types_in(&program.tree, node, index[id].scope);
        let (mut types, mut traits) = (types_in(header.self_type), Vec::new());
        let in_self_type = types.len();
        if let Some(path) = header.of_trait.and_then(|it| it.child(PATH)) {
            let found = index
                .resolve(index[id].scope, &Path::of(path), super::index::Namespace::Types)
                .found;
            // A trait that is ours on some machines and the standard one on others counts as not ours.
            if found.items().count() == found.targets.len() {
                traits = found.items().collect();
            }
            types.extend(path.child(PATH_SEGMENT).into_iter().flat_map(types_in));
        }
        Some(Self { is_inherent: header.of_trait.is_none(), traits, types, in_self_type })
    }
}
