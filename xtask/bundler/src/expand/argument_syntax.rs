//! Finds the code in macro arguments that are not just a list of expressions.

use crate::syntax::*;

/// A run of tokens. The parts of some arguments cover them in order, with nothing left out.
#[derive(Debug)]
pub enum Part<'a> {
    /// Tokens to parse.
    Code(&'a [Token], Position),
    /// Tokens to leave as they are.
    Raw(&'a [Token]),
}

/// Splits `tokens` into what precedes the first `separator`, that token, and what follows it. A
/// separator within delimiters or generic arguments does not count. If there is none, the last two
/// are empty.
fn split_once(tokens: &[Token], separator: SyntaxKind) -> [&[Token]; 3] {
    let mut position = 0;
    let mut angle_depth = 0;
    while let Some(token) = tokens.get(position) {
        if token.kind == separator && angle_depth == 0 {
            return [&tokens[..position], &tokens[position..=position], &tokens[position + 1..]];
        }
        // Anywhere else, a `<` is a comparison.
        let may_open_generics =
            angle_depth > 0 || position == 0 || tokens[position - 1].kind == COLON;
        if token.kind == L_ANGLE && may_open_generics {
            angle_depth += 1;
        } else if token.kind == R_ANGLE && angle_depth > 0 {
            angle_depth -= 1;
        }
        // The second half of a `>>` may close generic arguments too.
        let closes_inner_generics = token.kind == R_ANGLE && angle_depth > 0;
        position += if closes_inner_generics { 1 } else { tree_len(&tokens[position..]) };
    }
    [tokens, &[], &[]]
}

/// The arguments of `thread_local!` are items.
pub fn split_items(tokens: &[Token]) -> Vec<Part<'_>> {
    vec![Part::Code(tokens, Position::Items)]
}

/// Splits types that have commas between them.
pub fn split_types(mut tokens: &[Token]) -> Vec<Part<'_>> {
    let mut parts = Vec::new();
    while !tokens.is_empty() {
        let [element, comma, rest] = split_once(tokens, COMMA);
        parts.push(Part::Code(element, Position::Type));
        parts.push(Part::Raw(comma));
        tokens = rest;
    }
    parts
}

/// Splits the arguments of `matches!`, which have the form `value, pattern if guard`.
pub fn split_matches(tokens: &[Token]) -> Vec<Part<'_>> {
    let [value, comma, rest] = split_once(tokens, COMMA);
    let [arm, trailing_comma, excess] = split_once(rest, COMMA);
    let [pattern, if_keyword, guard] = split_once(arm, IF_KW);
    vec![
        Part::Code(value, Position::Expression),
        Part::Raw(comma),
        Part::Code(pattern, Position::Pattern),
        Part::Raw(if_keyword),
        Part::Code(guard, Position::Expression),
        Part::Raw(trailing_comma),
        Part::Raw(excess),
    ]
}

/// Splits the arguments of `asm!`.
pub fn split_assembly(mut tokens: &[Token]) -> Vec<Part<'_>> {
    let mut parts = Vec::new();
    while !tokens.is_empty() {
        let [operand, comma, rest] = split_once(tokens, COMMA);
        let code = code_of_operand(operand);
        parts.push(Part::Raw(&operand[..operand.len() - code.len()]));
        parts.extend(split_paths(code));
        parts.push(Part::Raw(comma));
        tokens = rest;
    }
    parts
}

/// The end of an argument of `asm!` that may hold code. For `name = inout(reg) a => b`, that is
/// `a => b`.
fn code_of_operand(operand: &[Token]) -> &[Token] {
    let unnamed = match operand {
        [_name, equals, rest @ ..] if equals.kind == EQ => rest,
        _ => operand,
    };
    let [keyword, rest @ ..] = unnamed else { return unnamed };

    let has_parentheses = rest.first().is_some_and(|next| next.text == "(");
    if keyword.is_word() && keyword.kind != CONST_KW && has_parentheses {
        &rest[tree_len(rest)..]
    } else if matches!(keyword.text, "const" | "label" | "sym") {
        rest
    } else {
        // This is a template, which may be a macro call.
        unnamed
    }
}

