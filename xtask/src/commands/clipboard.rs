//! Puts text on the clipboard, through the system's usual program or else the terminal.

use std::fs::File;
use std::io::{self, IsTerminal, Write};
use std::process::{Command, Stdio};

use anyhow::{Result, bail};
use base64::prelude::{BASE64_STANDARD, Engine};
use xtask_support::platform;

/// The clipboard programs with their arguments. They are tried in order until one succeeds, since
/// an installed one may still fail for lack of a display. `clip.exe` is for WSL.
const PROGRAMS: [(&str, &[&str]); 6] = [
    ("wl-copy", &[]),
    ("xclip", &["-selection", "clipboard"]),
    ("xsel", &["--clipboard", "--input"]),
    ("pbcopy", &[]),
    ("clip", &[]),
    ("clip.exe", &[]),
];

/// Copies `text`, and says by what means.
pub fn copy(text: &str) -> Result<()> {
    for (program, arguments) in PROGRAMS {
        if let Ok(true) = copy_by_program(program, arguments, text) {
            errln!("copied to the clipboard by {program}");
            return Ok(());
        }
    }
    copy_by_terminal(text)?;
    errln!("copied to the clipboard by the terminal, if it supports OSC 52");
    Ok(())
}

/// Returns whether the program took all of `text` and succeeded.
fn copy_by_program(program: &str, arguments: &[&str], text: &str) -> io::Result<bool> {
    let mut command = Command::new(program);
    command.args(arguments).stdin(Stdio::piped());
    // Some of these programs keep running to serve the clipboard, so they must not hold our streams
    // or get our Ctrl-C.
    command.stdout(Stdio::null()).stderr(Stdio::null());
    platform::detach(&mut command);
    if program == "pbcopy" {
        command.env("LC_ALL", "en_US.UTF-8");
    }

    log::debug!("running {command:?}");
    let mut child = command.spawn()?;
    let bytes = encode_for(program, text);
    let is_sent = child.stdin.take().is_some_and(|mut stdin| stdin.write_all(&bytes).is_ok());
    let status = child.wait()?;
    Ok(is_sent && status.success())
}

/// Windows reads anything but UTF-16 in a code page of its own, and knows UTF-16 for sure only by
/// its byte-order mark.
fn encode_for(program: &str, text: &str) -> Vec<u8> {
    let is_windows_program = cfg!(windows) || program == "clip.exe";
    if !is_windows_program || text.is_ascii() {
        return text.as_bytes().to_vec();
    }
    let marked_text = format!("\u{FEFF}{text}");
    marked_text.encode_utf16().flat_map(u16::to_le_bytes).collect()
}

/// Sends the escape sequence OSC 52. A terminal does not say whether it has understood it.
fn copy_by_terminal(text: &str) -> Result<()> {
    let sequence = format!("\x1b]52;c;{}\x07", BASE64_STANDARD.encode(text));
    if io::stderr().is_terminal() {
        io::stderr().write_all(sequence.as_bytes())?;
    } else if let Ok(mut terminal) = File::options().write(true).open("/dev/tty") {
        terminal.write_all(sequence.as_bytes())?;
    } else {
        bail!(
            "none of wl-copy, xclip, xsel, pbcopy and clip works here, and there is no terminal; \
             install one of them, or copy the file by hand"
        );
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn windows_gets_utf16_unless_the_text_is_ascii() {
        assert_eq!(encode_for("clip.exe", "a"), b"a");
        assert_eq!(encode_for("clip.exe", "é"), [0xFF, 0xFE, 0xE9, 0x00]);
    }
}
