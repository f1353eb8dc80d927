//! The `Index`, which stores the items and the scopes and says how they nest.

use std::cell::RefCell;
use std::iter::successors;
use std::rc::Rc;
use std::{fmt, ops};

use rustc_hash::FxHashMap;

use super::found::{Found, Namespace, TraitInScope};
use super::item::{CrateNames, Import, ImportForm, Item, ItemId, ItemKind, Scope, ScopeId};
use crate::project::{CrateId, Project};
use crate::syntax::{NodeId, Origin};

pub struct Index<'a> {
    pub project: &'a Project,
    items: Vec<Item>,
    scopes: Vec<Scope>,
    pub imports: FxHashMap<ItemId, Import>,
    pub crates: FxHashMap<CrateId, CrateNames>,
    /// The scopes of the blocks that have one, by their `STMT_LIST`.
    pub blocks: FxHashMap<NodeId, ScopeId>,
    /// The crate that each `$crate` stands for.
    pub dollar_crates: FxHashMap<Origin, CrateId>,
    items_by_node: FxHashMap<NodeId, ItemId>,
    /// For each item, the items whose `parent` it is.
    children: Vec<Vec<ItemId>>,
    /// The answers of `imported`.
    pub(super) import_cache: RefCell<FxHashMap<(ItemId, Namespace), Rc<Found>>>,
    /// The answers of `traits_in`.
    pub(super) trait_cache: RefCell<FxHashMap<ScopeId, Rc<[TraitInScope]>>>,
}

impl<'a> Index<'a> {
    pub fn new(project: &'a Project) -> Self {
        Self {
            project,
            items: Vec::new(),
            scopes: Vec::new(),
            imports: FxHashMap::default(),
            crates: FxHashMap::default(),
            blocks: FxHashMap::default(),
            dollar_crates: FxHashMap::default(),
            items_by_node: FxHashMap::default(),
            children: Vec::new(),
            import_cache: RefCell::default(),
            trait_cache: RefCell::default(),
        }
    }

    pub fn ids(&self) -> impl ExactSizeIterator<Item = ItemId> + use<> {
        (0..self.items.len() as u32).map(ItemId)
    }

    /// The id that the next scope will get.
    pub fn next_scope(&self) -> ScopeId {
        ScopeId(self.scopes.len() as u32)
    }

    /// Gives an item its id. No path finds it until it is declared too.
    pub fn add(&mut self, item: Item) -> ItemId {
        let id = ItemId(self.items.len() as u32);
        // A variant is never removed without its enum, so its text counts as part of the enum.
        if item.kind != ItemKind::Variant {
            self.items_by_node.insert(item.node, id);
        }
        self.children.push(Vec::new());
        if let Some(parent) = item.parent {
            self.children[parent.index()].push(id);
        }
        self.items.push(item);
        id
    }

    /// Adds the scope inside a module or an enum.
    pub fn add_scope_inside(&mut self, item: ItemId) -> ScopeId {
        let id = self.next_scope();
        self.items[item.index()].inside = Some(id);
        self.push_scope(item, None, id)
    }

    /// Adds the scope of a block of the item `owner`, which also sees the names of `outer`.
    pub fn add_block_scope(&mut self, block: NodeId, owner: ItemId, outer: ScopeId) -> ScopeId {
        let id = self.push_scope(owner, Some(outer), self[outer].module);
        self.blocks.insert(block, id);
        id
    }

    fn push_scope(&mut self, item: ItemId, outer: Option<ScopeId>, module: ScopeId) -> ScopeId {
        let id = self.next_scope();
        let scope = Scope { item, outer, module, names: FxHashMap::default(), globs: Vec::new() };
        self.scopes.push(scope);
        id
    }

