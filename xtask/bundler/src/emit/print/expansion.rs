//! Prints a macro call as what it expands to.

use xtask_support::judges::Edition;

use super::{Printer, Spacing, attribute};
use crate::expand::Predicate;
use crate::syntax::*;

impl<'a> Printer<'a> {
    /// Whether a call is printed as its expansions.
    pub(super) fn expands(&self, call: Node) -> bool {
        call.has(MACRO_ITEMS) && !self.plan.kept_calls.contains(&call.id)
    }

    /// Whether a statement is a call that is printed as statements, which end in their own `;`.
    pub(super) fn is_expanded_statement(&self, statement: Node) -> bool {
        let call = statement.child(MACRO_EXPR).and_then(|it| it.child(MACRO_CALL));
        call.is_some_and(|it| self.expands(it))
    }

    /// Whether an attribute belongs to a call that is not printed, whose expansions then carry it.
    pub(super) fn is_on_expanded_call(&self, attribute: Node) -> bool {
        let call = attribute
            .parent()
            .filter(|it| it.kind() == MACRO_EXPR)
            .and_then(|it| it.child(MACRO_CALL));
        call.is_some_and(|it| {
            self.expands(it) && self.program.calls[&it.id].position == Position::Statements
        })
    }

    pub(super) fn expansions(&mut self, call: Node<'a>) {
        // Expansions are printed without comments, or those in the macro's rules would be repeated
        // at every call.
        let spacing = self.writer.spacing;
        self.writer.token(call, "", false);
        let has_rules = self.program.calls[&call.id].expansions.iter().any(|it| it.rule.is_some());
        if spacing == Spacing::AsWritten && has_rules {
            self.writer.spacing = Spacing::Lines;
        }
        let is_choice = call
            .children_of(MACRO_ITEMS)
            .any(|root| self.program.conditions.contains_key(&root.id));
        let facts = &self.program.calls[&call.id];
        let is_compiled_here =
            |root: &Node| self.linker.graph.machine.compiles(self.program.conditions.get(&root.id));
        let seen: Vec<Node> = call.children_of(MACRO_ITEMS).filter(is_compiled_here).collect();
        match (facts.position, &seen[..]) {
            (Position::Items | Position::Statements, _) => self.in_sequence(call),
            (_, &[root])
                if !is_choice || (spacing == Spacing::LinePerToken && !facts.may_be_external) =>
            {
                self.in_place(root, call)
            }
            _ => self.choice(call),
        }
        self.writer.spacing = spacing;
    }

    /// Prints an expansion that is one expression, pattern or type, in delimiters if it needs them.
    pub(super) fn in_place(&mut self, root: Node<'a>, call: Node<'a>) {
        for part in root.children() {
            if let Some(list) = self.sole_content_of_block(part) {
                self.without_braces(list);
                continue;
            }
            let [open, close] = delimiters(part, call.parent().unwrap_or(call));
            self.writer.before_next(open, call.id);
            self.node(part);
            self.writer.append(close, call.id);
        }
    }

    /// Prints expansions as a run of items or statements. Each gets the `cfg` conditions of the
    /// calls around it, since those calls are not printed.
    fn in_sequence(&mut self, call: Node<'a>) {
        let facts = &self.program.calls[&call.id];
        for root in call.children_of(MACRO_ITEMS) {
            let around = around_calls(root).chain([root]);
            let condition = attribute(&Predicate::all(
                around.filter_map(|it| self.program.conditions.get(&it.id)).cloned(),
            ));
            for part in root.parts() {
                if self.is_live(part) {
                    self.element(part, &condition);
                }
            }
        }
        if facts.may_be_external {
            let others = Predicate::any(
                facts
                    .expansions
                    .iter()
                    .filter_map(|it| self.program.conditions.get(&it.root))
                    .cloned(),
            );
            self.writer.before_next(&format!("{}{{", attribute(&!others)), call.id);
            self.standard_call(call);
            self.writer.append(if self.has_semicolon(call) { ";}" } else { "}" }, call.id);
        }
    }

    /// Prints a call so that it means the standard macro of its name.
    pub(super) fn standard_call(&mut self, call: Node<'a>) {
        self.writer.before_next("::std::", call.id);
        for part in call.children().filter(|part| matches!(part.kind(), PATH | BANG | TOKEN_TREE)) {
            self.node(part);
        }
    }

    fn element(&mut self, part: Node<'a>, condition: &str) {
        let inner = match part.kind() {
            EXPR_STMT => part.child(MACRO_EXPR).and_then(|it| it.child(MACRO_CALL)),
            MACRO_EXPR => part.child(MACRO_CALL),
            kind => Some(part).filter(|_| kind == MACRO_CALL),
        };
        if inner.is_some_and(|it| self.expands(it)) {
            return self.node(part);
        }
        // Few kinds of expression can have an attribute, and a block is one. A block is also a statement
        // without a `;`, and so gives its value if `cfg`s leave nothing after it.
        let is_open = part.is_expression() && !self.has_semicolon(part);
        let is_followed = || around_calls(part).any(|it| it.kind() == EXPR_STMT);
        let needs_block = is_open && is_followed()
            || !condition.is_empty()
                && (part.is_expression() || (inner.is_none() && part.kind() == EXPR_STMT));
        self.writer.before_next(condition, part.id);
        self.writer.before_next(if needs_block { "{" } else { "" }, part.id);
        let needs_semicolon = part.is_expression() && !is_open && !self.is_whole_statement(part);
        match self.sole_content_of_block(part) {
            Some(list) if condition.is_empty() && !needs_semicolon => self.without_braces(list),
            _ => self.node(part),
        }
        if needs_semicolon {
            self.writer.append(";", part.id);
        }
        self.writer.append(if needs_block { "}" } else { "" }, part.id);
    }

