//! Opens a new solver in the user's editor, by the key `open`.

use std::io::{self, IsTerminal};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::thread;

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

    let value_of = |name: &str| match name {
        "file" => Ok(file.display().to_string()),
        _ => bail!(
            "open in the judge table has {{{{{name}}}}}, but its only placeholder is {{{{file}}}}"
        ),
    };
    user_command::of(words, workspace.root(), value_of)
}

/// Gives the editor the terminal, which one such as Vim needs, and waits for it. Without a terminal,
/// the editor runs in the background.
pub fn open(mut editor: Command) {
    if !io::stdin().is_terminal() || !io::stdout().is_terminal() {
        open_in_background(editor);
    } else if let Some(child) = spawn(&mut editor) {
        wait(child, &editor);
    }
}

pub fn open_in_background(mut editor: Command) {
    editor.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    // Ctrl-C, which ends the listener, must not close the editor.
    platform::detach(&mut editor);
    if let Some(child) = spawn(&mut editor) {
        thread::spawn(move || wait(child, &editor));
    }
}

/// The problem has been created whatever happens here, so a failure is only a warning.
fn spawn(editor: &mut Command) -> Option<Child> {
    log::debug!("running {editor:?}");
    match editor.spawn() {
        Ok(child) => Some(child),
        Err(error) => {
            let program = editor.get_program().display();
            output::warning(&format!("cannot run {program}, which `open` names: {error}"));
            None
        }
    }
}

fn wait(mut child: Child, editor: &Command) {
    if let Ok(status) = child.wait()
        && !status.success()
    {
        let program = editor.get_program().display();
        output::warning(&format!("{program}, which `open` names, ended with {status}"));
    }
}
