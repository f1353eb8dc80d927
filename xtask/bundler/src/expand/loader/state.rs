//! What the loader keeps while it walks.

use crate::expand::context::Context;
use crate::expand::procedural::Procedures;
use crate::expand::program::Program;
use crate::expand::text_scopes::{Reservation, TextScope, TextScopes};
use crate::index::ItemId;
use crate::procedural::Expander;
use crate::project::Project;
use crate::syntax::{Node, NodeId};

pub struct Loader<'a> {
    pub program: Program<'a>,
    pub text_scopes: TextScopes,
    pub expander: &'a dyn Expander,
    pub procedures: Procedures,
    /// The calls of the current crate whose macro is not known yet.
    pub waiting_calls: Vec<WaitingCall>,
    /// The bare imports of the current crate.
    pub bare_imports: Vec<BareImport>,
}

#[derive(Debug)]
pub struct WaitingCall {
    pub id: NodeId,
    pub context: Context,
    /// Set if the call stands where it could define macros.
    pub reservation: Option<Reservation>,
}

/// An import of the form `use name;`, which may mean a `macro_rules!` macro that is defined
/// earlier in the text.
#[derive(Debug)]
pub struct BareImport {
    pub import: ItemId,
    /// The macros in scope where it stands.
    pub macros: TextScope,
}

impl<'a> Loader<'a> {
    pub fn new(project: &'a Project, expander: &'a dyn Expander) -> Self {
        Self {
            program: Program::new(project),
            text_scopes: TextScopes::default(),
            expander,
            procedures: Procedures::default(),
            waiting_calls: Vec::new(),
            bare_imports: Vec::new(),
        }
    }

    pub fn project(&self) -> &'a Project {
        self.program.index.project
    }

    pub fn node(&self, id: NodeId) -> Node<'_> {
        self.program.tree.node(id)
    }
}
