//! Every item of every crate with an id, and the names that each module and block declares.

mod found;
mod globs;
mod headers;
mod imports;
mod resolve;
#[cfg(test)]
mod tests;
mod traits;

use std::cell::RefCell;
use std::ops;
use std::rc::Rc;

pub use found::{Found, Namespace, Resolution, Target};
pub use headers::{Header, is_generic_parameter};
use rustc_hash::FxHashMap;
pub use traits::TraitInScope;

use super::project::{CrateId, Project};
use super::syntax::{NodeId, Origin, Path};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ItemId(u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ScopeId(u32);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ItemKind {
    Module,
    Function,
    /// A `const` or a `static`.
    Constant,
    /// A struct, an enum or a union.
    Type,
    Variant,
    Alias,
    Trait,
    Impl,
    /// One name in a `#[derive]`.
    Derive,
    /// One leaf of a `use`, or an `extern crate`.
    Import,
    Macro,
    /// An `extern` block or a `thread_local!`, which is there for the items in it.
    Holder,
    /// The call of a macro that we cannot expand, where an item would be.
    UnknownCall,
}

#[derive(Debug)]
pub struct Item {
    pub node: NodeId,
    pub kind: ItemKind,
    /// Empty for an item that has none.
    pub name: &'static str,
    pub krate: CrateId,
    /// The item whose text holds it.
    pub parent: Option<ItemId>,
    /// Where the paths in it are looked up.
    pub scope: ScopeId,
    /// The names inside a module or an enum.
    pub inside: Option<ScopeId>,
    /// The module that can see it, unless all can.
    pub visible_in: Option<ScopeId>,
    /// Whether its name is also a value, as that of a tuple or unit struct or variant is.
    pub is_constructor: bool,
    /// It is under a `cfg` that the judge decides, so its name may mean something else there.
    pub is_conditional: bool,
}

#[derive(Debug)]
pub struct Import {
    pub path: Path,
    pub form: ImportForm,
    /// For `use name;`, the `macro_rules!` macros of that name that are defined earlier in the
    /// text.
    pub macros_in_text: Vec<ItemId>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ImportForm {
    Name,
    /// `use a::{self}`, which imports no value or macro.
    TypeOnly,
    Glob,
    ExternCrate,
}

/// A module, an enum, or a block that may declare items.
#[derive(Debug)]
pub struct Scope {
    /// The module, the enum, or the item that the block is in.
    pub item: ItemId,
    /// For a block, the scope whose names it also sees.
    pub outer: Option<ScopeId>,
    /// The nearest module, which is the scope itself if it is one.
    pub module: ScopeId,
    names: FxHashMap<&'static str, Vec<ItemId>>,
    globs: Vec<ItemId>,
}

#[derive(Debug, Default)]
pub struct CrateNames {
    pub root: Option<ScopeId>,
    /// Each `#[macro_use] extern crate`, with the names that it lists if it lists any.
    pub macro_uses: Vec<(ItemId, Vec<&'static str>)>,
}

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
    by_node: FxHashMap<NodeId, ItemId>,
    children: Vec<Vec<ItemId>>,
    resolved_imports: RefCell<FxHashMap<(ItemId, Namespace), Rc<Found>>>,
    traits: RefCell<FxHashMap<ScopeId, Rc<[TraitInScope]>>>,
}

impl ItemId {
    pub fn index(self) -> usize {
        self.0 as usize
    }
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
            by_node: FxHashMap::default(),
            children: Vec::new(),
            resolved_imports: RefCell::default(),
            traits: RefCell::default(),
        }
    }

    pub fn ids(&self) -> impl ExactSizeIterator<Item = ItemId> + use<> {
        (0..self.items.len() as u32).map(ItemId)
    }

    /// The id that the next scope will get.
    pub fn next_scope(&self) -> ScopeId {
        ScopeId(self.scopes.len() as u32)
    }

    pub fn add(&mut self, item: Item) -> ItemId {
        let id = ItemId(self.items.len() as u32);
        // A variant is never removed without its enum, so its text counts as part of the enum.
        if item.kind != ItemKind::Variant {
            self.by_node.insert(item.node, id);
        }
        self.children.push(Vec::new());
        if let Some(parent) = item.parent {
            self.children[parent.index()].push(id);
        }
        self.items.push(item);
        id
    }

    /// Adds the scope inside a module or an enum, or that of a block within `outer`.
    pub fn add_scope(&mut self, item: ItemId, outer: Option<ScopeId>) -> ScopeId {
        let id = self.next_scope();
        let module = outer.map_or(id, |outer| self[outer].module);
        if outer.is_none() {
            self.items[item.index()].inside = Some(id);
        }
        self.scopes.push(Scope {
            item,
            outer,
            module,
            names: FxHashMap::default(),
            globs: Vec::new(),
        });
        id
    }

    /// Makes an item known by its name in `scope`, or as a glob there.
    pub fn declare(&mut self, scope: ScopeId, id: ItemId) {
        match self.imports.get(&id).map(|import| import.form) {
            Some(ImportForm::Glob) => self.scopes[scope.0 as usize].globs.push(id),
            _ => self.declare_as(scope, self[id].name, id),
        }
    }

    pub fn declare_as(&mut self, scope: ScopeId, name: &'static str, id: ItemId) {
        self.scopes[scope.0 as usize].names.entry(name).or_default().push(id);
    }

    /// Forgets what imports were found to mean, which a new name may have changed.
    pub fn forget_imports(&mut self) {
        self.resolved_imports.get_mut().clear();
    }

    /// The item that is this very node.
    pub fn at(&self, node: NodeId) -> Option<ItemId> {
        self.by_node.get(&node).copied()
    }

    pub fn children(&self, id: ItemId) -> &[ItemId] {
        &self.children[id.index()]
    }

    /// The item itself, and then those around it.
    pub fn ancestors(&self, id: ItemId) -> impl Iterator<Item = ItemId> {
        std::iter::successors(Some(id), |&id| self[id].parent)
    }

    /// The trait or the impl that an item is a member of.
    pub fn holder(&self, id: ItemId) -> Option<ItemId> {
        let is_holder = |&it: &ItemId| matches!(self[it].kind, ItemKind::Trait | ItemKind::Impl);
        self[id].parent.filter(is_holder).filter(|_| self[id].kind != ItemKind::UnknownCall)
    }

    pub fn root(&self, of: CrateId) -> Option<ScopeId> {
        self.crates.get(&of)?.root
    }

    /// The module itself, and then those around it up to the crate's root.
    pub fn modules(&self, scope: ScopeId) -> impl Iterator<Item = ScopeId> {
        std::iter::successors(Some(self[scope].module), |&module| {
            let item = &self[self[module].item];
            item.parent.map(|_| self[item.scope].module)
        })
    }

    /// The scope itself, and then those whose names it also sees.
    pub fn scopes(&self, scope: ScopeId) -> impl Iterator<Item = ScopeId> {
        std::iter::successors(Some(scope), |&scope| self[scope].outer)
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
        &self.scopes[id.0 as usize]
    }
}

impl std::fmt::Debug for Index<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_struct("Index").field("items", &self.items.len()).finish_non_exhaustive()
    }
}
