//! A rustc error, reduced to the types and bounds that can be matched against impl headers.
//!
//! Only its code, its place and what it quotes in backticks are read, and none of its English.

use std::collections::BTreeSet;

use super::bound::Bound;
use super::term::Term;
use crate::oracle::Diagnostic;
use crate::syntax::{Node, STMT_LIST, Token, standard};

/// rustc's errors for an operator that a type does not have.
const MISSING_OPERATOR: [&str; 5] = ["E0368", "E0369", "E0600", "E0608", "E0614"];
const MISSING_METHOD: &str = "E0599";
const MISMATCHED_TYPES: &str = "E0308";

#[derive(Debug)]
pub struct Complaint {
    /// The bounds that may be unmet: each quoted type, paired with each quoted name that may be a
    /// trait.
    pub bounds: Vec<Bound>,
    /// The types and traits that it quotes.
    pub quoted: Vec<Term>,
    /// The operators and names at its place.
    pub words: Vec<String>,
    pub lacks_method: bool,
    pub mismatch: Option<Mismatch>,
}

#[derive(Debug)]
pub struct Mismatch {
    pub expected: Term,
    pub found: Term,
}

impl Complaint {
    /// `place` has the nodes that the error points at.
    pub fn new(error: &Diagnostic, place: &[Node]) -> Self {
        let mut bounds = Vec::new();
        let mut quoted = Vec::new();
        let notes = error.notes.iter().flat_map(|note| note.lines());
        for line in error.message.lines().chain(notes) {
            let terms = terms_in(line);
            for of_trait in &terms {
                bounds.extend(bounds_on_each(&terms, of_trait));
            }
            bounds.extend(quotes(line).filter_map(Bound::quoted));
            quoted.extend(terms);
        }

        // An error about an auto trait names the field that lacks it, and only later the types
        // around.
        for term in &quoted {
            if matches!(term.name(), Some("Send" | "Sync" | "Unpin")) {
                bounds.extend(bounds_on_each(&quoted, term));
            }
        }
        bounds.retain(|bound| bound.of_trait.is_named());
        quoted.extend(bounds.iter().map(|bound| bound.self_type.clone()));

        let lacks_operator = MISSING_OPERATOR.contains(&error.code.as_str());
        let lacks_method = error.code == MISSING_METHOD;
        // Other errors point at an operand or an argument, and have their cause elsewhere in the
        // statement.
        let words = if lacks_operator || lacks_method {
            words_of(place)
        } else {
            words_of_statement(place)
        };
        if lacks_operator {
            bounds.extend(operator_bounds(error, &words));
        }

        Self { bounds, quoted, words, lacks_method, mismatch: Mismatch::of(error) }
    }
}

impl Mismatch {
    /// Reads a label such as "expected `u8`, found `i32`".
    fn of(error: &Diagnostic) -> Option<Self> {
        if error.code != MISMATCHED_TYPES {
            return None;
        }
        let [expected, found] = terms_in(error.detail.as_deref()?).try_into().ok()?;
        Some(Self { expected, found })
    }
}

/// The parts of a text that are in backticks.
fn quotes(text: &str) -> impl Iterator<Item = &str> {
    text.split('`').skip(1).step_by(2)
}

/// The quotes in a text that may be types or traits.
fn terms_in(text: &str) -> Vec<Term> {
    quotes(text).filter_map(Term::quoted).filter(Term::is_named).collect()
}

fn bounds_on_each(types: &[Term], of_trait: &Term) -> impl Iterator<Item = Bound> {
    types.iter().map(|self_type| Bound { self_type: self_type.clone(), of_trait: of_trait.clone() })
}

/// The bounds that would provide a missing operator. rustc quotes the operands in no fixed order
/// and may omit the second, so each is tried as the self type.
fn operator_bounds(error: &Diagnostic, words: &[String]) -> Vec<Bound> {
    let mut operands = terms_in(&error.message);
    if operands.is_empty() {
        operands = error.notes.iter().filter_map(|label| Term::quoted(label)).collect();
    }

    let mut bounds = Vec::new();
    for &name in words.iter().flat_map(|word| standard::operator_traits(word)) {
        let is_unary = matches!(name, "Deref" | "DerefMut" | "Neg" | "Not");
        for (position, self_type) in operands.iter().enumerate() {
            let arguments = if is_unary {
                Vec::new()
            } else if operands.len() == 2 {
                vec![operands[1 - position].clone()]
            } else {
                vec![Term::Any]
            };
            let of_trait = Term::Named(name, arguments);
            bounds.push(Bound { self_type: self_type.clone(), of_trait });
        }
    }
    bounds
}

/// The words of the statement around `place`, or of `place` alone if it is in no statement.
fn words_of_statement(place: &[Node]) -> Vec<String> {
    let Some(first) = place.first() else { return Vec::new() };
    match first.ancestors().find(|node| node.has_parent(STMT_LIST)) {
        Some(statement) => words_of(&statement.leaves()),
        None => words_of(place),
    }
}

/// The names and the whole operators that some leaves spell, in alphabetical order and each once.
pub fn words_of(leaves: &[Node]) -> Vec<String> {
    let tokens: Vec<&Token> = leaves.iter().filter_map(|leaf| leaf.token()).collect();
    let mut words: BTreeSet<String> = BTreeSet::new();
    // An operator such as `+=` is several tokens, of which all but the last are joint.
    for word in tokens.split_inclusive(|token| !token.is_joint) {
        words.insert(word.iter().map(|token| token.name()).collect());
    }
    words.into_iter().collect()
}
