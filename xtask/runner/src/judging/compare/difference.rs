//! Where an output first differs from the answer, and the message that says so.

use std::ops::Range;

use xtask_support::text;

use super::tokens::VERTICAL_TAB;

/// Only this much of a token is decoded, which is more than a message shows.
const MAX_QUOTED_BYTES: usize = 1024;

/// The bytes of the first token that differs, in each text. An empty range is the text's end.
#[derive(Clone, Debug)]
pub struct Difference {
    pub expected: Range<usize>,
    pub found: Range<usize>,
}

impl Difference {
    /// For example: `line 2, token 1: expected "3", found "4"`.
    pub(super) fn describe(&self, expected: &[u8], found: &[u8]) -> String {
        // If the output has ended, the position is that of the missing token in the answer.
        let before = if self.found.is_empty() {
            &expected[..self.expected.start]
        } else {
            &found[..self.found.start]
        };
        let mut lines_before = before.rsplit(|&byte| byte == b'\n');
        let start_of_line = lines_before.next().unwrap_or_default();
        let line = lines_before.count() + 1;
        let words_before = start_of_line.split(u8::is_ascii_whitespace);
        let token = words_before.filter(|word| !word.is_empty()).count() + 1;

        let expected = quote(&expected[self.expected.clone()]);
        let found = quote(&found[self.found.clone()]);
        format!("line {line}, token {token}: expected {expected}, found {found}")
    }
}

fn quote(token: &[u8]) -> String {
    match token {
        b"" => "the end of the output".to_owned(),
        b"\n" => "the end of the line".to_owned(),
        [blank] if blank.is_ascii_whitespace() || *blank == VERTICAL_TAB => {
            format!("{:?}", char::from(*blank).to_string())
        }
        _ => {
            let start = &token[..token.len().min(MAX_QUOTED_BYTES)];
            format!("{:?}", text::excerpt(start, 1))
        }
    }
}
