//! Picks the lines of a long text that are worth showing.
//!
//! It is in the runner because that is optimised, and an output may have millions of lines.

use std::ops::Range;

/// Which lines stay when a text is cut.
#[derive(Debug)]
pub enum Focus {
    Start,
    BothEnds,
    /// These bytes, which are also marked.
    Difference(Range<usize>),
}

#[derive(Debug, PartialEq)]
pub enum SelectedLine<'a> {
    Plain(&'a [u8]),
    /// The line that has the difference, and where that is in it.
    Marked(&'a [u8], Range<usize>),
    /// This many lines are left out.
    Gap(usize),
}

/// About `max_lines` of the text's lines, with their line ends.
pub fn select_lines<'a>(bytes: &'a [u8], focus: &Focus, max_lines: usize) -> Vec<SelectedLine<'a>> {
    let mut lines = bytes.split_inclusive(|&byte| byte == b'\n');
    let mark = match focus {
        Focus::Difference(range) => Some(Mark::of(bytes, range)),
        Focus::Start | Focus::BothEnds => None,
    };

    // Never cut just one line: the note that says so would take as much room.
    let count = lines.clone().count();
    let shown = if count <= max_lines + 1 { count } else { max_lines };
    let mut head = 0..0;
    let mut rest = 0..shown;
    if let Some(mark) = &mark {
        let start = mark.line.saturating_sub(shown / 2).min(count - shown);
        rest = start..start + shown;
    } else if matches!(focus, Focus::BothEnds) {
        head = 0..shown / 4;
        rest = count - (shown - head.len())..count;
    }

    let mut selected = Vec::new();
    let mut next = 0;
    for index in head.chain(rest) {
        if index > next {
            selected.push(SelectedLine::Gap(index - next));
        }
        let line = lines.nth(index - next).unwrap_or_default();
        next = index + 1;
        selected.push(match &mark {
            Some(mark) if mark.line == index => SelectedLine::Marked(line, mark.columns.clone()),
            _ => SelectedLine::Plain(line),
        });
    }
    if count > next {
        selected.push(SelectedLine::Gap(count - next));
    }
    selected
}

/// Where a difference is, by lines.
#[derive(Debug)]
struct Mark {
    /// The index of the line in which it starts.
    line: usize,
    /// Its bytes, counted from the start of that line.
    columns: Range<usize>,
}

impl Mark {
    fn of(bytes: &[u8], range: &Range<usize>) -> Self {
        let mut lines_before = bytes[..range.start].rsplit(|&byte| byte == b'\n');
        let column = lines_before.next().unwrap_or_default().len();
        Self { line: lines_before.count(), columns: column..column + range.len() }
    }
}

/// Drops from a backtrace each frame that is not in the user's code, and advice on variables that
/// the runner sets itself.
pub fn without_library_frames(stderr: &str) -> String {
    let advice = "run with `RUST_BACKTRACE=1` environment variable to display a backtrace";
    let stderr = stderr.replace(advice, "`xtask test --debug` gives a backtrace");

    let mut kept = Vec::new();
    let mut is_in_trace = false;
    let mut lines = stderr.lines().peekable();
    while let Some(line) = lines.next() {
        if is_in_trace && is_frame(line) {
            // A frame is a line with its number and function, and mostly a second line with its location.
            if let Some(location) = lines.next_if(|next| next.trim_start().starts_with("at "))
                && !location.contains("/rustc/")
                && !location.contains("rustlib")
            {
                kept.extend([line, location]);
            }
            continue;
        }
        is_in_trace = line == "stack backtrace:";
        if !line.contains("RUST_BACKTRACE=full") {
            kept.push(line);
        }
    }
    kept.join("\n")
}

/// Whether the line is like `  3: solver::main`.
fn is_frame(line: &str) -> bool {
    let Some((number, _)) = line.trim_start().split_once(": ") else { return false };
    number.parse::<u32>().is_ok()
}

#[cfg(test)]
mod tests {
    use super::SelectedLine::{Gap, Marked, Plain};
    use super::*;

    #[test]
    fn a_single_line_is_never_left_out() {
        assert_eq!(select_lines(b"a\nb", &Focus::Start, 1), [Plain(b"a\n"), Plain(b"b")]);
        assert_eq!(select_lines(b"a\nb\nc", &Focus::Start, 1), [Plain(b"a\n"), Gap(2)]);
        assert_eq!(select_lines(b"", &Focus::Start, 1), []);
    }

    #[test]
    fn of_both_ends_the_last_gets_most_room() {
        let selected = select_lines(b"a\nb\nc\nd\ne\nf\ng", &Focus::BothEnds, 4);
        assert_eq!(selected, [Plain(b"a\n"), Gap(3), Plain(b"e\n"), Plain(b"f\n"), Plain(b"g")]);
    }

    #[test]
    fn a_backtrace_keeps_the_users_frames() {
        let stderr = [
            "1: not a frame",
            "stack backtrace:",
            "  0: core::panic",
            "     at /rustc/1/panic.rs:5",
            "  1: solver::main",
            "     at ./src/main.rs:3",
            "  2: start",
            "note: run with `RUST_BACKTRACE=full`",
        ];
        let kept = [stderr[0], stderr[1], stderr[4], stderr[5]];
        assert_eq!(without_library_frames(&stderr.join("\n")), kept.join("\n"));
    }

    #[test]
    fn the_lines_around_a_difference_stay() {
        let text = b"a\nb\nc\nd x\ne\nf\n";
        let selected = select_lines(text, &Focus::Difference(8..9), 2);
        assert_eq!(selected, [Gap(2), Plain(b"c\n"), Marked(b"d x\n", 2..3), Gap(2)]);
    }
}
