//! Keeps the comments, indentation and line ends of a TOML file while it is edited.

use toml_edit::{Array, RawString, Value};

const BYTE_ORDER_MARK: &str = "\u{FEFF}";

/// Adds an entry at the end of a list. A list with an entry on each line gets another line.
pub(super) fn append(list: &mut Array, entry: &str) {
    let before_last = list.iter().last().map(prefix).unwrap_or_default();
    if let Some((_, indent)) = before_last.rsplit_once('\n')
        && list.trailing_comma()
    {
        // What follows the last comma, such as a comment, stays on its line.
        let trailing = trailing(list).to_owned();
        let (comment, before_bracket) = trailing.split_at(trailing.rfind('\n').unwrap_or(0));
        let value = Value::from(entry).decorated(format!("{comment}\n{indent}"), "");
        list.push_formatted(value);
        list.set_trailing(before_bracket);
    } else {
        list.push(entry);
    }
}

/// Removes an entry from a list, and keeps the comments around it.
pub(super) fn remove(list: &mut Array, index: usize) {
    let removed = list.remove(index);
    if let Some(next) = list.get_mut(index) {
        let joined = format!("{}{}", prefix(&removed), prefix(next).trim_start());
        next.decor_mut().set_prefix(joined);
        return;
    }

    let before = prefix(&removed).trim_end();
    let after = format!("{}{}", suffix(&removed), trailing(list));
    // A comment needs a line end after it, or it would take in the closing bracket.
    let gap = if before.is_empty() || after.contains('\n') { "" } else { "\n" };
    list.set_trailing(format!("{before}{gap}{after}"));
}

/// The spacing and comments before an entry.
fn prefix(entry: &Value) -> &str {
    entry.decor().prefix().and_then(RawString::as_str).unwrap_or_default()
}

/// The spacing and comments after an entry.
fn suffix(entry: &Value) -> &str {
    entry.decor().suffix().and_then(RawString::as_str).unwrap_or_default()
}

/// The spacing and comments before the closing bracket.
fn trailing(list: &Array) -> &str {
    list.trailing().as_str().unwrap_or_default()
}

/// The `new` text, with the byte-order mark and the line ends of the `old` one.
///
/// The TOML printer drops the mark and all carriage returns, so only the lines from the first change
/// to the last are taken from `new`.
pub(super) fn with_old_line_ends(old: &str, new: &str) -> String {
    let (mark, old) = match old.strip_prefix(BYTE_ORDER_MARK) {
        Some(rest) => (BYTE_ORDER_MARK, rest),
        None => ("", old),
    };
    let old_lines: Vec<&str> = old.split_inclusive('\n').collect();
    let new_lines: Vec<&str> = new.split_inclusive('\n').collect();
    let head = count_same_at_start(&old_lines, &new_lines);
    let tail = count_same_at_end(&old_lines[head..], &new_lines[head..]);

    // A changed line ends like the first line that it replaces, or else like the one before that.
    let nearest = old_lines.iter().take(head + 1).rfind(|line| line.ends_with('\n'));
    let line_end = if nearest.is_some_and(|line| line.ends_with("\r\n")) { "\r\n" } else { "\n" };

    let mut text = mark.to_owned();
    text.push_str(&old_lines[..head].concat());
    for line in &new_lines[head..new_lines.len() - tail] {
        text.push_str(content(line));
        text.push_str(line_end);
    }
    text.push_str(&old_lines[old_lines.len() - tail..].concat());
    text
}

/// An old line with no line end does not count, since nothing could be put after it.
fn count_same_at_start(old_lines: &[&str], new_lines: &[&str]) -> usize {
    let pairs = old_lines.iter().zip(new_lines);
    pairs.take_while(|(old, new)| content(old) == content(new) && old.ends_with('\n')).count()
}

fn count_same_at_end(old_lines: &[&str], new_lines: &[&str]) -> usize {
    let pairs = old_lines.iter().rev().zip(new_lines.iter().rev());
    pairs.take_while(|(old, new)| content(old) == content(new)).count()
}

/// A line without its byte-order mark and its line end.
fn content(line: &str) -> &str {
    line.trim_start_matches(BYTE_ORDER_MARK).trim_end_matches(['\r', '\n'])
}
