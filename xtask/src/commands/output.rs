//! Prints lines, errors, warnings and progress bars. A closed pipe is never an error.

use std::io::{self, IsTerminal, Write};
use std::sync::LazyLock;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;
use std::{env, fmt};

use console::{StyledObject, Term, style};
use indicatif::{ProgressBar, ProgressFinish, ProgressState, ProgressStyle};
use xtask_runner::judging::Verdict;
use xtask_runner::problem::{Problem, Role, Warning, unedited_helpers};

/// The environment variable by which `--watch` tells a run how many rows of the screen it may fill.
pub const ROW_LIMIT_VARIABLE: &str = "XTASK_ROWS";

const UNLIMITED: usize = usize::MAX;

/// How many more rows may be printed. It is 0 once a text has been cut.
static ROWS_LEFT: LazyLock<AtomicUsize> = LazyLock::new(|| {
    let limit = env::var(ROW_LIMIT_VARIABLE).ok().and_then(|rows| rows.parse().ok());
    AtomicUsize::new(limit.unwrap_or(UNLIMITED))
});

/// It starts by resetting the colour, since the cut may fall within a coloured text.
const CUT_NOTICE: &str = "\x1B[0m… cut to fit the screen; to see all, run it without --watch";

/// `println!` without the panic on a closed pipe.
macro_rules! outln {
    ($($format:tt)*) => {
        $crate::commands::output::write_line(&mut std::io::stdout(), &format!($($format)*))
    };
}

/// `eprintln!` without the panic on a closed pipe.
macro_rules! errln {
    ($($format:tt)*) => {
        $crate::commands::output::write_line(&mut std::io::stderr(), &format!($($format)*))
    };
}

/// Writes as much of `text` as there are rows for, so that the top of the screen stays in view.
pub fn write_line(stream: &mut dyn Write, text: &str) {
    if ROWS_LEFT.load(Ordering::Relaxed) == UNLIMITED {
        _ = writeln!(stream, "{text}");
        return;
    }

    let (_, columns) = Term::stdout().size();
    for line in text.split('\n') {
        let rows_needed = console::measure_text_width(line).div_ceil(columns.into()).max(1);
        let rows_left = ROWS_LEFT.load(Ordering::Relaxed);
        ROWS_LEFT.store(rows_left.saturating_sub(rows_needed), Ordering::Relaxed);
        if rows_needed < rows_left {
            _ = writeln!(stream, "{line}");
        } else if rows_left > 0 {
            _ = writeln!(stream, "{CUT_NOTICE}");
        }
    }
}

/// Lets all further lines through. The last lines of a run must be seen even on a full screen.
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

/// Prints warnings about a problem, for a command whose report has no rows for them.
pub fn problem_warnings<'w>(problem: &Problem, warnings: impl IntoIterator<Item = &'w Warning>) {
    for message in warnings {
        warning(&format!("{}: {message}", problem.name));
    }
}

/// After a failure, says so if the interactor is still the example, and so the likely cause.
pub fn warn_of_unedited_interactor(problem: &Problem) -> anyhow::Result<()> {
    if problem.is_interactive()?
        && let Some(message) = unedited_helpers::warning(problem, &[Role::Interact])?
    {
        warning(&message);
    }
    Ok(())
}

/// Tells a person at a terminal why the command waits.
pub fn prompt_for(noun: &str) {
    if io::stdin().is_terminal() {
        let keys = if cfg!(windows) { "Ctrl-Z and Enter" } else { "Ctrl-D" };
        errln!("type or paste the {noun}, and end it with {keys}");
    }
}

/// The verdict's code, such as `AC`, in its colour.
pub fn styled(verdict: Verdict) -> StyledObject<&'static str> {
    let code = style(verdict.code()).bold();
    match verdict {
        Verdict::Accepted => code.green(),
        Verdict::Ran | Verdict::Skipped => code.cyan(),
        Verdict::Snapshot | Verdict::BrokenTest => code.yellow(),
        _ => code.red(),
    }
}

/// The width of a table's column that has to hold all of `cells`.
pub fn column_width<'a>(cells: impl Iterator<Item = &'a String>) -> usize {
    cells.map(|cell| cell.chars().count()).max().unwrap_or(0)
}

/// A progress bar on stderr, if that is a terminal. It is erased when it is dropped.
pub fn progress(step_count: usize) -> ProgressBar {
    ProgressBar::new(step_count as u64).with_finish(ProgressFinish::AndClear)
}

/// Turns a bar into a line such as `building, 3 s`. Work that ends within a second shows nothing.
pub fn show_activity(bar: &ProgressBar, activity: String) {
    let write_activity = move |state: &ProgressState, line: &mut dyn fmt::Write| {
        let seconds = state.elapsed().as_secs();
        if seconds > 0 {
            _ = write!(line, "{activity}, {seconds} s");
        }
    };
    if let Ok(style) = ProgressStyle::with_template("{line}") {
        bar.set_style(style.with_key("line", write_activity));
        bar.enable_steady_tick(Duration::from_millis(100));
    }
}
