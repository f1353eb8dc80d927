//! Programs with a verification mark, and the cases of a copy of Library Checker's problems.

use crate::support::{ECHO_SOLVER, Outcome, Scratch};

/// Library Checker with one problem, whose answer is its input. The hashes are from `sha256sum`.
const PROBLEMS: &str = r#"--- common/print.h
#include <cstdio>
--- sample/echo/info.toml
title = "Echo"
timelimit = 5.0
tests = [{ name = "example.in", number = 1 }, { name = "big.cpp", number = 1 }]
solutions = [{ name = "one.cpp", expect = "WA" }, { name = "slow.cpp", allow_tle = true }]
params = { MOST = 70 }
--- sample/echo/gen/example_00.in
1
--- sample/echo/gen/big.cpp
#include "print.h"
#include "../params.h"
int main(int, char** words) { printf("%lld%s", MOST, words[1]); }
--- sample/echo/sol/correct.cpp
#include "print.h"
#include "../params.h"
int main() { for (int c; (c = getchar()) != EOF;) putchar(c); }
--- sample/echo/sol/one.cpp
#include "print.h"
int main() { putchar('1'); }
--- sample/echo/sol/slow.cpp

--- sample/echo/checker.cpp
#include "print.h"
int main(int, char** f) { return fgetc(fopen(f[2], "r")) != fgetc(fopen(f[3], "r")); }
--- sample/echo/hash.json
{
    "example_00.in": "6b86b273ff34fce19d6b804eff5a3f5747ada4eaa22f1d49c01e52ddb7875b4b",
    "example_00.out": "6b86b273ff34fce19d6b804eff5a3f5747ada4eaa22f1d49c01e52ddb7875b4b",
    "big_00.in": "99ee50221221864d50c60baea6f14d8ac2e235cc6e78be6088cd40cc97fca394",
    "big_00.out": "99ee50221221864d50c60baea6f14d8ac2e235cc6e78be6088cd40cc97fca394"
}"#;

/// Adds an example that prints its input, and is marked as a solution to the problem at `url`.
fn add_marked_example(scratch: &Scratch, name: &str, url: &str) {
    let source = format!("// verification-helper: PROBLEM {url}\n{ECHO_SOLVER}");
    scratch.write(&format!("examples/{name}.rs"), source);
}

#[test]
fn a_marked_program_is_judged_on_cases_that_are_made_once_and_held_to_their_hashes() {
    let problems = Scratch::unpack(PROBLEMS);
    let scratch = Scratch::app("", "fn main() {}");
    let ignore_mark = "\n// competitive-verifier: IGNORE";
    add_marked_example(&scratch, "echo", "https://judge.yosupo.jp/problem/echo");
    add_marked_example(&scratch, "aizu", "https://onlinejudge.u-aizu.ac.jp/problems/ITP1_1_A");
    add_marked_example(
        &scratch,
        "later",
        &format!("https://judge.yosupo.jp/problem/absent{ignore_mark}"),
    );
    scratch.run(&["test"]).exits_with(2).prints("no binary has a judge table");

    let table = format!("[workspace.metadata.judge]\nlibrary-checker = {:?}\n", problems.root());
    scratch.append("Cargo.toml", &table);
    scratch
        .run(&["test"])
        .succeeds()
        .prints_all(&["generating the 2 cases", "AC   echo: 2 cases", "aizu is not run"])
        .does_not_print("later");
    scratch.run(&["run", "echo", "big_00"]).succeeds().prints("700").does_not_print("generating");
    assert!(!problems.exists("sample/echo/params.h"));

    scratch.edit("examples/later.rs", ignore_mark, "");
    scratch
        .run(&["test"])
        .exits_with(1)
        .prints("AC   echo")
        .prints("has no problem \"absent\"")
        .does_not_print("generating");

    problems.edit("sample/echo/info.toml", "70", "80");
    scratch
        .run(&["test", "echo"])
        .exits_with(2)
        .prints("big_00.in of echo is not as its hash.json says");
}

#[test]
fn an_import_runs_the_problems_code_only_when_it_may() {
    let problems = Scratch::unpack(PROBLEMS);
    let scratch = Scratch::workspace();
    let mut import = scratch.command(&["new", "--from"]);
    import.arg(problems.path("sample/echo"));
    Outcome::of(&mut import).exits_with(2).prints("--generate");
    assert!(!scratch.exists("target"));

    Outcome::of(import.arg("--generate")).succeeds().prints_all(&[
        "crates/echo",
        "2 cases",
        "left out 1 solution",
    ]);
    scratch.run(&["test", "--solutions"]).succeeds().prints("ac/correct.cpp").prints("wa/one.cpp");
}

/// Each problem of a JSON report, as its verdict and its name.
fn rows(outcome: &Outcome) -> Vec<String> {
    let mut rows = Vec::new();
    for problem in outcome.report()["problems"].as_array().unwrap() {
        let verdict = problem["verdict"].as_str().unwrap();
        let name = problem["name"].as_str().unwrap();
        rows.push(format!("{verdict} {name}"));
    }
    rows
}

#[test]
fn what_cannot_be_judged_has_a_row() {
    let scratch = Scratch::with_echo_problem("");
    scratch.add_case("p/a", "1", "1");
    scratch.run(&["new", "guess"]).succeeds();
    scratch.add_judge_keys("guess", "interactive = true");
    let add_example = |name: &str, source: &str| {
        scratch.write(&format!("crates/p/examples/{name}.rs"), source);
    };
    add_example("alone", "// competitive-verifier: STANDALONE\nfn main() {}");
    let outcome = scratch.run(&["test", "--json"]).succeeds();
    assert_eq!(rows(&outcome), ["AC p", "SKIP guess", "SKIP crates/p/examples/alone.rs"]);

    // Marks count once the workspace has this key.
    scratch.append("Cargo.toml", "[workspace.metadata.judge]\nlibrary-checker = 'none'\n");
    add_example("broken", "// competitive-verifier: STANDALONE\nfn main() { panic!() }");
    add_example("deep/lost", "// verification-helper: PROBLEM https://judge.example/1");
    add_example("far", "// verification-helper: PROBLEM https://judge.example/2\nfn main() {}");
    let marks = "// competitive-verifier: LOCALCASE ./mine\n// competitive-verifier: ERROR 1e-2";
    add_example("near", &format!("{marks}\nfn main() {{ print!(\"0.501\") }}"));
    scratch.write("crates/p/examples/mine/1.in", "");
    scratch.write("crates/p/examples/mine/1.out", "0.5");

    let outcome = scratch.run(&["test", "--json"]).exits_with(1);
    let expected = [
        "AC alone",
        "RE broken",
        "AC near",
        "AC p",
        "SKIP guess",
        "SKIP far",
        "SKIP crates/p/examples/deep/lost.rs",
    ];
    assert_eq!(rows(&outcome), expected);
}
