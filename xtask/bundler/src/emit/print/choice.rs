//! Prints an expression, a pattern or a type whose macro the judge's `cfg`s pick.
//!
//! A `#[cfg]` cannot stand there, and a block around the choices would turn a place into a copy of
//! its value. So the file gets a small macro for each condition, which picks one of two groups.

use super::state::Printer;
use crate::expand::Predicate;
use crate::syntax::*;

impl<'a> Printer<'a> {
    /// Prints `by_cfg_1!((first) else (by_cfg_2!((second) else (third))))`.
    pub(super) fn print_choice(&mut self, call: Node<'a>) {
        let mut expansions: Vec<Node> = call.children_of(MACRO_ITEMS).collect();
        // The last `else` has the standard macro, if the call may mean that, or the last expansion.
        let may_be_external = self.program.calls[&call.id].may_be_external;
        let fallback = if may_be_external { None } else { expansions.pop() };

        for &expansion in &expansions {
            let condition = self.program.conditions.get(&expansion.id);
            let chooser = self.chooser_for(condition.cloned().unwrap_or(Predicate::Known(true)));
            self.writer.prefix_next(&format!("crate::{chooser}!(("), call.id);
            self.print_alternative(expansion, call);
            self.writer.append(") else (", call.id);
        }
        match fallback {
            Some(expansion) => self.print_alternative(expansion, call),
            None => self.print_standard_call(call),
        }
        self.writer.append(&"))".repeat(expansions.len()), call.id);
    }

    fn print_alternative(&mut self, expansion: Node<'a>, call: Node<'a>) {
        self.writer.replace_next_gap("");
        self.print_in_place(expansion, call);
    }

    /// The name of the macro that chooses by `condition`. `define_choosers` will define it.
    fn chooser_for(&mut self, condition: Predicate) -> String {
        if let Some(position) = self.chooser_conditions.iter().position(|known| *known == condition)
        {
            return self.chooser_name(position);
        }
        self.chooser_conditions.push(condition);
        self.chooser_name(self.chooser_conditions.len() - 1)
    }

    fn chooser_name(&self, position: usize) -> String {
        format!("{}_{}", self.linker.chooser_prefix, position + 1)
    }

    /// Defines the macros that `print_choice` has called. They are found by their paths, so they
    /// can come last.
    pub(super) fn define_choosers(&mut self) {
        for (position, condition) in self.chooser_conditions.iter().enumerate() {
            let name = self.chooser_name(position);
            self.writer.write_raw(&format!(
                "#[cfg({condition})]\n\
                 macro_rules! {name} {{ (($($a:tt)*) else $b:tt) => {{ $($a)* }} }}\n\
                 #[cfg(not({condition}))]\n\
                 macro_rules! {name} {{ ($a:tt else ($($b:tt)*)) => {{ $($b)* }} }}\n\
                 #[allow(unused_imports)]\n\
                 use {name};\n"
            ));
        }
    }
}
