//! Asks rustc what a text means, by way of its diagnostics and the code that it emits.

mod code;
mod diagnostic;
mod rustc;
#[cfg(test)]
mod tests;
mod trace;

pub use code::Code;
pub use diagnostic::Diagnostic;
pub use rustc::{Emit, Libraries, Outcome, Rustc};
pub use trace::Traces;
