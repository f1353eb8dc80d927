//! One direction of a conversation: two pipes, and a thread that relays and records what passes.
//!
//! ```text
//! speaker ──pipe──▶ relay thread ──pipe──▶ listener
//!                        ▼
//!                   transcript
//! ```

use std::io::{self, PipeReader, PipeWriter, Read, Write};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use xtask_support::platform;

use super::transcript::{Speaker, Transcript};

const RELAY_BUFFER_BYTES: usize = 16 << 10;

/// How long to wait for a relay to finish, and how often to look whether it has.
const RELAY_TIMEOUT: Duration = Duration::from_secs(1);
const RELAY_CHECK_INTERVAL: Duration = Duration::from_micros(100);

/// The supervisor's hold on a wire. It has a copy of both ends of the listener's pipe.
#[derive(Debug)]
pub struct Wire {
    /// While this is open, the listener sees no end of input. So the listener cannot end because
    /// the speaker has, before the supervisor has seen which of them ended first.
    spare_writer: Option<PipeWriter>,
    /// While this is open, writing to a listener that has ended raises no SIGPIPE.
    spare_reader: Option<PipeReader>,
    relay: JoinHandle<()>,
}

/// The ends of a wire that go to the two programs.
#[derive(Debug)]
pub struct WireEnds {
    pub listener_stdin: PipeReader,
    pub speaker_stdout: PipeWriter,
}

impl Wire {
    /// Creates the pipes and starts the relay.
    pub fn open(speaker: Speaker, transcript: &Transcript) -> io::Result<(Self, WireEnds)> {
        let (from_speaker, speaker_stdout) = platform::pipe()?;
        let (listener_stdin, to_listener) = platform::pipe()?;
        let spare_writer = Some(to_listener.try_clone()?);
        let spare_reader = Some(listener_stdin.try_clone()?);

        let transcript = transcript.clone();
        let relay = thread::Builder::new()
            .spawn(move || relay(speaker, from_speaker, to_listener, &transcript))?;

        let wire = Self { spare_writer, spare_reader, relay };
        Ok((wire, WireEnds { listener_stdin, speaker_stdout }))
    }

    /// Lets the listener see the end of its input once the speaker has closed its output.
    pub fn allow_end_of_input(&mut self) {
        self.spare_writer = None;
    }

    /// Reads in place of a listener that has ended, so that the speaker is never blocked.
    pub fn drain(&mut self) {
        if let Some(mut reader) = self.spare_reader.take() {
            thread::spawn(move || io::copy(&mut reader, &mut io::sink()));
        }
    }

    /// Waits until the speaker's last bytes are recorded. The wait has a timeout, since a stray
    /// process may still hold the speaker's pipe open.
    pub fn wait_for_relay(&self) {
        let deadline = Instant::now() + RELAY_TIMEOUT;
        while !self.relay.is_finished() && Instant::now() < deadline {
            thread::sleep(RELAY_CHECK_INTERVAL);
        }
    }
}

/// Records and passes on all that the speaker writes, until it closes its output.
fn relay(
    speaker: Speaker,
    mut from_speaker: PipeReader,
    mut to_listener: PipeWriter,
    transcript: &Transcript,
) {
    let mut buffer = [0; RELAY_BUFFER_BYTES];
    loop {
        let bytes = match from_speaker.read(&mut buffer) {
            Ok(0) | Err(_) => return,
            Ok(length) => &buffer[..length],
        };
        transcript.record(speaker, bytes);
        let _ = to_listener.write_all(bytes);
        platform::expect_soon(&from_speaker);
    }
}
