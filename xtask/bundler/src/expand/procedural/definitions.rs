//! Finds the macros that a crate of procedural macros defines.

use super::queue::Procedures;
use crate::expand::context::Context;
use crate::expand::items::{new_item, words_in_arguments};
use crate::expand::program::Program;
use crate::index::ItemKind;
use crate::procedural::{Kind, Procedure};
use crate::syntax::*;

/// Records a node of a procedural-macro crate if it defines a macro, and says whether it does.
pub fn declare_procedure(
    program: &mut Program,
    procedures: &mut Procedures,
    id: NodeId,
    context: &Context,
) -> bool {
    let node = program.tree.node(id);
    let Some((kind, words)) = declaration_of(node) else { return false };
    let Some(&name) = words.first() else { return false };
    // The words of a derive are those of `Name, attributes(helper, …)`.
    let helpers = words.get(2..).unwrap_or_default().to_vec();
    let function = function_name(node).map_or(name, |token| token.text);

    let mut item = new_item(program, id, ItemKind::Macro, context);
    item.name = name;
    item.visible_in = None;
    let definition = program.index.add(item);
    program.index.declare(context.scope, definition);
    procedures.define(context.krate, definition, Procedure { kind, function, helpers });
    true
}

/// Whether a node of a procedural-macro crate that is no such macro has to be read. The macros are
/// functions at the crate's root, but a `macro_rules!` macro may generate them.
pub fn may_generate_procedures(node: Node) -> bool {
    matches!(node.kind(), MACRO_RULES | MACRO_CALL | PATH) || node.attribute("macro_use").is_some()
}

/// The kind of macro that a node declares, and the words of the declaration, of which the first
/// is the macro's name.
fn declaration_of(node: Node) -> Option<(Kind, Vec<&'static str>)> {
    if let Some(attribute) = node.attribute("proc_macro_derive") {
        return Some((Kind::Derive, words_in_arguments(attribute)));
    }
    let Some(function) = function_name(node) else { return synstructure_declaration(node) };
    if node.attribute("proc_macro_attribute").is_some() {
        Some((Kind::Attribute, vec![function.name()]))
    } else if node.attribute("proc_macro").is_some() {
        Some((Kind::Function, vec![function.name()]))
    } else {
        None
    }
}

/// The crate's own dependencies are not read, but many crates define their macros through
/// synstructure's `decl_derive!([Name, attributes(helper)] => function)`, which makes a function
/// `Name`.
fn synstructure_declaration(call: Node) -> Option<(Kind, Vec<&'static str>)> {
    let kind = match Path::of(call.child(PATH)?).last_name() {
        "decl_derive" => Kind::Derive,
        "decl_attribute" => Kind::Attribute,
        _ => return None,
    };
    let tokens = call.child(TOKEN_TREE)?.tokens();
    let in_brackets = tokens.iter().take_while(|token| token.kind != R_BRACK);
    let words = in_brackets.filter(|token| token.is_word()).map(Token::name).collect();
    Some((kind, words))
}

fn function_name(node: Node<'_>) -> Option<&Token> {
    if node.kind() != FN {
        return None;
    }
    node.name_leaf().map(Node::first_token)
}
