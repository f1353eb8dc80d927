//! Packages and folders of cargo-compete and oj, used as they are.

use crate::scratch::{Outcome, Scratch, xtask};

const ECHO: &str =
    "fn main() { print!(\"{}\", std::io::read_to_string(std::io::stdin()).unwrap()) }";

#[test]
#[cfg(unix)]
fn a_cargo_compete_package_has_its_aliases_and_suites() {
    let scratch = Scratch::unpack(
        r#"--- compete.toml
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
timelimit: 2s"#,
    );
    ["x", "y"].iter().for_each(|it| scratch.write(&format!("abc1/src/{it}.rs"), ECHO));
    let run = |arguments: &[&str]| {
        Outcome::of(xtask(&scratch.path("abc1"), arguments).env("XDG_CACHE_HOME", scratch.path("")))
    };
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
        .expect(1, &["abc1-y is interactive", "system test cases"])
        .expect_verdicts(&expected);
    assert_eq!(run(&["run", "a", "1"]).stdout, "1.001");
    run(&["bundle", "a", "--no-test"]).expect(0, &["abc1-x.rs", "edition 2024"]);
}

#[test]
fn an_oj_folder_belongs_to_its_package() {
    let scratch = Scratch::app("", ECHO);
    for (name, text) in [
        ("sample-1.in", "1"),
        ("sample-1.out", "1"),
        ("sample-2.in", "1"),
        ("sample-2.out", "2"),
        ("mine.in", "3"),
    ] {
        scratch.write(&format!("test/{name}"), text);
    }
    scratch.run(&["test", "--json"]).expect_verdicts(&[
        ("sample-1", "AC"),
        ("sample-2", "WA"),
        ("mine", "RAN"),
    ]);

    std::fs::remove_file(scratch.path("src/main.rs")).unwrap();
    ["a", "b"].iter().for_each(|it| scratch.write(&format!("src/bin/{it}.rs"), ECHO));
    scratch.write("test/b/1.in", "1");
    scratch.run(&["test"]).expect(1, &["RAN  b", "move its cases to test/<binary>"]);
}

#[test]
#[cfg(unix)]
fn a_suite_is_found_and_judged_as_cargo_compete_would() {
    let scratch = Scratch::unpack(
        r#"--- compete.toml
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
1"#,
    );
    scratch.write("round/src/main.rs", ECHO);
    let mut command = xtask(&scratch.path("round"), &["test", "--json"]);
    Outcome::of(command.env("XDG_CACHE_HOME", scratch.path(""))).expect_verdicts(&[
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
    Outcome::of(&mut command).expect(2, &["a.yml", "levels deep"]);
}
