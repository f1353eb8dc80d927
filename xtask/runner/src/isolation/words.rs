//! An output or an answer as a list of words.

use std::collections::HashSet;
use std::ops::Range;

use crate::problem::Comparison;

/// A text that changes this often from line to line is not printed by chance.
const DISTINCTIVE_CHANGES: usize = 24;

#[derive(Debug, Default)]
pub struct Words {
    text: Vec<u8>,
    /// The bytes of each word in `text`.
    ranges: Vec<Range<usize>>,
}

impl Words {
    pub fn of(text: Vec<u8>) -> Self {
        let mut ranges = Vec::new();
        let mut start = 0;
        for word in text.split(u8::is_ascii_whitespace) {
            if !word.is_empty() {
                ranges.push(start..start + word.len());
            }
            start += word.len() + 1;
        }
        Self { text, ranges }
    }

    pub fn len(&self) -> usize {
        self.ranges.len()
    }

    pub fn is_empty(&self) -> bool {
        self.ranges.is_empty()
    }

    pub fn iter(&self) -> impl Iterator<Item = &[u8]> + Clone {
        self.starting_at(0)
    }

    pub fn starting_at(&self, first: usize) -> impl Iterator<Item = &[u8]> + Clone {
        let ranges = self.ranges.get(first..).unwrap_or_default();
        ranges.iter().map(|range| &self.text[range.clone()])
    }

    pub fn starts_with(&self, start: &Self) -> bool {
        self.iter().take(start.len()).eq(start.iter())
    }

    /// Whether the first `count` words fill whole lines.
    pub fn fills_lines(&self, count: usize) -> bool {
        if count == 0 || count >= self.len() {
            return count <= self.len();
        }
        self.text[self.ranges[count - 1].end..self.ranges[count].start].contains(&b'\n')
    }

    /// The number of words before each line that has any, and then the number of all.
    pub fn line_starts(&self) -> Vec<usize> {
        (0..=self.len()).filter(|&count| self.fills_lines(count)).collect()
    }

    /// How many of the first words of `output` agree with ours from `first` on.
    pub fn agreement(&self, first: usize, output: &Self, comparison: Comparison) -> usize {
        let pairs = self.starting_at(first).zip(output.iter());
        pairs.take_while(|(expected, found)| comparison.agree(expected, found)).count()
    }

    /// Whether all of `output` agrees with whole lines of ours from `first` on.
    pub fn matches_at(&self, first: usize, output: &Self, comparison: Comparison) -> bool {
        self.agreement(first, output, comparison) == output.len()
            && self.fills_lines(first + output.len())
    }

    /// Whether its first `count` words vary so much that a misread input would not give them.
    pub fn is_distinctive(&self, count: usize) -> bool {
        self.changes(count) >= DISTINCTIVE_CHANGES
    }

    /// How many lines within the first `count` words differ from the line before.
    pub fn changes(&self, count: usize) -> usize {
        let text = self.text_of(0..count);
        let lines: Vec<&[u8]> = text.trim_ascii_end().split(|&byte| byte == b'\n').collect();
        lines.windows(2).filter(|pair| pair[0] != pair[1]).count()
    }

    /// How many different lines the first `count` words make.
    pub fn variety(&self, count: usize) -> usize {
        let text = self.text_of(0..count);
        text.trim_ascii_end().split(|&byte| byte == b'\n').collect::<HashSet<_>>().len()
    }

    /// Whether its lines stand in one of `texts` from the word `first` on, far more than by chance.
    pub fn follows(&self, texts: &[&Self], first: usize, comparison: Comparison) -> bool {
        let mut changes = 0;
        let mut misses = 0;
        let mut last_match: Option<Vec<&[u8]>> = None;
        for bounds in self.line_starts().windows(2) {
            let line: Vec<&[u8]> =
                self.starting_at(bounds[0]).take(bounds[1] - bounds[0]).collect();
            if texts.iter().any(|text| text.has_words_at(first + bounds[0], &line, comparison)) {
                if last_match.is_some_and(|last| last != line) {
                    changes += 1;
                }
                last_match = Some(line);
            } else if changes == 0 {
                // A misread first test may take just so many lines that the rest fall into step.
                return false;
            } else {
                misses += 1;
                last_match = None;
            }
        }
        changes >= DISTINCTIVE_CHANGES && changes >= 2 * misses
    }

