//! Finds the places where code may do something else in the bundle's edition.

use std::collections::BTreeSet;

use xtask_support::judges::Edition;

use super::construct::{Construct, Site};
use super::temporaries::{last_expression, may_have_temporaries, temporaries_dropped_with_tail};
use crate::expand::Program;
use crate::index::ItemId;
use crate::reach::{Graph, Live};
use crate::syntax::*;

/// What each node is tested for. Where one node is several constructs, the outer comes first.
/// A `Temporary` is found through its `Tail`.
const CONSTRUCTS: [Construct; 7] = [
    Construct::Divergence,
    Construct::Tail,
    Construct::Iteration,
    Construct::Panic,
    Construct::IfLet,
    Construct::WhileLet,
    Construct::Closure,
];

/// The functions and macros of the standard library that never return.
const DIVERGING_CALLS: [&str; 8] = [
    "abort",
    "exit",
    "panic",
    "panic_any",
    "resume_unwind",
    "todo",
    "unimplemented",
    "unreachable",
];

/// The sites in the live code for a bundle of the edition `target`. Inner sites come before those
/// around them.
pub fn sites(graph: &Graph, live: &Live, target: Edition) -> Vec<Site> {
    let program = graph.program;
    let mut finder =
        SiteFinder { program, target, sites: Vec::new(), seen_temporaries: BTreeSet::new() };
    for owner in graph.items(live) {
        let start = finder.sites.len();
        program.walk_own(owner, &mut |node| finder.visit(node, owner));
        finder.sites[start..].reverse();
    }
    finder.sites
}

/// Those among `sites` that are the temporaries of the block `tail`.
pub fn temporaries_of(tail: &Site, sites: &[Site], program: &Program) -> Vec<Site> {
    let temporaries = temporaries_dropped_with_tail(program.tree.node(tail.node));
    let mut found = Vec::new();
    for &site in sites {
        if site.construct == Construct::Temporary
            && temporaries.iter().any(|temporary| temporary.id == site.node)
        {
            found.push(site);
        }
    }
    found
}

#[derive(Debug)]
struct SiteFinder<'a> {
    program: &'a Program<'a>,
    target: Edition,
    sites: Vec<Site>,
    /// Several blocks in one statement share temporaries, and each is to get only one site.
    seen_temporaries: BTreeSet<NodeId>,
}

impl SiteFinder<'_> {
    fn visit(&mut self, node: Node, owner: ItemId) {
        let index = &self.program.index;
        for construct in CONSTRUCTS {
            let Some(part) = deciding_part(construct, node, self.program) else { continue };
            let edition = match construct {
                // rustc turns a `while` into an `if` of the crate's edition, whoever wrote it.
                Construct::WhileLet => index.project[index[owner].krate].edition,
                _ => part.first_token().edition,
            };
            if !construct.differs_between(edition, self.target) {
                continue;
            }

            let site = Site { node: node.id, owner, construct, edition };
            self.sites.push(site);
            if construct == Construct::Tail && edition < self.target {
                self.add_temporaries(node, site);
            }
        }
    }

    fn add_temporaries(&mut self, block: Node, tail: Site) {
        for temporary in temporaries_dropped_with_tail(block) {
            if self.seen_temporaries.insert(temporary.id) {
                self.sites.push(Site {
                    node: temporary.id,
                    construct: Construct::Temporary,
                    ..tail
                });
            }
        }
    }
}

/// If `node` is this construct, the part of it whose edition rustc goes by.
fn deciding_part<'a>(construct: Construct, node: Node<'a>, program: &Program) -> Option<Node<'a>> {
    match (construct, node.kind()) {
        (Construct::Iteration, METHOD_CALL_EXPR) if is_into_iter_call(node) => node.name_leaf(),
        (Construct::IfLet, IF_EXPR) if node.has(LET_EXPR) => node.child(IF_KW),
        (Construct::WhileLet, WHILE_EXPR) if node.has(LET_EXPR) => node.child(WHILE_KW),
        (Construct::Closure, CLOSURE_EXPR) => node.child(PARAM_LIST),
        (Construct::Closure, BLOCK_EXPR) => node.child(ASYNC_KW),
        (Construct::Tail, BLOCK_EXPR)
            if last_expression(node).is_some_and(may_have_temporaries) =>
        {
            node.child(STMT_LIST)
        }
        (Construct::Divergence, CLOSURE_EXPR) if may_fall_back_to_never(node) => {
            node.child(PARAM_LIST)
        }
        (Construct::Panic, MACRO_CALL) if has_panic_message(node, program) => Some(node),
        _ => None,
    }
}

fn is_into_iter_call(call: Node) -> bool {
    call.name() == Some("into_iter")
        && call.child(ARG_LIST).is_some_and(|arguments| arguments.parts().count() == 0)
}

/// Whether a call is a `panic!` or the like, or an assertion that has a message.
fn has_panic_message(call: Node, program: &Program) -> bool {
    let Some(position) = program.standard_macro(call).and_then(standard::panic_message_at) else {
        return false;
    };
    let Some(arguments) = call.child(TOKEN_TREE) else { return false };
    position == 0 || arguments.parts().count() > position
}

/// Whether a closure may never return, and does not state its return type.
fn may_fall_back_to_never(closure: Node) -> bool {
    !closure.has(RET_TYPE) && closure.parts().last().is_some_and(may_diverge)
}

/// Whether an expression ends in one of the usual ways of never returning.
fn may_diverge(expression: Node) -> bool {
    match expression.kind() {
        LOOP_EXPR => true,
        BLOCK_EXPR | STMT_LIST | EXPR_STMT | MACRO_EXPR | MACRO_ITEMS => {
            expression.parts().last().is_some_and(may_diverge)
        }
        MACRO_CALL if expression.has(MACRO_ITEMS) => {
            expression.children_of(MACRO_ITEMS).any(may_diverge)
        }
        MACRO_CALL | CALL_EXPR => {
            let name = expression.parts().next().and_then(|callee| callee.leaves().pop());
            name.is_some_and(|name| DIVERGING_CALLS.contains(&name.first_token().text))
        }
        _ => false,
    }
}
