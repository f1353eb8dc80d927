//! Finds a workspace's problems, builds their programs and judges them. It prints nothing.
//!
//! A module imports only from those after it: `isolation`, `build`, `judging`, `problem`, `workspace`, `process`.

pub mod build;
pub mod isolation;
pub mod judging;
pub mod problem;
pub mod process;
pub mod workspace;
