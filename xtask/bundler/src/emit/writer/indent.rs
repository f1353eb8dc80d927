//! Indents a text by its brackets, since the lines of a bundle come from files and macros that each
//! had a margin of their own.

use crate::syntax::{Mark, Token};

/// The width of one step of indentation, and of a tab, in columns.
const STEP: usize = 4;

/// How much further a line may be indented than the first line in its brackets.
const MAX_EXTRA_WIDTH: usize = 2 * STEP;

#[derive(Clone, Copy, Debug)]
pub enum Bracket {
    Plain,
    /// The brace that the bundler puts before the file of a `mod name;`.
    StartOfFile,
}

#[derive(Debug)]
pub struct Indenter {
    /// The text for one step.
    unit: &'static str,
    /// The brackets that are open, outermost first.
    levels: Vec<Level>,
}

#[derive(Debug)]
struct Level {
    /// The indentation of the line that has the opening bracket.
    outer_width: usize,
    /// The indentation that the left margin of the current file gets.
    margin: usize,
    first_line: Option<FirstLine>,
}

/// The first line in a pair of brackets that is from one expansion. Later lines from there keep
/// their distance from it, as those of a chain of calls do.
#[derive(Clone, Copy, Debug)]
struct FirstLine {
    mark: Mark,
    /// The indentation that it had in its source.
    source_width: usize,
}

impl Indenter {
    pub fn new(unit: &'static str) -> Self {
        Self { unit, levels: Vec::new() }
    }

    /// The text that indents a line by `width` columns.
    pub fn text(&self, width: usize) -> String {
        self.unit.repeat(width / STEP) + &" ".repeat(width % STEP)
    }

    /// Notes a bracket that opens on `line`.
    pub fn open(&mut self, bracket: Bracket, line: &str) {
        let outer_width = indentation_of(line);
        let margin = match bracket {
            Bracket::Plain => self.margin(),
            Bracket::StartOfFile => outer_width + STEP,
        };
        self.levels.push(Level { outer_width, margin, first_line: None });
    }

    pub fn close(&mut self) {
        self.levels.pop();
    }

    /// The indentation that the left margin of the current file gets.
    pub fn margin(&self) -> usize {
        self.levels.last().map_or(0, |level| level.margin)
    }

    /// The indentation of a line that the bundler writes.
    pub fn inner_width(&self) -> usize {
        self.levels.last().map_or(0, |level| level.outer_width + STEP)
    }

    /// The indentation of a line that starts with `token`.
    pub fn width_before(&mut self, token: &Token) -> usize {
        let inner_width = self.inner_width();
        let Some(level) = self.levels.last_mut() else { return 0 };
        if token.closes() && token.fragment.is_none() {
            return level.outer_width;
        }
        let Some((_, source_line)) = token.gap.rsplit_once('\n') else { return inner_width };

        let source_width = indentation_of(source_line);
        match level.first_line {
            Some(first) if first.mark == token.mark => {
                let extra_width = source_width.saturating_sub(first.source_width);
                inner_width + extra_width.min(MAX_EXTRA_WIDTH)
            }
            _ => {
                level.first_line = Some(FirstLine { mark: token.mark, source_width });
                inner_width
            }
        }
    }
}

/// The width of the spaces and tabs that a line starts with.
fn indentation_of(line: &str) -> usize {
    let mut width = 0;
    for byte in line.bytes() {
        match byte {
            b' ' => width += 1,
            b'\t' => width += STEP,
            _ => break,
        }
    }
    width
}

#[cfg(test)]
mod tests {
    use super::{Bracket, Indenter};

    #[test]
    fn only_a_file_moves_the_margin() {
        let mut indenter = Indenter::new("\t");
        indenter.open(Bracket::StartOfFile, "mod a {");
        indenter.open(Bracket::Plain, "\t  fn f() {");
        assert_eq!(indenter.margin(), 4);
        assert_eq!(indenter.text(indenter.inner_width()), "\t\t  ");

        indenter.close();
        indenter.close();
        assert_eq!(indenter.margin(), 0);
    }
}
