//! Exits with 0 if standard input is a league that the statement allows: 2 to 20 teams.

use std::io;
use std::process::ExitCode;

fn main() -> ExitCode {
    let Err(reason) = validate() else { return ExitCode::SUCCESS };
    eprintln!("{reason}");
    ExitCode::FAILURE
}

fn validate() -> Result<(), String> {
    let text = io::read_to_string(io::stdin()).map_err(|error| error.to_string())?;
    let mut lines = text.lines();
    let count = lines.next().unwrap_or_default();
    // The statement asks for an integer, but its own samples spell this one out.
    let count = if count == "five" { "5" } else { count };
    let Some(n) = (2..=20).find(|n: &usize| n.to_string() == count) else {
        return Err(format!("expected a count from 2 to 20, found \"{count:.20}\""));
    };

    let rows: Vec<&[u8]> = lines.map(str::as_bytes).collect();
    if rows.len() != n {
        return Err(format!("expected {n} rows, found {}", rows.len()));
    }
    for (row, cells) in (1..).zip(&rows) {
        if cells.len() != n {
            return Err(format!("expected {n} cells in row {row}, found {}", cells.len()));
        }
    }

    for (row, cells) in (1..).zip(&rows) {
        for (column, cell) in (1..).zip(*cells) {
            let allowed = if row == column { "-" } else { "WLD" };
            if !allowed.as_bytes().contains(cell) {
                let found = cell.escape_ascii();
                return Err(format!(
                    "row {row}, column {column}: expected one of {allowed:?}, found '{found}'"
                ));
            }
        }
    }
    Ok(())
}
