//! Prints a macro call as what it expands to.

use xtask_support::judges::Edition;

use super::delimiters::Delimiters;
use super::nodes::cfg_attribute;
use super::state::Printer;
use crate::emit::writer::Spacing;
use crate::expand::Predicate;
use crate::syntax::*;

impl<'a> Printer<'a> {
    /// Whether a statement is a call that is printed as statements, which end in their own `;`.
    pub(super) fn is_expanded_statement(&self, statement: Node) -> bool {
        call_in(statement).is_some_and(|call| self.is_printed_expanded(call))
    }

    pub(super) fn print_expansions(&mut self, node: Node<'a>) {
        let call = &self.program.calls[&node.id];
        // The gap before the call stays, with its comments.
        self.writer.write_token(node, "");

        // Expansions are printed without comments, or those in the macro's rules would be repeated
        // at every call.
        let outer_spacing = self.writer.spacing;
        let has_rules = call.expansions.iter().any(|expansion| expansion.rule.is_some());
        if outer_spacing == Spacing::AsWritten && has_rules {
            self.writer.spacing = Spacing::Lines;
        }

        if matches!(call.position, Position::Items | Position::Statements) {
            self.print_as_sequence(node);
        } else if let Some(expansion) = self.only_expansion_to_print(node) {
            self.print_in_place(expansion, node);
        } else {
            self.print_choice(node);
        }
        self.writer.spacing = outer_spacing;
    }

