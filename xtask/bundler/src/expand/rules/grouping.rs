//! Keeps a substituted fragment in one piece when its tokens are read as plain text.
//!
//! With `$e` as `1 + 1`, the body `$e * 2` has to read `(1 + 1) * 2`. Delimiters are shown only
//! where the code needs them, since they cost bytes and many places take none.

use crate::syntax::*;

/// Gives the delimiters of each fragment the text that they need, and adds any `;` or `::` that
/// the fragment lacks in its new place.
pub fn show_needed_delimiters(tokens: &mut Vec<Token>) {
    // From the back, so that a fragment has its final form before the one around it is judged.
    for open in (0..tokens.len()).rev() {
        let Some(fragment) = tokens[open].fragment else { continue };
        if !tokens[open].opens() {
            continue;
        }
        let close = open + tree_len(&tokens[open..]) - 1;
        let site = Site::new(fragment, tokens, open, close);
        let delimiters = site.delimiters();
        let lacks_semicolon = site.lacks_semicolon();
        let may_be_value_path = site.may_be_value_path();

        delimiters.show(tokens, open, close);
        if lacks_semicolon {
            tokens.insert(close, tokens[close].beside(SEMICOLON, ";"));
        } else if may_be_value_path {
            add_turbofish(tokens, open + 1);
        }
    }
}

#[derive(Clone, Copy, Debug)]
enum Delimiters {
    Invisible,
    Parentheses,
    Braces,
}

impl Delimiters {
    fn show(self, tokens: &mut [Token], open: usize, close: usize) {
        let spellings = match self {
            Self::Invisible => [(open, L_PAREN, ""), (close, R_PAREN, "")],
            Self::Parentheses => [(open, L_PAREN, "("), (close, R_PAREN, ")")],
            Self::Braces => [(open, L_CURLY, "{"), (close, R_CURLY, "}")],
        };
        for (position, kind, text) in spellings {
            tokens[position].kind = kind;
            tokens[position].text = text;
        }
    }
}

/// A fragment in its place in an expansion.
#[derive(Debug)]
struct Site<'a> {
    fragment: Fragment,
    /// The tokens before its opening delimiter.
    before: &'a [Token],
    /// The tokens between its delimiters.
    contents: &'a [Token],
    /// The tokens after its closing delimiter.
    after: &'a [Token],
    /// The kind of the last token before it, or `SEMICOLON` if there is none.
    previous_kind: SyntaxKind,
    /// The first token after it.
    next: Option<&'a Token>,
    /// The kind of `next`, or `SEMICOLON` if there is none.
    next_kind: SyntaxKind,
}

impl<'a> Site<'a> {
    fn new(fragment: Fragment, tokens: &'a [Token], open: usize, close: usize) -> Self {
        let before = &tokens[..open];
        let after = &tokens[close + 1..];
        let next = plain_tokens(after).next();
        Self {
            fragment,
            before,
            contents: &tokens[open + 1..close],
            after,
            previous_kind: last_kind(before),
            next,
            next_kind: next.map_or(SEMICOLON, |next| next.kind),
        }
    }

    /// The kind of each token tree of the fragment.
    fn outer_kinds(&self) -> impl Iterator<Item = SyntaxKind> {
        outer_kinds(self.contents)
    }

    /// Whether the fragment has this token outside any group.
    fn has(&self, wanted: SyntaxKind) -> bool {
        self.outer_kinds().any(|kind| kind == wanted)
    }

    fn delimiters(&self) -> Delimiters {
        if self.fragment.is_expression() && self.is_generic_argument() {
            // A const argument needs braces unless it is a literal or a single token tree.
            let mut unsigned = self.outer_kinds().skip_while(|&kind| kind == MINUS);
            let is_simple = unsigned.all(SyntaxKind::is_literal) || self.outer_kinds().count() == 1;
            return if is_simple { Delimiters::Invisible } else { Delimiters::Braces };
        }
        let needs_parentheses = match self.fragment {
            Fragment::Ty => self.type_needs_parentheses(),
            Fragment::Pat | Fragment::PatParam => self.pattern_needs_parentheses(),
            other => other.is_expression() && self.expression_needs_parentheses(),
        };
        if needs_parentheses { Delimiters::Parentheses } else { Delimiters::Invisible }
    }

    /// Whether the fragment is a statement that has no `;` and needs one here.
    fn lacks_semicolon(&self) -> bool {
        if self.fragment != Fragment::Stmt {
            return false;
        }
        let needs_semicolon = match self.next_kind {
            SEMICOLON | COMMA | R_PAREN | R_BRACK => false,
            // Any other statement at the end of a block may be its value.
            R_CURLY => self.outer_kinds().next() == Some(LET_KW),
            _ => true,
        };
        let last = plain_tokens(self.contents).next_back();
        needs_semicolon && last.is_some_and(|last| last.kind != SEMICOLON)
    }

