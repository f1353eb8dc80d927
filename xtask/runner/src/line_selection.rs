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
        Focus::Difference(range) => Some(locate(bytes, range)),
        Focus::Start | Focus::BothEnds => None,
    };

    // Never cut just one line: the note that says so would take as much room.
    let count = lines.clone().count();
    let room = if count <= max_lines + 1 { count } else { max_lines };
    let (head, rest) = match (focus, &mark) {
        (_, Some((line, _))) => {
            let start = line.saturating_sub(room / 2).min(count - room);
            (0..0, start..start + room)
        }
        (Focus::BothEnds, _) => (0..room / 4, count - room + room / 4..count),
        _ => (0..0, 0..room),
    };

    let mut selected = Vec::new();
    let mut next = 0;
    // The last index is past the end, and only reports the gap before it.
    for index in head.chain(rest).chain([count]) {
        if index > next {
            selected.push(SelectedLine::Gap(index - next));
        }
        let Some(line) = lines.nth(index - next) else { break };
        next = index + 1;
        selected.push(match &mark {
            Some((marked, range)) if *marked == index => SelectedLine::Marked(line, range.clone()),
            _ => SelectedLine::Plain(line),
        });
    }
    selected
}

/// The index of the line in which `range` starts, and the range as counted from the start of that line.
fn locate(bytes: &[u8], range: &Range<usize>) -> (usize, Range<usize>) {
    let mut lines_before = bytes[..range.start].rsplit(|&byte| byte == b'\n');
    let column = lines_before.next().map_or(0, <[u8]>::len);
    (lines_before.count(), column..column + range.len())
}

/// Drops from a backtrace each frame that is not in the user's code, and advice on variables that
/// the runner sets itself.
pub fn without_library_frames(stderr: &str) -> String {
    let advice = "run with `RUST_BACKTRACE=1` environment variable to display a backtrace";
    let stderr = stderr.replace(advice, "`xtask test --debug` gives a backtrace");
    let (mut kept, mut is_in_trace) = (Vec::new(), false);
    let mut lines = stderr.lines().peekable();
    while let Some(line) = lines.next() {
        let is_frame = is_in_trace
            && line
                .trim_start()
                .split_once(": ")
                .is_some_and(|(number, _)| number.parse::<u32>().is_ok());
        is_in_trace = is_frame || line == "stack backtrace:";
        let place = lines.next_if(|it| is_frame && it.trim_start().starts_with("at "));
        match place.filter(|it| !it.contains("/rustc/") && !it.contains("rustlib")) {
            Some(place) => kept.extend([line, place]),
            None if is_frame || line.contains("RUST_BACKTRACE=full") => {}
            None => kept.push(line),
        }
    }
    kept.join("\n")
}

#[cfg(test)]
mod tests {
    use super::SelectedLine::{Gap, Marked, Plain};
    use super::*;

    #[test]
    fn the_lines_around_a_difference_stay() {
        let text = b"a\nb\nc\nd x\ne\nf\n";
        let selected = select_lines(text, &Focus::Difference(8..9), 2);
        assert_eq!(selected, [Gap(2), Plain(b"c\n"), Marked(b"d x\n", 2..3), Gap(2)]);
    }
}
