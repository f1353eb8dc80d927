//! What has to go around an expansion for it to stay one piece in the place of its call.
//!
//! If `sum!()` expands to `a + b`, then `2 * sum!()` has to be printed as `2 * (a + b)`.

use crate::syntax::*;

#[derive(Clone, Copy, Debug)]
pub enum Delimiters {
    None,
    Parentheses,
    Braces,
}

impl Delimiters {
    /// The delimiters that `expansion` needs when it is printed in the place of `replaced`.
    pub fn needed_by(expansion: Node, replaced: Node) -> Self {
        let context = context_of(replaced);

        // Few kinds of expression can have an attribute, and a block is one.
        if context == STMT_LIST && has_attribute(replaced) {
            return Self::Braces;
        }
        if !expansion.is_expression() {
            let binds_loosely = matches!(expansion.kind(), OR_PAT | RANGE_PAT | DYN_TRAIT_TYPE);
            return if binds_loosely && context != MATCH_ARM {
                Self::Parentheses
            } else {
                Self::None
            };
        }
        // A statement that opens with a block would end after that block.
        if matches!(context, STMT_LIST | MATCH_ARM) {
            return if opens_with_block(expansion) { Self::Parentheses } else { Self::None };
        }

        if matches!(expansion.kind(), LITERAL | MACRO_EXPR) || is_delimited(replaced, context) {
            Self::None
        } else if context == CONST_ARG {
            Self::Braces
        } else if binds_tightly(expansion) {
            Self::None
        } else {
            Self::Parentheses
        }
    }

    pub fn opening(self) -> &'static str {
        match self {
            Self::None => "",
            Self::Parentheses => "(",
            Self::Braces => "{",
        }
    }

    pub fn closing(self) -> &'static str {
        match self {
            Self::None => "",
            Self::Parentheses => ")",
            Self::Braces => "}",
        }
    }
}

/// The kind of the nearest node around this one that is not part of a macro call.
fn context_of(node: Node) -> SyntaxKind {
    let mut kinds = node.ancestors().skip(1).map(Node::kind);
    kinds.find(|kind| !matches!(kind, MACRO_ITEMS | MACRO_CALL | MACRO_EXPR)).unwrap_or(ERROR)
}

fn has_attribute(node: Node) -> bool {
    node.has(ATTR) || node.parts().any(|part| part.has(ATTR))
}

/// Whether the punctuation around a node already keeps any expression there in one piece.
fn is_delimited(node: Node, context: SyntaxKind) -> bool {
    match context {
        ARG_LIST | ARRAY_EXPR | CONST | PAREN_EXPR | RECORD_EXPR_FIELD | STATIC | TOKEN_TREE
        | TUPLE_EXPR | META => true,
        LET_STMT => node.next().is_none_or(|next| next.kind() != LET_ELSE),
        _ => false,
    }
}

/// Whether the leftmost operand of an expression is a block or the like, as in `{ a } + b`.
fn opens_with_block(expression: Node) -> bool {
    let start = expression.first_token().origin;
    let mut leftmost = expression;
    while let Some(operand) = leftmost.parts().next()
        && operand.first_token().origin == start
    {
        if matches!(operand.kind(), BLOCK_EXPR | IF_EXPR | LOOP_EXPR | MATCH_EXPR | MACRO_EXPR) {
            return true;
        }
        leftmost = operand;
    }
    false
}

/// Whether no operator can take an expression apart. One with a brace in it does not count, since
/// the condition of an `if` might end there.
fn binds_tightly(expression: Node) -> bool {
    let is_postfix_or_atom = matches!(
        expression.kind(),
        ARRAY_EXPR | CALL_EXPR | METHOD_CALL_EXPR | PAREN_EXPR | PATH_EXPR | TUPLE_EXPR
    );
    is_postfix_or_atom && expression.find_all(L_CURLY).is_empty()
}
