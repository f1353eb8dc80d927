//! Removes the trait impls and overrides of live types that the program does not need.
//!
//! That a removal compiles proves nothing: the standard library behaves differently for a type
//! that is `Eq`, and a provided method steps in for an override. So a removal stands only if rustc
//! emits the same code with it as without it.

use anyhow::Result;
use rustc_hash::FxHashSet;

use super::{Examiner, Trial, View};
use crate::bundle::emit;
use crate::bundle::index::{Header, ItemId, ItemKind};
use crate::bundle::oracle::Emit;
use crate::bundle::project::CrateId;
use crate::bundle::reach::Live;
use crate::bundle::standard::{self, is_in};
use crate::bundle::syntax::*;

/// Traits that the compiler itself acts on, for all code that touches the type.
const ALWAYS_KEPT: &str = "Copy Drop Send Sync Unpin";

impl Examiner<'_> {
    pub fn remove_unused_impls(&mut self) -> Result<()> {
        let before = self.settle(Emit::Code, None)?;
        let with_all = self.choices.clone();
        self.choices.held_back.extend(self.unused(&before));
        // Each round gives back more, and the last one everything.
        for round in 0.. {
            let Ok(after) = self.without_errors().and_then(|()| self.settle(Emit::Code, Some(&before.printed))) else { break };
            let differences = before.codes().zip(after.codes()).flat_map(|(one, other)| one.differences(other));
            let names: FxHashSet<&str> = differences.flat_map(|it| it.split(|it: char| !it.is_alphanumeric() && it != '_')).collect();
            if std::env::var_os("DUMP").is_some() { for (a, b) in before.codes().zip(after.codes()) { eprintln!("DIFF {:?}", a.differences(b).take(10).collect::<Vec<_>>()); } }
            if names.is_empty() && before.outcomes.len() == after.outcomes.len() {
                self.checked = Some(after);
                return Ok(());
            } else if !self.restore_for_differences(&names, round) {
                break;
            }
        }
        self.choices = with_all;
        Ok(())
    }

    /// Puts back what the code needs in order to compile.
    fn without_errors(&mut self) -> Result<()> {
        let index = &self.program().index;
        loop {
            let live = self.learn_calls()?;
            // Without the solver's bodies the text, and so the cached answer, outlasts most edits.
            let is_solvers = |&id: &ItemId| index[id].krate == CrateId::BINARY && self.can_skip_body(id);
            let skipped = self.graph.items(&live).filter(is_solvers).collect();
            let trial = self.try_as_written(live, View { skipped_bodies: Some(&skipped), ..View::default() }, Emit::Nothing, &[])?;
            if !trial.has_errors() || !self.repair(&trial) {
                self.restore(emit::adoptable(self.graph, &trial.live));
                return Ok(());
            }
        }
    }

    /// The impls, derives and overrides of which rustc emitted no function.
    fn unused(&self, trial: &Trial) -> Vec<ItemId> {
        let (program, index) = (self.program(), &self.program().index);
        let lines = trial.codes().flat_map(|code| &code.functions).filter_map(|it| it.line);
        let owners = lines.filter_map(|line| program.owner(program.tree.node(trial.printed.node_at_line(line, 1)?)));
        let emitted: FxHashSet<ItemId> = owners.flat_map(|id| index.ancestors(id)).collect();
        let elsewhere = self.names_called_elsewhere(&trial.live);
        let is_removable = |&id: &ItemId| match index[id].kind {
            ItemKind::Impl | ItemKind::Derive => self.is_removable_impl(id, &trial.live),
            ItemKind::Function => self.is_override(id) && !elsewhere.contains(index[id].name),
            _ => false,
        };
        let is_seen = |&id: &ItemId| self.graph.machine.sees_all(program.conditions_of(program.node(id)));
        self.graph.items(&trial.live).filter(|id| !emitted.contains(id)).filter(is_removable).filter(is_seen).collect()
    }

    /// The methods that code for another machine names.
    fn names_called_elsewhere(&self, live: &Live) -> FxHashSet<&'static str> {
        let mentions = self.graph.items(live).flat_map(|id| &self.graph.references(id).mentions);
        mentions.filter(|it| !it.is_seen).map(|it| it.name).collect()
    }

    fn trait_name(&self, id: ItemId) -> Option<&'static str> {
        let program = self.program();
        match program.index[id].kind {
            ItemKind::Derive => Some(program.index[id].name),
            _ => Some(Path::of(Header::of(program.node(id))?.of_trait?.child(PATH)?).last_name()),
        }
    }

    fn is_removable_impl(&self, id: ItemId, live: &Live) -> bool {
        let index = &self.program().index;
        // rustc's evidence is about this machine, so what other code can get hold of stays whole.
        let about = match self.graph.impls.get(&id) {
            Some(header) => header.types.first().unwrap_or(&header.traits).clone(),
            None => Vec::from_iter(index[id].parent),
        };
        self.trait_name(id).is_some_and(|name| !is_in(ALWAYS_KEPT, name)) && !about.iter().any(|it| live.exposed.contains(it))
    }

    fn is_override(&self, id: ItemId) -> bool {
        let (program, declared) = (self.program(), self.graph.implemented(id));
        match program.index.holder(id).and_then(|holder| self.trait_name(holder)) {
            Some(name) if declared.is_empty() => standard::is_provided(name, program.index[id].name),
            Some(_) => declared.iter().all(|&it| program.node(it).has(BLOCK_EXPR)),
            None => false,
        }
    }

    /// Puts back impls of the types in `names`: first those with no function, which can only have
    /// mattered by being there, and then any. Says whether there were such.
    fn restore_for_differences(&mut self, names: &FxHashSet<&str>, round: usize) -> bool {
        let index = &self.program().index;
        let impl_of = |id: ItemId| index.holder(id).unwrap_or(id);
        let mut held_back: Vec<ItemId> = self.choices.held_back.iter().copied().filter(|&id| index[id].kind != ItemKind::Import).collect();
        held_back.retain(|&id| {
            let suspects = self.suspects([impl_of(id)].into_iter());
            suspects.iter().any(|it| it.bound.self_type.name().is_none_or(|name| names.contains(name)))
        });
        let is_marker = |&id: &ItemId| match index[id].kind {
            ItemKind::Derive => is_in("Eq PartialEq", index[id].name),
            kind => kind == ItemKind::Impl && index.children(id).iter().all(|&it| index[it].kind != ItemKind::Function || self.is_override(it)),
        };
        if round < 2 && held_back.iter().any(is_marker) {
            held_back.retain(is_marker);
        }
        let has_any = !held_back.is_empty();
        self.restore(held_back);
        has_any
    }
}
