//! Buffered text that knows its line and column, whatever its encoding and line ends, and the
//! characters that may stand between the cells of any table.

use std::borrow::Cow;
use std::io::{self, Read};

use super::error::ReadError;
use super::input::{Bytes, Input};

/// The most bytes that one read takes. The buffer has as much room again in front, for the bytes
/// that are left over from the previous block.
const BLOCK: usize = 1 << 16;
const CACHE_LINE: usize = 64;

pub(super) struct Source<'a> {
    /// `None` once it has ended or failed.
    input: Option<Box<dyn Read + 'a>>,
    /// A failure looks like the end of the input until `check` reports it.
    failure: Option<io::Error>,
    /// The whole input, if that is in memory. `start..end` of it is unread.
    buffer: Cow<'a, [u8]>,
    /// Where a block is read to.
    base: usize,
    start: usize,
    end: usize,
    pub(super) line: usize,
    pub(super) column: usize,
}

impl<'a> Source<'a> {
    pub(super) fn new(Input(bytes): Input<'a>) -> Self {
        let (input, buffer, base, end) = match bytes {
            Bytes::InMemory(bytes) => (None, Cow::Borrowed(bytes), 0, bytes.len()),
            Bytes::Stream(input) => {
                #[cfg(feature = "utf16")]
                let input: Box<dyn Read> = Box::new(super::utf16::Decoder::new(input));
                let buffer = vec![0; 2 * BLOCK + CACHE_LINE];
                // Some processors copy from the kernel far slower unless it is to a cache line's start.
                let base = BLOCK + CACHE_LINE - buffer.as_ptr() as usize % CACHE_LINE;
                (Some(input), Cow::Owned(buffer), base, base)
            }
        };
        Self { input, failure: None, buffer, base, start: base, end, line: 1, column: 1 }
    }

    /// Reads until `wanted` bytes, at most `BLOCK`, are buffered. Says whether they are.
    fn fill(&mut self, wanted: usize) -> bool {
        while self.end - self.start < wanted {
            let Some(input) = &mut self.input else { return false };
            if self.end == self.base + BLOCK {
                let start = self.base - (self.end - self.start);
                self.buffer.to_mut().copy_within(self.start..self.end, start);
                self.start = start;
                self.end = self.base;
            }
            match input.read(&mut self.buffer.to_mut()[self.end..self.base + BLOCK]) {
                Ok(0) => self.input = None,
                Ok(count) => self.end += count,
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => {
                    self.input = None;
                    self.failure = Some(error);
                }
            }
        }
        true
    }

    /// The next `len` bytes, if a line ends right after them.
    #[cfg(feature = "vector")]
    pub(super) fn line_of(&mut self, len: usize) -> Option<&[u8]> {
        if !self.fill(len + 1) {
            return None;
        }
        let end = self.start + len;
        match self.buffer[end] {
            b'\r' | b'\n' => Some(&self.buffer[self.start..end]),
            _ => None,
        }
    }

    /// The next `len` bytes, or as many as there are, as characters.
    pub(super) fn ahead(&mut self, len: usize) -> impl Iterator<Item = char> + '_ {
        self.fill(len);
        self.buffer[self.start..self.end].iter().take(len).map(|&byte| byte.into())
    }

    /// Moves past `len` ASCII characters on this line.
    pub(super) fn skip(&mut self, len: usize) {
        self.start += len;
        self.column += len;
    }

    /// The next character and its length in bytes. Any line end is `\n`.
    fn decode(&mut self) -> Option<(char, usize)> {
        // A character takes up to four bytes.
        if self.end - self.start < 4 {
            self.fill(4);
        }
        Some(match &self.buffer[self.start..self.end.min(self.start + 4)] {
            [] => return None,
            [b'\r', b'\n', ..] => ('\n', 2),
            [b'\r', ..] => ('\n', 1),
            // 0xA0 is the no-break space of the Windows code pages.
            [byte @ (0..=0x7F | 0xA0), ..] => (char::from(*byte), 1),
            bytes => match String::from_utf8_lossy(bytes).chars().next()? {
                found @ char::REPLACEMENT_CHARACTER => (found, 1),
                found => (found, found.len_utf8()),
            },
        })
    }

    pub(super) fn peek(&mut self) -> Option<char> {
        self.decode().map(|(found, _)| found)
    }

    /// Takes the next character if it is `wanted`.
    pub(super) fn next_if(&mut self, wanted: impl FnOnce(char) -> bool) -> Option<char> {
        let (found, len) = self.decode()?;
        if !wanted(found) {
            return None;
        }
        self.start += len;
        match found {
            '\n' => {
                self.line += 1;
                self.column = 1;
            }
            // A byte-order mark has no width.
            '\u{FEFF}' => {}
            _ => self.column += 1,
        }
        Some(found)
    }

    /// Takes characters while they are `wanted`, and says whether there were any.
    pub(super) fn skip_while(&mut self, wanted: impl Fn(char) -> bool) -> bool {
        let mut any = false;
        while self.next_if(&wanted).is_some() {
            any = true;
        }
        any
    }

    /// Reports the failure that cut the input short, if one did.
    pub(super) fn check(&mut self) -> Result<(), ReadError> {
        match self.failure.take() {
            Some(error) => Err(ReadError::Io(error)),
            None => Ok(()),
        }
    }

    /// The error for the next character, or the failure that cut the input short if there was one.
    pub(super) fn unexpected(&mut self, expected: String) -> ReadError {
        let found = match self.peek() {
            None => "the end of the input".into(),
            Some('\n') => "the end of the line".into(),
            Some(found) => format!("{found:?}"),
        };
        match self.failure.take() {
            Some(error) => ReadError::Io(error),
            None => ReadError::Malformed { line: self.line, column: self.column, expected, found },
        }
    }
}

pub(super) fn is_blank(found: char) -> bool {
    matches!(found, ' ' | '\t' | '\u{A0}' | '\u{202F}' | '\u{FEFF}')
}

pub(super) fn is_delimiter(found: char) -> bool {
    matches!(found, ',' | ';')
}

/// Ctrl-Z, which marks the end of a DOS file, ends a line too.
pub(super) fn is_line_end(found: char) -> bool {
    matches!(found, '\n' | '\r' | '\u{1A}')
}

pub(super) fn is_gap(found: char) -> bool {
    is_blank(found) || is_delimiter(found) || is_line_end(found)
}
