//! `xtask score`, and the tools of heuristic contests.

use serde_json::json;

use crate::child::Running;
use crate::scratch::Scratch;

/// Makes the solver print its input's number times `factor`.
fn scale_by(scratch: &Scratch, factor: &str) {
    let number = "std::io::read_to_string(std::io::stdin()).unwrap().parse::<u32>().unwrap()";
    scratch.write(
        "crates/p/src/main.rs",
        format!("fn main() {{ let n = {number}; print!(\"{{}}\", n * {factor}); }}"),
    );
}

#[test]
fn runs_are_kept_and_rated_against_the_best_on_each_input() {
    let scratch = Scratch::echoing("protocol = \"ahc\"\nobjective = \"min\"");
    scratch.write(
        "crates/p/examples/p-check.py",
        "import sys\nprint('Score =', open(sys.argv[2]).read())",
    );
    (1..=8).for_each(|it| scratch.write(&format!("fixtures/p/{it}.in"), it.to_string()));
    scale_by(&scratch, "4");
    scratch
        .run(&["score", "--note", "first"])
        .expect(0, &["total 144", "run 1 has a mean of 100.00%"]);
    scale_by(&scratch, "1");
    scratch
        .run(&["score", "--against", "first"])
        .expect(0, &["won 8, lost 0, tied 0; better beyond noise"]);
    scale_by(&scratch, "match n { 1 => 0, 2 => 2, _ => 1 }");
    let phrases = [
        "WA   1:",
        "no total",
        "81.25%",
        "worst 1: failed\n  worst 2: 50.00%",
        "won 0, lost 2, tied 6; within noise",
    ];
    scratch.run(&["score", "--against", "2"]).expect(1, &phrases);
    let runs = scratch.run(&["score", "--list", "--json"]).problem()["runs"].clone();
    assert_eq!(
        [0, 1, 2].map(|it| runs[it]["relative"].clone()),
        [json!(25), json!(100), json!(81.25)]
    );
    assert_eq!([1, 2].map(|it| runs[it]["score"].clone()), [json!(36), json!(null)]);
    scratch.run(&["score", "--against", "9"]).expect(2, &["no run has"]);

    // A best belongs to its input, and not to the name.
    scratch.write("fixtures/p/1.in", "100");
    scratch.write("fixtures/p/2.in", "200");
    let both = [0, 1].map(|_| Running::start(&mut scratch.command(&["score"])));
    for run in both {
        crate::scratch::Outcome::from(run.output()).expect(0, &["100.00%"]);
    }
    assert_eq!(scratch.path("crates/p/scores").read_dir().unwrap().count(), 5);
}

#[test]
fn a_solver_that_the_tester_starts_is_held_to_the_limits() {
    let tools = Scratch::unpack(
        r#"--- Cargo.toml
[package]
name = "tools"
edition = "2021"
--- src/bin/vis.rs
fn main() {}
--- src/bin/tester.rs
use std::process::{Command, Stdio};
fn main() {
    let solver = std::env::args().nth(1).unwrap();
    let said = Command::new(solver).stdin(Stdio::inherit()).stderr(Stdio::inherit()).output().unwrap();
    eprintln!("Score = {}", said.stdout.len());
}
--- in/right.txt
right
--- in/spin.txt
spin
--- in/hog.txt
hog
--- in/crash.txt
crash
--- in/boast.txt
boast"#,
    );
    let scratch = Scratch::workspace();
    scratch.run(&["new", "p", "--from", tools.path("").to_str().unwrap()]).expect(0, &["5 cases"]);
    scratch.edit("crates/p/Cargo.toml", "memory-limit-mib = 1024", "memory-limit-mib = 64");
    scratch.run(&["score"]).expect(2, &["needs objective", "no time limit"]);
    scratch.set("p", "objective = 'max'\ntime-limit-ms = 2000");
    scratch.write(
        "crates/p/src/main.rs",
        r#"fn main() {
            match &*std::io::read_to_string(std::io::stdin()).unwrap() {
                "spin" => loop {},
                "hog" => print!("{}", std::hint::black_box(vec![1u8; 200 << 20])[0]),
                "boast" => eprintln!("Score = 99"),
                word => { print!("{word}"); assert_eq!(word, "right") }
            }
        }"#,
    );
    let verdicts =
        [("right", "AC"), ("spin", "TLE"), ("hog", "MLE"), ("crash", "RE"), ("boast", "WA")];
    assert_eq!(
        scratch.run(&["score", "--json"]).without("warning").expect_verdicts(&verdicts).problem()["score"],
        5
    );
}

