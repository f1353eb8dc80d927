//! A list's text as rows of cells.

use super::score::{self, Score};
use super::text::composed;

pub const DELIMITERS: [u8; 3] = [b',', b';', b'\t'];

#[derive(Debug)]
pub struct Row {
    /// The line on which it starts, from 1.
    pub line: usize,
    pub cells: Vec<String>,
}

impl Row {
    /// The cell in `column`. It is empty if the row is too short, or the list has no such column.
    pub fn cell(&self, column: impl Into<Option<usize>>) -> &str {
        let Some(column) = column.into() else { return "" };
        self.cells.get(column).map_or("", String::as_str)
    }

    /// The score in one column or in two, or `None` if they are blank.
    pub fn score(&self, columns: &[usize]) -> Result<Option<Score>, String> {
        let cells: Vec<&str> = columns.iter().map(|&column| self.cell(column)).collect();
        score::read(&cells)
    }

    /// Whether `columns` hold a score that can be read.
    pub fn has_score(&self, columns: &[usize]) -> bool {
        matches!(self.score(columns), Ok(Some(_)))
    }

    /// A team's name, without the week's rank as in `(3) Alabama`.
    pub fn name(&self, column: usize) -> &str {
        let cell = self.cell(column);
        if let Some(after_bracket) = cell.strip_prefix('(')
            && let Some((rank, name)) = after_bracket.split_once(')')
            && rank.parse::<u8>().is_ok()
            && !name.is_empty()
        {
            return name.trim_start();
        }
        cell
    }

    /// How many cells are not empty.
    pub fn filled_count(&self) -> usize {
        self.cells.iter().filter(|cell| !cell.is_empty()).count()
    }

    /// `message` with this row's line in front.
    pub fn error(&self, message: &str) -> String {
        format!("line {}: {message}", self.line)
    }
}

/// The rows of `text` that are not empty. It has LF line ends, and starts on line `first_line`.
pub fn read(text: &str, first_line: usize, delimiter: u8) -> impl Iterator<Item = Row> {
    let reader = csv::ReaderBuilder::new()
        .delimiter(delimiter)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes());
    // No error is lost here, since text in memory has no way to fail.
    let records = reader.into_records().flatten();
    let rows = records.filter_map(move |record| row_of(&record, text, first_line));
    rows.filter(|row| row.filled_count() > 0)
}

fn row_of(record: &csv::StringRecord, text: &str, first_line: usize) -> Option<Row> {
    // A record's position is that of any empty lines above it.
    let position = record.position()?;
    let rest = &text.as_bytes()[position.byte() as usize..];
    let empty_lines = rest.iter().take_while(|&&byte| byte == b'\n').count();
    let line = first_line + position.line() as usize - 1 + empty_lines;
    Some(Row { line, cells: record.iter().map(tidy).collect() })
}

/// The cell as it looks: with no character that cannot be seen, one plain space for any gap, and
/// its accents composed.
fn tidy(cell: &str) -> String {
    let mut text = String::with_capacity(cell.len());
    for character in unquoted(cell).chars() {
        if is_invisible(character) {
            continue;
        }
        // Line ends and tabs are kept, since they show that cells have run together.
        let is_space = character.is_whitespace() && !matches!(character, '\n' | '\t');
        if !is_space {
            text.push(character);
        } else if !text.ends_with(' ') {
            text.push(' ');
        }
    }
    composed(text.trim())
}

/// Whether this is a soft hyphen, a character of zero width, or a mark of writing direction.
fn is_invisible(character: char) -> bool {
    matches!(
        character,
        '\u{AD}' | '\u{200B}'..='\u{200F}' | '\u{202A}'..='\u{202E}' | '\u{2060}'..='\u{2069}'
    )
}

/// Takes the quotes off a cell that starts with a space, where the CSV reader keeps them.
fn unquoted(cell: &str) -> &str {
    if cell.starts_with(' ')
        && let Some(after_quote) = cell.trim().strip_prefix('"')
        && let Some(inner) = after_quote.strip_suffix('"')
    {
        return inner;
    }
    cell
}
