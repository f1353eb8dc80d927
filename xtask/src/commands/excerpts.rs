//! Formats the texts of a failure for a terminal: the input, the answer, the output and stderr.

use std::fs;
use std::ops::Range;

use console::{measure_text_width, style};
use xtask_runner::isolation::Tests;
use xtask_runner::judging::{Difference, Output, Trial};
use xtask_runner::line_selection::{Focus, SelectedLine, select_lines, without_library_frames};
use xtask_support::text;

/// Whether `--verbose` was given.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Verbosity {
    Normal,
    Verbose,
}

impl Verbosity {
    pub fn verbose_if(flag: bool) -> Self {
        if flag { Self::Verbose } else { Self::Normal }
    }

    /// How many items of a list to show. `--verbose` shows them all.
    pub fn limit(self, normal_limit: usize) -> usize {
        match self {
            Self::Normal => normal_limit,
            Self::Verbose => usize::MAX,
        }
    }
}

/// How much of each text is shown.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ExcerptSize {
    lines: usize,
    columns: usize,
}

impl ExcerptSize {
    pub const BRIEF: Self = Self { lines: 8, columns: 100 };
    /// For a failure that has the screen to itself.
    pub const LARGE: Self = Self { lines: 24, columns: 100 };
    const VERBOSE: Self = Self { lines: 100_000, columns: 10_000_000 };

    pub fn unless_verbose(self, verbosity: Verbosity) -> Self {
        match verbosity {
            Verbosity::Normal => self,
            Verbosity::Verbose => Self::VERBOSE,
        }
    }

    pub fn is_verbose(self) -> bool {
        self == Self::VERBOSE
    }

    fn at_least_large(self) -> Self {
        Self { lines: self.lines.max(Self::LARGE.lines), ..self }
    }

    fn doubled(self) -> Self {
        Self { lines: 2 * self.lines, columns: 2 * self.columns }
    }
}

/// The headings of the right answer and of the solver's output.
#[derive(Clone, Copy, Debug)]
pub struct Labels {
    pub answer: &'static str,
    pub output: &'static str,
}

impl Labels {
    pub const STANDARD: Self = Self { answer: "expected", output: "output" };
}

/// All the texts of one run of the solver.
pub fn of_trial(trial: &Trial, labels: Labels, size: ExcerptSize) -> String {
    // A solver may have left no output file. Its verdict says so, so that is no error here.
    let input = fs::read(&trial.input).unwrap_or_default();
    let output = fs::read(&trial.run.stdout).unwrap_or_default();

    let mut sections = vec![of_input("input", &input, size)];
    if let Output::Plain(difference) = &trial.output {
        let answer = trial.answer.as_deref();
        sections.push(of_answer_and_output(answer, &output, difference.clone(), labels, size));
    } else {
        let label = "dialogue (> solver, < interactor)";
        sections.push(section(label, &output, Focus::BothEnds, size.at_least_large()));
    }
    if let Some(stderr) = of_stderr(&trial.run.stderr, size) {
        sections.push(stderr);
    }
    sections.join("\n")
}

/// All the texts of some tests that were cut out of a case.
pub fn of_tests(tests: &Tests, labels: Labels, size: ExcerptSize) -> String {
    let answer = tests.answer.as_deref();
    let mut sections = vec![
        of_input("input", &tests.input, size.at_least_large()),
        of_answer_and_output(answer, &tests.output, tests.difference.clone(), labels, size),
    ];
    if let Some(stderr) = of_stderr(&tests.stderr, size) {
        sections.push(stderr);
    }
    sections.join("\n")
}

pub fn of_input(label: &str, input: &[u8], size: ExcerptSize) -> String {
    section(label, input, Focus::Start, size)
}

/// Returns `None` if stderr is empty.
pub fn of_stderr(stderr: &[u8], size: ExcerptSize) -> Option<String> {
    if stderr.is_empty() {
        return None;
    }
    let stderr = String::from_utf8_lossy(stderr);
    let stderr =
        if size.is_verbose() { stderr.into_owned() } else { without_library_frames(&stderr) };
    Some(section("stderr", stderr.trim_matches('\n').as_bytes(), Focus::BothEnds, size.doubled()))
}

