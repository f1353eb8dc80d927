//! Splits a list into headings and rows, whatever its delimiter and whatever title it has.

use std::collections::HashSet;

use super::columns::{Choice, Columns};
use super::headings::{self, plain};
use super::limits;
use super::rows::{self, DELIMITERS, Row};

/// The headings are looked for within this many lines.
const LONGEST_TITLE: usize = 100;

/// The rows under one row of headings. A list that was joined from unlike exports has several.
pub struct Table {
    /// Empty cells in a list that has no headings.
    pub headings: Vec<String>,
    pub columns: Columns,
    pub rows: Vec<Row>,
}

/// Where the headings are, or the first game if the columns are chosen by number.
struct Start {
    offset: usize,
    line: usize,
    delimiter: u8,
    columns: Columns,
}

pub fn tables(text: &str, choice: Option<&Choice>) -> Result<Vec<Table>, String> {
    let is_numbered = choice.is_some_and(Choice::is_numbered);
    let Start { offset, line, delimiter, columns } = find_start(text, choice)?;
    let mut rows = rows::read(&text[offset..], line, delimiter).peekable();

    // A title may have an open quote, so each of its lines is read alone.
    let mut title = Vec::new();
    for (index, line) in text[..offset].lines().enumerate() {
        title.extend(rows::read(line, index + 1, delimiter));
    }
    title.retain(|row| columns.teams.iter().all(|&team| !row.cell(team).is_empty()));
    let headings = if is_numbered {
        let mut headings = title.last().map_or(Vec::new(), |row| row.cells.clone());
        let width = rows.peek().map_or(0, |row| row.cells.len());
        headings.resize(width.max(headings.len()), String::new());
        headings
    } else {
        rows.next().map_or(Vec::new(), |row| row.cells)
    };
    if let Some(row) = title.iter().find(|row| may_be_game(row, &columns)) {
        let cure = if is_numbered {
            "put a row of headings at the top, and give --columns by heading"
        } else {
            "delete it, or move it below the headings"
        };
        let quote = row.cells.join(", ");
        return Err(row.fault(&format!("{quote:?} may be a title, headings or a game; {cure}")));
    }

    let columns = Columns::find(&headings, choice).unwrap_or(columns);
    let mut tables = Vec::new();
    let mut table = Table { headings, columns, rows: Vec::new() };
    let mut teams = HashSet::new();
    while let Some(row) = rows.next() {
        let team = row.cell(table.columns.teams[0]);
        // Looking for headings is slow, and a row that starts with a known team has none.
        if !teams.contains(team) {
            if repeats(&row, &table.headings) {
                continue;
            }
            if !is_numbered && let Some(columns) = Columns::find(&row.cells, choice) {
                tables.push(table);
                table = Table { headings: row.cells, columns, rows: Vec::new() };
                teams.clear();
                continue;
            }
            if !team.is_empty() {
                teams.insert(team.to_owned());
            }
            limits::check_name_count(teams.len()).map_err(|fault| row.fault(&fault))?;
        }
        if rows.peek().is_none() && has_open_quote(text, row.line) {
            return Err(row.fault("a quote is never closed"));
        }
        check_width(&row, table.headings.len(), delimiter.into())?;
        table.rows.push(row);
    }
    tables.push(table);
    Ok(tables)
}

fn repeats(row: &Row, headings: &[String]) -> bool {
    row.cells.iter().map(|cell| plain(cell)).eq(headings.iter().map(|heading| plain(heading)))
}

fn find_start(text: &str, choice: Option<&Choice>) -> Result<Start, String> {
    let is_numbered = choice.is_some_and(Choice::is_numbered);
    let mut offset = 0;
    let mut likeliest = Row { line: 0, cells: Vec::new() };
    for (line, written) in (1..=LONGEST_TITLE).zip(text.split_inclusive('\n')) {
        // An open quote would otherwise have each try at the headings read the whole text.
        let mut end = text.len().min(offset + 4 * limits::LONGEST_LINE);
        while !text.is_char_boundary(end) {
            end -= 1;
        }
        for delimiter in DELIMITERS {
            let mut ahead = rows::read(&text[offset..end], line, delimiter);
            let Some(row) = ahead.next().filter(|row| row.line == line) else { continue };
            let Some(columns) = Columns::find(&row.cells, choice) else {
                likeliest = std::cmp::max_by_key(row, likeliest, likeness_to_headings);
                continue;
            };
            if !is_numbered || is_game(&row, &columns, ahead) {
                return Ok(Start { offset, line, delimiter, columns });
            }
        }
        offset += written.len();
    }
    let found = likeliest.cells;
    Err(match choice {
        _ if found.is_empty() => "the list has no game".to_owned(),
        Some(Choice { names }) => {
            format!("expected the columns {names:?}, each once; found the headings {found:?}")
        }
        None => format!(
            "expected headings such as HomeTeam, AwayTeam and Score, or Winner and Loser; \
             found {found:?}; name the columns with --columns"
        ),
    })
}

/// Whether a row is surely a game: it has a score, or a team that meets another later.
fn is_game(row: &Row, columns: &Columns, later: impl Iterator<Item = Row>) -> bool {
    if row.has_score(&columns.scores) {
        return true;
    }
    let teams_of = |row: &Row| columns.teams.map(|team| row.cell(team).to_lowercase());
    let teams = teams_of(row);
    let mut others = later.map(|row| teams_of(&row)).filter(|others| *others != teams).flatten();
    others.any(|other| !other.is_empty() && teams.contains(&other))
}

/// Whether a row above the first game or the headings could be read as a game.
fn may_be_game(row: &Row, columns: &Columns) -> bool {
    let teams = columns.teams.map(|team| row.cell(team));
    if !teams.iter().all(|team| team.contains(char::is_alphabetic)) {
        return false;
    }
    if columns.is_winner_first() {
        return !headings::tell_a_result(&row.cells);
    }
    let winner = row.cell(columns.winner.or(columns.result));
    row.has_score(&columns.scores) || teams.iter().any(|team| team.eq_ignore_ascii_case(winner))
}

/// An open quote makes one cell of all that follows it, so only the last row can have one.
fn has_open_quote(text: &str, last_rows_line: usize) -> bool {
    let written = text.splitn(last_rows_line, '\n').last().unwrap_or_default();
    written.trim().contains('\n') && written.matches('"').count() % 2 == 1
}

fn check_width(row: &Row, width: usize, delimiter: char) -> Result<(), String> {
    let cells = &row.cells;
    if cells.iter().skip(width).any(|cell| !cell.is_empty()) {
        return Err(row.fault(&format!("expected {width} cells, found {}", cells.len())));
    }
    let is_row = |line: &str| line.split(delimiter).count() >= width;
    if cells.iter().any(|cell| cell.lines().skip(1).any(is_row)) {
        return Err(row.fault("a quote is never closed"));
    }
    if row.filled_count() == 1 && cells.concat().split(DELIMITERS.map(char::from)).count() >= width
    {
        return Err(row.fault(&format!("expected {delimiter:?} between the cells")));
    }
    Ok(())
}

/// Headings are as wide as any row, have no number among them, and are fuller than a title.
fn likeness_to_headings(row: &Row) -> (usize, bool, usize) {
    let is_number = |cell: &String| cell.starts_with(|first: char| first.is_ascii_digit());
    (row.cells.len(), !row.cells.iter().any(is_number), row.filled_count())
}
