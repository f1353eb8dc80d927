//! Splits a list into its headings and its rows, whatever its delimiter and whatever title it has.

use super::columns::Columns;

pub const DELIMITERS: [u8; 3] = [b',', b';', b'\t'];
/// The headings are looked for within this many lines.
const LONGEST_TITLE: usize = 100;

pub struct Sheet<'a> {
    /// The text after the headings, and the number of its first line.
    body: &'a str,
    first_line: usize,
    delimiter: u8,
    headings: Option<Vec<String>>,
}

pub struct Row {
    pub line: usize,
    cells: Vec<String>,
}

impl Row {
    /// A short row ends in empty cells.
    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", String::as_str)
    }
}

impl<'a> Sheet<'a> {
    /// `names` is the value of `--columns`.
    pub fn open(text: &'a str, names: Option<&str>) -> Result<(Self, Columns), String> {
        let names: Option<Vec<&str>> = names.map(|it| it.split(',').map(str::trim).collect());
        let is_distinct =
            |names: &[&str]| (1..names.len()).all(|it| !names[..it].contains(&names[it]));
        if names.as_deref().is_some_and(|it| !(2..=4).contains(&it.len()) || !is_distinct(it)) {
            return Err(
                "--columns takes WINNER,LOSER or TEAM,TEAM,SCORE or TEAM,TEAM,SCORE,SCORE".into()
            );
        }
        let are_numbers = names.iter().flatten().any(|it| it.parse::<usize>().is_ok());
        let (mut start, mut widest) = (0, Vec::new());
        for (number, line) in (1..).zip(text.split_inclusive('\n')).take(LONGEST_TITLE) {
            for delimiter in DELIMITERS {
                let cells = records(line, delimiter).next().map(|it| it.1).unwrap_or_default();
                let columns = names.as_deref().map_or_else(
                    || Columns::by_headings(&cells),
                    |it| Columns::by_names(&cells, it),
                );
                match columns.filter(|it| it.teams.iter().all(|&team| !cells[team].is_empty())) {
                    Some(columns) if are_numbers && columns.is_game(&cells) => {
                        return Ok((
                            Self {
                                body: &text[start..],
                                first_line: number,
                                delimiter,
                                headings: None,
                            },
                            columns,
                        ));
                    }
                    Some(columns) => {
                        let body = &text[start + line.len()..];
                        return Ok((
                            Self { body, first_line: number + 1, delimiter, headings: Some(cells) },
                            columns,
                        ));
                    }
                    None if filled(&cells) > filled(&widest) => widest = cells,
                    None => {}
                }
            }
            start += line.len();
        }
        Err(match names {
            _ if widest.is_empty() => "the list is empty".to_owned(),
            Some(names) => {
                format!("expected the columns {names:?}, each once; found the headings {widest:?}")
            }
            None => format!(
                "expected headings such as HomeTeam, AwayTeam and Score, or Winner and Loser; found {widest:?}; name the columns with --columns"
            ),
        })
    }

    /// Without empty rows, and without the headings where they are repeated.
    pub fn rows(&self) -> Result<Vec<Row>, String> {
        let (mut rows, mut line, mut counted) = (Vec::new(), self.first_line, 0);
        for (start, cells) in records(self.body, self.delimiter) {
            // A record's place is before any empty lines that precede it.
            let start = self.body.len() - self.body[start..].trim_start_matches('\n').len();
            line += self.body[counted..start].matches('\n').count();
            counted = start;
            let width = self.headings.as_ref().map_or(cells.len(), Vec::len);
            if cells.iter().skip(width).any(|it| !it.is_empty()) {
                return Err(format!("line {line}: expected {width} cells, found {}", cells.len()));
            } else if filled(&cells) > 0 && self.headings.as_ref() != Some(&cells) {
                rows.push(Row { line, cells });
            }
        }
        // An open quote makes one cell of all that follows it.
        let last = self.body[counted..].trim_end();
        if last.contains('\n') && last.matches('"').count() % 2 == 1 {
            return Err(format!("line {line}: a quote is never closed"));
        }
        Ok(rows)
    }
}

fn filled(cells: &[String]) -> usize {
    cells.iter().filter(|it| !it.is_empty()).count()
}

/// Each record's offset in `text`, and its cells without outer spaces.
fn records(text: &str, delimiter: u8) -> impl Iterator<Item = (usize, Vec<String>)> {
    let reader = csv::ReaderBuilder::new()
        .delimiter(delimiter)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes());
    // After a space, a quote is text to the reader.
    let tidy = |cell: &str| match cell.trim().strip_prefix('"').and_then(|it| it.strip_suffix('"'))
    {
        Some(inner) if cell.starts_with(' ') => inner.trim().to_owned(),
        _ => cell.trim().to_owned(),
    };
    // UTF-8 in memory, with rows of any width, cannot fail to be read.
    reader.into_records().flatten().map(move |it| {
        (it.position().map_or(0, |it| it.byte() as usize), it.iter().map(tidy).collect())
    })
}
