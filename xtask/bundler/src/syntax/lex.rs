//! Turns text into the tokens that rustc would hand to a macro.

use ra_ap_parser::LexedStr;
use xtask_support::judges::Edition;

use super::*;

const OPERATORS: [&str; 25] = [
    "::", "->", "=>", "<-", "==", "!=", "<=", ">=", "&&", "||", "<<", ">>", "+=", "-=", "*=", "/=",
    "%=", "^=", "&=", "|=", "..", "...", "..=", "<<=", ">>=",
];

#[derive(Debug)]
struct Lexer {
    text: &'static str,
    start: Origin,
    edition: Edition,
    tokens: Vec<Token>,
    /// Where the last token ended.
    end: usize,
    /// For each open delimiter, whether it is within the arguments of a macro call.
    in_call: Vec<bool>,
}

/// The last token is an empty `EOF`.
pub fn lex(text: &'static str, start: Origin, edition: Edition) -> Vec<Token> {
    let lexed = LexedStr::new(parser_edition(edition), text);
    let mut lexer = Lexer { text, start, edition, tokens: Vec::new(), end: 0, in_call: Vec::new() };
    for index in 0..lexed.len() {
        let range = lexed.text_range(index);
        match lexed.kind(index) {
            SHEBANG => lexer.end = range.end,
            COMMENT if lexer.in_call.last() == Some(&true) => lexer.doc_comment(range),
            COMMENT | WHITESPACE => {}
            kind => lexer.token(kind, range),
        }
    }
    lexer.push(EOF, text.len()..text.len());
    join_operators(&mut lexer.tokens, text);
    lexer.tokens
}

impl Lexer {
    fn push(&mut self, kind: SyntaxKind, range: std::ops::Range<usize>) -> &mut Token {
        let mut origin = self.start;
        origin.offset += range.start as u32;
        let gap = &self.text[std::mem::replace(&mut self.end, range.end)..range.start];
        let index = self.tokens.len();
        self.tokens.last_mut().into_iter().for_each(|last| last.is_spaced = !gap.is_empty());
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

    fn token(&mut self, kind: SyntaxKind, range: std::ops::Range<usize>) {
        let back = |count| self.tokens.len().checked_sub(count).map(|at| self.tokens[at].kind);
        let point = self.text[range.clone()].find('.').map(|at| range.start + at);
        match (kind, back(1), point) {
            (CRATE_KW, Some(DOLLAR), _) => {
                let last = self.tokens.len() - 1;
                (self.tokens[last].kind, self.tokens[last].text) = (CRATE_KW, "$crate");
                self.end = range.end;
            }
            // In `pair.0.1`, what looks like a fraction is two field numbers.
            (FLOAT_NUMBER, Some(DOT), Some(point)) if back(2) != Some(DOT) => {
                let has_second = point + 1 < range.end;
                self.push(INT_NUMBER, range.start..point).is_joint = true;
                self.push(DOT, point..point + 1).is_joint = has_second;
                if has_second {
                    self.push(INT_NUMBER, point + 1..range.end);
                }
            }
            (L_PAREN | L_BRACK | L_CURLY, ..) => {
                let is_call = back(1) == Some(BANG) && back(2) == Some(IDENT);
                self.in_call.push(is_call || self.in_call.last() == Some(&true));
                self.push(kind, range);
            }
            _ => {
                if self.push(kind, range).closes() {
                    self.in_call.pop();
                }
            }
        }
    }

    /// To a macro, a doc comment is an attribute that its rules may expect, or even read.
    fn doc_comment(&mut self, range: std::ops::Range<usize>) {
        let comment = &self.text[range.clone()];
        let is_plain = ["////", "/***", "/**/"].iter().any(|start| comment.starts_with(start));
        let is_inner = match comment.get(..3) {
            Some("//!" | "/*!") => true,
            Some("///" | "/**") if !is_plain => false,
            _ => return,
        };
        let content = &comment[3..comment.len() - if comment.starts_with("/*") { 2 } else { 0 }];
        // rustc spells the text as a raw string, with as few `#` as it can.
        let runs =
            content.split('"').skip(1).map(|it| 1 + it.len() - it.trim_start_matches('#').len());
        let hashes = "#".repeat(runs.max().unwrap_or(0));
        let pound = self.push(POUND, range);
        pound.text = "#";
        let pound = *pound;
        let rest = [
            (BANG, "!"),
            (L_BRACK, "["),
            (IDENT, "doc"),
            (EQ, "="),
            (STRING, intern(&format!("r{hashes}\"{content}\"{hashes}"))),
            (R_BRACK, "]"),
        ];
        for ((kind, text), part) in rest.into_iter().zip(1..).skip(usize::from(!is_inner)) {
            let is_spaced = matches!(kind, IDENT | EQ);
            let mut token = Token { is_spaced, is_added: false, ..pound.beside(kind, text) };
            token.origin.part = part;
            self.tokens.push(token);
        }
    }
}

/// Marks the tokens of each operator as joint, taking the longest operator first.
fn join_operators(tokens: &mut [Token], text: &str) {
    let Some(base) = tokens.last().map(|eof| eof.origin.offset as usize - text.len()) else {
        return;
    };
    let mut first = 0;
    for next in 1..tokens.len() {
        let offset = |index: usize| tokens[index].origin.offset as usize - base;
        let is_operator = tokens[next].kind.is_punct()
            && tokens[first].kind.is_punct()
            && text.get(offset(first)..=offset(next)).is_some_and(|it| OPERATORS.contains(&it));
        if is_operator {
            tokens[next - 1].is_joint = true;
        } else {
            first = next;
        }
    }
}

/// Lexes text that the bundler itself writes, giving each token the origin and edition of `place`.
pub fn own_tokens(text: &str, place: &Token) -> Vec<Token> {
    let mut tokens = lex(intern(text), Origin::default(), place.edition);
    tokens.pop();
    tokens.into_iter().map(|token| Token { origin: place.origin, ..token }).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn trees(text: &'static str) -> Vec<String> {
        let tokens = lex(text, Origin::default(), Edition::E2021);
        let (mut rest, mut trees) = (&tokens[..tokens.len() - 1], Vec::new());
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
}
