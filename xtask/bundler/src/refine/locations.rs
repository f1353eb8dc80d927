//! Refuses a program that computes with `Location::caller()`. A bundle cannot keep a location, and
//! the comparison excuses one as the text of a diagnostic.

use anyhow::{Result, bail};

use super::context::Context;
use super::decisions::Decisions;
use super::fault::NO_COMPARE_HINT;
use super::prober::Prober;
use crate::oracle::{Code, Symbol};
use crate::reach::Live;
use crate::syntax::{IDENT, Node, PATH};

const MESSAGE: &str = "the program reads or compares what `Location::caller()` gives, which would \
    be a place in the bundle; pass `line!()`, `column!()` or `file!()`, which keep their values";

/// How the name of a function goes on after `Location`, if the function reads or compares one.
const READERS: [&str; 5] =
    [">::column", ">::file", ">::line", " as core::cmp::", " as core::hash::"];

pub fn ensure_no_location_is_read(
    prober: &Prober,
    decisions: &Decisions,
    live: &Live,
) -> Result<()> {
    let context = &prober.context;
    let Some(caller) = users_mention_of_caller(context, live) else { return Ok(()) };

    for units in prober.original_units(decisions) {
        let code = Code::read(&units);
        let mut callees = code.functions().into_iter().flat_map(Symbol::references);
        if callees.any(reads_location) {
            bail!("{}\n{NO_COMPARE_HINT}", context.program.point_at(caller, MESSAGE));
        }
    }
    Ok(())
}

/// The first place where the user's own code may name `Location::caller`.
fn users_mention_of_caller<'a>(context: &Context<'a>, live: &Live) -> Option<Node<'a>> {
    let mut found = None;
    for id in context.graph.items(live) {
        if context.crate_of(id).is_fetched() {
            continue;
        }
        context.program.walk_own(id, &mut |node| {
            if found.is_none() {
                found = path_ending_in_caller(node);
            }
        });
    }
    found
}

/// The path `…::caller`, if `leaf` is its last name.
fn path_ending_in_caller(leaf: Node) -> Option<Node> {
    if leaf.kind() != IDENT || leaf.first_token().text != "caller" {
        return None;
    }
    let name = leaf.parent()?;
    let segment = name.parent()?;
    let path = segment.parent()?;
    let has_qualifier = path.kind() == PATH && path.has(PATH);
    if has_qualifier { Some(path) } else { None }
}

fn reads_location(function: Symbol) -> bool {
    let name = function.name();
    let Some(rest) = name.strip_prefix("<core::panic::location::Location") else { return false };
    READERS.iter().any(|reader| rest.starts_with(reader))
}
