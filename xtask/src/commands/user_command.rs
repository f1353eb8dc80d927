//! Prepares a command that the user has set in a judge table. It runs in the workspace's root, and
//! no shell reads it.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;
use xtask_support::text;

/// Fills in each placeholder, such as `{{file}}`, with `value_of` its name. Returns `None` if there
/// are no words.
pub fn of(
    words: &[String],
    root: &Path,
    value_of: impl Fn(&str) -> Result<String>,
) -> Result<Option<Command>> {
    let words: Vec<String> =
        words.iter().map(|word| text::fill(word, &value_of)).collect::<Result<_>>()?;
    let Some((program, arguments)) = words.split_first() else { return Ok(None) };
    let mut command = Command::new(locate(program, root));
    command.args(arguments).current_dir(root);
    Ok(Some(command))
}

/// A path starts at `root`, and a bare name is looked up on the PATH.
fn locate(program: &str, root: &Path) -> PathBuf {
    // Windows itself tries only `.exe`, and npm and VS Code install their programs as `.cmd`.
    #[cfg(windows)]
    if let Ok(path) = which::which_in(program, std::env::var_os("PATH"), root) {
        return path;
    }
    let has_folder = Path::new(program).components().count() > 1;
    if has_folder { root.join(program) } else { program.into() }
}
