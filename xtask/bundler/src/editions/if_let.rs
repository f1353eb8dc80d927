//! Rewrites an `if let` so that its temporaries end where they did in its own edition.

use std::collections::BTreeSet;

use crate::syntax::*;

/// Rewrites an `if let` as a `match`, whose temporaries outlive its arms in every edition, as those
/// of an `if let` did before 2024. Any other node is left alone.
pub fn if_let_as_match(node: Node, edits: &mut Edits) {
    let Some(test) = node.child(LET_EXPR) else { return };
    let Some(then_block) = node.child(BLOCK_EXPR) else { return };
    let [pattern, value] = test.parts().collect::<Vec<_>>()[..] else { return };
    let is_already_rewritten = edits.in_place_of(pattern.id) == value.id;
    if is_already_rewritten {
        return;
    }

    // `if let P = E {…} else {…}` becomes `match E { P => {…}, _ => {…} }`.
    respell_child(node, IF_KW, "match", edits);
    respell_child(test, LET_KW, "", edits);
    respell_child(test, EQ, "{", edits);
    respell_child(node, ELSE_KW, "_ =>", edits);
    edits.swap(pattern.id, value.id);
    edits.wrap(then_block.id, "=> ", ",");
    edits.wrap(node.id, "", if node.has(ELSE_KW) { " }" } else { " _ => {} }" });
    add_braces_after_else(node, edits);
}

/// Makes an `if let` a statement of its own, which drops its temporaries before what was its
/// `else`: `'if_0: { if let P = E { break 'if_0 ({…}); }; break 'if_0 ({…}); }`.
///
/// `number` makes the label unique. `labelled` has the loops and jumps that already have a label
/// of ours.
pub fn if_let_as_statement(
    node: Node,
    number: usize,
    labelled: &mut BTreeSet<NodeId>,
    edits: &mut Edits,
) {
    let mut branches = node.parts().skip(1);
    if let Some(then_branch) = branches.next()
        && let Some(else_branch) = branches.next()
    {
        let label = format!("'if_{number}");
        edits.wrap(then_branch.id, &format!("{{ break {label} ("), "); }");
        respell_child(node, ELSE_KW, ";", edits);
        edits.wrap(else_branch.id, &format!("break {label} ("), ");");
        edits.wrap(node.id, &format!("{label}: {{ "), " }");
        label_jumps(node, labelled, edits);
    } else {
        edits.wrap(node.id, "{ ", "; }");
    }
    add_braces_after_else(node, edits);
}

fn respell_child(parent: Node, kind: SyntaxKind, text: &str, edits: &mut Edits) {
    if let Some(leaf) = parent.child(kind) {
        edits.respell(leaf.id, text);
    }
}

/// Puts braces around a rewritten `else if`, since only an `if` or a block may follow `else`.
fn add_braces_after_else(node: Node, edits: &mut Edits) {
    if node.has_parent(IF_EXPR) {
        edits.wrap(node.id, "{ ", " }");
    }
}

/// Inside a labelled block, `break` and `continue` have to say which loop they mean.
fn label_jumps(block: Node, labelled: &mut BTreeSet<NodeId>, edits: &mut Edits) {
    let Some(target_loop) = block.ancestors().find(|&node| is_loop(node)) else { return };
    let label = match target_loop.child(LABEL) {
        Some(label) => label.first_token().text.to_owned(),
        None => {
            let depth = target_loop.ancestors().filter(|&node| is_loop(node)).count();
            format!("'loop_{depth}")
        }
    };

    for keyword in unlabelled_jumps(block) {
        if !labelled.insert(keyword.id) {
            continue;
        }
        edits.wrap(keyword.id, "", &format!(" {label}"));
        if !target_loop.has(LABEL)
            && labelled.insert(target_loop.id)
            && let Some(loop_keyword) = target_loop.children().find(|child| child.kind() != ATTR)
        {
            edits.wrap(loop_keyword.id, &format!("{label}: "), "");
        }
    }
}

/// The `break` and `continue` keywords in a node that have no label and are in no loop within it.
fn unlabelled_jumps(top: Node<'_>) -> Vec<Node<'_>> {
    let mut keywords = Vec::new();
    top.walk(&mut |node| {
        let is_jump = matches!(node.kind(), BREAK_KW | CONTINUE_KW);
        if is_jump && node.next().is_none_or(|next| next.kind() != LIFETIME) {
            keywords.push(node);
        }
        !is_loop(node)
    });
    keywords
}

fn is_loop(node: Node) -> bool {
    matches!(node.kind(), LOOP_EXPR | WHILE_EXPR | FOR_EXPR)
}
