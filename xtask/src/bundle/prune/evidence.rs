//! What rustc found unused, and what it never saw because it is for another target.

use std::collections::HashSet;
use std::ops::Range;

use anyhow::Result;
use cargo_metadata::diagnostic::Diagnostic;

use crate::bundle::cfg::{self, Predicate};
use crate::bundle::syntax::{Attribute, Kind, Outline, Tokens, annotated_ranges};
use crate::bundle::{is_std_macro, rustc};

pub struct Evidence {
    /// For each node, whether it is unused in every configuration that has it.
    pub is_dead: Vec<bool>,
    /// For each token, whether some target compiles it in a way that no configuration here does.
    pub is_unseen: Vec<bool>,
    /// For each token, whether it goes to a macro of a crate that is not inlined, and so may be.
    pub is_handed_out: Vec<bool>,
}

impl Evidence {
    pub fn gather(
        tokens: &Tokens,
        outline: &Outline,
        host_cfgs: &str,
        configurations: &[Vec<&str>],
        reports: &[Vec<Diagnostic>],
    ) -> Result<Self> {
        let holds = |attribute: &Attribute, on: &[&str]| {
            let decide = |name: &str, option: &str| {
                Some(if cfg::SWITCHES.contains(&name) {
                    on.contains(&name)
                } else {
                    host_cfgs.lines().any(|it| it == option)
                })
            };
            cfg::predicate_of(tokens, attribute)
                .is_none_or(|it| Predicate::evaluate(tokens, it, &decide) == Predicate::Known(true))
        };
        let conditions: Vec<Attribute> =
            tokens.attributes().filter(|it| cfg::predicate_of(tokens, it).is_some()).collect();
        let off_in = |on: &[&str]| {
            conditions.iter().filter(|it| !holds(it, on)).cloned().collect::<Vec<_>>()
        };

        let mut is_dead = vec![true; outline.nodes.len()];
        let mut unseen = Vec::new();
        for (on, report) in configurations.iter().zip(reports) {
            let mut off = off_in(on);
            unseen.extend(off.iter().filter(|it| is_about_target(tokens, it)).cloned());
            off.retain(|it| it.name == "cfg");
            let unused =
                report.iter().filter(|it| rustc::lint(it).is_some()).flat_map(|it| &it.spans);
            let unused = unused
                .filter(|span| span.is_primary && span.expansion.is_none())
                .filter_map(rustc::range_of);
            let silent = covered(tokens, unused.chain(annotated_ranges(tokens, &off)?));
            for (is_dead, node) in is_dead.iter_mut().zip(&outline.nodes) {
                *is_dead &= silent[tokens.index_at(node.anchor)];
            }
        }

        // A condition inside a macro may apply to any part of its rule, or of what it is given.
        let group = |open: usize| tokens.span(open, tokens.last_of(open));
        let reach = |it: &Attribute| {
            let outermost = tokens.enclosing_macro(it.index)?;
            let rule = tokens.ancestors(it.index).take_while(|&open| open > outermost).last();
            Some(group(
                rule.filter(|_| tokens.defined_macro(outermost).is_some()).unwrap_or(outermost),
            ))
        };
        let mut ranges: Vec<_> =
            unseen.iter().map(|it| reach(it).unwrap_or(it.range.clone())).collect();
        unseen.retain(|it| it.name == "cfg");
        ranges.extend(annotated_ranges(tokens, &unseen)?);
        let is_unseen = covered(tokens, ranges.iter().cloned());
        let macros = || tokens.find(&["macro_rules", "!"]).map(|keyword| keyword + 2);
        let conditional =
            macros().filter(|&it| is_unseen[it..=tokens.last_of(it + 1)].contains(&true));
        let conditional = tokens.macros_that_use(conditional.map(|it| tokens.name(it)).collect());
        let calls =
            || tokens.indices().filter_map(|open| Some((tokens.called_macro(open)?, group(open))));
        ranges.extend(calls().filter(|call| conditional.contains(call.0)).map(|call| call.1));

        let known: HashSet<&str> = macros().map(|it| tokens.name(it)).collect();
        let has_outside = outline.crates().any(|it| it.kind == Kind::ExternCrate);
        let outside = calls()
            .filter(|call| has_outside && !known.contains(call.0) && !is_std_macro(call.0))
            .map(|call| call.1);
        Ok(Self {
            is_dead,
            is_unseen: covered(tokens, ranges.into_iter()),
            is_handed_out: covered(tokens, outside),
        })
    }
}

/// Whether the condition asks about more than the switches, which are tried both ways.
fn is_about_target(tokens: &Tokens, attribute: &Attribute) -> bool {
    let is_tried = |word| {
        ["all", "any", "not", "(", ")", ","].contains(&word) || cfg::SWITCHES.contains(&word)
    };
    cfg::predicate_of(tokens, attribute)
        .is_some_and(|mut part| !part.all(|index| is_tried(tokens.at(index))))
}

/// For each token, and one past the end, whether it is in one of `ranges`.
fn covered(tokens: &Tokens, ranges: impl Iterator<Item = Range<usize>>) -> Vec<bool> {
    let mut flags = vec![false; tokens.indices().end + 1];
    ranges.for_each(|range| {
        flags[tokens.index_at(range.start)..tokens.index_at(range.end)].fill(true)
    });
    flags
}
