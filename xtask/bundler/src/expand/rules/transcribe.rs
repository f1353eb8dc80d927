//! Writes out the body of a rule with the tokens that its variables matched.

use super::matcher::{Binding, Bindings};
use super::rule::{Element, Repetition};
use crate::syntax::*;

/// The binding of each variable at some place in the body. Within a repetition, those of the
/// current iteration come first, and hide the lists that they are from.
type Environment<'a> = [(&'static str, &'a Binding)];

/// `input` is what the bindings point into. `fresh_mark` gives the body's own tokens their marks.
pub fn transcribe(
    body: &[Element],
    bindings: &Bindings,
    input: &[Token],
    fresh_mark: &mut dyn FnMut(Mark) -> Mark,
) -> Vec<Token> {
    let environment: Vec<_> = bindings.iter().map(|(name, binding)| (*name, binding)).collect();
    let mut transcriber = Transcriber { input, fresh_mark, output: Vec::new() };
    transcriber.write_elements(body, &environment);
    transcriber.output
}

fn binding_of<'a>(environment: &Environment<'a>, name: &str) -> Option<&'a Binding> {
    let (_, binding) = environment.iter().find(|(bound_name, _)| *bound_name == name)?;
    Some(binding)
}

struct Transcriber<'a> {
    input: &'a [Token],
    fresh_mark: &'a mut dyn FnMut(Mark) -> Mark,
    output: Vec<Token>,
}

impl Transcriber<'_> {
    fn write_elements(&mut self, elements: &[Element], environment: &Environment) {
        for element in elements {
            match element {
                Element::Token(token) => self.write_body_token(token),
                Element::Variable { dollar, name, .. } => {
                    self.write_variable(dollar, name, environment);
                }
                Element::Repetition(repetition) => self.write_repetition(repetition, environment),
            }
        }
    }

    /// Writes a token of the rule itself, as opposed to one of the arguments.
    fn write_body_token(&mut self, token: &Token) {
        // rustc remembers the spacing of a rule's body only at its delimiters.
        let is_delimiter = token.opens() || token.closes();
        let is_spaced = if is_delimiter { token.is_spaced } else { !token.is_joint };
        let mark = (self.fresh_mark)(token.mark);
        self.output.push(Token { mark, is_spaced, ..*token });
    }

    fn write_variable(&mut self, dollar: &Token, name: &Token, environment: &Environment) {
        if let Some(Binding::One(range, fragment)) = binding_of(environment, name.name()) {
            self.write_fragment(dollar, &self.input[range.clone()], *fragment);
        } else {
            // The variable belongs to a macro that this one defines.
            self.write_body_token(dollar);
            self.write_body_token(name);
        }
    }

    fn write_repetition(&mut self, repetition: &Repetition, environment: &Environment) {
        let mut lists = Vec::new();
        repetition.for_each_variable(&mut |name| {
            if let Some(Binding::Many(list)) = binding_of(environment, name) {
                lists.push((name, list));
            }
        });
        let count = lists.iter().map(|(_, list)| list.len()).min().unwrap_or(0);

        for iteration in 0..count {
            if iteration > 0 {
                for token in &repetition.separator {
                    self.write_body_token(token);
                }
            }

            // `$($t)*` passes its tokens on untouched, however many they are.
            if let [Element::Variable { dollar, .. }] = &repetition.elements[..]
                && let [(_, list)] = lists[..]
                && let Binding::One(range, Fragment::Tt) = &list[iteration]
                && repetition.separator.is_empty()
            {
                let start = self.output.len();
                self.output.extend(&self.input[range.clone()]);
                if iteration == 0 {
                    self.output[start].gap = dollar.gap;
                }
                continue;
            }

            let current = lists.iter().map(|(name, list)| (*name, &list[iteration]));
            let inner: Vec<_> = current.chain(environment.iter().copied()).collect();
            self.write_elements(&repetition.elements, &inner);
        }
    }

    /// Writes the tokens that the variable at `dollar` has matched.
    fn write_fragment(&mut self, dollar: &Token, matched: &[Token], fragment: Fragment) {
        // A later macro can look into these fragments, and takes any other as one piece.
        let is_transparent =
            matches!(fragment, Fragment::Tt | Fragment::Ident | Fragment::Lifetime);

        let mut tokens = matched.to_vec();
        if let [only] = &mut tokens[..] {
            only.is_loose |= is_transparent;
        }
        if let Some(last) = tokens.last_mut() {
            last.is_joint = false;
            last.is_spaced |= fragment != Fragment::Tt;
        }
        if !is_transparent {
            if is_one_fragment(matched) {
                tokens = contents_of(&tokens).to_vec();
            }
            enclose(&mut tokens, fragment, dollar);
        }
        tokens[0].gap = dollar.gap;
        self.output.extend(tokens);
    }
}

/// Whether an earlier macro has put all of `tokens` between the delimiters of one fragment.
fn is_one_fragment(tokens: &[Token]) -> bool {
    tokens.first().is_some_and(|first| first.fragment.is_some()) && tree_len(tokens) == tokens.len()
}

/// Puts invisible delimiters around the tokens of a fragment.
fn enclose(tokens: &mut Vec<Token>, fragment: Fragment, dollar: &Token) {
    if let Some(first) = tokens.first_mut() {
        first.gap = "";
    }
    let delimiter = |kind| Token { fragment: Some(fragment), ..dollar.beside(kind, "") };
    tokens.insert(0, delimiter(L_PAREN));
    tokens.push(delimiter(R_PAREN));
}
