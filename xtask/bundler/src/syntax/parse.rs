//! Builds nodes from tokens with rust-analyzer's parser.

use ra_ap_parser::SyntaxKind::{self, *};
use ra_ap_parser::{Input, Step, TopEntryPoint};
use xtask_support::judges::Edition;

use super::token::{Token, parser_edition};
use super::tree::{NodeId, Tree};
use super::unnamed_parameters::name_parameters;

/// What a list of tokens is to be read as.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Position {
    Items,
    Statements,
    Expression,
    Pattern,
    Type,
}

impl Position {
    /// Whether it holds any number of things, among which may be items.
    pub fn is_list(self) -> bool {
        matches!(self, Self::Items | Self::Statements)
    }

    fn entry_point(self) -> TopEntryPoint {
        match self {
            Self::Items => TopEntryPoint::MacroItems,
            Self::Statements => TopEntryPoint::MacroStmts,
            Self::Expression => TopEntryPoint::Expr,
            Self::Pattern => TopEntryPoint::Pattern,
            Self::Type => TopEntryPoint::Type,
        }
    }
}

#[derive(Debug)]
pub struct Parsed {
    pub nodes: Vec<NodeId>,
    /// Whether the tokens had no syntax error.
    pub is_valid: bool,
}

impl Tree {
    /// Adds the nodes that `tokens` make, with no parent yet, and says whether they were free of
    /// errors. Every token is in the result either way.
    pub fn parse(&mut self, tokens: &[Token], position: Position) -> Parsed {
        let mut tokens: Vec<Token> = tokens.iter().copied().map(as_lexed).collect();
        name_parameters(&mut tokens);
        if !tokens.iter().any(is_visible) {
            return Parsed { nodes: Vec::new(), is_valid: position.is_list() };
        }

        let (input, edition) = parser_input(tokens.iter().filter(|token| is_visible(token)));
        let output = position.entry_point().parse(&input, edition);

        let mut builder =
            Builder { tree: self, tokens: tokens.iter(), open: Vec::new(), finished: Vec::new() };
        let mut has_error = false;
        for step in output.iter() {
            match step {
                Step::Enter { kind } => builder.enter(kind),
                Step::Exit => builder.exit(),
                Step::Token { kind, n_input_tokens } => {
                    for _ in 0..n_input_tokens {
                        builder.take_token(kind);
                    }
                }
                Step::Error { .. } | Step::FloatSplit { .. } => has_error = true,
            }
        }

        let nodes = builder.finished;
        let has_leftovers = nodes.iter().any(|&node| self.node(node).kind() == ERROR);
        Parsed { nodes, is_valid: !has_error && !has_leftovers }
    }
}

/// Turns the parser's steps into nodes.
#[derive(Debug)]
struct Builder<'a> {
    tree: &'a mut Tree,
    /// The tokens that are in no node yet, with the invisible ones that the parser has not seen.
    tokens: std::slice::Iter<'a, Token>,
    /// The nodes that have been entered and not left, innermost last.
    open: Vec<OpenNode>,
    /// Finished nodes wait on this stack until the node around them ends.
    finished: Vec<NodeId>,
}

#[derive(Debug)]
struct OpenNode {
    kind: SyntaxKind,
    /// Where its children start in `Builder::finished`.
    first_child: usize,
}

