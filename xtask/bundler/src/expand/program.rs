//! The `Program`: the tree and the index of all crates, and what expanding them has found out.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::path::PathBuf;

use rustc_hash::{FxHashMap, FxHashSet};

use super::predicate::Predicate;
use super::rules::MacroRules;
use crate::index::{Found, Index, ItemId, ScopeId};
use crate::project::{CrateId, Project};
use crate::syntax::*;

pub struct Program<'a> {
    pub sources: Sources,
    pub tree: Tree,
    pub index: Index<'a>,
    /// Settled `cfg`s, and the values of `env!` and its like.
    pub edits: Edits,
    pub calls: FxHashMap<NodeId, MacroCall>,
    /// The rules of each `macro_rules!` macro.
    pub macros: FxHashMap<ItemId, MacroRules>,
    pub marks: FxHashMap<Mark, MarkSource>,
    /// The nodes that only some machines compile.
    pub conditions: FxHashMap<NodeId, Predicate>,
    /// The simplest form of each `#[cfg]` that a macro has put together, and of each settled `cfg!`.
    pub predicates: FxHashMap<NodeId, Predicate>,
    /// Each `cfg` option that the code asks about, with the first place that does.
    pub cfg_options: BTreeMap<String, Origin>,
    /// The calls of `cfg!` and `option_env!` whose value is decided on the judge.
    pub queries: FxHashMap<NodeId, Query>,
    /// The variables of the user's shell that an `env!` reads, so that its crate does not compile
    /// without them.
    pub required_variables: BTreeSet<String>,
    /// Code that cannot be bundled faithfully, which matters only if it is reached.
    pub refusals: Vec<Refusal>,
    /// The refusal of a procedural macro that hangs, if any does. It matters even in dead code.
    pub hang: Option<Refusal>,
    /// The files that `include_str!` and `include_bytes!` read.
    pub included: Vec<PathBuf>,
    /// The tokens that `stringify!` prints, whose spacing is therefore part of the program.
    pub stringified: FxHashSet<Origin>,
    /// Crate-level attributes such as `#![recursion_limit]`, which have to move to the top of the
    /// bundle because they have no effect on a module.
    pub root_attributes: Vec<(CrateId, String)>,
    /// The paths that may start at another crate, and so link it even from dead code.
    pub crate_paths: Vec<(NodeId, ScopeId)>,
}

/// What a `cfg!` or an `option_env!` asks of the judge's machine.
#[derive(Debug)]
pub enum Query {
    Cfg(Predicate),
    Variable(String),
}

/// Where a hygiene mark comes from.
#[derive(Debug)]
pub struct MarkSource {
    /// The macro whose expansion set the mark.
    pub definition: ItemId,
    /// The mark that the token had in that macro's rules.
    pub earlier: Mark,
    /// The first token of the call.
    pub call: Token,
}

/// Why the code at a node cannot be bundled.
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
    /// The standard macro that the call may mean, whatever name that was imported under.
    pub standard: Option<&'static str>,
}

#[derive(Debug)]
pub struct Expansion {
    /// The `MACRO_ITEMS` node below the call.
    pub root: NodeId,
    /// The macro and the index of its rule, unless the macro is built in or procedural.
    pub rule: Option<(ItemId, usize)>,
    /// Whether the rules might take the arguments differently in another edition.
    pub depends_on_edition: bool,
}

impl Expansion {
    /// The expansion of a built-in or procedural macro.
    pub(super) fn without_rule(root: NodeId) -> Self {
        Self { root, rule: None, depends_on_edition: false }
    }
}

/// How a call found its macro.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Lookup {
    /// The definition stands earlier in the text.
    Text,
    /// The call's path leads to it, as that of any other item would.
    Path,
    /// By `#[macro_use] extern crate` or `local_inner_macros`, neither of which a bundle has.
    Prelude,
}

