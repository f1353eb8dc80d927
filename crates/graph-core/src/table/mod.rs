//! The checking reader: bytes become characters, rows of bits, and checked results.
//!
//! `source` decodes the characters, `rows` parses them, and `mirror` checks that the two cells of
//! each game agree.
//!
//! A solver on this reader has to fit in 16,000 bytes when it is minified, with little to spare.
//! So the code here is kept short, and its private types do not derive `Debug`.

mod error;
mod format;
mod input;
mod mirror;
mod parsed;
mod rows;
mod source;
#[cfg(feature = "utf16")]
mod utf16;
#[cfg(feature = "vector")]
mod whole_row;

pub use error::ReadError;
pub use format::Format;
pub use input::Input;
pub(crate) use mirror::{read_matrix, read_mirrored};
pub use parsed::Parsed;
pub(crate) use rows::Rows;
