//! Finds which items the program needs, and why.
//!
//! Paths are resolved here. A method call needs types, so it keeps the members of live types that
//! have its name, until `Choices::calls` says which of them rustc picks.
//!
//! `walker` reads the `References` of each item, `graph` holds them, and `worklist` follows them
//! from the `roots` to the `Live` items.

mod facts;
mod graph;
mod implicit;
mod impls;
mod live;
mod locals;
mod machine;
mod references;
mod roots;
#[cfg(test)]
mod tests;
mod walker;
mod worklist;

pub use graph::Graph;
pub use live::{Choices, Live, Reason};
pub use machine::Machine;
pub use references::{Anchor, Mention, Qualifier};
