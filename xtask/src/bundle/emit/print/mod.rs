//! Prints the live part of the tree, with its edits.

mod expansion;

use rustc_hash::FxHashSet;

use super::writer::{Printed, Spacing, Writer};
use super::{Linker, Plan};
use crate::bundle::expand::{Predicate, Program};
use crate::bundle::index::ItemId;
use crate::bundle::project::CrateId;
use crate::bundle::syntax::*;
use crate::judges::Edition;

/// How a text is laid out.
pub struct Shape<'a> {
    pub binary: Spacing,
    pub libraries: Spacing,
    /// Whole lines for the top of the file, and for the top of the libraries' module.
    pub head: String,
    pub libraries_head: String,
    pub aligned_with: Option<&'a Printed>,
    /// Functions whose bodies rustc need not look at. No file that is handed over has any.
    pub skipped_bodies: Option<&'a FxHashSet<ItemId>>,
}

pub struct Printer<'a> {
    linker: &'a Linker<'a>,
    program: &'a Program<'a>,
    plan: &'a Plan,
    shape: &'a Shape<'a>,
    writer: Writer<'a>,
    /// The last token is one that `stringify!` prints.
    was_spelled: bool,
    /// The last impl has been left open for the members of the next.
    is_impl_open: bool,
}

impl<'a> Printer<'a> {
    pub fn print(linker: &'a Linker<'a>, plan: &'a Plan, shape: &'a Shape<'a>) -> Printed {
        let (program, writer) = (linker.graph.program, Writer::new(shape.binary, shape.aligned_with));
        let mut printer = Self { linker, program, plan, shape, writer, was_spelled: false, is_impl_open: false };
        let index = &program.index;
        let root = |id| Some(index[index.root(id)?].item).filter(|&it| plan.live.contains(it));
        let libraries: Vec<ItemId> = index.project.ids().skip(1).filter_map(root).collect();

        printer.writer.raw(&shape.head);
        root(CrateId::BINARY).into_iter().for_each(|it| printer.node(program.node(it)));
        printer.writer.end_line();
        if !libraries.is_empty() {
            printer.writer.spacing = shape.libraries;
            printer.writer.raw(&format!("{}mod {}{{", shape.libraries_head, linker.libraries));
            libraries.into_iter().for_each(|it| printer.node(program.node(it)));
            printer.writer.raw(if shape.libraries == Spacing::Minified { "}\n" } else { "\n}\n" });
        }
        printer.writer.finish()
    }

    fn is_live(&self, node: Node) -> bool {
        let has_live = |kind| node.children_of(kind).any(|it| self.is_live(it));
        match (self.program.index.at(node.id), node.kind()) {
            _ if node.is_removed() => false,
            (Some(item), _) => self.plan.live.contains(item),
            (_, USE | USE_TREE_LIST) => has_live(USE_TREE),
            (_, USE_TREE) => has_live(USE_TREE_LIST),
            (_, ATTR) if self.is_on_expanded_call(node) => false,
            (_, ATTR) => {
                let list = node.child(META).and_then(|it| it.child(TOKEN_TREE));
                list.is_none_or(|list| !list.has(PATH_TYPE) || list.parts().any(|it| self.is_live(it)))
            }
            (_, MACRO_CALL) if node.has(MACRO_ITEMS) && self.program.calls[&node.id].position == Position::Items => has_live(MACRO_ITEMS),
            (_, MACRO_ITEMS) => node.parts().any(|it| self.is_live(it)),
            _ => true,
        }
    }

    fn node(&mut self, node: Node) {
        let wrapper = self.plan.edits.wrapper(node.id);
        wrapper.into_iter().for_each(|[before, _]| self.writer.before_next(before, node.id));
        match (node.token(), node.kind()) {
            (Some(token), _) => self.leaf(node, token, self.plan.edits.replacement(node.id).map(|it| &*it.text)),
            (_, MACRO_CALL) if node.has(MACRO_ITEMS) => self.call(node),
            (_, MACRO_RULES) => self.definition(node),
            (_, IMPL) if self.writer.spacing == Spacing::Minified => self.joined_impl(node),
            (_, BLOCK_EXPR) if self.is_skipped(node) => self.writer.append("{loop{}}", node.id),
            _ => self.children(node),
        }
        wrapper.into_iter().for_each(|[_, after]| self.writer.append(after, node.id));
    }

