//! `xtask submit`, with stand-ins for the user's command, the clipboard and the browser.
#![cfg(target_os = "linux")]

use std::fs;

use crate::child::wait_until;
use crate::scratch::{Outcome, Scratch};

const URL: &str = "https://judge.example/p?a=1&b=$(touch x) {{name}}";

#[test]
fn the_users_command_gets_only_a_bundle_that_passed() {
    let scratch = Scratch::with_problem(&[]);
    scratch.script(
        "send",
        "#!/bin/sh\nprintf '%s|' \"$1\" \"$3\" >said; cp \"$2\" sent; exit ${CODE:-0}",
    );
    scratch.set("sum", "submit = ['./send', '{{url}}', '{{file}}', '--as={{name}}']");
    scratch.run(&["submit", "sum"]).expect(2, &["no url"]);
    scratch.set("sum", &format!("url = '{URL}'"));
    Outcome::of(scratch.command(&["submit"]).current_dir(scratch.path("crates/sum")))
        .expect(0, &[]);
    assert_eq!(scratch.read("said"), format!("{URL}|--as=sum|"));
    assert_eq!(scratch.read("sent"), scratch.read("target/bundle/sum.rs"));

    fs::remove_file(scratch.path("sent")).unwrap();
    scratch.case("sum/small", "2\n3 4\n", "8\n");
    scratch.run(&["submit", "sum"]).expect(1, &["WA", "nothing was submitted"]);
    assert!(!scratch.path("sent").exists());
    Outcome::of(scratch.command(&["submit", "sum", "--no-test"]).env("CODE", "3"))
        .expect(1, &["status: 3"]);
    assert!(scratch.path("sent").exists());
    fs::remove_dir_all(scratch.path("fixtures/sum")).unwrap();
    scratch.run(&["submit", "sum"]).expect(2, &["has no cases", "--no-test"]);
}

#[test]
fn with_no_command_the_file_is_copied_and_only_a_web_page_is_opened() {
    let scratch = Scratch::with_problem(&[]);
    scratch.script("bin/wl-copy", "#!/bin/sh\ncat >copied");
    scratch.script("bin/xdg-open", "#!/bin/sh\nprintf '%s|' \"$@\" >part; mv part opened");
    let path = format!("{}:{}", scratch.path("bin").display(), std::env::var("PATH").unwrap());
    let submit = || Outcome::of(scratch.command(&["submit", "sum"]).env("PATH", &path));

    scratch.set("sum", "judge = 'atcoder'\nurl = 'file:///notes.txt'");
    submit().expect(0, &["not an http or https address", "Rust 1.89, edition 2024"]);
    assert_eq!(scratch.read("copied"), scratch.read("target/bundle/sum.rs"));
    assert!(!scratch.path("opened").exists());
    scratch.edit("crates/sum/Cargo.toml", "file:///notes.txt", URL);
    submit().expect(0, &["opened"]);
    wait_until(|| scratch.path("opened").exists());
    assert_eq!(scratch.read("opened"), format!("{URL}|"));
}

#[cfg(unix)]
#[test]
fn no_later_bundle_takes_the_place_of_the_tested_file() {
    let scratch = Scratch::with_problem(&[]);
    let tool = env!("CARGO_BIN_EXE_xtask");
    let script = format!(
        "echo 'fn main() {{}}' >crates/sum/src/main.rs && '{tool}' bundle --no-test && cp \"$0\" sent.rs"
    );
    scratch.set("sum", &format!("submit = ['sh', '-c', {script:?}, '{{{{file}}}}']"));
    scratch.run(&["submit"]).expect(0, &[]);
    assert!(
        scratch.read("sent.rs").contains("stdin")
            && !scratch.read("target/bundle/sum.rs").contains("stdin")
    );
}
