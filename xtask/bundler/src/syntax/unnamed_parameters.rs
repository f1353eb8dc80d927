//! Edition 2015 lets a trait's method leave out the names of its parameters, as in `fn f(u8);`.
//! Neither the parser nor a later edition takes that, so we add names.

use ra_ap_parser::SyntaxKind::*;
use xtask_support::judges::Edition;

use super::token::{Token, tree_len};

/// Inserts `_:` before each parameter that has no name.
pub fn name_parameters(tokens: &mut Vec<Token>) {
    let mut starts = Vec::new();
    for (function, pair) in tokens.windows(2).enumerate() {
        let is_2015_fn = pair[0].kind == FN_KW && pair[0].edition == Edition::E2015;
        if is_2015_fn && pair[1].kind == IDENT {
            starts.extend(unnamed_parameters(tokens, function));
        }
    }

    // Inserting from the back keeps the earlier positions valid.
    starts.sort_unstable();
    for start in starts.into_iter().rev() {
        let first = tokens[start];
        tokens.splice(start..start, [first.beside(UNDERSCORE, "_"), first.beside(COLON, ":")]);
    }
}

#[derive(Debug)]
struct Parameter {
    start: usize,
    is_named: bool,
}

/// Where each parameter without a name starts, in the function whose `fn` is at `function`.
fn unnamed_parameters(tokens: &[Token], function: usize) -> Vec<usize> {
    let mut starts = Vec::new();
    let mut angle_depth = 0;
    // This is `None` until the list of parameters opens.
    let mut current: Option<Parameter> = None;
    let mut position = function;
    while let Some(token) = tokens.get(position) {
        let mut step = tree_len(&tokens[position..]);
        match (token.kind, &mut current) {
            (L_ANGLE, _) => {
                angle_depth += 1;
                step = 1;
            }
            (R_ANGLE, _) => {
                angle_depth -= 1;
                step = 1;
            }
            _ if angle_depth > 0 => {}
            (L_PAREN, None) => {
                current = Some(Parameter { start: position + 1, is_named: false });
                step = 1;
            }
            // A single colon follows a name, while `::` is part of a type.
            (COLON, Some(parameter)) if step == 1 => parameter.is_named = true,
            // `self`, a macro's variable and the `...` of a C function must stay as they are.
            (SELF_KW | DOLLAR | DOT, Some(parameter)) => parameter.is_named = true,
            (COMMA | R_PAREN, Some(parameter)) => {
                let is_empty = parameter.start >= position;
                if !parameter.is_named && !is_empty {
                    starts.push(parameter.start);
                }
                if token.kind == R_PAREN {
                    break;
                }
                current = Some(Parameter { start: position + 1, is_named: false });
            }
            (SEMICOLON | L_CURLY | R_CURLY, _) => break,
            _ => {}
        }
        position += step;
    }
    starts
}
