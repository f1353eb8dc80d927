//! Reads what a helper has left behind, whichever protocol it follows.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};
use xtask_support::{files, text};

use super::verdict::Ruling;
use crate::problem::Role;
use crate::process::{Ending, Finished, Invocation, Limits, Runner};

/// How many lines of a helper's text a ruling shows.
pub(super) const MESSAGE_LINES: usize = 6;

/// Only this much of a helper's stdout is read for a message.
const MAX_MESSAGE_BYTES: u64 = 1 << 16;

/// Only this many lines of stderr are searched for the failure of a Python thread.
const MAX_SEARCHED_LINES: usize = 10_000;

/// What Python prints before the traceback of a thread or a child process.
const BACKGROUND_FAILURE_HEADINGS: [&str; 3] =
    ["Exception in thread", "Exception ignored in thread", "Process "];

/// Runs a helper that must succeed, and returns the file with its stdout. That lasts until the next call
/// of the same name.
pub fn output_of(runner: &mut Runner, role: Role, call: Invocation) -> Result<PathBuf> {
    let run = runner.run(&call)?;
    match ending_of(&run) {
        Ending::Exited(0) => Ok(run.stdout),
        _ => Err(failure(role, &run, call.limits)),
    }
}

/// On Windows, where C++ and Python end their lines with CRLF, a copy of the file with LF. Elsewhere it
/// is the file itself.
pub(super) fn with_unix_line_ends(runner: &Runner, name: &str, path: PathBuf) -> Result<PathBuf> {
    if !cfg!(windows) {
        return Ok(path);
    }
    let content = files::with_lf(files::read(&path)?);
    runner.store(name, &content)
}

/// How a helper ended. Python goes on after an exception in a thread or a child, which counts here as one in
/// the main thread does.
pub fn ending_of(run: &Finished) -> Ending {
    let stderr = String::from_utf8_lossy(&run.stderr);
    let mut is_after_heading = false;
    for line in stderr.lines().take(MAX_SEARCHED_LINES) {
        if is_after_heading && line.starts_with("Traceback (most recent") {
            return Ending::Exited(1);
        }
        is_after_heading =
            BACKGROUND_FAILURE_HEADINGS.iter().any(|heading| line.starts_with(heading));
    }
    run.ending
}

/// As much of a helper's output as a message can show. A file that cannot be read counts as empty.
pub(super) fn start_of(path: &Path) -> Vec<u8> {
    let mut start = Vec::new();
    if let Ok(file) = File::open(path) {
        _ = file.take(MAX_MESSAGE_BYTES).read_to_end(&mut start);
    }
    start
}

/// The error for a helper that has crashed or gone over a limit.
pub fn failure(role: Role, run: &Finished, limits: Limits) -> anyhow::Error {
    let message =
        python_exception(run).unwrap_or_else(|| text::excerpt(&run.stderr, MESSAGE_LINES));
    let ruling = Ruling::of_ending(run, limits).and(message);
    anyhow!("the {} failed: {}", role.noun(), ruling.detail)
}

/// The exception that ended a Python helper, and where it was raised. Python exits with 1 then,
/// which is also testlib's code for a wrong answer, so only the traceback tells them apart.
pub fn python_exception(run: &Finished) -> Option<String> {
    let stderr = String::from_utf8_lossy(&run.stderr);
    let (_, traceback) = stderr.rsplit_once("Traceback (most recent call last):")?;
    let location = traceback.lines().rfind(|line| line.starts_with("  File "))?.trim();
    let exception = traceback.lines().find(|line| is_unindented(line))?;
    Some(text::excerpt(format!("{exception}\n{location}").as_bytes(), 2))
}

fn is_unindented(line: &str) -> bool {
    line.starts_with(|first: char| !first.is_whitespace())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::judging::test_support::{exited, traceback};

    #[test]
    fn an_exception_comes_with_its_location() {
        let run = exited(1, &traceback("KeyError: 3"));
        assert_eq!(python_exception(&run).unwrap(), "KeyError: 3\nFile \"a.py\", line 1");
        assert_eq!(python_exception(&exited(1, "wrong answer")), None);
    }

    #[test]
    fn an_exception_in_a_thread_is_a_failure() {
        let printed = traceback("KeyError: 3");
        let in_thread = format!("Exception in thread Thread-1:\n{printed}");
        assert_eq!(ending_of(&exited(0, &in_thread)), Ending::Exited(1));
        assert_eq!(ending_of(&exited(0, &printed)), Ending::Exited(0));
    }
}
