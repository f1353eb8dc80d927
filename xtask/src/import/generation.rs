//! What an import needs in order to run a package's own code.

use xtask_runner::build::Builder;
use xtask_runner::workspace::Workspace;

/// The command provides this only if the user allows the code to run. It also shows the progress, since
/// an importer prints nothing.
pub trait Generation: Sync {
    fn workspace(&self) -> &Workspace;

    fn builder(&self) -> Builder<'_>;

    /// Tells the user that a step starts which may take long.
    fn announce(&self, step: &str);

    /// Starts to show the progress of generating files. Call the returned function with the number of
    /// files that have just been finished, and drop it at the end.
    fn start_files(&self, file_count: usize) -> Box<dyn Fn(usize) + Sync>;
}
