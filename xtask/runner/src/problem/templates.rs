//! The files that `new` starts a problem with. The helpers work unedited, but are
//! written for a toy problem.

use std::fs;
use std::path::Path;

use super::role::Role;

pub const MANIFEST: &str = include_str!("../../templates/manifest.toml");
pub const SOLVER: &str = include_str!("../../templates/main.rs");
pub const INTERACTIVE_SOLVER: &str = include_str!("../../templates/interactive/main.rs");

/// The template of the helper for `role`.
pub fn helper(role: Role, is_interactive: bool) -> &'static str {
    match role {
        Role::Generate if is_interactive => include_str!("../../templates/interactive/generate.rs"),
        Role::Generate => include_str!("../../templates/generate.rs"),
        Role::Reference => include_str!("../../templates/reference.rs"),
        Role::Interact => include_str!("../../templates/interactive/interact.rs"),
        Role::Check | Role::Validate => include_str!("../../templates/check.rs"),
    }
}

/// Whether the file is still as `new` wrote it. An editor may have formatted it.
pub fn is_untouched(path: &Path, role: Role) -> bool {
    let code = letters_and_digits(&fs::read(path).unwrap_or_default());
    let templates = [helper(role, false), helper(role, true)];
    templates.iter().any(|template| letters_and_digits(template.as_bytes()) == code)
}

/// The part of `code` that a formatter does not change.
fn letters_and_digits(code: &[u8]) -> Vec<u8> {
    code.iter().copied().filter(u8::is_ascii_alphanumeric).collect()
}
