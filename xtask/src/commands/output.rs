//! What the tool prints, in ways that survive a closed pipe.

use std::io::Write;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use console::{Term, style};
use indicatif::{ProgressBar, ProgressFinish, ProgressState, ProgressStyle};

/// The environment variable by which `--watch` tells a run how many rows of the screen it may fill.
pub const ROW_LIMIT: &str = "XTASK_ROWS";

/// How many more rows may be printed. It is 0 once a text has been cut.
static ROWS_LEFT: LazyLock<AtomicUsize> = LazyLock::new(|| {
    let limit = std::env::var(ROW_LIMIT).ok().and_then(|rows| rows.parse().ok());
    AtomicUsize::new(limit.unwrap_or(UNLIMITED))
});
const UNLIMITED: usize = usize::MAX;

/// `println!` without the panic on a closed pipe.
macro_rules! outln {
    ($($format:tt)*) => { $crate::commands::output::write_line(&mut std::io::stdout(), &format!($($format)*)) };
}

/// `eprintln!` without the panic on a closed pipe.
macro_rules! errln {
    ($($format:tt)*) => { $crate::commands::output::write_line(&mut std::io::stderr(), &format!($($format)*)) };
}

/// Writes as much of `text` as there are rows for, so that the top of the screen stays in view.
pub fn write_line(stream: &mut dyn Write, text: &str) {
    if ROWS_LEFT.load(Ordering::Relaxed) == UNLIMITED {
        _ = writeln!(stream, "{text}");
        return;
    }
    let (_, columns) = Term::stdout().size();
    for line in text.split('\n') {
        let rows = console::measure_text_width(line).div_ceil(columns.into()).max(1);
        let rows_left = ROWS_LEFT.load(Ordering::Relaxed);
        ROWS_LEFT.store(rows_left.saturating_sub(rows), Ordering::Relaxed);
        if rows < rows_left {
            _ = writeln!(stream, "{line}");
        } else if rows_left > 0 {
            // The cut may fall within a coloured text.
            _ = writeln!(
                stream,
                "\x1B[0m… cut to fit the screen; to see all, run it without --watch"
            );
        }
    }
}

/// For the last words of a run, which must be seen.
pub fn lift_row_limit() {
    ROWS_LEFT.store(UNLIMITED, Ordering::Relaxed);
}

pub fn error(error: &anyhow::Error) {
    if ROWS_LEFT.load(Ordering::Relaxed) == 0 {
        lift_row_limit();
    }
    errln!("{}: {error:#}", style("error").for_stderr().red().bold());
}

pub fn warning(message: &str) {
    errln!("{}: {message}", style("warning").for_stderr().yellow().bold());
}

/// A bar on stderr if that is a terminal, gone when it is dropped.
pub fn progress(len: usize) -> ProgressBar {
    ProgressBar::new(len as u64).with_finish(ProgressFinish::AndClear)
}

/// Has a bar say what is being done, and for how long. Work that ends within a second shows nothing.
pub fn show_activity(bar: &ProgressBar, what: String) {
    let line = move |state: &ProgressState, line: &mut dyn std::fmt::Write| {
        if let seconds @ 1.. = state.elapsed().as_secs() {
            _ = write!(line, "{what}, {seconds} s");
        }
    };
    if let Ok(style) = ProgressStyle::with_template("{line}") {
        bar.set_style(style.with_key("line", line));
        bar.enable_steady_tick(Duration::from_millis(100));
    }
}
