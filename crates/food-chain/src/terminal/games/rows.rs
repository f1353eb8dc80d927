//! A list's text as rows of cells.

use super::score::{self, Score};

pub const DELIMITERS: [u8; 3] = [b',', b';', b'\t'];

pub struct Row {
    /// The line on which it starts, from 1.
    pub line: usize,
    pub cells: Vec<String>,
}

impl Row {
    /// A short row ends in empty cells, and a column that the list lacks is empty too.
    pub fn cell(&self, column: impl Into<Option<usize>>) -> &str {
        column.into().and_then(|column| self.cells.get(column)).map_or("", String::as_str)
    }

    /// The score in one column or in two. `None` if there is none.
    pub fn score(&self, columns: &[usize]) -> Result<Option<Score>, String> {
        let cells: Vec<&str> = columns.iter().map(|&column| self.cell(column)).collect();
        score::read(&cells)
    }

    pub fn has_score(&self, columns: &[usize]) -> bool {
        matches!(self.score(columns), Ok(Some(_)))
    }

    /// A team's name, without the week's rank as in `(3) Alabama`.
    pub fn name(&self, column: usize) -> &str {
        let cell = self.cell(column);
        match cell.strip_prefix('(').and_then(|rest| rest.split_once(')')) {
            Some((rank, name)) if rank.parse::<u8>().is_ok() && !name.is_empty() => {
                name.trim_start()
            }
            _ => cell,
        }
    }

    pub fn filled_count(&self) -> usize {
        self.cells.iter().filter(|cell| !cell.is_empty()).count()
    }

    /// A message about this row.
    pub fn fault(&self, message: &str) -> String {
        format!("line {}: {message}", self.line)
    }
}

/// The rows of `text` that are not empty. It has LF line ends, and starts on line `first_line`.
pub fn read(text: &str, first_line: usize, delimiter: u8) -> impl Iterator<Item = Row> {
    let mut builder = csv::ReaderBuilder::new();
    builder.delimiter(delimiter).has_headers(false).flexible(true);
    // Text in memory has no way to fail.
    let records = builder.from_reader(text.as_bytes()).into_records().flatten();
    let rows = records.filter_map(move |record| {
        // A record's position is that of any empty lines above it.
        let position = record.position()?;
        let rest = &text.as_bytes()[position.byte() as usize..];
        let empty_lines = rest.iter().take_while(|&&byte| byte == b'\n').count();
        let line = first_line + position.line() as usize - 1 + empty_lines;
        Some(Row { line, cells: record.iter().map(tidy).collect() })
    });
    rows.filter(|row| row.filled_count() > 0)
}

/// The cell as it looks: with no character that cannot be seen, and one plain space for any gap.
fn tidy(cell: &str) -> String {
    let mut text = String::with_capacity(cell.len());
    for character in unquoted(cell).chars() {
        match character {
            '\u{AD}'
            | '\u{200B}'..='\u{200F}'
            | '\u{202A}'..='\u{202E}'
            | '\u{2060}'..='\u{2069}' => {}
            '\n' | '\t' => text.push(character),
            _ if !character.is_whitespace() => text.push(character),
            _ if !text.ends_with(' ') => text.push(' '),
            _ => {}
        }
    }
    text.trim().to_owned()
}

/// The CSV reader keeps the quotes of a cell that starts with a space.
fn unquoted(cell: &str) -> &str {
    match cell.trim().strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
        Some(inner) if cell.starts_with(' ') => inner,
        _ => cell,
    }
}
