//! What a macro call refers to: by its expansions, or by its arguments if the macro is not ours.

use super::state::Walker;
use crate::index::Namespace;
use crate::reach::locals::Presence;
use crate::reach::references::Qualifier;
use crate::syntax::*;

impl Walker<'_> {
    pub(super) fn walk_macro_call(&mut self, node: Node) {
        let program = self.program;
        let Some(call) = program.calls.get(&node.id) else { return };
        let Some(path) = node.child(PATH).map(Path::of) else { return };

        for attribute in node.children_of(ATTR) {
            self.walk(attribute);
        }
        let head = program.index.resolve(self.scope, &path, Namespace::Macros).head;
        self.record_anchor(&path, head);

        if call.may_be_external
            && let Some(arguments) = node.child(TOKEN_TREE)
        {
            if call.expansions.is_empty() {
                self.record_uses(&call.found, node);
            }
            if call.standard != Some("stringify") {
                self.walk_macro_arguments(arguments, call.standard);
            }
        }
        for expansion in node.children_of(MACRO_ITEMS) {
            self.walk(expansion);
        }
    }

    /// Walks the arguments of a macro that we do not expand. `standard_name` is the name of the
    /// macro if it is one of the standard library's.
    pub(super) fn walk_macro_arguments(&mut self, list: Node, standard_name: Option<&str>) {
        if matches!(standard_name, Some("write" | "writeln")) {
            self.record_mention_of("write_fmt", list.id, Qualifier::Receiver);
        }

        let mut format_string = None;
        let mut named_arguments = Vec::new();
        if let Some(position) = standard_name.and_then(standard::format_string_at) {
            let mut arguments = list.parts().skip(position);
            format_string = arguments.next().map(|argument| argument.id);
            named_arguments = arguments.filter(|&argument| is_named_argument(argument)).collect();
        }

        let may_declare_variables = standard_name.is_none() && list.has_parent(MACRO_CALL);
        let mut depth = self.locals.depth();
        for argument in list.children() {
            if may_declare_variables && let Some(name) = declared_name(argument) {
                self.locals.leave(depth);
                self.declare_variable(name);
                depth = self.locals.depth();
                continue;
            }

            self.pattern_depth = depth;
            // Another crate's macro may take any of its strings for a format string.
            if standard_name.is_none() || format_string == Some(argument.id) {
                self.walk_format_string(argument, &named_arguments);
            }
            self.walk_macro_argument(argument, &named_arguments);
        }
        self.locals.leave(depth);
    }

    fn walk_macro_argument(&mut self, argument: Node, named_arguments: &[Node]) {
        if argument.kind() == IDENT {
            // A name that was left unparsed follows a `.` or a `::`.
            self.record_mention(argument.id, Qualifier::Unknown);
        } else if named_arguments.iter().any(|named| named.id == argument.id) {
            // In `name = value`, the name refers to nothing.
            for value in argument.parts().skip(1) {
                self.walk(value);
            }
        } else {
            self.walk(argument);
        }
    }

    /// Binds a variable that outlives the call. That is only a guess at what the macro does, so any
    /// item of the same name is kept too.
    fn declare_variable(&mut self, leaf: Node) {
        let name = leaf.first_token().name();
        let found = self.program.index.resolve_name(self.scope, name, Namespace::Values);
        self.record_uses(&found, leaf);
        self.locals.bind(leaf, self.locals.depth(), Presence::Always);
    }

    /// A name in braces is a variable or a constant, unless one of the named arguments has it.
    fn walk_format_string(&mut self, argument: Node, named_arguments: &[Node]) {
        let Some(literal) = string_leaf(argument) else { return };
        let text = literal.first_token().text;
        for range in format_names(text) {
            let name = &text[range];
            if named_arguments.iter().any(|named| named.first_token().name() == name) {
                continue;
            }
            if !self.refer_to_variable(name, literal) {
                let found = self.program.index.resolve_name(self.scope, name, Namespace::Values);
                self.record_uses(&found, literal);
            }
        }
    }
}

/// The leaf of an argument that is a string, whether or not it was parsed as an expression.
fn string_leaf(argument: Node<'_>) -> Option<Node<'_>> {
    match argument.kind() {
        LITERAL => argument.child(STRING),
        STRING => Some(argument),
        _ => None,
    }
}

/// The leaf of an argument that looks like a variable being declared, as `n`, `a` and `b` do in
/// `input! { n: usize, (a, b): (u8, u8) }`.
fn declared_name(argument: Node<'_>) -> Option<Node<'_>> {
    let [leaf] = argument.leaves()[..] else { return None };
    if argument.kind() != PATH_EXPR || leaf.kind() != IDENT {
        return None;
    }

    let mut previous = argument;
    for next in argument.following() {
        let is_lone_colon = next.kind() == COLON && !next.first_token().is_joint;
        if is_lone_colon {
            let ends_pattern = previous.id == argument.id || previous.kind() == R_PAREN;
            return if ends_pattern { Some(leaf) } else { None };
        }
        let is_in_tuple = matches!(next.kind(), COMMA | MUT_KW | PATH_EXPR | R_PAREN | UNDERSCORE);
        if !is_in_tuple {
            return None;
        }
        previous = next;
    }
    None
}

/// Whether an argument has the form `name = value`.
fn is_named_argument(argument: Node) -> bool {
    let operator = argument.children().filter(|child| child.token().is_some()).map(Node::kind);
    argument.kind() == BIN_EXPR && operator.eq([EQ])
}
