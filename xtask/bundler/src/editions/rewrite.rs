//! For each kind of site, a rewriting that is meant to keep what the code did. Whether it does is
//! for the comparison with the original to say.

use std::collections::{BTreeMap, BTreeSet};

use xtask_support::judges::Edition;

use super::panics::keep_message;
use super::sites::{Construct, Site, ends_temporaries, last_expression};
use crate::expand::Program;
use crate::syntax::*;

/// Rewrites `sites`, which are in the order that `sites` returns them in.
pub fn rewrite<'a>(
    sites: impl Iterator<Item = &'a Site>,
    program: &Program,
    target: Edition,
    catches_panics: bool,
) -> Edits {
    let (mut edits, mut labelled) = (Edits::default(), BTreeSet::new());
    let mut temporaries = Vec::new();
    for (number, site) in sites.enumerate() {
        let (node, is_older) = (program.tree.node(site.node), site.edition < target);
        match site.construct {
            Construct::Iteration => iteration(node, is_older, &mut edits),
            Construct::IfLet if is_older => if_let_as_match(node, &mut edits),
            Construct::IfLet => if_let_as_statement(node, number, &mut labelled, &mut edits),
            Construct::Closure => capture_whole(node, &mut edits),
            Construct::Tail => last_expression(node)
                .into_iter()
                .for_each(|it| edits.wrap(it.id, "let value = ", "; value")),
            Construct::WhileLet => {}
            Construct::Divergence => state_return_type(node, is_older, &mut edits),
            Construct::Temporary => temporaries.push(node),
            Construct::Panic => keep_message(node, program, catches_panics, &mut edits),
        }
    }
    outlive_variables(&temporaries, &mut edits);
    edits
}

fn iteration(call: Node, borrows: bool, edits: &mut Edits) {
    let (Some(name), Some(dot)) = (call.name_leaf(), call.child(DOT)) else { return };
    if borrows {
        return edits.replace(&[name], "iter");
    }
    let after_receiver = [dot].into_iter().chain(dot.following());
    edits.replace(&Vec::from_iter(after_receiver.flat_map(Node::leaves)), ")");
    edits.wrap(call.id, "IntoIterator::into_iter(", "");
}

fn state_return_type(closure: Node, is_unit: bool, edits: &mut Edits) {
    let (Some(inputs), Some(body)) = (closure.child(PARAM_LIST), closure.parts().last()) else {
        return;
    };
    edits.wrap(inputs.id, "", if is_unit { " -> ()" } else { " -> !" });
    if body.first().kind != L_CURLY {
        edits.wrap(body.id, "{ ", " }");
    }
}

/// Puts braces around a rewritten `else if`, since only an `if` or a block may follow `else`.
fn brace_after_else(node: Node, edits: &mut Edits) {
    if node.is_in(IF_EXPR) {
        edits.wrap(node.id, "{ ", " }");
    }
}

