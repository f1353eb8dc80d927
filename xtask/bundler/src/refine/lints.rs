//! Acts on the warnings that the finished file gets.

use std::collections::BTreeSet;

use super::context::Context;
use crate::emit::{AllowedLints, Printed};
use crate::index::{ItemId, ItemKind};
use crate::oracle::{Diagnostic, Outcome};
use crate::project::CrateId;
use crate::reach::{Choices, Live};

/// The lints of one file.
#[derive(Debug)]
pub struct Lints<'l, 'a> {
    pub context: &'l Context<'a>,
    pub file: &'l Printed,
    /// The items in the file.
    pub live: &'l Live,
    /// What each run of rustc made of the file.
    pub outcomes: &'l [&'l Outcome],
}

impl Lints<'_, '_> {
    /// Drops the imports that rustc finds unused, and allows the other lints that bundling has
    /// brought out. Returns whether the file has to be printed again.
    pub fn silence(&self, choices: &mut Choices, allowed: &mut AllowedLints) -> bool {
        let mut has_changed = false;

        let unused_imports = self.unused_imports();
        for &import in &unused_imports {
            has_changed |= choices.held_back.insert(import);
        }

        for diagnostic in self.outcomes.iter().flat_map(|outcome| &outcome.diagnostics) {
            let Some(lint) = diagnostic.lint() else { continue };
            let owners = self.owners_of(diagnostic);
            if owners.iter().any(|owner| unused_imports.contains(owner)) {
                continue;
            }

            let is_in_solver = owners.first().is_some_and(|&owner| self.is_in_solver(owner));
            if !is_in_solver && allowed.in_libraries.insert(lint.to_owned()) {
                has_changed = true;
            } else if diagnostic.is_error && !has_changed {
                // A lint is allowed in the whole file only if it is an error and nothing else
                // helps.
                has_changed = allowed.everywhere.insert(lint.to_owned());
            }
        }
        has_changed
    }

    /// The imports that every run finds unused. Any import from the standard library may be a trait
    /// that a method call needs, so they were all kept, and only rustc's warnings show which can
    /// go.
    fn unused_imports(&self) -> BTreeSet<ItemId> {
        let Some((first, others)) = self.outcomes.split_first() else { return BTreeSet::new() };
        let mut unused = self.unused_imports_in(first);
        for outcome in others {
            let also_unused = self.unused_imports_in(outcome);
            unused.retain(|import| also_unused.contains(import));
        }
        unused
    }

    fn unused_imports_in(&self, outcome: &Outcome) -> BTreeSet<ItemId> {
        let mut imports = BTreeSet::new();
        for diagnostic in &outcome.diagnostics {
            if diagnostic.lint() != Some("unused_imports") {
                continue;
            }
            for id in self.owners_of(diagnostic) {
                let is_import = self.context.index[id].kind == ItemKind::Import;
                if is_import && !self.live.exposed.contains(&id) {
                    imports.insert(id);
                }
            }
        }
        imports
    }

    /// The item of each node that a diagnostic points at.
    fn owners_of(&self, diagnostic: &Diagnostic) -> Vec<ItemId> {
        let context = self.context;
        let nodes = diagnostic.places.iter().flat_map(|place| self.file.nodes_in(place.clone()));
        nodes.filter_map(|id| context.program.owner(context.node(id))).collect()
    }

    fn is_in_solver(&self, item: ItemId) -> bool {
        self.context.index[item].krate == CrateId::BINARY
    }
}
