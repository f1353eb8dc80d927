//! Finds the macros that a crate of procedural macros defines.

use super::super::loader::{Context, Loader};
use crate::bundle::index::{Item, ItemKind};
use crate::bundle::procedural::{Kind, Procedure};
use crate::bundle::syntax::*;

impl Loader<'_> {
    /// Records a node of a procedural-macro crate if it defines a macro, and returns whether the
    /// node has to be read further. The macros are functions at the crate's root, but a
    /// `macro_rules!` macro may generate them.
    pub fn visit_procedure(&mut self, id: NodeId, context: &Context) -> bool {
        let node = self.node(id);
        let words = |name| {
            let tokens = node.attribute(name)?.meta().into_iter().map(|it| *it.first());
            Some(tokens.filter(Token::is_word).map(|it| it.name()).collect::<Vec<_>>())
        };
        let Some(function) = node.name_leaf().filter(|_| node.kind() == FN).map(Node::first) else {
            return matches!(node.kind(), MACRO_RULES | MACRO_CALL | PATH)
                || words("macro_use").is_some();
        };
        let (kind, name, helpers) = match words("proc_macro_derive").as_deref() {
            Some([_, name, rest @ ..]) => {
                (Kind::Derive, *name, rest.get(1..).unwrap_or_default().to_vec())
            }
            _ if words("proc_macro_attribute").is_some() => {
                (Kind::Attribute, function.name(), Vec::new())
            }
            _ if words("proc_macro").is_some() => (Kind::Function, function.name(), Vec::new()),
            _ => return false,
        };
        let procedure = Procedure { kind, function: function.text, helpers };
        let item = Item { name, visible_in: None, ..self.describe(id, ItemKind::Macro, context) };
        let item = self.program.index.add(item);
        self.program.index.declare(context.scope, item);
        let of_crate = self.procedures.defined.entry(context.krate).or_default();
        self.procedures.numbers.insert(item, of_crate.len());
        of_crate.push(procedure);
        false
    }
}
