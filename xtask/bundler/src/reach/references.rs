//! What the code of one item refers to: items by their paths, and members by their names.

use crate::index::{ItemId, ScopeId, Target};
use crate::project::CrateId;
use crate::syntax::{Edits, NodeId, Path};

#[derive(Debug, Default)]
pub struct References {
    pub uses: Vec<Use>,
    pub mentions: Vec<Mention>,
    /// The crates that the item names and that are not inlined, each with the path that names it.
    pub foreign: Vec<(CrateId, NodeId)>,
    pub anchors: Vec<Anchor>,
    /// The new names that its variables need once its macros are printed as their expansions.
    pub renames: Edits,
    /// Code in the item that is `cfg`ed out here uses or declares local variables, so it may depend
    /// on types that it never names.
    pub shares_variables: bool,
}

/// An item that a path names or passes through.
#[derive(Clone, Copy, Debug)]
pub struct Use {
    pub item: ItemId,
    /// The path that names it.
    pub at: NodeId,
    pub is_compiled_here: bool,
    /// The path is outside any body, so callers can get hold of what it names.
    pub is_in_signature: bool,
    /// On another machine, code that also compiles here may get this item in place of the one that
    /// it gets here.
    pub may_differ: bool,
}

/// A name that only types can resolve, as in `x.name()` or `T::name`.
#[derive(Clone, Copy, Debug)]
pub struct Mention {
    pub name: &'static str,
    pub leaf: NodeId,
    pub qualifier: Qualifier,
    pub scope: ScopeId,
    pub is_compiled_here: bool,
}

/// What stands before a mention, which narrows down the members that it can mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Qualifier {
    /// A value, as in `x.name()`.
    Receiver,
    /// A type or a trait of ours.
    Own(ItemId),
    /// A generic parameter or an outside type, which has our members only through traits.
    Other,
    /// A type that we cannot tell, such as an alias.
    Unknown,
    /// Any type, and the member is itself a type, as in `T::Item`.
    OfType,
}

/// A path that starts at the root of a crate, and so may have to start differently in the bundle.
#[derive(Debug)]
pub struct Anchor {
    pub path: Path,
    /// The crate that the first name means, if it is the name of one.
    pub head: Option<Target>,
    /// Where the path stands.
    pub scope: ScopeId,
}
