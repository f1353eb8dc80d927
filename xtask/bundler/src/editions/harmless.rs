//! Tells from the text alone that a site means the same in both editions, whatever its types.

use std::cell::LazyCell;

use xtask_support::judges::Edition;

use super::sites::{Construct, Site, ends_temporaries, last_expression, may_have_temporaries};
use crate::expand::Program;
use crate::reach::{Graph, Live};
use crate::syntax::*;

/// The `sites` that may mean something else in the edition `target`.
pub fn risky_sites(sites: &[Site], graph: &Graph, live: &Live, target: Edition) -> Vec<Site> {
    let has_boxed_slices = LazyCell::new(|| has_boxed_slices(graph, live));
    let is_risky = |site: &Site| match site.construct {
        // Between 2021 and 2024, only the iteration of a boxed slice changes.
        Construct::Iteration if site.edition.min(target) >= Edition::E2021 => *has_boxed_slices,
        _ => !is_harmless(site, graph.program),
    };
    sites.iter().copied().filter(is_risky).collect()
}

fn has_boxed_slices(graph: &Graph, live: &Live) -> bool {
    let mut has_any = false;
    for id in graph.items(live) {
        graph.program.walk_own(id, &mut |node| {
            has_any |=
                node.kind() == IDENT && matches!(node.first().text, "Box" | "into_boxed_slice");
        });
    }
    has_any
}

fn is_harmless(site: &Site, program: &Program) -> bool {
    let node = program.tree.node(site.node);
    match site.construct {
        Construct::Iteration => false,
        Construct::IfLet => {
            !node.has(ELSE_KW) || !node.child(LET_EXPR).is_some_and(may_have_temporaries)
        }
        Construct::Closure => !uses_part_of_variable(node),
        Construct::Tail => ends_in_statement(node, program) || nothing_follows_tail(node),
        Construct::WhileLet => true,
        // The first is judged with its block, and the second is always rewritten.
        Construct::Temporary | Construct::Panic => true,
    }
}

/// Whether a closure may use a variable from outside it without using all of it.
fn uses_part_of_variable(closure: Node) -> bool {
    let own: Vec<&str> = closure.find_all(IDENT_PAT).into_iter().filter_map(Node::name).collect();
    let is_taken_apart = |path: Node| {
        let is_matched = |user: Node| {
            matches!(user.kind(), LET_EXPR | LET_STMT | MATCH_EXPR) && !user.has(IDENT_PAT)
        };
        path.is_in(FIELD_EXPR) || path.parent().is_some_and(is_matched)
    };
    let mut paths = closure.find_all(PATH_EXPR).into_iter();
    paths.any(|path| is_taken_apart(path) && !own.contains(&path.first().name()))
}

/// Whether a block ends in a standard macro that drops its own temporaries, as `println!` does.
fn ends_in_statement(block: Node, program: &Program) -> bool {
    let call = last_expression(block).and_then(|last| last.child(MACRO_CALL));
    let name = call.and_then(|call| program.standard_macro(call)).unwrap_or_default();
    standard::format_string_at(name).is_some()
        && !matches!(name, "format_args" | "write" | "writeln")
}

/// Whether the temporaries of a block's last expression are the next thing to be dropped in any
/// edition: the block has no variables, and ends where the statement around it does.
fn nothing_follows_tail(block: Node) -> bool {
    let mut statements = block.children_of(STMT_LIST).flat_map(Node::parts);
    if statements.any(|it| it.kind() == LET_STMT || it.kind() == EXPR_STMT && it.has(MACRO_EXPR)) {
        return false;
    }
    let outer = block.parent().filter(|list| list.kind() == STMT_LIST).and_then(Node::parent);
    ends_temporaries(block) || outer.is_some_and(nothing_follows_tail)
}
