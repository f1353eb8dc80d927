//! Formats paths, numbers and excerpts of programs' output for messages, and fills in patterns.

use std::env;
use std::path::{MAIN_SEPARATOR_STR, Path};
use std::time::Duration;

use anyhow::Result;

/// How many characters of each line an excerpt shows.
const EXCERPT_COLUMNS: usize = 200;

/// The most bytes that a character takes in UTF-8.
const MAX_CHAR_BYTES: usize = 4;

const MEBIBYTE: f64 = 1024.0 * 1024.0;

/// A path for a message. It is relative to the current folder if it lies below that folder.
pub fn display_path(path: &Path) -> String {
    let current_folder = env::current_dir().unwrap_or_default();
    let relative = path.strip_prefix(current_folder).unwrap_or(path);

    // On Windows, a path may have been joined from parts with either slash.
    relative.display().to_string().replace('/', MAIN_SEPARATOR_STR)
}

/// A relative path with `/` between its parts, on any system.
pub fn slashed(path: &Path) -> String {
    let parts: Vec<_> = path.iter().map(|part| part.to_string_lossy()).collect();
    parts.join("/")
}

/// One line of a program's output without its line end. Control characters are replaced, so that
/// printing the line cannot disturb the terminal.
pub fn printable(line: &[u8]) -> String {
    let line = String::from_utf8_lossy(without_line_end(line));
    line.chars().map(printable_char).collect()
}

fn without_line_end(line: &[u8]) -> &[u8] {
    match line {
        [content @ .., b'\r', b'\n'] | [content @ .., b'\n'] => content,
        _ => line,
    }
}

fn printable_char(character: char) -> char {
    if character.is_control() && character != '\t' {
        char::REPLACEMENT_CHARACTER
    } else {
        character
    }
}

/// The same as [`printable`] followed by [`clip`], but without copying all of a long line.
pub fn printable_start(line: &[u8], columns: usize) -> String {
    // The spare characters let `clip` see that the line goes on, and drop one that is cut in two.
    let max_bytes = MAX_CHAR_BYTES * (columns + 2);
    let start = &line[..line.len().min(max_bytes)];
    clip(&printable(start), columns)
}

/// The first `columns` characters of a line, followed by `…` if it has more.
pub fn clip(line: &str, columns: usize) -> String {
    match line.char_indices().nth(columns) {
        Some((end, _)) => format!("{}…", &line[..end]),
        None => line.to_owned(),
    }
}

/// The first lines of a program's output, clipped to fit a terminal. A last line of `…` shows that
/// more follow.
pub fn excerpt(bytes: &[u8], max_lines: usize) -> String {
    let text = String::from_utf8_lossy(bytes);

    let mut shown = Vec::new();
    for line in text.trim_matches(['\r', '\n']).lines() {
        if shown.len() == max_lines {
            shown.push("…".to_owned());
            break;
        }
        shown.push(printable_start(line.as_bytes(), EXCERPT_COLUMNS));
    }
    shown.join("\n")
}

/// The last lines of a program's output, clipped to fit a terminal. A first line of `…` shows that
/// more came before.
pub fn last_lines(bytes: &[u8], max_lines: usize) -> String {
    let lines: Vec<&[u8]> = bytes.trim_ascii_end().split_inclusive(|&byte| byte == b'\n').collect();
    let skipped = lines.len().saturating_sub(max_lines);

    let shown = excerpt(&lines[skipped..].concat(), max_lines);
    if skipped == 0 { shown } else { format!("…\n{shown}") }
}

/// Replaces each `{{name}}` in a pattern with its value. Braces within a value stay as they are.
pub fn fill(pattern: &str, value_of: impl Fn(&str) -> Result<String>) -> Result<String> {
    let mut filled = String::new();
    let mut rest = pattern;
    while let Some((before, placeholder)) = rest.split_once("{{")
        && let Some((name, after)) = placeholder.split_once("}}")
    {
        filled.push_str(before);
        filled.push_str(&value_of(name.trim())?);
        rest = after;
    }

    filled.push_str(rest);
    Ok(filled)
}

/// Puts four spaces before each line.
pub fn indent(text: &str) -> String {
    format!("    {}", text.replace('\n', "\n    "))
}

/// A number with its noun, as in `1 case` and `2 cases`.
pub fn count(number: usize, noun: &str) -> String {
    let plural = if number == 1 { "" } else { "s" };
    format!("{number} {noun}{plural}")
}

/// A score, rounded to six decimal places and without trailing zeros.
pub fn score(number: f64) -> String {
    let rounded = format!("{number:.6}");
    rounded.trim_end_matches('0').trim_end_matches('.').to_owned()
}

/// The end of a list that leaves some items out, as in ` and 3 more`. It is empty for none.
pub fn and_more(others: usize) -> String {
    if others == 0 { String::new() } else { format!(" and {others} more") }
}

/// A time such as `12 ms`, or `n/a` if it is unknown.
pub fn milliseconds(time: Option<Duration>) -> String {
    match time {
        Some(time) => format!("{} ms", time.as_millis()),
        None => "n/a".to_owned(),
    }
}

/// A size such as `1.5 MiB`, or `n/a` if it is unknown.
pub fn mebibytes(bytes: Option<u64>) -> String {
    match bytes {
        Some(bytes) => format!("{:.1} MiB", bytes as f64 / MEBIBYTE),
        None => "n/a".to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_printable_line_has_no_line_end_and_no_control_characters_but_tabs() {
        assert_eq!(printable(b"a\tb\r\n"), "a\tb");
        assert_eq!(printable(b"a\n"), "a");
        assert_eq!(printable(b"a\r"), "a\u{FFFD}");
        assert_eq!(printable(b"\x1b[2J\xff"), "\u{FFFD}[2J\u{FFFD}");
    }

    #[test]
    fn clipping_counts_characters_and_not_bytes() {
        assert_eq!(clip("äöü", 3), "äöü");
        assert_eq!(clip("äöü", 2), "äö…");
        assert_eq!(printable_start("🦀".repeat(50).as_bytes(), 2), "🦀🦀…");
    }

    #[test]
    fn an_excerpt_marks_the_lines_that_it_leaves_out() {
        assert_eq!(excerpt(b"\n1\r\n2\n\n", 2), "1\n2");
        assert_eq!(excerpt(b"1\n2\n3\n", 2), "1\n2\n…");
        assert_eq!(last_lines(b"1\n2\n\n", 2), "1\n2");
        assert_eq!(last_lines(b"1\n2\n3\n", 2), "…\n2\n3");
    }

    #[test]
    fn a_pattern_is_filled_in_one_pass() {
        let filled = fill("{{ a }}, {{b}}, {{c", |name| Ok(name.to_uppercase() + "{{x}}"));
        assert_eq!(filled.unwrap(), "A{{x}}, B{{x}}, {{c");
    }

    #[test]
    fn a_score_loses_only_the_zeros_after_its_point() {
        assert_eq!(score(100.0), "100");
        assert_eq!(score(0.5), "0.5");
        assert_eq!(score(2.0 / 3.0), "0.666667");
    }

    #[test]
    fn figures_have_their_units() {
        assert_eq!(count(1, "case"), "1 case");
        assert_eq!(count(0, "case"), "0 cases");
        assert_eq!(milliseconds(Some(Duration::from_micros(12_900))), "12 ms");
        assert_eq!(mebibytes(Some(1_572_864)), "1.5 MiB");
        assert_eq!(mebibytes(None), "n/a");
    }
}
