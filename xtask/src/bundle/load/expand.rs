//! The built-in macros that read the machine: `env!`, `option_env!`, `include_str!` and
//! `include_bytes!`. A call that cannot be worked out stays, and fails only if it is reached.

use std::path::Path;

use crate::bundle::crates::Crate;
use crate::bundle::syntax::{Class, Edits, Tokens};

/// Replaces each call at a token that is `included` by its value. Files are found from `folder`.
pub fn constants(
    tokens: &Tokens,
    of: &Crate,
    folder: &Path,
    included: impl Fn(usize) -> bool,
) -> Edits {
    let mut edits = Edits::default();
    for name in tokens.find(&["!"]).map(|bang| bang.wrapping_sub(1)) {
        let file = || std::fs::read(folder.join(argument(tokens, name, of)?)).ok();
        let value = match tokens.at(name) {
            "include_str" => file()
                .and_then(|bytes| String::from_utf8(bytes).ok())
                .map(|text| format!("{text:?}")),
            "include_bytes" => file().map(|bytes| format!("b\"{}\"", bytes.escape_ascii())),
            "env" if included(name) => evaluate(tokens, name, of).map(|text| format!("{text:?}")),
            // A variable that is not set here may be on the judge.
            "option_env" if included(name) => argument(tokens, name, of)
                .and_then(|variable| of.environment.get(&variable))
                .map(|text| format!("::std::option::Option::Some({text:?})")),
            _ => None,
        };
        if let Some(value) = value {
            edits.replace(tokens.span(call_start(tokens, name), tokens.last_of(name + 2)), value);
        }
    }
    edits
}

/// The first token of a call, which may be written as `::std::name!`.
pub fn call_start(tokens: &Tokens, name: usize) -> usize {
    let is_qualified =
        ["std", "core"].iter().any(|root| tokens.matches(name.wrapping_sub(2), &[root, "::"]));
    if is_qualified { name - 2 - usize::from(tokens.before(name - 2) == "::") } else { name }
}

/// The string that is the first argument of the macro `name`.
pub fn argument(tokens: &Tokens, name: usize, of: &Crate) -> Option<String> {
    evaluate(tokens, tokens.arguments(name + 2).first()?.start, of)
}

pub fn string(literal: &str) -> Option<String> {
    syn::parse_str::<syn::LitStr>(literal).ok().map(|it| it.value())
}

fn evaluate(tokens: &Tokens, mut index: usize, of: &Crate) -> Option<String> {
    while matches!(tokens.at(index), "::" | "std" | "core") {
        index += 1;
    }
    match (tokens.at(index), tokens.at(index + 1)) {
        ("env", "!") => of.environment.get(&argument(tokens, index, of)?).cloned(),
        ("concat", "!") => tokens
            .arguments(index + 2)
            .iter()
            .map(|part| evaluate(tokens, part.start, of))
            .collect(),
        (literal, _) if tokens.is(index, Class::Literal) => {
            string(literal).or(literal.parse::<u64>().ok().map(|number| number.to_string()))
        }
        _ => None,
    }
}
