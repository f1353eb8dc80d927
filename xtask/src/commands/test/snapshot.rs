//! insta snapshots of a case's exit code, stdout and stderr. Only a right answer gets here.
//!
//! insta reads the files and `cargo insta review` settles them, but the comparison is ours: its
//! assertion can be told by an environment variable to pass.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::{Context, Result, anyhow};

use super::report::CaseReport;
use crate::judging::{Case, Fault, Source, Verdict, cases};
use crate::process::{Ending, Finished};
use crate::workspace::Problem;
use crate::{output, text};

/// `--bless` starts no snapshot that is longer than this many bytes.
const LONGEST_NEW: usize = 4096;

pub struct Snapshots {
    folder: PathBuf,
    bless: bool,
    written: AtomicUsize,
}

impl Snapshots {
    pub fn of(problem: &Problem, bless: bool) -> Self {
        Self { folder: problem.folder().join("snapshots"), bless, written: AtomicUsize::new(0) }
    }

    pub fn written(&self) -> usize {
        self.written.load(Ordering::Relaxed)
    }

    fn path(&self, case: &Case, extension: &str) -> PathBuf {
        self.folder.join(format!("{}.{extension}", case.name))
    }

    /// A proposal left by an earlier run may no longer be right.
    pub fn withdraw_proposal(&self, case: &Case) {
        let _ = fs::remove_file(self.path(case, "snap.new"));
    }

    pub fn check(&self, case: &Case, run: &Finished) -> Result<Option<Fault>> {
        let path = self.path(case, "snap");
        let is_pinned = path.exists();
        let may_start = self.bless && matches!(case.source, Source::File(_));
        if !is_pinned && !may_start {
            return Ok(None);
        }
        let found = render(run)?;
        let pinned = match read(&path) {
            Err(error) if !self.bless => return Err(error),
            pinned => pinned.unwrap_or_default(),
        };
        if pinned == found || (!is_pinned && found.len() > LONGEST_NEW) {
            return Ok(None);
        }

        let file =
            format!("---\nexpression: {}\n---\n{found}\n", serde_json::to_string(&case.name)?);
        if self.bless {
            output::write_file(&path, file.as_bytes())?;
            self.written.fetch_add(1, Ordering::Relaxed);
            return Ok(None);
        }
        output::write_file(&self.path(case, "snap.new"), file.as_bytes())?;
        let same = pinned.lines().zip(found.lines()).take_while(|(a, b)| a == b).count();
        let line =
            |text: &str| text::excerpt(text.lines().nth(same).unwrap_or("(nothing)").as_bytes(), 1);
        Ok(Some(Verdict::Snapshot.because(format!(
            "right, but unlike its snapshot; take it with --bless or `cargo insta review`\n- {}\n+ {}",
            line(&pinned),
            line(&found)
        ))))
    }

    /// A failure for each snapshot whose case has gone.
    pub fn orphans(&self, cases: &[Case]) -> Vec<CaseReport> {
        let mut files = cases::files_named(&self.folder, &["snap"]).unwrap_or_default();
        files.retain(|(name, _)| cases.iter().all(|case| case.name != *name));
        let report = |(name, path): (String, PathBuf)| {
            let fault = Fault::from(anyhow!("{} has no case: delete it", text::short(&path)));
            CaseReport { fault: Some(fault), ..CaseReport::new(&name) }
        };
        files.into_iter().map(report).collect()
    }
}

fn read(path: &Path) -> Result<String> {
    let unreadable = || format!("{} is not a snapshot; --bless replaces it", text::short(path));
    let snapshot = insta::Snapshot::from_file(path).ok().with_context(unreadable)?;
    Ok(snapshot.as_text().with_context(unreadable)?.to_string())
}

/// Quoted line by line, because insta ignores differences in line ends and trailing space.
fn render(run: &Finished) -> Result<String> {
    let code = if let Ending::Exited(code) = run.ending { code } else { -1 };
    let mut text = format!("exit code: {code}");
    for (stream, bytes) in [("stdout", &output::read_file(&run.stdout)?), ("stderr", &run.stderr)] {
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
