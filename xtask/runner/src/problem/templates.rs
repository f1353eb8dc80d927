//! The files that `new` starts a problem with. The helpers work as they are, but on a problem of their own.

use std::fs;
use std::path::Path;

use super::role::Role;

pub const MANIFEST: &str = include_str!("../../templates/manifest.toml");
pub const SOLVER: &str = include_str!("../../templates/main.rs");
pub const INTERACTIVE_SOLVER: &str = include_str!("../../templates/interactive/main.rs");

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
    let letters =
        |code: &[u8]| Vec::from_iter(code.iter().copied().filter(u8::is_ascii_alphanumeric));
    let code = letters(&fs::read(path).unwrap_or_default());
    [false, true]
        .iter()
        .any(|&is_interactive| letters(helper(role, is_interactive).as_bytes()) == code)
}
