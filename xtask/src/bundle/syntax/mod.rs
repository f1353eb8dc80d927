//! Rust source as the bundler sees it: text to edit, and tokens and trees that say where.

mod attributes;
mod macros;
mod outline;
mod outline_builder;
mod resolve;
mod sources;
mod text;
mod tokens;

pub use attributes::{Attribute, annotated_ranges};
pub use macros::Macros;
pub use outline::{Kind, NodeId, Outline};
pub use sources::Sources;
pub use text::{Edits, SyntaxError, Text};
pub use tokens::{ANY_NAME, Class, Tokens};
