//! UTF-16 input, as Windows PowerShell's `>` writes it, turned into UTF-8.
//!
//! This does not use encoding_rs, since a submission may hold it and can have no dependencies.

use std::io::{self, Cursor, Read};

/// How many bytes of UTF-16 are decoded at a time.
const BLOCK: u64 = 1 << 16;

enum Encoding {
    /// Nothing has been read yet.
    Unknown,
    /// The input is passed on as it is.
    Bytes,
    /// The function makes a code unit of two bytes, in the input's byte order.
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

impl<R: Read> Decoder<R> {
    pub(super) fn new(input: R) -> Self {
        Self { input, encoding: Encoding::Unknown, raw: Vec::new(), decoded: Cursor::default() }
    }

    /// Makes the first read, which settles the encoding.
    fn read_start(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.input.read(buffer)?;
        // The first byte is enough to tell, since 0xFF and 0xFE never occur in UTF-8.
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

    /// Refills `decoded`. A character that is split between two blocks is garbled, but no such
    /// character belongs in a table.
    fn decode_block(&mut self, decode_unit: fn([u8; 2]) -> u16) -> io::Result<()> {
        let missing = BLOCK - self.raw.len() as u64;
        self.input.by_ref().take(missing).read_to_end(&mut self.raw)?;

        let raw = std::mem::take(&mut self.raw);
        let units = raw.chunks(2).map(|pair| match *pair {
            [first, second] => decode_unit([first, second]),
            _ => char::REPLACEMENT_CHARACTER as u16,
        });
        let units: Vec<u16> = units.collect();
        self.decoded = Cursor::new(String::from_utf16_lossy(&units).into_bytes());
        Ok(())
    }
}

impl<R: Read> Read for Decoder<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.decoded.read(buffer)?;
        if count > 0 {
            return Ok(count);
        }
        match self.encoding {
            Encoding::Unknown => self.read_start(buffer),
            Encoding::Bytes => self.input.read(buffer),
            Encoding::Utf16(decode_unit) => {
                self.decode_block(decode_unit)?;
                self.decoded.read(buffer)
            }
        }
    }
}
