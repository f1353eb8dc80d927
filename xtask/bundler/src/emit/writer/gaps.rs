//! Makes up the spacing between two tokens that were not neighbours in any source.

use crate::syntax::*;

/// The spacing before `next` if its own will not do: a procedural macro has made it, or some macro
/// has put it after a leaf that it did not follow in its source.
pub fn corrected_gap(last: Node, next: Node) -> Option<&'static str> {
    if next.first_token().origin.is_generated() {
        return Some(usual_gap(last, next));
    }
    if !are_joined_by_macro(last, next) {
        return None;
    }
    if last.first_token().origin.is_generated() {
        return Some(usual_gap(last, next));
    }

    // The rules of a `macro_rules!` macro have lines of their own.
    if next.first_token().gap.contains('\n') {
        return None;
    }
    match usual_gap(last, next) {
        "\n" if !is_in_multiline_block(next) => Some(" "),
        gap => Some(gap),
    }
}

/// Whether only an expansion has made two leaves neighbours, with no comment between them.
fn are_joined_by_macro(last: Node, next: Node) -> bool {
    !last.first_token().is_followed_by(next.first_token())
        && next.first_token().gap.trim().is_empty()
        && !next.has_parent(TOKEN_TREE)
        && (next.is_in_expansion() || last.is_in_expansion())
}

/// Whether the braces around a leaf close on a line of their own.
fn is_in_multiline_block(leaf: Node) -> bool {
    let closing_brace = leaf.ancestors().find_map(|node| node.child(R_CURLY));
    closing_brace.is_some_and(|brace| brace.first_token().gap.contains('\n'))
}

/// What a person would put between two leaves. The first arm that fits counts.
fn usual_gap(last: Node, next: Node) -> &'static str {
    match (last.kind(), next.kind()) {
        (_, COMMA | SEMICOLON | DOT | QUESTION | R_PAREN | R_BRACK) => "",
        (L_CURLY, R_CURLY) | (PUB_KW, L_PAREN) | (IMPL_KW, L_ANGLE) | (MACRO_RULES_KW, _) => "",

        (R_CURLY, ELSE_KW) | (LIFETIME_IDENT, L_BRACK | L_PAREN) => " ",
        (BANG, _) if last.has_parent(MACRO_RULES) => " ",

        (R_CURLY, _) if is_in_macro_rules_body(last) && !next.has_parent(TOKEN_TREE) => "\n",
        (L_CURLY | R_CURLY, _) if is_brace_of_block(last) => "\n",
        (_, R_CURLY) if is_brace_of_block(next) => "\n",
        (SEMICOLON, _) if !matches!(parent_kind(last), Some(ARRAY_EXPR | ARRAY_TYPE)) => "\n",
        (R_BRACK, _) if last.has_parent(ATTR) => "\n",
        (COMMA, _) if is_in_list_of_lines(last) => "\n",

        (COMMA | SEMICOLON, _) => " ",
        (COLON, _) if !may_be_in_path_separator(last) => " ",
        (_, L_CURLY) if is_brace_of_block(next) => " ",
        (R_PAREN | R_BRACK | R_ANGLE, _) if next.first_token().is_word() => " ",
        _ if is_binary_operator(last) || is_binary_operator(next) || is_keyword(last) => " ",

        _ => "",
    }
}

fn parent_kind(leaf: Node) -> Option<SyntaxKind> {
    leaf.parent().map(Node::kind)
}

fn is_in_macro_rules_body(leaf: Node) -> bool {
    leaf.parent().is_some_and(|body| body.has_parent(MACRO_RULES))
}

/// Whether a brace is of a kind whose contents get lines of their own.
fn is_brace_of_block(brace: Node) -> bool {
    !matches!(parent_kind(brace), None | Some(USE_TREE_LIST | TOKEN_TREE | RECORD_PAT_FIELD_LIST))
}

/// Whether a comma separates entries that each get a line.
fn is_in_list_of_lines(comma: Node) -> bool {
    matches!(
        parent_kind(comma),
        Some(MATCH_ARM | RECORD_EXPR_FIELD_LIST | RECORD_FIELD_LIST | VARIANT_LIST)
    )
}

/// Whether a colon may be half of a `::`.
fn may_be_in_path_separator(colon: Node) -> bool {
    matches!(
        parent_kind(colon),
        Some(PATH | PATH_SEGMENT | USE_TREE | GENERIC_ARG_LIST | TOKEN_TREE)
    )
}

/// Whether a leaf is part of an operator that has a space on each side. Arrows count too.
fn is_binary_operator(leaf: Node) -> bool {
    match parent_kind(leaf) {
        Some(BIN_EXPR | OR_PAT | TYPE_BOUND_LIST | RET_TYPE) => leaf.kind().is_punct(),
        Some(MATCH_ARM) => leaf.kind().is_punct() && leaf.kind() != COMMA,
        Some(RANGE_EXPR | RANGE_PAT) => false,
        _ => leaf.kind() == EQ,
    }
}

/// Whether a leaf is a keyword that is not used as a name or a value, as `self` and `true` are.
fn is_keyword(leaf: Node) -> bool {
    leaf.kind() != IDENT
        && leaf.first_token().is_word()
        && !matches!(parent_kind(leaf), Some(NAME_REF | LITERAL))
}