    /// Whether an expression has no value and leaves no temporary, so that it needs no `;`.
    fn is_whole_statement(&self, expression: Node) -> bool {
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
    fn sole_content_of_block(&self, part: Node<'a>) -> Option<Node<'a>> {
        let list = part.children().next().filter(|first| first.kind() == STMT_LIST)?;
        let outermost = around_calls(part).last()?;
        let outer = outermost.parent().filter(|parent| parent.kind() == STMT_LIST)?;
        let is_alone = |node: Node| {
            let siblings = node.parent().into_iter().flat_map(Node::children);
            siblings
                .filter(|it| !matches!(it.kind(), L_CURLY | R_CURLY | PATH | BANG | TOKEN_TREE))
                .count()
                == 1
        };
        let chain = Vec::from_iter([part].into_iter().chain(around_calls(part)));
        let is_plain = |node: &Node| {
            !self.plan.edits.changes(node.id) && !self.program.conditions.contains_key(&node.id)
        };
        // Where an edition bears on a block, the two blocks may not mean the same as one.
        let is_of_edition = |list: Node| {
            (list.first().edition < Edition::E2024) == (self.plan.edition < Edition::E2024)
        };
        let can_merge = self.shape.skipped_bodies.is_none()
            && chain.iter().all(|&node| is_alone(node) && is_plain(&node))
            && list.children().filter(|it| it.token().is_some()).all(|brace| is_plain(&brace))
            && !list.has(ATTR)
            && is_of_edition(list)
            && is_of_edition(outer);
        can_merge.then_some(list)
    }

    fn without_braces(&mut self, list: Node<'a>) {
        for statement in list.children().filter(|it| !matches!(it.kind(), L_CURLY | R_CURLY)) {
            if self.is_live(statement) {
                self.node(statement);
            }
        }
    }

    /// Whether the last expression of an expansion takes the `;` of a call around it.
    fn has_semicolon(&self, part: Node) -> bool {
        let mut statements = around_calls(part).filter(|it| it.kind() == EXPR_STMT);
        statements
            .find(|it| it.has(SEMICOLON) || it.next().is_some())
            .is_some_and(|it| it.has(SEMICOLON))
    }
}

/// The macro calls that a node is the result of, with the statements that they make up.
fn around_calls(node: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    node.ancestors()
        .skip(1)
        .take_while(|it| matches!(it.kind(), MACRO_ITEMS | MACRO_CALL | MACRO_EXPR | EXPR_STMT))
}

/// What has to go around `part` for it to stay one piece in the place of `call`.
fn delimiters(part: Node, call: Node) -> [&'static str; 2] {
    let around = call
        .ancestors()
        .skip(1)
        .find(|it| !matches!(it.kind(), MACRO_ITEMS | MACRO_CALL | MACRO_EXPR));
    let around = around.map_or(ERROR, Node::kind);
    let is_delimited = matches!(
        around,
        ARG_LIST
            | ARRAY_EXPR
            | CONST
            | PAREN_EXPR
            | RECORD_EXPR_FIELD
            | STATIC
            | TOKEN_TREE
            | TUPLE_EXPR
            | META
    ) || (around == LET_STMT
        && call.next().is_none_or(|it| it.kind() != LET_ELSE));
    // A statement that opens with a block ends after it.
    let opens_with_block = std::iter::successors(part.parts().next(), |it| it.parts().next())
        .take_while(|it| it.first().origin == part.first().origin)
        .any(|it| matches!(it.kind(), BLOCK_EXPR | IF_EXPR | LOOP_EXPR | MATCH_EXPR | MACRO_EXPR));
    match part.kind() {
        _ if around == STMT_LIST && (call.has(ATTR) || call.parts().any(|it| it.has(ATTR))) => {
            ["{", "}"]
        }
        _ if matches!(around, STMT_LIST | MATCH_ARM) && part.is_expression() => {
            if opens_with_block { ["(", ")"] } else { ["", ""] }
        }
        OR_PAT | RANGE_PAT | DYN_TRAIT_TYPE if around != MATCH_ARM => ["(", ")"],
        LITERAL | MACRO_EXPR => ["", ""],
        _ if !part.is_expression() || is_delimited => ["", ""],
        _ if around == CONST_ARG => ["{", "}"],
        ARRAY_EXPR | CALL_EXPR | METHOD_CALL_EXPR | PAREN_EXPR | PATH_EXPR | TUPLE_EXPR
            if part.find_all(L_CURLY).is_empty() =>
        {
            ["", ""]
        }
        _ => ["(", ")"],
    }
}
