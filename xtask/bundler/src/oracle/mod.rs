//! Asks rustc what a text means, by way of its diagnostics and the code that it emits.
//!
//! `rustc` runs the compiler, and `cache` keeps its answers. `code` reads the LLVM IR that it
//! emits, and `compare` decides whether two such programs are the same.

mod align;
mod allocator;
mod body;
mod cache;
mod code;
mod compare;
mod compilation;
mod diagnostic;
mod drop_flags;
mod drops;
mod excuses;
mod flow;
mod instruction;
mod names;
mod order;
mod registers;
mod rustc;
mod sides;
mod source_file;
#[cfg(test)]
mod tests;
mod trace;
mod unit;

pub use cache::{Cache, digest};
pub use code::{Code, Symbol};
pub use compare::{Difference, compare};
pub use compilation::{Compilation, Emit, LLVM_IR_FLAGS, Outcome};
pub use diagnostic::{Diagnostic, Suggestion, TextEdit};
pub use drops::Drops;
pub use names::{plain_name, words_in};
pub use order::Severity;
pub use rustc::{Configuration, Libraries, Rustc};
pub use unit::Place;
