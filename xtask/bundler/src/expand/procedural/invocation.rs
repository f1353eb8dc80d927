//! One use of a procedural macro, before and after its name has been resolved.

use super::exchange::Request;
use crate::expand::context::Context;
use crate::expand::text_scopes::{Reservation, TextScopes};
use crate::index::ItemId;
use crate::project::CrateId;
use crate::syntax::NodeId;

/// A node that waits to be expanded: a call, an item with attributes, or a name in a `#[derive]`.
#[derive(Clone, Debug)]
pub struct WaitingNode {
    pub node: NodeId,
    pub context: Context,
    /// Its place in the chain of `macro_rules!` scopes, for any macros that its expansion defines.
    pub reservation: Reservation,
}

impl WaitingNode {
    /// Remembers `context` as it is, and then adds the node's reservation to it.
    pub fn reserve(node: NodeId, context: &mut Context, text_scopes: &mut TextScopes) -> Self {
        let before = context.clone();
        let reservation = text_scopes.reserve(&mut context.macros);
        Self { node, context: before, reservation }
    }

    pub fn is_in(&self, krate: CrateId) -> bool {
        self.context.krate == krate
    }
}

/// A use of a macro that is ready to run.
#[derive(Debug)]
pub struct Invocation {
    pub(super) definition: ItemId,
    /// The macro's name where it is used.
    pub path: NodeId,
    pub waiting: WaitingNode,
    pub(super) request: Request,
}
