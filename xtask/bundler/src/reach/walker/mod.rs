//! Reads the code of one item, with its variables in scope, and collects its `References`.
//!
//! `state` has the `Walker`, and each other file gives it the methods for one kind of syntax.

mod attributes;
mod calls;
mod nodes;
mod paths;
mod patterns;
mod state;

pub use nodes::read_references;
