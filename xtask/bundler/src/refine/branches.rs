//! Finds the code that runs or not by an answer that another machine may give differently.
//!
//! rustc emits nothing for the other branch of a constant condition. That condition may be a
//! `cfg!`, an `option_env!`, or any constant that is made from one or stands behind a `#[cfg]`.

use rustc_hash::FxHashSet;

use super::context::Context;
use crate::expand::{Predicate, Program, Query};
use crate::index::ItemId;
use crate::reach::Live;
use crate::syntax::*;

/// Some code, with the item that it is in. It may be the whole item.
#[derive(Clone, Copy, Debug)]
pub struct ItemPart<'a> {
    pub item: ItemId,
    pub node: Node<'a>,
}

/// Which answers another machine may give differently from this one.
pub struct Doubts<'a> {
    /// Tells it for a `cfg` predicate, given the item that asks.
    pub about_cfg: &'a dyn Fn(&Predicate, ItemId) -> bool,
    /// Tells it for every `option_env!`.
    pub about_variables: bool,
}

impl Doubts<'_> {
    /// Whether `node` is a `cfg!` or an `option_env!` whose answer is in doubt.
    fn is_doubtful_query(&self, program: &Program, node: Node, item: ItemId) -> bool {
        match program.queries.get(&node.id) {
            Some(Query::Cfg(predicate)) => (self.about_cfg)(predicate, item),
            Some(Query::Variable(_)) => self.about_variables,
            None => false,
        }
    }

    /// Whether `node` has a `#[cfg]` whose answer is in doubt.
    fn has_doubtful_cfg(&self, program: &Program, node: Node, item: ItemId) -> bool {
        program.conditions.get(&node.id).is_some_and(|predicate| (self.about_cfg)(predicate, item))
    }
}

/// The branches and the whole items that depend on `doubts`.
pub fn doubtful_code<'a>(context: &Context<'a>, live: &Live, doubts: &Doubts) -> Vec<ItemPart<'a>> {
    let mut found = Findings::default();
    for item in context.graph.items(live) {
        found.scan_item(context.program, item, doubts);
    }
    found.follow_constants(context, live);

    let mut code = found.code;
    for ItemPart { item, node: value } in found.values {
        if let Some(branch) = branch_on(value)
            && !jumps(branch)
        {
            code.push(ItemPart { item, node: branch });
        } else if may_become_condition(value) {
            code.push(ItemPart { item, node: context.program.node(item) });
        }
    }
    code
}

/// Whether an item's code under debug assertions may be ignored. No judge has those, and a
/// published crate only checks itself under them.
pub fn only_checks_itself(context: &Context, id: ItemId) -> bool {
    context.crate_of(id).is_fetched()
}

/// What has been found to be in doubt so far.
#[derive(Debug, Default)]
struct Findings<'a> {
    /// The expressions that may have another value on another machine.
    values: Vec<ItemPart<'a>>,
    /// The constants and `const fn`s that may have another value there.
    constants: FxHashSet<ItemId>,
    /// The code that may run there and not here.
    code: Vec<ItemPart<'a>>,
}

impl<'a> Findings<'a> {
    /// Looks for the queries and the `#[cfg]`s of one item.
    fn scan_item(&mut self, program: &'a Program<'a>, item: ItemId, doubts: &Doubts) {
        let whole = program.node(item);
        if is_constant(whole)
            && whole.ancestors().any(|node| doubts.has_doubtful_cfg(program, node, item))
        {
            self.constants.insert(item);
        }

        program.walk_own(item, &mut |node| {
            if doubts.is_doubtful_query(program, node, item) {
                self.values.push(ItemPart { item, node });
            } else if node.id != whole.id && doubts.has_doubtful_cfg(program, node, item) {
                if is_constant(whole) {
                    self.constants.insert(item);
                }
                // A jump that only one machine compiles decides whether the rest of the item runs.
                if jumps(node) {
                    self.code.push(ItemPart { item, node: whole });
                }
            }
        });
    }

    /// A constant that is made from a doubtful value is in doubt itself, and so is each use of it.
    fn follow_constants(&mut self, context: &Context<'a>, live: &Live) {
        let mut followed = FxHashSet::default();
        loop {
            for value in &self.values {
                if is_constant(context.program.node(value.item)) {
                    self.constants.insert(value.item);
                }
            }

            let new: FxHashSet<ItemId> = self.constants.difference(&followed).copied().collect();
            if new.is_empty() {
                return;
            }
            self.values.extend(uses_of(context, live, &new));
            followed.extend(new);
        }
    }
}

/// Whether rustc can work an item out while it compiles.
fn is_constant(item: Node) -> bool {
    item.kind() == CONST || (item.kind() == FN && item.has(CONST_KW))
}

/// Each place that may name one of `constants`.
fn uses_of<'a>(
    context: &Context<'a>,
    live: &Live,
    constants: &FxHashSet<ItemId>,
) -> Vec<ItemPart<'a>> {
    let Context { index, graph, .. } = *context;
    // Only types can tell which member a name means, so any mention of the name counts.
    let members = constants.iter().filter(|&&id| index.trait_or_impl_of(id).is_some());
    let member_names: FxHashSet<&str> = members.map(|&id| index[id].name).collect();

    let mut places = Vec::new();
    for item in graph.items(live) {
        let references = graph.references(item);
        for used in &references.uses {
            if constants.contains(&used.item) {
                places.push(ItemPart { item, node: context.node(used.at) });
            }
        }
        for mention in &references.mentions {
            if member_names.contains(mention.name) {
                places.push(ItemPart { item, node: context.node(mention.leaf) });
            }
        }
    }
    places
}

/// The innermost `if`, `match` or `while` that has `value` in its test.
fn branch_on(value: Node) -> Option<Node> {
    for node in value.ancestors() {
        let parent = node.parent()?;
        let is_branch = matches!(parent.kind(), IF_EXPR | MATCH_EXPR | WHILE_EXPR);
        if is_branch && parent.parts().next().is_some_and(|test| test.id == node.id) {
            return Some(parent);
        }
    }
    None
}

/// Whether rustc may still branch on a value as on a constant. It does not look into a function
/// that is called with the value.
fn may_become_condition(value: Node) -> bool {
    let is_evaluated_by_rustc =
        value.ancestors().any(|node| node.kind() == CONST_ARG || node.has(CONST_KW));
    let user = value
        .ancestors()
        .find(|node| !matches!(node.kind(), MACRO_CALL | MACRO_EXPR | PATH | PATH_EXPR));
    let is_argument = user.is_some_and(|user| user.kind() == ARG_LIST);
    is_evaluated_by_rustc || branch_on(value).is_some() || !is_argument
}

/// Whether `code` may keep what comes after it from running.
fn jumps(code: Node) -> bool {
    code.descendants().iter().any(|node| match node.kind() {
        RETURN_EXPR | BREAK_EXPR | CONTINUE_EXPR | LOOP_EXPR => true,
        IDENT => matches!(
            node.first_token().text,
            "abort" | "exit" | "panic" | "todo" | "unimplemented" | "unreachable"
        ),
        _ => false,
    })
}
