//! `xtask submit`, with scripts in place of the user's command, the clipboard and the browser.

use crate::support::{Outcome, SUM_MANIFEST, Scratch, wait_until};

/// A URL that a shell, or a second round of placeholders, would change.
const URL: &str = "https://judge.example/p?a=1&b=$(touch x) {{name}}";

#[test]
#[cfg(target_os = "linux")]
fn the_users_command_gets_only_a_bundle_that_passed() {
    let scratch = Scratch::with_sum_problem();
    let send = "#!/bin/sh\nprintf '%s|' \"$1\" \"$3\" >arguments; cp \"$2\" sent; exit ${CODE:-0}";
    scratch.write_script("send", send);
    scratch.add_judge_keys("sum", "submit = ['./send', '{{url}}', '{{file}}', '--as={{name}}']");
    scratch.run(&["submit", "sum"]).exits_with(2).prints("no url");

    scratch.add_judge_keys("sum", &format!("url = '{URL}'"));
    scratch.run_in("crates/sum", &["submit"]).succeeds();
    assert_eq!(scratch.read("arguments"), format!("{URL}|--as=sum|"));
    assert_eq!(scratch.read("sent"), scratch.read("target/bundle/sum.rs"));

    scratch.remove_file("sent");
    scratch.add_case("sum/small", "2\n3 4\n", "8\n");
    scratch.run(&["submit", "sum"]).exits_with(1).prints_all(&[
        "WA",
        "`xtask new sum --checker`",
        "nothing was submitted",
    ]);
    assert!(!scratch.exists("sent"));

    let mut untested = scratch.command(&["submit", "sum", "--no-test"]);
    Outcome::of(untested.env("CODE", "3")).exits_with(1).prints("status: 3");
    assert!(scratch.exists("sent"));

    scratch.remove_folder("fixtures/sum");
    scratch.run(&["submit", "sum"]).exits_with(2).prints("has no cases").prints("--no-test");
}

#[test]
#[cfg(target_os = "linux")]
#[ignore = "slow: makes many bundles"]
fn with_no_command_the_file_is_copied_and_only_a_web_page_is_opened() {
    let scratch = Scratch::with_sum_problem();
    scratch.write_script("bin/wl-copy", "#!/bin/sh\ncat >copied");
    scratch.write_script("bin/xdg-open", "#!/bin/sh\nprintf '%s|' \"$@\" >part; mv part opened");
    let path = scratch.search_path_with("bin");
    let submit = || Outcome::of(scratch.command(&["submit", "sum"]).env("PATH", &path));

    scratch.add_judge_keys("sum", "judge = 'atcoder'\nurl = 'file:///notes.txt'");
    submit().succeeds().prints("not an http or https URL").prints("Rust 1.89, edition 2024");
    assert_eq!(scratch.read("copied"), scratch.read("target/bundle/sum.rs"));
    assert!(!scratch.exists("opened"));

    scratch.edit(SUM_MANIFEST, "file:///notes.txt", URL);
    submit().succeeds().prints("opened");
    wait_until(|| scratch.exists("opened"));
    assert_eq!(scratch.read("opened"), format!("{URL}|"));
}

#[test]
#[cfg(target_os = "linux")]
#[ignore = "slow: makes many bundles"]
fn no_later_bundle_takes_the_place_of_the_tested_file() {
    let scratch = Scratch::with_sum_problem();
    let tool = env!("CARGO_BIN_EXE_xtask");
    // The user's command bundles another solver before it reads the file that it was given.
    let script = format!(
        "echo 'fn main() {{}}' >crates/sum/src/main.rs && '{tool}' bundle --no-test && cp \"$0\" sent.rs"
    );
    scratch.add_judge_keys("sum", &format!("submit = ['sh', '-c', {script:?}, '{{{{file}}}}']"));

    scratch.run(&["submit"]).succeeds();
    assert!(scratch.read("sent.rs").contains("stdin"));
    assert!(!scratch.read("target/bundle/sum.rs").contains("stdin"));
}

#[test]
#[ignore = "slow: makes many bundles"]
fn submit_needs_a_case_that_was_judged_right() {
    let scratch = Scratch::with_echo_problem("submit = ['cargo', '--version']");
    scratch.write("crates/p/test/sample-1.in", "1");
    scratch.run(&["submit"]).exits_with(1).prints("no case was judged right").prints("--no-test");

    // The interactor leaves the judging to a checker that is not there.
    scratch.write("crates/p/src/main.rs", "fn main() { println!(\"1\") }");
    scratch.write(
        "crates/p/examples/p-interact.py",
        "import sys\nopen(sys.argv[2], 'w').write(input())",
    );
    scratch.run(&["test"]).succeeds().prints("RAN  p").prints("nothing judged");
    scratch.run(&["submit"]).exits_with(1).prints("no case was judged right");

    scratch.write("crates/p/test/sample-1.out", "1");
    scratch.run(&["submit"]).succeeds().prints("1 case passed");
}
