//! Text in the encodings that spreadsheets save.

/// What Windows-1252 has from 0x80 to 0x9F. Every other byte is its own code point.
const WINDOWS_1252: &str = "€\u{81}‚ƒ„…†‡ˆ‰Š‹Œ\u{8D}Ž\u{8F}\u{90}‘’“”•–—˜™š›œ\u{9D}žŸ";

/// The text with LF line ends and no byte-order mark.
pub fn decode(bytes: &[u8]) -> Result<String, String> {
    let text = match bytes {
        [b'P', b'K', 3, 4, ..] | [0xD0, 0xCF, 0x11, 0xE0, ..] => {
            return Err("this is a spreadsheet's own file; save it as CSV".to_owned());
        }
        // Without its mark, UTF-16 shows by the zero in its first character.
        [0xFF, 0xFE, ..] | [_, 0, ..] => utf16(bytes, u16::from_le_bytes)?,
        [0xFE, 0xFF, ..] | [0, ..] => utf16(bytes, u16::from_be_bytes)?,
        // Line by line, since a list may be joined from files that were saved differently.
        _ => bytes.split_inclusive(|it| b"\r\n".contains(it)).map(narrow_line).collect(),
    };
    Ok(text
        .trim_end_matches('\u{1A}')
        .replace('\u{FEFF}', "")
        .replace("\r\n", "\n")
        .replace('\r', "\n"))
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<String, String> {
    let units: Vec<u16> = bytes.chunks_exact(2).map(|pair| unit([pair[0], pair[1]])).collect();
    let text = String::from_utf16(&units).ok().filter(|_| bytes.len().is_multiple_of(2));
    text.ok_or("the file starts as UTF-16, but is cut off or damaged".to_owned())
}

fn narrow_line(bytes: &[u8]) -> String {
    let bytes = bytes.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(bytes);
    str::from_utf8(bytes).map_or_else(|_| bytes.iter().map(windows_1252).collect(), str::to_owned)
}

fn windows_1252(&byte: &u8) -> char {
    let special = byte.checked_sub(0x80).and_then(|it| WINDOWS_1252.chars().nth(it.into()));
    special.unwrap_or(byte.into())
}
