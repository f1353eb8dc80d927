//! Reads a binary and the crates that it names into one `Program`, as rustc's front end would:
//! files in place of `mod` and `include!`, `cfg`s settled, and every call of a macro of
//! ours expanded.
//!
//! The expansions are for the later steps to read. Whether a call is printed or its expansion is
//! decided in `emit`.

mod arguments;
mod attributes;
mod builtin;
mod calls;
mod cfg;
mod context;
mod items;
mod loader;
mod lookup;
mod modules;
mod procedural;
mod rules;
#[cfg(test)]
mod tests;
mod values;

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

pub use cfg::Predicate;
pub use loader::load;
pub use rules::MacroRules;
use rustc_hash::{FxHashMap, FxHashSet};

use super::index::{Found, Index, ItemId, ScopeId};
use super::project::CrateId;
use super::syntax::*;

pub struct Program<'a> {
    pub sources: Sources,
    pub tree: Tree,
    pub index: Index<'a>,
    /// Settled `cfg`s, and the values of `env!` and its like.
    pub edits: Edits,
    pub calls: FxHashMap<NodeId, MacroCall>,
    pub macros: FxHashMap<ItemId, MacroRules>,
    pub marks: FxHashMap<Mark, MarkSource>,
    /// The nodes that only some machines compile.
    pub conditions: FxHashMap<NodeId, Predicate>,
    /// The simplest form of each `#[cfg]` that a macro has put together, and of each settled `cfg!`.
    pub predicates: FxHashMap<NodeId, Predicate>,
    /// Each `cfg` option that the code asks about, with the first place that does.
    pub asked: BTreeMap<String, Origin>,
    /// The calls of `cfg!` and `option_env!` that are the judge's to answer.
    pub queries: FxHashMap<NodeId, Query>,
    /// The variables of the user's shell that an `env!` reads, so that its crate does not compile
    /// without them.
    pub required_variables: BTreeSet<String>,
    /// Code that cannot be bundled faithfully, which matters only if it is reached.
    pub refusals: Vec<Refusal>,
    /// The refusal of a procedural macro that hangs, if any does. It matters even in dead code.
    pub hang: Option<Refusal>,
    /// The files whose bytes are values in the program.
    pub included: Vec<PathBuf>,
    /// The tokens that `stringify!` prints, whose spacing is therefore part of the program.
    pub spelled: FxHashSet<Origin>,
    /// Crate-level attributes such as `#![recursion_limit]`, which have to move to the top of the
    /// bundle because they have no effect on a module.
    pub root_attributes: Vec<(CrateId, String)>,
    /// The paths that may start at another crate, and so link it even from dead code.
    pub crate_paths: Vec<(NodeId, ScopeId)>,
}

#[derive(Debug)]
pub enum Query {
    Cfg(Predicate),
    Variable(String),
}

/// Where a hygiene mark comes from.
#[derive(Debug)]
pub struct MarkSource {
    /// The macro whose expansion set it.
    pub definition: ItemId,
    /// The mark that the token had in that macro's rules.
    pub earlier: Mark,
    /// The first token of the call.
    pub call: Token,
}

#[derive(Debug)]
pub struct Refusal {
    pub node: NodeId,
    pub message: String,
}

/// What became of one macro call.
#[derive(Debug)]
pub struct MacroCall {
    pub position: Position,
    pub krate: CrateId,
    pub lookup: Lookup,
    pub found: Found,
    /// One expansion for each definition that the judge's `cfg`s may pick. Empty if the macro is
    /// not expanded here, as with `println!`.
    pub expansions: Vec<Expansion>,
    /// Whether, on at least one machine, the call means a macro that we do not expand. The call
    /// then stays in the bundle, and its arguments are read as code.
    pub may_be_external: bool,
    /// The standard macro that it may mean, whatever name that was imported under.
    pub standard: Option<&'static str>,
}

#[derive(Debug)]
pub struct Expansion {
    pub root: NodeId,
    /// The macro and the number of its rule, unless the macro is built in or procedural.
    pub rule: Option<(ItemId, usize)>,
    /// Under another edition the rules might take the arguments differently.
    pub depends_on_edition: bool,
}

