//! insta snapshots of a case's exit code, stdout and stderr. Only a right answer gets here.
//!
//! insta reads the files and `cargo insta review` settles them, but the comparison is ours: its
//! assertion can be told by an environment variable to pass.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::{Context, Result, anyhow};
use xtask_support::disk::Fault;
use xtask_support::{files, text, walk};

use crate::judging::{Event, Output, Ruling, Verdict};
use crate::problem::{Case, Problem, Source};
use crate::process::{Ending, Finished};

/// `--bless` starts no snapshot that is longer than this many bytes.
const MAX_NEW_BYTES: usize = 4096;

/// A snapshot has no more of stderr than this many bytes.
const MAX_STDERR_BYTES: usize = 1 << 16;

#[derive(Debug)]
pub struct Snapshots {
    folder: PathBuf,
    /// The subfolders that belong to the package's other binaries.
    other_binaries_folders: Vec<String>,
    bless: bool,
    written: AtomicUsize,
}

impl Snapshots {
    pub fn of(problem: &Problem, bless: bool) -> Self {
        let mut folder = problem.folder().join("snapshots");
        let mut other_binaries_folders = Vec::new();
        // The binary with the package's name has `snapshots/` itself, and each other has a subfolder.
        if problem.name == *problem.package.name {
            for target in &problem.package.targets {
                if target.is_bin() && *target != problem.binary {
                    other_binaries_folders.push(format!("{}/", target.name));
                }
            }
        } else {
            folder.push(&problem.binary.name);
        }
        Self { folder, other_binaries_folders, bless, written: AtomicUsize::new(0) }
    }

    /// How many snapshots `--bless` has written.
    pub fn written(&self) -> usize {
        self.written.load(Ordering::Relaxed)
    }

    fn path(&self, case: &Case, extension: &str) -> PathBuf {
        self.folder.join(format!("{}.{extension}", case.name))
    }

    /// Changes the ruling of a passed case that is unlike its snapshot.
    pub fn review(&self, event: &mut Event) -> Result<()> {
        // A proposal left by an earlier run may no longer be right.
        let _ = fs::remove_file(self.path(event.case, "snap.new"));
        let Some(trial) = event.trial else { return Ok(()) };
        // The order of a dialogue's lines can depend on timing.
        if event.ruling.verdict == Verdict::Accepted && matches!(trial.output, Output::Plain(_)) {
            match self.check(event.case, &trial.run) {
                Ok(None) => {}
                Ok(Some(ruling)) => event.ruling = Ruling { score: event.ruling.score, ..ruling },
                Err(Fault::System(error)) => return Err(error),
                Err(Fault::Problem(error)) => event.ruling = error.into(),
            }
        }
        Ok(())
    }

    /// A failing ruling if the run is unlike its snapshot. With `--bless` the snapshot is written instead.
    fn check(&self, case: &Case, run: &Finished) -> Result<Option<Ruling>, Fault> {
        let path = self.path(case, "snap");
        let is_pinned = path.exists();
        let may_start = self.bless && !matches!(case.source, Source::Generated(_));
        if !is_pinned && !may_start {
            return Ok(None);
        }
        let found = render(run)?;
        let pinned = match read(&path) {
            Ok(pinned) => pinned,
            Err(_) if self.bless => String::new(),
            Err(error) => return Err(error.into()),
        };
        if pinned == found || (!is_pinned && found.len() > MAX_NEW_BYTES) {
            return Ok(None);
        }

        let expression = serde_json::Value::from(case.name.as_str());
        let file = format!("---\nexpression: {expression}\n---\n{found}\n");
        if self.bless {
            files::write(&path, file.as_bytes())?;
            self.written.fetch_add(1, Ordering::Relaxed);
            return Ok(None);
        }
        files::write(&self.path(case, "snap.new"), file.as_bytes())?;
        Ok(Some(mismatch(&pinned, &found)))
    }

    /// A failure for each snapshot whose case has gone, with that case's name.
    pub fn orphans(&self, cases: &[Case]) -> Vec<(String, Ruling)> {
        let mut orphans = Vec::new();
        for file in walk::files(&self.folder).unwrap_or_default() {
            let Some(name) = file.name.strip_suffix(".snap") else { continue };
            let is_claimed = cases.iter().any(|case| case.name == name)
                || self.other_binaries_folders.iter().any(|folder| name.starts_with(folder));
            if !is_claimed {
                let fault = anyhow!("{} has no case: delete it", text::display_path(&file.path));
                orphans.push((name.to_owned(), fault.into()));
            }
        }
        orphans
    }
}

/// The ruling that shows the first line in which the two texts differ.
fn mismatch(pinned: &str, found: &str) -> Ruling {
    let pairs = pinned.lines().zip(found.lines());
    let index = pairs.take_while(|(old, new)| old == new).count();
    Verdict::Snapshot
        .because("right, but unlike its snapshot; take it with --bless or `cargo insta review`")
        .and(format!("- {}", excerpt_of_line(pinned, index)))
        .and(format!("+ {}", excerpt_of_line(found, index)))
}

fn excerpt_of_line(snapshot: &str, index: usize) -> String {
    let line = snapshot.lines().nth(index).unwrap_or("(nothing)");
    text::excerpt(line.as_bytes(), 1)
}

fn read(path: &Path) -> Result<String> {
    let unreadable =
        || format!("{} is not a snapshot; --bless replaces it", text::display_path(path));
    let snapshot = insta::Snapshot::from_file(path).ok().with_context(unreadable)?;
    Ok(snapshot.as_text().with_context(unreadable)?.to_string())
}

/// The text of a run's snapshot. Each line is quoted, because insta ignores differences in line ends and
/// trailing space.
fn render(run: &Finished) -> Result<String> {
    let code = if let Ending::Exited(code) = run.ending { code } else { -1 };
    let mut text = format!("exit code: {code}");
    // A refusal writes no output file.
    let stdout = if run.stdout.exists() { files::read(&run.stdout)? } else { Vec::new() };
    let stderr = &run.stderr[..run.stderr.len().min(MAX_STDERR_BYTES)];
    for (stream, bytes) in [("stdout", &stdout[..]), ("stderr", stderr)] {
        for line in bytes.split_inclusive(|&byte| byte == b'\n') {
            let quoted = match str::from_utf8(line) {
                Ok(line) => serde_json::to_string(line)?,
                Err(_) => format!("b\"{}\"", line.escape_ascii()),
            };
            text += &format!("\n{stream}: {quoted}");
        }
    }
    Ok(text)
}
