//! `macro_rules!` macros: their rules, and what a call of one expands to.

mod fragments;
mod grouping;
mod matcher;
mod rule;
#[cfg(test)]
mod tests;
mod transcribe;

use std::ops::Range;

pub use self::grouping::show_needed_delimiters;
use self::matcher::Matcher;
use self::rule::{Rule, parse_rules};
use self::transcribe::transcribe;
use crate::syntax::{Mark, Token};

#[derive(Debug)]
pub struct MacroRules {
    rules: Vec<Rule>,
}

#[derive(Debug)]
pub struct Expanded {
    pub tokens: Vec<Token>,
    /// The index of the rule that matched.
    pub rule: usize,
    /// Whether this rule or an earlier one might take the arguments differently in another edition.
    pub depends_on_edition: bool,
}

impl MacroRules {
    /// Reads the tokens of a definition, from one delimiter to the other.
    pub fn new(tokens: &[Token]) -> Self {
        Self { rules: parse_rules(tokens) }
    }

    /// Where each rule is among the tokens of the definition.
    pub fn ranges(&self) -> impl Iterator<Item = Range<usize>> {
        self.rules.iter().map(|rule| rule.range.clone())
    }

    /// Applies the first rule that takes `arguments`. `fresh_mark` maps the mark of a token in the
    /// rule's body to the mark that it gets in the expansion.
    pub fn expand(
        &self,
        arguments: &[Token],
        fresh_mark: &mut dyn FnMut(Mark) -> Mark,
    ) -> Option<Expanded> {
        let mut matcher = Matcher::new(arguments);
        for (index, rule) in self.rules.iter().enumerate() {
            let Some(bindings) = matcher.match_pattern(&rule.pattern) else { continue };
            let mut tokens = transcribe(&rule.body, &bindings, arguments, fresh_mark);
            show_needed_delimiters(&mut tokens);
            let depends_on_edition = matcher.depends_on_edition;
            return Some(Expanded { tokens, rule: index, depends_on_edition });
        }
        None
    }
}
