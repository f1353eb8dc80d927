//! Prints an expression, a pattern or a type whose macro the judge's `cfg`s pick.
//!
//! A `#[cfg]` cannot stand there, and a block around the choices would turn a place into a copy of
//! its value. So the file gets a small macro for each condition, which picks one of two groups.

use super::Printer;
use crate::expand::Predicate;
use crate::syntax::*;

impl<'a> Printer<'a> {
    /// Prints `by_cfg_1!((first) else (by_cfg_2!((second) else (third))))`.
    pub(super) fn choice(&mut self, call: Node<'a>) {
        let mut roots: Vec<Node> = call.children_of(MACRO_ITEMS).collect();
        let last = if self.program.calls[&call.id].may_be_external { None } else { roots.pop() };
        for &root in &roots {
            let condition = self.program.conditions.get(&root.id);
            let name = self.chooser_for(condition.cloned().unwrap_or(Predicate::Known(true)));
            self.writer.before_next(&format!("crate::{name}!(("), call.id);
            self.alternative(root);
            self.writer.append(") else (", call.id);
        }
        match last {
            Some(root) => self.alternative(root),
            None => self.standard_call(call),
        }
        self.writer.append(&"))".repeat(roots.len()), call.id);
    }

    fn alternative(&mut self, root: Node<'a>) {
        self.writer.replace_next_gap("");
        self.in_place(root, root.parent().unwrap_or(root));
    }

    fn chooser_for(&mut self, condition: Predicate) -> String {
        let known = self.choosers.iter().position(|known| *known == condition);
        let number = known.unwrap_or(self.choosers.len());
        if known.is_none() {
            self.choosers.push(condition);
        }
        self.chooser_name(number)
    }

    fn chooser_name(&self, number: usize) -> String {
        format!("{}_{}", self.linker.chooser, number + 1)
    }

    /// Defines the macros that `choice` has called. They are found by their paths, so they can come last.
    pub(super) fn define_choosers(&mut self) {
        for (number, condition) in self.choosers.iter().enumerate() {
            let name = self.chooser_name(number);
            self.writer.raw(&format!(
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
