//! Every item of every crate with an id, and the names that each module and block declares.
//!
//! `table` holds the `Index`, and `resolve/` finds what a path means in it.

mod found;
mod headers;
mod item;
mod resolve;
mod table;
#[cfg(test)]
mod tests;
mod traits;

pub use found::{Found, Namespace, Resolution, Target, TraitInScope};
pub use headers::{Header, is_generic_parameter};
pub use item::{Import, ImportForm, Item, ItemId, ItemKind, MacroUse, ScopeId};
pub use table::Index;
