//! Decodes a list's bytes: UTF-8, UTF-16 with a byte-order mark, or Windows-1252.

use encoding_rs::{UTF_8, WINDOWS_1252};
use unicode_normalization::UnicodeNormalization;

/// No Western word has this many accented letters in a row. A word in another script has, if its
/// code page is read as Windows-1252: the Cyrillic `Спартак` comes out as `Ñïàðòàê`.
const GARBLED_RUN: usize = 4;

/// The text with LF line ends.
pub fn read(bytes: &[u8]) -> Result<String, String> {
    // A byte-order mark overrides the encoding that is asked for.
    let (mut text, encoding, is_malformed) = UTF_8.decode(bytes);
    if is_malformed && encoding != UTF_8 {
        return Err("the file starts as UTF-16, but is cut off or damaged".into());
    }
    if text.contains('\0') {
        return Err(
            "this is a workbook, or UTF-16 with no byte-order mark; save it as CSV in UTF-8".into(),
        );
    }
    if is_malformed {
        text = decode_with_windows_1252(bytes)?.into();
    }

    // A DOS file may end in Ctrl-Z, and joined files may each bring a byte-order mark.
    let text = text.trim_end_matches('\u{1A}').replace('\u{FEFF}', "");
    Ok(text.replace("\r\n", "\n").replace('\r', "\n"))
}

/// The text in Unicode's composed form (NFC). A `ü` may be one character, or a `u` and a combining
/// mark, and names must compare equal either way.
pub fn composed(text: &str) -> String {
    if text.is_ascii() { text.to_owned() } else { text.nfc().collect() }
}

/// Reads each line that is not UTF-8 as Windows-1252, which is what Excel saves in Western Europe
/// and America. It goes by lines, since a list may be joined from files that were saved differently.
fn decode_with_windows_1252(bytes: &[u8]) -> Result<String, String> {
    let mut text = String::with_capacity(bytes.len());
    for line in bytes.split_inclusive(|byte| matches!(byte, b'\r' | b'\n')) {
        let line = line.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(line);
        if let Ok(line) = str::from_utf8(line) {
            text += line;
            continue;
        }
        let (line, _) = WINDOWS_1252.decode_without_bom_handling(line);
        if is_garbled(&line) {
            return Err(
                "the file is neither UTF-8 nor Windows-1252; save it as CSV in UTF-8".into()
            );
        }
        text += &line;
    }
    Ok(text)
}

/// Whether a line that was read as Windows-1252 cannot have been written in it.
fn is_garbled(line: &str) -> bool {
    // The five bytes that the code page leaves undefined come out as control characters.
    let has_undefined_byte = line.chars().any(|letter| letter.is_control() && !letter.is_ascii());
    let mut accented_runs = line.split(|letter: char| letter.is_ascii() || !letter.is_alphabetic());
    has_undefined_byte || accented_runs.any(|run| run.chars().count() >= GARBLED_RUN)
}

#[cfg(test)]
mod tests {
    use super::read;

    #[test]
    fn marks_are_dropped_and_every_line_end_is_lf() {
        assert_eq!(read(b"\xEF\xBB\xBFa\r\nb\rc\n\x1A").unwrap(), "a\nb\nc\n");
        assert_eq!(read(b"\xFF\xFEa\0\r\0\n\0").unwrap(), "a\n");
    }

    #[test]
    fn windows_1252_is_read() {
        assert_eq!(read(b"Z\xFCrich,\xBD\x96\xBD").unwrap(), "Zürich,½–½");
    }

    #[test]
    fn another_script_is_refused() {
        let cyrillic_in_windows_1251 = b"\xD1\xEF\xE0\xF0\xF2\xE0\xEA";
        let japanese_in_shift_jis = b"\x93\x8C\x8B\x9E,\x8D\x4C\x93\x87";
        for bytes in [&cyrillic_in_windows_1251[..], japanese_in_shift_jis] {
            assert!(read(bytes).unwrap_err().contains("save it as CSV in UTF-8"));
        }
    }
}
