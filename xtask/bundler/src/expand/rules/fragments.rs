//! How many tokens a macro variable such as `$e:expr` takes.
//!
//! The tokens may hold fragments that an earlier macro has matched and passed on. Such a
//! *forwarded* fragment is one piece, which a later macro cannot look into.

use ra_ap_parser::{PrefixEntryPoint, Step};

use crate::syntax::*;

/// The length of the fragment that `tokens` start with, if they start with one.
pub fn fragment_len(fragment: Fragment, tokens: &[Token]) -> Option<usize> {
    if fragment == Fragment::Vis {
        return Some(visibility_len(tokens));
    }
    let first = tokens.first()?;
    if first.closes() {
        return None;
    }
    if let Some(forwarded) = first.fragment
        && !may_start_with(fragment, forwarded)
    {
        return None;
    }

    let one_tree_if = |is_match: bool| if is_match { Some(tree_len(tokens)) } else { None };
    let entry_point = match fragment {
        Fragment::Vis => unreachable!("a visibility is measured above"),
        Fragment::Tt => return Some(tree_len(tokens)),
        Fragment::Ident => return one_tree_if(first.is_word()),
        Fragment::Lifetime => return one_tree_if(first.kind == LIFETIME_IDENT),
        Fragment::Block => return one_tree_if(first.fragment.is_some() || first.kind == L_CURLY),
        Fragment::Literal if first.fragment.is_some() => {
            let contents = contents_of(&tokens[..tree_len(tokens)]);
            return one_tree_if(fragment_len(fragment, contents) == Some(contents.len()));
        }
        Fragment::Literal if first.kind == MINUS => {
            return Some(1 + fragment_len(fragment, &tokens[1..])?);
        }
        Fragment::Literal => return one_tree_if(first.is_literal()),
        Fragment::Expr | Fragment::Expr2021 if first.kind == LET_KW => return None,
        Fragment::Expr2021 if starts_2024_expression(first) => return None,
        Fragment::Expr | Fragment::Expr2021 => PrefixEntryPoint::Expr,
        Fragment::Item => PrefixEntryPoint::Item,
        Fragment::Meta => PrefixEntryPoint::MetaItem,
        Fragment::Pat => PrefixEntryPoint::PatTop,
        Fragment::PatParam => PrefixEntryPoint::Pat,
        Fragment::Path => PrefixEntryPoint::Path,
        Fragment::Stmt => PrefixEntryPoint::Stmt,
        Fragment::Ty => PrefixEntryPoint::Ty,
    };
    parsed_len(fragment, &entry_point, tokens)
}

/// Whether `expr` or `pat` would take other tokens here if the macro were of another edition. `len`
/// is what it takes in this one.
pub fn depends_on_edition(fragment: Fragment, tokens: &[Token], len: Option<usize>) -> bool {
    match fragment {
        Fragment::Expr | Fragment::Expr2021 => tokens.first().is_some_and(starts_2024_expression),
        Fragment::Pat | Fragment::PatParam => {
            let mut pattern_and_next = tokens.iter().take(len.unwrap_or(0) + 1);
            pattern_and_next.any(|token| token.kind == PIPE)
        }
        _ => false,
    }
}

/// Whether `expr` takes an expression that starts with this token only since edition 2024.
fn starts_2024_expression(token: &Token) -> bool {
    matches!(token.kind, UNDERSCORE | CONST_KW)
}

/// A visibility may be empty, so it always matches.
fn visibility_len(tokens: &[Token]) -> usize {
    match tokens {
        [first, ..] if first.fragment == Some(Fragment::Vis) && !first.closes() => tree_len(tokens),
        [first, rest @ ..] if first.kind == PUB_KW && starts_with_restriction(rest) => {
            1 + tree_len(rest)
        }
        [first, ..] if first.kind == PUB_KW => 1,
        _ => 0,
    }
}

/// Whether the tokens after a `pub` start with `(crate)` or its like, and not with a tuple type.
fn starts_with_restriction(tokens: &[Token]) -> bool {
    let [open, keyword, ..] = tokens else { return false };
    open.text == "(" && matches!(keyword.kind, CRATE_KW | IN_KW | SELF_KW | SUPER_KW)
}

