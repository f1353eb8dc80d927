//! Writes tokens as the text of a request to a procedural macro, and reads its answer as tokens.

use xtask_support::judges::Edition;

use crate::procedural::{Hygiene, INVISIBLE, Piece};
use crate::syntax::*;

#[derive(Debug)]
pub struct Request {
    /// `INDEX {arguments} {input}`.
    pub text: String,
    /// Each token with its offset in the text, in order.
    tokens: Vec<(usize, Token)>,
}

/// The origin, edition and hygiene to give the tokens that a macro creates rather than copies.
#[derive(Debug)]
pub struct Provenance<'a> {
    /// The first token of the macro's name where it is used.
    pub call: Token,
    /// The edition of the macro's crate.
    pub edition: Edition,
    /// The mark of the variables that only the macro can name.
    pub mixed_site: Mark,
    /// How many tokens all macros have made so far, which gives each an origin of its own.
    pub generated_token_count: &'a mut u32,
}

/// The token whose span a piece of the answer has.
#[derive(Clone, Copy, Debug)]
struct SpanSource {
    token: Token,
    /// Whether the span starts right at this token of the request, and not just near it.
    is_exact: bool,
}

impl Request {
    /// `procedure` is the macro's index among those of its crate.
    pub fn new(procedure: usize, arguments: &[Token], input: &[Token]) -> Self {
        let mut request = Self { text: procedure.to_string(), tokens: Vec::new() };
        request.push_braced(arguments);
        request.push_braced(input);
        request
    }

    fn push_braced(&mut self, tokens: &[Token]) {
        self.text += " {";
        let mut previous = None;
        for token in tokens {
            self.text += spacing_between(previous, token);
            self.push_token(token);
            previous = Some(token);
        }
        self.text += "}";
    }

    fn push_token(&mut self, token: &Token) {
        if token.fragment.is_none() {
            self.tokens.push((self.text.len(), *token));
            self.text += spelling(token);
        } else if token.opens() {
            self.text += " ";
            self.text += INVISIBLE;
            self.tokens.push((self.text.len(), *token));
            self.text += "(";
        } else {
            self.text += ")";
        }
    }

    /// The token of the request at or before the place of a piece.
    fn span_source(&self, piece: &Piece) -> Option<SpanSource> {
        let place = piece.place?;
        let end = self.tokens.partition_point(|&(offset, _)| offset <= place);
        let &(offset, token) = self.tokens[..end].last()?;
        Some(SpanSource { token, is_exact: offset == place })
    }

    /// Turns a macro's answer into tokens, and returns them with the text that they were lexed
    /// from.
    pub fn read_answer(
        &self,
        pieces: &[Piece],
        mut provenance: Provenance,
    ) -> (Vec<Token>, &'static str) {
        let (text, piece_starts) = join_pieces(pieces);
        let mut tokens = lex(text, Origin::default(), provenance.edition);
        let _eof = tokens.pop();
        // Which words are keywords depends on the edition of each token.
        let in_callers_edition = lex(text, Origin::default(), provenance.call.edition);

        let call_site = SpanSource { token: provenance.call, is_exact: false };
        for (index, token) in tokens.iter_mut().enumerate() {
            let offset = token.origin.offset as usize;
            let piece = &pieces[piece_starts.partition_point(|&start| start <= offset) - 1];
            let source = self.span_source(piece).unwrap_or(call_site);

            if is_copy(token, piece, source) {
                let gap = without_docs(source.token.gap);
                *token = Token { gap, is_joint: token.is_joint, is_loose: false, ..source.token };
                continue;
            }
            provenance.apply(token, piece.hygiene, source);
            if let Some(twin) = in_callers_edition.get(index)
                && twin.text == token.text
                && twin.edition == token.edition
            {
                token.kind = twin.kind;
            }
        }
        (restore_fragments(tokens), text)
    }
}

impl Provenance<'_> {
    /// Completes a token that the macro has made.
    fn apply(&mut self, token: &mut Token, hygiene: Hygiene, source: SpanSource) {
        token.mark = match hygiene {
            Hygiene::Input => source.token.mark,
            Hygiene::CallSite => self.call.mark,
            Hygiene::Mixed => self.mixed_site,
        };
        token.edition = match hygiene {
            Hygiene::Input => source.token.edition,
            Hygiene::CallSite | Hygiene::Mixed => self.edition,
        };
        if source.is_exact {
            token.fragment = source.token.fragment;
        }
        *self.generated_token_count += 1;
        token.origin = source.token.origin.generated(*self.generated_token_count);
    }
}

/// Whether the macro has passed on a token of its input unchanged.
fn is_copy(token: &Token, piece: &Piece, source: SpanSource) -> bool {
    source.is_exact
        && piece.hygiene == Hygiene::Input
        && source.token.fragment.is_none()
        && spelling(&source.token) == token.text
}

/// The text of a token in a request. `$crate` is sent as `crate`, since rustc knows it by its
/// hygiene and would not recognise it from its text.
fn spelling(token: &Token) -> &'static str {
    if token.kind == CRATE_KW { "crate" } else { token.text }
}

/// The spacing is as it was written, since a macro can see it. Only tokens that were not written
/// side by side get a space, so that they do not merge.
fn spacing_between(previous: Option<&Token>, token: &Token) -> &'static str {
    match previous {
        Some(previous) if previous.is_joint => "",
        Some(previous) if token.gap.is_empty() && !previous.is_followed_by(token) => " ",
        _ => token.gap,
    }
}

/// A gap without its doc comments, which the macro has been given as attributes.
pub fn without_docs(gap: &'static str) -> &'static str {
    let has_docs = ["///", "//!", "/**", "/*!"].iter().any(|start| gap.contains(start));
    if has_docs { &gap[gap.trim_end().len()..] } else { gap }
}

/// The text of an answer, and the offset of each piece in it.
fn join_pieces(pieces: &[Piece]) -> (&'static str, Vec<usize>) {
    let mut text = String::new();
    let mut starts = Vec::new();
    for piece in pieces {
        starts.push(text.len());
        text += &piece.text;
        if !piece.is_joint {
            text += " ";
        }
    }
    (intern(&text), starts)
}

/// What a pair of delimiters in an answer stands for.
#[derive(Clone, Copy, Debug)]
enum Group {
    Visible,
    /// The invisible group around a `macro_rules!` fragment of the input.
    Fragment(Fragment),
    /// An invisible group that the macro has made itself.
    Invisible,
}

/// Removes the `INVISIBLE` markers and their parentheses. Parentheses that enclose a `macro_rules!`
/// fragment stay as its delimiters, but lose their text.
fn restore_fragments(tokens: Vec<Token>) -> Vec<Token> {
    let mut restored: Vec<Token> = Vec::new();
    let mut open_groups = Vec::new();
    for token in tokens {
        let mut delimited = None;
        if token.opens() {
            let marker = restored.pop_if(|previous| previous.text == INVISIBLE);
            let group = match (marker, token.fragment) {
                (None, _) => Group::Visible,
                (Some(_), Some(fragment)) => Group::Fragment(fragment),
                (Some(_), None) => Group::Invisible,
            };
            open_groups.push(group);
            delimited = Some(group);
        } else if token.closes() {
            delimited = open_groups.pop();
        }

        match delimited {
            None | Some(Group::Visible) => restored.push(Token { fragment: None, ..token }),
            Some(Group::Fragment(fragment)) => {
                restored.push(Token { fragment: Some(fragment), text: "", ..token });
            }
            Some(Group::Invisible) => {}
        }
    }
    restored
}
