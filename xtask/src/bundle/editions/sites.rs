//! The places where code may do something else in the bundle's edition, and for each a rewriting
//! that is meant to keep what it did.

use std::collections::BTreeSet;

use crate::bundle::expand::Program;
use crate::bundle::index::ItemId;
use crate::bundle::reach::{Graph, Live};
use crate::bundle::syntax::*;
use crate::judges::Edition;

/// In the order in which the rewritings of one node have to nest, innermost first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Construct {
    /// `.into_iter()` takes an array by value since 2021, and a boxed slice since 2024.
    Iteration,
    /// The temporaries of an `if let` end before its `else` since 2024.
    IfLet,
    /// A closure captures fields and not whole variables since 2021.
    Closure,
    /// The temporaries of a block's last expression end with that expression since 2024.
    Tail,
    /// One such temporary, in code from before 2024.
    Temporary,
}

#[derive(Clone, Copy, Debug)]
pub struct Site {
    pub node: NodeId,
    pub owner: ItemId,
    pub construct: Construct,
    /// The edition that it was written in.
    pub edition: Edition,
}

impl Construct {
    pub fn describe(self) -> &'static str {
        match self {
            Self::Iteration => "`.into_iter()` on an array or a boxed slice",
            Self::IfLet => "a temporary with a destructor in `if let`",
            Self::Closure => "what this closure captures",
            Self::Tail | Self::Temporary => "a temporary with a destructor in a block's last expression",
        }
    }
}

/// Inner sites come before those around them.
pub fn sites(graph: &Graph, live: &Live, target: Edition) -> Vec<Site> {
    let mut sites = Vec::new();
    for owner in graph.items(live) {
        let start = sites.len();
        graph.program.walk_own(owner, &mut |node| {
            let Some((construct, token, changed_in)) = construct_at(node) else { return };
            let crosses = |edition| (token.edition < edition) != (target < edition);
            if crosses(changed_in) || (construct == Construct::Iteration && crosses(Edition::E2024)) {
                let site = Site { node: node.id, owner, construct, edition: token.edition };
                sites.push(site);
                let lifted = last_expression(node).filter(|_| construct == Construct::Tail && token.edition < target);
                let temporaries = lifted.map(temporaries).unwrap_or_default().into_iter();
                sites.extend(temporaries.map(|it| Site { node: it.id, construct: Construct::Temporary, ..site }));
            }
        });
        sites[start..].reverse();
    }
    sites
}

/// The construct, the token whose edition counts, and the edition in which it changed.
fn construct_at(node: Node<'_>) -> Option<(Construct, &Token, Edition)> {
    match node.kind() {
        METHOD_CALL_EXPR if node.name() == Some("into_iter") && node.child(ARG_LIST)?.parts().count() == 0 => {
            Some((Construct::Iteration, node.name_leaf()?.first(), Edition::E2021))
        }
        IF_EXPR if node.has(LET_EXPR) => Some((Construct::IfLet, node.child(IF_KW)?.first(), Edition::E2024)),
        CLOSURE_EXPR => Some((Construct::Closure, node.child(PARAM_LIST)?.first(), Edition::E2021)),
        BLOCK_EXPR if last_expression(node).is_some_and(may_have_temporaries) => {
            Some((Construct::Tail, node.child(STMT_LIST)?.first(), Edition::E2024))
        }
        _ => None,
    }
}

/// The expression that gives a block its value, which a macro call may have written.
fn last_expression(block: Node) -> Option<Node> {
    let mut last = block.child(STMT_LIST)?.tail()?;
    while let Some(expansion) = last.child(MACRO_CALL).and_then(|call| call.child(MACRO_ITEMS)) {
        last = expansion.tail()?;
    }
    Some(last)
}

fn makes_value(node: Node) -> bool {
    matches!(node.kind(), CALL_EXPR | METHOD_CALL_EXPR | MACRO_EXPR | RECORD_EXPR | TRY_EXPR | TUPLE_EXPR | ARRAY_EXPR)
        || (node.kind() == PATH_EXPR && !node.is_in(CALL_EXPR) && node.child(PATH).is_some_and(|it| Path::of(it).last_name().starts_with(char::is_uppercase)))
}

