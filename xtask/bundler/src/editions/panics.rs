//! Keeps the text and the type of a panic's message across edition 2021. Before that, a message
//! with no arguments is not a format string, and need not be a string at all.

use xtask_support::judges::Edition;

use crate::expand::Program;
use crate::syntax::*;

/// `is_caught` says whether the program can get hold of a panic's payload, and so see its type.
pub fn keep_message(call: Node, program: &Program, is_caught: bool, edits: &mut Edits) {
    let name = program.standard_macro(call).unwrap_or_default();
    let (Some(at), Some(list)) = (standard::panic_message_at(name), call.child(TOKEN_TREE)) else {
        return;
    };
    let [message] = list.parts().skip(at).collect::<Vec<_>>()[..] else { return };
    let literal = message.child(STRING).and_then(|leaf| string_value(leaf.first().text));
    let is_constant = call
        .ancestors()
        .any(|it| matches!(it.kind(), CONST | STATIC) || (it.kind() == FN && it.has(CONST_KW)));
    // The lone message of `unreachable!` is a `&str` since 2021, and was a `String` before.
    let has_other_type = name == "unreachable" && is_caught && !is_constant;

    if call.first().edition >= Edition::E2021 {
        match literal {
            Some(text) if !text.replace("{{", "").contains('{') => {
                if text.contains(['{', '}']) {
                    let plain = text.replace("{{", "{").replace("}}", "}");
                    edits.replace(&message.leaves(), format!("{plain:?}"));
                }
                if has_other_type {
                    edits.wrap(message.id, "\"{}\", ", "");
                }
            }
            _ if is_constant => {}
            _ => edits.wrap(message.id, "\"{}\", format_args!(", ")"),
        }
        return;
    }
    match literal {
        _ if has_other_type => edits.wrap(message.id, "\"{}\", &(", ")"),
        Some(text) if text.contains(['{', '}']) => {
            let escaped = text.replace('{', "{{").replace('}', "}}");
            edits.replace(&message.leaves(), format!("{escaped:?}"));
        }
        Some(_) => {}
        None if name == "unreachable" || is_constant => edits.wrap(message.id, "\"{}\", ", ""),
        None => edits.wrap(message.id, "\"{:?}\", ::std::panic::panic_any(", ") as ()"),
    }
}
