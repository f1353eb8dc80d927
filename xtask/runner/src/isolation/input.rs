//! An input that starts with a count of tests, as lines.

use std::ops::Range;

use anyhow::{Result, bail, ensure};

/// The place of each line is kept, which for short lines takes more memory than the text.
const MAX_LINES: usize = 4_000_000;

/// An input whose first line is a number. Its other lines are counted from 0.
#[derive(Debug)]
pub struct Input {
    pub count: usize,
    text: Vec<u8>,
    /// Where each line starts, and where the last ends.
    starts: Vec<usize>,
    /// A blank line if those stand between the tests, and else no line.
    separator: Range<usize>,
}

impl Input {
    pub fn parse(mut text: Vec<u8>) -> Result<Self> {
        let first_line = text.split(|&byte| byte == b'\n').next().unwrap_or_default();
        let Ok(count) = String::from_utf8_lossy(first_line).trim().parse::<usize>() else {
            bail!("its first line is not a count of tests; that count must be alone on the line");
        };

        text.truncate(text.trim_ascii_end().len());
        text.push(b'\n');
        let line_count = text.iter().filter(|&&byte| byte == b'\n').count();
        ensure!(count >= 2, "it has only one test");
        ensure!(count < line_count, "it has fewer lines than its first number counts");
        ensure!(line_count <= MAX_LINES, "it has over {MAX_LINES} lines");
        let starts: Vec<usize> =
            (1..=text.len()).filter(|&offset| text[offset - 1] == b'\n').collect();

        let mut input = Self { count, text, starts, separator: 0..0 };
        let blank_lines: Vec<usize> =
            (0..input.line_count()).filter(|&line| input.is_blank(line..line + 1)).collect();
        if let Some(&first) = blank_lines.first()
            && first > 0
            && blank_lines.len() == count - 1
        {
            input.separator = first..first + 1;
        }
        Ok(input)
    }

    pub fn size(&self) -> usize {
        self.text.len() + size_of_val(self.starts.as_slice())
    }

    pub fn line_count(&self) -> usize {
        self.starts.len() - 1
    }

    /// How many lines each test has, if all could have the same number.
    pub fn lines_per_test(&self) -> Option<usize> {
        if !self.line_count().is_multiple_of(self.count) {
            return None;
        }
        Some(self.line_count() / self.count)
    }

    /// Whether any line could pass for the start of a test, since each has one word.
    pub fn is_one_column(&self) -> bool {
        let mut lines = self.text.split(|&byte| byte == b'\n');
        lines.all(|line| !line.trim_ascii().iter().any(u8::is_ascii_whitespace))
    }

    pub fn lines(&self, lines: Range<usize>) -> &[u8] {
        &self.text[self.starts[lines.start]..self.starts[lines.end]]
    }

    pub fn is_blank(&self, lines: Range<usize>) -> bool {
        self.lines(lines).trim_ascii().is_empty()
    }

    /// The lines from `start` to the end, and then those from the first to `end`. If blank lines part
    /// the tests, one stands between the two ranges too.
    pub fn round_trip(&self, start: usize, end: usize) -> [Range<usize>; 3] {
        [start..self.line_count(), self.separator.clone(), 0..end]
    }

    /// A new input, with `count` on its first line and then these ranges of lines.
    pub fn with_count(&self, count: usize, parts: &[Range<usize>]) -> Vec<u8> {
        let mut text = format!("{count}\n").into_bytes();
        for part in parts {
            text.extend_from_slice(self.lines(part.clone()));
        }
        text
    }
}

#[cfg(test)]
mod tests {
    use super::Input;

    #[test]
    fn the_first_line_must_be_able_to_count_tests() {
        for text in ["2 3\na\nb\n", "1\na\n", "3\na\nb\n\n"] {
            assert!(Input::parse(text.into()).is_err(), "{text}");
        }
    }

    #[test]
    fn too_many_lines_are_refused() {
        let error = Input::parse(b"2\n".repeat(super::MAX_LINES + 1)).unwrap_err();
        assert!(error.to_string().contains("over 4000000 lines"));
    }

    #[test]
    fn a_round_trip_keeps_the_blank_line_between_tests() {
        let input = Input::parse("2\na\n\nb".into()).unwrap();
        assert_eq!(input.with_count(2, &input.round_trip(2, 1)), b"2\nb\n\na\n");
    }
}
