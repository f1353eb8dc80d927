//! What the reader returns, for one row and for a whole table.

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
