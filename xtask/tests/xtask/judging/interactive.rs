//! Interactive problems.

use std::fs;

use crate::support::{Outcome, Running, Scratch, process, wait_until};

const GUESS_MAIN: &str = "crates/guess/src/main.rs";

/// The function `act`, which runs a script such as `say=a need exit=1`. Both sides of a dialogue use it.
const SCRIPT_RUNNER: &str = r#"
fn act(script: &str) {
    let read = || std::io::stdin().lines().next().map(Result::unwrap);
    for step in script.split_whitespace() {
        match step.split_once('=').unwrap_or((step, "")) {
            ("say", word) => println!("{word}"),
            ("mutter", word) => print!("{word}"),
            ("hear", _) => drop(read()),
            ("need", _) => drop(read().unwrap()),
            ("hear-all", _) => while read().is_some() {},
            ("chat", rounds) => for _ in 0..rounds.parse().unwrap() { println!("x"); read().unwrap(); },
            ("echo", rounds) => for _ in 0..rounds.parse().unwrap() { println!("{}", read().unwrap()) },
            ("flood", _) => loop { println!("{:9999}", "") },
            ("spin", _) => loop { std::hint::black_box(()) },
            ("nap", _) => std::thread::sleep(std::time::Duration::from_millis(700)),
            ("sleep", seconds) => std::thread::sleep(std::time::Duration::from_secs(seconds.parse().unwrap())),
            ("shout", lines) => for _ in 0..lines.parse().unwrap() { println!("{:9999}", "") },
            ("write", word) => std::fs::write(std::env::args().nth(2).unwrap(), word).unwrap(),
            ("sign", file) => std::fs::write(file.replace('~', " "), std::process::id().to_string()).unwrap(),
            ("exit", code) => std::process::exit(code.parse().unwrap()),
            _ => unreachable!(),
        }
    }
}"#;

/// Runs the first line of the input as its script, and sends the second line to the solver.
const INTERACTOR_MAIN: &str = r#"fn main() {
        let input = std::fs::read_to_string(std::env::args().nth(1).unwrap()).unwrap();
        let (own, solvers) = input.split_once('\n').unwrap();
        println!("{solvers}");
        act(own)
    }"#;

/// Runs the first line that it receives as its script.
const SOLVER_MAIN: &str =
    "fn main() { let line = std::io::stdin().lines().next(); act(&line.unwrap().unwrap()) }";

/// The problem `guess`, where each case has the scripts of the interactor and of the solver.
fn with_scripted_sides(judge_keys: &str) -> Scratch {
    let scratch = Scratch::workspace();
    scratch.run(&["new", "guess", "--interactive"]).succeeds();
    scratch.add_judge_keys("guess", judge_keys);
    scratch.write(GUESS_MAIN, format!("{SOLVER_MAIN}{SCRIPT_RUNNER}"));
    scratch.add_helper("guess", "guess-interact.rs", &format!("{INTERACTOR_MAIN}{SCRIPT_RUNNER}"));
    scratch
}

/// Adds a case for each dialogue, runs them all, and asserts their verdicts.
///
/// A dialogue is a row of a table: its name, the interactor's script, the solver's, and the verdict.
#[track_caller]
fn check_dialogues(scratch: &Scratch, dialogues: &[[&str; 4]]) -> Outcome {
    let mut expected = Vec::new();
    for &[name, interactor, solver, verdict] in dialogues {
        scratch.write(&format!("fixtures/guess/{name}.in"), format!("{interactor}\n{solver}"));
        expected.push((name, verdict));
    }
    scratch.run(&["test", "--json"]).exits_with(1).has_verdicts(&expected)
}

