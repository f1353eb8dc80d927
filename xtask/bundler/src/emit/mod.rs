//! Turns the live items into text: the file to submit, and the variants of it that rustc is asked
//! about.

mod adoption;
mod assertions;
mod file;
mod indent;
mod link;
mod macros;
mod notices;
mod plan;
mod print;
#[cfg(test)]
mod tests;
mod visibility;
mod writer;

pub use adoption::adoptable;
pub use assertions::{assertion_messages, catches_panics};
pub use file::{Allowed, Layout, Minified, inlined_crates, is_bundle, root_attributes};
pub use link::Linker;
pub use plan::Plan;
pub use print::{Printer, Shape};
pub use writer::{Printed, Spacing};
