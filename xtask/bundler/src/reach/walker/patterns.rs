//! Tells whether a name in a pattern binds a variable, or matches a constant or a variant.

use super::state::Walker;
use crate::index::{ItemKind, Namespace};
use crate::reach::locals::Presence;
use crate::syntax::*;

impl Walker<'_> {
    pub(super) fn walk_name_pattern(&mut self, pattern: Node) {
        let Some(leaf) = pattern.name_leaf() else { return };
        let name = leaf.first_token().name();
        let index = &self.program.index;
        let found = index.resolve_name(self.scope, name, Namespace::Values);

        // With `mut`, `ref` or `@`, a name cannot mean an item.
        let is_lone_name = pattern.children().count() == 1;
        let is_own_constant = found.items().any(|id| index[id].kind != ItemKind::Function);
        let may_be_outside_constant =
            is_lone_name && name.starts_with(char::is_uppercase) && !found.targets.is_empty();
        if (is_lone_name && is_own_constant) || may_be_outside_constant {
            self.record_uses(&found, pattern);
        }

        // We cannot list what an outside glob such as `use Ordering::*` imports. But by convention
        // a capitalised name in a refutable pattern is a variant, as `None` is.
        let is_outside_variant =
            name == "None" || (may_be_outside_constant && name.len() > 1 && is_refutable(pattern));
        if !is_own_constant && !is_outside_variant {
            let pattern_depth = self.pattern_depth.min(self.locals.depth());
            self.locals.bind(leaf, pattern_depth, self.presence_of(pattern));
        }
        self.walk_children(pattern);
    }

    /// A binding is conditional if its `let` has a `cfg`.
    fn presence_of(&self, pattern: Node) -> Presence {
        let around = pattern.ancestors().find(|node| matches!(node.kind(), LET_STMT | STMT_LIST));
        if let Some(statement) = around
            && statement.kind() == LET_STMT
            && self.program.conditions.contains_key(&statement.id)
        {
            Presence::Conditional
        } else {
            Presence::Always
        }
    }
}

/// Whether a pattern stands in a place where it need not match.
fn is_refutable(pattern: Node) -> bool {
    for node in pattern.ancestors() {
        match node.kind() {
            MATCH_ARM | LET_EXPR | TOKEN_TREE => return true,
            LET_STMT | PARAM | FOR_EXPR => return node.has(LET_ELSE),
            _ => {}
        }
    }
    false
}
