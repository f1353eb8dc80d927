//! Matches the arguments of a call against the pattern of a rule.

use std::ops::Range;

use super::{Piece, Repetition, fragments};
use crate::syntax::*;

#[derive(Debug)]
pub enum Binding {
    One(Range<usize>, Fragment),
    /// One for each turn of a repetition.
    Many(Vec<Binding>),
}

pub type Bindings = Vec<(&'static str, Binding)>;

/// One decision of a match, in the order of the pattern.
#[derive(Debug)]
enum Decision {
    Take(Range<usize>, Fragment),
    Repeat,
    Leave,
}

/// Matches what follows a part of the pattern, from a given token on. If that fails, the part
/// tries its next way of matching.
type Rest<'r, 'a> = &'r dyn Fn(&mut Matcher<'a>, usize) -> bool;

#[derive(Debug)]
pub struct Matcher<'a> {
    input: &'a [Token],
    decisions: Vec<Decision>,
    pub depends_on_edition: bool,
}

impl<'a> Matcher<'a> {
    pub fn new(input: &'a [Token]) -> Self {
        Self { input, decisions: Vec::new(), depends_on_edition: false }
    }

    pub fn whole(&mut self, pattern: &[Piece]) -> Option<Bindings> {
        self.sequence(pattern, 0, &|matcher, at| at == matcher.input.len())
            .then(|| bindings(pattern, &mut self.decisions.drain(..)))
    }

    fn sequence(&mut self, pattern: &[Piece], at: usize, rest: Rest<'_, 'a>) -> bool {
        let Some((piece, later)) = pattern.split_first() else { return rest(self, at) };
        let rest = |matcher: &mut Self, at| matcher.sequence(later, at, rest);
        match *piece {
            Piece::Token(token) => self.tokens(&[token], at).is_some_and(|end| rest(self, end)),
            Piece::Variable { fragment: None, .. } => false,
            Piece::Variable { fragment: Some(fragment), .. } => {
                let input = &self.input[at..];
                let len = fragments::len(fragment, input);
                self.depends_on_edition |= fragments::depends_on_edition(fragment, input, len);
                len.is_some_and(|len| {
                    self.decide(Decision::Take(at..at + len, fragment), |it| rest(it, at + len))
                })
            }
            Piece::Repetition(ref repetition) => self.repeat(repetition, 0, at, &rest),
        }
    }

    /// Makes as many more turns as still let the rest match.
    fn repeat(&mut self, of: &Repetition, turns: usize, at: usize, rest: Rest<'_, 'a>) -> bool {
        let start = if turns == 0 { Some(at) } else { self.tokens(&of.separator, at) };
        let after_turn = |matcher: &mut Self, end| {
            // A turn may take no token only beside a separator, or the turns would never end.
            let advances = end > at || matcher.tokens(&of.separator, end) > Some(end);
            (advances || turns < of.at_least) && matcher.repeat(of, turns + 1, end, rest)
        };
        start.filter(|_| turns < of.at_most).is_some_and(|start| {
            self.decide(Decision::Repeat, |it| it.sequence(&of.pieces, start, &after_turn))
        }) || (turns >= of.at_least && self.decide(Decision::Leave, |it| rest(it, at)))
    }

    /// Keeps a decision if the rest matches after it.
    fn decide(&mut self, decision: Decision, rest: impl FnOnce(&mut Self) -> bool) -> bool {
        self.decisions.push(decision);
        let is_match = rest(self);
        self.decisions.pop_if(|_| !is_match);
        is_match
    }

    fn tokens(&self, wanted: &[Token], at: usize) -> Option<usize> {
        let found = self.input.get(at..at + wanted.len())?;
        let is_same = |(wanted, found): (&Token, &Token)| {
            found.fragment.is_none()
                && wanted.text == found.text
                && wanted.is_joint == found.is_joint
        };
        wanted.iter().zip(found).all(is_same).then_some(at + wanted.len())
    }
}

/// Gives each variable of a pattern what the decisions took for it.
fn bindings(pattern: &[Piece], decisions: &mut impl Iterator<Item = Decision>) -> Bindings {
    let mut all = Bindings::new();
    for piece in pattern {
        if let Piece::Repetition(Repetition { pieces, .. }) = piece {
            let mut lists = Vec::new();
            variables(pieces, &mut |name| lists.push((name, Vec::new())));
            while let Some(Decision::Repeat) = decisions.next() {
                let turn = bindings(pieces, decisions);
                lists.iter_mut().zip(turn).for_each(|((_, list), (_, one))| list.push(one));
            }
            all.extend(lists.into_iter().map(|(name, list)| (name, Binding::Many(list))));
        } else if let Piece::Variable { name, .. } = piece
            && let Some(Decision::Take(range, fragment)) = decisions.next()
        {
            all.push((name.name(), Binding::One(range, fragment)));
        }
    }
    all
}

pub fn variables(pieces: &[Piece], visit: &mut impl FnMut(&'static str)) {
    for piece in pieces {
        match piece {
            Piece::Token(_) => {}
            Piece::Variable { name, .. } => visit(name.name()),
            Piece::Repetition(inner) => variables(&inner.pieces, visit),
        }
    }
}
