//! Paths, counts and excerpts as they appear in messages.

use std::path::Path;

/// The path from the current folder, if it lies below it.
pub fn short(path: &Path) -> String {
    let here = std::env::current_dir().unwrap_or_default();
    path.strip_prefix(here).unwrap_or(path).display().to_string()
}

/// The first lines of a program's text, cut to fit a terminal and unable to control it.
pub fn excerpt(bytes: &[u8], most_lines: usize) -> String {
    let text = String::from_utf8_lossy(bytes);
    let tame = |found: char| if found.is_control() && found != '\t' { '\u{FFFD}' } else { found };
    let clip = |line: &str| {
        let kept: String = line.chars().take(200).map(tame).collect();
        if line.chars().nth(200).is_some() { kept + "…" } else { kept }
    };
    let mut lines = text.trim_matches(['\r', '\n']).lines();
    let mut kept: Vec<String> = lines.by_ref().take(most_lines).map(clip).collect();
    kept.extend(lines.next().map(|_| "…".to_owned()));
    kept.join("\n")
}

pub fn indent(text: &str) -> String {
    format!("    {}", text.replace('\n', "\n    "))
}

pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

pub fn mebibytes(bytes: Option<u64>) -> String {
    bytes.map_or("n/a".to_owned(), |bytes| format!("{:.1} MiB", bytes as f64 / f64::from(1 << 20)))
}
