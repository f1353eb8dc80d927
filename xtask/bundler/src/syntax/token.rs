//! Tokens, and the flat lists of them that macros take and return.

use ra_ap_parser::SyntaxKind::{self, *};
use xtask_support::judges::Edition;

use super::origin::Origin;

/// The macro expansion that wrote a token. Local names with different marks are different names.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Mark(pub u32);

/// What a macro variable matches, as in `$name:expr`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fragment {
    Block,
    Expr,
    /// An expression that does not start with `_` or `const`, as before edition 2024.
    Expr2021,
    Ident,
    Item,
    Lifetime,
    Literal,
    Meta,
    Pat,
    /// A pattern without a `|` at its top, as before edition 2021.
    PatParam,
    Path,
    Stmt,
    Tt,
    Ty,
    Vis,
}

impl Fragment {
    pub fn is_expression(self) -> bool {
        matches!(self, Self::Expr | Self::Expr2021 | Self::Literal)
    }
}

/// A word, a literal or one character of punctuation. An operator such as `+=` is several tokens.
#[derive(Clone, Copy, Debug)]
pub struct Token {
    pub kind: SyntaxKind,
    pub text: &'static str,
    /// The spacing and comments before the token.
    pub gap: &'static str,
    pub origin: Origin,
    /// The edition of the file that the token is from, which a macro carries into its callers.
    pub edition: Edition,
    pub mark: Mark,
    /// Whether the token forms one operator with the next, as the `+` of `+=` does.
    pub is_joint: bool,
    /// Whether `stringify!` may print a space after the token.
    pub is_spaced: bool,
    /// Whether the token is in no source. We add such tokens so that the text parses as rustc's
    /// tokens do.
    pub is_added: bool,
    /// Whether a macro matched it as a single token, as `$t:tt` does. Replacing it by several
    /// tokens in the call could then stop the rule from matching.
    pub is_loose: bool,
    /// Set on the two delimiters that keep a substituted fragment in one piece. They have no text
    /// unless the code around them needs one.
    pub fragment: Option<Fragment>,
}

impl Token {
    /// A new token to add next to this one, with the same origin, edition and mark.
    pub fn beside(&self, kind: SyntaxKind, text: &'static str) -> Self {
        Self {
            kind,
            text,
            gap: "",
            is_joint: false,
            is_spaced: false,
            is_added: true,
            is_loose: false,
            fragment: None,
            ..*self
        }
    }

    /// The text without the `r#` of a raw identifier.
    pub fn name(&self) -> &'static str {
        self.text.strip_prefix("r#").unwrap_or(self.text)
    }

    /// Whether this is `(`, `[` or `{`.
    pub fn opens(&self) -> bool {
        matches!(self.kind, L_PAREN | L_BRACK | L_CURLY)
    }

    /// Whether this is `)`, `]` or `}`.
    pub fn closes(&self) -> bool {
        matches!(self.kind, R_PAREN | R_BRACK | R_CURLY)
    }

    /// 1 for an opening delimiter, -1 for a closing one, and 0 for any other token.
    pub fn depth_change(&self) -> i32 {
        i32::from(self.opens()) - i32::from(self.closes())
    }

    /// Whether this is an identifier or a keyword.
    pub fn is_word(&self) -> bool {
        self.kind == IDENT || self.kind.is_keyword(ra_ap_parser::Edition::LATEST)
    }

    /// Whether this is a name or a lifetime that `edition` has made a keyword, as 2024 did `gen`.
    pub fn is_new_keyword_in(&self, edition: Edition) -> bool {
        let word = self.text.trim_start_matches('\'');
        if !is_keyword(word, edition) {
            return false;
        }
        let is_older_identifier = self.kind == IDENT && self.edition < edition;
        is_older_identifier || !is_keyword(word, self.edition)
    }

    pub fn is_literal(&self) -> bool {
        self.kind.is_literal() || matches!(self.kind, TRUE_KW | FALSE_KW)
    }

    /// Whether `next` comes right after this token in the same file, with no macro between them.
    pub fn is_followed_by(&self, next: &Self) -> bool {
        let mut expected = self.origin;
        expected.offset += (self.text.len() + next.gap.len()) as u32;
        let is_same_comment = next.origin.part > 0 && next.origin.offset == self.origin.offset;
        (expected == next.origin || is_same_comment) && self.mark == next.mark
    }
}

fn is_keyword(word: &str, edition: Edition) -> bool {
    SyntaxKind::from_keyword(word, parser_edition(edition)).is_some()
}

/// The same edition as rust-analyzer's parser knows it.
pub(super) fn parser_edition(edition: Edition) -> ra_ap_parser::Edition {
    match edition {
        Edition::E2015 => ra_ap_parser::Edition::Edition2015,
        Edition::E2018 => ra_ap_parser::Edition::Edition2018,
        Edition::E2021 => ra_ap_parser::Edition::Edition2021,
        Edition::E2024 => ra_ap_parser::Edition::Edition2024,
    }
}

/// How many tokens the first token tree has: a group with its delimiters, an operator, or one token.
pub fn tree_len(tokens: &[Token]) -> usize {
    let mut depth = 0;
    for (index, token) in tokens.iter().enumerate() {
        depth += token.depth_change();
        if depth <= 0 && !token.is_joint {
            return index + 1;
        }
    }
    tokens.len()
}

/// A group without its two delimiters.
pub fn contents_of<T>(group: &[T]) -> &[T] {
    match group {
        [_open, contents @ .., _close] => contents,
        _ => &[],
    }
}

/// The non-empty parts between the commas that are in no group: `a, f(b, c),` has `a` and `f(b, c)`.
pub fn split_at_commas<T>(list: &[T], token_of: impl Fn(&T) -> Token) -> Vec<&[T]> {
    let mut depth = 0;
    let parts = list.split(|element| {
        let token = token_of(element);
        depth += token.depth_change();
        depth == 0 && token.kind == COMMA
    });
    parts.filter(|part| !part.is_empty()).collect()
}
