//! Decodes a list's bytes: UTF-8, UTF-16 with a byte-order mark, or a legacy code page.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::UTF_8;
use unicode_normalization::UnicodeNormalization;

/// How much text the code page is guessed from. The detector is slow, and has soon seen enough.
const DETECTED_BYTES: usize = 256 << 10;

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
        // A large list is not held in two decodings at once.
        drop(text);
        text = decode_by_lines(bytes).into();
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

/// Reads the lines that are not UTF-8 in the code page that chardetng finds for them.
///
/// One call for the whole file would not do. A list may be joined from seasons that were saved
/// differently, and a team would then count as two.
fn decode_by_lines(bytes: &[u8]) -> String {
    let lines = bytes.split_inclusive(|byte| matches!(byte, b'\r' | b'\n'));
    let lines = lines.map(|line| line.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(line));

    let legacy_lines = lines.clone().filter(|line| str::from_utf8(line).is_err());
    let sample: Vec<u8> = legacy_lines.flatten().copied().take(DETECTED_BYTES).collect();
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&sample, false);
    // Team names are too little to tell Latin code pages apart. A Western domain has the detector
    // prefer Windows-1252, so that Liège does not become Ličge.
    let code_page = detector.guess(Some(b"uk"), Utf8Detection::Deny);

    let mut text = String::with_capacity(bytes.len());
    for line in lines {
        match str::from_utf8(line) {
            Ok(line) => text += line,
            Err(_) => text += &code_page.decode_without_bom_handling(line).0,
        }
    }
    text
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
    fn a_legacy_code_page_is_read() {
        assert_eq!(read(b"Z\xFCrich,Bern").unwrap(), "Zürich,Bern");
        assert_eq!(
            read(b"\xD1\xEF\xE0\xF0\xF2\xE0\xEA,\xC7\xE5\xED\xE8\xF2\n").unwrap(),
            "Спартак,Зенит\n"
        );
    }
}
