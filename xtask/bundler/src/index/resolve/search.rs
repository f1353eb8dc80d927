//! The state that one resolution carries through its recursion.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::index::found::{Found, Namespace};
use crate::index::item::ItemId;

/// The lookups that are under way or done, so that a cycle of imports ends.
#[derive(Debug, Default)]
pub struct Search {
    /// The imports that are being followed, innermost last.
    pub import_stack: Vec<(ItemId, Namespace)>,
    /// Whether a cycle has cut short the search for the innermost of them.
    pub met_cycle: bool,
    /// The answers that a cycle cut short. They may be incomplete, so only this search reuses them.
    /// Without them it would try the globs of a module in every order.
    pub provisional: FxHashMap<(ItemId, Namespace), Rc<Found>>,
}

impl Search {
    /// Whether the path being resolved is that of an import.
    pub fn is_in_import(&self) -> bool {
        !self.import_stack.is_empty()
    }
}

/// A name to look up, and the namespace to look in.
#[derive(Clone, Copy, Debug)]
pub struct Wanted<'a> {
    pub name: &'a str,
    pub namespace: Namespace,
}