    /// Whether the fragment may be the path of an expression, as in `$path(1)` or `$ty { field }`.
    fn may_be_value_path(&self) -> bool {
        match self.fragment {
            Fragment::Path => true,
            Fragment::Ty => {
                let precedes_body = matches!(self.previous_kind, THIN_ARROW | FOR_KW | IMPL_KW);
                self.next_kind == L_CURLY && !precedes_body
            }
            _ => false,
        }
    }

    /// Whether the fragment is one entry of a list in `<` and `>`, and not an operand of a
    /// comparison.
    fn is_generic_argument(&self) -> bool {
        let is_between_separators = matches!(self.previous_kind, L_ANGLE | COMMA)
            && matches!(self.next_kind, R_ANGLE | COMMA);
        if !is_between_separators {
            return false;
        }
        let Some(close) = find_enclosing_angle(self.after.iter(), R_ANGLE) else { return false };
        let is_comparison = self.after.get(close + 1).is_some_and(may_start_operand);
        !is_comparison && find_enclosing_angle(self.before.iter().rev(), L_ANGLE).is_some()
    }

    fn type_needs_parentheses(&self) -> bool {
        // `&dyn A + B` is not `&(dyn A + B)`.
        let is_pointee = matches!(self.previous_kind, AMP | MUT_KW | CONST_KW | LIFETIME_IDENT);
        // `x as $t < y` must not open a list of generic arguments.
        let is_cast_before_angle = self.previous_kind == AS_KW && self.next_kind == L_ANGLE;
        (is_pointee && self.has(PLUS)) || is_cast_before_angle
    }

    fn pattern_needs_parentheses(&self) -> bool {
        let stands_alone = matches!(self.previous_kind, L_CURLY | R_CURLY | COMMA | L_PAREN)
            && matches!(self.next_kind, EQ | COMMA | R_PAREN | IF_KW);
        if !stands_alone && self.has(PIPE) {
            return true;
        }
        // `&1..=2` is not `&(1..=2)`.
        let is_behind_reference = matches!(self.previous_kind, AMP | MUT_KW);
        is_behind_reference && self.has(DOT2) && self.outer_kinds().count() > 1
    }

    fn expression_needs_parentheses(&self) -> bool {
        let kinds: Vec<SyntaxKind> = self.outer_kinds().collect();
        match kinds[..] {
            // A negative number may be a pattern, where it takes no parentheses.
            [MINUS, number] if number.is_literal() => return self.precedes_postfix_operator(),
            // With `$f` as `a.b`, `$f(x)` calls a field and not a method.
            [.., DOT, _] if self.next_kind == L_PAREN => return true,
            [first, ..] if first != BANG && kinds.iter().copied().all(binds_tightly) => {
                return false;
            }
            _ => {}
        }

        let starts_statement = matches!(self.previous_kind, SEMICOLON | L_CURLY | R_CURLY);
        if starts_statement {
            // `{ $e next(); }` has two statements if `$e` ends in a block.
            let precedes_word = self.next.is_some_and(|next| next.is_word() && next.kind != AS_KW);
            if kinds.last() == Some(&L_CURLY) && precedes_word {
                return false;
            }
            // A statement that opens with a block would end after it.
            if goes_on_after_leading_block(&kinds) {
                return true;
            }
        }

        // An expression that stands alone between separators needs no parentheses. One after the
        // `=` of an `if let` is followed by `{`, so it does not count as alone.
        let follows_separator = starts_statement
            || matches!(self.previous_kind, L_PAREN | L_BRACK | COMMA | FAT_ARROW | EQ);
        let precedes_separator =
            matches!(self.next_kind, R_PAREN | R_BRACK | R_CURLY | COMMA | SEMICOLON);
        !(follows_separator && precedes_separator)
    }

    fn precedes_postfix_operator(&self) -> bool {
        let precedes_range = self.next.is_some_and(|next| next.kind == DOT && next.is_joint);
        matches!(self.next_kind, DOT | L_PAREN | L_BRACK | QUESTION) && !precedes_range
    }
}

/// The tokens other than the delimiters of fragments.
fn plain_tokens(tokens: &[Token]) -> impl DoubleEndedIterator<Item = &Token> {
    tokens.iter().filter(|token| token.fragment.is_none())
}

