//! Builds nodes from tokens with rust-analyzer's parser.

use ra_ap_parser::{Input, Step, TopEntryPoint};
use xtask_support::judges::Edition;

use super::*;

/// What a list of tokens is to be read as.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Position {
    Items,
    Statements,
    Expression,
    Pattern,
    Type,
}

#[derive(Debug)]
pub struct Parsed {
    pub nodes: Vec<NodeId>,
    /// The tokens had no syntax error.
    pub is_valid: bool,
}

pub fn parser_edition(edition: Edition) -> ra_ap_parser::Edition {
    match edition {
        Edition::E2015 => ra_ap_parser::Edition::Edition2015,
        Edition::E2018 => ra_ap_parser::Edition::Edition2018,
        Edition::E2021 => ra_ap_parser::Edition::Edition2021,
        Edition::E2024 => ra_ap_parser::Edition::Edition2024,
    }
}

/// The parser's view of some tokens, and the edition to read them in.
pub fn parser_input<'a>(tokens: impl Iterator<Item = &'a Token>) -> (Input, ra_ap_parser::Edition) {
    let (mut input, mut oldest) = (Input::with_capacity(64), Edition::E2024);
    let mut tokens = tokens.peekable();
    while let Some(token) = tokens.next() {
        oldest = oldest.min(token.edition);
        if token.kind == IDENT {
            let keyword =
                SyntaxKind::from_contextual_keyword(token.text, parser_edition(token.edition));
            // The parser would take the macro `safe!` for a keyword, and has a syntax of its own
            // that opens with `builtin`.
            let is_path = tokens.peek().is_some_and(|next| matches!(next.kind, BANG | COLON));
            let is_keyword = |&it: &SyntaxKind| {
                it != BUILTIN_KW && (!is_path || matches!(it, MACRO_RULES_KW | DYN_KW))
            };
            input.push_ident(keyword.filter(is_keyword).unwrap_or(IDENT));
        } else {
            input.push(token.kind);
            if token.is_joint {
                input.was_joint();
            }
        }
    }
    (input, parser_edition(oldest))
}