    /// Prints inherent impls that follow each other under one header as one impl.
    fn joined_impl(&mut self, node: Node) {
        let header = |it: Node| it.children().filter(|it| it.kind() != ASSOC_ITEM_LIST).map(Node::text).collect::<Vec<_>>();
        let is_plain = |it: Node| it.kind() == IMPL && !it.has(FOR_KW) && !it.is_expanded() && it.child(ASSOC_ITEM_LIST).is_some_and(|it| !it.has(ATTR));
        let next = std::iter::successors(node.next(), |it| it.next()).find(|&it| self.is_live(it));
        let goes_on = next.is_some_and(|next| is_plain(node) && is_plain(next) && header(node) == header(next));
        let is_open = std::mem::replace(&mut self.is_impl_open, false);
        for child in node.children().filter(|&it| self.is_live(it)).collect::<Vec<_>>() {
            if child.kind() != ASSOC_ITEM_LIST {
                if !is_open {
                    self.node(child);
                }
                continue;
            }
            for member in child.children() {
                if self.is_live(member) && !(is_open && member.kind() == L_CURLY) && !(goes_on && member.kind() == R_CURLY) {
                    self.node(member);
                }
            }
        }
        self.is_impl_open = goes_on;
    }

    fn is_skipped(&self, body: Node) -> bool {
        let function = body.parent().filter(|it| it.kind() == FN).and_then(|it| self.program.index.at(it.id));
        self.shape.skipped_bodies.zip(function).is_some_and(|(skipped, function)| skipped.contains(&function))
    }

    fn children(&mut self, node: Node) {
        let mut follows_dead = false;
        let is_bare = self.has_needless_braces(node);
        for child in node.children_with_removed() {
            let is_dead = match child.kind() {
                COMMA => child.is_removed() || follows_dead || is_bare || self.is_spare_comma(child),
                L_CURLY | R_CURLY => is_bare,
                SEMICOLON if node.kind() == EXPR_STMT => self.is_expanded_statement(node),
                _ => !self.is_live(child),
            };
            follows_dead = is_dead && child.token().is_none();
            if follows_dead {
                self.writer.skip(child.first());
            } else if !is_dead {
                if child.kind() == R_CURLY && node.kind() == ITEM_LIST {
                    self.exports(node);
                }
                self.node(self.program.tree.node(self.plan.edits.in_place_of(child.id)));
            }
        }
    }

    /// `use a::{b};`, once the rest of the list has gone.
    fn has_needless_braces(&self, list: Node) -> bool {
        let mut live = list.parts().filter(|&it| list.kind() == USE_TREE_LIST && self.is_live(it));
        self.writer.spacing == Spacing::Minified && live.next().is_some_and(|it| it.first().kind != SELF_KW) && live.next().is_none()
    }

    /// A comma before `)` may make a tuple, and an unknown macro may count on any.
    fn is_spare_comma(&self, comma: Node) -> bool {
        let Some(list) = comma.parent().filter(|_| self.writer.spacing == Spacing::Minified) else { return false };
        let following = |it: Node<'_>| std::iter::successors(it.next(), |it| it.next()).find(|&it| it.kind() != COMMA && self.is_live(it)).map(Node::kind);
        match list.kind() {
            TUPLE_EXPR | TUPLE_PAT | TUPLE_TYPE if list.parts().count() < 2 => false,
            TOKEN_TREE => list.has(PATH_TYPE) && following(comma) == Some(R_PAREN),
            MATCH_ARM => {
                let is_block = list.parts().last().is_some_and(|it| it.kind() == BLOCK_EXPR && self.plan.edits.wrapper(it.id).is_none());
                let next = list.next().map_or(R_CURLY, |it| it.first().kind);
                next == R_CURLY || (is_block && !matches!(next, DOT | L_PAREN | L_BRACK))
            }
            _ => matches!(following(comma), Some(R_PAREN | R_BRACK | R_CURLY | R_ANGLE) | None),
        }
    }

