//! Shows a failed trial's texts: its input, the answer, the output and stderr.

use std::ops::Range;

use console::style;
use xtask_runner::isolation::Tests;
use xtask_runner::judging::{Difference, Output, Trial};
use xtask_runner::line_selection::Focus;
use xtask_runner::line_selection::{SelectedLine, select_lines, without_library_frames};
use xtask_support::text;

/// How much of each text is shown.
#[derive(Clone, Copy)]
pub struct Screen {
    lines: usize,
    columns: usize,
}

impl Screen {
    pub const BRIEF: Self = Self { lines: 8, columns: 100 };
    /// For a failure that is the only one.
    pub const ROOMY: Self = Self { lines: 24, columns: 100 };
    const VERBOSE: Self = Self { lines: 100_000, columns: 10_000_000 };

    pub fn unless_verbose(self, is_verbose: bool) -> Self {
        if is_verbose { Self::VERBOSE } else { self }
    }

    pub fn is_verbose(self) -> bool {
        self.lines == Self::VERBOSE.lines
    }

    fn at_least_roomy(self) -> Self {
        Self { lines: self.lines.max(Self::ROOMY.lines), ..self }
    }
}

/// The trial's texts, cut to fit `screen`. `labels` are the headings of the answer and the output.
pub fn of(trial: &Trial, labels: [&str; 2], screen: Screen) -> String {
    // A solver may have left no output file, which its verdict says.
    let read = |path| std::fs::read(path).unwrap_or_default();
    let mut parts = vec![of_input("input", &read(&trial.input), screen)];
    let output = read(&trial.run.stdout);
    if let Output::Plain(difference) = &trial.output {
        parts.push(compared(trial.answer.as_deref(), &output, difference.clone(), labels, screen));
    } else {
        let screen = screen.at_least_roomy();
        parts.push(excerpt("dialogue (> solver, < interactor)", &output, Focus::BothEnds, screen));
    }
    parts.extend(of_stderr(&trial.run.stderr, screen));
    parts.join("\n")
}

/// As `of`, for some tests that were cut out of a trial.
pub(super) fn of_tests(tests: &Tests, labels: [&str; 2], screen: Screen) -> String {
    let mut parts = vec![
        of_input("input", &tests.input, screen.at_least_roomy()),
        compared(tests.answer.as_deref(), &tests.output, tests.difference.clone(), labels, screen),
    ];
    parts.extend(of_stderr(&tests.stderr, screen));
    parts.join("\n")
}

pub(super) fn of_input(label: &str, input: &[u8], screen: Screen) -> String {
    excerpt(label, input, Focus::Start, screen)
}

fn compared(
    answer: Option<&[u8]>,
    output: &[u8],
    difference: Option<Difference>,
    labels: [&str; 2],
    screen: Screen,
) -> String {
    let [expected, found] = match difference {
        Some(difference) => [difference.expected, difference.found].map(Focus::Difference),
        None => [Focus::Start, Focus::Start],
    };
    let output = excerpt(labels[1], output, found, screen);
    match answer {
        Some(answer) => format!("{}\n{output}", excerpt(labels[0], answer, expected, screen)),
        None => output,
    }
}

/// `None` if there is nothing on it.
pub(super) fn of_stderr(stderr: &[u8], screen: Screen) -> Option<String> {
    if stderr.is_empty() {
        return None;
    }
    let stderr = String::from_utf8_lossy(stderr);
    let stderr = if screen.is_verbose() { stderr.into() } else { without_library_frames(&stderr) };
    let screen = Screen { lines: 2 * screen.lines, columns: 2 * screen.columns };
    Some(excerpt("stderr", stderr.trim_matches('\n').as_bytes(), Focus::BothEnds, screen))
}

/// The dialogue cut to a screen, if the trial had one.
pub fn dialogue(trial: &Trial) -> Option<String> {
    let Output::Dialogue = trial.output else { return None };
    let record = std::fs::read(&trial.run.stdout).ok()?;
    Some(cut(&record, Focus::BothEnds, Screen::ROOMY).join("\n"))
}

fn excerpt(label: &str, bytes: &[u8], focus: Focus, screen: Screen) -> String {
    let label = style(format!("{label}:")).dim();
    match bytes.trim_ascii() {
        [] => format!("{label} (nothing)"),
        _ => format!("{label}\n{}", text::indent(&cut(bytes, focus, screen).join("\n"))),
    }
}

fn cut(bytes: &[u8], focus: Focus, screen: Screen) -> Vec<String> {
    let mut shown = Vec::new();
    for line in select_lines(bytes, &focus, screen.lines) {
        match line {
            SelectedLine::Plain(line) => shown.push(text::printable_start(line, screen.columns)),
            SelectedLine::Marked(line, range) => shown.extend(marked(line, &range, screen)),
            SelectedLine::Gap(count) => {
                let note = format!("… {}", text::count(count, "line"));
                shown.push(style(note).dim().to_string());
            }
        }
    }
    shown
}

/// The line, moved sideways if need be, and below it carets under the bytes in `range`.
fn marked(line: &[u8], range: &Range<usize>, screen: Screen) -> [String; 2] {
    // No character has more than four bytes.
    let most = 4 * screen.columns;
    let part = |bytes: &[u8]| text::printable(bytes).replace('\t', " ");
    let (mut before, token, after) = (
        part(&line[range.start.saturating_sub(most)..range.start]),
        part(&line[range.start..range.end.min(range.start + most)]),
        part(&line[range.end..line.len().min(range.end + most)]),
    );
    let (length, half) = (before.chars().count(), screen.columns / 2);
    if length > half {
        before = "…".chars().chain(before.chars().skip(length - half)).collect();
    }
    let token = text::clip(&token, half);
    let after = text::clip(
        &after,
        screen.columns.saturating_sub(before.chars().count() + token.chars().count()),
    );
    let [indent, width] = [&before, &token].map(|it| console::measure_text_width(it));
    let carets = style("^".repeat(width.max(1))).red();
    [
        format!("{before}{}{after}", style(token).red().bold()),
        format!("{}{carets}", " ".repeat(indent)),
    ]
}
