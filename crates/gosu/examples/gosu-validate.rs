//! Exits with 0 if standard input is a tournament that the statement allows: 2 to 3,000 students.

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
    let Some(n) = (2..=3000).find(|n: &usize| n.to_string() == count) else {
        return Err(format!("expected a count from 2 to 3000, found \"{count:.20}\""));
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

    for (i, cells) in rows.iter().enumerate() {
        let row = i + 1;
        if cells[i] != b'-' {
            return Err(format!("row {row}, column {row}: expected '-'"));
        }
        if let Some(j) = (0..i).find(|&j| !agree(cells[j], rows[j][i])) {
            let column = j + 1;
            return Err(format!(
                "cells ({row}, {column}) and ({column}, {row}): expected a 'W' and an 'L'"
            ));
        }
    }
    Ok(())
}

/// Whether two mirrored cells agree. It has no branches, which a random table would mispredict.
fn agree(a: u8, b: u8) -> bool {
    let a_won = (a == b'W') & (b == b'L');
    let b_won = (a == b'L') & (b == b'W');
    a_won | b_won
}
