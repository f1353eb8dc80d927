//! Prints the macros that stay, with the rules that are used, and their calls.

use xtask_support::judges::Edition;

use super::{Printer, attribute};
use crate::expand::Predicate;
use crate::index::ItemId;
use crate::syntax::*;

impl<'a> Printer<'a> {
    /// Prints a token of a macro's rules or of a call's arguments, with the edit that all of its
    /// expansions agree on.
    fn written(&mut self, leaf: Node<'a>) {
        let is_unexpanded =
            !self.plan.live.verbatim.is_empty() && !self.plan.votes.has(leaf.first());
        let guess = is_unexpanded.then(|| self.linker.guess_path(leaf)).flatten();
        self.leaf(
            leaf,
            leaf.first(),
            self.plan.votes.replacement(leaf.first()).or(guess.as_deref()),
        );
    }

    pub(super) fn definition(&mut self, node: Node<'a>) {
        let Some(id) = self.program.index.at(node.id) else { return };
        for child in node.children() {
            match (child.kind(), self.linker.export_name(id)) {
                (ATTR, Some(_))
                    if node.attribute("macro_export").is_some_and(|it| it.id == child.id) =>
                {
                    self.writer.token(child, "#[macro_export]", false)
                }
                (NAME, Some(name)) => self.writer.token(child, name, false),
                (TOKEN_TREE, _) => self.rules(id, &child.leaves()),
                _ => self.node(child),
            }
        }
    }

    fn rules(&mut self, definition: ItemId, leaves: &[Node<'a>]) {
        let ranges = self.program.macros[&definition].ranges().enumerate();
        let mut kept: Vec<_> = ranges
            .filter(|&(number, _)| self.plan.kept_rules.contains(&(definition, number)))
            .map(|(_, range)| range)
            .collect();
        // A macro for another machine may have matched no call here, and must still have a rule. After a
        // fault, we cannot be sure which rules match.
        if kept.is_empty() || !self.plan.live.verbatim.is_empty() {
            let all_rules = 1..leaves.len() - 1;
            kept = vec![all_rules];
        }
        for at in [0].into_iter().chain(kept.into_iter().flatten()).chain([leaves.len() - 1]) {
            let token = leaves[at].first();
            let is_fragment =
                at >= 3 && leaves[at - 1].kind() == COLON && leaves[at - 3].kind() == DOLLAR;
            match token.text {
                "pat"
                    if is_fragment
                        && token.edition < Edition::E2021
                        && self.plan.edition >= Edition::E2021 =>
                {
                    self.leaf(leaves[at], token, Some("pat_param"))
                }
                "expr_2021" if is_fragment && self.plan.edition < Edition::E2024 => {
                    self.leaf(leaves[at], token, Some("expr"))
                }
                _ => self.written(leaves[at]),
            }
        }
    }

    /// At the end of a library, gives its exported macros their own names back.
    pub(super) fn exports(&mut self, body: Node<'a>) {
        let index = &self.program.index;
        let Some(root) =
            body.parent().and_then(|it| index.at(it.id)).filter(|&it| index[it].parent.is_none())
        else {
            return;
        };
        for &id in
            self.plan.imported_macros.iter().filter(|&&it| index[it].krate == index[root].krate)
        {
            if let Some(new) = self.linker.export_name(id) {
                let condition = Predicate::all(
                    self.program.conditions_of(self.program.node(id)).into_iter().cloned(),
                );
                let name = self.program.node(id).name_leaf().map_or("", |it| it.first().text);
                let raw = if name == "gen" { "r#" } else { "" };
                self.writer.new_line();
                self.writer.before_next(&attribute(&condition), body.id);
                self.writer.append(&format!("pub use crate::{new} as {raw}{name};"), body.id);
            }
        }
    }

    pub(super) fn call(&mut self, node: Node<'a>) {
        if self.expands(node) {
            return self.expansions(node);
        }
        for child in node.children().filter(|it| it.kind() != MACRO_ITEMS) {
            match child.kind() {
                TOKEN_TREE if !self.program.calls[&node.id].may_be_external => {
                    child.leaves().into_iter().for_each(|it| self.written(it))
                }
                _ => self.node(child),
            }
        }
    }
}
