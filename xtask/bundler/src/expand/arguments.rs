//! Reads the arguments of a macro that stays a call, such as `println!`, as the code that they are.
//!
//! A `list` is the `TOKEN_TREE` that holds them. Parsing replaces its leaves by nodes.

use super::argument_syntax::{self, Part};
use super::cfg::settle_predicate;
use super::context::Context;
use super::items::new_item;
use super::program::Program;
use crate::index::{ItemId, ItemKind};
use crate::syntax::*;

/// Parses `list`, the arguments of a call, and returns the context of the code in them.
pub fn parse_arguments(
    program: &mut Program,
    call: NodeId,
    list: NodeId,
    context: &Context,
) -> Context {
    let name = program.calls[&call].standard.unwrap_or_default();
    let position = program.calls[&call].position;

    let mut inside = context.clone();
    if name == "thread_local" {
        inside.owner = Some(add_call_as_item(program, call, ItemKind::Holder, context));
    } else if position == Position::Items {
        let item = add_call_as_item(program, call, ItemKind::UnknownCall, context);
        declare_likely_names(program, call, item, context);
        inside.owner = Some(item);
    }

    match name {
        "thread_local" => parse_parts(program, list, argument_syntax::split_items),
        "matches" => parse_parts(program, list, argument_syntax::split_matches),
        _ if name.ends_with("asm") => parse_parts(program, list, argument_syntax::split_assembly),
        _ => {
            if !parse_expressions(program, list) {
                parse_parts(program, list, argument_syntax::split_paths);
                settle_loose_predicates(program, list, context);
            }
        }
    }
    inside
}

fn add_call_as_item(
    program: &mut Program,
    call: NodeId,
    kind: ItemKind,
    context: &Context,
) -> ItemId {
    let mut item = new_item(program, call, kind, context);
    // What the call defines is a guess, so it may be a value too, and must shadow nothing.
    item.is_constructor = true;
    item.is_conditional = true;
    program.index.add(item)
}

/// An unknown macro is taken to define each name that follows a keyword such as `struct`.
fn declare_likely_names(program: &mut Program, call: NodeId, item: ItemId, context: &Context) {
    for pair in program.tree.node(call).tokens().windows(2) {
        let introduces_name = matches!(
            pair[0].kind,
            CONST_KW
                | ENUM_KW
                | FN_KW
                | MOD_KW
                | REF_KW
                | STATIC_KW
                | STRUCT_KW
                | TRAIT_KW
                | TYPE_KW
        );
        if introduces_name && pair[1].kind == IDENT {
            program.index.declare_as(context.scope, pair[1].name(), item);
        }
    }
}

/// Parses the paths in the arguments of an unknown attribute. It may be a macro that the judge
/// has, whose expansion may use the items that they name.
pub fn parse_attribute(program: &mut Program, meta: NodeId) {
    let meta = program.tree.node(meta);
    if let Some(list) = meta.child(TOKEN_TREE)
        && !standard::is_known_attribute(meta.first_token().text)
    {
        parse_parts(program, list.id, argument_syntax::split_paths);
    }
}

/// Parses a list of types, as that of a `#[derive]` is.
pub fn parse_types(program: &mut Program, list: NodeId) {
    parse_parts(program, list, argument_syntax::split_types);
}

/// Parses a list as expressions with commas or a semicolon between them, and says whether it is
/// that. If not, the list stays as it was.
pub fn parse_expressions(program: &mut Program, list: NodeId) -> bool {
    // Only the parser can tell the commas of a list from those of `|a, b|` or `f::<A, B>`. So the
    // list is parsed as an array, and then gets its own delimiters back.
    let tree = &mut program.tree;
    let mut tokens = tree.node(list).tokens();
    let [first, .., last] = &mut tokens[..] else { return false };
    let open = *first;
    let close = *last;
    *first = open.beside(L_BRACK, "[");
    *last = close.beside(R_BRACK, "]");

    let Parsed { nodes, is_valid } = tree.parse(&tokens, Position::Expression);
    if is_valid && let [array] = nodes[..] {
        let array: Vec<NodeId> = tree.node(array).children().map(|child| child.id).collect();
        let mut children = vec![tree.add_leaf(open)];
        children.extend(contents_of(&array));
        children.push(tree.add_leaf(close));
        tree.set_children(list, &children);
    }
    is_valid
}

/// Parses the code that `split` finds between the delimiters, and leaves the rest as tokens.
fn parse_parts(program: &mut Program, list: NodeId, split: fn(&[Token]) -> Vec<Part<'_>>) {
    let tree = &mut program.tree;
    let mut tokens = tree.node(list).tokens();
    tokens.retain(|token| !token.text.is_empty());
    let [open, contents @ .., close] = &tokens[..] else { return };

    let mut children = vec![tree.add_leaf(*open)];
    for part in split(contents) {
        match part {
            Part::Code(tokens, position) => children.extend(tree.parse(tokens, position).nodes),
            Part::Raw(tokens) => children.extend(tokens.iter().map(|token| tree.add_leaf(*token))),
        }
    }
    children.push(tree.add_leaf(*close));
    tree.set_children(list, &children);
}

/// Settles whatever looks like `cfg(…)` in the arguments of an unknown macro, since the macro
/// may turn it into an attribute.
fn settle_loose_predicates(program: &mut Program, list: NodeId, context: &Context) {
    let leaves = program.tree.node(list).leaves();
    let tokens = program.tree.node(list).tokens();

    let mut predicates = Vec::new();
    for (index, pair) in tokens.windows(2).enumerate() {
        if !matches!(pair[0].text, "cfg" | "cfg_attr") || pair[1].kind != L_PAREN {
            continue;
        }
        let open = index + 1;
        let group = &leaves[open..open + tree_len(&tokens[open..])];
        let arguments = split_at_commas(contents_of(group), |leaf| *leaf.first_token());
        if let Some(predicate) = arguments.first() {
            predicates.push(Node::ids(predicate));
        }
    }
    for predicate in predicates {
        settle_predicate(program, &predicate, context);
    }
}
