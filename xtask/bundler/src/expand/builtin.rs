//! The built-in macros whose arguments are no code: `stringify!`, `cfg!` and `cfg_select!`.

use xtask_support::judges::Edition;

use super::attributes::settle_predicate;
use super::context::Context;
use super::{Predicate, Program, Query};
use crate::syntax::*;

/// Gives the arguments of `stringify!` the tokens and the spacing that rustc would see there.
pub fn keep_spelling(program: &mut Program, call: NodeId) {
    let Some(list) = program.tree.node(call).child(TOKEN_TREE) else { return };
    let (list, mut tokens) = (list.id, list.tokens());
    tokens.retain(|it| !it.is_added);
    let mut leaves = Vec::new();
    for (at, &token) in tokens.iter().enumerate() {
        let is_inside = at > 0 && at + 1 < tokens.len();
        let gap = if is_inside && at > 1 && tokens[at - 1].is_spaced { " " } else { "" };
        leaves.push(program.tree.add_leaf(Token { gap, ..token }));
        program.spelled.extend((is_inside && tokens.len() > 3).then_some(token.origin));
        // Elsewhere a new keyword gets an `r#` and `$crate` becomes a path, which here would be printed.
        if token.is_new_keyword_in(Edition::E2024) || token.text == "$crate" {
            program.edits.respell(leaves[at], token.text);
        }
    }
    program.tree.set_children(list, &leaves);
}

/// Settles the predicate of a `cfg!`, and notes the call if the judge decides it.
pub fn settle_query(program: &mut Program, call: NodeId, context: &Context) {
    let inside = arguments_of(program.tree.node(call));
    for predicate in split_at_commas(&inside, |it| it.token) {
        let settled = settle_predicate(program, &plain_leaves(predicate), context);
        if !matches!(settled, Predicate::Known(_)) {
            program.queries.insert(call, Query::Cfg(settled));
        } else if program.calls[&call].position == Position::Expression {
            program.predicates.insert(call, settled);
        }
    }
}

/// Each arm of `cfg_select! { predicate => { … } _ => …, }` that may be selected, with its
/// condition unless it always is.
pub fn selected_arms(
    program: &mut Program,
    call: NodeId,
    context: &Context,
) -> Vec<(Option<Predicate>, Vec<Token>)> {
    let mut arms = &arguments_of(program.tree.node(call))[..];
    let (mut selectors, mut bodies) = (Vec::new(), Vec::new());
    while let Some(arrow) = arms.iter().position(|it| it.token.kind == EQ && it.token.is_joint) {
        let rest: Vec<Token> = arms[arrow + 2..].iter().map(|it| it.token).collect();
        let is_block = rest.first().is_some_and(|it| it.kind == L_CURLY);
        let len = if is_block {
            tree_len(&rest)
        } else {
            split_at_commas(&rest, |it| *it).first().map_or(0, |it| it.len())
        };
        selectors.push(match arms[0].token.kind {
            UNDERSCORE => Predicate::Known(true),
            _ => settle_predicate(program, &plain_leaves(&arms[..arrow]), context),
        });
        bodies.push(rest[usize::from(is_block)..len - usize::from(is_block)].to_vec());
        arms = &arms
            [arrow + 2 + len + usize::from(rest.get(len).is_some_and(|it| it.kind == COMMA))..];
    }
    let arms = Predicate::first_of(selectors).into_iter().zip(bodies);
    arms.filter(|(condition, _)| *condition != Predicate::Known(false))
        .map(|(condition, body)| (Some(condition).filter(|it| *it != Predicate::Known(true)), body))
        .collect()
}

/// The leaves between a call's delimiters.
fn arguments_of(call: Node) -> Vec<Leaf> {
    let leaves = call.child(TOKEN_TREE).map(Node::leaves).unwrap_or_default();
    contents_of(&leaves).iter().copied().map(Leaf::of).collect()
}

fn plain_leaves(leaves: &[Leaf]) -> Vec<NodeId> {
    leaves.iter().filter(|it| it.token.fragment.is_none()).map(|it| it.id).collect()
}