#[test]
fn a_newcomers_first_slips_are_named() {
    let scratch = Scratch::workspace();
    scratch.run(&["new", "guess", "--interactive"]).succeeds();
    scratch.write("fixtures/guess/sample-1.dialogue", "The solver reads:\n3");
    for word in ["sample-1", "1", "fixtures/guess/sample-1.dialogue"] {
        scratch.run(&["run", "guess", word]).exits_with(2).prints("the statement's dialogue");
    }
    scratch.run(&["bench", "guess"]).exits_with(1).prints("it is interactive");

    scratch.write("fixtures/guess/tree.in", "3\n1 2\n2 3\n");
    for command in [&["test"][..], &["run", "guess", "tree"]] {
        scratch.run(command).exits_with(1).prints("guess-interact.rs is still the example");
    }

    scratch.write("fixtures/guess/tree.in", "3 2");
    scratch.add_helper("guess", "guess-check.py", "1 / 0");
    scratch.run(&["test"]).exits_with(1).prints_all(&["FAIL tree", "ZeroDivision", "> ! 2"]);

    // This input suits the example, but a judge's problem has another dialogue.
    scratch.write(GUESS_MAIN, "fn main() { println!(\"1\") }");
    scratch.add_judge_keys("guess", "url = 'https://codeforces.com/contest/1/problem/A'");
    scratch.run(&["test"]).exits_with(1).prints("guess-interact.rs is still the example");
}

