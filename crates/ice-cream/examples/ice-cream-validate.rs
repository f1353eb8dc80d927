//! Exits with 0 if standard input is a table that the statement allows. It sets no largest N.

use std::io;
use std::process::ExitCode;

/// The statement asks for a row on each line, but prints its own sample on one.
const SAMPLE_AS_PRINTED: &str = "4 X*.* .X*. *.X0 .*0X";

fn main() -> ExitCode {
    let Err(reason) = validate() else { return ExitCode::SUCCESS };
    eprintln!("{reason}");
    ExitCode::FAILURE
}

fn validate() -> Result<(), String> {
    let text = io::read_to_string(io::stdin()).map_err(|error| error.to_string())?;
    if text.lines().eq([SAMPLE_AS_PRINTED]) {
        return Ok(());
    }
    let mut lines = text.lines();
    let count = lines.next().unwrap_or_default();
    let n = match count.parse::<usize>() {
        // Printing it again rules out a sign and leading zeros.
        Ok(n) if n > 0 && n.to_string() == count => n,
        _ => return Err(format!("expected a positive count, found \"{count:.20}\"")),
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
        if cells[i] != b'X' {
            return Err(format!("row {row}, column {row}: expected 'X'"));
        }
        if let Some(j) = (0..i).find(|&j| !agree(cells[j], rows[j][i])) {
            let column = j + 1;
            return Err(format!(
                "cells ({row}, {column}) and ({column}, {row}): \
                 expected a '*' and a '.', or '0' twice"
            ));
        }
    }
    Ok(())
}

/// Whether two mirrored cells agree. It has no branches, which a random table would mispredict.
fn agree(a: u8, b: u8) -> bool {
    let a_is_preferred = (a == b'*') & (b == b'.');
    let b_is_preferred = (a == b'.') & (b == b'*');
    let is_tie = (a == b'0') & (b == b'0');
    a_is_preferred | b_is_preferred | is_tie
}