#[test]
fn a_solver_may_wait_for_a_busy_tester_and_is_watched_after_the_testers_end() {
    let scratch = Scratch::echoing("protocol = \"ahc\"\nobjective = \"max\"");
    scratch.edit("crates/p/Cargo.toml", "time-limit-ms = 2000", "time-limit-ms = 200");
    scratch.write(
        "crates/p/examples/p-interact.py",
        "import subprocess, sys, time
word, solver = input(), subprocess.Popen(sys.argv[1], stdin=-1, stdout=-1, text=True)
while word == 'slow' and time.process_time() < 2: pass
print(word, file=solver.stdin, flush=True)
print('Score =', solver.stdout.readline(), file=sys.stderr)",
    );
    scratch.write(
        "crates/p/src/main.rs",
        r#"fn main() {
            let word = std::io::stdin().lines().next().unwrap().unwrap();
            println!("5");
            std::thread::sleep(std::time::Duration::from_millis(100));
            assert_ne!(word, "crash");
            while word == "spin" {}
        }"#,
    );
    ["slow", "crash", "spin"]
        .iter()
        .for_each(|it| scratch.write(&format!("fixtures/p/{it}.in"), it));
    scratch.run(&["test", "--json"]).expect_verdicts(&[
        ("slow", "AC"),
        ("crash", "RE"),
        ("spin", "TLE"),
    ]);
}

/// A problem whose testlib checker gives the solver's output as its points.
fn scored_by_output(objective: &str) -> Scratch {
    let scratch = Scratch::echoing(&format!("objective = '{objective}'"));
    let checker =
        "import sys\nprint('points', open(sys.argv[2]).read(), file=sys.stderr)\nsys.exit(7)";
    scratch.write("crates/p/examples/p-check.py", checker);
    scratch
}

#[test]
fn a_cost_of_zero_is_the_best_and_every_digit_is_kept() {
    let scratch = scored_by_output("min");
    scratch.write("fixtures/p/zero.in", "0");
    for number in 1..30 {
        let cost = 1e3 * f64::from(number).sqrt() / f64::from(number + 2).ln();
        scratch.write(&format!("fixtures/p/{number}.in"), cost.to_string());
    }
    scratch.run(&["score"]).expect(0, &["100.00%"]);
    scratch.run(&["score", "--against", "1"]).expect(0, &["won 0, lost 0, tied 30"]);
}

#[test]
fn only_runs_under_one_checker_are_rated_together() {
    let scratch = scored_by_output("max");
    scratch.write("fixtures/p/a.in", "5");
    // As an earlier release kept it. The digest is by `sha256sum`.
    let kept = json!({
        "time": "2026-01-01T00:00:00Z", "note": null, "commit": null, "total": 10.0,
        "cases": { "a": { "input": "ef2d127de37b942b", "score": 10.0 } },
    });
    scratch.write("crates/p/scores/0001.json", kept.to_string());
    scratch.run(&["score"]).expect(0, &["run 2 has a mean of 50.00%"]);

    scratch.edit("crates/p/examples/p-check.py", "open(sys.argv[2]).read()", "1");
    scratch.run(&["score"]).expect(0, &["100.00%", "2 runs that another checker scored"]);
    scratch.run(&["score", "--against", "2"]).expect(2, &["run 2 was scored by another checker"]);
    scratch.run(&["score", "--list"]).expect(0, &["(scored by another checker)"]);

    scratch.run(&["run", "p", "a", "-o", "crates/p/scores/0001.json"]).expect(2, &["a kept run"]);
    scratch.write("crates/p/scores/0002.json", "{");
    scratch.run(&["score"]).expect(2, &["0002.json is damaged"]);
}

#[test]
fn a_scorer_that_is_not_understood_is_not_the_solvers_fault() {
    let scratch = Scratch::echoing("protocol = 'ahc'\nobjective = 'max'");
    scratch.write("fixtures/p/a.in", "5");
    scratch.run(&["score"]).expect(2, &["add a checker"]);
    scratch.write("crates/p/examples/p-check.py", "print(4200)");
    assert_eq!(scratch.run(&["test", "--json"]).expect(0, &[]).problem()["score"], 4200);
    scratch.write("crates/p/examples/p-check.py", "print('score: 4200')");
    scratch.run(&["test"]).expect(1, &["FAIL", "no line `Score = N`"]);
}

#[test]
fn a_trial_run_shows_its_cases_and_moves_no_best() {
    let scratch = Scratch::echoing("protocol = 'ahc'\nobjective = 'max'");
    let checker = "import os, sys\nprint('Score =', int(open(sys.argv[2]).read()) * int(os.environ.get('GAIN', 1)))";
    scratch.write("crates/p/examples/p-check.py", checker);
    scratch.write("fixtures/p/a.in", "10");
    scratch.write("fixtures/p/b.in", "30");
    scratch.run(&["score", "--outputs", "out"]).expect(0, &["run 1"]);
    assert_eq!(scratch.read("out/b.out"), "30");
    scratch.run(&["score", "--outputs", "fixtures/p/out"]).expect(2, &["a folder of cases"]);

    scratch
        .run(&["score", "--case", "b", "--verbose"])
        .expect(0, &["total 30", "not kept", "100.00%"]);
    let mut better = scratch.command(&["score", "--no-keep", "--json"]);
    let trial = crate::scratch::Outcome::of(better.env("GAIN", "2")).problem();
    assert_eq!((&trial["score"], &trial["relative"]), (&80.into(), &200.into()));
    assert!(trial["run"].is_null() && !scratch.path("crates/p/scores/0002.json").exists());
}