/// What later steps ask of a program.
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
        node.ancestors().find_map(|ancestor| self.index.item_at(ancestor.id))
    }

    /// The conditions of a node and of all around it.
    pub fn conditions_of(&self, node: Node) -> Vec<&Predicate> {
        node.ancestors().filter_map(|ancestor| self.conditions.get(&ancestor.id)).collect()
    }

    /// The `cfg`s that are on, for each way of setting the judge's switches that `text` asks about.
    /// For the switches `a` and `b`, that is `[]`, `[a]`, `[b]` and `[a, b]`.
    pub fn settings_for(&self, text: &str) -> Vec<Vec<String>> {
        let mut settings = vec![Vec::new()];
        for switch in &self.index.project.switches {
            if !self.cfg_options.contains_key(switch) || !text.contains(switch) {
                continue;
            }
            for mut setting in settings.clone() {
                setting.push(switch.clone());
                settings.push(setting);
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
        let Some(condition) = node.parts().next() else { return false };
        condition.find_all(MACRO_CALL).iter().any(|call| self.queries.contains_key(&call.id))
    }

    /// Visits the code of one item, without the items inside it.
    pub fn walk_own<'a>(&'a self, item: ItemId, visit: &mut impl FnMut(Node<'a>)) {
        let top = self.node(item);
        top.walk(&mut |node| {
            let is_inner_item = node.id != top.id
                && node.token().is_none()
                && self.index.item_at(node.id).is_some();
            if is_inner_item {
                return false;
            }
            visit(node);
            true
        });
    }

    /// `message`, with the place of the node and its line of code.
    pub fn point_at(&self, node: Node, message: &str) -> String {
        self.sources.point_at(node.first_token().origin, message)
    }
}

/// How the steps of `expand` build a program.
impl<'a> Program<'a> {
    pub(super) fn new(project: &'a Project) -> Self {
        Self {
            sources: Sources::default(),
            tree: Tree::default(),
            index: Index::new(project),
            edits: Edits::default(),
            calls: FxHashMap::default(),
            macros: FxHashMap::default(),
            marks: FxHashMap::default(),
            conditions: FxHashMap::default(),
            predicates: FxHashMap::default(),
            cfg_options: BTreeMap::new(),
            queries: FxHashMap::default(),
            required_variables: BTreeSet::new(),
            refusals: Vec::new(),
            hang: None,
            included: Vec::new(),
            stringified: FxHashSet::default(),
            root_attributes: Vec::new(),
            crate_paths: Vec::new(),
        }
    }

    /// Parses `tokens` as what a call stands for, puts them below the call, and returns the node
    /// around them. `condition` is given if only some machines have this expansion.
    pub(super) fn attach_expansion(
        &mut self,
        call: NodeId,
        mut tokens: Vec<Token>,
        condition: Option<Predicate>,
    ) -> NodeId {
        let position = self.calls[&call].position;
        if position == Position::Expression {
            tokens.pop_if(|last| last.kind == SEMICOLON);
        }
        let nodes = self.tree.parse(&tokens, position).nodes;
        let root = self.tree.add(MACRO_ITEMS, &nodes);
        self.tree.append(call, root);
        if let Some(condition) = condition {
            self.conditions.insert(root, condition);
        }
        root
    }

    /// Puts `copies` in the place of a node. No macro call around it can then stay a call.
    pub(super) fn replace_by_copies(&mut self, node: NodeId, copies: &[NodeId]) {
        for &copy in copies.iter().rev() {
            self.tree.insert_after(node, copy);
        }
        self.edits.force_expansion(node);
        self.tree.remove(node);
    }

    pub(super) fn refuse_if_reached(&mut self, node: NodeId, message: impl Into<String>) {
        self.refusals.push(Refusal { node, message: message.into() });
    }
}

/// Adds a fresh mark to `Program::marks`. It is not a method, so that it can be called while the
/// program's macros are borrowed.
pub fn add_mark(marks: &mut FxHashMap<Mark, MarkSource>, source: MarkSource) -> Mark {
    // Mark 0 is that of the tokens that no macro wrote.
    let mark = Mark(marks.len() as u32 + 1);
    marks.insert(mark, source);
    mark
}

/// Brief, since a derive would print all the code of the program.
impl fmt::Debug for Program<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Program").field("sources", &self.sources).finish_non_exhaustive()
    }
}