impl Builder<'_> {
    /// If the innermost open node is a token tree, where its leaves start in `finished`.
    fn token_tree_start(&self) -> Option<usize> {
        match self.open.last() {
            Some(OpenNode { kind: TOKEN_TREE, first_child }) => Some(*first_child),
            _ => None,
        }
    }

    fn enter(&mut self, kind: SyntaxKind) {
        // Token trees within a token tree become one flat list.
        let first_child = self.token_tree_start().unwrap_or(self.finished.len());
        self.open.push(OpenNode { kind, first_child });
    }

    fn exit(&mut self) {
        let Some(OpenNode { kind, first_child }) = self.open.pop() else { return };
        let is_in_token_tree = self.token_tree_start().is_some();
        let is_top_list = matches!(kind, MACRO_ITEMS | MACRO_STMTS);
        if is_in_token_tree || is_top_list {
            return;
        }
        let node = self.tree.add(kind, &self.finished[first_child..]);
        self.finished.truncate(first_child);
        self.finished.push(node);
    }

    /// Makes a leaf of the next visible token, which the parser has taken for a `parsed_kind`.
    fn take_token(&mut self, parsed_kind: SyntaxKind) {
        let token_tree_start = self.token_tree_start();
        for &token in self.tokens.by_ref() {
            if is_visible(&token) {
                // Only the parser knows where a word such as `union` is a keyword.
                let may_be_keyword = token.kind == IDENT && token_tree_start.is_none();
                let kind = if may_be_keyword { parsed_kind } else { token.kind };
                self.finished.push(self.tree.add_leaf(Token { kind, ..token }));
                return;
            }
            // An invisible delimiter is kept only within a token tree, where a later macro may
            // need it to match a fragment as one piece.
            if token_tree_start.is_some_and(|start| self.finished.len() > start) {
                self.finished.push(self.tree.add_leaf(token));
            }
        }
    }
}

/// The delimiters of a macro's fragment mostly have no text, and the parser is not shown those.
fn is_visible(token: &Token) -> bool {
    !token.text.is_empty()
}

/// The parser's view of some tokens, and the edition to read them in, which is their oldest.
pub fn parser_input<'a>(tokens: impl Iterator<Item = &'a Token>) -> (Input, ra_ap_parser::Edition) {
    let mut input = Input::with_capacity(64);
    let mut oldest = Edition::E2024;
    let mut tokens = tokens.peekable();
    while let Some(token) = tokens.next() {
        oldest = oldest.min(token.edition);
        if token.kind == IDENT {
            input.push_ident(contextual_kind(token, tokens.peek().copied()));
        } else {
            input.push(token.kind);
            if token.is_joint {
                input.was_joint();
            }
        }
    }
    (input, parser_edition(oldest))
}

/// The keyword that the parser may take an identifier for, or `IDENT` if there is none.
fn contextual_kind(identifier: &Token, next: Option<&Token>) -> SyntaxKind {
    let edition = parser_edition(identifier.edition);
    let is_path = next.is_some_and(|next| matches!(next.kind, BANG | COLON));
    match SyntaxKind::from_contextual_keyword(identifier.text, edition) {
        // The parser has a syntax of its own that opens with `builtin`.
        None | Some(BUILTIN_KW) => IDENT,
        Some(keyword @ (MACRO_RULES_KW | DYN_KW)) => keyword,
        // The parser would take the macro `safe!` for a keyword.
        Some(_) if is_path => IDENT,
        Some(keyword) => keyword,
    }
}

/// Undoes what an earlier parse has made of a word such as `macro_rules` or `union`, which is a
/// keyword only in some places. The parser has to be given it as a name.
fn as_lexed(token: Token) -> Token {
    if token.kind.is_contextual_keyword(parser_edition(token.edition)) {
        Token { kind: IDENT, ..token }
    } else {
        token
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::syntax::lex::lex;
    use crate::syntax::origin::Origin;

    /// The text of the parsed items, and whether they are valid.
    fn parse(text: &'static str, edition: Edition) -> (String, bool) {
        let mut tree = Tree::default();
        let tokens = lex(text, Origin::default(), edition);
        let parsed = tree.parse(&tokens[..tokens.len() - 1], Position::Items);
        let text = parsed.nodes.iter().map(|&node| tree.node(node).text()).collect();
        (text, parsed.is_valid)
    }

    #[test]
    fn no_token_is_lost_to_an_error() {
        assert_eq!(parse("fn f() { t.0.1 }", Edition::E2021), ("fnf(){t.0.1}".into(), true));
        assert_eq!(parse("fn ? struct", Edition::E2021), ("fn?struct".into(), false));
    }

    #[test]
    fn a_2015_parameter_gets_a_name() {
        let source = "trait T { fn f<A>(&self, a::B<A, u8>, c: u8); }";
        let (text, is_valid) = parse(source, Edition::E2015);
        assert_eq!(text, "traitT{fnf<A>(&self,_:a::B<A,u8>,c:u8);}");
        assert!(is_valid);
    }
}
