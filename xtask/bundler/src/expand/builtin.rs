//! The built-in macros whose arguments are not code: `stringify!`, `cfg!` and `cfg_select!`.

use xtask_support::judges::Edition;

use super::cfg::settle_predicate;
use super::context::Context;
use super::predicate::Predicate;
use super::program::{Program, Query};
use crate::syntax::*;

/// Gives the arguments of `stringify!` the tokens and the spacing that rustc would see there.
pub fn keep_spelling(program: &mut Program, call: NodeId) {
    let Some(list) = program.tree.node(call).child(TOKEN_TREE) else { return };
    let mut tokens = list.tokens();
    tokens.retain(|token| !token.is_added);
    let list = list.id;

    // A single token has no spacing to keep.
    let has_spacing = contents_of(&tokens).len() > 1;
    let mut leaves = Vec::new();
    for (index, &token) in tokens.iter().enumerate() {
        let is_argument = index > 0 && index + 1 < tokens.len();
        let follows_space = is_argument && index > 1 && tokens[index - 1].is_spaced;
        let gap = if follows_space { " " } else { "" };
        let leaf = program.tree.add_leaf(Token { gap, ..token });
        leaves.push(leaf);

        if is_argument && has_spacing {
            program.stringified.insert(token.origin);
        }
        // Elsewhere a new keyword gets an `r#` and `$crate` becomes a path. Here that would change
        // the string.
        if token.is_new_keyword_in(Edition::E2024) || token.text == "$crate" {
            program.edits.respell(leaf, token.text);
        }
    }
    program.tree.set_children(list, &leaves);
}

/// Settles the predicate of a `cfg!`, and notes the call if the judge decides it.
pub fn settle_query(program: &mut Program, call: NodeId, context: &Context) {
    let arguments = arguments_of(program.tree.node(call));
    for predicate in split_at_commas(&arguments, |leaf| leaf.token) {
        let settled = settle_predicate(program, &without_fragment_delimiters(predicate), context);
        if !settled.is_known() {
            program.queries.insert(call, Query::Cfg(settled));
        } else if program.calls[&call].position == Position::Expression {
            program.predicates.insert(call, settled);
        }
    }
}

/// An arm of `cfg_select!`.
#[derive(Debug)]
pub struct Arm {
    /// Where the arm is selected, unless it always is.
    pub condition: Option<Predicate>,
    pub body: Vec<Token>,
}

/// Each arm of `cfg_select! { predicate => { … } _ => …, }` that may be selected.
pub fn selected_arms(program: &mut Program, call: NodeId, context: &Context) -> Vec<Arm> {
    let arguments = arguments_of(program.tree.node(call));
    let mut rest = &arguments[..];
    let mut conditions = Vec::new();
    let mut bodies = Vec::new();
    while let Some(arrow) = rest.iter().position(starts_arrow) {
        conditions.push(match rest[0].token.kind {
            UNDERSCORE => Predicate::TRUE,
            _ => settle_predicate(program, &without_fragment_delimiters(&rest[..arrow]), context),
        });
        let (body, after_body) = split_arm_body(&rest[arrow + 2..]);
        bodies.push(body);
        rest = after_body;
    }

    let mut arms = Vec::new();
    for (condition, body) in Predicate::first_of(conditions).into_iter().zip(bodies) {
        match condition {
            Predicate::Known(false) => {}
            Predicate::Known(true) => arms.push(Arm { condition: None, body }),
            undecided => arms.push(Arm { condition: Some(undecided), body }),
        }
    }
    arms
}

/// Whether the leaf is the `=` of a `=>`.
fn starts_arrow(leaf: &Leaf) -> bool {
    leaf.token.kind == EQ && leaf.token.is_joint
}

/// Splits what follows a `=>` into the arm's body, without any braces, and the later arms.
fn split_arm_body(leaves: &[Leaf]) -> (Vec<Token>, &[Leaf]) {
    let tokens: Vec<Token> = leaves.iter().map(|leaf| leaf.token).collect();
    let is_block = tokens.first().is_some_and(|first| first.kind == L_CURLY);
    let mut len = if is_block {
        tree_len(&tokens)
    } else {
        split_at_commas(&tokens, |token| *token).first().map_or(0, |body| body.len())
    };
    let body = if is_block { contents_of(&tokens[..len]) } else { &tokens[..len] };

    if tokens.get(len).is_some_and(|next| next.kind == COMMA) {
        len += 1;
    }
    (body.to_vec(), &leaves[len..])
}

/// The leaves between a call's delimiters.
fn arguments_of(call: Node) -> Vec<Leaf> {
    let leaves = call.child(TOKEN_TREE).map(Node::leaves).unwrap_or_default();
    contents_of(&leaves).iter().copied().map(Leaf::of).collect()
}

fn without_fragment_delimiters(leaves: &[Leaf]) -> Vec<NodeId> {
    leaves.iter().filter(|leaf| leaf.token.fragment.is_none()).map(|leaf| leaf.id).collect()
}
