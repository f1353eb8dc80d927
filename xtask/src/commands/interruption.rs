//! Puts off Ctrl-C until what is half written or half moved has been finished or taken back.

use std::io::{self, Write};
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Arc, LazyLock};

use signal_hook::consts::TERM_SIGNALS;
use signal_hook::{flag, low_level};

/// The flags that the signal handlers share with us.
#[derive(Debug)]
struct Signals {
    /// Whether a signal ends the tool at once.
    are_fatal: Arc<AtomicBool>,
    /// The number of the signal that has come, or `NO_SIGNAL`.
    caught: Arc<AtomicUsize>,
}

const NO_SIGNAL: usize = 0;

/// A handler cannot be taken away again, so it acts as the default one while nothing is put off.
static SIGNALS: LazyLock<Signals> = LazyLock::new(|| {
    let signals = Signals {
        are_fatal: Arc::new(AtomicBool::new(true)),
        caught: Arc::new(AtomicUsize::new(NO_SIGNAL)),
    };
    for &signal in TERM_SIGNALS {
        // Without a handler the command still works, and the next one clears up after it.
        _ = signals.register(signal);
    }
    signals
});

impl Signals {
    fn register(&self, signal: i32) -> io::Result<()> {
        flag::register_conditional_default(signal, Arc::clone(&self.are_fatal))?;
        flag::register_usize(signal, Arc::clone(&self.caught), signal as usize)?;
        Ok(())
    }
}

/// A signal that comes during `work` makes each `InterruptibleWriter` fail, and ends the tool after `work`.
pub fn defer<T>(work: impl FnOnce() -> T) -> T {
    SIGNALS.are_fatal.store(false, SeqCst);
    let result = work();
    SIGNALS.are_fatal.store(true, SeqCst);

    let signal = SIGNALS.caught.load(SeqCst);
    if signal != NO_SIGNAL {
        _ = low_level::emulate_default_handler(signal as i32);
    }
    result
}

/// A writer that fails once a signal has been put off, so that a long copy ends early.
#[derive(Debug)]
pub struct InterruptibleWriter<W>(pub W);

impl<W: Write> Write for InterruptibleWriter<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match SIGNALS.caught.load(SeqCst) {
            NO_SIGNAL => self.0.write(bytes),
            _ => Err(io::Error::other("interrupted")),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}
