//! Turns text into the tokens that rustc would hand to a macro.

use std::ops::Range;

use ra_ap_parser::LexedStr;
use ra_ap_parser::SyntaxKind::{self, *};
use xtask_support::judges::Edition;

use super::intern::intern;
use super::origin::Origin;
use super::token::{Mark, Token, parser_edition};

/// The operators of more than one character.
const OPERATORS: &[&str] = &[
    "::", "->", "=>", "<-", "==", "!=", "<=", ">=", "&&", "||", "<<", ">>", "+=", "-=", "*=", "/=",
    "%=", "^=", "&=", "|=", "..", "...", "..=", "<<=", ">>=",
];

/// Lexes `text`, whose first byte is at `start`. The last token is an empty `EOF`.
pub fn lex(text: &'static str, start: Origin, edition: Edition) -> Vec<Token> {
    let lexed = LexedStr::new(parser_edition(edition), text);
    let mut lexer =
        Lexer { text, start, edition, tokens: Vec::new(), last_end: 0, open_groups: Vec::new() };
    for index in 0..lexed.len() {
        let range = lexed.text_range(index);
        match lexed.kind(index) {
            SHEBANG => lexer.last_end = range.end,
            COMMENT if lexer.is_in_macro_call() => lexer.comment_in_macro_call(range),
            COMMENT | WHITESPACE => {}
            kind => lexer.token(kind, range),
        }
    }
    lexer.push(EOF, text.len()..text.len());
    lexer.join_operators();
    lexer.tokens
}

/// Lexes text that the bundler itself writes, giving each token the origin and edition of `place`.
pub fn synthetic_tokens(text: &str, place: &Token) -> Vec<Token> {
    let mut tokens = lex(intern(text), Origin::default(), place.edition);
    let _eof = tokens.pop();
    for token in &mut tokens {
        token.origin = place.origin;
    }
    tokens
}

#[derive(Debug)]
struct Lexer {
    text: &'static str,
    start: Origin,
    edition: Edition,
    tokens: Vec<Token>,
    /// Where the last token ended.
    last_end: usize,
    /// The groups whose closing delimiter is still to come, innermost last.
    open_groups: Vec<Group>,
}

#[derive(Debug, PartialEq)]
enum Group {
    Code,
    /// The arguments of a macro call, or any group within them.
    MacroArguments,
}

impl Lexer {
    fn is_in_macro_call(&self) -> bool {
        self.open_groups.last() == Some(&Group::MacroArguments)
    }

    /// The kind of an earlier token. A `distance` of 1 is the last one.
    fn kind_behind(&self, distance: usize) -> Option<SyntaxKind> {
        let index = self.tokens.len().checked_sub(distance)?;
        Some(self.tokens[index].kind)
    }

    fn push(&mut self, kind: SyntaxKind, range: Range<usize>) -> &mut Token {
        let mut origin = self.start;
        origin.offset += range.start as u32;
        let gap = &self.text[self.last_end..range.start];
        self.last_end = range.end;
        if let Some(previous) = self.tokens.last_mut() {
            previous.is_spaced = !gap.is_empty();
        }

        let index = self.tokens.len();
        self.tokens.push(Token {
            kind,
            text: &self.text[range],
            gap,
            origin,
            edition: self.edition,
            mark: Mark::default(),
            is_joint: false,
            is_spaced: false,
            is_added: false,
            is_loose: false,
            fragment: None,
        });
        &mut self.tokens[index]
    }

    fn token(&mut self, kind: SyntaxKind, range: Range<usize>) {
        match (kind, self.kind_behind(1)) {
            (CRATE_KW, Some(DOLLAR)) => self.merge_dollar_crate(range),
            (FLOAT_NUMBER, Some(DOT)) if self.kind_behind(2) != Some(DOT) => {
                self.field_numbers(range);
            }
            (L_PAREN | L_BRACK | L_CURLY, _) => self.open_group(kind, range),
            (R_PAREN | R_BRACK | R_CURLY, _) => {
                self.push(kind, range);
                self.open_groups.pop();
            }
            _ => {
                self.push(kind, range);
            }
        }
    }

    /// Makes one token of the `$` that was pushed last and the `crate` at `range`.
    fn merge_dollar_crate(&mut self, range: Range<usize>) {
        if let Some(dollar) = self.tokens.last_mut() {
            dollar.kind = CRATE_KW;
            dollar.text = "$crate";
        }
        self.last_end = range.end;
    }

    /// In `pair.0.1`, what looks like a fraction is two field numbers.
    fn field_numbers(&mut self, range: Range<usize>) {
        let Some(digits) = self.text[range.clone()].find('.') else {
            self.push(FLOAT_NUMBER, range);
            return;
        };
        let point = range.start + digits;
        let has_second_number = point + 1 < range.end;
        self.push(INT_NUMBER, range.start..point).is_joint = true;
        self.push(DOT, point..point + 1).is_joint = has_second_number;
        if has_second_number {
            self.push(INT_NUMBER, point + 1..range.end);
        }
    }

