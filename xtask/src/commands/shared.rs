//! The path by which `new` reaches the builder.

pub use super::building::builder;
