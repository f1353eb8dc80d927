//! Shows what goes on while `--generate` runs a package's code.

use xtask_runner::build::Builder;
use xtask_runner::workspace::Workspace;

use crate::commands::{building, output};
use crate::import::Generation;

#[derive(Debug)]
pub(super) struct ShownGeneration<'a> {
    pub(super) workspace: &'a Workspace,
}

impl Generation for ShownGeneration<'_> {
    fn workspace(&self) -> &Workspace {
        self.workspace
    }

    fn builder(&self) -> Builder<'_> {
        building::builder(self.workspace)
    }

    fn announce(&self, step: &str) {
        errln!("{step}");
    }

    fn start_files(&self, file_count: usize) -> Box<dyn Fn(usize) + Sync> {
        let progress = output::progress(file_count);
        Box::new(move |done| progress.inc(done as u64))
    }
}
