//! The checking reader: bytes become characters, rows of bits, and checked results.

mod count;
mod error;
mod format;
mod input;
mod mirror;
mod rows;
mod source;
#[cfg(feature = "utf16")]
mod utf16;
#[cfg(feature = "vector")]
mod whole_row;

pub use error::ReadError;
pub use format::Format;
pub use input::Input;
pub(crate) use rows::Rows;

use crate::Digraph;

/// What was read from a complete table.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Parsed<T> {
    /// The graph or the answer.
    pub value: T,
    /// The line, counted from 1, on which ignored text follows the table.
    pub trailing_text_line: Option<usize>,
}

impl<T> Parsed<T> {
    pub(crate) fn map<U>(self, convert: impl FnOnce(T) -> U) -> Parsed<U> {
        Parsed { value: convert(self.value), trailing_text_line: self.trailing_text_line }
    }
}

/// One row as two vertex sets. A win is in `forward`, a loss in `backward`, and a tie in both.
pub(crate) struct Row {
    pub(crate) forward: Vec<u64>,
    pub(crate) backward: Vec<u64>,
}

/// Reads a table whose mirrored cells must agree, and returns its number of rows.
///
/// `take_row` gets each vertex's arcs in turn, before they have been checked against later rows.
pub(crate) fn read_mirrored(
    input: Input,
    format: Format,
    take_row: &mut dyn FnMut(&[u64]),
) -> Result<Parsed<usize>, ReadError> {
    let mut rows = Rows::open(input, format)?;
    let len = rows.len;
    let mut mirror = mirror::Mirror::new(len, format);
    for _ in 0..len {
        // A contradiction in an earlier row is the first fault.
        let row = rows.read().map_err(|error| mirror.check().err().unwrap_or(error))?;
        take_row(&row.forward);
        mirror.add(row)?;
    }
    mirror.check()?;
    rows.finish(len)
}

/// As `read_mirrored`, keeping the rows.
pub(crate) fn read_matrix(input: Input, format: Format) -> Result<Parsed<Digraph>, ReadError> {
    let mut bits = Vec::new();
    let parsed = read_mirrored(input, format, &mut |row| bits.extend_from_slice(row))?;
    Ok(parsed.map(|len| Digraph::from_rows(len, bits)))
}
