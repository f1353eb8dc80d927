//! A tool whose output is read line by line as it comes, so that its silence can be noticed.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

use anyhow::{Context, Result};

use crate::platform::Tree;

/// Dropping it ends the tool and all that the tool has started.
#[derive(Debug)]
pub struct LineReader {
    child: Child,
    tree: Tree,
    lines: Receiver<String>,
}

#[derive(Debug)]
pub enum NextLine {
    Line(String),
    TimedOut,
    End,
}

impl LineReader {
    pub fn start(command: &mut Command) -> Result<Self> {
        let started = Tree::spawn(command.stdin(Stdio::null()).stdout(Stdio::piped()));
        let (mut child, tree) =
            started.with_context(|| format!("cannot run {}", command.get_program().display()))?;
        let (stdout, (sender, lines)) = (child.stdout.take().context("no pipe")?, mpsc::channel());
        std::thread::spawn(move || {
            let mut lines = BufReader::new(stdout).split(b'\n').map_while(Result::ok);
            lines.try_for_each(|line| sender.send(String::from_utf8_lossy(&line).into_owned()))
        });
        Ok(Self { child, tree, lines })
    }

    pub fn next_line(&mut self, patience: Duration) -> NextLine {
        match self.lines.recv_timeout(patience) {
            Ok(line) => NextLine::Line(line),
            Err(RecvTimeoutError::Timeout) => NextLine::TimedOut,
            Err(RecvTimeoutError::Disconnected) => NextLine::End,
        }
    }

    /// Waits for the tool to end.
    pub fn succeeded(mut self) -> Result<bool> {
        Ok(self.child.wait()?.success())
    }
}

impl Drop for LineReader {
    fn drop(&mut self) {
        if let Ok(None) = self.child.try_wait() {
            self.tree.kill();
            _ = self.child.wait();
        }
    }
}
