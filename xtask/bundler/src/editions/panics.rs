//! Keeps the text and the type of a panic's message across edition 2021. Before that, a message
//! with no arguments is not a format string, and need not be a string at all.

use xtask_support::judges::Edition;

use crate::expand::Program;
use crate::syntax::*;

/// Whether the program can get hold of a panic's payload, and so see its type.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Payload {
    Visible,
    Hidden,
}

/// A panic's message that has no arguments after it.
#[derive(Debug)]
struct LoneMessage<'a> {
    node: Node<'a>,
    /// Its value, if it is a string literal.
    literal: Option<String>,
    /// It is the message of an `unreachable!`, which formats it in every edition.
    is_unreachable: bool,
    /// The panic is in constant code, where only `"{}"` with a `&str` can be formatted.
    is_in_const: bool,
    /// The program could see that the payload of `unreachable!` is a `&str` since 2021, and was a
    /// `String` before.
    shows_payload_type: bool,
}

pub fn keep_message(call: Node, program: &Program, payload: Payload, edits: &mut Edits) {
    let Some(message) = LoneMessage::of(call, program, payload) else { return };
    if call.first_token().edition >= Edition::E2021 {
        message.move_before_2021(edits);
    } else {
        message.move_to_2021(edits);
    }
}

impl<'a> LoneMessage<'a> {
    fn of(call: Node<'a>, program: &Program, payload: Payload) -> Option<Self> {
        let name = program.standard_macro(call)?;
        let position = standard::panic_message_at(name)?;
        let arguments: Vec<Node> = call.child(TOKEN_TREE)?.parts().skip(position).collect();
        let [node] = arguments[..] else { return None };

        let is_unreachable = name == "unreachable";
        let is_in_const = call.ancestors().any(is_const_item);
        Some(Self {
            node,
            literal: node.child(STRING).and_then(|leaf| string_value(leaf.first_token().text)),
            is_unreachable,
            is_in_const,
            shows_payload_type: is_unreachable && payload == Payload::Visible && !is_in_const,
        })
    }

    /// The message is a format string, and the bundle would print it as it stands.
    fn move_before_2021(&self, edits: &mut Edits) {
        if let Some(text) = &self.literal
            && !has_placeholder(text)
        {
            if text.contains(['{', '}']) {
                let unescaped = text.replace("{{", "{").replace("}}", "}");
                edits.replace(&self.node.leaves(), format!("{unescaped:?}"));
            }
            if self.shows_payload_type {
                edits.wrap(self.node.id, "\"{}\", ", "");
            }
        } else if !self.is_in_const {
            edits.wrap(self.node.id, "\"{}\", format_args!(", ")");
        }
    }

    /// The message is any value, and the bundle would take it for a format string.
    fn move_to_2021(&self, edits: &mut Edits) {
        if self.shows_payload_type {
            edits.wrap(self.node.id, "\"{}\", &(", ")");
        } else if let Some(text) = &self.literal {
            if text.contains(['{', '}']) {
                let escaped = text.replace('{', "{{").replace('}', "}}");
                edits.replace(&self.node.leaves(), format!("{escaped:?}"));
            }
        } else if self.is_unreachable || self.is_in_const {
            edits.wrap(self.node.id, "\"{}\", ", "");
        } else {
            edits.wrap(self.node.id, "\"{:?}\", ::std::panic::panic_any(", ") as ()");
        }
    }
}

fn is_const_item(node: Node) -> bool {
    match node.kind() {
        CONST | STATIC => true,
        FN => node.has(CONST_KW),
        _ => false,
    }
}

/// Whether a format string has a `{` that is not escaped as `{{`.
fn has_placeholder(format: &str) -> bool {
    format.replace("{{", "").contains('{')
}
