//! Words the errors for a mistyped key or value of a judge table.

use std::fmt::Display;

use anyhow::anyhow;

use crate::workspace::RawTable;

/// An unknown key with no more typos than this is taken for a slip.
const MAX_TYPOS: usize = 2;
/// A shorter word is a part of too many keys to suggest any.
const MIN_PART_LENGTH: usize = 4;

/// What serde says that it expected, and what a contestant would call that.
const TYPE_NAMES: [(&str, &str); 5] = [
    ("a nonzero u32", "a whole number from 1 to 4294967295"),
    ("usize", "a whole number"),
    ("f64", "a number"),
    ("a sequence", "a list in [ ]"),
    ("a map", "a table"),
];

/// Suggests those of `known_keys` that are most like `name`, or else lists them all.
pub(super) fn unknown_key_error(name: &str, known_keys: &RawTable) -> anyhow::Error {
    let typed = letters_of(name);
    let mut longer_keys = Vec::new();
    let mut similar_keys = Vec::new();
    for key in known_keys.keys() {
        let letters = letters_of(key);
        if typed.len() >= MIN_PART_LENGTH && letters.contains(&typed) {
            longer_keys.push(key.as_str());
        } else if strsim::osa_distance(&letters, &typed) <= MAX_TYPOS {
            similar_keys.push(key.as_str());
        }
    }

    let suggestions = if longer_keys.is_empty() { similar_keys } else { longer_keys };
    if suggestions.is_empty() {
        let keys: Vec<&str> = known_keys.keys().map(String::as_str).collect();
        return anyhow!("unknown key `{name}`; a problem's keys are {}", keys.join(", "));
    }
    anyhow!("unknown key `{name}`; did you mean {}?", suggestions.join(" or "))
}

/// `timeLimit`, `time_limit` and `time-limit` have the same letters.
fn letters_of(key: &str) -> String {
    key.to_lowercase().replace(['-', '_'], "")
}

/// serde's error ends with the type that it expected, which it names as Rust does.
pub(super) fn in_plain_words(error: impl Display) -> anyhow::Error {
    let message = error.to_string();
    for (rust_name, plain_name) in TYPE_NAMES {
        if let Some(start) = message.strip_suffix(rust_name) {
            return anyhow!("{start}{plain_name}");
        }
    }
    anyhow!(message)
}
