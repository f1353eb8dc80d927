//! What an import needs in order to run a package's own code.

use xtask_runner::build::Builder;
use xtask_runner::workspace::Workspace;

/// The command provides this only if the user allows the code to run. It shows what is going on, since
/// an importer prints nothing.
pub trait Generation: Sync {
    fn workspace(&self) -> &Workspace;

    fn builder(&self) -> Builder<'_>;

    /// A step that may take long starts.
    fn announce(&self, step: &str);

    /// The making of files starts. The function that is returned is told how many more are done, and is
    /// dropped at the end.
    fn start_files(&self, file_count: usize) -> Box<dyn Fn(usize) + Sync>;
}
