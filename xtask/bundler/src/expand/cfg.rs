//! Reads the predicate of a `cfg`: what the bundler settles, and what the judge's machine decides.

use std::collections::BTreeMap;

use super::context::Context;
use super::predicate::Predicate;
use super::program::Program;
use crate::project::{CrateId, Project};
use crate::syntax::*;

/// Reads the predicate that `leaves` spell. Each option that does not depend on the judge, such as
/// a feature, is also replaced in the text by its value, and what is around it is simplified.
pub fn settle_predicate(program: &mut Program, leaves: &[NodeId], context: &Context) -> Predicate {
    let leaves: Vec<Node> = leaves.iter().map(|&leaf| program.tree.node(leaf)).collect();
    let mut settler = Settler {
        project: program.index.project,
        krate: context.krate,
        edits: &mut program.edits,
        cfg_options: &mut program.cfg_options,
    };
    settler.settle(&leaves)
}

/// The parts of a `Program` that settling needs, which can be borrowed beside its tree.
#[derive(Debug)]
struct Settler<'a> {
    project: &'a Project,
    krate: CrateId,
    edits: &'a mut Edits,
    cfg_options: &'a mut BTreeMap<String, Origin>,
}

impl Settler<'_> {
    fn settle(&mut self, leaves: &[Node]) -> Predicate {
        match leaves {
            [] => Predicate::FALSE,
            [_, open, _, ..] if open.kind() == L_PAREN => self.settle_combination(leaves),
            _ => self.settle_option(leaves),
        }
    }

    /// Settles `all(…)`, `any(…)` or `not(…)`.
    fn settle_combination(&mut self, leaves: &[Node]) -> Predicate {
        let operator = leaves[0].first_token().name();
        let group = &leaves[1..];
        let operands = split_at_commas(contents_of(group), |leaf| *leaf.first_token());
        let operands = operands.into_iter().map(|operand| self.settle(operand));
        let combination = match operator {
            "any" => Predicate::any(operands),
            "not" => !Predicate::all(operands),
            _ => Predicate::all(operands),
        };

        // A macro might match the simpler form by another rule, so its input stays as it is.
        let is_in_macro = group[0].is_in_expansion();
        if !is_in_macro && leaves.iter().any(|leaf| self.edits.changes(leaf.id)) {
            self.edits.replace(leaves, combination.to_string());
        }
        combination
    }

    /// Settles `name` or `name = "value"`.
    fn settle_option(&mut self, leaves: &[Node]) -> Predicate {
        let first = leaves[0].first_token();
        let name = first.name();
        let option = match leaves.get(2).and_then(|leaf| string_value(leaf.first_token().text)) {
            Some(value) => format!("{name}={value:?}"),
            None => name.to_owned(),
        };
        self.cfg_options.entry(option.clone()).or_insert(first.origin);
        if depends_on_machine(name) || self.project.switches.contains(&option) {
            return Predicate::Option(option);
        }

        let is_set = name == "true" || self.project[self.krate].cfgs.contains(&option);
        let settled = Predicate::Known(is_set);
        self.edits.replace(leaves, settled.to_string());
        settled
    }
}

/// Whether the machine or the flags of a build decide the option.
fn depends_on_machine(name: &str) -> bool {
    name.starts_with("target_") || matches!(name, "debug_assertions" | "unix" | "windows" | "panic")
}