fn may_have_temporaries(expression: Node) -> bool {
    let mut has_any = false;
    expression.walk(&mut |node| {
        has_any |= makes_value(node) && (node.id != expression.id || node.kind() == MACRO_EXPR);
        !has_any && !matches!(node.kind(), CLOSURE_EXPR | LET_STMT | EXPR_STMT)
    });
    has_any
}

/// The values in an expression that may be borrowed, and so be dropped as temporaries, outer first.
fn temporaries(expression: Node) -> Vec<Node> {
    let mut found = Vec::new();
    expression.walk(&mut |node| {
        let user = node.ancestors().skip(1).find(|it| it.kind() != PAREN_EXPR);
        let is_borrowed = user.is_some_and(|user| match user.kind() {
            METHOD_CALL_EXPR | FIELD_EXPR | REF_EXPR | MATCH_EXPR | LET_EXPR => true,
            INDEX_EXPR => user.first().origin == node.first().origin,
            PREFIX_EXPR => user.has(STAR),
            BIN_EXPR => user.children().any(|it| matches!(it.kind(), L_ANGLE | R_ANGLE | BANG)) || user.children_of(EQ).count() == 2,
            _ => false,
        });
        found.extend((node.id != expression.id && makes_value(node) && is_borrowed).then_some(node));
        let is_test = node.is_in(IF_EXPR) && node.kind() != LET_EXPR;
        !is_test && !matches!(node.kind(), CLOSURE_EXPR | BLOCK_EXPR | MATCH_ARM_LIST | WHILE_EXPR | FOR_EXPR)
    });
    // Their variables are declared in the order in which they are made, which is the reverse.
    found.sort_by_key(|it| std::cmp::Reverse(it.id));
    found
}

/// Rewrites `sites`, which are in the order that `sites` returns them in.
pub fn rewrite<'a>(sites: impl Iterator<Item = &'a Site>, program: &Program, target: Edition) -> Edits {
    let (mut edits, mut labelled) = (Edits::default(), BTreeSet::new());
    for (number, site) in sites.enumerate() {
        let (node, is_older) = (program.tree.node(site.node), site.edition < target);
        match site.construct {
            Construct::Iteration => iteration(node, is_older, &mut edits),
            Construct::IfLet if is_older => if_let_as_match(node, &mut edits),
            Construct::IfLet => if_let_as_statement(node, number, &mut labelled, &mut edits),
            Construct::Closure if is_older => capture_whole(node, &mut edits),
            Construct::Tail if !is_older => last_expression(node).into_iter().for_each(|it| edits.wrap(it.id, "let value = ", "; value")),
            Construct::Temporary => outlive_variables(node, number, &mut edits),
            Construct::Closure | Construct::Tail => {}
        }
    }
    edits
}

fn iteration(call: Node, borrows: bool, edits: &mut Edits) {
    let (Some(name), Some(dot)) = (call.name_leaf(), call.child(DOT)) else { return };
    if borrows {
        return edits.replace(&[name], "iter");
    }
    edits.replace(&std::iter::successors(Some(dot), |it| it.next()).flat_map(Node::leaves).collect::<Vec<_>>(), ")");
    edits.wrap(call.id, "IntoIterator::into_iter(", "");
}

/// An `if` may follow `else`, and what it is rewritten to may not.
fn brace_after_else(node: Node, edits: &mut Edits) {
    if node.is_in(IF_EXPR) {
        edits.wrap(node.id, "{ ", " }");
    }
}

/// The temporaries of a `match` outlive its arms in every edition.
fn if_let_as_match(node: Node, edits: &mut Edits) {
    let (Some(test), Some(then)) = (node.child(LET_EXPR), node.child(BLOCK_EXPR)) else { return };
    let [pattern, value] = test.parts().collect::<Vec<_>>()[..] else { return };
    let words = [(node, IF_KW, "match"), (test, LET_KW, ""), (test, EQ, "{"), (node, ELSE_KW, "_ =>")];
    for (parent, kind, new) in words {
        parent.children_of(kind).for_each(|leaf| edits.respell(leaf.id, new));
    }
    edits.swap(pattern.id, value.id);
    edits.wrap(then.id, "=> ", ",");
    edits.wrap(node.id, "", if node.has(ELSE_KW) { " }" } else { " _ => {} }" });
    brace_after_else(node, edits);
}