/// How a call found its macro.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Lookup {
    /// The definition stands earlier in the text.
    Text,
    Path,
    /// By `#[macro_use] extern crate` or `local_inner_macros`, neither of which a bundle has.
    Prelude,
}

impl Program<'_> {
    pub fn node(&self, item: ItemId) -> Node<'_> {
        self.tree.node(self.index[item].node)
    }

    /// The standard macro that a node is a call of.
    pub fn standard_macro(&self, node: Node) -> Option<&'static str> {
        self.calls.get(&node.id)?.standard
    }

    /// The innermost item that a node is part of.
    pub fn owner(&self, node: Node) -> Option<ItemId> {
        node.ancestors().find_map(|node| self.index.at(node.id))
    }

    /// The conditions of a node and of all around it.
    pub fn conditions_of(&self, node: Node) -> Vec<&Predicate> {
        node.ancestors().filter_map(|node| self.conditions.get(&node.id)).collect()
    }

    /// The `cfg`s that are on, for each way of setting the judge's switches that `text` asks about.
    pub fn settings_for(&self, text: &str) -> Vec<Vec<String>> {
        let mut settings = vec![Vec::new()];
        for switch in &self.index.project.switches {
            if self.asked.contains_key(switch) && text.contains(switch) {
                let with_it = |it: &Vec<String>| [&it[..], std::slice::from_ref(switch)].concat();
                settings.extend(settings.iter().map(with_it).collect::<Vec<_>>());
            }
        }
        settings
    }

    /// The variables that an `option_env!` leaves to the judge.
    pub fn judges_variables(&self) -> BTreeSet<String> {
        let mut names = BTreeSet::new();
        for query in self.queries.values() {
            if let Query::Variable(name) = query {
                names.insert(name.clone());
            }
        }
        names
    }

    /// Whether a node is an `if` or a `match` on a `cfg!` or an `option_env!` that the judge answers.
    pub fn is_branch_on_query(&self, node: Node) -> bool {
        if self.queries.is_empty() || !matches!(node.kind(), IF_EXPR | MATCH_EXPR) {
            return false;
        }
        let mut calls = node.parts().take(1).flat_map(|test| test.find_all(MACRO_CALL));
        calls.any(|call| self.queries.contains_key(&call.id))
    }

    /// Visits the code of one item, without the items inside it.
    pub fn walk_own<'a>(&'a self, item: ItemId, visit: &mut impl FnMut(Node<'a>)) {
        let top = self.node(item);
        top.walk(&mut |node| {
            let is_own =
                node.id == top.id || node.token().is_some() || self.index.at(node.id).is_none();
            if is_own {
                visit(node);
            }
            is_own
        });
    }

    /// Parses `tokens` as what a call stands for, and returns the node around them.
    fn attach(
        &mut self,
        call: NodeId,
        mut tokens: Vec<Token>,
        condition: Option<Predicate>,
    ) -> NodeId {
        let position = self.calls[&call].position;
        if position == Position::Expression {
            tokens.pop_if(|last| last.kind == SEMICOLON);
        }
        let tree = &mut self.tree;
        let nodes = tree.parse(&tokens, position).nodes;
        let root = tree.add(MACRO_ITEMS, &nodes);
        tree.append(call, root);
        self.conditions.extend(condition.map(|condition| (root, condition)));
        root
    }

    /// Puts `copies` in the place of a node. No macro call around it can then stay a call.
    fn replace(&mut self, node: NodeId, copies: &[NodeId]) {
        copies.iter().rev().for_each(|&copy| self.tree.insert_after(node, copy));
        self.edits.force_expansion(node);
        self.tree.remove(node);
    }

    fn refuse_if_reached(&mut self, node: NodeId, message: impl Into<String>) {
        self.refusals.push(Refusal { node, message: message.into() });
    }

    pub fn point_at(&self, node: Node, message: &str) -> String {
        self.sources.point_at(node.first().origin, message)
    }
}

impl std::fmt::Debug for Program<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_struct("Program").field("sources", &self.sources).finish_non_exhaustive()
    }
}