    fn has_words_at(&self, first: usize, words: &[&[u8]], comparison: Comparison) -> bool {
        let pairs = self.starting_at(first).zip(words);
        let agreeing = pairs.filter(|(expected, found)| comparison.agree(expected, found));
        agreeing.count() == words.len()
    }

    /// The number of words before each line that starts with `label`, and then the number of all.
    pub fn starts_of(&self, label: &Label) -> Vec<usize> {
        let mut starts = self.line_starts();
        starts.retain(|&word| match self.ranges.get(word) {
            Some(range) => label.after_number(&self.text[range.start..]).is_some(),
            None => true,
        });
        starts
    }

    /// The text of all the words, with a line end.
    pub fn whole_text(&self) -> Vec<u8> {
        self.text_of(0..self.len())
    }

    /// The text of these words, with a line end.
    pub fn text_of(&self, words: Range<usize>) -> Vec<u8> {
        if words.is_empty() {
            return Vec::new();
        }
        let mut start = self.ranges[words.start].start;
        let end = self.ranges[words.end - 1].end;
        // The first line keeps its indentation.
        while self.text[..start].ends_with(b" ") {
            start -= 1;
        }
        let mut text = Vec::with_capacity(end - start + 1);
        text.extend_from_slice(&self.text[start..end]);
        text.push(b'\n');
        text
    }
}

/// What stands before each test's number, in an answer such as `Case #1: 5`.
#[derive(Debug)]
pub struct Label(Vec<u8>);

impl Label {
    /// `None` unless the answer has a label for each test, and their numbers count from 1.
    pub fn of(answer: &[u8], test_count: usize) -> Option<Self> {
        let answer = answer.trim_ascii_start();
        let length = answer.iter().position(|byte| byte.is_ascii_digit() || *byte == b'\n')?;
        if length == 0 {
            return None;
        }
        let label = Self(answer[..length].to_vec());
        let lines = answer.split_inclusive(|&byte| byte == b'\n');
        let labelled_count = lines.filter(|line| label.after_number(line).is_some()).count();
        if labelled_count != test_count || label.renumber(answer, 1..) != answer {
            return None;
        }
        Some(label)
    }

    /// The text with these numbers after its labels.
    pub fn renumber(&self, text: &[u8], mut numbers: impl Iterator<Item = usize>) -> Vec<u8> {
        let mut renumbered = Vec::with_capacity(text.len());
        for line in text.split_inclusive(|&byte| byte == b'\n') {
            match self.after_number(line) {
                Some(rest) => {
                    renumbered.extend(&self.0);
                    renumbered.extend(numbers.next().unwrap_or_default().to_string().bytes());
                    renumbered.extend(rest);
                }
                None => renumbered.extend(line),
            }
        }
        renumbered
    }

    /// What follows the label and its number, if the line starts with those.
    fn after_number<'a>(&self, line: &'a [u8]) -> Option<&'a [u8]> {
        let rest = line.strip_prefix(&self.0[..])?;
        let digits = rest.iter().take_while(|byte| byte.is_ascii_digit()).count();
        if digits == 0 { None } else { Some(&rest[digits..]) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_label_must_count_the_tests() {
        let label = Label::of(b"Case #1: 7\n8\nCase #2: 9\n", 2).unwrap();
        assert_eq!(label.renumber(b"Case #2: 9\n", 1..), b"Case #1: 9\n");
        assert!(Label::of(b"YES 1\nYES 3\n", 2).is_none());
        assert!(Label::of(b"1\n2\n", 2).is_none());
    }

    #[test]
    fn a_part_of_an_answer_is_whole_lines() {
        let answer = Words::of(b"YES\n1 2\n\nNO".to_vec());
        assert_eq!(answer.line_starts(), [0, 1, 3, 4]);
        assert_eq!(answer.text_of(1..3), b"1 2\n");
        let matches =
            |text: &[u8]| answer.matches_at(0, &Words::of(text.to_vec()), Comparison::default());
        assert!(matches(b"YES 1 2"));
        assert!(!matches(b"YES 1"));
        assert!(!matches(b"NO"));
    }
}
