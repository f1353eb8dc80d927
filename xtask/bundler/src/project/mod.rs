//! The crates behind a binary, with the features, `cfg`s and variables that Cargo gives each.
//!
//! `discover` runs the commands in `cargo`, and `describe` turns their output into a `Project`.

mod artifacts;
mod cargo;
mod config;
mod describe;
mod discover;
mod environment;
mod graph;
mod installed;
mod krate;
mod libraries;
mod platform;
#[cfg(test)]
mod sketch;
mod source_names;
mod tree;
mod wrapper;

pub use config::CargoConfig;
pub use environment::files_read;
pub use graph::Project;
pub use krate::{Crate, CrateId, Supply};
pub use wrapper::wrap_rustc;
