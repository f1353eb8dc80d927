//! Prints the live part of the tree, with its edits.

mod choice;
mod compact;
mod expansion;
mod macros;

use rustc_hash::FxHashSet;

use super::writer::{Printed, Spacing, Writer};
use super::{Linker, Plan};
use crate::expand::{Predicate, Program};
use crate::index::ItemId;
use crate::project::CrateId;
use crate::syntax::*;

/// How a text is laid out.
pub struct Shape<'a> {
    pub binary: Spacing,
    pub libraries: Spacing,
    /// The text for one step of indentation, or `None` if no byte is to be spent on layout.
    pub indentation: Option<&'static str>,
    /// Whole lines for the top of the file, and for the top of the libraries' module.
    pub head: String,
    pub libraries_head: String,

    /// Functions whose bodies are printed as `loop {}`, since rustc need not check them. This is
    /// never set for the finished bundle.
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
    /// The conditions that the text has needed a choosing macro for.
    choosers: Vec<Predicate>,
}

impl<'a> Printer<'a> {
    pub fn print(linker: &'a Linker<'a>, plan: &'a Plan, shape: &'a Shape<'a>) -> Printed {
        let (program, writer) =
            (linker.graph.program, Writer::new(shape.binary, shape.indentation));
        let mut printer = Self {
            linker,
            program,
            plan,
            shape,
            writer,
            was_spelled: false,
            is_impl_open: false,
            choosers: Vec::new(),
        };
        let index = &program.index;
        let root = |id| Some(index[index.root(id)?].item).filter(|&it| plan.live.contains(it));
        let libraries: Vec<ItemId> = index.project.ids().skip(1).filter_map(root).collect();

        printer.writer.raw(&shape.head);
        root(CrateId::BINARY).into_iter().for_each(|it| printer.node(program.node(it)));
        printer.writer.end_line();
        if !libraries.is_empty() {
            printer.writer.spacing = shape.libraries;
            let space = if shape.indentation.is_some() { " " } else { "" };
            printer
                .writer
                .raw(&format!("{}mod {}{space}{{", shape.libraries_head, linker.libraries));
            printer.writer.open(false);
            for library in libraries {
                printer.writer.replace_next_gap("\n\n");
                printer.node(program.node(library));
            }
            printer.writer.raw(if shape.libraries == Spacing::Minified { "}\n" } else { "\n}\n" });
        }
        printer.define_choosers();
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
                list.is_none_or(|list| {
                    !list.has(PATH_TYPE) || list.parts().any(|it| self.is_live(it))
                })
            }
            (_, MACRO_CALL)
                if node.has(MACRO_ITEMS)
                    && self.program.calls[&node.id].position == Position::Items =>
            {
                has_live(MACRO_ITEMS)
            }
            (_, MACRO_ITEMS) => node.parts().any(|it| self.is_live(it)),
            _ => true,
        }
    }

    fn node(&mut self, node: Node<'a>) {
        let wrapper = self.plan.edits.wrapper(node.id);
        wrapper.into_iter().for_each(|[before, _]| self.writer.before_next(before, node.id));
        match (node.token(), node.kind()) {
            (Some(token), _) => {
                let replacement = self.plan.edits.replacement(node.id);
                if replacement.is_some_and(|it| it.is_later)
                    && !self.program.spelled.contains(&token.origin)
                {
                    self.writer.replace_next_gap("");
                }
                self.leaf(node, token, replacement.map(|it| &*it.text))
            }
            (_, MACRO_CALL) if self.program.predicates.contains_key(&node.id) => {
                let value = self.program.predicates[&node.id] == Predicate::Known(true);
                self.writer.token(node.leaves()[0], &value.to_string(), false)
            }
            (_, MACRO_CALL) if self.program.calls.contains_key(&node.id) => self.call(node),
            (_, ATTR) if self.program.predicates.contains_key(&node.id) => {
                let text = attribute(&self.program.predicates[&node.id]);
                self.writer.token(node.leaves()[0], &text, false)
            }
            (_, MACRO_RULES) => self.definition(node),
            (_, IMPL) if self.writer.spacing == Spacing::Minified => self.joined_impl(node),
            (_, BLOCK_EXPR) if self.is_skipped(node) => self.writer.append("{loop{}}", node.id),
            _ => self.children(node),
        }
        wrapper.into_iter().for_each(|[_, after]| self.writer.append(after, node.id));
    }

    fn is_skipped(&self, body: Node) -> bool {
        let function =
            body.parent().filter(|it| it.kind() == FN).and_then(|it| self.program.index.at(it.id));
        self.shape
            .skipped_bodies
            .zip(function)
            .is_some_and(|(skipped, function)| skipped.contains(&function))
    }

    fn children(&mut self, node: Node<'a>) {
        let mut follows_dead = false;
        let (is_bare, is_of_self) = (self.has_needless_braces(node), self.imports_only_self(node));
        for child in node.children_with_removed() {
            let is_dead = match child.kind() {
                COMMA => {
                    child.is_removed() || follows_dead || is_bare || self.is_spare_comma(child)
                }
                L_CURLY | R_CURLY => is_bare,
                COLON | USE_TREE_LIST if is_of_self => true,
                SEMICOLON if node.kind() == EXPR_STMT => self.is_expanded_statement(node),
                _ => !self.is_live(child),
            };
            follows_dead = is_dead && child.token().is_none();
            if follows_dead {
                self.writer.skip(child.first());
            } else if !is_dead {
                if self.is_first_in_line_of_list(child, is_bare) {
                    self.writer.replace_next_gap("");
                }
                if child.kind() == R_CURLY && node.kind() == ITEM_LIST {
                    self.exports(node);
                }
                // A tuple that `cfg`s have left with one element needs a comma to stay one.
                if child.kind() == R_PAREN
                    && node.kind() == TUPLE_EXPR
                    && node.parts().count() == 1
                    && !node.has(COMMA)
                {
                    self.writer.append(",", node.id);
                }
                self.node(self.program.tree.node(self.plan.edits.in_place_of(child.id)));
            }
        }
    }

    fn leaf(&mut self, leaf: Node<'a>, token: &Token, replacement: Option<&str>) {
        let is_new_keyword = || token.is_new_keyword_in(self.plan.edition);
        let respelled = match (replacement, token.kind) {
            (None, CRATE_KW) if token.text != "crate" => {
                Some(self.linker.home(self.program.sources.owner(token.origin)))
            }
            // A later edition has made a keyword of the name.
            (None, IDENT) if is_new_keyword() => Some(format!("r#{}", token.text)),
            (None, LIFETIME_IDENT) if is_new_keyword() => Some(format!("{}_", token.text)),
            _ => None,
        };
        let is_spelled = self.program.spelled.contains(&token.origin);
        let keeps_space = std::mem::replace(&mut self.was_spelled, is_spelled) || is_spelled;
        self.writer.token(
            leaf,
            respelled.as_deref().or(replacement).unwrap_or(token.text),
            keeps_space,
        );
    }
}

/// `#[cfg(…)]`, unless the condition always holds.
fn attribute(condition: &Predicate) -> String {
    if *condition == Predicate::Known(true) {
        String::new()
    } else {
        format!("#[cfg({condition})]")
    }
}
