//! Records what a solver and its interactor say to each other. The solver's lines start with `>`,
//! and the interactor's with `<`:
//!
//! ```text
//! < 100
//! > ? 50
//! < lower
//! ```
//!
//! Of a very long dialogue, only the head and the tail are kept.

use std::fs::File;
use std::io::{self, Write};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// Once the two sides have written this many bytes, only the tail of the rest is kept.
const MAX_HEAD_BYTES: u64 = 16 << 20;

/// The tail has between one and two times this many bytes.
const TAIL_BYTES: usize = 64 << 10;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Speaker {
    Solver,
    Interactor,
}

impl Speaker {
    fn line_prefix(self) -> &'static [u8] {
        match self {
            Self::Solver => b"> ",
            Self::Interactor => b"< ",
        }
    }
}

/// How many bytes each side has written.
#[derive(Clone, Copy, Debug, Default)]
pub struct BytesWritten {
    pub solver: u64,
    pub interactor: u64,
}

/// A handle to a transcript, which the threads of both directions share.
#[derive(Clone, Debug)]
pub struct Transcript {
    writer: Arc<Mutex<Writer>>,
}

impl Transcript {
    pub fn new(file: File) -> Self {
        Self { writer: Arc::new(Mutex::new(Writer::new(file))) }
    }

    pub fn bytes_written(&self) -> BytesWritten {
        self.lock().bytes_written
    }

    /// Adds what one side has written. An error is kept until [`Transcript::finish`], so that it
    /// does not disturb the conversation.
    pub fn record(&self, speaker: Speaker, bytes: &[u8]) {
        let mut writer = self.lock();
        writer.append(speaker, bytes);
        if let Err(error) = writer.shorten_tail() {
            writer.error = Some(error);
        }
    }

    /// Writes the tail to the file. Also fails if an earlier write has failed.
    pub fn finish(&self) -> io::Result<()> {
        self.lock().finish()
    }

    fn lock(&self) -> MutexGuard<'_, Writer> {
        self.writer.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[derive(Debug)]
struct Writer {
    file: File,
    /// The end of the transcript, which is not in the file yet.
    tail: Vec<u8>,
    /// Whether some bytes between the file's and the tail's were dropped.
    has_gap: bool,
    bytes_written: BytesWritten,
    /// The side that has begun the last line, if that line has no line end yet.
    open_line: Option<Speaker>,
    error: Option<io::Error>,
}

impl Writer {
    fn new(file: File) -> Self {
        Self {
            file,
            tail: Vec::new(),
            has_gap: false,
            bytes_written: BytesWritten::default(),
            open_line: None,
            error: None,
        }
    }

    fn append(&mut self, speaker: Speaker, bytes: &[u8]) {
        match speaker {
            Speaker::Solver => self.bytes_written.solver += bytes.len() as u64,
            Speaker::Interactor => self.bytes_written.interactor += bytes.len() as u64,
        }

        let interrupts_other_side = self.open_line.is_some_and(|owner| owner != speaker);
        if interrupts_other_side {
            self.tail.push(b'\n');
            self.open_line = None;
        }

        for piece in bytes.split_inclusive(|&byte| byte == b'\n') {
            if self.open_line.is_none() {
                self.tail.extend_from_slice(speaker.line_prefix());
            }
            self.tail.extend_from_slice(piece);
            self.open_line = if piece.ends_with(b"\n") { None } else { Some(speaker) };
        }
    }

    /// If the tail has grown too long, moves its older part to the file. Once the head is full,
    /// that part is dropped instead.
    fn shorten_tail(&mut self) -> io::Result<()> {
        if self.tail.len() <= 2 * TAIL_BYTES {
            return Ok(());
        }

        if self.bytes_written.solver + self.bytes_written.interactor > MAX_HEAD_BYTES {
            self.has_gap = true;
        }
        let older_length = self.tail.len() - TAIL_BYTES;
        if !self.has_gap {
            self.file.write_all(&self.tail[..older_length])?;
        }
        self.tail.drain(..older_length);
        Ok(())
    }

    fn finish(&mut self) -> io::Result<()> {
        if self.has_gap {
            // The tail may begin within a line. A note takes the place of that line's remainder.
            let first_line_end = self.tail.iter().position(|&byte| byte == b'\n').unwrap_or(0);
            self.tail.splice(..first_line_end, "\n… lines left out".bytes());
        }

        if let Some(error) = self.error.take() {
            return Err(error);
        }
        self.file.write_all(&self.tail)
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::Speaker::{Interactor, Solver};
    use super::*;

    fn transcript_of(writes: &[(Speaker, &str)]) -> String {
        let file = tempfile::NamedTempFile::new().unwrap();
        let transcript = Transcript::new(file.reopen().unwrap());
        for &(speaker, text) in writes {
            transcript.record(speaker, text.as_bytes());
        }
        transcript.finish().unwrap();
        fs::read_to_string(file.path()).unwrap()
    }

    #[test]
    fn each_line_is_marked_once_however_it_was_written() {
        let writes = [(Interactor, "1\n2\n"), (Solver, "? "), (Solver, "5\n")];
        assert_eq!(transcript_of(&writes), "< 1\n< 2\n> ? 5\n");
    }

    #[test]
    fn an_interrupted_line_is_ended() {
        let writes = [(Solver, "? "), (Interactor, "no\n"), (Solver, "5\n")];
        assert_eq!(transcript_of(&writes), "> ? \n< no\n> 5\n");
    }

    #[test]
    fn the_middle_of_a_long_dialogue_is_left_out() {
        let mebibyte_line = "x".repeat(1 << 20) + "\n";
        let mut writes = vec![(Interactor, "first\n")];
        writes.extend([(Solver, mebibyte_line.as_str()); 20]);
        writes.push((Interactor, "last\n"));

        let text = transcript_of(&writes);
        assert!(text.starts_with("< first\n> xxx"));
        assert!(text.ends_with("xxx\n… lines left out\n< last\n"));
        assert!(text.len() < 17 << 20);
    }
}
