//! The procedural macros that are known, and their uses that have not been run yet.

use std::collections::BTreeMap;
use std::mem;

use rustc_hash::FxHashMap;

use super::attributes::{macro_input, path_of, unknown_attributes};
use super::exchange::Request;
use super::invocation::{Invocation, WaitingNode};
use crate::expand::program::Program;
use crate::index::{ItemId, Namespace};
use crate::procedural::{Batch, Expander, Kind, Output, Procedure};
use crate::project::CrateId;
use crate::syntax::*;

#[derive(Debug, Default)]
pub struct Procedures {
    by_crate: BTreeMap<CrateId, Vec<Procedure>>,
    /// Each macro's index among those of its crate.
    indices: FxHashMap<ItemId, usize>,
    /// How many tokens all macros have made so far.
    pub(super) generated_token_count: u32,
    /// The items whose attributes have not been resolved yet.
    pub waiting_items: Vec<WaitingNode>,
    /// The names in `#[derive]`s that have not been resolved to a procedural macro.
    pub waiting_derives: Vec<WaitingNode>,
    /// The calls that have been resolved and not run yet.
    calls: Vec<Invocation>,
}

impl Procedures {
    pub(super) fn define(&mut self, krate: CrateId, definition: ItemId, procedure: Procedure) {
        let procedures = self.by_crate.entry(krate).or_default();
        self.indices.insert(definition, procedures.len());
        procedures.push(procedure);
    }

    /// Returns `None` unless the item is a procedural macro.
    pub fn get(&self, program: &Program, definition: ItemId) -> Option<&Procedure> {
        let index = *self.indices.get(&definition)?;
        self.by_crate.get(&program.index[definition].krate)?.get(index)
    }

    /// Queues a call of the function-like macro `definition`.
    pub fn queue_call(
        &mut self,
        program: &Program,
        waiting: WaitingNode,
        definition: ItemId,
        input: &[Token],
    ) {
        let Some(path) = program.tree.node(waiting.node).child(PATH) else { return };
        let request = Request::new(self.indices[&definition], &[], input);
        self.calls.push(Invocation { definition, path: path.id, waiting, request });
    }

    /// Runs each waiting use in the crate `caller` whose macro can be resolved by now.
    pub fn run(
        &mut self,
        program: &Program,
        caller: CrateId,
        expander: &dyn Expander,
    ) -> Vec<(Invocation, Output)> {
        let mut by_macro_crate: BTreeMap<CrateId, Vec<Invocation>> = BTreeMap::new();
        for invocation in self.take_resolved(program, caller) {
            let macro_crate = program.index[invocation.definition].krate;
            by_macro_crate.entry(macro_crate).or_default().push(invocation);
        }

        let mut results = Vec::new();
        for (macro_crate, invocations) in by_macro_crate {
            let requests = invocations.iter().map(|invocation| invocation.request.text.as_str());
            let outputs = expander.expand(&Batch {
                project: program.index.project,
                caller,
                macros: macro_crate,
                procedures: &self.by_crate[&macro_crate],
                requests: requests.collect(),
            });
            results.extend(invocations.into_iter().zip(outputs));
        }
        results
    }

    /// Takes the uses in `krate` that are ready to run: its calls, then its attributes, and then
    /// its derives.
    fn take_resolved(&mut self, program: &Program, krate: CrateId) -> Vec<Invocation> {
        let mut invocations: Vec<Invocation> =
            self.calls.extract_if(.., |call| call.waiting.is_in(krate)).collect();
        for item in mem::take(&mut self.waiting_items) {
            if item.is_in(krate)
                && let Some(invocation) = self.resolve_attribute(program, &item)
            {
                invocations.push(invocation);
            } else {
                self.waiting_items.push(item);
            }
        }
        for derive in mem::take(&mut self.waiting_derives) {
            if derive.is_in(krate)
                && let Some(invocation) = self.resolve_derive(program, &derive)
            {
                invocations.push(invocation);
            } else {
                self.waiting_derives.push(derive);
            }
        }
        invocations
    }

    /// The use of the item's first attribute that is a procedural macro.
    fn resolve_attribute(&self, program: &Program, waiting: &WaitingNode) -> Option<Invocation> {
        let item = program.tree.node(waiting.node);
        for attribute in unknown_attributes(item) {
            let Some(path) = path_of(attribute) else { continue };
            let Some(definition) = self.resolve(program, path, Kind::Attribute, waiting) else {
                continue;
            };
            let list = attribute.child(META).and_then(|meta| meta.child(TOKEN_TREE));
            let arguments = list.map(Node::tokens).unwrap_or_default();
            let input = macro_input(item, attribute);
            let request = Request::new(self.indices[&definition], contents_of(&arguments), &input);
            return Some(Invocation {
                definition,
                path: path.id,
                waiting: waiting.clone(),
                request,
            });
        }
        None
    }

    fn resolve_derive(&self, program: &Program, waiting: &WaitingNode) -> Option<Invocation> {
        let name = program.tree.node(waiting.node);
        let attribute = name.ancestors().find(|ancestor| ancestor.kind() == ATTR)?;
        let item = attribute.parent()?;
        let path = name.child(PATH)?;

        let definition = self.resolve(program, path, Kind::Derive, waiting)?;
        let request = Request::new(self.indices[&definition], &[], &macro_input(item, attribute));
        Some(Invocation { definition, path: path.id, waiting: waiting.clone(), request })
    }

    /// The procedural macro of this kind that `path` means at a waiting node.
    fn resolve(
        &self,
        program: &Program,
        path: Node,
        kind: Kind,
        waiting: &WaitingNode,
    ) -> Option<ItemId> {
        let index = &program.index;
        let path = Path::of(path);
        let mut found = index.resolve(waiting.context.scope, &path, Namespace::Macros).found;
        if let Some(name) = path.bare_name() {
            found.add(&index.macro_use(waiting.context.krate, name.name()));
        }
        found.items().find(|&definition| {
            self.get(program, definition).is_some_and(|procedure| procedure.kind == kind)
        })
    }
}
