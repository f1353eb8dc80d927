//! Splits a list into headings and rows, whatever its delimiter and whatever title it has.

use std::collections::HashSet;
use std::iter::Peekable;

use encoding_rs::WINDOWS_1252;

use super::choice::Choice;
use super::columns::Columns;
use super::headings::{Headings, normalise};
use super::rows::{self, DELIMITERS, Row};
use super::{detect, limits};

/// The headings are looked for within this many lines.
const MAX_TITLE_LINES: usize = 100;

/// The rows under one row of headings. A list that was joined from unlike exports has several.
#[derive(Debug)]
pub struct Table {
    /// Empty cells in a list that has no headings.
    pub headings: Vec<String>,
    pub columns: Columns,
    pub rows: Vec<Row>,
}

/// Where the headings are, or the first game if the columns are chosen by number.
#[derive(Debug)]
struct Start {
    /// In bytes.
    offset: usize,
    line: usize,
    delimiter: u8,
    columns: Columns,
}

/// Whether input that starts with these bytes is a list of games, and not a table of W, L and D.
pub fn looks_like_a_list(start: &[u8]) -> bool {
    // Any bytes are text in this encoding, and a byte-order mark overrides it.
    let (text, ..) = WINDOWS_1252.decode(start);
    text.split(['\r', '\n']).filter(|line| looks_like_a_game(line)).count() > 1
}

fn looks_like_a_game(line: &str) -> bool {
    let is_part_of_name = |letter: char| letter.is_alphabetic() && !"WLDXwldx".contains(letter);
    line.contains(DELIMITERS.map(char::from)) && line.matches(is_part_of_name).count() > 1
}

/// Splits `text`, which has LF line ends, into a table for each row of headings.
pub fn tables(text: &str, choice: Option<&Choice>) -> Result<Vec<Table>, String> {
    let start = find_start(text, choice)?;
    let title = title_rows(text, &start);
    let mut rows = rows::read(&text[start.offset..], start.line, start.delimiter).peekable();

    let is_numbered = choice.is_some_and(Choice::is_numbered);
    let headings = if is_numbered {
        headings_from_title(&title, rows.peek())
    } else {
        rows.next().map(|row| row.cells).unwrap_or_default()
    };
    if let Some(row) = title.iter().find(|row| may_be_game(row, &start.columns)) {
        let advice = if is_numbered {
            "put a row of headings at the top, and give --columns by heading"
        } else {
            "delete it, or move it below the headings"
        };
        let quote = row.cells.join(", ");
        return Err(row.error(&format!("{quote:?} may be a title, headings or a game; {advice}")));
    }

    let columns = detect::columns(&headings, choice).unwrap_or(start.columns);
    let first_table = Table { headings, columns, rows: Vec::new() };
    fill_tables(first_table, rows, text, start.delimiter, choice)
}

/// Adds the `rows` of `text` to `table`, and starts another table at each new row of headings.
fn fill_tables(
    mut table: Table,
    mut rows: Peekable<impl Iterator<Item = Row>>,
    text: &str,
    delimiter: u8,
    choice: Option<&Choice>,
) -> Result<Vec<Table>, String> {
    let is_numbered = choice.is_some_and(Choice::is_numbered);
    let mut tables = Vec::new();
    let mut known_teams = HashSet::new();
    while let Some(row) = rows.next() {
        let team = row.cell(table.columns.teams[0]);
        // Looking for headings is slow, and a row that starts with a known team has none.
        if !known_teams.contains(team) {
            if repeats_headings(&row, &table.headings) {
                continue;
            }
            if !is_numbered && let Some(columns) = detect::columns(&row.cells, choice) {
                tables.push(table);
                table = Table { headings: row.cells, columns, rows: Vec::new() };
                known_teams.clear();
                continue;
            }
            if !team.is_empty() {
                known_teams.insert(team.to_owned());
            }
            limits::check_name_count(known_teams.len()).map_err(|message| row.error(&message))?;
        }

        // An open quote makes one cell of all that follows it, so only the last row can have one.
        let is_last = rows.peek().is_none();
        if is_last && has_open_quote(text, row.line) {
            return Err(row.error("a quote is never closed"));
        }
        check_width(&row, table.headings.len(), char::from(delimiter))?;
        table.rows.push(row);
    }
    tables.push(table);
    Ok(tables)
}

/// The rows above the start that have something in the columns of both teams.
fn title_rows(text: &str, start: &Start) -> Vec<Row> {
    // A title may have an open quote, so each of its lines is read alone.
    let mut title = Vec::new();
    for (index, line) in text[..start.offset].lines().enumerate() {
        title.extend(rows::read(line, index + 1, start.delimiter));
    }
    title.retain(|row| start.columns.teams.iter().all(|&team| !row.cell(team).is_empty()));
    title
}

/// With columns by number, the title's last row serves as the headings. They are padded with empty
/// cells to the width of the first game.
fn headings_from_title(title: &[Row], first_game: Option<&Row>) -> Vec<String> {
    let mut headings = title.last().map(|row| row.cells.clone()).unwrap_or_default();
    if let Some(game) = first_game
        && game.cells.len() > headings.len()
    {
        headings.resize(game.cells.len(), String::new());
    }
    headings
}

