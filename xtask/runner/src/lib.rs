//! Finds a workspace's problems, builds their programs and judges them.
//!
//! A module imports only from those after it: `commands`, `isolation`, `build`, `judging`, `problem`, `workspace`.

#[macro_use]
pub mod output;

pub mod build;
pub mod commands;
mod isolation;
pub mod judging;
pub mod problem;
pub mod workspace;
