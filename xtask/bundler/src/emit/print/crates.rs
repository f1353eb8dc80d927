//! Prints a whole text: the binary first, and then a module with the inlined libraries.

use super::state::{Printer, Shape};
use crate::emit::link::Linker;
use crate::emit::plan::Plan;
use crate::emit::writer::{Bracket, Printed, Spacing};
use crate::project::CrateId;
use crate::syntax::Node;

impl<'a> Printer<'a> {
    pub fn print(linker: &'a Linker<'a>, plan: &'a Plan, shape: &'a Shape<'a>) -> Printed {
        let mut printer = Self::new(linker, plan, shape);
        printer.writer.write_raw(&shape.head);
        if let Some(binary) = printer.live_root(CrateId::BINARY) {
            printer.print_node(binary);
        }
        printer.writer.end_line();
        printer.print_libraries();
        printer.define_choosers();
        printer.writer.finish()
    }

    /// The root module of a crate, if anything in the crate is live.
    fn live_root(&self, krate: CrateId) -> Option<Node<'a>> {
        let index = &self.program.index;
        let root = index[index.root(krate)?].item;
        if self.plan.live.contains(root) { Some(self.program.node(root)) } else { None }
    }

    fn print_libraries(&mut self) {
        let dependencies = self.program.index.project.ids().filter(|&id| id != CrateId::BINARY);
        let libraries: Vec<Node> = dependencies.filter_map(|id| self.live_root(id)).collect();
        if libraries.is_empty() {
            return;
        }

        let shape = self.shape;
        let space = if shape.indentation.is_some() { " " } else { "" };
        self.writer.spacing = shape.libraries;
        self.writer.write_raw(&shape.libraries_head);
        self.writer.write_raw(&format!("mod {}{space}{{", self.linker.libraries_module));
        self.writer.open_bracket(Bracket::Plain);

        for library in libraries {
            self.writer.replace_next_gap("\n\n");
            self.print_node(library);
        }

        if shape.libraries != Spacing::Minified {
            self.writer.write_raw("\n");
        }
        self.writer.write_raw("}\n");
    }
}
