//! Tells from the text alone that a site means the same in both editions, whatever its types.

use super::sites::{Construct, Site, ends_temporaries, last_expression, may_have_temporaries};
use crate::expand::Program;
use crate::syntax::*;

pub fn is_harmless(site: &Site, program: &Program) -> bool {
    let node = program.tree.node(site.node);
    match site.construct {
        Construct::Iteration => false,
        Construct::IfLet => {
            !node.has(ELSE_KW) || !node.child(LET_EXPR).is_some_and(may_have_temporaries)
        }
        Construct::Closure => !uses_part_of_variable(node),
        Construct::Tail => ends_in_statement(node, program) || nothing_follows_tail(node),
        Construct::WhileLet | Construct::Divergence => true,
        // The first is judged with its block, and the second is always rewritten.
        Construct::Temporary | Construct::Panic => true,
    }
}

/// Whether a closure may use a variable from outside it without using all of it.
fn uses_part_of_variable(closure: Node) -> bool {
    let inputs = closure.children_of(PARAM_LIST).flat_map(|list| list.find_all(IDENT_PAT));
    let own: Vec<&str> = inputs.filter_map(Node::name).collect();
    let is_taken_apart = |path: Node| {
        let Some(user) = path.ancestors().skip(1).find(|node| node.kind() != PAREN_EXPR) else {
            return false;
        };
        match user.kind() {
            FIELD_EXPR | RECORD_EXPR_FIELD_LIST | LET_EXPR | MATCH_EXPR => true,
            PREFIX_EXPR => user.has(STAR),
            LET_STMT => !user.has(IDENT_PAT),
            // An assignment may have a pattern on its left, as `(a, _) = pair` has.
            BIN_EXPR => !user.find_all(UNDERSCORE_EXPR).is_empty(),
            _ => false,
        }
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
