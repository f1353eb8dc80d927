//! Prints the macros that stay, with the rules that are used, and their calls.

use std::ops::Range;

use xtask_support::judges::Edition;

use super::nodes::cfg_attribute;
use super::state::Printer;
use crate::emit::plan::RuleId;
use crate::expand::Predicate;
use crate::index::ItemId;
use crate::syntax::*;

impl<'a> Printer<'a> {
    pub(super) fn print_call(&mut self, call: Node<'a>) {
        if self.is_printed_expanded(call) {
            self.print_expansions(call);
            return;
        }

        // The arguments of a macro that may not be ours have been parsed and edited as code.
        let has_parsed_arguments = self.program.calls[&call.id].may_be_external;
        for child in call.children() {
            match child.kind() {
                MACRO_ITEMS => {}
                TOKEN_TREE if !has_parsed_arguments => {
                    for leaf in child.leaves() {
                        self.print_unexpanded_leaf(leaf);
                    }
                }
                _ => self.print_node(child),
            }
        }
    }

    /// Prints a token of a macro's rules or of a call's arguments, with the edit that all of its
    /// expansions agree on.
    fn print_unexpanded_leaf(&mut self, leaf: Node<'a>) {
        let token = leaf.first_token();
        let plan = self.plan;
        if let Some(text) = plan.votes.replacement(token) {
            self.print_leaf_as(leaf, token, text);
            return;
        }

        // When code is kept verbatim, so are rules that no call here has expanded.
        let needs_guess = !plan.live.verbatim.is_empty() && !plan.votes.contains(token);
        if needs_guess && let Some(guess) = self.linker.guess_path(leaf) {
            self.print_leaf_as(leaf, token, &guess);
        } else {
            self.print_leaf(leaf, token);
        }
    }

    pub(super) fn print_macro_definition(&mut self, node: Node<'a>) {
        let Some(definition) = self.program.index.item_at(node.id) else { return };
        let export_name = self.linker.export_name(definition);
        let export_attribute = node.attribute("macro_export").map(|attribute| attribute.id);

        for child in node.children() {
            match (child.kind(), export_name) {
                // This drops any `local_inner_macros`, which the linker has replaced with paths.
                (ATTR, Some(_)) if export_attribute == Some(child.id) => {
                    self.writer.write_token(child, "#[macro_export]");
                }
                (NAME, Some(name)) => self.writer.write_token(child, name),
                (TOKEN_TREE, _) => self.print_rules(definition, &child.leaves()),
                _ => self.print_node(child),
            }
        }
    }

    /// `leaves` are those of all the rules, with the delimiters around them.
    fn print_rules(&mut self, definition: ItemId, leaves: &[Node<'a>]) {
        let last = leaves.len() - 1;
        let kept_rules = self.ranges_of_kept_rules(definition);

        // A macro for another machine may have matched no call here, and must still have a rule.
        // When code is kept verbatim, we cannot be sure which rules match.
        if kept_rules.is_empty() || !self.plan.live.verbatim.is_empty() {
            self.print_rule_leaves(leaves, 0..leaves.len());
            return;
        }
        self.print_rule_leaves(leaves, 0..1);
        for rule in kept_rules {
            self.print_rule_leaves(leaves, rule);
        }
        self.print_rule_leaves(leaves, last..leaves.len());
    }

    fn ranges_of_kept_rules(&self, definition: ItemId) -> Vec<Range<usize>> {
        let mut kept = Vec::new();
        for (number, range) in self.program.macros[&definition].ranges().enumerate() {
            if self.plan.kept_rules.contains(&RuleId { definition, number }) {
                kept.push(range);
            }
        }
        kept
    }

    fn print_rule_leaves(&mut self, leaves: &[Node<'a>], positions: Range<usize>) {
        for position in positions {
            let leaf = leaves[position];
            if ends_before_fragment_specifier(&leaves[..position])
                && let Some(specifier) = translate_specifier(leaf.first_token(), self.plan.edition)
            {
                self.print_leaf_as(leaf, leaf.first_token(), specifier);
            } else {
                self.print_unexpanded_leaf(leaf);
            }
        }
    }

    /// If `body` is that of a library's root, gives its exported macros their own names back.
    pub(super) fn print_macro_reexports(&mut self, body: Node<'a>) {
        let index = &self.program.index;
        let Some(module) = body.parent().and_then(|parent| index.item_at(parent.id)) else {
            return;
        };
        if index[module].parent.is_some() {
            return;
        }
        for &definition in &self.plan.imported_macros {
            if index[definition].krate == index[module].krate
                && let Some(export_name) = self.linker.export_name(definition)
            {
                self.print_macro_reexport(definition, export_name, body);
            }
        }
    }

    fn print_macro_reexport(&mut self, definition: ItemId, export_name: &str, body: Node) {
        let node = self.program.node(definition);
        let condition = Predicate::all(self.program.conditions_of(node).into_iter().cloned());
        let own_name = match node.name_leaf().map_or("", |leaf| leaf.first_token().text) {
            // This is a keyword since edition 2024.
            "gen" => "r#gen",
            name => name,
        };
        self.writer.new_line();
        self.writer.prefix_next(&cfg_attribute(&condition), body.id);
        self.writer.append(&format!("pub use crate::{export_name} as {own_name};"), body.id);
    }
}

/// Whether some leaves end in `$name:`.
fn ends_before_fragment_specifier(leaves: &[Node]) -> bool {
    matches!(leaves, [.., dollar, _, colon] if dollar.kind() == DOLLAR && colon.kind() == COLON)
}

/// The fragment specifier that matches in `edition` what this one matches in its own, if it
/// differs.
fn translate_specifier(specifier: &Token, edition: Edition) -> Option<&'static str> {
    match specifier.text {
        "pat" if specifier.edition < Edition::E2021 && edition >= Edition::E2021 => {
            Some("pat_param")
        }
        "expr_2021" if edition < Edition::E2024 => Some("expr"),
        _ => None,
    }
}
