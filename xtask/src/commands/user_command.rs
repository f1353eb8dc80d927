//! A command that the user has set in a judge table. It runs in the workspace's root, and no shell reads it.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;
use xtask_support::text;

/// `value` fills in a placeholder. `None` if there are no words.
pub fn of(
    words: &[String],
    root: &Path,
    value: impl Fn(&str) -> Result<String>,
) -> Result<Option<Command>> {
    let words = words.iter().map(|word| text::fill(word, &value)).collect::<Result<Vec<_>>>()?;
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
    if Path::new(program).components().count() > 1 { root.join(program) } else { program.into() }
}
