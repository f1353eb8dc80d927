//! Runs a command and reads its output line by line, so that a long silence can be noticed.

use std::io::{BufRead, BufReader};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result};

use crate::platform::Tree;

/// A running command. Dropping the reader kills the command and all that it has started.
#[derive(Debug)]
pub struct LineReader {
    child: Child,
    tree: Tree,
    lines: Receiver<String>,
}

/// The result of waiting for a line.
#[derive(Debug)]
pub enum NextLine {
    /// A line of standard output, without its `\n`.
    Line(String),
    TimedOut,
    /// The command has closed its standard output.
    End,
}

impl LineReader {
    /// Starts the command with an empty standard input.
    pub fn start(command: &mut Command) -> Result<Self> {
        log::debug!("running {command:?}");
        command.stdin(Stdio::null()).stdout(Stdio::piped());
        let (mut child, tree) = Tree::spawn(command)
            .with_context(|| format!("cannot run {}", command.get_program().display()))?;

        // A read from a pipe has no timeout, but a read from a channel does.
        let stdout = child.stdout.take().context("no pipe")?;
        let (sender, lines) = mpsc::channel();
        thread::spawn(move || send_lines(stdout, &sender));

        Ok(Self { child, tree, lines })
    }

    pub fn next_line(&mut self, timeout: Duration) -> NextLine {
        match self.lines.recv_timeout(timeout) {
            Ok(line) => NextLine::Line(line),
            Err(RecvTimeoutError::Timeout) => NextLine::TimedOut,
            Err(RecvTimeoutError::Disconnected) => NextLine::End,
        }
    }

    /// Waits for the command to end, and returns whether its exit code was 0.
    pub fn succeeded(mut self) -> Result<bool> {
        let status = self.child.wait()?;
        Ok(status.success())
    }
}

impl Drop for LineReader {
    fn drop(&mut self) {
        let is_running = matches!(self.child.try_wait(), Ok(None));
        if is_running {
            self.tree.kill();
            let _ = self.child.wait();
        }
    }
}

/// Sends each line until the output ends or the `LineReader` is dropped.
fn send_lines(stdout: ChildStdout, sender: &Sender<String>) {
    for line in BufReader::new(stdout).split(b'\n') {
        let Ok(line) = line else {
            return;
        };
        let line = String::from_utf8_lossy(&line).into_owned();
        if sender.send(line).is_err() {
            return;
        }
    }
}
