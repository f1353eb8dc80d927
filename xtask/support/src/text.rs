//! Paths, counts and excerpts as they appear in messages, and patterns with placeholders.

use std::path::Path;

use anyhow::Result;

/// The path from the current folder, if it lies below it.
pub fn short(path: &Path) -> String {
    let here = std::env::current_dir().unwrap_or_default();
    let shown = path.strip_prefix(here).unwrap_or(path).display().to_string();
    // On Windows, a path may have been joined from parts with either slash.
    shown.replace('/', std::path::MAIN_SEPARATOR_STR)
}

/// A relative path with `/` on any system.
pub fn slashed(path: &Path) -> String {
    Vec::from_iter(path.iter().map(|it| it.to_string_lossy())).join("/")
}

/// One line of a program's output without its line end. Control characters are replaced, so that
/// printing it cannot disturb the terminal.
pub fn printable(line: &[u8]) -> String {
    let line = line.strip_suffix(b"\n").map_or(line, |it| it.strip_suffix(b"\r").unwrap_or(it));
    let printable =
        |found: char| if found.is_control() && found != '\t' { '\u{FFFD}' } else { found };
    String::from_utf8_lossy(line).chars().map(printable).collect()
}

/// A line as `printable` and then `clip` would give it, without copying all of a long one.
pub fn printable_start(line: &[u8], columns: usize) -> String {
    clip(&printable(&line[..line.len().min(4 * (columns + 2))]), columns)
}

pub fn clip(line: &str, columns: usize) -> String {
    match line.char_indices().nth(columns) {
        Some((end, _)) => format!("{}…", &line[..end]),
        None => line.to_owned(),
    }
}

/// The first lines of a program's text, cut to fit a terminal.
pub fn excerpt(bytes: &[u8], most_lines: usize) -> String {
    let text = String::from_utf8_lossy(bytes);
    let mut lines = text.trim_matches(['\r', '\n']).lines();
    let shown = |line: &str| printable_start(line.as_bytes(), 200);
    let mut kept: Vec<String> = lines.by_ref().take(most_lines).map(shown).collect();
    kept.extend(lines.next().map(|_| "…".to_owned()));
    kept.join("\n")
}

pub fn last_lines(bytes: &[u8], most_lines: usize) -> String {
    let lines: Vec<&[u8]> = bytes.trim_ascii_end().split_inclusive(|&byte| byte == b'\n').collect();
    let (dropped, kept) = lines.split_at(lines.len().saturating_sub(most_lines));
    format!(
        "{}{}",
        if dropped.is_empty() { "" } else { "…\n" },
        excerpt(&kept.concat(), most_lines)
    )
}

/// The pattern with each `{{name}}` replaced by its value, in one pass.
pub fn fill(pattern: &str, value: impl Fn(&str) -> Result<String>) -> Result<String> {
    let (mut filled, mut rest) = (String::new(), pattern);
    while let Some((before, tail)) = rest.split_once("{{")
        && let Some((name, after)) = tail.split_once("}}")
    {
        filled += before;
        filled += &value(name.trim())?;
        rest = after;
    }
    Ok(filled + rest)
}

pub fn indent(text: &str) -> String {
    format!("    {}", text.replace('\n', "\n    "))
}

pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// A score, to as many as six decimal places.
pub fn number(number: f64) -> String {
    format!("{number:.6}").trim_end_matches('0').trim_end_matches('.').to_owned()
}

pub fn and_more(others: usize) -> String {
    if others == 0 { String::new() } else { format!(" and {others} more") }
}

pub fn milliseconds(time: Option<std::time::Duration>) -> String {
    time.map_or("n/a".to_owned(), |time| format!("{} ms", time.as_millis()))
}

pub fn mebibytes(bytes: Option<u64>) -> String {
    bytes.map_or("n/a".to_owned(), |bytes| format!("{:.1} MiB", bytes as f64 / f64::from(1 << 20)))
}