#[test]
#[ignore = "slow: makes many bundles"]
fn the_scaffold_works_in_every_command() {
    let scratch = Scratch::workspace();
    scratch
        .run(&["new", "guess", "--interactive", "--stress"])
        .succeeds()
        .does_not_print("warning");
    scratch.write("fixtures/guess/small.in", "3 2");
    scratch.run(&["test"]).succeeds().prints("AC   guess");
    scratch.run(&["stress", "guess", "--count", "30"]).succeeds();
    scratch.run(&["bundle"]).succeeds().prints("1 case passed");
    let dialogue = "< 3\n> ? 2\n< no\n> ? 1\n< higher\n> ! 2\n";
    assert_eq!(scratch.run(&["run", "guess", "small"]).succeeds().prints("AC").stdout, dialogue);

    // The binary search now skips past the number.
    scratch.edit(GUESS_MAIN, "middle + 1", "high");
    scratch.write("fixtures/guess/small.in", "4 3");
    for command in [&["test"][..], &["bundle"], &["run", "guess", "small"], &["stress", "guess"]] {
        scratch.run(command).exits_with(1).prints_all(&[
            "WA",
            "the interactor says: expected",
            "> ! ",
        ]);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn testlib_blames_whoever_fails_first() {
    let scratch = with_scripted_sides("output-limit-mib = 1");
    scratch.write("fixtures/guess/unlike-answer.out", "8");
    scratch.write("fixtures/guess/like-answer.out", "7");
    let dialogues = [
        ["right", "need say=b", "say=a need", "AC"],
        ["slow", "need nap say=b need", "say=a need nap say=c", "AC"],
        ["rejected-then-crash", "need exit=1", "say=a need", "WA"],
        ["rejected-then-spin", "need exit=2", "say=a spin", "WA"],
        ["crash-then-rejected", "hear-all exit=2", "exit=5", "RE"],
        ["crash-then-crash", "need", "exit=5", "RE"],
        ["crash-then-spoken-to", "hear-all say=a say=b exit=2", "exit=5", "RE"],
        ["accepted-then-crash", "need", "say=a hear-all exit=5", "RE"],
        ["accepted-then-chatter", "need", "say=a hear-all say=b", "AC"],
        ["quits-early", "hear-all exit=2", "", "WA"],
        ["spins", "need", "spin", "TLE"],
        ["floods", "hear-all", "flood", "OLE"],
        ["no-flush", "need", "mutter=a need", "TLE"],
        ["jury-fails", "exit=3", "need", "FAIL"],
        ["jury-crashes", "exit=101", "need", "FAIL"],
        ["unlike-answer", "write=7", "", "WA"],
        ["like-answer", "write=7", "", "AC"],
        ["long", "echo=3000", "chat=3000", "AC"],
        ["long-and-wrong", "echo=3000 need exit=1", "chat=3000 say=finale need", "WA"],
    ];
    check_dialogues(&scratch, &dialogues).prints_all(&["both sides wait", "flush", "> finale"]);

    // A checker judges what the interactor has written, in place of the comparison.
    let checker = "import sys\nsys.exit(open(sys.argv[2]).read() != '9')";
    scratch.add_helper("guess", "guess-check.py", checker);
    scratch.run(&["test", "--case", "jury-crashes"]).exits_with(1).prints("FAIL").prints("< need");
    scratch
        .run(&["test", "--case", "like-answer"])
        .exits_with(1)
        .prints("2 of 2")
        .prints("the checker says");
}

#[test]
#[cfg(target_os = "linux")]
fn a_solver_is_blamed_only_for_its_own_waiting() {
    let scratch = with_scripted_sides("");
    scratch.set_time_limit_ms("guess", 300);
    let dialogues = [
        ["kept-from-reading", "sleep=3 say=a", "need", "AC"],
        ["kept-from-writing", "sleep=3 hear-all", "shout=99", "AC"],
        ["asleep", "need", "sleep=99", "TLE"],
        ["pipes-full", "flood", "flood", "TLE"],
    ];
    check_dialogues(&scratch, &dialogues).prints("still waiting").prints("pipes are full");
    scratch
        .run(&["test", "--case", "asleep", "--case", "full"])
        .exits_with(1)
        .does_not_print("flush");
}

#[test]
#[ignore = "slow: the dialogues are tens of megabytes long"]
fn a_long_dialogue_runs_once_and_keeps_its_end_and_its_limit() {
    let scratch = with_scripted_sides("output-limit-mib = 30");
    let dialogues = [
        ["late-flood", "echo=3000 hear-all", "chat=3000 shout=4000", "OLE"],
        ["long", "hear-all exit=1", "shout=2000 say=finale", "WA"],
    ];
    check_dialogues(&scratch, &dialogues).prints("> finale");

    let dialogue = scratch.run(&["run", "guess", "long"]).stdout;
    assert!(dialogue.starts_with("< shout"));
    assert!(dialogue.ends_with("> finale\n"));
    assert!(dialogue.contains("lines left out"));

    // The solver now crashes if it is started a second time.
    let mark = scratch.path("once");
    let opening = format!("fn main() {{ std::fs::create_dir({mark:?}).unwrap();");
    scratch.edit(GUESS_MAIN, "fn main() {", &opening);
    scratch.write("fixtures/guess/once.in", "echo=3000\nchat=3000");
    scratch.run(&["test", "--case", "once"]).succeeds();
}

#[test]
#[ignore = "slow: solvers run until their time limit"]
fn kattis_blames_any_crash_of_the_interactor_on_the_jury() {
    let scratch = with_scripted_sides("protocol = 'kattis'");
    let dialogues = [
        ["right", "need exit=42", "say=a", "AC"],
        ["zero", "need", "say=a", "FAIL"],
        ["crash-then-crash", "need", "exit=5", "FAIL"],
        ["crash-then-rejected", "hear-all exit=43", "exit=5", "RE"],
        ["rejected-then-spin", "need exit=43", "say=a spin", "WA"],
        ["accepted-then-spin", "need exit=42", "say=a spin", "TLE"],
    ];
    check_dialogues(&scratch, &dialogues);
}

#[test]
#[cfg(target_os = "linux")]
fn neither_side_outlives_a_killed_tool() {
    let scratch = with_scripted_sides("");
    scratch.set_time_limit_ms("guess", 600_000);

    // Each side writes its id to a file, and loops. A script spells a space in a path as `~`.
    let folder = scratch.root().replace(' ', "~");
    let scripts = format!("sign={folder}/interactor spin\nsign={folder}/solver spin");
    scratch.write("fixtures/guess/endless.in", scripts);
    let pid_of = |side| fs::read_to_string(scratch.path(side)).unwrap_or_default();

    let tool = Running::start(&mut scratch.command(&["test"]));
    wait_until(|| !pid_of("interactor").is_empty());
    wait_until(|| !pid_of("solver").is_empty());
    drop(tool);
    wait_until(|| !process::exists(&pid_of("interactor")));
    wait_until(|| !process::exists(&pid_of("solver")));
}
