//! The recursive walk over an item's nodes, which opens and closes the scopes of its variables.

use super::state::Walker;
use crate::expand::Program;
use crate::index::{ItemId, ItemKind, Namespace, Target};
use crate::reach::locals::Presence;
use crate::reach::machine::Machine;
use crate::reach::references::{Anchor, Qualifier, References};
use crate::syntax::*;

/// Collects what an item's own code refers to. The items inside it have references of their own.
pub fn read_references(item: ItemId, program: &Program, machine: &Machine) -> References {
    let node = program.node(item);
    let mut walker = Walker::new(item, program, machine);
    match program.index[item].kind {
        ItemKind::Import => walker.walk_import(node),
        ItemKind::Macro | ItemKind::Variant => {}
        _ => walker.walk_contents(node),
    }
    walker.finish()
}

impl Walker<'_> {
    fn walk_import(&mut self, node: Node) {
        let declaration = node.ancestors().find(|node| matches!(node.kind(), USE | EXTERN_CRATE));
        if let Some(declaration) = declaration
            && let Some(visibility) = declaration.child(VISIBILITY)
        {
            self.walk(visibility);
        }

        let index = &self.program.index;
        let path = index.imports[&self.item].path.clone();
        let head = index.head_of_import(self.item);
        self.references.anchors.push(Anchor { path, head, scope: self.scope });

        // The import of a trait may be all that names a crate of the judge's.
        if let Some(Target::Foreign(krate)) = head
            && index.project[krate].is_on_judge()
        {
            self.references.foreign.push((krate, node.id));
        }
    }

    /// Walks a node inside the item, under any `cfg` that the node has.
    pub(super) fn walk(&mut self, node: Node) {
        if node.token().is_some() {
            return;
        }
        if let Some(item) = self.program.index.item_at(node.id) {
            if node.kind() == MACRO_RULES {
                self.locals.define_macro(item);
            } else if self.is_in_body && node.is_in_expansion() {
                self.protect_names_in_nested_item(node);
            }
            return;
        }

        let was_compiled_here = self.is_compiled_here;
        if let Some(condition) = self.program.conditions.get(&node.id) {
            self.is_compiled_here = was_compiled_here && self.machine.compiles([condition]);
            if !self.is_compiled_here && node.kind() == LET_STMT {
                self.references.shares_variables = true;
            }
        }
        self.walk_contents(node);
        self.is_compiled_here = was_compiled_here;
    }

    /// Marks for renaming the variables that share a name with an item that this nested item uses.
    /// It cannot use those variables, but without hygiene they would still shadow the name.
    fn protect_names_in_nested_item(&mut self, item: Node) {
        for expression in item.find_all(PATH_EXPR) {
            let Some(path) = expression.child(PATH).map(Path::of) else { continue };
            let Some(name) = path.bare_name() else { continue };
            let found = self.program.index.resolve_name(self.scope, name.name(), Namespace::Values);
            if found.items().next().is_some() {
                self.locals.refer_to_item(name);
            }
        }
    }

    pub(super) fn walk_children(&mut self, node: Node) {
        for child in node.children() {
            self.walk(child);
        }
    }

    fn walk_contents(&mut self, node: Node) {
        let depth = self.locals.depth();
        match node.kind() {
            // Each leaf of a `use` is an item of its own.
            USE => {}
            ATTR => self.walk_attribute(node),
            PATH => self.walk_path(node),
            IDENT_PAT => self.walk_name_pattern(node),
            MACRO_CALL => self.walk_macro_call(node),
            METHOD_CALL_EXPR => self.walk_member_access(node, Qualifier::Receiver),
            ASSOC_TYPE_ARG => self.walk_member_access(node, Qualifier::OfType),
            LABEL => {
                if let Some(&label) = node.leaves().first() {
                    self.locals.bind(label, depth, Presence::Always);
                }
            }
            LIFETIME if node.has_parent(BREAK_EXPR) || node.has_parent(CONTINUE_EXPR) => {
                for label in node.leaves() {
                    self.locals.refer(label.first_token().name(), label, self.program);
                }
            }
            LET_STMT | LET_EXPR | FOR_EXPR => self.walk_value_then_pattern(node),
            IF_EXPR => self.walk_if(node),
            STMT_LIST => self.walk_statements(node),
            PARAM_LIST | MATCH_ARM => {
                self.pattern_depth = depth;
                self.walk_children(node);
            }
            _ => self.walk_children(node),
        }
        if ends_variables(node) {
            self.locals.leave(depth);
        }
    }

    /// Walks `value.name()`, or the `Name = Type` in a list of generic arguments.
    fn walk_member_access(&mut self, node: Node, qualifier: Qualifier) {
        if let Some(name) = node.name_leaf() {
            self.record_mention(name.id, qualifier);
        }
        self.walk_children(node);
    }

    /// Walks a `let` or a `for`. The variables of its pattern are not in scope in the value that it
    /// matches, so the pattern and the loop's body come last.
    fn walk_value_then_pattern(&mut self, node: Node) {
        let pattern = node.parts().find(|part| part.kind() != LABEL).map(|part| part.id);
        let body = match node.kind() {
            FOR_EXPR => node.parts().last().map(|part| part.id),
            _ => None,
        };
        let sees_variables = |child: Node| Some(child.id) == pattern || Some(child.id) == body;

        for child in node.children().filter(|&child| !sees_variables(child)) {
            self.walk(child);
        }
        self.pattern_depth = self.locals.depth();
        for child in node.children().filter(|&child| sees_variables(child)) {
            self.walk(child);
        }
    }

    /// The variables of an `if let` are not in scope in its `else`.
    fn walk_if(&mut self, node: Node) {
        let depth = self.locals.depth();
        for child in node.children() {
            if child.kind() == ELSE_KW {
                self.locals.leave(depth);
            }
            self.walk(child);
        }
    }

    fn walk_statements(&mut self, list: Node) {
        let outer_scope = self.scope;
        let was_in_body = self.is_in_body;

        if let Some(&block) = self.program.index.blocks.get(&list.id) {
            self.scope = block;
            self.locals.enter_block(block);
        }
        // A body that returns `impl Trait` counts as part of the signature, since callers get hold
        // of the types in it.
        self.is_in_body = was_in_body || !returns_impl_trait(self.program.node(self.item));
        self.walk_children(list);

        self.scope = outer_scope;
        self.is_in_body = was_in_body;
    }
}

/// Whether the variables and labels that are declared in a node go out of scope at its end.
fn ends_variables(node: Node) -> bool {
    matches!(
        node.kind(),
        STMT_LIST
            | BLOCK_EXPR
            | CLOSURE_EXPR
            | MATCH_ARM
            | IF_EXPR
            | WHILE_EXPR
            | FOR_EXPR
            | LOOP_EXPR
            | FN_PTR_TYPE
    )
}

fn returns_impl_trait(function: Node) -> bool {
    function.child(RET_TYPE).is_some_and(|output| !output.find_all(IMPL_TRAIT_TYPE).is_empty())
}
