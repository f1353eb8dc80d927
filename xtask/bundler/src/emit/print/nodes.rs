//! The recursive walk that prints a node with its edits, and without its dead children.

use super::state::Printer;
use crate::emit::writer::Spacing;
use crate::expand::Predicate;
use crate::syntax::*;

impl<'a> Printer<'a> {
    pub(super) fn print_node(&mut self, node: Node<'a>) {
        match self.plan.edits.wrapper(node.id) {
            Some([before, after]) => {
                self.writer.prefix_next(before, node.id);
                self.print_unwrapped(node);
                self.writer.append(after, node.id);
            }
            None => self.print_unwrapped(node),
        }
    }

    fn print_unwrapped(&mut self, node: Node<'a>) {
        if let Some(token) = node.token() {
            self.print_edited_leaf(node, token);
            return;
        }

        let program = self.program;
        match node.kind() {
            MACRO_CALL => {
                if let Some(predicate) = program.predicates.get(&node.id) {
                    // The call is a `cfg!` whose value is known.
                    let value = *predicate == Predicate::Known(true);
                    self.writer.write_token(node.leaves()[0], &value.to_string());
                } else if program.calls.contains_key(&node.id) {
                    self.print_call(node);
                } else {
                    self.print_children(node);
                }
            }
            ATTR => match program.predicates.get(&node.id) {
                Some(condition) => {
                    self.writer.write_token(node.leaves()[0], &cfg_attribute(condition));
                }
                None => self.print_children(node),
            },
            MACRO_RULES => self.print_macro_definition(node),
            IMPL if self.writer.spacing == Spacing::Minified => self.print_joined_impl(node),
            BLOCK_EXPR if self.is_skipped_body(node) => self.writer.append("{loop{}}", node.id),
            _ => self.print_children(node),
        }
    }

    fn is_skipped_body(&self, block: Node) -> bool {
        if let Some(skipped) = self.shape.skipped_bodies
            && let Some(parent) = block.parent()
            && parent.kind() == FN
            && let Some(function) = self.program.index.item_at(parent.id)
        {
            skipped.contains(&function)
        } else {
            false
        }
    }

    fn print_children(&mut self, node: Node<'a>) {
        let drops_braces = self.has_needless_braces(node);
        let drops_self_list = self.imports_only_self(node);

        let mut follows_dropped_node = false;
        for child in node.children_with_removed() {
            let is_dropped = match child.kind() {
                COMMA => {
                    child.is_removed()
                        || follows_dropped_node
                        || drops_braces
                        || self.is_spare_comma(child)
                }
                L_CURLY | R_CURLY => drops_braces,
                COLON | USE_TREE_LIST if drops_self_list => true,
                SEMICOLON if node.kind() == EXPR_STMT => self.is_expanded_statement(node),
                _ => !self.is_live(child),
            };
            follows_dropped_node = is_dropped && child.token().is_none();
            if follows_dropped_node {
                self.writer.skip(child.first_token());
            }
            if is_dropped {
                continue;
            }

            // An entry that has become the first of its list needs no space before it. It keeps a
            // line break, unless the list's braces are gone.
            if self.is_first_live_entry(child) && (drops_braces || child.first_token().gap == " ") {
                self.writer.replace_next_gap("");
            }
            self.print_child(child, node);
        }
    }

    /// Prints a child, after anything that has to be inserted before it.
    fn print_child(&mut self, child: Node<'a>, parent: Node<'a>) {
        match (parent.kind(), child.kind()) {
            (ITEM_LIST, R_CURLY) => self.print_macro_reexports(parent),
            // A tuple that `cfg`s have left with one element needs a comma to stay one.
            (TUPLE_EXPR, R_PAREN) if parent.parts().count() == 1 && !parent.has(COMMA) => {
                self.writer.append(",", parent.id);
            }
            _ => {}
        }
        self.print_node(self.program.tree.node(self.plan.edits.in_place_of(child.id)));
    }

    fn print_edited_leaf(&mut self, leaf: Node<'a>, token: &Token) {
        let Some(replacement) = self.plan.edits.replacement(leaf.id) else {
            self.print_leaf(leaf, token);
            return;
        };
        if replacement.is_later && !self.program.stringified.contains(&token.origin) {
            self.writer.replace_next_gap("");
        }
        self.print_leaf_as(leaf, token, &replacement.text);
    }

    /// Prints a leaf that has no edit. It may still need another spelling in the bundle.
    pub(super) fn print_leaf(&mut self, leaf: Node<'a>, token: &Token) {
        match self.required_spelling(token) {
            Some(spelling) => self.print_leaf_as(leaf, token, &spelling),
            None => self.print_leaf_as(leaf, token, token.text),
        }
    }

    /// The new text of a `$crate`, or of a name that the bundle's edition has made a keyword.
    fn required_spelling(&self, token: &Token) -> Option<String> {
        let edition = self.plan.edition;
        match token.kind {
            CRATE_KW if token.text != "crate" => {
                Some(self.linker.absolute_path(self.program.sources.owner(token.origin)))
            }
            IDENT if token.is_new_keyword_in(edition) => Some(format!("r#{}", token.text)),
            LIFETIME_IDENT if token.is_new_keyword_in(edition) => Some(format!("{}_", token.text)),
            _ => None,
        }
    }

    pub(super) fn print_leaf_as(&mut self, leaf: Node<'a>, token: &Token, text: &str) {
        let is_stringified = self.program.stringified.contains(&token.origin);
        if is_stringified || self.is_last_stringified {
            self.writer.write_stringified_token(leaf, text);
        } else {
            self.writer.write_token(leaf, text);
        }
        self.is_last_stringified = is_stringified;
    }
}

/// The `#[cfg(…)]` for a condition, or nothing if the condition always holds.
pub(super) fn cfg_attribute(condition: &Predicate) -> String {
    match condition {
        Predicate::Known(true) => String::new(),
        _ => format!("#[cfg({condition})]"),
    }
}
