//! Runs procedural macros on stable Rust.
//!
//! Only rustc can run one, and it does not show what a macro returns. So `wrapper` builds a copy of
//! the macros' crate with one macro more, `driver`, which calls the others and prints their tokens.
//! `host` has rustc expand that macro, and reads what it prints.

mod batch;
#[cfg(test)]
#[allow(dead_code, reason = "it is compiled here only so that the lints see it")]
mod driver;
mod host;
mod replies;
mod wrapper;

pub use batch::{Batch, Expander, Failure, Hygiene, INVISIBLE, Kind, Output, Piece, Procedure};
pub use host::Host;
