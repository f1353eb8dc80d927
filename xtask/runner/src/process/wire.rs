//! The pipes between a solver and its interactor, and the record of what passes through them.

use std::fs::File;
use std::io::{self, PipeReader, PipeWriter, Read, Write};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use xtask_support::platform;

/// Past this many bytes, a record keeps only the end of the dialogue.
const LONGEST_START: u64 = 16 << 20;
/// About how many bytes that end has.
const LONGEST_END: usize = 64 << 10;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Speaker {
    Solver,
    Interactor,
}

/// The transcript of a dialogue: the solver's lines start with `>`, and the interactor's with `<`.
#[derive(Clone, Debug)]
pub struct Record(Arc<Mutex<RecordFile>>);

#[derive(Debug)]
struct RecordFile {
    file: File,
    /// The lines that are not in the file yet.
    end: Vec<u8>,
    /// Some lines between the file's and those in `end` were dropped.
    has_gap: bool,
    bytes: [u64; 2],
    speaker: Option<Speaker>,
    is_within_line: bool,
    error: Option<io::Error>,
}

impl Record {
    pub fn new(file: File) -> Self {
        let (end, has_gap, bytes, speaker, is_within_line, error) = Default::default();
        let locked = RecordFile { file, end, has_gap, bytes, speaker, is_within_line, error };
        Self(Arc::new(Mutex::new(locked)))
    }

    fn locked(&self) -> MutexGuard<'_, RecordFile> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// How much each side has written, indexed by `Speaker`.
    pub fn bytes(&self) -> [u64; 2] {
        self.locked().bytes
    }

    fn add(&self, speaker: Speaker, bytes: &[u8]) {
        let mut locked = self.locked();
        if let Err(error) = locked.add(speaker, bytes) {
            locked.error = Some(error);
        }
    }

    pub fn close(&self) -> io::Result<()> {
        let RecordFile { file, end, has_gap, error, .. } = &mut *self.locked();
        if *has_gap {
            let whole_lines = end.iter().position(|&it| it == b'\n').unwrap_or(0);
            end.splice(..whole_lines, "\n… lines left out".bytes());
        }
        error.take().map_or_else(|| file.write_all(end), Err)
    }
}

impl RecordFile {
    fn add(&mut self, speaker: Speaker, bytes: &[u8]) -> io::Result<()> {
        self.bytes[speaker as usize] += bytes.len() as u64;
        if self.speaker.replace(speaker) != Some(speaker)
            && std::mem::take(&mut self.is_within_line)
        {
            self.end.push(b'\n');
        }
        for piece in bytes.split_inclusive(|&byte| byte == b'\n') {
            if !self.is_within_line {
                self.end.extend(if speaker == Speaker::Solver { b"> " } else { b"< " });
            }
            self.end.extend(piece);
            self.is_within_line = !piece.ends_with(b"\n");
        }
        if self.end.len() > 2 * LONGEST_END {
            let older = self.end.len() - LONGEST_END;
            self.has_gap |= self.bytes.iter().sum::<u64>() > LONGEST_START;
            if !self.has_gap {
                self.file.write_all(&self.end[..older])?;
            }
            self.end.drain(..older);
        }
        Ok(())
    }
}

/// One direction of a conversation. The supervisor keeps a copy of both ends of the listener's pipe.
#[derive(Debug)]
pub struct Wire {
    /// While this is open the listener sees no end of input. So it cannot end because of the
    /// speaker's end before the supervisor has seen which of them went first.
    writer: Option<PipeWriter>,
    /// While this is open, writing to a listener that has ended raises no SIGPIPE.
    reader: Option<PipeReader>,
    relay: JoinHandle<()>,
}

impl Wire {
    /// Makes a wire, and returns it with the speaker's stdout and the listener's stdin.
    pub fn lay(speaker: Speaker, record: &Record) -> io::Result<(Self, PipeWriter, PipeReader)> {
        let ((mut from, speakers_end), (listeners_end, mut to)) =
            (platform::pipe()?, platform::pipe()?);
        let (writer, reader) = (Some(to.try_clone()?), Some(listeners_end.try_clone()?));
        let record = record.clone();
        let relay = thread::Builder::new().spawn(move || {
            let mut buffer = [0; 1 << 14];
            while let Ok(length @ 1..) = from.read(&mut buffer) {
                record.add(speaker, &buffer[..length]);
                let _ = to.write_all(&buffer[..length]);
                platform::expect_soon(&from);
            }
        })?;
        Ok((Self { writer, reader, relay }, speakers_end, listeners_end))
    }

    /// Lets the listener see the end of its input once the speaker has closed its output.
    pub fn release(&mut self) {
        self.writer = None;
    }

    /// Takes the place of a listener that has ended, so that the speaker is never blocked.
    pub fn drain(&mut self) {
        if let Some(mut reader) = self.reader.take() {
            thread::spawn(move || io::copy(&mut reader, &mut io::sink()));
        }
    }

    /// Waits for the last words to be recorded, but not for a stray process that holds the pipe.
    pub fn settle(&self) {
        let deadline = Instant::now() + Duration::from_secs(1);
        while !self.relay.is_finished() && Instant::now() < deadline {
            thread::sleep(Duration::from_micros(100));
        }
    }
}