/// As a statement of its own, an `if let` drops its temporaries before what was its `else`:
/// `'a: { if let P = E { break 'a ({…}); }; break 'a ({…}); }`.
fn if_let_as_statement(node: Node, number: usize, labelled: &mut BTreeSet<NodeId>, edits: &mut Edits) {
    let label = format!("'if_{number}");
    let mut branches = node.parts().skip(1);
    match (branches.next(), branches.next()) {
        (Some(then), Some(otherwise)) => {
            edits.wrap(then.id, &format!("{{ break {label} ("), "); }");
            node.children_of(ELSE_KW).for_each(|keyword| edits.respell(keyword.id, ";"));
            edits.wrap(otherwise.id, &format!("break {label} ("), ");");
            edits.wrap(node.id, &format!("{label}: {{ "), " }");
            label_jumps(node, labelled, edits);
        }
        _ => edits.wrap(node.id, "{ ", "; }"),
    }
    brace_after_else(node, edits);
}

/// Inside a labelled block, `break` and `continue` have to say which loop they mean.
fn label_jumps(block: Node, labelled: &mut BTreeSet<NodeId>, edits: &mut Edits) {
    let is_loop = |it: &Node| matches!(it.kind(), LOOP_EXPR | WHILE_EXPR | FOR_EXPR);
    let Some(around) = block.ancestors().find(is_loop) else { return };
    let depth = around.ancestors().filter(is_loop).count();
    let label = around.child(LABEL).map_or(format!("'loop_{depth}"), |it| it.first().text.to_owned());
    block.walk(&mut |node| {
        if matches!(node.kind(), BREAK_KW | CONTINUE_KW) && node.next().is_none_or(|it| it.kind() != LIFETIME) && labelled.insert(node.id) {
            edits.wrap(node.id, "", &format!(" {label}"));
            if !around.has(LABEL) && labelled.insert(around.id) {
                let keyword = around.children().find(|it| it.kind() != ATTR);
                keyword.into_iter().for_each(|it| edits.wrap(it.id, &format!("{label}: "), ""));
            }
        }
        !is_loop(&node)
    });
}

/// A closure that borrows a variable as a whole captures it as a whole.
fn capture_whole(closure: Node, edits: &mut Edits) {
    let own: Vec<&str> = closure.find_all(IDENT_PAT).into_iter().filter_map(Node::name).collect();
    let mut captured: Vec<&str> = Vec::new();
    for used in closure.find_all(PATH_EXPR).into_iter().filter(|it| !it.is_in(CALL_EXPR) && !it.is_in(ARG_LIST)) {
        let name = used.child(PATH).and_then(|it| Path::of(it).bare_name().map(|it| it.text));
        captured.extend(name.filter(|name| !name.starts_with(char::is_uppercase) && !own.contains(name) && !captured.contains(name)));
    }
    if let Some(body) = closure.parts().last() {
        let borrows: String = captured.iter().map(|name| format!("let _ = &{name}; ")).collect();
        edits.wrap(body.id, &format!("{{ {borrows}"), " }");
    }
}

/// A variable that is declared first in a block is dropped last, as its temporaries once were.
fn outlive_variables(temporary: Node, number: usize, edits: &mut Edits) {
    let mut lists = temporary.ancestors().filter(|it| it.kind() == STMT_LIST);
    let is_last_of_outer = |list: &Node| list.parent().is_some_and(|block| block.is_in(STMT_LIST));
    if let Some(brace) = lists.find(|list| !is_last_of_outer(list)).and_then(|it| it.child(L_CURLY)) {
        let name = format!("temporary_{number}");
        edits.wrap(brace.id, "", &format!(" let mut {name};"));
        edits.wrap(temporary.id, &format!("(*{{ {name} = "), &format!("; &mut {name} }})"));
    }
}
