//! Finds the live macro calls, and estimates their sizes as calls and as expansions.

use std::collections::BTreeSet;

use crate::expand::Program;
use crate::index::ItemId;
use crate::reach::{Graph, Live};
use crate::syntax::*;

/// About how many bytes each rule adds for the heading of its macro, which the rules share.
const HEADING_BYTES_PER_RULE: usize = 30;

/// One rule of a `macro_rules!` macro.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct RuleId {
    pub definition: ItemId,
    /// Its position among the macro's rules, from 0.
    pub number: usize,
}

/// Whether a node is a call that has been expanded.
pub fn has_expansion(node: Node) -> bool {
    node.kind() == MACRO_CALL && node.has(MACRO_ITEMS)
}

pub fn is_dead_item(node: Node, program: &Program, live: &Live) -> bool {
    program.index.item_at(node.id).is_some_and(|id| !live.contains(id))
}

/// The live calls of our macros that are not inside the expansion of another such call.
pub fn outermost_calls<'a>(graph: &Graph<'a>, live: &Live) -> Vec<Node<'a>> {
    let program = graph.program;
    let crate_roots = graph.items(live).filter(|&id| program.index[id].parent.is_none());
    crate_roots.flat_map(|root| outermost_calls_in(program.node(root), program, live)).collect()
}

pub fn outermost_calls_in<'a>(top: Node<'a>, program: &Program, live: &Live) -> Vec<Node<'a>> {
    let mut calls = Vec::new();
    top.walk(&mut |node| {
        if !has_expansion(node) {
            return node.token().is_none() && !is_dead_item(node, program, live);
        }

        let call = &program.calls[&node.id];
        let is_live = call.position != Position::Items || expanded_size(node, program, live) > 0;
        if is_live {
            calls.push(node);
            // On some machine this macro is not ours, so its arguments are treated as ordinary code
            // and may hold calls of their own.
            if call.may_be_external
                && let Some(arguments) = node.child(TOKEN_TREE)
            {
                calls.extend(outermost_calls_in(arguments, program, live));
            }
        }
        false
    });
    calls
}

/// The rules that expand a call, and the calls that it writes.
pub fn rules_used_by(call: Node, program: &Program) -> BTreeSet<RuleId> {
    let mut rules = BTreeSet::new();
    for node in call.find_all(MACRO_CALL) {
        let Some(inner) = program.calls.get(&node.id) else { continue };
        for expansion in &inner.expansions {
            if let Some((definition, number)) = expansion.rule {
                rules.insert(RuleId { definition, number });
            }
        }
    }
    rules
}

/// The tokens of all the rules of a macro, with the delimiters around them.
pub fn tokens_of_rules(definition: ItemId, program: &Program) -> Vec<Token> {
    program.node(definition).child(TOKEN_TREE).map(Node::tokens).unwrap_or_default()
}

/// About how many bytes a token takes in a minified text, where a word needs a space after it.
fn token_size(token: &Token) -> usize {
    token.text.len() + usize::from(token.is_word())
}

/// About how many bytes a call takes if it is printed as a call.
pub fn call_size(call: Node) -> usize {
    call.tokens().iter().map(token_size).sum()
}

/// About how many bytes it takes to keep a rule.
pub fn rule_size(rule: RuleId, program: &Program) -> usize {
    let all_tokens = tokens_of_rules(rule.definition, program);
    let range = program.macros[&rule.definition].ranges().nth(rule.number);
    let tokens = range.and_then(|range| all_tokens.get(range)).unwrap_or_default();
    HEADING_BYTES_PER_RULE + tokens.iter().map(token_size).sum::<usize>()
}

/// About how many bytes the live code in a node takes with all calls expanded.
pub fn expanded_size(node: Node, program: &Program, live: &Live) -> usize {
    if let Some(token) = node.token() {
        return token_size(token);
    }
    if is_dead_item(node, program, live) || is_dead_use(node, program, live) {
        return 0;
    }
    if has_expansion(node) {
        node.children_of(MACRO_ITEMS).map(|root| expanded_size(root, program, live)).sum()
    } else {
        node.children().map(|child| expanded_size(child, program, live)).sum()
    }
}

/// Whether a node is a `use` of which no import is live.
fn is_dead_use(node: Node, program: &Program, live: &Live) -> bool {
    if node.kind() != USE {
        return false;
    }
    let trees = node.find_all(USE_TREE);
    let mut imports = trees.iter().filter_map(|tree| program.index.item_at(tree.id));
    !imports.any(|import| live.contains(import))
}
