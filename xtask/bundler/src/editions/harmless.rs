//! Tells from the text alone that a site means the same in both editions, whatever its types.

use super::construct::{Construct, Site};
use super::temporaries::{ends_temporaries, last_expression, may_have_temporaries};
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
        Construct::Tail => {
            ends_in_self_contained_macro(node, program) || nothing_follows_tail(node)
        }
        Construct::WhileLet | Construct::Divergence => true,
        // A temporary is judged with its block, and a panic is always rewritten.
        Construct::Temporary | Construct::Panic => true,
    }
}

/// Whether a closure may use a variable from outside it without using all of it.
fn uses_part_of_variable(closure: Node) -> bool {
    let patterns = closure.children_of(PARAM_LIST).flat_map(|list| list.find_all(IDENT_PAT));
    let parameters: Vec<&str> = patterns.filter_map(Node::name).collect();
    let mut paths = closure.find_all(PATH_EXPR).into_iter();
    paths.any(|path| may_be_used_in_part(path) && !parameters.contains(&path.first_token().name()))
}

/// Whether the code around an expression may take a field of it, or match it with a pattern.
fn may_be_used_in_part(expression: Node) -> bool {
    let Some(user) = expression.ancestors().skip(1).find(|node| node.kind() != PAREN_EXPR) else {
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
}

/// Whether a block ends in a standard macro that drops its own temporaries, as `println!` does.
fn ends_in_self_contained_macro(block: Node, program: &Program) -> bool {
    let Some(last) = last_expression(block) else { return false };
    let Some(call) = last.child(MACRO_CALL) else { return false };
    let Some(name) = program.standard_macro(call) else { return false };
    standard::format_string_at(name).is_some()
        && !matches!(name, "format_args" | "write" | "writeln")
}

/// Whether the temporaries of a block's last expression are the next thing to be dropped in any
/// edition: the block has no variables, and ends where the statement around it does.
fn nothing_follows_tail(block: Node) -> bool {
    let mut statements = block.children_of(STMT_LIST).flat_map(Node::parts);
    if statements.any(may_declare_variable) {
        return false;
    }
    if ends_temporaries(block) {
        return true;
    }
    match block.parent() {
        Some(list) if list.kind() == STMT_LIST => list.parent().is_some_and(nothing_follows_tail),
        _ => false,
    }
}

fn may_declare_variable(statement: Node) -> bool {
    match statement.kind() {
        LET_STMT => true,
        EXPR_STMT => statement.has(MACRO_EXPR),
        _ => false,
    }
}
