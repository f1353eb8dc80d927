//! Why a table was refused.

use std::{fmt, io};

/// Why a table could not be read. Lines, rows and columns count from 1.
#[derive(Debug)]
#[non_exhaustive]
pub enum ReadError {
    /// The input failed.
    Io(io::Error),
    /// The text is not a table.
    #[non_exhaustive]
    Malformed {
        /// The line of the fault.
        line: usize,
        /// Its column, in characters.
        column: usize,
        /// What belongs there.
        expected: String,
        /// What is there.
        found: String,
    },
    /// The cells (row, column) and (column, row) disagree about one game.
    #[non_exhaustive]
    Contradiction {
        /// The row of the cell above the diagonal.
        row: usize,
        /// Its column.
        column: usize,
        /// Its symbol.
        cell: char,
        /// What its mirror image has to be.
        expected: char,
        /// What its mirror image is.
        found: char,
    },
}

impl fmt::Display for ReadError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Io(error) => error.fmt(f),
            Self::Malformed { line, column, expected, found } => {
                write!(f, "line {line}, column {column}: expected {expected}, found {found}")
            }
            Self::Contradiction { row, column, cell, expected, found } => write!(
                f,
                "row {row}, column {column} is {cell:?}, so expected {expected:?} at row {column}, column {row}, found {found:?}"
            ),
        }
    }
}

impl std::error::Error for ReadError {}
