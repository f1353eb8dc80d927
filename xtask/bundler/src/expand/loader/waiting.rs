//! Comes back to the calls, attributes and derives that had to wait until their crate was read.

use anyhow::Result;

use super::state::Loader;
use crate::expand::context::LookupMode;
use crate::expand::lookup::macros_in_text;
use crate::expand::procedural::{Invocation, WaitingNode, attach_output, record_failure};
use crate::procedural::Output;
use crate::project::CrateId;
use crate::syntax::{META, Node, PATH, Path};

impl Loader<'_> {
    pub fn expand_waiting_calls(&mut self, krate: CrateId) -> Result<()> {
        // Each way of going on is tried only once those before it have nothing left to do.
        loop {
            self.refresh_imports();
            let has_advanced = self.retry_calls(|_| LookupMode::TextOrPath)?
                || self.retry_calls(final_only_for_include)?
                || self.run_procedures(krate)?
                || self.stop_waiting_for_attributes(krate)?
                || self.retry_calls(|_| LookupMode::Final)?;
            if !has_advanced {
                return Ok(());
            }
        }
    }

    /// The last round may have defined macros and other names, which changes what imports mean.
    fn refresh_imports(&mut self) {
        for bare in &self.bare_imports {
            let name = self.program.index.imports[&bare.import].path.last_name();
            let macros = macros_in_text(&self.program, &self.text_scopes, bare.macros, name);
            if let Some(import) = self.program.index.imports.get_mut(&bare.import) {
                import.macros_in_text = macros;
            }
        }
        self.program.index.forget_imports();
    }

    /// Tries each waiting call again, and says whether any could be done.
    fn retry_calls(&mut self, mode_for: fn(Node) -> LookupMode) -> Result<bool> {
        let mut has_advanced = false;
        for mut call in std::mem::take(&mut self.waiting_calls) {
            call.context.lookup_mode = mode_for(self.node(call.id));
            if !self.try_call(call.id, &mut call.context)? {
                self.waiting_calls.push(call);
                continue;
            }
            has_advanced = true;
            if let Some(reservation) = call.reservation {
                self.text_scopes.fill(reservation, call.context.macros);
            }
        }
        Ok(has_advanced)
    }

    /// Runs the procedural macros that `krate` uses and that can be resolved by now, and says
    /// whether there were any.
    fn run_procedures(&mut self, krate: CrateId) -> Result<bool> {
        let outputs = self.procedures.run(&self.program, krate, self.expander);
        let has_advanced = !outputs.is_empty();
        for (invocation, output) in outputs {
            self.visit_output(invocation, output)?;
        }
        Ok(has_advanced)
    }

    fn visit_output(&mut self, invocation: Invocation, output: Output) -> Result<()> {
        match attach_output(&mut self.program, &mut self.procedures, &invocation, output) {
            Ok(Some((call, expansion))) => {
                let WaitingNode { context: mut inside, reservation, .. } = invocation.waiting;
                inside.lookup_mode = LookupMode::TextOnly;
                inside.procedural_depth += 1;
                let macros = self.visit_expansion(call, expansion, inside)?;
                self.text_scopes.fill(reservation, macros);
            }
            Ok(None) => {}
            Err(failure) => {
                record_failure(&mut self.program, &invocation, failure);
                // An item under a failed attribute is still read, so that paths can reach it.
                let is_attribute = self.node(invocation.path).has_parent(META);
                if is_attribute {
                    self.visit_as_plain_item(invocation.waiting)?;
                }
            }
        }
        Ok(())
    }

    /// Reads the waiting items of `krate` as plain ones, and says whether there were any. Their
    /// attributes are a derive's helpers, or macros that the judge has.
    fn stop_waiting_for_attributes(&mut self, krate: CrateId) -> Result<bool> {
        let all_items = &mut self.procedures.waiting_items;
        let items: Vec<WaitingNode> = all_items.extract_if(.., |item| item.is_in(krate)).collect();
        let has_advanced = !items.is_empty();
        for item in items {
            self.visit_as_plain_item(item)?;
        }
        Ok(has_advanced)
    }

    fn visit_as_plain_item(&mut self, mut item: WaitingNode) -> Result<()> {
        self.visit_settled(item.node, &mut item.context)?;
        self.text_scopes.fill(item.reservation, item.context.macros);
        Ok(())
    }
}

/// `include!` goes before the other built-in macros, since the included file may define macros
/// that shadow them.
fn final_only_for_include(call: Node) -> LookupMode {
    let is_include = call.child(PATH).is_some_and(|path| Path::of(path).last_name() == "include");
    if is_include { LookupMode::Final } else { LookupMode::TextOnly }
}
