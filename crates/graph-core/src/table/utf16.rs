//! UTF-16 input, as Windows PowerShell's `>` writes it, turned into UTF-8.

use std::io::{self, Cursor, Read};

pub(super) struct Utf16<R> {
    input: R,
    decode_unit: fn([u8; 2]) -> u16,
    decoded: Cursor<String>,
}

impl<R> Utf16<R> {
    pub(super) fn new(input: R, decode_unit: fn([u8; 2]) -> u16) -> Self {
        Self { input, decode_unit, decoded: Cursor::default() }
    }
}

impl<R: Read> Read for Utf16<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.decoded.read(buffer)?;
        if count > 0 {
            return Ok(count);
        }
        // A character split between blocks is garbled, but no such character belongs in a table.
        let mut bytes = Vec::new();
        self.input.by_ref().take(1 << 16).read_to_end(&mut bytes)?;
        let unit = |pair: &[u8]| match *pair {
            [first, second] => (self.decode_unit)([first, second]),
            _ => char::REPLACEMENT_CHARACTER as u16,
        };
        let units: Vec<u16> = bytes.chunks(2).map(unit).collect();
        self.decoded = Cursor::new(String::from_utf16_lossy(&units));
        self.decoded.read(buffer)
    }
}
