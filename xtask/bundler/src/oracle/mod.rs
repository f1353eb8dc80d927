//! Asks rustc what a text means, by way of its diagnostics and the code that it emits.

mod align;
mod cache;
mod code;
mod compare;
mod diagnostic;
mod drops;
mod excuses;
mod flow;
mod instruction;
mod names;
mod order;
mod rustc;
#[cfg(test)]
mod tests;
mod trace;

pub use cache::{Cache, digest};
pub use code::{Code, Place, Symbol};
pub use compare::{Difference, compare};
pub use diagnostic::Diagnostic;
pub use drops::Drops;
pub use names::{plain_name, words_in};
pub use order::Severity;
pub use rustc::{Compilation, Configuration, Emit, FOR_CODE, Libraries, Outcome, Rustc};
