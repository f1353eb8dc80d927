//! For each kind of site, a rewriting that is meant to keep what the code did. Whether it does is
//! for the comparison with the original to say.

use std::collections::{BTreeMap, BTreeSet};

use xtask_support::judges::Edition;

use super::construct::{Construct, Site};
use super::if_let::{if_let_as_match, if_let_as_statement};
use super::panics::{Payload, keep_message};
use super::temporaries::{drop_scope_of, last_expression};
use crate::expand::Program;
use crate::syntax::*;

/// Rewrites sites for the edition `target`. Inner sites have to come before those around them.
pub fn rewrite<'a>(
    sites: impl Iterator<Item = &'a Site>,
    program: &Program,
    target: Edition,
    catches_panics: bool,
) -> Edits {
    let payload = if catches_panics { Payload::Visible } else { Payload::Hidden };
    let mut edits = Edits::default();
    let mut labelled = BTreeSet::new();
    let mut temporaries = Vec::new();

    for (number, site) in sites.enumerate() {
        let node = program.tree.node(site.node);
        let is_older = site.edition < target;
        match site.construct {
            Construct::Iteration if is_older => iterate_by_reference(node, &mut edits),
            Construct::Iteration => iterate_by_value(node, &mut edits),
            Construct::IfLet if is_older => if_let_as_match(node, &mut edits),
            Construct::IfLet => if_let_as_statement(node, number, &mut labelled, &mut edits),
            Construct::WhileLet => {}
            Construct::Closure => capture_whole_variables(node, &mut edits),
            Construct::Tail => bind_last_expression(node, &mut edits),
            Construct::Temporary => temporaries.push(node),
            Construct::Divergence if is_older => state_return_type(node, "()", &mut edits),
            Construct::Divergence => state_return_type(node, "!", &mut edits),
            Construct::Panic => keep_message(node, program, payload, &mut edits),
        }
    }
    extend_temporaries(&temporaries, &mut edits);
    edits
}

/// `value.into_iter()` becomes `value.iter()`.
fn iterate_by_reference(call: Node, edits: &mut Edits) {
    if let Some(name) = call.name_leaf() {
        edits.replace(&[name], "iter");
    }
}

/// `value.into_iter()` becomes `IntoIterator::into_iter(value)`.
fn iterate_by_value(call: Node, edits: &mut Edits) {
    let Some(dot) = call.child(DOT) else { return };
    let mut after_receiver = vec![dot];
    after_receiver.extend(dot.following().flat_map(Node::leaves));
    edits.replace(&after_receiver, ")");
    edits.wrap(call.id, "IntoIterator::into_iter(", "");
}

/// `{ last }` becomes `{ let value = last; value }`, which ends the temporaries of `last` before
/// the block's variables, as since 2024.
fn bind_last_expression(block: Node, edits: &mut Edits) {
    if let Some(last) = last_expression(block) {
        edits.wrap(last.id, "let value = ", "; value");
    }
}

fn state_return_type(closure: Node, return_type: &str, edits: &mut Edits) {
    let Some(inputs) = closure.child(PARAM_LIST) else { return };
    let Some(body) = closure.parts().last() else { return };
    edits.wrap(inputs.id, "", &format!(" -> {return_type}"));
    // Only a block can follow a return type.
    if body.first_token().kind != L_CURLY {
        edits.wrap(body.id, "{ ", " }");
    }
}

/// Makes a closure capture whole variables, as before 2021, by opening its body with `let _ = &x;`
/// for each of them.
fn capture_whole_variables(closure: Node, edits: &mut Edits) {
    let Some(body) = closure.parts().last() else { return };
    let variables = captured_variables(closure);
    let borrows: String = variables.iter().map(|name| format!("let _ = &{name}; ")).collect();
    edits.wrap(body.id, &format!("{{ {borrows}"), " }");
}

