//! Puts text on the clipboard, through the system's usual program or else the terminal.

use std::fs::File;
use std::io::{self, IsTerminal, Write};
use std::process::{Command, Stdio};

use anyhow::{Result, bail};
use base64::Engine;

/// The clipboard programs, tried in order until one succeeds: an installed one may still fail for
/// lack of a display. `clip.exe` is for WSL.
const PROGRAMS: [&[&str]; 6] = [
    &["wl-copy"],
    &["xclip", "-selection", "clipboard"],
    &["xsel", "--clipboard", "--input"],
    &["pbcopy"],
    &["clip"],
    &["clip.exe"],
];

/// Copies `text`, and says so.
pub fn copy(text: &str) -> Result<()> {
    send(text).map(|way| errln!("copied to the clipboard by {way}"))
}

/// Returns the name of the program or method that was used.
fn send(text: &str) -> Result<&'static str> {
    if let Some(words) = PROGRAMS.iter().find(|words| pipe_to(words, text).unwrap_or(false)) {
        return Ok(words[0]);
    }
    let request = format!("\x1b]52;c;{}\x07", base64::prelude::BASE64_STANDARD.encode(text));
    if io::stderr().is_terminal() {
        io::stderr().write_all(request.as_bytes())?;
    } else if let Ok(mut terminal) = File::options().write(true).open("/dev/tty") {
        terminal.write_all(request.as_bytes())?;
    } else {
        bail!("none of wl-copy, xclip, xsel, pbcopy and clip works here, and there is no terminal");
    }
    Ok("the terminal, if it supports OSC 52")
}

fn pipe_to(words: &[&str], text: &str) -> io::Result<bool> {
    // Windows reads anything but UTF-16 in a code page of its own, and knows UTF-16 for sure only
    // by its byte-order mark.
    let is_wide = (cfg!(windows) || words[0] == "clip.exe") && !text.is_ascii();
    let bytes = if is_wide {
        [0xFEFF].into_iter().chain(text.encode_utf16()).flat_map(u16::to_le_bytes).collect()
    } else {
        text.as_bytes().to_vec()
    };
    let mut command = Command::new(words[0]);
    // Some of these programs keep running to serve the clipboard, so they must not hold our streams
    // or get our Ctrl-C.
    command.args(&words[1..]).stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
    xtask_support::platform::detach(&mut command);
    if words[0] == "pbcopy" {
        command.env("LC_ALL", "en_US.UTF-8");
    }
    log::debug!("running {command:?}");
    let mut child = command.spawn()?;
    let is_sent = child.stdin.take().is_some_and(|mut it| it.write_all(&bytes).is_ok());
    Ok(child.wait()?.success() && is_sent)
}
