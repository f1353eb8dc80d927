//! Turns a crate's files into one text that needs nothing from Cargo.

pub mod expand;
mod features;
mod generators;
mod modules;
pub mod strip;

pub use modules::flatten;