/// Whether a fragment can start with a `forwarded` one.
fn may_start_with(fragment: Fragment, forwarded: Fragment) -> bool {
    use Fragment::*;
    match fragment {
        Expr | Expr2021 => forwarded.is_expression() || matches!(forwarded, Block | Path),
        Pat | PatParam => forwarded.is_expression() || matches!(forwarded, Pat | PatParam | Path),
        Literal => forwarded.is_expression(),
        Ty | Path => matches!(forwarded, Ty | Path),
        Meta => matches!(forwarded, Meta | Path | Ty),
        Block => forwarded == Block,
        Item => matches!(forwarded, Item | Stmt | Vis | Path),
        Vis => forwarded == Vis,
        Stmt | Tt => true,
        Ident | Lifetime => false,
    }
}

/// The length of a fragment that only the parser can measure.
fn parsed_len(
    fragment: Fragment,
    entry_point: &PrefixEntryPoint,
    tokens: &[Token],
) -> Option<usize> {
    // The parser first gets the tokens up to the likely end. Parsing all the rest for each element
    // would make a long list take quadratic time, and the parser would also take the `;` after an
    // item's body.
    let is_likely_end = |first: &Token| {
        matches!(first.kind, COMMA | SEMICOLON)
            || (fragment == Fragment::Item && first.kind == L_CURLY)
    };
    let len = match parse_prefix(entry_point, parser_window(tokens, is_likely_end)) {
        Some(len) => len,
        None => parse_prefix(entry_point, parser_window(tokens, |_| false))?,
    };
    if len == 0 { None } else { Some(len) }
}

/// The tokens up to a `=>` or the end of the enclosing group, or through the first token tree that
/// starts with a token that `is_last`.
fn parser_window(tokens: &[Token], is_last: impl Fn(&Token) -> bool) -> &[Token] {
    let mut len = 0;
    while let Some(first) = tokens.get(len)
        && !first.closes()
    {
        let end = len + tree_len(&tokens[len..]);
        // After an attribute's name, the parser would take the `=` of a `=>`.
        let is_arrow = first.kind == EQ && tokens[end - 1].kind == R_ANGLE;
        if is_arrow {
            break;
        }
        len = end;
        if is_last(first) {
            break;
        }
    }
    &tokens[..len]
}

/// A token for the parser.
#[derive(Debug)]
struct ParserToken {
    token: Token,
    /// How many of the original tokens are used up once the parser has taken this one.
    consumed: usize,
    /// How many groups are open after it.
    depth: i32,
}

/// The tokens to show the parser, with a stand-in for each forwarded fragment.
fn parser_tokens(tokens: &[Token]) -> Vec<ParserToken> {
    let mut shown = Vec::new();
    let mut consumed = 0;
    let mut depth = 0;
    while let Some(&token) = tokens.get(consumed) {
        if let Some(forwarded) = token.fragment {
            consumed += tree_len(&tokens[consumed..]);
            for &kind in stand_in(forwarded) {
                shown.push(ParserToken { token: token.beside(kind, "_"), consumed, depth });
            }
        } else {
            consumed += 1;
            depth += token.depth_change();
            shown.push(ParserToken { token, consumed, depth });
        }
    }
    shown
}

/// Something short that parses as the forwarded fragment does.
fn stand_in(forwarded: Fragment) -> &'static [SyntaxKind] {
    match forwarded {
        Fragment::Block => &[L_CURLY, R_CURLY],
        Fragment::Item | Fragment::Stmt => &[MOD_KW, IDENT, L_CURLY, R_CURLY],
        Fragment::Pat | Fragment::PatParam => &[UNDERSCORE],
        Fragment::Vis => &[PUB_KW, L_PAREN, CRATE_KW, R_PAREN],
        Fragment::Expr | Fragment::Expr2021 | Fragment::Literal => &[INT_NUMBER],
        _ => &[IDENT],
    }
}

/// How many of `tokens` the parser takes, unless they are not what it expects.
fn parse_prefix(entry_point: &PrefixEntryPoint, tokens: &[Token]) -> Option<usize> {
    let shown = parser_tokens(tokens);
    let (input, edition) = parser_input(shown.iter().map(|shown| &shown.token));

    let mut taken = 0;
    let mut consumed = 0;
    let mut depth = 0;
    for step in entry_point.parse(&input, edition).iter() {
        match step {
            Step::Token { n_input_tokens, .. } => {
                taken += usize::from(n_input_tokens);
                let last = shown.get(taken - 1)?;
                consumed = last.consumed;
                depth = last.depth;
            }
            // rustc has accepted this code, so an error inside a group is a shortcoming of our
            // parser and is ignored. One outside any group means that the fragment does not match.
            Step::Error { .. } if depth == 0 => return None,
            _ => {}
        }
    }
    if depth == 0 { Some(consumed) } else { None }
}
