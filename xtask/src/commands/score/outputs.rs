//! `score --outputs`: each case's output and stderr as files, for a visualiser.

use std::path::Path;

use anyhow::{Result, ensure};
use xtask_runner::guard;
use xtask_runner::judging::Trial;
use xtask_runner::problem::{Case, Source};
use xtask_runner::workspace::Workspace;
use xtask_support::{files, text};

pub struct Outputs<'a>(&'a Path);

impl<'a> Outputs<'a> {
    /// Fails if a file in `folder` could be taken for a case's answer, or replace one.
    pub fn in_folder(folder: &'a Path, workspace: &Workspace) -> Result<Self> {
        let shown = text::short(folder);
        ensure!(!folder.is_file(), "{shown} is a file; --outputs takes a folder");
        ensure!(
            !guard::is_among_cases(workspace, folder),
            "{shown} is a folder of cases; give --outputs one of its own"
        );
        Ok(Self(folder))
    }

    pub fn write(&self, case: &Case, trial: &Trial) -> Result<()> {
        let path = |extension: &str| -> Result<_> {
            Ok(self.0.join(format!("{}.{extension}", files::usable_name(&case.name)?)))
        };
        // A solver may have left no output file.
        files::write(&path("out")?, &std::fs::read(&trial.run.stdout).unwrap_or_default())?;
        files::write(&path("err")?, &trial.run.stderr)?;
        if !matches!(case.source, Source::Stored { .. }) {
            files::write(&path("in")?, &files::read(&trial.input)?)?;
        }
        Ok(())
    }
}
