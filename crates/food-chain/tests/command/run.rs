//! Runs the binary, and checks what it prints.

use std::io::Write;
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

const TIMEOUT: Duration = Duration::from_secs(120);

#[derive(Debug)]
pub struct Output {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
    /// The start of the input, so that a failed assertion shows which case it was.
    input: String,
}

impl Output {
    #[track_caller]
    pub fn assert_answer(&self, answer: &str) {
        assert_eq!(self.code, Some(0), "{}\n{}", self.input, self.stderr);
        assert_eq!(self.stdout, answer, "{}\n{}", self.input, self.stderr);
    }

    #[track_caller]
    pub fn assert_refused(&self, message: &str) {
        assert_eq!(self.code, Some(2), "{self:?}");
        assert_eq!(self.stdout, "", "{self:?}");
        self.assert_stderr_has(message);
    }

    #[track_caller]
    pub fn assert_stderr_has(&self, message: &str) {
        assert!(self.stderr.contains(message), "expected {message:?} in {self:?}");
    }
}

pub fn food_chain(arguments: &[&str], input: impl AsRef<[u8]>) -> Output {
    let input = input.as_ref().to_vec();
    let input_start = String::from_utf8_lossy(&input[..input.len().min(1000)]).into_owned();
    let mut child = Command::new(env!("CARGO_BIN_EXE_food-chain"))
        .args(arguments)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();

    // Another thread waits for the child, so that a hang fails the test.
    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || {
        // The child may exit before it has read all of its input.
        let _ = child.stdin.take().unwrap().write_all(&input);
        sender.send(child.wait_with_output().unwrap())
    });

    let output = receiver.recv_timeout(TIMEOUT).unwrap();
    Output {
        code: output.status.code(),
        stdout: String::from_utf8(output.stdout).unwrap(),
        stderr: String::from_utf8(output.stderr).unwrap(),
        input: input_start,
    }
}
