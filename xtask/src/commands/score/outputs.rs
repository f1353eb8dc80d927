//! `score --outputs`: writes each case's output and stderr to files, for a visualiser.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use xtask_runner::guard;
use xtask_runner::judging::Trial;
use xtask_runner::problem::{Case, Source};
use xtask_runner::workspace::Workspace;
use xtask_support::{files, text};

#[derive(Debug)]
pub struct OutputFolder<'a> {
    path: &'a Path,
}

impl<'a> OutputFolder<'a> {
    /// Fails if a file in `folder` could be taken for a case's answer, or replace one.
    pub fn new(folder: &'a Path, workspace: &Workspace) -> Result<Self> {
        let shown = text::display_path(folder);
        ensure!(!folder.is_file(), "{shown} is a file; --outputs takes a folder");
        ensure!(
            !guard::is_among_cases(workspace, folder),
            "{shown} is a folder of cases; give --outputs one of its own"
        );
        Ok(Self { path: folder })
    }

    /// Writes `CASE.out` and `CASE.err`, and also `CASE.in` if the input has no file of its own.
    pub fn write(&self, case: &Case, trial: &Trial) -> Result<()> {
        // A solver may have left no output file.
        let output = fs::read(&trial.run.stdout).unwrap_or_default();
        files::write(&self.file_for(case, "out")?, &output)?;
        files::write(&self.file_for(case, "err")?, &trial.run.stderr)?;
        if !matches!(case.source, Source::Stored { .. }) {
            files::write(&self.file_for(case, "in")?, &files::read(&trial.input)?)?;
        }
        Ok(())
    }

    fn file_for(&self, case: &Case, extension: &str) -> Result<PathBuf> {
        let name = files::usable_name(&case.name)?;
        Ok(self.path.join(format!("{name}.{extension}")))
    }
}
