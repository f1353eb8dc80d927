//! The `tester` of an AtCoder Heuristic Contest, which starts the solver itself.

use crate::support::Scratch;

/// A contest's tools. The tester's score is the length of the solver's output.
const CONTEST_TOOLS: &str = r#"--- Cargo.toml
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
boast"#;

#[test]
#[ignore = "slow: solvers run until their time limit"]
fn a_solver_that_the_tester_starts_is_held_to_the_limits() {
    let tools = Scratch::unpack(CONTEST_TOOLS);
    let scratch = Scratch::workspace();
    scratch.run(&["new", "p", "--from", tools.root()]).succeeds().prints("5 cases");
    scratch.edit("crates/p/Cargo.toml", "memory-limit-mib = 1024", "memory-limit-mib = 64");
    scratch.run(&["score"]).exits_with(2).prints("needs objective").prints("no time limit");

    scratch.add_judge_keys("p", "objective = 'max'\ntime-limit-ms = 2000");
    let solver = r#"fn main() {
            match &*std::io::read_to_string(std::io::stdin()).unwrap() {
                "spin" => loop {},
                "hog" => print!("{}", std::hint::black_box(vec![1u8; 200 << 20])[0]),
                "boast" => eprintln!("Score = 99"),
                word => { print!("{word}"); assert_eq!(word, "right") }
            }
        }"#;
    scratch.write("crates/p/src/main.rs", solver);
    let verdicts =
        [("right", "AC"), ("spin", "TLE"), ("hog", "MLE"), ("crash", "RE"), ("boast", "WA")];
    let outcome =
        scratch.run(&["score", "--json"]).does_not_print("warning").has_verdicts(&verdicts);
    assert_eq!(outcome.first_problem()["score"], 5);
}

#[test]
#[ignore = "slow: solvers run until their time limit"]
fn a_solver_may_wait_for_a_busy_tester_and_is_watched_after_the_testers_end() {
    let tester = "import subprocess, sys, time
word, solver = input(), subprocess.Popen(sys.argv[1], stdin=-1, stdout=-1, text=True)
while word == 'slow' and time.process_time() < 2: pass
print(word, file=solver.stdin, flush=True)
print('Score =', solver.stdout.readline(), file=sys.stderr)";
    let solver = r#"fn main() {
            let word = std::io::stdin().lines().next().unwrap().unwrap();
            println!("5");
            std::thread::sleep(std::time::Duration::from_millis(100));
            assert_ne!(word, "crash");
            while word == "spin" {}
        }"#;
    let scratch = Scratch::with_echo_problem("protocol = \"ahc\"\nobjective = \"max\"");
    scratch.set_time_limit_ms("p", 200);
    scratch.add_helper("p", "p-interact.py", tester);
    scratch.write("crates/p/src/main.rs", solver);

    let verdicts = [("slow", "AC"), ("crash", "RE"), ("spin", "TLE")];
    for (word, _) in verdicts {
        scratch.write(&format!("fixtures/p/{word}.in"), word);
    }
    scratch.run(&["test", "--json"]).has_verdicts(&verdicts);
}