fn repeats_headings(row: &Row, headings: &[String]) -> bool {
    row.cells.len() == headings.len()
        && row
            .cells
            .iter()
            .zip(headings)
            .all(|(cell, heading)| normalise(cell) == normalise(heading))
}

/// Tries each of the first lines with each delimiter, until one gives the columns.
fn find_start(text: &str, choice: Option<&Choice>) -> Result<Start, String> {
    let is_numbered = choice.is_some_and(Choice::is_numbered);
    let mut offset = 0;
    let mut likeliest_headings = Row { line: 0, cells: Vec::new() };
    for (line, line_text) in (1..=MAX_TITLE_LINES).zip(text.split_inclusive('\n')) {
        // An open quote would otherwise have each try at the headings read the whole text.
        let window = prefix(&text[offset..], 4 * limits::MAX_LINE_BYTES);
        for delimiter in DELIMITERS {
            let mut rows = rows::read(window, line, delimiter);
            let Some(row) = rows.next() else { continue };
            // If this line is empty, the row is a later line's.
            if row.line != line {
                continue;
            }

            if let Some(columns) = detect::columns(&row.cells, choice) {
                if !is_numbered || is_game(&row, &columns, rows) {
                    return Ok(Start { offset, line, delimiter, columns });
                }
            } else if likeness_to_headings(&row) > likeness_to_headings(&likeliest_headings) {
                likeliest_headings = row;
            }
        }
        offset += line_text.len();
    }
    Err(no_headings_message(&likeliest_headings.cells, choice))
}

/// The longest start of `text` that has at most `max_bytes`.
fn prefix(text: &str, max_bytes: usize) -> &str {
    let mut end = text.len().min(max_bytes);
    while !text.is_char_boundary(end) {
        end -= 1;
    }
    &text[..end]
}

/// A key by which the likeliest headings sort last. Headings are as wide as any row, have no number
/// among them, and are fuller than a title.
fn likeness_to_headings(row: &Row) -> impl Ord + use<> {
    let is_number = |cell: &String| cell.starts_with(|first: char| first.is_ascii_digit());
    let has_number = row.cells.iter().any(is_number);
    (row.cells.len(), !has_number, row.filled_count())
}

fn no_headings_message(found: &[String], choice: Option<&Choice>) -> String {
    if found.is_empty() {
        return "the list has no game".to_owned();
    }
    match choice {
        Some(Choice { names }) => {
            format!("expected the columns {names:?}, each once; found the headings {found:?}")
        }
        None => format!(
            "expected headings such as HomeTeam, AwayTeam and Score, or Winner and Loser; \
             found {found:?}; name the columns with --columns"
        ),
    }
}

/// Whether a row is surely a game: it has a score, or a team that meets another later.
fn is_game(row: &Row, columns: &Columns, later_rows: impl Iterator<Item = Row>) -> bool {
    if row.has_score(&columns.scores) {
        return true;
    }
    let teams_of = |row: &Row| columns.teams.map(|team| row.cell(team).to_lowercase());
    let teams = teams_of(row);
    for later_row in later_rows {
        let later_teams = teams_of(&later_row);
        let shares_a_team = later_teams.iter().any(|team| !team.is_empty() && teams.contains(team));
        // The same two again may be headings that are repeated.
        if shares_a_team && later_teams != teams {
            return true;
        }
    }
    false
}

/// Whether a row above the first game or the headings could be read as a game.
fn may_be_game(row: &Row, columns: &Columns) -> bool {
    let teams = columns.teams.map(|team| row.cell(team));
    if !teams.iter().all(|team| team.contains(char::is_alphabetic)) {
        return false;
    }
    if columns.is_winner_first() {
        return !Headings::new(&row.cells).has_result();
    }
    let winner = row.cell(columns.verdict());
    row.has_score(&columns.scores) || teams.iter().any(|team| team.eq_ignore_ascii_case(winner))
}

/// Whether the text from `line` on spans several lines, and has an odd number of quotes.
fn has_open_quote(text: &str, line: usize) -> bool {
    let rest = text.splitn(line, '\n').last().unwrap_or_default();
    rest.trim().contains('\n') && rest.matches('"').count() % 2 == 1
}

/// Fails on a row with too many cells, or with cells that have run together.
fn check_width(row: &Row, width: usize, delimiter: char) -> Result<(), String> {
    let cells = &row.cells;
    if cells.iter().skip(width).any(|cell| !cell.is_empty()) {
        return Err(row.error(&format!("expected {width} cells, found {}", cells.len())));
    }

    // A cell that holds a whole further row has swallowed it, up to the next quote.
    let mut further_lines = cells.iter().flat_map(|cell| cell.lines().skip(1));
    if further_lines.any(|line| line.split(delimiter).count() >= width) {
        return Err(row.error("a quote is never closed"));
    }

    let has_other_delimiter = row.filled_count() == 1
        && cells.concat().split(DELIMITERS.map(char::from)).count() >= width;
    if has_other_delimiter {
        return Err(row.error(&format!("expected {delimiter:?} between the cells")));
    }
    Ok(())
}
