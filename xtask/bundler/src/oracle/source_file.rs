//! The names under which rustc compiles a text. They show in its diagnostics and in the code.

/// The file that the text is written to.
pub const FILE_NAME: &str = "bundle.rs";

/// The name that rustc gives the crate in that file.
pub const CRATE_NAME: &str = "bundle";
