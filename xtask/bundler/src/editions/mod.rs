//! Moves code to the bundle's edition.
//!
//! `syntax` makes the changes that are always right. Other differences between editions change
//! behaviour, but only for some types. `sites` finds where they may, `rewrite` restores the
//! original behaviour at a site, and `reference` builds a text in which each construct keeps its
//! own edition.

mod construct;
mod harmless;
mod hints;
mod if_let;
mod opaque;
mod panics;
mod prelude;
mod reference;
mod rewrite;
mod sites;
mod syntax;
mod temporaries;
#[cfg(test)]
mod tests;
mod types;

pub use construct::{Construct, Site};
pub use harmless::is_harmless;
pub use hints::explain;
pub use reference::{HELPER_MACROS, helper_crate, helper_edition, reference_edits};
pub use rewrite::rewrite;
pub use sites::{sites, temporaries_of};
pub use syntax::syntax_edits;
pub use types::may_have_types_for;