/// The kind of the last token, where the end of a longer operator does not pass for `=`, `<` or
/// `>`. `EQ2` stands for any operator that ends in `=`.
fn last_kind(tokens: &[Token]) -> SyntaxKind {
    let mut backwards = plain_tokens(tokens).rev();
    let Some(last) = backwards.next() else { return SEMICOLON };
    let Some(joined) = backwards.next().filter(|token| token.is_joint) else { return last.kind };
    match (joined.kind, last.kind) {
        (EQ, R_ANGLE) => FAT_ARROW,
        (MINUS, R_ANGLE) => THIN_ARROW,
        (_, EQ) => EQ2,
        (_, L_ANGLE) => SHL,
        _ => last.kind,
    }
}

/// The kind of the first token of each tree, looking through delimiters that have no text. `::`,
/// `..` and `!=` get kinds of their own, so that they do not pass for `:`, `.` and `!`.
fn outer_kinds(mut tokens: &[Token]) -> impl Iterator<Item = SyntaxKind> {
    std::iter::from_fn(move || {
        let start = tokens.iter().position(|token| !token.text.is_empty())?;
        let len = tree_len(&tokens[start..]);
        let kind = match (tokens[start].kind, len) {
            (COLON, 2) => COLON2,
            (DOT, 2 | 3) => DOT2,
            (BANG, 2) => NEQ,
            (kind, _) => kind,
        };
        tokens = &tokens[start + len..];
        Some(kind)
    })
}

/// The position among `tokens` of the angle bracket that ends a list, looking outwards from one
/// of its entries. `wanted` is `R_ANGLE` for tokens that run forwards, and `L_ANGLE` backwards.
fn find_enclosing_angle<'a>(
    tokens: impl Iterator<Item = &'a Token>,
    wanted: SyntaxKind,
) -> Option<usize> {
    let direction = if wanted == R_ANGLE { 1 } else { -1 };
    let mut group_depth = 0;
    let mut angle_depth = 0;
    for (position, token) in tokens.enumerate() {
        group_depth += direction * token.depth_change();
        if group_depth < 0 {
            // The group around the entry has ended.
            return None;
        }
        if group_depth > 0 {
            continue;
        }
        match token.kind {
            SEMICOLON => return None,
            kind if kind == wanted && angle_depth == 0 => return Some(position),
            kind if kind == wanted => angle_depth -= 1,
            L_ANGLE | R_ANGLE => angle_depth += 1,
            _ => {}
        }
    }
    None
}

fn may_start_operand(token: &Token) -> bool {
    matches!(token.kind, IDENT | SELF_KW | MINUS | STAR | BANG | AMP)
        || token.is_literal()
        || (token.fragment.is_some() && token.opens())
}

/// Whether an expression made only of such token trees binds more tightly than any operator, as
/// paths, calls, fields and indexing do.
fn binds_tightly(kind: SyntaxKind) -> bool {
    let is_name = matches!(kind, IDENT | UNDERSCORE | SELF_KW | SELF_TYPE_KW | SUPER_KW | CRATE_KW);
    let is_literal = kind.is_literal() || matches!(kind, TRUE_KW | FALSE_KW);
    let is_postfix = matches!(kind, COLON2 | DOT | BANG | QUESTION | L_PAREN | L_BRACK | AWAIT_KW);
    is_name || is_literal || is_postfix
}

/// Whether an expression opens like a block and has more after it, as `match x { … } + 1` does.
fn goes_on_after_leading_block(kinds: &[SyntaxKind]) -> bool {
    let opens_like_block =
        matches!(kinds.first(), Some(L_CURLY | IF_KW | MATCH_KW | UNSAFE_KW | LOOP_KW));
    opens_like_block && kinds.windows(2).any(|pair| pair[0] == L_CURLY && pair[1] != ELSE_KW)
}

/// Rewrites `Vec<u8>` as `Vec::<u8>`, which is valid in an expression as well as in a type. The
/// path runs from `position` to the end of its group.
fn add_turbofish(tokens: &mut Vec<Token>, mut position: usize) {
    let mut angle_depth = 0;
    while let Some(&token) = tokens.get(position)
        && !token.closes()
    {
        match token.kind {
            L_ANGLE => {
                if angle_depth == 0 && tokens[position - 1].kind == IDENT {
                    let colon = token.beside(COLON, ":");
                    tokens.splice(position..position, [Token { is_joint: true, ..colon }, colon]);
                    position += 2;
                }
                angle_depth += 1;
                position += 1;
            }
            R_ANGLE => {
                angle_depth -= 1;
                position += 1;
            }
            _ => position += tree_len(&tokens[position..]),
        }
    }
}
