//! Splits a text into the tokens that a mode of comparison looks at.

use std::ops::Range;

use crate::problem::Compare;

/// C counts this byte as whitespace, and Rust does not.
pub(super) const VERTICAL_TAB: u8 = 0x0B;

/// The words of a text. Each whitespace byte that matters in `mode` is a token too.
#[derive(Debug)]
pub(super) struct Tokens<'a> {
    text: &'a [u8],
    mode: Compare,
    offset: usize,
}

impl<'a> Tokens<'a> {
    pub(super) fn of(text: &'a [u8], mode: Compare) -> Self {
        let text = match mode {
            Compare::Bytes => text,
            Compare::Exact => without_last_line_end(text),
            Compare::Fcmp => without_trailing_line_ends(text),
            Compare::Tokens | Compare::Lines | Compare::Kattis | Compare::None => {
                text.trim_ascii_end()
            }
        };
        Self { text, mode, offset: 0 }
    }

    /// The bytes of the next token. The range is empty at the end of the text.
    #[inline]
    pub(super) fn advance(&mut self) -> Range<usize> {
        while let [byte, after @ ..] = &self.text[self.offset..]
            && self.is_space(*byte)
        {
            self.offset += 1;
            let is_token = match self.mode {
                Compare::Bytes => true,
                // CRLF counts as LF.
                Compare::Exact | Compare::Fcmp => !matches!((byte, after), (b'\r', [b'\n', ..])),
                Compare::Lines => *byte == b'\n',
                Compare::Tokens | Compare::Kattis | Compare::None => false,
            };
            if is_token {
                return self.offset - 1..self.offset;
            }
        }

        let start = self.offset;
        let rest = &self.text[start..];
        let length = rest.iter().position(|&byte| self.is_space(byte)).unwrap_or(rest.len());
        self.offset += length;
        start..self.offset
    }

    #[inline]
    fn is_space(&self, byte: u8) -> bool {
        byte.is_ascii_whitespace()
            || (byte == VERTICAL_TAB && matches!(self.mode, Compare::Kattis | Compare::Bytes))
    }
}

fn without_last_line_end(text: &[u8]) -> &[u8] {
    match text {
        [rest @ .., b'\r', b'\n'] | [rest @ .., b'\n'] => rest,
        _ => text,
    }
}

fn without_trailing_line_ends(mut text: &[u8]) -> &[u8] {
    while let [rest @ .., b'\r' | b'\n'] = text {
        text = rest;
    }
    text
}
