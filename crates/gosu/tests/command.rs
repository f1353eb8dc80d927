//! The binary's arguments and streams, which are the same for all three solvers.

use std::io::Write;
use std::process::{Command, Stdio};

/// The exit code, stdout and stderr.
fn gosu(arguments: &[&str], input: &str, reads_output: bool) -> (Option<i32>, String, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_gosu"));
    command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    child.stdout.take_if(|_| !reads_output);
    let input = input.as_bytes().to_vec();
    let (sender, receiver) = std::sync::mpsc::channel();
    std::thread::spawn(move || {
        let _ = child.stdin.take().unwrap().write_all(&input);
        sender.send(child.wait_with_output().unwrap())
    });
    let output = receiver.recv_timeout(std::time::Duration::from_secs(120)).unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    (output.status.code(), text(output.stdout), text(output.stderr))
}

#[test]
fn all_prints_every_gosu() {
    assert_eq!(gosu(&["--all"], "4 -WLW L-WW WL-W LLL-", true).1, "2 1\n2 2\n2 3\n");
    assert_eq!(gosu(&["--all", "-"], "3 -WL L-L WW-", true).1, "1 3\n");
    assert_eq!(gosu(&["--all"], "1 -", true).1, "0 1\n");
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
        let (found, stdout, stderr) = gosu(arguments, "1 -", true);
        assert!(found == Some(code) && stdout.is_empty() && stderr.contains(message), "{stderr}");
    }
    assert!(gosu(&["--help"], "", true).1.contains("Example"));
}

#[test]
fn a_closed_pipe_is_an_io_failure() {
    // A child of another test may hold the pipe open for a moment.
    let mut codes = (0..20).map(|_| gosu(&[], "1 -", false).0);
    assert_eq!(codes.find(|&code| code != Some(0)), Some(Some(1)));
}

/// A file of this size is mapped, and a pipe never is.
#[test]
fn a_large_file_gives_what_a_pipe_gives() {
    let row = |own: usize| format!("{}-{}\n", "W".repeat(own), "L".repeat(299 - own));
    let table = format!("300\n{}", String::from_iter((0..300).map(row)));
    let path = concat!(env!("CARGO_TARGET_TMPDIR"), "/large-table.in");
    for (table, expected) in [
        (table.clone(), "1 300\n"),
        (table.replace("W-L\n", "W-W\n"), "row 299, column 300 is 'W'"),
        (table[..80_000].to_owned(), "found the end of the input"),
    ] {
        std::fs::write(path, &table).unwrap();
        let from_file = gosu(&[path], "", true);
        assert!(from_file.1 == expected || from_file.2.contains(expected), "{from_file:?}");
        assert_eq!(from_file, gosu(&[], &table, true));
    }
}
