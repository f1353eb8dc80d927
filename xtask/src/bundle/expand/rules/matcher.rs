//! Matches the arguments of a call against the pattern of a rule.

use std::ops::Range;

use super::{Piece, fragments};
use crate::bundle::syntax::*;

pub enum Binding {
    One(Range<usize>, Fragment),
    /// One for each turn of a repetition.
    Many(Vec<Binding>),
}

pub type Bindings = Vec<(&'static str, Binding)>;

pub struct Matcher<'a> {
    pub input: &'a [Token],
    pub depends_on_edition: bool,
}

impl Matcher<'_> {
    pub fn whole(&mut self, pattern: &[Piece]) -> Option<Bindings> {
        let mut bindings = Bindings::new();
        self.sequence(pattern, 0, true, &mut bindings).map(|_| bindings)
    }

    /// Matches `pattern` from the token `at`, to the very end if `is_last`. Returns where it ended.
    fn sequence(
        &mut self,
        pattern: &[Piece],
        mut at: usize,
        is_last: bool,
        bindings: &mut Bindings,
    ) -> Option<usize> {
        for (index, piece) in pattern.iter().enumerate() {
            match piece {
                Piece::Token(token) => at = self.tokens(&[*token], at)?,
                Piece::Variable { name, fragment, .. } => {
                    let (fragment, rest) = ((*fragment)?, &self.input[at..]);
                    let len = fragments::len(fragment, rest);
                    self.depends_on_edition |= fragments::depends_on_edition(fragment, rest, len);
                    bindings.push((name.name(), Binding::One(at..at + len?, fragment)));
                    at += len?;
                }
                Piece::Repetition { pieces, separator, at_least, at_most } => {
                    // As many turns as still let the rest of the pattern match.
                    let (mut turns, known) =
                        (self.turns(pieces, separator, *at_most, at), bindings.len());
                    while turns.len() >= *at_least {
                        let after = turns.last().map_or(at, |turn| turn.1);
                        if let Some(end) =
                            self.sequence(&pattern[index + 1..], after, is_last, bindings)
                        {
                            gather(pieces, turns.into_iter().map(|turn| turn.0), bindings);
                            return Some(end);
                        }
                        bindings.truncate(known);
                        turns.pop()?;
                    }
                    return None;
                }
            }
        }
        (!is_last || at == self.input.len()).then_some(at)
    }

    /// Every turn that a repetition can make from `at`, each with the place where it ends.
    fn turns(
        &mut self,
        pieces: &[Piece],
        separator: &[Token],
        at_most: usize,
        at: usize,
    ) -> Vec<(Bindings, usize)> {
        let (mut turns, mut next) = (Vec::new(), Some(at));
        while let Some(start) = next.filter(|_| turns.len() < at_most) {
            let mut turn = Bindings::new();
            let Some(end) =
                self.sequence(pieces, start, false, &mut turn).filter(|&end| end > start)
            else {
                break;
            };
            turns.push((turn, end));
            next = self.tokens(separator, end);
        }
        turns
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

/// Turns the bindings of each turn into one list for each variable.
fn gather(pieces: &[Piece], turns: impl Iterator<Item = Bindings>, bindings: &mut Bindings) {
    let mut lists: Vec<(&str, Vec<Binding>)> = Vec::new();
    variables(pieces, &mut |name| lists.push((name, Vec::new())));
    for (name, binding) in turns.flatten() {
        if let Some(list) = lists.iter_mut().find(|list| list.0 == name) {
            list.1.push(binding);
        }
    }
    bindings.extend(lists.into_iter().map(|(name, list)| (name, Binding::Many(list))));
}

pub fn variables(pieces: &[Piece], visit: &mut impl FnMut(&'static str)) {
    for piece in pieces {
        match piece {
            Piece::Token(_) => {}
            Piece::Variable { name, .. } => visit(name.name()),
            Piece::Repetition { pieces, .. } => variables(pieces, visit),
        }
    }
}
