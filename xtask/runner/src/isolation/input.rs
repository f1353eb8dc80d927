//! An input that starts with a count of tests, as lines.

use std::ops::Range;

use anyhow::{Context, Result, ensure};

/// An input whose first line is a number. Its other lines are counted from 0.
#[derive(Debug)]
pub struct Input {
    pub count: usize,
    text: Vec<u8>,
    /// Where each line starts, and where the last ends.
    starts: Vec<usize>,
    /// A blank line if those stand between the tests, and else no line.
    seam: Range<usize>,
}

impl Input {
    pub fn parse(mut text: Vec<u8>) -> Result<Self> {
        let first_line = text.split(|&byte| byte == b'\n').next().unwrap_or_default();
        let count = String::from_utf8_lossy(first_line).trim().parse::<usize>();
        let count = count.ok().context("its first line is not a count of tests")?;
        text.truncate(text.trim_ascii_end().len());
        text.push(b'\n');
        let starts: Vec<usize> = (1..=text.len()).filter(|&at| text[at - 1] == b'\n').collect();
        ensure!(count >= 2, "it has only one test");
        ensure!(count < starts.len(), "it has fewer lines than its first number counts");
        let is_blank = |&line: &usize| text[starts[line]..starts[line + 1]].trim_ascii().is_empty();
        let blanks: Vec<usize> = (0..starts.len() - 1).filter(is_blank).collect();
        let seam = match blanks[..] {
            [first, ..] if first > 0 && blanks.len() == count - 1 => first..first + 1,
            _ => 0..0,
        };
        Ok(Self { count, text, starts, seam })
    }

    pub fn size(&self) -> usize {
        self.text.len()
    }

    pub fn line_count(&self) -> usize {
        self.starts.len() - 1
    }

    /// How many lines each test has, if all could have the same number.
    pub fn lines_per_test(&self) -> Option<usize> {
        self.line_count().is_multiple_of(self.count).then(|| self.line_count() / self.count)
    }

    /// Whether any line could pass for the start of a test, since each has one word.
    pub fn is_one_column(&self) -> bool {
        let mut lines = self.text.split(|&byte| byte == b'\n');
        lines.all(|line| !line.trim_ascii().iter().any(u8::is_ascii_whitespace))
    }

    pub fn lines(&self, lines: Range<usize>) -> &[u8] {
        &self.text[self.starts[lines.start]..self.starts[lines.end]]
    }

    /// The lines from `start` to the end, and then those from the first to `end`. If blank lines part
    /// the tests, one stands at the seam too.
    pub fn round_trip(&self, start: usize, end: usize) -> [Range<usize>; 3] {
        [start..self.line_count(), self.seam.clone(), 0..end]
    }

    pub fn with_count(&self, count: usize, parts: &[Range<usize>]) -> Vec<u8> {
        let mut text = format!("{count}\n").into_bytes();
        for part in parts {
            text.extend_from_slice(self.lines(part.clone()));
        }
        text
    }
}
