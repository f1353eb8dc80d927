//! Writes tokens as the text of a request to a procedural macro, and reads its answer as tokens.

use xtask_support::judges::Edition;

use super::super::rules::show_needed_delimiters;
use crate::procedural::{Hygiene, INVISIBLE, Piece};
use crate::syntax::*;

#[derive(Debug)]
pub struct Request {
    pub text: String,
    /// Each token with its offset in the text.
    tokens: Vec<(usize, Token)>,
}

/// The origin, edition and hygiene to give the tokens that a macro creates rather than copies.
#[derive(Debug)]
pub struct Maker<'a> {
    /// The first token of the macro's name where it is used.
    pub call: Token,
    /// The edition of the macro's crate.
    pub edition: Edition,
    /// The mark of the variables that only the macro can name.
    pub mixed: Mark,
    /// How many tokens all macros have made so far, which gives each an origin of its own.
    pub made: &'a mut u32,
}

/// The text of a token in a request. `$crate` is sent as `crate`, since rustc knows it by its
/// hygiene and would not recognise it from its text.
fn spelling(token: &Token) -> &'static str {
    if token.kind == CRATE_KW { "crate" } else { token.text }
}

/// A gap without its doc comments, which the macro has been given as attributes.
pub fn without_docs(gap: &'static str) -> &'static str {
    let has_docs = ["///", "//!", "/**", "/*!"].iter().any(|it| gap.contains(it));
    if has_docs { &gap[gap.trim_end().len()..] } else { gap }
}

impl Request {
    pub fn new(procedure: usize, arguments: &[Token], input: &[Token]) -> Self {
        let mut request = Self { text: procedure.to_string(), tokens: Vec::new() };
        for tokens in [arguments, input] {
            request.text += " {";
            for (at, token) in tokens.iter().enumerate() {
                request.push(at.checked_sub(1).map(|it| &tokens[it]), token);
            }
            request.text += "}";
        }
        request
    }

    fn push(&mut self, last: Option<&Token>, token: &Token) {
        // The spacing is as it was written, since a macro can see it.
        if last.is_none_or(|last| !last.is_joint) {
            self.text += token.gap;
            if token.gap.is_empty() && last.is_some_and(|last| !last.is_followed_by(token)) {
                self.text += " ";
            }
        }
        match token.fragment {
            Some(_) if token.opens() => {
                self.text += &format!(" {INVISIBLE}");
                self.tokens.push((self.text.len(), *token));
                self.text += "(";
            }
            Some(_) => self.text += ")",
            None => {
                self.tokens.push((self.text.len(), *token));
                self.text += spelling(token);
            }
        }
    }

    /// The token of the request at or before the place of a piece, and whether it is right there.
    fn pointed_at(&self, piece: &Piece) -> Option<(&Token, bool)> {
        let place = piece.place?;
        let (offset, token) =
            self.tokens[..self.tokens.partition_point(|&(offset, _)| offset <= place)].last()?;
        Some((token, *offset == place))
    }

    /// Turns a macro's answer into tokens, and returns them with the text that they were lexed
    /// from.
    pub fn read(&self, pieces: &[Piece], maker: Maker) -> (Vec<Token>, &'static str) {
        let (mut text, mut starts) = (String::new(), Vec::new());
        for piece in pieces {
            starts.push(text.len());
            text += &piece.text;
            text += if piece.is_joint { "" } else { " " };
        }
        let text = intern(&text);
        let mut tokens = lex(text, Origin::default(), maker.edition);
        tokens.pop();
        // Which words are keywords depends on the edition of each token.
        let as_caller = lex(text, Origin::default(), maker.call.edition);
        for (at, token) in tokens.iter_mut().enumerate() {
            let piece =
                &pieces[starts.partition_point(|&it| it <= token.origin.offset as usize) - 1];
            let (model, is_exact) = self.pointed_at(piece).unwrap_or((&maker.call, false));
            if is_exact
                && piece.hygiene == Hygiene::Input
                && model.fragment.is_none()
                && spelling(model) == token.text
            {
                let gap = without_docs(model.gap);
                *token = Token { gap, is_joint: token.is_joint, is_loose: false, ..*model };
                continue;
            }
            (token.mark, token.edition) = match piece.hygiene {
                Hygiene::Input => (model.mark, model.edition),
                Hygiene::CallSite => (maker.call.mark, maker.edition),
                Hygiene::Mixed => (maker.mixed, maker.edition),
            };
            let is_same = |it: &&Token| it.text == token.text && it.edition == token.edition;
            token.kind = as_caller.get(at).filter(is_same).map_or(token.kind, |it| it.kind);
            token.fragment = model.fragment.filter(|_| is_exact);
            *maker.made += 1;
            token.origin = model.origin.for_made(*maker.made);
        }
        (restore_fragments(tokens), text)
    }
}

/// Removes the `INVISIBLE` markers and their parentheses. Parentheses that enclose a `macro_rules!`
/// fragment stay as its delimiters, but lose their text.
fn restore_fragments(tokens: Vec<Token>) -> Vec<Token> {
    let (mut restored, mut open) = (Vec::<Token>::new(), Vec::new());
    for token in tokens {
        let is_marked = token.opens() && restored.pop_if(|it| it.text == INVISIBLE).is_some();
        open.extend(token.opens().then_some(is_marked.then_some(token.fragment)));
        let group =
            if token.closes() { open.pop().flatten() } else { is_marked.then_some(token.fragment) };
        match group {
            Some(None) => {}
            Some(fragment) => restored.push(Token { fragment, text: "", ..token }),
            None => restored.push(Token { fragment: None, ..token }),
        }
    }
    restored
}

/// Whether the meaning of a macro's output depends on a fragment staying grouped, as in `$e * 2`.
/// rustc keeps the grouping only if the macro has not looked at the tokens around the fragment, and
/// the output does not show whether it has.
pub fn hangs_on_grouping(tokens: &[Token]) -> bool {
    let mut shown = tokens.to_vec();
    show_needed_delimiters(&mut shown);
    shown.iter().any(|it| it.fragment.is_some() && it.text == "(")
}
