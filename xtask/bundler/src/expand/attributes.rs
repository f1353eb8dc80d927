//! Settles `#[cfg]` and `#[cfg_attr]`, and removes what has no place in a submission: tests, and
//! attributes that were about a whole crate or would turn a warning into an error.

use super::cfg::settle_predicate;
use super::context::Context;
use super::predicate::Predicate;
use super::program::Program;
use crate::project::CrateId;
use crate::syntax::*;

/// The attributes that move from any crate's root to the root of the bundle.
const MOVED_TO_ROOT: &[&str] = &["feature", "recursion_limit", "type_length_limit"];

/// The attributes that are dropped because they could only make working code warn or fail.
const DROPPED_EVERYWHERE: &[&str] = &["deny", "deprecated", "forbid", "warn"];

/// The attributes that are dropped from libraries, since they matter only to a separate crate, or
/// to readers and their tools.
const DROPPED_IN_LIBRARIES: &[&str] = &[
    "allow",
    "clippy",
    "crate_name",
    "crate_type",
    "diagnostic",
    "doc",
    "expect",
    "must_use",
    "no_builtins",
    "no_main",
    "no_std",
    "non_exhaustive",
    "rustfmt",
];

/// Settles the attributes of a node, and removes the node if no machine compiles it. Returns
/// whether it is still there.
pub fn settle_attributes(program: &mut Program, id: NodeId, context: &Context) -> bool {
    // Settling a `cfg_attr` inserts attributes after it, so they cannot be listed beforehand.
    let mut condition = Predicate::TRUE;
    let mut next = program.tree.node(id).child(ATTR).map(|attribute| attribute.id);
    while let Some(attribute) = next {
        condition = Predicate::all([condition, settle_attribute(program, attribute, context)]);
        next = next_attribute(program.tree.node(attribute));
    }

    let target = target_of_attributes(program.tree.node(id));
    let earlier = program.conditions.remove(&target).unwrap_or(Predicate::TRUE);
    match Predicate::all([earlier, condition]) {
        Predicate::Known(true) => {}
        Predicate::Known(false) => program.tree.remove(target),
        undecided => {
            program.conditions.insert(target, undecided);
        }
    }
    !program.tree.node(target).is_removed()
}

fn next_attribute(attribute: Node) -> Option<NodeId> {
    let next = attribute.following().find(|sibling| sibling.kind() == ATTR)?;
    Some(next.id)
}

/// The attributes in a module's body apply to the module, and those of an expression to the
/// statement that it makes. Any others apply to their own node.
fn target_of_attributes(node: Node) -> NodeId {
    match node.parent() {
        Some(parent) if node.kind() == ITEM_LIST || parent.kind() == EXPR_STMT => parent.id,
        _ => node.id,
    }
}

/// The comma-separated arguments of an attribute, whose `meta` is `name(…)`.
pub fn attribute_arguments<'a, 'tree>(meta: &'a [Node<'tree>]) -> Vec<&'a [Node<'tree>]> {
    let group = meta.get(1..).unwrap_or_default();
    split_at_commas(contents_of(group), |leaf| *leaf.first_token())
}

/// Returns the condition that the attribute puts on its node.
fn settle_attribute(program: &mut Program, id: NodeId, context: &Context) -> Predicate {
    let attribute = program.tree.node(id);
    let name = attribute.attribute_name();
    let meta = attribute.meta();
    match (name, &attribute_arguments(&meta)[..]) {
        ("test" | "bench", _) => Predicate::FALSE,
        ("cfg", [predicate]) => {
            let predicate = Node::ids(predicate);
            settle_cfg(program, id, &predicate, context)
        }
        ("cfg_attr", [predicate, arguments @ ..]) => {
            let mut inner = Vec::new();
            for leaves in arguments {
                if !is_dropped(leaves[0].first_token().text, attribute, context) {
                    inner.push(leaves.iter().map(|leaf| *leaf.first_token()).collect());
                }
            }
            let predicate = Node::ids(predicate);
            let condition = settle_predicate(program, &predicate, context);
            expand_cfg_attr(program, id, condition, inner, context)
        }
        _ if MOVED_TO_ROOT.contains(&name) && attribute.has(BANG) => {
            program.root_attributes.push((context.krate, attribute.text()));
            program.tree.remove(id);
            Predicate::TRUE
        }
        _ if is_dropped(name, attribute, context) => {
            if attribute.is_in_expansion() {
                erase_where_written(attribute, &mut program.edits);
            }
            program.tree.remove(id);
            Predicate::TRUE
        }
        _ => Predicate::TRUE,
    }
}

/// Whether the bundle leaves out an attribute `name`, which is `attribute` or is within it.
fn is_dropped(name: &str, attribute: Node, context: &Context) -> bool {
    let is_library = context.krate != CrateId::BINARY;
    DROPPED_EVERYWHERE.contains(&name)
        || (name == "doc" && attribute.is_in_expansion())
        || (is_library && DROPPED_IN_LIBRARIES.contains(&name))
}

