//! Finds the code that runs or not by an answer that another machine may give otherwise.
//!
//! rustc emits nothing for the other branch of a constant condition. That condition may be a
//! `cfg!`, an `option_env!`, or any constant that is made from one or stands behind a `#[cfg]`.

use rustc_hash::FxHashSet;

use crate::expand::{Predicate, Query};
use crate::index::ItemId;
use crate::reach::{Graph, Live};
use crate::syntax::*;

/// The answers that another machine may give otherwise than this one.
pub struct Doubts<'a> {
    /// It is given the predicate and the item that asks.
    pub about_cfg: &'a dyn Fn(&Predicate, ItemId) -> bool,
    pub about_variables: bool,
}

impl Doubts<'_> {
    fn has_query(&self, node: Node, id: ItemId, graph: &Graph) -> bool {
        match graph.program.queries.get(&node.id) {
            Some(Query::Cfg(predicate)) => (self.about_cfg)(predicate, id),
            Some(Query::Variable(_)) => self.about_variables,
            None => false,
        }
    }

    fn has_condition(&self, node: Node, id: ItemId, graph: &Graph) -> bool {
        graph.program.conditions.get(&node.id).is_some_and(|it| (self.about_cfg)(it, id))
    }
}

/// The branches and the whole items that depend on `doubts`, each with its item.
pub fn doubtful_code<'a>(
    graph: &Graph<'a>,
    live: &Live,
    doubts: &Doubts,
) -> Vec<(ItemId, Node<'a>)> {
    let program = graph.program;
    let mut answers: Vec<(ItemId, Node)> = Vec::new();
    let mut code = Vec::new();
    let mut constants = FxHashSet::default();
    for id in graph.items(live) {
        let item = program.node(id);
        if is_constant(item) && item.ancestors().any(|node| doubts.has_condition(node, id, graph)) {
            constants.insert(id);
        }
        program.walk_own(id, &mut |node| {
            if doubts.has_query(node, id, graph) {
                answers.push((id, node));
            } else if node.id != item.id && doubts.has_condition(node, id, graph) {
                if is_constant(item) {
                    constants.insert(id);
                }
                // A jump that only one machine compiles decides whether the rest of the item runs.
                if jumps(node) {
                    code.push((id, item));
                }
            }
        });
    }

    // A constant that is made from a doubtful answer is one itself.
    let mut followed = FxHashSet::default();
    loop {
        let owners = answers.iter().map(|&(id, _)| id);
        constants.extend(owners.filter(|&id| is_constant(program.node(id))));
        let new = &constants - &followed;
        if new.is_empty() {
            break;
        }
        answers.extend(uses_of(graph, live, &new));
        followed.extend(new);
    }

    for (id, answer) in answers {
        let item = program.node(id);
        match branch_on(answer) {
            Some(branch) if !jumps(branch) => code.push((id, branch)),
            _ if may_become_condition(answer) => code.push((id, item)),
            _ => {}
        }
    }
    code
}

/// Whether an item's code under debug assertions may be ignored. No judge has those, and a published
/// crate only checks itself under them.
pub fn only_checks_itself(graph: &Graph, id: ItemId) -> bool {
    let index = &graph.program.index;
    index.project[index[id].krate].is_fetched()
}

/// Whether rustc can work an item out while it compiles.
fn is_constant(item: Node) -> bool {
    item.kind() == CONST || (item.kind() == FN && item.has(CONST_KW))
}

/// Each place that may name one of `constants`, with its item.
fn uses_of<'a>(
    graph: &Graph<'a>,
    live: &Live,
    constants: &FxHashSet<ItemId>,
) -> Vec<(ItemId, Node<'a>)> {
    let program = graph.program;
    let members = constants.iter().filter(|&&id| program.index.holder(id).is_some());
    let member_names: FxHashSet<&str> = members.map(|&id| program.index[id].name).collect();
    let mut places = Vec::new();
    for id in graph.items(live) {
        let references = graph.references(id);
        let paths = references.uses.iter().filter(|used| constants.contains(&used.item));
        let mentions = references.mentions.iter().filter(|it| member_names.contains(it.name));
        let nodes = paths.map(|used| used.at).chain(mentions.map(|mention| mention.leaf));
        places.extend(nodes.map(|node| (id, program.tree.node(node))));
    }
    places
}

/// The `if`, `match` or `while` that has `answer` in its test.
fn branch_on(answer: Node) -> Option<Node> {
    answer.ancestors().find_map(|node| {
        let user = node.parent()?;
        let is_test = user.parts().next().is_some_and(|first| first.id == node.id);
        (is_test && matches!(user.kind(), IF_EXPR | MATCH_EXPR | WHILE_EXPR)).then_some(user)
    })
}

/// Whether rustc may still branch on a value as on a constant. It does not look into a function
/// that is called with the value.
fn may_become_condition(answer: Node) -> bool {
    let is_evaluated =
        answer.ancestors().any(|node| node.kind() == CONST_ARG || node.has(CONST_KW));
    let is_value_itself =
        |node: &Node| matches!(node.kind(), MACRO_CALL | MACRO_EXPR | PATH | PATH_EXPR);
    let user = answer.ancestors().find(|node| !is_value_itself(node));
    is_evaluated || branch_on(answer).is_some() || user.is_none_or(|user| user.kind() != ARG_LIST)
}

/// Whether the code after some code may depend on it to run at all.
fn jumps(code: Node) -> bool {
    code.descendants().iter().any(|node| match node.kind() {
        RETURN_EXPR | BREAK_EXPR | CONTINUE_EXPR | LOOP_EXPR => true,
        IDENT => matches!(
            node.first().text,
            "abort" | "exit" | "panic" | "todo" | "unimplemented" | "unreachable"
        ),
        _ => false,
    })
}