/// The start and the end of the dialogue with no heading, if the trial had a dialogue.
pub fn of_dialogue(trial: &Trial) -> Option<String> {
    if !matches!(trial.output, Output::Dialogue) {
        return None;
    }
    let transcript = fs::read(&trial.run.stdout).ok()?;
    Some(excerpt(&transcript, Focus::BothEnds, ExcerptSize::LARGE))
}

/// Shows both texts around their first difference, or from their start if none is known.
fn of_answer_and_output(
    answer: Option<&[u8]>,
    output: &[u8],
    difference: Option<Difference>,
    labels: Labels,
    size: ExcerptSize,
) -> String {
    let mut answer_focus = Focus::Start;
    let mut output_focus = Focus::Start;
    if let Some(difference) = difference {
        answer_focus = Focus::Difference(difference.expected);
        output_focus = Focus::Difference(difference.found);
    }

    let mut sections = Vec::new();
    if let Some(answer) = answer {
        sections.push(section(labels.answer, answer, answer_focus, size));
    }
    sections.push(section(labels.output, output, output_focus, size));
    sections.join("\n")
}

/// A heading with an indented excerpt below it.
fn section(label: &str, bytes: &[u8], focus: Focus, size: ExcerptSize) -> String {
    let heading = style(format!("{label}:")).dim();
    if bytes.trim_ascii().is_empty() {
        return format!("{heading} (nothing)");
    }
    format!("{heading}\n{}", text::indent(&excerpt(bytes, focus, size)))
}

/// The lines around `focus`, with a count in place of those that are left out.
fn excerpt(bytes: &[u8], focus: Focus, size: ExcerptSize) -> String {
    let mut lines = Vec::new();
    for line in select_lines(bytes, &focus, size.lines) {
        lines.push(match line {
            SelectedLine::Plain(line) => text::printable_start(line, size.columns),
            SelectedLine::Marked(line, range) => underline(line, &range, size.columns),
            SelectedLine::Gap(count) => {
                style(format!("… {}", text::count(count, "line"))).dim().to_string()
            }
        });
    }
    lines.join("\n")
}

/// Shows the part of `line` around the bytes in `range`, with carets under them:
///
/// ```text
/// …8 9 11 12
///      ^^
/// ```
fn underline(line: &[u8], range: &Range<usize>, columns: usize) -> String {
    // No character has more than four bytes, so the rest of a huge line need not be decoded.
    let max_bytes = 4 * columns;
    let before = printable(&line[range.start.saturating_sub(max_bytes)..range.start]);
    let token = printable(&line[range.start..range.end.min(range.start + max_bytes)]);
    let after = printable(&line[range.end..line.len().min(range.end + max_bytes)]);

    let before = clip_start(before, columns / 2);
    let token = text::clip(&token, columns / 2);
    let columns_used = before.chars().count() + token.chars().count();
    let after = text::clip(&after, columns.saturating_sub(columns_used));

    let indent = " ".repeat(measure_text_width(&before));
    let carets = style("^".repeat(measure_text_width(&token).max(1))).red();
    format!("{before}{}{after}\n{indent}{carets}", style(token).red().bold())
}

/// Tabs become spaces, since the carets could not be aligned with them.
fn printable(bytes: &[u8]) -> String {
    text::printable(bytes).replace('\t', " ")
}

/// Keeps the last `max_chars` characters, with an ellipsis in place of any others.
fn clip_start(text: String, max_chars: usize) -> String {
    let length = text.chars().count();
    if length <= max_chars {
        return text;
    }
    let end: String = text.chars().skip(length - max_chars).collect();
    format!("…{end}")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn underlined(line: &str, range: Range<usize>, columns: usize) -> String {
        console::strip_ansi_codes(&underline(line.as_bytes(), &range, columns)).into_owned()
    }

    #[test]
    fn carets_stand_under_the_token() {
        assert_eq!(underlined("1\t22 3", 2..4, 100), "1 22 3\n  ^^");
    }

    #[test]
    fn a_missing_token_gets_one_caret() {
        assert_eq!(underlined("1 2", 3..3, 100), "1 2\n   ^");
    }

    #[test]
    fn a_long_line_loses_its_start() {
        assert_eq!(underlined("abcdefghij X", 11..12, 8), "…hij X\n     ^");
    }
}
