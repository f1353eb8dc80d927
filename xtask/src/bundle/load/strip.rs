//! Removes what has no place in a submission: code that is off, tests, and attributes that were
//! about a whole crate or would turn a warning into an error.

use anyhow::Result;

use crate::bundle::cfg;
use crate::bundle::syntax::{Attribute, Edits, Text, Tokens, annotated_ranges};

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

pub fn unused_code(text: &Text) -> Result<Text> {
    let tokens = Tokens::of(text)?;
    let is_off =
        |it: &Attribute| cfg::is_false(&tokens, it) || tokens.matches(it.index, &["test", "]"]);
    let off: Vec<Attribute> = tokens.attributes().filter(is_off).collect();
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

/// Also returns those of a library's attributes that the bundle's root has to take over.
pub fn attributes(text: &Text, is_library: bool) -> Result<(Text, Vec<String>)> {
    let tokens = Tokens::of(text)?;
    let (mut edits, mut for_root) = (Edits::default(), Vec::new());
    for attribute in tokens.attributes() {
        let inner =
            tokens.arguments(attribute.index + 1).pop().filter(|_| attribute.name == "cfg_attr");
        let name = inner.map_or(attribute.name, |part| tokens.at(part.start));
        let is_of_crate = attribute.is_inner
            && OF_A_CRATE.contains(&name)
            && (is_library || name == "recursion_limit");
        let is_plain = || tokens.enclosing_macro(attribute.index).is_none();
        if is_of_crate && matches!(name, "feature" | "recursion_limit") {
            for_root.push(text[attribute.range.clone()].to_owned());
        }
        if is_of_crate
            || (matches!(name, "deny" | "forbid" | "warn") && is_plain())
            || (is_library && name == "doc" && is_plain())
        {
            edits.remove(tokens.with_surroundings(attribute.range));
        }
    }
    Ok((text.edited(edits), for_root))
}
