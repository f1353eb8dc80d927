//! Turns CRLF into LF while a file is copied, since a case may be too large to hold in memory.

use std::io::{self, Write};

#[derive(Debug)]
pub struct LfWriter<W> {
    inner: W,
    /// Whether the last byte was a CR. It is held back until the next byte shows whether to keep it.
    has_pending_cr: bool,
}

impl<W: Write> LfWriter<W> {
    pub fn new(inner: W) -> Self {
        Self { inner, has_pending_cr: false }
    }

    /// Writes a CR that the file has ended with.
    pub fn finish(mut self) -> io::Result<()> {
        if self.has_pending_cr {
            self.inner.write_all(b"\r")?;
        }
        Ok(())
    }
}

impl<W: Write> Write for LfWriter<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        for piece in bytes.split_inclusive(|&byte| byte == b'\r') {
            if self.has_pending_cr && !piece.starts_with(b"\n") {
                self.inner.write_all(b"\r")?;
            }
            self.has_pending_cr = piece.ends_with(b"\r");
            self.inner.write_all(piece.strip_suffix(b"\r").unwrap_or(piece))?;
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.inner.flush()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_cr_before_an_lf_is_dropped_however_the_bytes_are_split() {
        let input = b"a\r\nb\r\r\nc\rd\r";
        for chunk_size in 1..=input.len() {
            let mut output = Vec::new();
            let mut writer = LfWriter::new(&mut output);
            for chunk in input.chunks(chunk_size) {
                writer.write_all(chunk).unwrap();
            }
            writer.finish().unwrap();
            assert_eq!(output, b"a\nb\r\nc\rd\r");
        }
    }
}