    /// The one expansion that can stand for a call, unless the text has to choose between several.
    fn only_expansion_to_print(&self, call: Node<'a>) -> Option<Node<'a>> {
        let conditions = &self.program.conditions;
        let machine = &self.linker.graph.machine;
        let mut compiled_here =
            call.children_of(MACRO_ITEMS).filter(|root| machine.compiles(conditions.get(&root.id)));
        let expansion = compiled_here.next()?;
        if compiled_here.next().is_some() {
            return None;
        }

        let is_conditional =
            call.children_of(MACRO_ITEMS).any(|root| conditions.contains_key(&root.id));
        // A text with a line for each token is only ever compiled on this machine.
        let can_ignore_other_machines = self.writer.spacing == Spacing::LinePerToken
            && !self.program.calls[&call.id].may_be_external;
        if is_conditional && !can_ignore_other_machines { None } else { Some(expansion) }
    }

    /// Prints an expansion that is one expression, pattern or type, in delimiters if it needs them.
    pub(super) fn print_in_place(&mut self, expansion: Node<'a>, call: Node<'a>) {
        for part in expansion.children() {
            if let Some(statements) = self.mergeable_statements(part) {
                self.print_without_braces(statements);
                continue;
            }
            let delimiters = Delimiters::needed_by(part, call.parent().unwrap_or(call));
            self.writer.prefix_next(delimiters.opening(), call.id);
            self.print_node(part);
            self.writer.append(delimiters.closing(), call.id);
        }
    }

    /// Prints expansions as a run of items or statements. Each gets the `cfg` conditions of the
    /// calls around it, since those calls are not printed.
    fn print_as_sequence(&mut self, call: Node<'a>) {
        let program = self.program;
        for expansion in call.children_of(MACRO_ITEMS) {
            let conditions = enclosing_calls(expansion)
                .chain([expansion])
                .filter_map(|node| program.conditions.get(&node.id));
            let attribute = cfg_attribute(&Predicate::all(conditions.cloned()));
            for part in expansion.parts() {
                if self.is_live(part) {
                    self.print_sequence_element(part, &attribute);
                }
            }
        }
        if program.calls[&call.id].may_be_external {
            self.print_standard_fallback(call);
        }
    }

    /// Prints a block that calls the standard macro, for the machines that have none of ours.
    fn print_standard_fallback(&mut self, call: Node<'a>) {
        let program = self.program;
        let expansions = program.calls[&call.id].expansions.iter();
        let conditions = expansions.filter_map(|expansion| program.conditions.get(&expansion.root));
        let attribute = cfg_attribute(&!Predicate::any(conditions.cloned()));

        self.writer.prefix_next(&format!("{attribute}{{"), call.id);
        self.print_standard_call(call);
        self.writer.append(if inherits_semicolon(call) { ";}" } else { "}" }, call.id);
    }

    /// Prints a call so that it means the standard macro of its name.
    pub(super) fn print_standard_call(&mut self, call: Node<'a>) {
        self.writer.prefix_next("::std::", call.id);
        for child in call.children() {
            if matches!(child.kind(), PATH | BANG | TOKEN_TREE) {
                self.print_node(child);
            }
        }
    }

    /// Prints an item, a statement or the last expression of an expansion. `attribute` is its
    /// `#[cfg]`, or empty.
    fn print_sequence_element(&mut self, part: Node<'a>, attribute: &str) {
        let nested_call = call_in(part);
        if nested_call.is_some_and(|call| self.is_printed_expanded(call)) {
            self.print_node(part);
            return;
        }

        let is_expression = part.is_expression();
        let ends_in_semicolon = is_expression && inherits_semicolon(part);
        let needs_semicolon = ends_in_semicolon && !self.is_complete_statement(part);

        // A block is a statement without a `;`, so it gives its value if `cfg`s leave nothing after
        // it.
        let is_unterminated_statement = is_expression
            && !ends_in_semicolon
            && enclosing_calls(part).any(|node| node.kind() == EXPR_STMT);
        // Few kinds of expression can have an attribute, and a block is one.
        let rejects_attribute =
            is_expression || (part.kind() == EXPR_STMT && nested_call.is_none());
        let delimiters =
            if is_unterminated_statement || (rejects_attribute && !attribute.is_empty()) {
                Delimiters::Braces
            } else {
                Delimiters::None
            };

        self.writer.prefix_next(attribute, part.id);
        self.writer.prefix_next(delimiters.opening(), part.id);
        if attribute.is_empty()
            && !needs_semicolon
            && let Some(statements) = self.mergeable_statements(part)
        {
            self.print_without_braces(statements);
        } else {
            self.print_node(part);
        }
        if needs_semicolon {
            self.writer.append(";", part.id);
        }
        self.writer.append(delimiters.closing(), part.id);
    }

    /// Whether an expression has no value and leaves no temporary, so that it needs no `;`.
    fn is_complete_statement(&self, expression: Node) -> bool {
        let has_no_value = match expression.kind() {
            FOR_EXPR | WHILE_EXPR => true,
            BLOCK_EXPR if !expression.has(LABEL) && !expression.has(ASYNC_KW) => {
                expression.child(STMT_LIST).is_some_and(|list| list.tail().is_none())
            }
            _ => false,
        };
        has_no_value && !self.plan.edits.changes(expression.id)
    }

    /// The statements of an expansion that is a plain block, if the call is all that another block
    /// holds. They then need no braces of their own.
    fn mergeable_statements(&self, block: Node<'a>) -> Option<Node<'a>> {
        let inner_list = block.children().next()?;
        if inner_list.kind() != STMT_LIST {
            return None;
        }
        let outer_list = enclosing_calls(block).last()?.parent()?;
        if outer_list.kind() != STMT_LIST || self.shape.skipped_bodies.is_some() {
            return None;
        }

        let mut path_to_outer = std::iter::once(block).chain(enclosing_calls(block));
        let mut braces = inner_list.children().filter(|child| child.token().is_some());
        let can_merge = path_to_outer.all(|node| is_only_content(node) && self.is_untouched(node))
            && braces.all(|brace| self.is_untouched(brace))
            && !inner_list.has(ATTR)
            && self.keeps_drop_order(inner_list)
            && self.keeps_drop_order(outer_list);
        if can_merge { Some(inner_list) } else { None }
    }

    /// Whether a node has neither an edit nor a `cfg`.
    fn is_untouched(&self, node: Node) -> bool {
        !self.plan.edits.changes(node.id) && !self.program.conditions.contains_key(&node.id)
    }

    /// Whether a block is on the same side of edition 2024 as the bundle. If it is not, two blocks
    /// may drop their temporaries at other times than one would.
    fn keeps_drop_order(&self, list: Node) -> bool {
        (list.first_token().edition < Edition::E2024) == (self.plan.edition < Edition::E2024)
    }

    fn print_without_braces(&mut self, list: Node<'a>) {
        for child in list.children() {
            if !matches!(child.kind(), L_CURLY | R_CURLY) && self.is_live(child) {
                self.print_node(child);
            }
        }
    }
}

/// The macro call that an item, a statement or an expression consists of.
fn call_in(node: Node<'_>) -> Option<Node<'_>> {
    match node.kind() {
        EXPR_STMT => node.child(MACRO_EXPR)?.child(MACRO_CALL),
        MACRO_EXPR => node.child(MACRO_CALL),
        MACRO_CALL => Some(node),
        _ => None,
    }
}

/// The macro calls that a node is the result of, with the statements that they make up.
fn enclosing_calls(node: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    node.ancestors()
        .skip(1)
        .take_while(|node| matches!(node.kind(), MACRO_ITEMS | MACRO_CALL | MACRO_EXPR | EXPR_STMT))
}

/// Whether the last expression of an expansion takes the `;` of a call around it.
fn inherits_semicolon(expression: Node) -> bool {
    for statement in enclosing_calls(expression).filter(|node| node.kind() == EXPR_STMT) {
        if statement.has(SEMICOLON) {
            return true;
        }
        if statement.next().is_some() {
            return false;
        }
    }
    false
}

/// Whether a node has no siblings, apart from braces and the written parts of a macro call.
fn is_only_content(node: Node) -> bool {
    let Some(parent) = node.parent() else { return false };
    let contents = parent
        .children()
        .filter(|child| !matches!(child.kind(), L_CURLY | R_CURLY | PATH | BANG | TOKEN_TREE));
    contents.count() == 1
}