/// The names in a closure that look like variables from outside it.
fn captured_variables(closure: Node) -> Vec<&'static str> {
    let mut declared = Vec::new();
    let mut captured = Vec::new();
    for node in closure.descendants() {
        if node.kind() == IDENT_PAT
            && let Some(name) = node.name()
        {
            declared.push(name);
        } else if let Some(name) = variable_name(node)
            && !declared.contains(&name)
            && !captured.contains(&name)
        {
            captured.push(name);
        }
    }
    captured
}

/// The name of a node that looks like a variable. A name that is called or passed to a call may be
/// a function, and is used whole in any case.
fn variable_name(node: Node) -> Option<&'static str> {
    if node.kind() != PATH_EXPR || node.has_parent(CALL_EXPR) || node.has_parent(ARG_LIST) {
        return None;
    }
    let name = Path::of(node.child(PATH)?).bare_name()?.text;
    if name.starts_with(char::is_uppercase) { None } else { Some(name) }
}

/// An expression at whose end some temporaries were dropped.
#[derive(Debug)]
struct DropScope<'a> {
    node: Node<'a>,
    temporaries: Vec<Node<'a>>,
}

/// Before 2024, the temporaries of a block's last expression were dropped at the end of the
/// statement or body around that block. To keep that timing, each is stored in a variable declared
/// at the start of that statement or body.
fn extend_temporaries(temporaries: &[Node], edits: &mut Edits) {
    let mut variable_count = 0;
    for DropScope { node: scope, mut temporaries } in group_by_drop_scope(temporaries) {
        // A value is made when its expression ends. Declaring the variables in that order keeps the
        // order in which the values are dropped.
        let mut order = Vec::new();
        collect_in_post_order(scope, &mut order);
        temporaries.sort_by_key(|temporary| order.iter().position(|&id| id == temporary.id));

        let mut declarations = String::new();
        for temporary in temporaries {
            let variable = format!("temporary_{variable_count}");
            variable_count += 1;
            declarations += &format!(" let mut {variable};");
            store_temporary(temporary, &variable, edits);
        }

        match scope.child(STMT_LIST).and_then(|statements| statements.child(L_CURLY)) {
            Some(opening_brace) => edits.wrap(opening_brace.id, "", &declarations),
            None => edits.wrap(scope.id, &format!("{{{declarations} "), " }"),
        }
    }
}

fn group_by_drop_scope<'a>(temporaries: &[Node<'a>]) -> Vec<DropScope<'a>> {
    let mut scopes = BTreeMap::new();
    for &temporary in temporaries {
        let Some(node) = drop_scope_of(temporary) else { continue };
        let scope = scopes.entry(node.id).or_insert(DropScope { node, temporaries: Vec::new() });
        scope.temporaries.push(temporary);
    }
    scopes.into_values().collect()
}

fn collect_in_post_order(node: Node, order: &mut Vec<NodeId>) {
    for part in node.parts() {
        collect_in_post_order(part, order);
    }
    order.push(node.id);
}

/// Puts a temporary in a variable, and uses that variable in its place.
fn store_temporary(temporary: Node, variable: &str, edits: &mut Edits) {
    let user = temporary.ancestors().skip(1).find(|node| node.kind() != LET_EXPR);
    match user {
        // A pattern may move parts out of what it matches, and it cannot through a reference. So
        // `match E {…}` becomes `{ variable = E; match variable {…} }`.
        Some(matcher) if matches!(matcher.kind(), IF_EXPR | MATCH_EXPR) => {
            if_let_as_match(matcher, edits);
            let keyword = matcher.children().find(|child| matches!(child.kind(), IF_KW | MATCH_KW));
            if let Some(keyword) = keyword {
                edits.replace(&[keyword], format!("{{ {variable} ="));
            }
            edits.wrap(temporary.id, "", &format!("; match {variable}"));
            edits.wrap(matcher.id, "", " }");
        }
        _ => {
            let before = format!("(*{{ {variable} = ");
            let after = format!("; &mut {variable} }})");
            edits.wrap(temporary.id, &before, &after);
        }
    }
}
