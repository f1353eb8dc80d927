//! Prints the live part of the tree, with its edits.
//!
//! `state` has the `Printer`, and each other file gives it the methods for one part of the job.
//! `crates` is where printing starts.

mod choice;
mod compact;
mod crates;
mod delimiters;
mod expansion;
mod liveness;
mod macros;
mod nodes;
mod state;

pub use state::{Printer, Shape};
