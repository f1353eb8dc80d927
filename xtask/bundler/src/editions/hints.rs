//! Hints for the errors that come from moving code to an older edition but do not say so.

use xtask_support::judges::Edition;

#[derive(Debug)]
struct Hint {
    /// The edition that changed the behaviour.
    since: Edition,
    error_codes: &'static [&'static str],
    /// What happens in the editions before that.
    cause: &'static str,
}

const HINTS: [Hint; 4] = [
    Hint { since: Edition::E2024, error_codes: &["E0658"], cause: "this syntax is not allowed" },
    Hint {
        since: Edition::E2024,
        error_codes: &["E0597"],
        cause: "a temporary in a block's last expression outlives the block's variables",
    },
    Hint {
        since: Edition::E2021,
        error_codes: &[
            "E0373", "E0382", "E0499", "E0500", "E0501", "E0502", "E0503", "E0505", "E0506",
            "E0507",
        ],
        cause: "a closure captures a whole variable, not one field of it",
    },
    Hint {
        since: Edition::E2021,
        error_codes: &["E0271", "E0277", "E0308"],
        cause: "`.into_iter()` on an array yields references",
    },
];

/// Why code of the edition `written` may get the error `code` in the older edition `target`.
pub fn explain(code: &str, written: Edition, target: Edition) -> Option<String> {
    for Hint { since, error_codes, cause } in HINTS {
        if target < since && since <= written && error_codes.contains(&code) {
            return Some(format!("before edition {since}, {cause}"));
        }
    }
    None
}
