//! Removes what has no place in a submission: code that is off, tests, and attributes that were
//! about a whole crate or would turn a warning into an error.

use std::collections::BTreeSet;

use anyhow::Result;

use crate::bundle::cfg;
use crate::bundle::link::exports;
use crate::bundle::syntax::{Attribute, Edits, Text, Tokens, annotated_ranges};

/// What only a crate's root may say. The last three go to the root of the bundle.
const OF_A_CRATE: [&str; 8] = [
    "no_std",
    "no_main",
    "no_builtins",
    "crate_name",
    "crate_type",
    "feature",
    "recursion_limit",
    "type_length_limit",
];

/// Lint levels that could stop a bundle for no fault of its code.
const STRICT: [&str; 3] = ["deny", "forbid", "warn"];

/// What a library says only for its readers and its callers' benefit.
const ADVISORY: [&str; 5] = ["doc", "allow", "must_use", "deprecated", "non_exhaustive"];

pub fn unused_code(text: &Text) -> Result<Text> {
    let tokens = Tokens::of(text)?;
    let is_off =
        |it: &Attribute| cfg::is_false(&tokens, it) || tokens.matches(it.index, &["test", "]"]);
    let mut off: Vec<Attribute> = tokens.attributes().filter(is_off).collect();
    off.retain(|it| {
        tokens
            .ancestors(it.index)
            .filter_map(|open| tokens.called_macro(open))
            .all(|name| takes_any_number(&tokens, name))
    });
    let mut edits = Edits::default();
    for range in annotated_ranges(&tokens, &off)? {
        edits.remove(tokens.with_surroundings(range));
    }
    // A branch of `cfg_if!`.
    for attribute in off.iter().filter(|it| tokens.before(it.index - 2) == "if") {
        let open = tokens.index_at(attribute.range.end);
        if tokens.at(open) == "{" {
            edits.replace(tokens.span(open, tokens.last_of(open)), "{}");
        }
    }
    Ok(text.edited(edits))
}

/// Whether a macro can do without one of its items. One from another crate is taken to.
fn takes_any_number(tokens: &Tokens, name: &str) -> bool {
    let starts_repetition = |keyword: usize| tokens.matches(keyword + 5, &["$", "("]);
    name == "cfg_if" || tokens.find(&["macro_rules", "!", name]).all(starts_repetition)
}

/// Removes attributes, and adds those that the bundle's root has to take over to `for_root`.
pub fn attributes(text: &Text, is_library: bool, for_root: &mut BTreeSet<String>) -> Result<Text> {
    let tokens = Tokens::of(text)?;
    let mut edits = Edits::default();
    for attribute in tokens.attributes().filter(|it| !may_be_matched(&tokens, it)) {
        let inner =
            tokens.arguments(attribute.index + 1).pop().filter(|_| attribute.name == "cfg_attr");
        let name = inner.map_or(attribute.name, |part| tokens.at(part.start));
        let is_for_root = attribute.is_inner && OF_A_CRATE[5..].contains(&name);
        if is_for_root {
            for_root.insert(text[attribute.range.clone()].to_owned());
        }
        // What an exported macro allows is for its caller's code.
        let is_advice = ADVISORY.contains(&name)
            && (name != "allow" || exports::around(&tokens, attribute.index).is_none());
        let is_spare = is_advice || (attribute.is_inner && OF_A_CRATE.contains(&name));
        if is_for_root || STRICT.contains(&name) || (is_library && is_spare) {
            edits.remove(tokens.with_surroundings(attribute.range));
        }
    }
    Ok(text.edited(edits))
}

/// Whether a macro may count on the attribute: as an argument, in a pattern, or for its variables.
fn may_be_matched(tokens: &Tokens, attribute: &Attribute) -> bool {
    let in_pattern = |open| {
        tokens.before(open) != ">"
            && tokens.ancestors(open).next().is_some_and(|it| tokens.defined_macro(it).is_some())
    };
    tokens.text[attribute.range.clone()].contains('$')
        || tokens
            .ancestors(attribute.index)
            .any(|open| tokens.called_macro(open).is_some() || in_pattern(open))
}

/// The bundle with these at its top, in place of any earlier. Of two limits, the higher counts.
pub fn with_root_attributes(text: &Text, attributes: &BTreeSet<String>) -> Result<Text> {
    let tokens = Tokens::of(text)?;
    let mut edits = Edits::default();
    for attribute in tokens.attributes().filter(|it| attributes.contains(&text[it.range.clone()])) {
        edits.remove(tokens.with_surroundings(attribute.range));
    }
    let limit = |it: &str| it.split('"').nth(1).and_then(|number| number.parse::<u64>().ok());
    let is_exceeded =
        |it: &str| attributes.iter().any(|other| other[..8] == it[..8] && limit(other) > limit(it));
    edits.insert(
        0,
        attributes
            .iter()
            .filter(|it| !is_exceeded(it))
            .map(|it| format!("{it}\n"))
            .collect::<String>(),
    );
    Ok(text.edited(edits))
}