impl Tree {
    /// Adds the nodes that `tokens` make, with no parent yet, and says whether they were free of
    /// errors. Every token is in the result either way.
    pub fn parse(&mut self, tokens: &[Token], position: Position) -> Parsed {
        let tokens: Vec<Token> = tokens.iter().copied().map(as_lexed).collect();
        let tokens = &with_named_parameters(&tokens);
        let entry = match position {
            Position::Items => TopEntryPoint::MacroItems,
            Position::Statements => TopEntryPoint::MacroStmts,
            Position::Expression => TopEntryPoint::Expr,
            Position::Pattern => TopEntryPoint::Pattern,
            Position::Type => TopEntryPoint::Type,
        };
        let has_text = |token: &&Token| !token.text.is_empty();
        if !tokens.iter().any(|token| has_text(&token)) {
            return Parsed {
                nodes: Vec::new(),
                is_valid: matches!(position, Position::Items | Position::Statements),
            };
        }
        let (input, edition) = parser_input(tokens.iter().filter(has_text));

        // Finished nodes wait on a stack until the node around them ends.
        let (mut finished, mut open) = (Vec::new(), Vec::<(SyntaxKind, usize)>::new());
        let (mut rest, mut is_valid) = (tokens.iter(), true);
        for step in entry.parse(&input, edition).iter() {
            let raw_start =
                open.last().filter(|&&(kind, _)| kind == TOKEN_TREE).map(|&(_, start)| start);
            match step {
                // Token trees within a token tree become one flat list.
                Step::Enter { kind } => open.push((kind, raw_start.unwrap_or(finished.len()))),
                Step::Exit => {
                    let Some((kind, start)) = open.pop() else { continue };
                    let is_nested = open.last().is_some_and(|&(kind, _)| kind == TOKEN_TREE);
                    if !is_nested && !matches!(kind, MACRO_ITEMS | MACRO_STMTS) {
                        let node = self.add(kind, &finished[start..]);
                        finished.truncate(start);
                        finished.push(node);
                    }
                }
                Step::Token { kind, n_input_tokens } => {
                    for _ in 0..n_input_tokens {
                        for token in rest.by_ref() {
                            if has_text(&token) {
                                let is_keyword = token.kind == IDENT && raw_start.is_none();
                                let kind = if is_keyword { kind } else { token.kind };
                                finished.push(self.add_leaf(Token { kind, ..*token }));
                                break;
                            }
                            // An invisible delimiter is kept only within a token tree, where a
                            // later macro may need it to match a fragment as one piece.
                            if raw_start.is_some_and(|start| finished.len() > start) {
                                finished.push(self.add_leaf(*token));
                            }
                        }
                    }
                }
                Step::Error { .. } | Step::FloatSplit { .. } => is_valid = false,
            }
        }
        let is_whole = !finished.iter().any(|&node| self.node(node).kind() == ERROR);
        Parsed { nodes: finished, is_valid: is_valid && is_whole }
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

/// Edition 2015 lets a trait's method leave out the names of its parameters, which neither the
/// parser nor a later edition takes.
fn with_named_parameters(tokens: &[Token]) -> Vec<Token> {
    let mut unnamed = Vec::new();
    for (at, pair) in tokens.windows(2).enumerate() {
        if pair[0].kind == FN_KW && pair[0].edition == Edition::E2015 && pair[1].kind == IDENT {
            unnamed.extend(unnamed_parameters(&tokens[at..]).into_iter().map(|start| at + start));
        }
    }
    let mut named = tokens.to_vec();
    unnamed.sort_unstable();
    for at in unnamed.into_iter().rev() {
        named.splice(at..at, [tokens[at].beside(UNDERSCORE, "_"), tokens[at].beside(COLON, ":")]);
    }
    named
}

/// Where each parameter without a name starts, in the function that `tokens` open with.
fn unnamed_parameters(tokens: &[Token]) -> Vec<usize> {
    let (mut unnamed, mut angles, mut at) = (Vec::new(), 0, 0);
    // Once the list has opened, the start of the current parameter and whether it has a name.
    let mut parameter: Option<(usize, bool)> = None;
    while let Some(token) = tokens.get(at) {
        let mut len = tree_len(&tokens[at..]);
        match (token.kind, &mut parameter) {
            (L_ANGLE, _) => (angles, len) = (angles + 1, 1),
            (R_ANGLE, _) => (angles, len) = (angles - 1, 1),
            _ if angles > 0 => {}
            (L_PAREN, None) => (parameter, len) = (Some((at + 1, false)), 1),
            (COLON | SELF_KW | DOLLAR | DOT, Some((_, is_named))) => {
                *is_named |= token.kind != COLON || len == 1;
            }
            (COMMA | R_PAREN, Some((start, is_named))) => {
                unnamed.extend((!*is_named && *start < at).then_some(*start));
                if token.kind == R_PAREN {
                    break;
                }
                parameter = Some((at + 1, false));
            }
            (SEMICOLON | L_CURLY | R_CURLY, _) => break,
            _ => {}
        }
        at += len;
    }
    unnamed
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(text: &'static str, edition: Edition) -> (String, bool) {
        let (mut tree, tokens) = (Tree::default(), lex(text, Origin::default(), edition));
        let Parsed { nodes, is_valid } = tree.parse(&tokens[..tokens.len() - 1], Position::Items);
        (nodes.into_iter().map(|node| tree.node(node).text()).collect(), is_valid)
    }

    #[test]
    fn no_token_is_lost_to_an_error() {
        assert_eq!(parse("fn f() { t.0.1 }", Edition::E2021), ("fnf(){t.0.1}".into(), true));
        assert_eq!(parse("fn ? struct", Edition::E2021), ("fn?struct".into(), false));
    }

    #[test]
    fn a_2015_parameter_gets_a_name() {
        let (text, is_valid) =
            parse("trait T { fn f<A>(&self, a::B<A, u8>, c: u8); }", Edition::E2015);
        assert_eq!((&*text, is_valid), ("traitT{fnf<A>(&self,_:a::B<A,u8>,c:u8);}", true));
    }
}