/// Rewrites an `if let` as a `match`, whose temporaries outlive its arms in every edition, as those
/// of an `if let` did before 2024.
fn if_let_as_match(node: Node, edits: &mut Edits) {
    let (Some(test), Some(then)) = (node.child(LET_EXPR), node.child(BLOCK_EXPR)) else { return };
    let [pattern, value] = test.parts().collect::<Vec<_>>()[..] else { return };
    if edits.in_place_of(pattern.id) == value.id {
        return;
    }
    let words =
        [(node, IF_KW, "match"), (test, LET_KW, ""), (test, EQ, "{"), (node, ELSE_KW, "_ =>")];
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
fn if_let_as_statement(
    node: Node,
    number: usize,
    labelled: &mut BTreeSet<NodeId>,
    edits: &mut Edits,
) {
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
    let label =
        around.child(LABEL).map_or(format!("'loop_{depth}"), |it| it.first().text.to_owned());
    block.walk(&mut |node| {
        if matches!(node.kind(), BREAK_KW | CONTINUE_KW)
            && node.next().is_none_or(|it| it.kind() != LIFETIME)
            && labelled.insert(node.id)
        {
            edits.wrap(node.id, "", &format!(" {label}"));
            if !around.has(LABEL) && labelled.insert(around.id) {
                let keyword = around.children().find(|it| it.kind() != ATTR);
                keyword.into_iter().for_each(|it| edits.wrap(it.id, &format!("{label}: "), ""));
            }
        }
        !is_loop(&node)
    });
}

/// Makes a closure capture whole variables, as before 2021, by opening its body with `let _ = &x;`
/// for each of them.
fn capture_whole(closure: Node, edits: &mut Edits) {
    let (mut own, mut captured) = (Vec::new(), Vec::new());
    for node in closure.descendants() {
        if node.kind() == IDENT_PAT {
            own.extend(node.name());
        } else if node.kind() == PATH_EXPR && !node.is_in(CALL_EXPR) && !node.is_in(ARG_LIST) {
            let name = node.child(PATH).and_then(|it| Path::of(it).bare_name().map(|it| it.text));
            captured.extend(name.filter(|name| {
                !name.starts_with(char::is_uppercase)
                    && !own.contains(name)
                    && !captured.contains(name)
            }));
        }
    }
    if let Some(body) = closure.parts().last() {
        let borrows: String = captured.iter().map(|name| format!("let _ = &{name}; ")).collect();
        edits.wrap(body.id, &format!("{{ {borrows}"), " }");
    }
}

/// Before 2024, the temporaries of a block's last expression were dropped at the end of the
/// statement or body around that block. To keep that timing, each is stored in a variable declared
/// at the start of that statement or body.
fn outlive_variables(temporaries: &[Node], edits: &mut Edits) {
    let mut by_scope: BTreeMap<NodeId, (Node, Vec<Node>)> = BTreeMap::new();
    for &temporary in temporaries {
        if let Some(scope) = temporary.ancestors().find(|&it| ends_temporaries(it)) {
            by_scope.entry(scope.id).or_insert((scope, Vec::new())).1.push(temporary);
        }
    }
    let mut numbers = 0..;
    for (scope, mut inside) in by_scope.into_values() {
        // A value is made when its expression ends. Declaring the variables in that order keeps the
        // order in which the values are dropped.
        let mut order = Vec::new();
        in_order_of_ends(scope, &mut order);
        inside.sort_by_key(|node| order.iter().position(|&it| it == node.id));
        let mut declarations = String::new();
        for (temporary, number) in inside.into_iter().zip(&mut numbers) {
            let name = format!("temporary_{number}");
            declarations += &format!(" let mut {name};");
            store(temporary, &name, edits);
        }
        match scope.child(STMT_LIST).and_then(|it| it.child(L_CURLY)) {
            Some(brace) => edits.wrap(brace.id, "", &declarations),
            None => edits.wrap(scope.id, &format!("{{{declarations} "), " }"),
        }
    }
}

/// Puts a temporary in the variable `name`. A pattern may move parts out of what it matches, and it
/// cannot through a reference, so such a value is stored before the `match`.
fn store(temporary: Node, name: &str, edits: &mut Edits) {
    let user = temporary.ancestors().skip(1).find(|it| it.kind() != LET_EXPR);
    match user.filter(|it| matches!(it.kind(), IF_EXPR | MATCH_EXPR)) {
        Some(user) => {
            if_let_as_match(user, edits);
            let keyword = user.children().find(|it| matches!(it.kind(), IF_KW | MATCH_KW));
            edits.replace(&Vec::from_iter(keyword), format!("{{ {name} ="));
            edits.wrap(temporary.id, "", &format!("; match {name}"));
            edits.wrap(user.id, "", " }");
        }
        None => edits.wrap(temporary.id, &format!("(*{{ {name} = "), &format!("; &mut {name} }})")),
    }
}

fn in_order_of_ends(node: Node, order: &mut Vec<NodeId>) {
    node.parts().for_each(|part| in_order_of_ends(part, order));
    order.push(node.id);
}