fn settle_cfg(
    program: &mut Program,
    id: NodeId,
    predicate: &[NodeId],
    context: &Context,
) -> Predicate {
    let condition = settle_predicate(program, predicate, context);
    let attribute = program.tree.node(id);
    if condition == Predicate::TRUE {
        program.tree.remove(id);
    } else if attribute.is_in_expansion() && !attribute.has(BANG) {
        program.predicates.insert(id, condition.clone());
    }
    condition
}

/// Replaces `#[cfg_attr(condition, inner…)]` by one attribute for each inner one that can apply.
/// Returns the condition that it puts on its node if it stays.
fn expand_cfg_attr(
    program: &mut Program,
    id: NodeId,
    condition: Predicate,
    inner: Vec<Vec<Token>>,
    context: &Context,
) -> Predicate {
    match (&condition, &inner[..]) {
        (Predicate::Known(false), _) | (_, []) => program.tree.remove(id),
        (Predicate::Known(true), _) => replace_attribute(program, id, inner, None),
        (_, [only]) if only[0].text == "cfg" => {
            // The attribute ends in `cfg(predicate))`.
            let meta = program.tree.node(id).meta();
            let cfg_start = meta.len() - 1 - only.len();
            let predicate = Node::ids(&meta[cfg_start + 2..meta.len() - 2]);
            return Predicate::any([!condition, settle_predicate(program, &predicate, context)]);
        }
        (_, [only]) if only[0].text == "cfg_attr" => {
            let merged = merge_cfg_attr(&condition, only, program.tree.node(id).first_token());
            program.edits.force_expansion(id);
            replace_attribute(program, id, vec![merged], None);
        }
        (_, [_]) => {}
        _ => replace_attribute(program, id, inner, Some(&condition)),
    }
    Predicate::TRUE
}

/// A `cfg_attr` in a `cfg_attr` applies where both of them do. So the `inner` one, which is
/// `cfg_attr(predicate, rest)`, becomes `cfg_attr(all(outer, predicate), rest)`.
fn merge_cfg_attr(outer: &Predicate, inner: &[Token], place: &Token) -> Vec<Token> {
    let arguments = split_at_commas(contents_of(&inner[1..]), |token| *token);
    let predicate = arguments.first().copied().unwrap_or_default();
    let rest = &inner[2 + predicate.len()..];

    let mut merged = synthetic_tokens(&format!("cfg_attr(all({outer},"), place);
    merged.extend(predicate);
    merged.push(place.beside(R_PAREN, ")"));
    merged.extend(rest);
    merged
}

/// Replaces an attribute by `#[meta]` for each of `metas`, or by `#[cfg_attr(condition, meta)]`.
fn replace_attribute(
    program: &mut Program,
    id: NodeId,
    metas: Vec<Vec<Token>>,
    condition: Option<&Predicate>,
) {
    let attribute = program.tree.node(id);
    let place = *attribute.first_token();
    let bang = if attribute.has(BANG) { "!" } else { "" };
    let (before, after) = match condition {
        Some(condition) => (format!("#{bang}[cfg_attr({condition},"), ")]"),
        None => (format!("#{bang}["), "]"),
    };

    // Each goes right after the old attribute, so the last has to go first.
    for meta in metas.into_iter().rev() {
        let mut tokens = synthetic_tokens(&before, &place);
        tokens[0].gap = place.gap;
        tokens.extend(meta);
        // The parser takes an attribute only with an item after it.
        tokens.extend(synthetic_tokens(&format!("{after} mod m;"), &place));

        let parsed = program.tree.parse(&tokens, Position::Items);
        if let Some(&item) = parsed.nodes.first()
            && let Some(new) = program.tree.node(item).find_all(ATTR).first()
        {
            program.tree.insert_after(id, new.id);
        }
    }
    program.tree.remove(id);
}

/// Erases an unneeded attribute from the macro definition or call where it was written, in case
/// that is printed unexpanded. If the macro assembles the attribute from pieces, only its value is
/// emptied, so that it takes little space and reads no file or variable.
fn erase_where_written(attribute: Node, edits: &mut Edits) {
    const EMPTY_STRING: &str = "\"\"";

    let leaves = attribute.leaves();
    if Edits::is_portable(&leaves) {
        edits.replace(&leaves, "");
        return;
    }
    match &attribute.meta()[..] {
        [_name, _equals, value] if value.kind() == STRING => edits.respell(value.id, EMPTY_STRING),
        [_name, equals, value @ ..] if equals.kind() == EQ && reads_file_or_variable(value) => {
            edits.replace(value, EMPTY_STRING);
        }
        _ => {}
    }
}

fn reads_file_or_variable(value: &[Node]) -> bool {
    value.iter().any(|leaf| matches!(leaf.first_token().text, "include_str" | "env"))
}
