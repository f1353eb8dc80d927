//! Finds a workspace's problems, builds their programs and judges them. It prints nothing.
//!
//! The core is in layers, and each imports only from those after it: `isolation`, `build`, `judging`,
//! `problem`, `workspace`, `process`. The other modules stand on these, and each serves one or two commands.

pub mod build;
pub mod guard;
pub mod isolation;
pub mod judging;
pub mod line_selection;
pub mod problem;
pub mod process;
pub mod scores;
pub mod snapshots;
pub mod stress;
pub mod upload;
pub mod workspace;
