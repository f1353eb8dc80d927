//! Opens a new solver in the user's editor, by the key `open`.

use std::io::{self, IsTerminal};
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, bail};
use xtask_runner::workspace::Workspace;
use xtask_support::platform;

use crate::commands::{output, user_command};

/// The user's command for `file`, if there is one.
pub fn command(workspace: &Workspace, file: &Path) -> Result<Option<Command>> {
    let words = workspace
        .settings
        .open
        .checked()
        .context("open in the judge table must be a list, as in [\"code\", \"{{file}}\"]")?;
    let Some(words) = words else { return Ok(None) };
    let value = |name: &str| match name {
        "file" => Ok(file.display().to_string()),
        _ => bail!(
            "open in the judge table has {{{{{name}}}}}, but its only placeholder is {{{{file}}}}"
        ),
    };
    user_command::of(words, workspace.root(), value)
}

/// An editor such as Vim needs the terminal, and gets it if `may_wait`. The problem is there whatever
/// happens, so a failure is only a warning.
pub fn open(mut editor: Command, may_wait: bool) {
    let program = editor.get_program().display().to_string();
    let waits = may_wait && io::stdin().is_terminal() && io::stdout().is_terminal();
    if !waits {
        editor.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
        // Ctrl-C, which ends the listener, must not close the editor.
        platform::detach(&mut editor);
    }
    log::debug!("running {editor:?}");
    let mut child = match editor.spawn() {
        Ok(child) => child,
        Err(error) => {
            return output::warning(&format!("cannot run {program}, which `open` names: {error}"));
        }
    };
    let mut wait = move || {
        if let Ok(status) = child.wait()
            && !status.success()
        {
            output::warning(&format!("{program}, which `open` names, ended with {status}"));
        }
    };
    if waits {
        wait();
    } else {
        std::thread::spawn(wait);
    }
}
