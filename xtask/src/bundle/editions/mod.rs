//! Moves code to the bundle's edition.
//!
//! `syntax` makes the changes that are right wherever they apply. The others change what code
//! does, and types decide whether they matter: `sites` knows where they can, `rewrite` undoes each,
//! and `reference` builds a text that still has every token's own meaning, to compare against.

mod reference;
mod rewrite;
mod sites;
mod syntax;
#[cfg(test)]
mod tests;

pub use reference::{HELPER_MACROS, helper_crate, reference_edits};
pub use rewrite::rewrite;
pub use sites::{Construct, Site, sites};
pub use syntax::{explain, syntax_edits};
