//! Temporaries in a block's last expression, for which rustc suggests no upgrade.
//!
//! Before edition 2024 they outlive the block's variables. So does a variable declared ahead of
//! those, and the temporary moves into one.

use std::collections::BTreeSet;
use std::ops::Range;

use anyhow::Result;
use cargo_metadata::diagnostic::Diagnostic;

use crate::bundle::rustc::{self, Rustc};
use crate::bundle::syntax::{Edits, Text, Tokens};

/// The lint also fires on every generic value, where it knows of no destructor. Those do not count.
pub fn is_about_one(diagnostic: &Diagnostic) -> bool {
    rustc::lint(diagnostic) == Some("tail_expr_drop_order")
        && diagnostic.children.iter().any(|note| note.message.contains("custom destructor"))
}

/// Gives a variable to each temporary that the `lints` point at, where that compiles.
pub fn keep_alive(text: &Text, lints: &[&Diagnostic], rustc: &Rustc) -> Result<Edits> {
    let tokens = Tokens::of(text)?;
    let spans = lints.iter().filter(|it| is_about_one(it)).flat_map(|it| &it.spans);
    let ranges = spans.filter(|span| span.is_primary).filter_map(rustc::range_of);
    // In the order of their creation.
    let ranges: BTreeSet<(usize, usize)> = ranges.map(|range| (range.end, range.start)).collect();

    let edits_for = |ranges: &[Range<usize>]| {
        let mut edits = Edits::default();
        for range in ranges {
            let Some(block) = block_that_drops(&tokens, tokens.index_at(range.start)) else {
                continue;
            };
            let name = format!("temporary_{}", range.end);
            edits.insert(tokens.range(block).end, format!(" let mut {name} = None;"));
            edits.insert(range.start, format!("(*Option::insert(&mut {name}, "));
            edits.insert(range.end, "))");
        }
        edits
    };
    // A temporary that is moved from, not borrowed, cannot stay in a variable.
    let mut working = Vec::new();
    for (end, start) in ranges {
        working.push(start..end);
        if rustc.compile(&text.edited(edits_for(&working)), None)?.iter().any(rustc::is_error) {
            working.pop();
        }
    }
    Ok(edits_for(&working))
}

/// The block at whose end the old editions drop a temporary, unless that happens mid-expression.
fn block_that_drops(tokens: &Tokens, temporary: usize) -> Option<usize> {
    let is_struct = |open: usize| matches!(tokens.at(open + 2), ":" | ",");
    for open in tokens.ancestors(temporary).filter(|&it| tokens.at(it) == "{" && !is_struct(it)) {
        let start = open - usize::from(tokens.before(open) == "unsafe");
        match (tokens.before(start), tokens.at(tokens.last_of(open) + 1)) {
            // It is in turn the last expression of a block.
            (";" | "{" | "}", "}") => {}
            ("=", ";") => return Some(open),
            (">", _) => return Some(open),
            ("=" | "(" | "[" | "," | ":" | "+" | "-" | "*" | "/" | "&" | "!" | "<", _)
            | (_, "." | "?") => return None,
            _ => return Some(open),
        }
    }
    None
}