    fn leaf(&mut self, leaf: Node, token: &Token, replacement: Option<&str>) {
        let is_keyword = |name: &str| SyntaxKind::from_keyword(name, parser_edition(self.plan.edition)).is_some();
        let respelled = match (replacement, token.kind) {
            (None, CRATE_KW) if token.text != "crate" => Some(self.linker.home(self.program.sources.owner(token.origin))),
            // A later edition has made a keyword of the name.
            (None, IDENT) if token.edition < self.plan.edition && is_keyword(token.text) => Some(format!("r#{}", token.text)),
            (None, LIFETIME_IDENT) if token.edition < self.plan.edition && is_keyword(&token.text[1..]) && token.text != "'static" => Some(format!("{}_", token.text)),
            _ => None,
        };
        let is_spelled = self.program.spelled.contains(&token.origin);
        let keeps_space = std::mem::replace(&mut self.was_spelled, is_spelled) || is_spelled;
        self.writer.token(leaf, respelled.as_deref().or(replacement).unwrap_or(token.text), keeps_space);
    }

    /// Tokens that a macro has yet to expand.
    fn written(&mut self, leaf: Node) {
        self.leaf(leaf, leaf.first(), self.plan.votes.replacement(leaf.first()));
    }

    fn definition(&mut self, node: Node) {
        let Some(id) = self.program.index.at(node.id) else { return };
        for child in node.children() {
            match (child.kind(), self.linker.export_name(id)) {
                (ATTR, Some(_)) if node.attribute("macro_export").is_some_and(|it| it.id == child.id) => self.writer.token(child, "#[macro_export]", false),
                (NAME, Some(name)) => self.writer.token(child, name, false),
                (TOKEN_TREE, _) => self.rules(id, &child.leaves()),
                _ => self.node(child),
            }
        }
    }

    fn rules(&mut self, definition: ItemId, leaves: &[Node]) {
        let ranges = self.program.macros[&definition].ranges().enumerate();
        let mut kept: Vec<_> = ranges.filter(|it| self.plan.kept_rules.contains(&(definition, it.0))).map(|it| it.1).collect();
        // A macro for another machine may have matched no call here, and must still have a rule.
        if kept.is_empty() {
            kept.push(1..leaves.len() - 1);
        }
        for at in [0].into_iter().chain(kept.into_iter().flatten()).chain([leaves.len() - 1]) {
            let token = leaves[at].first();
            let is_fragment = at >= 3 && leaves[at - 1].kind() == COLON && leaves[at - 3].kind() == DOLLAR;
            match token.text {
                "pat" if is_fragment && token.edition < Edition::E2021 && self.plan.edition >= Edition::E2021 => self.leaf(leaves[at], token, Some("pat_param")),
                "expr_2021" if is_fragment && self.plan.edition < Edition::E2024 => self.leaf(leaves[at], token, Some("expr")),
                _ => self.written(leaves[at]),
            }
        }
    }

    /// At the end of a library, gives its exported macros their own names back.
    fn exports(&mut self, body: Node) {
        let index = &self.program.index;
        let Some(root) = body.parent().and_then(|it| index.at(it.id)).filter(|&it| index[it].parent.is_none()) else { return };
        for &id in self.plan.imported_macros.iter().filter(|&&it| index[it].krate == index[root].krate) {
            if let Some(new) = self.linker.export_name(id) {
                let condition = Predicate::all(self.program.conditions_of(self.program.node(id)).into_iter().cloned());
                let name = self.program.node(id).name_leaf().map_or("", |it| it.first().text);
                let (line_break, raw) = (if self.writer.spacing == Spacing::Lines { "\n" } else { "" }, if name == "gen" { "r#" } else { "" });
                self.writer.append(&format!("{line_break}{}pub use crate::{new} as {raw}{name};", attribute(&condition)), body.id);
            }
        }
    }

    fn call(&mut self, node: Node) {
        if !self.plan.kept_calls.contains(&node.id) {
            return self.expansions(node);
        }
        for child in node.children().filter(|it| it.kind() != MACRO_ITEMS) {
            match child.kind() {
                TOKEN_TREE if !self.program.calls[&node.id].stays => child.leaves().into_iter().for_each(|it| self.written(it)),
                _ => self.node(child),
            }
        }
    }
}

/// `#[cfg(…)]`, unless the condition always holds.
fn attribute(condition: &Predicate) -> String {
    if *condition == Predicate::Known(true) { String::new() } else { format!("#[cfg({condition})]") }
}