/// Picks out whatever looks like a path or a macro call, which is all that can be recognised in
/// arguments whose syntax is unknown.
pub fn split_paths(tokens: &[Token]) -> Vec<Part<'_>> {
    let scanner = PathScanner { tokens };
    let mut parts = Vec::new();
    let mut start = 0;
    while start < tokens.len() {
        if let Some(end) = scanner.end_of_path(start) {
            parts.push(Part::Code(&tokens[start..end], Position::Expression));
            start = end;
        } else {
            parts.push(Part::Raw(&tokens[start..=start]));
            start += 1;
        }
    }
    parts
}

#[derive(Debug)]
struct PathScanner<'a> {
    tokens: &'a [Token],
}

impl PathScanner<'_> {
    /// `::name` is three tokens, since each colon is one.
    const SEGMENT_LEN: usize = 3;

    /// If a path or a macro call starts at `start`, the position after it.
    fn end_of_path(&self, start: usize) -> Option<usize> {
        let follows_generics = start > 0 && self.kind(start - 1) == R_ANGLE;
        let mut end = if self.is_segment(start) && !follows_generics {
            start + Self::SEGMENT_LEN
        } else if self.is_name(start) && !self.is_member(start) {
            start + 1
        } else {
            return None;
        };
        while self.is_segment(end) {
            end += Self::SEGMENT_LEN;
        }

        let is_call = self.kind(end) == BANG && self.tokens.get(end + 1).is_some_and(Token::opens);
        if is_call {
            end += 1 + tree_len(&self.tokens[end + 1..]);
        }
        Some(end)
    }

    fn kind(&self, position: usize) -> SyntaxKind {
        self.tokens.get(position).map_or(EOF, |token| token.kind)
    }

    fn is_name(&self, position: usize) -> bool {
        matches!(self.kind(position), IDENT | CRATE_KW | SELF_KW | SUPER_KW | SELF_TYPE_KW)
    }

    fn is_double_colon(&self, position: usize) -> bool {
        self.kind(position) == COLON && self.tokens[position].is_joint
    }

    /// Whether `::name` starts here.
    fn is_segment(&self, position: usize) -> bool {
        self.is_double_colon(position) && self.is_name(position + 2)
    }

    /// Whether the name here belongs to what precedes it, as in `value.name` or `<T>::name`.
    fn is_member(&self, position: usize) -> bool {
        let follows_dot = position >= 1 && self.kind(position - 1) == DOT;
        let follows_colons = position >= 2 && self.is_double_colon(position - 2);
        let follows_range = position >= 2 && self.kind(position - 2) == DOT;
        (follows_dot || follows_colons) && !follows_range
    }
}

#[cfg(test)]
mod tests {
    use xtask_support::judges::Edition;

    use super::*;

    /// The text of each part that `split` takes for code.
    fn code(split: fn(&[Token]) -> Vec<Part<'_>>, text: &'static str) -> Vec<String> {
        let mut tokens = lex(text, Origin::default(), Edition::E2021);
        let _eof = tokens.pop();
        let mut texts = Vec::new();
        for part in split(&tokens) {
            if let Part::Code(tokens, _) = part {
                texts.push(tokens.iter().map(|token| token.text).collect());
            }
        }
        texts
    }

    #[test]
    fn a_comma_in_generic_arguments_does_not_end_the_value_of_matches() {
        let parts = code(split_matches, "f::<A, B<C>>(), Some(x) if x < 1,");
        assert_eq!(parts, ["f::<A,B<C>>()", "Some(x)", "x<1"]);
    }

    #[test]
    fn paths_and_calls_are_picked_out_but_members_are_not() {
        let parts = code(split_paths, "a::b => x.field, 0..n, ::c m!(1)");
        assert_eq!(parts, ["a::b", "x", "n", "::c", "m!(1)"]);
    }

    #[test]
    fn register_classes_and_options_of_assembly_are_not_code() {
        let arguments = r#""nop", x = inout(reg) a => b, sym f, options(nostack)"#;
        assert_eq!(code(split_assembly, arguments), ["a", "b", "f"]);
    }
}
