//! What a macro call refers to: by its expansions, or by its arguments if the macro is not ours.

use super::{Mention, Qualifier, Walker};
use crate::index::Namespace;
use crate::syntax::*;

impl Walker<'_> {
    pub(super) fn call(&mut self, node: Node) {
        let (program, path) = (self.program, node.child(PATH).map(Path::of));
        let Some((call, path)) = program.calls.get(&node.id).zip(path) else { return };
        node.children_of(ATTR).for_each(|it| self.walk(it));
        self.anchor(&path, program.index.resolve(self.scope, &path, Namespace::Macros).head);
        if let Some(list) = node.child(TOKEN_TREE).filter(|_| call.may_be_external) {
            if call.expansions.is_empty() {
                self.add(&call.found, node);
            }
            if call.standard != Some("stringify") {
                self.arguments(list, call.standard);
            }
        }
        node.children_of(MACRO_ITEMS).for_each(|root| self.walk(root));
    }

    /// `standard` is the name of the macro if it is one of the standard library's.
    pub(super) fn arguments(&mut self, list: Node, standard: Option<&str>) {
        if let Some("write" | "writeln") = standard {
            let (scope, is_compiled_here, qualifier) =
                (self.scope, self.is_compiled_here, Qualifier::Receiver);
            let mention =
                Mention { name: "write_fmt", leaf: list.id, qualifier, scope, is_compiled_here };
            self.found.mentions.push(mention);
        }
        let format_at = standard.and_then(standard::format_string_at);
        let format = format_at.and_then(|at| list.parts().nth(at));
        let after_format = list.parts().skip(format_at.map_or(usize::MAX, |at| at + 1));
        let named: Vec<Node> = after_format.filter(|&it| is_named_argument(it)).collect();

        let may_declare = standard.is_none() && list.is_in(MACRO_CALL);
        let mut depth = self.locals.depth();
        for argument in list.children() {
            if may_declare && let Some(name) = declared_name(argument) {
                self.locals.leave(depth);
                self.declaration(name);
                depth = self.locals.depth();
                continue;
            }
            self.pattern = depth;
            // Another crate's macro may take any of its strings for a format.
            if standard.is_none() || format.is_some_and(|it| it.id == argument.id) {
                self.format_string(argument, &named);
            }
            if argument.kind() == IDENT {
                // A name that was left unparsed follows a `.` or a `::`.
                self.mention(argument.id, Qualifier::Unknown);
            } else if named.iter().any(|it| it.id == argument.id) {
                argument.parts().skip(1).for_each(|value| self.walk(value));
            } else {
                self.walk(argument);
            }
        }
        self.locals.leave(depth);
    }

    /// Takes a name for a new variable that outlives the call. In case it is not, the item of that
    /// name stays too.
    fn declaration(&mut self, name: Node) {
        let index = &self.program.index;
        self.add(&index.resolve_name(self.scope, name.first().name(), Namespace::Values), name);
        self.locals.bind(name, self.locals.depth(), false);
    }

    /// A name in braces is a variable or a constant, unless one of the `named` arguments has it.
    fn format_string(&mut self, argument: Node, named: &[Node]) {
        let literal =
            if argument.kind() == LITERAL { argument.child(STRING) } else { Some(argument) };
        let Some(literal) = literal.filter(|it| it.kind() == STRING) else { return };
        let (text, index) = (literal.first().text, &self.program.index);
        for name in format_names(text).into_iter().map(|range| &text[range]) {
            if named.iter().all(|it| it.first().name() != name) && !self.variable(name, literal) {
                self.add(&index.resolve_name(self.scope, name, Namespace::Values), literal);
            }
        }
    }
}

/// The leaf of an argument that looks like a variable being declared, as `n`, `a` and `b` do in
/// `input! { n: usize, (a, b): (u8, u8) }`.
fn declared_name(argument: Node<'_>) -> Option<Node<'_>> {
    let [leaf] = argument.leaves()[..] else { return None };
    if argument.kind() != PATH_EXPR || leaf.kind() != IDENT {
        return None;
    }
    let is_lone_colon = |node: Node| node.kind() == COLON && !node.first().is_joint;
    let mut last = argument;
    for next in argument.following() {
        if is_lone_colon(next) {
            return (last.id == argument.id || last.kind() == R_PAREN).then_some(leaf);
        }
        let is_in_tuple = matches!(next.kind(), COMMA | MUT_KW | PATH_EXPR | R_PAREN | UNDERSCORE);
        if !is_in_tuple {
            return None;
        }
        last = next;
    }
    None
}

/// `name = value`.
fn is_named_argument(argument: Node) -> bool {
    let mut operator = argument.children().filter(|it| it.token().is_some()).map(Node::kind);
    argument.kind() == BIN_EXPR && operator.next() == Some(EQ) && operator.next().is_none()
}