    fn open_group(&mut self, kind: SyntaxKind, range: Range<usize>) {
        let starts_call = self.kind_behind(1) == Some(BANG) && self.kind_behind(2) == Some(IDENT);
        if starts_call || self.is_in_macro_call() {
            self.open_groups.push(Group::MacroArguments);
        } else {
            self.open_groups.push(Group::Code);
        }
        self.push(kind, range);
    }

    /// To a macro, a doc comment is an attribute that its rules may expect, or even read. So
    /// `/// text` becomes `#[doc = r" text"]`. Any other comment stays in the gap.
    fn comment_in_macro_call(&mut self, range: Range<usize>) {
        let Some(comment) = DocComment::parse(&self.text[range.clone()]) else { return };
        let pound = self.push(POUND, range);
        pound.text = "#";
        let pound = *pound;

        let rest = [
            (BANG, "!"),
            (L_BRACK, "["),
            (IDENT, "doc"),
            (EQ, "="),
            (STRING, intern(&raw_string(comment.content))),
            (R_BRACK, "]"),
        ];
        for (part, (kind, text)) in (1..).zip(rest) {
            if kind == BANG && !comment.is_inner {
                continue;
            }
            let mut token = pound.beside(kind, text);
            token.is_spaced = matches!(kind, IDENT | EQ);
            token.is_added = false;
            token.origin.part = part;
            self.tokens.push(token);
        }
    }

    /// Marks the tokens of each operator as joint, taking the longest operator first.
    fn join_operators(&mut self) {
        let mut first = 0;
        for last in 1..self.tokens.len() {
            if self.is_operator(&self.tokens[first], &self.tokens[last]) {
                self.tokens[last - 1].is_joint = true;
            } else {
                first = last;
            }
        }
    }

    /// Whether the text from `first` through `last` is one operator.
    fn is_operator(&self, first: &Token, last: &Token) -> bool {
        if !first.kind.is_punct() || !last.kind.is_punct() {
            return false;
        }
        let start = (first.origin.offset - self.start.offset) as usize;
        let end = (last.origin.offset - self.start.offset) as usize;
        self.text.get(start..=end).is_some_and(|text| OPERATORS.contains(&text))
    }
}

#[derive(Debug)]
struct DocComment<'a> {
    /// The text without the marks of the comment.
    content: &'a str,
    /// Whether it opens with `//!` or `/*!`.
    is_inner: bool,
}

impl<'a> DocComment<'a> {
    fn parse(comment: &'a str) -> Option<Self> {
        let is_plain = ["////", "/***", "/**/"].iter().any(|start| comment.starts_with(start));
        let is_inner = match comment.get(..3)? {
            "//!" | "/*!" => true,
            "///" | "/**" if !is_plain => false,
            _ => return None,
        };
        let closing_len = if comment.starts_with("/*") { "*/".len() } else { 0 };
        Some(Self { content: &comment[3..comment.len() - closing_len], is_inner })
    }
}

/// Spells `content` as rustc spells a doc comment: as a raw string, with as few `#` as it can.
fn raw_string(content: &str) -> String {
    let mut hash_count = 0;
    for after_quote in content.split('"').skip(1) {
        let hashes_after_quote = after_quote.len() - after_quote.trim_start_matches('#').len();
        hash_count = hash_count.max(hashes_after_quote + 1);
    }
    let hashes = "#".repeat(hash_count);
    format!("r{hashes}\"{content}\"{hashes}")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::syntax::token::tree_len;

    /// The text of each token tree.
    fn trees(text: &'static str) -> Vec<String> {
        let tokens = lex(text, Origin::default(), Edition::E2021);
        let mut rest = &tokens[..tokens.len() - 1];
        let mut trees = Vec::new();
        while !rest.is_empty() {
            let (tree, after) = rest.split_at(tree_len(rest));
            trees.push(tree.iter().map(|token| token.text).collect());
            rest = after;
        }
        trees
    }

    #[test]
    fn an_operator_is_one_tree_and_spaced_marks_are_not() {
        assert_eq!(
            trees("+= + = <<=- ..=&&& $crate::"),
            ["+=", "+", "=", "<<=", "-", "..=", "&&", "&", "$crate", "::"]
        );
    }

    #[test]
    fn a_doc_comment_is_a_token_only_in_a_macro_call() {
        assert_eq!(trees("/// a\nm!(/// b\n// c\n)"), ["m", "!", "(#[doc=r\" b\"])"]);
    }

    #[test]
    fn a_raw_string_has_one_hash_more_than_follow_any_quote() {
        assert_eq!(raw_string("a#"), r#"r"a#""#);
        assert_eq!(raw_string(r##"a"#b""##), r###"r##"a"#b""##"###);
    }
}
