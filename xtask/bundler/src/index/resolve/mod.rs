//! Finds the items that a path means, through imports and globs.
//!
//! Where the judge's `cfg`s decide between several items, a path means all of them.
//!
//! Resolution is recursive: a path's names are looked up in scopes (`scopes`), where they may be
//! imports (`imports`), which have paths of their own (`paths`). A `Search` ends the cycles.

mod crates;
mod imports;
mod paths;
mod scopes;
mod search;
