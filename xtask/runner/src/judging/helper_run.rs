//! Reads what a helper has left behind, whichever protocol it follows.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};
use xtask_support::{files, text};

use super::verdict::Ruling;
use crate::problem::Role;
use crate::process::{Ending, Finished, Invocation, Limits, Runner};

/// The file with what a helper prints. It lasts until the next call of the same name.
pub fn output_of(runner: &mut Runner, role: Role, call: Invocation) -> Result<PathBuf> {
    let run = runner.run(&call)?;
    match ending_of(&run) {
        Ending::Exited(0) => Ok(run.stdout),
        _ => Err(failure(role, &run, call.limits)),
    }
}

/// On Windows, where C++ and Python end their lines with CRLF, a copy of the file with LF.
pub(super) fn as_on_unix(runner: &Runner, name: &str, path: PathBuf) -> Result<PathBuf> {
    if cfg!(windows) { runner.store(name, &files::with_lf(files::read(&path)?)) } else { Ok(path) }
}

/// How a helper ended. Python goes on after an exception in a thread or a child, which counts here as one in
/// the main thread does.
pub fn ending_of(run: &Finished) -> Ending {
    let stderr = String::from_utf8_lossy(&run.stderr);
    let lines = Vec::from_iter(stderr.lines().take(10_000));
    let is_heading = |line: &str| {
        ["Exception in thread", "Exception ignored in thread", "Process "]
            .iter()
            .any(|it| line.starts_with(it))
    };
    let has_failed = lines
        .windows(2)
        .any(|pair| is_heading(pair[0]) && pair[1].starts_with("Traceback (most recent"));
    if has_failed { Ending::Exited(1) } else { run.ending }
}

/// As much of a helper's output as a message can show.
pub(super) fn start_of(path: &Path) -> Vec<u8> {
    let mut start = Vec::new();
    let _ = File::open(path).and_then(|it| it.take(1 << 16).read_to_end(&mut start));
    start
}

pub fn failure(role: Role, run: &Finished, limits: Limits) -> anyhow::Error {
    let said = python_exception(run).unwrap_or(text::excerpt(&run.stderr, 6));
    anyhow!("the {} failed: {}", role.noun(), Ruling::of_ending(run, limits).and(said).detail)
}

/// The exception that ended a Python helper, and where it was raised. Python exits with 1 then,
/// which is also testlib's code for a wrong answer, so only the traceback tells them apart.
pub fn python_exception(run: &Finished) -> Option<String> {
    let stderr = String::from_utf8_lossy(&run.stderr);
    let trace = stderr.rsplit_once("Traceback (most recent call last):")?.1;
    let place = trace.lines().rfind(|line| line.starts_with("  File "))?.trim();
    let exception = trace.lines().find(|line| line.starts_with(|it: char| !it.is_whitespace()))?;
    Some(text::excerpt(format!("{exception}\n{place}").as_bytes(), 2))
}
