//! Asks rustc what only types can tell, and prunes or rewrites the program by its answers.
//!
//! Each step is a function that asks through a `Prober` and records what it learns in `Decisions`.

mod blame;
mod bound;
mod branches;
mod calls;
mod changes;
mod complaint;
mod context;
mod decisions;
mod elsewhere;
mod fallbacks;
mod fault;
mod fixes;
mod impls;
mod lints;
mod locations;
mod meaning;
mod original;
mod places;
mod polyfills;
mod prober;
mod provider;
mod reconsider;
mod rewritings;
mod term;
#[cfg(test)]
mod tests;
mod unseen;
mod verbatim;

pub use self::calls::{learn_calls, learn_calls_with_cache};
pub use self::changes::{Change, Comparison};
pub use self::context::Context;
pub use self::decisions::Decisions;
pub use self::fault::{Fault, MAX_LISTED_PLACES, NO_COMPARE_HINT};
pub use self::impls::{least_live, remove_unused_impls, restore_for_changes};
pub use self::lints::Lints;
pub use self::locations::ensure_no_location_is_read;
pub use self::meaning::{ensure_editions_are_not_to_blame, rewrite_for_changes};
pub use self::original::Original;
pub use self::polyfills::{is_polyfilled, keep_polyfills};
pub use self::prober::Prober;
pub use self::reconsider::reconsider;
pub use self::rewritings::{print_expanded, rewritings};
pub use self::unseen::settle_unseen_sites;
pub use self::verbatim::keep_more_as_written;
