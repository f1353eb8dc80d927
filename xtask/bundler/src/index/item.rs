//! What the index knows of each item, import and scope.

use rustc_hash::FxHashMap;

use crate::project::CrateId;
use crate::syntax::{NodeId, Path};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ItemId(pub(super) u32);

impl ItemId {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ScopeId(pub(super) u32);

impl ScopeId {
    pub(super) fn index(self) -> usize {
        self.0 as usize
    }
}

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
    /// An `extern` block or a `thread_local!`, which is there only for the items in it.
    Holder,
    /// The call of a macro that we cannot expand, where an item would be.
    UnknownCall,
}

#[derive(Debug)]
pub struct Item {
    pub node: NodeId,
    pub kind: ItemKind,
    /// Empty for an item that has no name, such as an impl.
    pub name: &'static str,
    pub krate: CrateId,
    /// The item whose text holds this one.
    pub parent: Option<ItemId>,
    /// Where the paths in the item are looked up.
    pub scope: ScopeId,
    /// The names inside a module or an enum.
    pub inside: Option<ScopeId>,
    /// The module that the item is private to, or `None` if it is public.
    pub visible_in: Option<ScopeId>,
    /// Whether its name is also a value, as that of a tuple or unit struct or variant is.
    pub is_constructor: bool,
    /// Whether it is under a `cfg` that the judge decides, so that its name may mean something
    /// else there.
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
    /// `use a::b`, with or without `as`.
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
    /// The items and imports under each name, in any namespace.
    pub(super) names: FxHashMap<&'static str, Vec<ItemId>>,
    pub(super) globs: Vec<ItemId>,
}

/// The names that hold throughout one crate.
#[derive(Debug, Default)]
pub struct CrateNames {
    pub root: Option<ScopeId>,
    pub macro_uses: Vec<MacroUse>,
}

/// A `#[macro_use] extern crate`.
#[derive(Debug)]
pub struct MacroUse {
    pub import: ItemId,
    /// The names in `#[macro_use(a, b)]`. If there are none, every macro is imported.
    pub names: Vec<&'static str>,
}
