//! `xtask score`: keeping runs, and rating them against each other.

use serde_json::{Value, json};

use crate::support::{Outcome, Running, Scratch};

const CHECKER_PATH: &str = "crates/p/examples/p-check.py";

/// Makes the solver print its input's number `n` times the expression `factor`.
fn scale_by(scratch: &Scratch, factor: &str) {
    let number = "std::io::read_to_string(std::io::stdin()).unwrap().parse::<u32>().unwrap()";
    let main = format!("fn main() {{ let n = {number}; print!(\"{{}}\", n * {factor}); }}");
    scratch.write("crates/p/src/main.rs", main);
}

#[test]
fn runs_are_kept_and_rated_against_the_best_on_each_input() {
    let scratch = Scratch::with_echo_problem("protocol = \"ahc\"\nobjective = \"min\"");
    scratch.write(CHECKER_PATH, "import sys\nprint('Score =', open(sys.argv[2]).read())");
    for number in 1..=8 {
        scratch.write(&format!("fixtures/p/{number}.in"), number.to_string());
    }

    scale_by(&scratch, "4");
    scratch
        .run(&["score", "--note", "first"])
        .succeeds()
        .prints("total 144")
        .prints("run 1 has a mean of 100.00%");

    scale_by(&scratch, "1");
    scratch
        .run(&["score", "--against", "first"])
        .succeeds()
        .prints("won 8, lost 0, tied 0; better beyond noise");

    // Under this protocol, a score of 0 is a wrong answer.
    scale_by(&scratch, "match n { 1 => 0, 2 => 2, _ => 1 }");
    scratch.run(&["score", "--against", "2"]).exits_with(1).prints_all(&[
        "WA   1:",
        "no total",
        "81.25%",
        "worst 1: failed\n  worst 2: 50.00%",
        "won 0, lost 2, tied 6; within noise",
    ]);

    let problem = scratch.run(&["score", "--list", "--json"]).first_problem();
    let runs = &problem["runs"];
    assert_eq!(runs[0]["relative"], json!(25));
    assert_eq!(runs[1]["relative"], json!(100));
    assert_eq!(runs[2]["relative"], json!(81.25));
    assert_eq!(runs[1]["score"], json!(36));
    assert_eq!(runs[2]["score"], Value::Null);
    scratch.run(&["score", "--against", "9"]).exits_with(2).prints("no run has");

    // A best score belongs to its input, and not to the case's name. Two runs at once are both kept.
    scratch.write("fixtures/p/1.in", "100");
    scratch.write("fixtures/p/2.in", "200");
    let first = Running::start(&mut scratch.command(&["score"]));
    let second = Running::start(&mut scratch.command(&["score"]));
    Outcome::from(first.output()).succeeds().prints("100.00%");
    Outcome::from(second.output()).succeeds().prints("100.00%");
    assert_eq!(scratch.count_entries("crates/p/scores"), 5);
}

/// A problem whose testlib checker gives the solver's output as its points.
fn scored_by_output(objective: &str) -> Scratch {
    let scratch = Scratch::with_echo_problem(&format!("objective = '{objective}'"));
    let checker =
        "import sys\nprint('points', open(sys.argv[2]).read(), file=sys.stderr)\nsys.exit(7)";
    scratch.write(CHECKER_PATH, checker);
    scratch
}

#[test]
fn a_cost_of_zero_is_the_best_and_every_digit_is_kept() {
    let scratch = scored_by_output("min");
    scratch.write("fixtures/p/zero.in", "0");
    // These costs need every digit of an `f64`.
    for number in 1..30 {
        let cost = 1e3 * f64::from(number).sqrt() / f64::from(number + 2).ln();
        scratch.write(&format!("fixtures/p/{number}.in"), cost.to_string());
    }

    scratch.run(&["score"]).succeeds().prints("100.00%");
    scratch.run(&["score", "--against", "1"]).succeeds().prints("won 0, lost 0, tied 30");
}

#[test]
fn only_runs_under_one_checker_are_rated_together() {
    let scratch = scored_by_output("max");
    scratch.write("fixtures/p/a.in", "5");
    // This is a run as an earlier release kept it. The input's digest is from `sha256sum`.
    let kept = json!({
        "time": "2026-01-01T00:00:00Z", "note": null, "commit": null, "total": 10.0,
        "cases": { "a": { "input": "ef2d127de37b942b", "score": 10.0 } },
    });
    scratch.write("crates/p/scores/0001.json", kept.to_string());
    scratch.run(&["score"]).succeeds().prints("run 2 has a mean of 50.00%");

    scratch.edit(CHECKER_PATH, "open(sys.argv[2]).read()", "1");
    scratch
        .run(&["score"])
        .succeeds()
        .prints("100.00%")
        .prints("2 runs that another checker scored");
    scratch
        .run(&["score", "--against", "2"])
        .exits_with(2)
        .prints("run 2 was scored by another checker");
    scratch.run(&["score", "--list"]).succeeds().prints("(scored by another checker)");

    scratch
        .run(&["run", "p", "a", "-o", "crates/p/scores/0001.json"])
        .exits_with(2)
        .prints("a kept run");
    scratch.write("crates/p/scores/0002.json", "{");
    scratch.run(&["score"]).exits_with(2).prints("0002.json is damaged");
}

#[test]
fn a_scorer_that_is_not_understood_is_not_the_solvers_fault() {
    let scratch = Scratch::with_echo_problem("protocol = 'ahc'\nobjective = 'max'");
    scratch.write("fixtures/p/a.in", "5");
    scratch.run(&["score"]).exits_with(2).prints("add a checker");

    scratch.write(CHECKER_PATH, "print(4200)");
    assert_eq!(scratch.run(&["test", "--json"]).succeeds().first_problem()["score"], 4200);

    scratch.write(CHECKER_PATH, "print('score: 4200')");
    scratch.run(&["test"]).exits_with(1).prints("FAIL").prints("no line `Score = N`");
}

#[test]
fn a_trial_run_shows_its_cases_and_moves_no_best() {
    let scratch = Scratch::with_echo_problem("protocol = 'ahc'\nobjective = 'max'");
    let checker = "import os, sys\nprint('Score =', int(open(sys.argv[2]).read()) * int(os.environ.get('GAIN', 1)))";
    scratch.write(CHECKER_PATH, checker);
    scratch.write("fixtures/p/a.in", "10");
    scratch.write("fixtures/p/b.in", "30");

    scratch.run(&["score", "--outputs", "out"]).succeeds().prints("run 1");
    assert_eq!(scratch.read("out/b.out"), "30");
    scratch
        .run(&["score", "--outputs", "fixtures/p/out"])
        .exits_with(2)
        .prints("a folder of cases");

    scratch
        .run(&["score", "--case", "b", "--verbose"])
        .succeeds()
        .prints_all(&["total 30", "not kept", "100.00%"]);

    let mut better = scratch.command(&["score", "--no-keep", "--json"]);
    let trial = Outcome::of(better.env("GAIN", "2")).first_problem();
    assert_eq!(trial["score"], json!(80));
    assert_eq!(trial["relative"], json!(200));
    assert!(trial["run"].is_null());
    assert!(!scratch.exists("crates/p/scores/0002.json"));
}
