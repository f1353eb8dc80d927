//! Where the files of an imported helper go.

use xtask_runner::problem::{Language, Role};

use super::draft::{Draft, Place};

/// The remark for a helper whose language cannot be run here.
pub(super) fn unsupported_language(role: Role, name: &str) -> String {
    let noun = role.noun();
    format!(
        "the {noun} {name} is in a language that is not supported; rewrite it in Rust, C++, C or Python"
    )
}

/// Chooses the place of a helper that is one file. A helper in an unsupported language gets a remark
/// and keeps its extension. `test` refuses that extension, so no case can pass without the helper.
pub(super) fn place_single_file(draft: &mut Draft, role: Role, name: &str) -> Place {
    if let Some(language) = Language::of(name) {
        return Place::Helper(role, language.usual_ending().to_owned());
    }

    draft.remarks.push(unsupported_language(role, name));
    let extension = match name.rsplit_once('.') {
        Some((_, extension)) if extension.chars().all(char::is_alphanumeric) => extension,
        _ => "unknown",
    };
    Place::Helper(role, format!(".{extension}"))
}