    /// Makes an item known by its name in `scope`, or as a glob there.
    pub fn declare(&mut self, scope: ScopeId, id: ItemId) {
        let is_glob = self.imports.get(&id).is_some_and(|import| import.form == ImportForm::Glob);
        if is_glob {
            self.scopes[scope.index()].globs.push(id);
        } else {
            self.declare_as(scope, self[id].name, id);
        }
    }

    pub fn declare_as(&mut self, scope: ScopeId, name: &'static str, id: ItemId) {
        self.scopes[scope.index()].names.entry(name).or_default().push(id);
    }

    /// Forgets what imports were found to mean, which a new name may have changed.
    pub fn forget_imports(&mut self) {
        self.import_cache.get_mut().clear();
    }

    /// The item whose node this is, and not one that the node is merely part of.
    pub fn item_at(&self, node: NodeId) -> Option<ItemId> {
        self.items_by_node.get(&node).copied()
    }

    pub fn children(&self, id: ItemId) -> &[ItemId] {
        &self.children[id.index()]
    }

    /// The item itself, and then those around it.
    pub fn ancestors(&self, id: ItemId) -> impl Iterator<Item = ItemId> {
        successors(Some(id), |&id| self[id].parent)
    }

    /// The trait or the impl that an item is a member of.
    pub fn trait_or_impl_of(&self, id: ItemId) -> Option<ItemId> {
        if self[id].kind == ItemKind::UnknownCall {
            return None;
        }
        let parent = self[id].parent?;
        match self[parent].kind {
            ItemKind::Trait | ItemKind::Impl => Some(parent),
            _ => None,
        }
    }

    /// The root module of a crate, if the crate has been read.
    pub fn root(&self, krate: CrateId) -> Option<ScopeId> {
        self.crates.get(&krate)?.root
    }

    /// The module that `scope` is or is in, and then those around it up to the crate's root.
    pub fn modules(&self, scope: ScopeId) -> impl Iterator<Item = ScopeId> {
        successors(Some(self[scope].module), |&module| self.parent_module(module))
    }

    /// What `super` means in `scope`.
    pub(super) fn parent_module(&self, scope: ScopeId) -> Option<ScopeId> {
        let module = self[scope].module;
        let item = &self[self[module].item];
        let is_root = item.parent.is_none();
        if is_root { None } else { Some(self[item.scope].module) }
    }

    /// Whether `scope` is `module`, or lies anywhere inside it.
    pub(super) fn is_within(&self, scope: ScopeId, module: ScopeId) -> bool {
        self.modules(scope).any(|enclosing| enclosing == module)
    }

    /// Whether code in the scope `reader` may name an item. With no reader, privacy is ignored.
    pub(super) fn is_visible(&self, id: ItemId, reader: Option<ScopeId>) -> bool {
        match (self[id].visible_in, reader) {
            (Some(module), Some(reader)) => self.is_within(reader, module),
            _ => true,
        }
    }

    /// The scope itself, and then those whose names it also sees.
    pub fn scopes(&self, scope: ScopeId) -> impl Iterator<Item = ScopeId> {
        successors(Some(scope), |&scope| self[scope].outer)
    }

    pub fn crate_of(&self, scope: ScopeId) -> CrateId {
        self[self[scope].item].krate
    }

    /// What `scope` itself declares or imports under `name`, in any namespace.
    pub fn declared(&self, scope: ScopeId, name: &str) -> &[ItemId] {
        self[scope].names.get(name).map_or(&[], Vec::as_slice)
    }
}

impl ops::Index<ItemId> for Index<'_> {
    type Output = Item;

    fn index(&self, id: ItemId) -> &Item {
        &self.items[id.index()]
    }
}

impl ops::Index<ScopeId> for Index<'_> {
    type Output = Scope;

    fn index(&self, id: ScopeId) -> &Scope {
        &self.scopes[id.index()]
    }
}

/// Brief, since a derive would print every item of the program.
impl fmt::Debug for Index<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Index").field("items", &self.items.len()).finish_non_exhaustive()
    }
}
