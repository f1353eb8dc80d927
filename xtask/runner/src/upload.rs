//! The file that `run -o` writes, which must not be one of the user's own.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use xtask_support::{files, text};

use crate::guard;
use crate::problem::{Case, Source};
use crate::workspace::Workspace;

#[derive(Debug)]
pub struct Upload<'a> {
    pub path: &'a Path,
    /// The file that holds the digest of what was last written to `path`.
    record: PathBuf,
}

impl<'a> Upload<'a> {
    /// Fails if work would be lost by writing the output for `case` to `path`.
    pub fn to(path: &'a Path, workspace: &Workspace, case: Option<&Case>) -> Result<Self> {
        let shown = text::display_path(path);
        ensure!(!path.is_dir(), "{shown} is a folder; -o takes a file");
        let input = match case.map(|case| &case.source) {
            Some(Source::Stored { input, .. }) => input.clone(),
            _ => "/dev/stdin".into(),
        };
        ensure!(!guard::is_among(path, &[input]), "{shown} is the input; give -o another path");

        let absolute = files::normalize(&std::path::absolute(path)?);
        let records = workspace.store().join(".uploads");
        let upload = Self { path, record: records.join(files::digest(&absolute).to_string()) };

        // By its name alone, an earlier `full.out` cannot be told from the answer to `full.in`.
        let may_be_users = guard::is_half_of_a_case(path) || guard::is_mentioned(workspace, path);
        ensure!(
            !guard::is_users_work(workspace, path) && (!may_be_users || upload.is_our_own()),
            "{shown} is a source, a case or a kept run, which -o does not replace; \
             choose another name, or delete it"
        );
        Ok(upload)
    }

    pub fn write(&self, output: &[u8]) -> Result<()> {
        files::write(self.path, output)?;
        files::write(&self.record, files::sha256(output).as_bytes())
    }

    /// Whether the file is empty, or holds what `write` last wrote to it.
    fn is_our_own(&self) -> bool {
        let Ok(content) = fs::read(self.path) else { return false };
        content.is_empty()
            || fs::read_to_string(&self.record).is_ok_and(|last| last == files::sha256(&content))
    }
}
