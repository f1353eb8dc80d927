//! All that is known of the program before rustc is asked about it.

use crate::emit::{self, Linker};
use crate::expand::Program;
use crate::index::{Index, ItemId};
use crate::project::{Crate, CrateId, Project};
use crate::reach::{Graph, Live};
use crate::syntax::{Node, NodeId};

/// The results of the earlier steps side by side, in the order in which they are made. None of them
/// changes any more.
#[derive(Clone, Copy, Debug)]
pub struct Context<'a> {
    pub project: &'a Project,
    pub index: &'a Index<'a>,
    pub program: &'a Program<'a>,
    pub graph: &'a Graph<'a>,
    pub linker: &'a Linker<'a>,
}

impl<'a> Context<'a> {
    pub fn new(linker: &'a Linker<'a>) -> Self {
        let graph = linker.graph;
        let program = graph.program;
        let index = &program.index;
        Self { project: index.project, index, program, graph, linker }
    }

    pub fn node(&self, id: NodeId) -> Node<'a> {
        self.program.tree.node(id)
    }

    pub fn crate_of(&self, item: ItemId) -> &'a Crate {
        &self.project[self.index[item].krate]
    }

    /// The impl or the trait that `item` is a member of, or else `item` itself.
    pub fn trait_or_impl_or_self(&self, item: ItemId) -> ItemId {
        self.index.trait_or_impl_of(item).unwrap_or(item)
    }

    /// Whether the `cfg`s around a node hold on this machine.
    pub fn is_compiled_here(&self, node: Node) -> bool {
        self.graph.machine.compiles(self.program.conditions_of(node))
    }

    /// The crates that have any live item, the binary among them.
    pub fn inlined_crates(&self, live: &Live) -> Vec<CrateId> {
        emit::inlined_crates(self.program, live)
    }
}
