//! The binary's arguments and streams, which are the same for all three solvers.

use std::io::Write;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc;
use std::time::Duration;
use std::{fs, thread};

const TIMEOUT: Duration = Duration::from_secs(120);

#[derive(Debug, PartialEq)]
struct Output {
    code: Option<i32>,
    stdout: String,
    stderr: String,
}

fn gosu(arguments: &[&str], input: &str) -> Output {
    finish(spawn(arguments), input)
}

fn spawn(arguments: &[&str]) -> Child {
    Command::new(env!("CARGO_BIN_EXE_gosu"))
        .args(arguments)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap()
}

/// Feeds `input` to the child and waits for it, on another thread so that a hang fails the test.
fn finish(mut child: Child, input: &str) -> Output {
    let input = input.to_owned();
    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || {
        // The child may exit before it has read all of its input.
        let _ = child.stdin.take().unwrap().write_all(input.as_bytes());
        sender.send(child.wait_with_output().unwrap())
    });

    let output = receiver.recv_timeout(TIMEOUT).unwrap();
    Output {
        code: output.status.code(),
        stdout: String::from_utf8(output.stdout).unwrap(),
        stderr: String::from_utf8(output.stderr).unwrap(),
    }
}

#[test]
fn all_prints_every_gosu() {
    assert_eq!(gosu(&["--all"], "4 -WLW L-WW WL-W LLL-").stdout, "2 1\n2 2\n2 3\n");
    assert_eq!(gosu(&["--all", "-"], "3 -WL L-L WW-").stdout, "1 3\n");
    assert_eq!(gosu(&["--all"], "1 -").stdout, "0 1\n");
}

#[test]
fn each_failure_has_its_exit_code_and_no_output() {
    for (arguments, code, message) in [
        (&["missing.in"][..], 1, "cannot read \"missing.in\""),
        (&["."], 1, "cannot read"),
        (&["--al"], 2, "unexpected argument \"--al\""),
        (&["a.in", "b.in"], 2, "unexpected argument \"b.in\""),
        (&["Cargo.toml"], 2, "line 1, column 1"),
    ] {
        let output = gosu(arguments, "1 -");
        assert_eq!(output.code, Some(code), "{output:?}");
        assert_eq!(output.stdout, "");
        assert!(output.stderr.contains(message), "{output:?}");
    }
    assert!(gosu(&["--help"], "").stdout.contains("Example"));
}

#[test]
fn a_closed_pipe_is_an_io_failure() {
    // A child of another test may hold the pipe open for a moment, so a few tries may succeed.
    for _ in 0..20 {
        let mut child = spawn(&[]);
        drop(child.stdout.take());
        let output = finish(child, "1 -");
        if output.code != Some(0) {
            assert_eq!(output.code, Some(1));
            return;
        }
    }
    panic!("the closed pipe was never noticed");
}

/// A file of this size is mapped, and a pipe never is.
#[test]
fn a_large_file_gives_what_a_pipe_gives() {
    // Each student has beaten all earlier ones.
    let mut table = "300\n".to_owned();
    for student in 0..300 {
        table += &format!("{}-{}\n", "W".repeat(student), "L".repeat(299 - student));
    }

    let path = concat!(env!("CARGO_TARGET_TMPDIR"), "/large-table.in");
    for (table, expected) in [
        (table.clone(), "1 300\n"),
        (table.replace("W-L\n", "W-W\n"), "row 299, column 300 is 'W'"),
        (table[..80_000].to_owned(), "found the end of the input"),
    ] {
        fs::write(path, &table).unwrap();
        let from_file = gosu(&[path], "");
        let is_expected = from_file.stdout == expected || from_file.stderr.contains(expected);
        assert!(is_expected, "{from_file:?}");
        assert_eq!(from_file, gosu(&[], &table));
    }
}
