//! Bounds on a list, so that any file is answered or refused in seconds and in bounded memory.

use super::rows::DELIMITERS;

pub const MAX_BYTES: usize = 64 << 20;
pub const MAX_LINE_BYTES: usize = 64 << 10;
const MAX_LINES: usize = 2_000_000;
const MAX_CELLS: usize = 10_000_000;
const MAX_NAMES: usize = 20_000;
/// About how many characters are kept at each end of a long message.
const KEPT_CHARACTERS: usize = 400;

pub fn check_size(bytes: &[u8]) -> Result<(), String> {
    if bytes.len() > MAX_BYTES {
        return Err(format!("the list is over {} MiB", MAX_BYTES >> 20));
    }
    Ok(())
}

/// Fails on a long line, and on too many lines or cells. `text` has LF line ends.
pub fn check_lines(text: &str) -> Result<(), String> {
    let mut cell_count = 0;
    for (number, line) in (1..).zip(text.lines()) {
        if line.len() > MAX_LINE_BYTES {
            return Err(format!("line {number} is over {} KiB long", MAX_LINE_BYTES >> 10));
        }
        cell_count += 1 + line.bytes().filter(|byte| DELIMITERS.contains(byte)).count();
        if number > MAX_LINES || cell_count > MAX_CELLS {
            return Err(format!("the list has over {MAX_LINES} lines or {MAX_CELLS} cells"));
        }
    }
    Ok(())
}

pub fn check_name_count(count: usize) -> Result<(), String> {
    if count > MAX_NAMES {
        return Err(format!(
            "the list has over {MAX_NAMES} names, far more teams than a league may have"
        ));
    }
    Ok(())
}

/// Cuts the middle out of a long message, since a message may quote any amount of the list.
pub fn shortened(message: &str) -> String {
    if let Some((head_end, _)) = message.char_indices().nth(KEPT_CHARACTERS)
        && let Some((tail_start, _)) = message.char_indices().nth_back(KEPT_CHARACTERS)
        && head_end < tail_start
    {
        return format!("{}…{}", &message[..head_end], &message[tail_start..]);
    }
    message.to_owned()
}
