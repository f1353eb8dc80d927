//! Rewrites paths, so that a crate's code means the same as a module of the bundle as it did alone.
//!
//! `names` has the `Linker`, which knows where each crate and exported macro is in the bundle. The
//! other files give it the methods that make the edits.

mod edits;
mod imports;
mod macros;
mod names;
mod paths;

pub use names::Linker;
