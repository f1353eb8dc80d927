//! Bounds on a list, so that any file is answered or refused in seconds and in bounded memory.

use super::rows::DELIMITERS;

pub const MOST_BYTES: usize = 64 << 20;
const MOST_LINES: usize = 2_000_000;
const MOST_CELLS: usize = 10_000_000;
const MOST_NAMES: usize = 20_000;
pub const LONGEST_LINE: usize = 64 << 10;
/// How much of each end of a long message is kept.
const MESSAGE_END: usize = 400;

/// `text` has LF line ends.
pub fn check(text: &str) -> Result<(), String> {
    let mut cells = 0;
    for (number, line) in (1..).zip(text.lines()) {
        if line.len() > LONGEST_LINE {
            return Err(format!("line {number} is over {} KiB long", LONGEST_LINE >> 10));
        }
        cells += 1 + line.bytes().filter(|it| DELIMITERS.contains(it)).count();
        if number > MOST_LINES || cells > MOST_CELLS {
            return Err(format!("the list has over {MOST_LINES} lines or {MOST_CELLS} cells"));
        }
    }
    Ok(())
}

pub fn check_name_count(count: usize) -> Result<(), String> {
    if count > MOST_NAMES {
        return Err(format!(
            "the list has over {MOST_NAMES} names, far more teams than a league may have"
        ));
    }
    Ok(())
}

/// A message may quote any amount of the list, so a long one loses its middle.
pub fn shortened(message: &str) -> String {
    let head = message.char_indices().nth(MESSAGE_END);
    match head.zip(message.char_indices().nth_back(MESSAGE_END)) {
        Some(((end, _), (start, _))) if end < start => {
            format!("{}…{}", &message[..end], &message[start..])
        }
        _ => message.to_owned(),
    }
}
