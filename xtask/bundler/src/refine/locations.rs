//! Refuses a program that computes with `Location::caller()`. A bundle cannot keep a location, and the
//! comparison excuses one as the text of a diagnostic.

use anyhow::{Result, bail};

use super::WAY_OUT;
use super::decisions::Decisions;
use super::prober::Prober;
use crate::oracle::{Code, Symbol};
use crate::reach::{Graph, Live};
use crate::syntax::*;

pub fn ensure_no_location_is_read(
    prober: &Prober,
    decisions: &Decisions,
    live: &Live,
) -> Result<()> {
    let Some(caller) = own_use_of_caller(prober.graph, live) else { return Ok(()) };
    for units in prober.original_units(decisions) {
        let code = Code::read(&units);
        if code.functions().into_iter().flat_map(Symbol::references).any(reads_location) {
            let message = "the program reads or compares what `Location::caller()` gives, which would \
                           be a place in the bundle; pass `line!()`, `column!()` or `file!()`, which keep their values";
            bail!("{}\n{WAY_OUT}", prober.graph.program.point_at(caller, message));
        }
    }
    Ok(())
}

/// A place where the user's own code names `Location::caller`.
fn own_use_of_caller<'a>(graph: &Graph<'a>, live: &Live) -> Option<Node<'a>> {
    let program = graph.program;
    let mut found = None;
    for id in
        graph.items(live).filter(|&id| !program.index.project[program.index[id].krate].is_fetched())
    {
        program.walk_own(id, &mut |node| {
            if node.kind() == IDENT && node.first().text == "caller" {
                found = found.or(node
                    .ancestors()
                    .nth(3)
                    .filter(|path| path.kind() == PATH && path.has(PATH)));
            }
        });
    }
    found
}

fn reads_location(function: Symbol) -> bool {
    let name = function.name();
    let Some(rest) = name.strip_prefix("<core::panic::location::Location") else { return false };
    [">::column", ">::file", ">::line", " as core::cmp::", " as core::hash::"]
        .iter()
        .any(|start| rest.starts_with(start))
}
