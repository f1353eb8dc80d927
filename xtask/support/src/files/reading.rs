//! Reads files, and turns text in the encodings that Windows saves into UTF-8.

use std::fs::{self, File};
use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use encoding_rs::{Encoding, UTF_8};

use crate::text;

/// The bytes of a file. An error names the file.
pub fn read(path: &Path) -> Result<Vec<u8>> {
    fs::read(path).with_context(|| cannot_read(path))
}

/// The content of a text file, as [`decode`] gives it.
pub fn read_text(path: &Path) -> Result<Vec<u8>> {
    let bytes = read(path)?;
    Ok(decode(bytes))
}

/// Like [`read_text`], but with a size limit, for a file that is to be parsed.
pub fn read_text_up_to(path: &Path, max_bytes: u64) -> Result<Vec<u8>> {
    let file = File::open(path).with_context(|| cannot_read(path))?;
    let bytes = read_up_to(file, max_bytes).with_context(|| cannot_read(path))?;
    Ok(decode(bytes))
}

fn cannot_read(path: &Path) -> String {
    format!("cannot read {}", text::display_path(path))
}

/// Reads to the end, but fails as soon as there are more than `max_bytes`. The error gives the
/// limit in MiB, so it must be a whole number of them.
pub fn read_up_to(source: impl Read, max_bytes: u64) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    source.take(max_bytes + 1).read_to_end(&mut bytes)?;
    ensure!(bytes.len() as u64 <= max_bytes, "it is over {} MiB", max_bytes >> 20);
    Ok(bytes)
}

/// Whether the first bytes of a file are the byte-order mark of UTF-8 or of UTF-16.
pub fn has_byte_order_mark(start: &[u8]) -> bool {
    Encoding::for_bom(start).is_some()
}

/// Removes a byte-order mark, and converts the text to UTF-8 if the mark is that of UTF-16. All
/// other bytes stay as they are, even if they are not valid UTF-8.
pub fn decode(bytes: Vec<u8>) -> Vec<u8> {
    let Some((encoding, mark_length)) = Encoding::for_bom(&bytes) else {
        return bytes;
    };
    let content = &bytes[mark_length..];
    if encoding == UTF_8 {
        return content.to_vec();
    }

    // An odd last byte, such as a line end that was appended in ASCII, is dropped. The decoder
    // would turn it into a replacement character.
    let even_length = content.len() - content.len() % 2;
    let (text, _had_errors) = encoding.decode_without_bom_handling(&content[..even_length]);
    text.into_owned().into_bytes()
}

/// Turns each CRLF into LF, without copying the text.
pub fn with_lf(mut text: Vec<u8>) -> Vec<u8> {
    // Of a pair of bytes, `dedup_by` can only remove the second. So the first becomes the LF.
    text.dedup_by(|second, first| {
        let is_crlf = *first == b'\r' && *second == b'\n';
        if is_crlf {
            *first = b'\n';
        }
        is_crlf
    });
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    fn decoded(bytes: &[u8]) -> Vec<u8> {
        decode(bytes.to_vec())
    }

    #[test]
    fn utf16_becomes_utf8_in_either_byte_order() {
        assert_eq!(decoded(b"\xFF\xFEa\0\xE9\0\x3E\xD8\x80\xDD"), "aé🦀".as_bytes());
        assert_eq!(decoded(b"\xFE\xFF\0a\0\xE9\xD8\x3E\xDD\x80"), "aé🦀".as_bytes());
    }

    #[test]
    fn broken_utf16_is_decoded_as_far_as_it_goes() {
        assert_eq!(decoded(b"\xFF\xFE\x3E\xD8a\0\x3E\xD8"), "\u{FFFD}a\u{FFFD}".as_bytes());
        assert_eq!(decoded(b"\xFF\xFEa\0\n"), b"a");
    }

    #[test]
    fn other_bytes_stay_as_they_are() {
        assert_eq!(decoded(b"a\0\xFF\xFE"), b"a\0\xFF\xFE");
        assert_eq!(decoded(b"\xEF\xBB\xBFa\xFF"), b"a\xFF");
    }

    #[test]
    fn only_a_cr_before_an_lf_is_removed() {
        assert_eq!(with_lf(b"a\r\n\nb\rc\r\r\n".to_vec()), b"a\n\nb\rc\r\n");
    }

    #[test]
    fn a_source_may_reach_its_limit_but_not_pass_it() {
        let limit = 1 << 20;
        let endless = || std::io::repeat(b'x');
        assert_eq!(read_up_to(endless().take(limit), limit).unwrap().len(), 1 << 20);
        assert_eq!(read_up_to(endless(), limit).unwrap_err().to_string(), "it is over 1 MiB");
    }
}
