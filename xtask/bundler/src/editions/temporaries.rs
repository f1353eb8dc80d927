//! Tells from the syntax alone which expressions may be temporaries, and where those are dropped.

use xtask_support::judges::Edition;

use crate::syntax::*;

/// The expression that gives a block its value, which a macro call may have written.
pub fn last_expression(block: Node) -> Option<Node> {
    let mut last = block.child(STMT_LIST)?.tail()?;
    while let Some(call) = last.child(MACRO_CALL)
        && let Some(expansion) = call.child(MACRO_ITEMS)
    {
        last = expansion.tail()?;
    }
    Some(last)
}

/// Whether an expression may leave a temporary for the code around it to drop.
pub fn may_have_temporaries(expression: Node) -> bool {
    let mut has_any = false;
    expression.walk(&mut |node| {
        // The value of a macro call may be moved, but the macro may have temporaries of its own.
        if makes_value(node) && (!is_moved(node) || node.kind() == MACRO_EXPR) {
            has_any = true;
        }
        !has_any && !matches!(node.kind(), CLOSURE_EXPR | LET_STMT | EXPR_STMT)
    });
    has_any
}

/// The temporaries of a block's last expression, and the others that were dropped together with
/// them before 2024.
pub fn temporaries_dropped_with_tail(block: Node) -> Vec<Node> {
    let mut found = last_expression(block).map(temporaries_in).unwrap_or_default();
    if let Some(scope) = drop_scope_of(block)
        && scope.kind() != BLOCK_EXPR
    {
        found.extend(temporaries_in(scope));
    }
    found
}

/// The innermost expression, from this node outwards, that `ends_temporaries`.
pub fn drop_scope_of(node: Node) -> Option<Node> {
    node.ancestors().find(|&around| ends_temporaries(around))
}

/// Whether the temporaries in an expression are dropped at its end, in every edition.
pub fn ends_temporaries(node: Node) -> bool {
    if !node.is_expression() {
        return false;
    }
    let Some(parent) = node.parent() else { return false };
    match parent.kind() {
        FN | CLOSURE_EXPR | EXPR_STMT | LET_STMT | LET_ELSE | MATCH_ARM | MATCH_GUARD => true,
        IF_EXPR | WHILE_EXPR | LOOP_EXPR => node.kind() != LET_EXPR,
        // The body of a `for` ends its temporaries, and the iterator does not.
        FOR_EXPR => node.next().is_none(),
        // The operands of `&&` and `||` end theirs.
        BIN_EXPR => parent.children_of(AMP).count() == 2 || parent.children_of(PIPE).count() == 2,
        _ => false,
    }
}

/// The values in an expression that may be borrowed, and so be dropped as temporaries.
fn temporaries_in(expression: Node) -> Vec<Node> {
    let mut found = Vec::new();
    expression.walk(&mut |node| {
        if node.id != expression.id && makes_value(node) && !is_moved(node) {
            found.push(node);
        }
        !has_own_drop_scope(node)
    });
    found
}

/// Whether the temporaries inside a node are none of the business of the expression around it.
fn has_own_drop_scope(node: Node) -> bool {
    if matches!(node.kind(), CLOSURE_EXPR | BLOCK_EXPR | MATCH_ARM_LIST | WHILE_EXPR | FOR_EXPR) {
        return true;
    }
    // The condition of an `if` ends its own temporaries, as that of an `if let` does since 2024.
    if let Some(parent) = node.parent()
        && parent.kind() == IF_EXPR
        && let Some(keyword) = parent.child(IF_KW)
    {
        return node.kind() != LET_EXPR || keyword.first_token().edition >= Edition::E2024;
    }
    false
}

/// Whether an expression may make a value with a destructor. Places, references and literals
/// do not.
fn makes_value(node: Node) -> bool {
    match node.kind() {
        PATH_EXPR => !node.has_parent(CALL_EXPR) && looks_like_constant(node),
        PREFIX_EXPR => !node.has(STAR),
        FIELD_EXPR | INDEX_EXPR | LET_EXPR | LITERAL | PAREN_EXPR | REF_EXPR => false,
        _ => node.is_expression(),
    }
}

/// By convention, a constant or a unit struct has a capital letter first, and a variable does not.
fn looks_like_constant(expression: Node) -> bool {
    let Some(path) = expression.child(PATH) else { return false };
    Path::of(path).last_name().starts_with(char::is_uppercase)
}

/// Whether the code around an expression is known to take its value, which leaves no temporary.
fn is_moved(node: Node) -> bool {
    let Some(parent) = node.parent() else { return true };
    match parent.kind() {
        PAREN_EXPR => is_moved(parent),
        // The index is moved, and what it indexes is borrowed.
        INDEX_EXPR => node.next().is_some_and(|next| next.kind() == R_BRACK),
        PREFIX_EXPR => !parent.has(STAR),
        // Comparisons borrow their operands.
        BIN_EXPR => !is_comparison(parent),
        IF_EXPR => node.kind() != LET_EXPR,
        ARG_LIST | ARRAY_EXPR | BREAK_EXPR | CAST_EXPR | MACRO_ITEMS | MATCH_ARM | RANGE_EXPR
        | RECORD_EXPR_FIELD | RETURN_EXPR | STMT_LIST | TRY_EXPR | TUPLE_EXPR => true,
        _ => false,
    }
}

fn is_comparison(binary: Node) -> bool {
    let operator: String =
        binary.children().filter_map(Node::token).map(|token| token.text).collect();
    matches!(operator.as_str(), "<" | "<=" | "==" | "!=" | ">=" | ">")
}
