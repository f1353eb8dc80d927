//! Attributes and derives that may be procedural macros, and what such a macro is given.

use crate::expand::attributes::attribute_arguments;
use crate::expand::cfg::settle_predicate;
use crate::expand::context::Context;
use crate::expand::predicate::Predicate;
use crate::expand::program::Program;
use crate::syntax::*;

/// The outer attributes of an item that neither the compiler nor a tool has.
pub fn unknown_attributes(item: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    item.children_of(ATTR).filter(|attribute| {
        !attribute.has(BANG) && !standard::is_known_attribute(attribute.attribute_name())
    })
}

pub fn path_of(attribute: Node<'_>) -> Option<Node<'_>> {
    attribute.child(META)?.child(PATH)
}

/// The paths of an item's attributes that may be procedural macros.
pub fn attribute_paths(item: Node) -> Vec<NodeId> {
    unknown_attributes(item).filter_map(path_of).map(|path| path.id).collect()
}

/// Where the judge's `cfg`s decide whether an item gets an unknown attribute, replaces the item by
/// one copy with the attribute and one without, and returns the copies.
pub fn copy_for_each_choice(
    program: &mut Program,
    id: NodeId,
    context: &Context,
) -> Option<Vec<NodeId>> {
    let attributes = program.tree.node(id).children_of(ATTR);
    let predicates: Vec<Vec<NodeId>> = attributes.filter_map(predicate_of_unknown).collect();
    for predicate in predicates {
        let condition = settle_predicate(program, &predicate, context);
        if condition.is_known() {
            continue;
        }
        // Any later predicate is dealt with when the copies are visited.
        let mut copies = copy_item(program, id, &condition, &predicate, Predicate::TRUE);
        copies.extend(copy_item(program, id, &!condition, &predicate, Predicate::FALSE));
        program.replace_by_copies(id, &copies);
        return Some(copies);
    }
    None
}

/// The leaves of the predicate, if this is a `#[cfg_attr]` that may apply a procedural macro.
fn predicate_of_unknown(attribute: Node) -> Option<Vec<NodeId>> {
    if attribute.attribute_name() != "cfg_attr" {
        return None;
    }
    let meta = attribute.meta();
    let arguments = attribute_arguments(&meta);
    let (predicate, inner_attributes) = arguments.split_first()?;
    if !inner_attributes.iter().any(|inner| may_be_procedural(inner)) {
        return None;
    }
    Some(Node::ids(predicate))
}

/// Whether the leaves spell an unknown attribute, or a `derive(…)` with an unknown name.
fn may_be_procedural(leaves: &[Node]) -> bool {
    let tokens = leaves.iter().map(|leaf| leaf.first_token());
    let mut names = tokens.filter(|token| token.kind == IDENT).map(|token| token.text);
    match names.next().unwrap_or_default() {
        "derive" => names.any(|name| !standard::is_known_attribute(name)),
        name => !standard::is_known_attribute(name),
    }
}

/// Parses a copy of an item under `#[cfg(condition)]`, with `value` in the place of the leaves of
/// `predicate`.
fn copy_item(
    program: &mut Program,
    id: NodeId,
    condition: &Predicate,
    predicate: &[NodeId],
    value: Predicate,
) -> Vec<NodeId> {
    let item = program.tree.node(id);
    let mut tokens = synthetic_tokens(&format!("\n#[cfg({condition})]"), item.first_token());
    for leaf in item.leaves() {
        if leaf.id == predicate[0] {
            tokens.extend(synthetic_tokens(&value.to_string(), item.first_token()));
        } else if !predicate.contains(&leaf.id) {
            tokens.push(*leaf.first_token());
        }
    }
    program.tree.parse(&tokens, Position::Items).nodes
}

/// The tokens of an item as rustc hands them to the macro of one of its attributes.
pub fn macro_input(item: Node, attribute: Node) -> Vec<Token> {
    let mut collector = InputCollector { item, attribute, tokens: Vec::new() };
    collector.visit(item);
    collector.tokens
}

#[derive(Debug)]
struct InputCollector<'a> {
    item: Node<'a>,
    /// The attribute whose macro gets the input.
    attribute: Node<'a>,
    tokens: Vec<Token>,
}

impl InputCollector<'_> {
    fn visit(&mut self, node: Node) {
        if let Some(token) = node.token() {
            if !node.is_removed() {
                self.tokens.push(*token);
            }
        } else if self.is_input(node) {
            for child in node.children_with_removed() {
                self.visit(child);
            }
        } else if node.kind() == ATTR {
            // The doc comments before an attribute stay when the attribute goes.
            self.tokens.push(Token { text: "", ..*node.first_token() });
        }
    }

    fn is_input(&self, node: Node) -> bool {
        match node.kind() {
            MACRO_ITEMS => false,
            ATTR => self.is_input_attribute(node),
            _ => !node.is_removed(),
        }
    }

    fn is_input_attribute(&self, other: Node) -> bool {
        if other.id == self.attribute.id {
            return false;
        }
        match other.attribute_name() {
            // rustc has dealt with the item's own `cfg`s, and with the derives before this one.
            "cfg" => !other.is_removed() && belongs_to_part(other, self.item),
            "derive" if self.attribute.attribute_name() == "derive" => {
                comes_before(self.attribute, other)
            }
            "cfg_attr" | "derive" => !other.is_removed(),
            // Other attributes are passed on even if we have removed them from the bundle, since
            // the macro may read them.
            _ => true,
        }
    }
}

/// Whether an attribute within `item` is that of a part, such as a field, and not the item's own.
pub fn belongs_to_part(attribute: Node, item: Node) -> bool {
    attribute.parent().is_some_and(|parent| parent.id != item.id)
}

/// Whether `other` is a later sibling of `one`.
pub fn comes_before(one: Node, other: Node) -> bool {
    one.following().any(|sibling| sibling.id == other.id)
}
