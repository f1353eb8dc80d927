//! `macro_rules!` macros: their rules, and what a call of one expands to.

mod fragments;
mod grouping;
mod matcher;
#[cfg(test)]
mod tests;
mod transcribe;

use std::ops::Range;

use xtask_support::judges::Edition;

pub use self::grouping::show_needed_delimiters;
use crate::syntax::*;

#[derive(Debug)]
pub struct MacroRules(Vec<Rule>);

#[derive(Debug)]
struct Rule {
    pattern: Vec<Piece>,
    body: Vec<Piece>,
    /// Its place among the tokens of the definition, with the `;` after it.
    range: Range<usize>,
}

/// A part of a rule's pattern or body. Delimiters are tokens like any other.
#[derive(Debug)]
enum Piece {
    Token(Token),
    /// `$name`, which in a pattern also has a fragment.
    Variable {
        dollar: Token,
        name: Token,
        fragment: Option<Fragment>,
    },
    Repetition(Repetition),
}

/// `$(…)*`, where `at_least` and `at_most` count its turns.
#[derive(Debug)]
struct Repetition {
    pieces: Vec<Piece>,
    separator: Vec<Token>,
    at_least: usize,
    at_most: usize,
}

#[derive(Debug)]
pub struct Expanded {
    pub tokens: Vec<Token>,
    pub rule: usize,
    pub depends_on_edition: bool,
}

impl MacroRules {
    /// Reads the tokens of a definition, from one delimiter to the other.
    pub fn new(tokens: &[Token]) -> Self {
        let (mut rules, mut at) = (Vec::new(), 1);
        while at + 1 < tokens.len() {
            let start = at;
            let mut next_tree = || {
                let tree = &tokens[at..at + tree_len(&tokens[at..])];
                at += tree.len();
                contents_of(tree)
            };
            let (pattern, _arrow, body) = (next_tree(), next_tree(), next_tree());
            at += usize::from(tokens.get(at).is_some_and(|token| token.kind == SEMICOLON));
            rules.push(Rule {
                pattern: pieces(pattern, true),
                body: pieces(body, false),
                range: start..at,
            });
        }
        Self(rules)
    }

    /// Where each rule is among the tokens of the definition.
    pub fn ranges(&self) -> impl Iterator<Item = Range<usize>> {
        self.0.iter().map(|rule| rule.range.clone())
    }

    /// Applies the first rule that takes `arguments`. `mark` gives the body's tokens their marks.
    pub fn expand(
        &self,
        arguments: &[Token],
        mark: &mut dyn FnMut(Mark) -> Mark,
    ) -> Option<Expanded> {
        let mut matcher = matcher::Matcher::new(arguments);
        let mut rules = self.0.iter().enumerate();
        let (rule, bindings) =
            rules.find_map(|(at, rule)| Some((at, matcher.whole(&rule.pattern)?)))?;
        let mut tokens = transcribe::transcribe(&self.0[rule].body, &bindings, arguments, mark);
        show_needed_delimiters(&mut tokens);
        Some(Expanded { tokens, rule, depends_on_edition: matcher.depends_on_edition })
    }
}

fn pieces(mut tokens: &[Token], is_pattern: bool) -> Vec<Piece> {
    let mut list = Vec::new();
    loop {
        let (piece, rest) = match *tokens {
            [] => return list,
            [dollar, name, ..]
                if dollar.kind == DOLLAR && (name.is_word() || name.kind == UNDERSCORE) =>
            {
                let fragment = tokens.get(3).filter(|_| is_pattern).map(fragment);
                let len = if fragment.is_some() { 4 } else { 2 };
                (Piece::Variable { dollar, name, fragment }, &tokens[len..])
            }
            [dollar, open, ..] if dollar.kind == DOLLAR && open.kind == L_PAREN => {
                repetition(&tokens[1..], is_pattern)
            }
            [token, ..] => (Piece::Token(token), &tokens[1..]),
        };
        list.push(piece);
        tokens = rest;
    }
}

/// Reads what follows the `$` of a repetition, and returns the tokens after it too.
fn repetition(tokens: &[Token], is_pattern: bool) -> (Piece, &[Token]) {
    let (group, rest) = tokens.split_at(tree_len(tokens));
    let is_operator = |it: &Token| matches!(it.kind, STAR | PLUS | QUESTION) && !it.is_joint;
    let separator_len = if rest.first().is_none_or(is_operator) { 0 } else { tree_len(rest) };
    let (separator, rest) = rest.split_at(separator_len);
    let (at_least, at_most) = match rest.first().map(|operator| operator.kind) {
        Some(PLUS) => (1, usize::MAX),
        Some(QUESTION) => (0, 1),
        _ => (0, usize::MAX),
    };
    let pieces = pieces(contents_of(group), is_pattern);
    let repetition = Repetition { pieces, separator: separator.to_vec(), at_least, at_most };
    (Piece::Repetition(repetition), rest.get(1..).unwrap_or_default())
}

fn fragment(kind: &Token) -> Fragment {
    match kind.text {
        "block" => Fragment::Block,
        "expr" if kind.edition >= Edition::E2024 => Fragment::Expr,
        "expr" | "expr_2021" => Fragment::Expr2021,
        "ident" => Fragment::Ident,
        "item" => Fragment::Item,
        "lifetime" => Fragment::Lifetime,
        "literal" => Fragment::Literal,
        "meta" => Fragment::Meta,
        "pat" if kind.edition >= Edition::E2021 => Fragment::Pat,
        "pat" | "pat_param" => Fragment::PatParam,
        "path" => Fragment::Path,
        "stmt" => Fragment::Stmt,
        "ty" => Fragment::Ty,
        "vis" => Fragment::Vis,
        _ => Fragment::Tt,
    }
}
