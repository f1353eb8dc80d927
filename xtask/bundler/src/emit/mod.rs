//! Turns the live items into text: the file to submit, and the variants of it that rustc is asked
//! about.
//!
//! `link` rewrites paths, `plan` decides which macro calls stay calls, `print` walks the tree, and
//! `writer` spaces the tokens. `file` adds the first line and the licence notices.

mod assertions;
mod file;
mod link;
mod notices;
mod plan;
mod print;
#[cfg(test)]
mod tests;
mod visibility;
mod writer;

pub use assertions::{assertion_messages, catches_panics};
pub use file::{AllowedLints, Layout, Minified, inlined_crates, is_bundle, root_attributes};
pub use link::Linker;
pub use plan::{Plan, adoptable, has_expansion};
pub use print::{Printer, Shape};
pub use writer::{Printed, Spacing};
