//! The rules of a `macro_rules!` macro, and how they are read from its tokens.

use std::ops::Range;

use xtask_support::judges::Edition;

use crate::syntax::*;

/// `(pattern) => { body };`
#[derive(Debug)]
pub struct Rule {
    pub pattern: Vec<Element>,
    pub body: Vec<Element>,
    /// Its place among the tokens of the definition, with the `;` after it.
    pub range: Range<usize>,
}

/// A part of a rule's pattern or body. Delimiters are tokens like any other.
#[derive(Debug)]
pub enum Element {
    Token(Token),
    /// `$name`, which in a pattern also has a fragment.
    Variable {
        dollar: Token,
        name: Token,
        fragment: Option<Fragment>,
    },
    Repetition(Repetition),
}

/// `$(elements) separator *`, or the same with `+` or `?`.
#[derive(Debug)]
pub struct Repetition {
    pub elements: Vec<Element>,
    pub separator: Vec<Token>,
    pub min_count: usize,
    pub max_count: usize,
}

impl Repetition {
    /// Calls `visit` with the name of each variable in the repetition, at any depth.
    pub fn for_each_variable(&self, visit: &mut impl FnMut(&'static str)) {
        for element in &self.elements {
            match element {
                Element::Token(_) => {}
                Element::Variable { name, .. } => visit(name.name()),
                Element::Repetition(inner) => inner.for_each_variable(visit),
            }
        }
    }
}

/// Which side of a rule's `=>` some tokens are on.
#[derive(Clone, Copy, Debug)]
enum Side {
    Pattern,
    Body,
}

/// Reads the tokens of a definition, from one delimiter to the other.
pub fn parse_rules(tokens: &[Token]) -> Vec<Rule> {
    let mut rules = Vec::new();
    let mut rest = tokens.get(1..).unwrap_or_default();
    // The last token is the closing delimiter.
    while rest.len() > 1 {
        let start = tokens.len() - rest.len();
        let pattern = take_tree(&mut rest);
        let _arrow = take_tree(&mut rest);
        let body = take_tree(&mut rest);
        if rest.first().is_some_and(|next| next.kind == SEMICOLON) {
            rest = &rest[1..];
        }
        rules.push(Rule {
            pattern: parse_elements(contents_of(pattern), Side::Pattern),
            body: parse_elements(contents_of(body), Side::Body),
            range: start..tokens.len() - rest.len(),
        });
    }
    rules
}

/// Takes the first token tree off the front of `tokens`.
fn take_tree<'a>(tokens: &mut &'a [Token]) -> &'a [Token] {
    let (tree, rest) = tokens.split_at(tree_len(tokens));
    *tokens = rest;
    tree
}

fn parse_elements(mut tokens: &[Token], side: Side) -> Vec<Element> {
    let mut elements = Vec::new();
    while let Some((&first, rest)) = tokens.split_first() {
        tokens = rest;
        let element = match tokens.first() {
            Some(&name) if first.kind == DOLLAR && (name.is_word() || name.kind == UNDERSCORE) => {
                tokens = &tokens[1..];
                let fragment = match side {
                    Side::Pattern => take_fragment_specifier(&mut tokens),
                    Side::Body => None,
                };
                Element::Variable { dollar: first, name, fragment }
            }
            Some(open) if first.kind == DOLLAR && open.kind == L_PAREN => {
                Element::Repetition(take_repetition(&mut tokens, side))
            }
            _ => Element::Token(first),
        };
        elements.push(element);
    }
    elements
}

/// Takes what follows the `$` of a repetition off the front of `tokens`.
fn take_repetition(tokens: &mut &[Token], side: Side) -> Repetition {
    let elements = parse_elements(contents_of(take_tree(tokens)), side);

    let has_separator = tokens.first().is_some_and(|next| !is_repetition_operator(next));
    let separator = if has_separator { take_tree(tokens).to_vec() } else { Vec::new() };

    let operator = tokens.split_off_first();
    let (min_count, max_count) = match operator.map(|operator| operator.kind) {
        Some(PLUS) => (1, usize::MAX),
        Some(QUESTION) => (0, 1),
        _ => (0, usize::MAX),
    };
    Repetition { elements, separator, min_count, max_count }
}

/// A joint token is the start of a separator such as `+=`.
fn is_repetition_operator(token: &Token) -> bool {
    matches!(token.kind, STAR | PLUS | QUESTION) && !token.is_joint
}

/// Takes the `:expr` of `$name:expr` off the front of `tokens`.
fn take_fragment_specifier(tokens: &mut &[Token]) -> Option<Fragment> {
    let [_colon, specifier, rest @ ..] = *tokens else { return None };
    *tokens = rest;
    Some(match specifier.text {
        "block" => Fragment::Block,
        "expr" if specifier.edition >= Edition::E2024 => Fragment::Expr,
        "expr" | "expr_2021" => Fragment::Expr2021,
        "ident" => Fragment::Ident,
        "item" => Fragment::Item,
        "lifetime" => Fragment::Lifetime,
        "literal" => Fragment::Literal,
        "meta" => Fragment::Meta,
        "pat" if specifier.edition >= Edition::E2021 => Fragment::Pat,
        "pat" | "pat_param" => Fragment::PatParam,
        "path" => Fragment::Path,
        "stmt" => Fragment::Stmt,
        "ty" => Fragment::Ty,
        "vis" => Fragment::Vis,
        _ => Fragment::Tt,
    })
}
