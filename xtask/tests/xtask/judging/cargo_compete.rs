//! Packages of cargo-compete, which are judged as they are, with no import.
#![cfg(unix)]

use crate::support::{ECHO_SOLVER, Outcome, Scratch};

/// Runs the tool in a package. The scratch folder stands in for cargo-compete's cache.
fn run_in_package(scratch: &Scratch, package: &str, arguments: &[&str]) -> Outcome {
    let mut command = scratch.command(arguments);
    command.current_dir(scratch.path(package)).env("XDG_CACHE_HOME", scratch.root());
    Outcome::of(&mut command)
}

const TWO_BINARIES: &str = r#"--- compete.toml
test-suite = "{{ manifest_dir }}/suites/{{ bin_alias | kebabcase }}.yml"
--- abc1/Cargo.toml
bin = [{ name = "abc1-x", path = "src/x.rs" }, { name = "abc1-y", path = "src/y.rs" }]
[package]
name = "abc1"
edition = "2021"
[package.metadata.cargo-compete.bin]
abc1-x = { alias = "a", problem = "https://atcoder.jp/contests/abc1/tasks/abc1_1" }
abc1-y = { alias = "b", problem = "https://atcoder.jp/contests/abc1/tasks/abc1_2" }
--- abc1/suites/a.yml
type: Batch
timelimit: 2s 500ms
match:
  Float: { relative_error: ~, absolute_error: 1e-2 }
cases:
  - { name: sample1, in: 1.001, out: 1 }
  - { name: far, in: "1000.1", out: "1000" }
  - { name: exact, in: "1.001", out: "1", match: Exact }
  - { name: lines, in: "1 2", out: "1\n2", match: Lines }
  - { name: open, in: "1" }
  - { name: checked, in: "7", match: { Checker: { cmd: 'grep 7 "$ACTUAL_OUTPUT"', shell: Bash } } }
  - { name: refused, in: "8", match: { Checker: { cmd: 'grep 7 "$ACTUAL_OUTPUT"', shell: Bash } } }
extend:
  - { type: Text, path: ./a, in: /in/*.txt, out: /out/*.txt }
  - { type: SystemTestCases }
--- abc1/suites/a/in/extra.txt
1
--- abc1/suites/a/out/extra.txt
2
--- abc1/suites/a/out/lonely.txt
2
--- abc1/suites/b.yml
type: Interactive
timelimit: 2s"#;

#[test]
fn a_cargo_compete_package_has_its_aliases_and_suites() {
    let scratch = Scratch::unpack(TWO_BINARIES);
    scratch.write("abc1/src/x.rs", ECHO_SOLVER);
    scratch.write("abc1/src/y.rs", ECHO_SOLVER);
    let run = |arguments: &[&str]| run_in_package(&scratch, "abc1", arguments);

    let expected = [
        ("sample1", "AC"),
        ("far", "WA"),
        ("exact", "WA"),
        ("lines", "WA"),
        ("open", "RAN"),
        ("checked", "AC"),
        ("refused", "WA"),
        ("extra", "WA"),
        ("lonely", "FAIL"),
        ("system test cases", "SKIP"),
    ];
    run(&["test", "--json"])
        .exits_with(1)
        .prints("abc1-y is interactive")
        .prints("system test cases")
        .has_verdicts(&expected);
    assert_eq!(run(&["run", "a", "1"]).stdout, "1.001");
    run(&["bundle", "a", "--no-test"]).succeeds().prints("abc1-x.rs").prints("edition 2024");
}

const UNUSUAL_SUITE: &str = r#"--- compete.toml
test-suite = "./suites/{{ contest }}/{{ bin_alias }}.yml"
--- round/Cargo.toml
[package]
name = "round"
edition = "2021"
[package.metadata.cargo-compete.bin]
round = { alias = "a", problem = "https://codeforces.com/contest/77/problem/A" }
--- round/suites/77/a.yml
type: Batch
match: { Float: { relative_error: 0.5 } }
cases:
  - { name: joined, in: "1 2", out: "1\n2" }
  - { name: above, in: 1.9, out: 1 }
  - { name: below, in: 0.6, out: 1 }
  - { name: unended, in: 1, out: "1\n", match: Exact }
  - { name: open, in: 1, match: &both { Checker: { cmd: 'test -f Cargo.toml -a -z "${EXPECTED_OUTPUT+x}"' } } }
  - { name: answered, in: 1, out: "", match: *both }
extend:
  - { type: Text, path: ./a, in: "*.in", out: "/out/*" }
  - { type: SystemTestCases, problem: "https://atcoder.jp/contests/x/tasks/y?lang=en" }
--- round/suites/77/a/far/down/deep.in
1
--- round/suites/77/a/out/deep.txt
1
--- round/suites/77/a/far/out/unmatched.txt
1
--- cargo-compete/system-test-cases/atcoder.jp/contests/x/tasks/y/in/system.txt
1"#;

#[test]
fn a_suite_is_found_and_judged_as_cargo_compete_would() {
    let scratch = Scratch::unpack(UNUSUAL_SUITE);
    scratch.write("round/src/main.rs", ECHO_SOLVER);
    let test = || run_in_package(&scratch, "round", &["test", "--json"]);
    test().has_verdicts(&[
        ("joined", "WA"),
        ("above", "AC"),
        ("below", "WA"),
        ("unended", "WA"),
        ("open", "AC"),
        ("answered", "WA"),
        ("deep", "AC"),
        ("system", "RAN"),
    ]);

    scratch.write("round/suites/77/a.yml", "- ".repeat(99_999));
    test().exits_with(2).prints("a.yml").prints("levels deep");
}
