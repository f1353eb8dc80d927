//! The grammar of a table: a count, that many rows, and whatever follows.
//!
//! A row of bare cells is classified whole. Any other, and every fault, goes character by character.

use super::error::ReadError;
use super::format::Format;
use super::input::Input;
use super::parsed::{Parsed, Row};
use super::source::*;
use crate::{row_count, words};

/// No more of a count is read, which keeps the message short when the input starts with other text.
const MAX_COUNT_LEN: usize = 24;

/// Reads a table one row at a time.
pub(crate) struct Rows<'a> {
    source: Source<'a>,
    format: Format,
    /// The number of rows, and of cells in each.
    pub len: usize,
    /// The number of the row that is being read, from 0.
    index: usize,
    /// The line of the first row, which in a one-line table is the line of them all.
    first_line: usize,
    row: Row,
}

impl<'a> Rows<'a> {
    /// Reads the count.
    pub fn open(input: Input<'a>, format: Format) -> Result<Self, ReadError> {
        let mut source = Source::new(input);
        let len = read_count(&mut source, format.row_limit)?;
        source.skip_while(is_gap);
        let empty = vec![0; words::needed(len)];
        let row = Row { forward: empty.clone(), backward: empty };
        Ok(Self { first_line: source.line, source, format, len, index: 0, row })
    }

    /// Reads the next of the `len` rows.
    pub fn read(&mut self) -> Result<&Row, ReadError> {
        self.source.skip_while(is_gap);
        #[cfg(feature = "vector")]
        if super::whole_row::read(
            &mut self.source,
            self.format,
            self.len,
            self.index,
            &mut self.row,
        ) {
            self.index += 1;
            return Ok(&self.row);
        }
        self.read_cells()?;
        self.read_row_end()?;
        self.index += 1;
        Ok(&self.row)
    }

    /// Returns `value` with the line of any text after the last row.
    pub fn finish<T>(mut self, value: T) -> Result<Parsed<T>, ReadError> {
        self.source.skip_while(is_gap);
        let trailing_text_line = self.source.peek().map(|_| self.source.line);
        self.source.check()?;
        Ok(Parsed { value, trailing_text_line })
    }

    /// Fills `self.row` character by character.
    fn read_cells(&mut self) -> Result<(), ReadError> {
        self.row.forward.fill(0);
        self.row.backward.fill(0);
        // In a one-line table, once two cells of a row have touched, a gap can only end the row.
        let shares_line = self.index > 0 && self.source.line == self.first_line;
        let mut has_gaps = true;
        for column in 0..self.len {
            if column > 0 && (has_gaps || !shares_line) {
                has_gaps = self.skip_cell_gap();
            }
            let found = self.source.peek().unwrap_or('\n');
            match self.format.meaning(found) {
                _ if column == self.index && self.format.is_diagonal(found) => {}
                Some((forward, backward)) if column != self.index => {
                    self.row.forward[column / 64] |= u64::from(forward) << (column % 64);
                    self.row.backward[column / 64] |= u64::from(backward) << (column % 64);
                }
                _ => return Err(self.bad_cell(column)),
            }
            self.source.skip(1);
        }
        Ok(())
    }

    /// Takes blanks and at most one delimiter, since a second would mark an empty cell. Returns
    /// whether it took anything.
    fn skip_cell_gap(&mut self) -> bool {
        let before = self.source.column;
        self.source.skip_while(is_blank);
        if self.source.next_if(is_delimiter).is_some() {
            self.source.skip_while(is_blank);
        }
        self.source.column > before
    }

    /// The error for a cell that is missing or has a wrong symbol.
    fn bad_cell(&mut self, column: usize) -> ReadError {
        let row = self.index + 1;
        let len = self.len;
        let expected = match self.source.peek() {
            None if column == 0 => format!("row {row} of {len}"),
            Some(found) if !is_gap(found) && column == self.index => {
                self.format.describe_diagonal(found)
            }
            Some(found) if !is_gap(found) => self.format.describe(),
            _ => format!("cell {} of {len} in row {row}", column + 1),
        };
        self.source.unexpected(expected)
    }

    /// Allows the next row of a one-line table to follow, or a remark after the last row.
    fn read_row_end(&mut self) -> Result<(), ReadError> {
        let has_gap = self.source.skip_while(|found| is_gap(found) && !is_line_end(found));
        let format = self.format;
        let is_cell = |found| format.is_diagonal(found) || format.meaning(found).is_some();
        let ends_well = match self.source.peek() {
            None => true,
            Some(found) if is_line_end(found) => true,
            Some(_) if !has_gap => false,
            // After the last row, a word that is made only of cells is no remark.
            Some(_) if self.index + 1 == self.len => {
                let after_cells = self.source.ahead(self.len + 1).find(|&found| !is_cell(found));
                after_cells.is_some_and(|found| !is_gap(found))
            }
            // More text after the first row means a one-line table only if a second row fits on the
            // line. Otherwise the first row is too long.
            Some(_) if self.index == 0 => !self.source.ahead(self.len).any(is_line_end),
            Some(_) => self.source.line == self.first_line,
        };
        if ends_well {
            return Ok(());
        }
        let expected = format!("the end of row {} after {} cells", self.index + 1, self.len);
        Err(self.source.unexpected(expected))
    }
}

/// Reads the number of rows, which must be from 1 to `limit`.
fn read_count(source: &mut Source, limit: usize) -> Result<usize, ReadError> {
    let expected = format!("a number of rows from 1 to {limit}");
    source.skip_while(is_gap);
    let line = source.line;
    let column = source.column;

    let letters = std::iter::from_fn(|| source.next_if(|found| !is_gap(found)));
    let word: String = letters.take(MAX_COUNT_LEN).collect();
    match row_count::parse_count(&word) {
        Some(count) if (1..=limit).contains(&count) && word.len() < MAX_COUNT_LEN => Ok(count),
        _ if word.is_empty() => Err(source.unexpected(expected)),
        _ => {
            source.check()?;
            Err(ReadError::Malformed { line, column, expected, found: format!("{word:?}") })
        }
    }
}
