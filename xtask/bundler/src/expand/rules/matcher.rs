//! Matches the arguments of a call against the pattern of a rule.
//!
//! The matcher backtracks. Each part of a pattern is given a `Continuation`, which matches all that
//! follows the part. If that fails, the part tries its next way of matching. So `$(a)* a b` takes
//! `a a b`: the repetition takes both `a`s at first, and then gives one back.

use std::ops::Range;

use super::fragments::{depends_on_edition, fragment_len};
use super::rule::{Element, Repetition};
use crate::syntax::{Fragment, Token};

/// What a variable of the pattern has matched.
#[derive(Debug)]
pub enum Binding {
    /// A range of the input.
    One(Range<usize>, Fragment),
    /// One binding for each iteration of a repetition.
    Many(Vec<Binding>),
}

/// The name of each variable with its binding, in the order of the pattern.
pub type Bindings = Vec<(&'static str, Binding)>;

/// One decision of a match. Recording these is cheaper than building bindings that may be undone.
#[derive(Debug)]
enum Decision {
    /// A variable takes this range of the input.
    Bind(Range<usize>, Fragment),
    /// A repetition starts another iteration.
    Repeat,
    /// A repetition ends.
    Stop,
}

/// Says whether the rest of the pattern matches the input from a given position on.
type Continuation<'c, 'a> = &'c dyn Fn(&mut Matcher<'a>, usize) -> bool;

#[derive(Debug)]
pub struct Matcher<'a> {
    input: &'a [Token],
    /// The decisions that led to the current position, in the order of the pattern.
    decisions: Vec<Decision>,
    /// Whether any pattern tried so far might match differently in another edition.
    pub depends_on_edition: bool,
}

impl<'a> Matcher<'a> {
    pub fn new(input: &'a [Token]) -> Self {
        Self { input, decisions: Vec::new(), depends_on_edition: false }
    }

    /// Returns the bindings if the pattern matches the whole input.
    pub fn match_pattern(&mut self, pattern: &[Element]) -> Option<Bindings> {
        let is_at_end = |matcher: &mut Self, position| position == matcher.input.len();
        if !self.match_sequence(pattern, 0, &is_at_end) {
            return None;
        }
        Some(replay(pattern, &mut self.decisions.drain(..)))
    }

    fn match_sequence(
        &mut self,
        elements: &[Element],
        position: usize,
        then: Continuation<'_, 'a>,
    ) -> bool {
        let Some((first, later)) = elements.split_first() else { return then(self, position) };
        let match_later = |matcher: &mut Self, end| matcher.match_sequence(later, end, then);
        match first {
            Element::Token(token) => match self.match_tokens(&[*token], position) {
                Some(end) => match_later(self, end),
                None => false,
            },
            Element::Variable { fragment: None, .. } => false,
            Element::Variable { fragment: Some(fragment), .. } => {
                self.match_fragment(*fragment, position, &match_later)
            }
            Element::Repetition(repetition) => {
                self.match_repetition(repetition, 0, position, &match_later)
            }
        }
    }

    fn match_fragment(
        &mut self,
        fragment: Fragment,
        position: usize,
        then: Continuation<'_, 'a>,
    ) -> bool {
        let input = &self.input[position..];
        let len = fragment_len(fragment, input);
        self.depends_on_edition |= depends_on_edition(fragment, input, len);
        let Some(len) = len else { return false };

        let end = position + len;
        self.try_decision(Decision::Bind(position..end, fragment), |matcher| then(matcher, end))
    }

    /// After `count` iterations, makes as many more as still let the rest match.
    fn match_repetition(
        &mut self,
        repetition: &Repetition,
        count: usize,
        position: usize,
        then: Continuation<'_, 'a>,
    ) -> bool {
        if count < repetition.max_count && self.match_iteration(repetition, count, position, then) {
            return true;
        }
        count >= repetition.min_count
            && self.try_decision(Decision::Stop, |matcher| then(matcher, position))
    }

    /// Matches one more iteration with the separator before it, and all that follows it.
    fn match_iteration(
        &mut self,
        repetition: &Repetition,
        count: usize,
        position: usize,
        then: Continuation<'_, 'a>,
    ) -> bool {
        let separator = if count == 0 { &[][..] } else { &repetition.separator };
        let Some(start) = self.match_tokens(separator, position) else { return false };

        let after_iteration = |matcher: &mut Self, end| {
            // An iteration may be empty only beside a separator, or the iterations would never end.
            let advances = end > position || matcher.has_separator_at(repetition, end);
            let is_required = count < repetition.min_count;
            (advances || is_required) && matcher.match_repetition(repetition, count + 1, end, then)
        };
        self.try_decision(Decision::Repeat, |matcher| {
            matcher.match_sequence(&repetition.elements, start, &after_iteration)
        })
    }

    fn has_separator_at(&self, repetition: &Repetition, position: usize) -> bool {
        !repetition.separator.is_empty()
            && self.match_tokens(&repetition.separator, position).is_some()
    }

    /// Makes a decision, and takes it back unless the rest matches after it.
    fn try_decision(&mut self, decision: Decision, then: impl FnOnce(&mut Self) -> bool) -> bool {
        self.decisions.push(decision);
        let is_match = then(self);
        if !is_match {
            self.decisions.pop();
        }
        is_match
    }

    /// If the input has exactly these tokens at `position`, the position after them.
    fn match_tokens(&self, expected: &[Token], position: usize) -> Option<usize> {
        let end = position + expected.len();
        for (expected, actual) in expected.iter().zip(self.input.get(position..end)?) {
            let is_same = actual.fragment.is_none()
                && expected.text == actual.text
                && expected.is_joint == actual.is_joint;
            if !is_same {
                return None;
            }
        }
        Some(end)
    }
}

/// Gives each variable of a pattern what the decisions of a successful match took for it.
fn replay(pattern: &[Element], decisions: &mut impl Iterator<Item = Decision>) -> Bindings {
    let mut bindings = Bindings::new();
    for element in pattern {
        match element {
            Element::Token(_) => {}
            Element::Variable { name, .. } => {
                if let Some(Decision::Bind(range, fragment)) = decisions.next() {
                    bindings.push((name.name(), Binding::One(range, fragment)));
                }
            }
            Element::Repetition(repetition) => {
                replay_repetition(repetition, decisions, &mut bindings);
            }
        }
    }
    bindings
}

/// Adds to `bindings` a `Binding::Many` for each variable in the repetition.
fn replay_repetition(
    repetition: &Repetition,
    decisions: &mut impl Iterator<Item = Decision>,
    bindings: &mut Bindings,
) {
    let mut lists = Vec::new();
    repetition.for_each_variable(&mut |name| lists.push((name, Vec::new())));
    while let Some(Decision::Repeat) = decisions.next() {
        let iteration = replay(&repetition.elements, decisions);
        for ((_, list), (_, binding)) in lists.iter_mut().zip(iteration) {
            list.push(binding);
        }
    }
    for (name, list) in lists {
        bindings.push((name, Binding::Many(list)));
    }
}
