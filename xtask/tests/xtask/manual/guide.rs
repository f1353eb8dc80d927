//! Follows each page of the guide as a reader would.
//!
//! In a `console` block, each line that starts with `$ ` is run, and must print the lines below it.
//! Its exit code must be 1 if it shows a failure, and else 0.
//! A block after "Put this in `PATH`:" becomes that file, and one after "Add this to `PATH`:" is
//! appended. "In `PATH`, change `OLD` to `NEW`." is done too. trycmd would run the commands, but it
//! cannot write the files in between.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::process::Command;

use serde_json::json;

use super::read_page;
use crate::support::process::{self, TIMEOUT};
use crate::support::{Outcome, Running, Scratch};

const LISTEN: &str = "xtask new --listen";
const DEFAULT_PORT: &str = "10045";

#[test]
fn first_round() {
    follow("first-round");
}

#[test]
#[ignore = "slow: runs two stress tests in Python"]
fn finding_a_bug() {
    follow("finding-a-bug");
}

#[test]
#[ignore = "slow: makes two bundles"]
fn own_library() {
    follow("own-library");
}

#[test]
fn many_answers() {
    follow("many-answers");
}

#[test]
fn interactive() {
    follow("interactive");
}

#[test]
fn heuristic() {
    follow("heuristic");
}

#[test]
fn other_tools() {
    follow("other-tools");
}

fn follow(page: &str) {
    let text = read_page(&format!("docs/guide/{page}.md"));
    let mut reader = Reader::new();
    let parts: Vec<&str> = text.split("```").collect();
    for pair in parts.chunks_exact(2) {
        let prose = pair[0];
        let (language, block) = pair[1].split_once('\n').unwrap();
        reader.edit_as_told(prose);
        if language == "console" {
            reader.type_commands(block);
        } else {
            reader.save_as_told(prose, block);
        }
    }
    assert!(reader.command_count > 0, "{page} has no commands");
}

struct Reader {
    scratch: Scratch,
    /// The current folder, from the scratch folder.
    folder: String,
    command_count: usize,
}

impl Reader {
    /// Scripts stand in for the clipboard and the browser.
    fn new() -> Self {
        let scratch = Scratch::empty();
        scratch.write_script("bin/wl-copy", "#!/bin/sh\ncat >/dev/null");
        scratch.write_script("bin/xdg-open", "#!/bin/sh");
        std::os::unix::fs::symlink(env!("CARGO_BIN_EXE_xtask"), scratch.path("bin/xtask")).unwrap();
        Self { scratch, folder: ".".to_owned(), command_count: 0 }
    }

    fn path(&self, relative: &str) -> String {
        format!("{}/{relative}", self.folder)
    }

    fn edit_as_told(&self, prose: &str) {
        let pieces: Vec<&str> = prose.split('`').collect();
        for window in pieces.windows(5) {
            if let [path, ", change ", old, " to ", new] = window {
                self.scratch.edit(&self.path(path), old, new);
            }
        }
    }

    fn save_as_told(&self, prose: &str, block: &str) {
        let Some(prose) = prose.strip_suffix("`:\n\n") else { return };
        let (lead, path) = prose.rsplit_once('`').unwrap();
        if lead.ends_with("Put this in ") {
            self.scratch.write(&self.path(path), block);
        } else if lead.ends_with("Add this to ") {
            self.scratch.append(&self.path(path), block);
        }
    }

    fn type_commands(&mut self, block: &str) {
        for step in format!("\n{block}").split("\n$ ").skip(1) {
            let (line, expected) = step.split_once('\n').unwrap_or((step, ""));
            let printed = self.run(line);
            assert_eq!(masked(&printed), masked(expected), "$ {line}\n{printed}");
            self.command_count += 1;
        }
    }

    /// What the command prints on both streams.
    fn run(&mut self, line: &str) -> String {
        if let Some(folder) = line.strip_prefix("cd ") {
            self.folder = self.path(folder);
            return String::new();
        }
        if line == LISTEN {
            return self.listen_and_click();
        }
        let outcome = Outcome::of(&mut self.shell(line));
        let shows_failure = outcome.stdout.lines().any(is_failure);
        outcome.exits_with(i32::from(shows_failure)).stdout
    }

    fn shell(&self, line: &str) -> Command {
        let mut shell = process::command("sh");
        shell.args(["-c", &format!("exec 2>&1; {line}")]);
        shell.current_dir(self.scratch.path(&self.folder));
        shell.env("PATH", self.scratch.search_path_with("bin"));
        shell
    }

    /// Posts a problem as the browser extension does. It takes a free port, since the default one
    /// may be in use.
    fn listen_and_click(&self) -> String {
        let listener = Running::start(&mut self.shell(&format!("exec {LISTEN} 0")));
        let greeting = listener.first_line();
        let port = greeting.split(':').nth(1).unwrap();
        let task = json!({
            "name": "A. Watermelon",
            "url": "https://codeforces.com/contest/4/problem/A",
            "timeLimit": 1000,
            "memoryLimit": 64,
            "tests": [{ "input": "8\n", "output": "YES\n" }],
        });
        let body = task.to_string();
        let headers = format!("Content-Type: application/json\r\nContent-Length: {}", body.len());

        let mut stream = TcpStream::connect(format!("127.0.0.1:{port}")).unwrap();
        stream.set_read_timeout(Some(TIMEOUT)).unwrap();
        write!(stream, "POST / HTTP/1.1\r\n{headers}\r\n\r\n{body}").unwrap();
        stream.read_to_end(&mut Vec::new()).unwrap();
        Outcome::from(listener.output()).stdout.replace(port, DEFAULT_PORT)
    }
}

/// Whether a line of a report starts with a verdict that fails.
fn is_failure(line: &str) -> bool {
    matches!(line.split(' ').next(), Some("WA" | "TLE" | "RE"))
}

/// The lines without what differs between machines: times, memory and the compiler's version.
fn masked(text: &str) -> Vec<String> {
    let mut lines = Vec::new();
    for line in text.trim_end().lines() {
        let clauses = line.split(", ").filter(|clause| !clause.starts_with("rustc 1."));
        let mut words: Vec<&str> = Vec::new();
        for word in clauses.flat_map(str::split_whitespace) {
            if matches!(word, "ms" | "s" | "MiB") {
                words.pop();
            }
            words.push(word);
        }
        let indentation = line.len() - line.trim_start().len();
        lines.push(" ".repeat(indentation) + &words.join(" "));
    }
    lines
}
