//! UTF-16 input, as Windows PowerShell's `>` writes it, turned into UTF-8.

use std::io::{self, Cursor, Read};

enum Encoding {
    Unknown,
    Bytes,
    Utf16(fn([u8; 2]) -> u16),
}

/// Passes its input on as it is, unless that opens with a UTF-16 byte-order mark.
pub(super) struct Decoder<R> {
    input: R,
    encoding: Encoding,
    /// Read but not yet decoded.
    raw: Vec<u8>,
    decoded: Cursor<Vec<u8>>,
}

impl<R> Decoder<R> {
    pub(super) fn new(input: R) -> Self {
        Self { input, encoding: Encoding::Unknown, raw: Vec::new(), decoded: Cursor::default() }
    }
}

impl<R: Read> Read for Decoder<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match (self.decoded.read(buffer)?, &self.encoding) {
            (0, Encoding::Bytes) => self.input.read(buffer),
            (0, Encoding::Unknown) => {
                // The first byte is enough to tell, since 0xFF and 0xFE never occur in UTF-8.
                let count = self.input.read(buffer)?;
                self.encoding = match buffer[..count] {
                    [0xFF, ..] => Encoding::Utf16(u16::from_le_bytes),
                    [0xFE, ..] => Encoding::Utf16(u16::from_be_bytes),
                    _ => {
                        self.encoding = Encoding::Bytes;
                        return Ok(count);
                    }
                };
                self.raw = buffer[..count].to_vec();
                self.read(buffer)
            }
            (0, &Encoding::Utf16(decode_unit)) => {
                // A character split between blocks is garbled, but none such belongs in a table.
                let missing = (1 << 16) - self.raw.len() as u64;
                self.input.by_ref().take(missing).read_to_end(&mut self.raw)?;
                let unit = |pair: &[u8]| match *pair {
                    [first, second] => decode_unit([first, second]),
                    _ => char::REPLACEMENT_CHARACTER as u16,
                };
                let units: Vec<u16> = std::mem::take(&mut self.raw).chunks(2).map(unit).collect();
                self.decoded = Cursor::new(String::from_utf16_lossy(&units).into_bytes());
                self.decoded.read(buffer)
            }
            (count, _) => Ok(count),
        }
    }
}
