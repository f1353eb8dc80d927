//! Interactive problems.

use crate::child::{Running, wait_until};
use crate::scratch::Scratch;

const MAIN: &str = "crates/guess/src/main.rs";
const INTERACTOR: &str = "crates/guess/examples/guess-interact.rs";

/// Each side follows a script: the interactor's is the input's first line, the solver's the second.
const ACTOR: &str = r#"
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

fn theatre(keys: &str) -> Scratch {
    let scratch = Scratch::workspace();
    scratch.run(&["new", "guess", "--interactive"]).expect(0, &[]);
    scratch.set("guess", keys);
    scratch.write(MAIN, format!("fn main() {{ let it = std::io::stdin().lines().next(); act(&it.unwrap().unwrap()) }}{ACTOR}"));
    let main = r#"fn main() {
        let input = std::fs::read_to_string(std::env::args().nth(1).unwrap()).unwrap();
        let (own, solvers) = input.split_once('\n').unwrap();
        println!("{solvers}");
        act(own)
    }"#;
    scratch.write(INTERACTOR, format!("{main}{ACTOR}"));
    scratch
}

/// Each play is a name, the interactor's script, the solver's, and the verdict.
#[track_caller]
fn expect_plays(scratch: &Scratch, plays: &[[&str; 4]], phrases: &[&str]) {
    for [name, interactor, solver, _] in plays {
        scratch.write(&format!("fixtures/guess/{name}.in"), format!("{interactor}\n{solver}"));
    }
    let expected: Vec<_> = plays.iter().map(|play| (play[0], play[3])).collect();
    scratch.run(&["test", "--json"]).expect(1, phrases).expect_verdicts(&expected);
}

#[test]
fn the_scaffold_works_in_every_command() {
    let scratch = Scratch::workspace();
    scratch.run(&["new", "guess", "--interactive", "--stress"]).expect(0, &[]).without("warning");
    scratch.write("fixtures/guess/small.in", "3 2");
    scratch.run(&["test"]).expect(0, &["AC   guess"]);
    scratch.run(&["stress", "guess", "--count", "30"]).expect(0, &[]);
    scratch.run(&["bundle"]).expect(0, &["1 case passed"]);
    let dialogue = "< 3\n> ? 2\n< no\n> ? 1\n< higher\n> ! 2\n";
    assert_eq!(scratch.run(&["run", "guess", "small"]).expect(0, &["AC"]).stdout, dialogue);

    scratch.edit(MAIN, "middle + 1", "high");
    scratch.write("fixtures/guess/small.in", "4 3");
    for command in [&["test"][..], &["bundle"], &["run", "guess", "small"], &["stress", "guess"]] {
        scratch.run(command).expect(1, &["WA", "the interactor says: expected", "> ! "]);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn testlib_blames_whoever_fails_first() {
    let scratch = theatre("output-limit-mib = 1");
    scratch.write("fixtures/guess/unlike-answer.out", "8");
    scratch.write("fixtures/guess/like-answer.out", "7");
    let plays = [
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
    expect_plays(&scratch, &plays, &["both sides wait", "flush", "> finale"]);

    scratch.write(
        "crates/guess/examples/guess-check.py",
        "import sys\nsys.exit(open(sys.argv[2]).read() != '9')",
    );
    scratch.run(&["test", "--case", "jury-crashes"]).expect(1, &["FAIL", "< need"]);
    scratch.run(&["test", "--case", "like-answer"]).expect(1, &["2 of 2", "the checker says"]);
}

#[test]
#[cfg(target_os = "linux")]
fn a_solver_is_blamed_only_for_its_own_waiting() {
    let scratch = theatre("");
    scratch.edit("crates/guess/Cargo.toml", "= 2000", "= 300");
    let plays = [
        ["kept-from-reading", "sleep=3 say=a", "need", "AC"],
        ["kept-from-writing", "sleep=3 hear-all", "shout=99", "AC"],
        ["asleep", "need", "sleep=99", "TLE"],
        ["pipes-full", "flood", "flood", "TLE"],
    ];
    expect_plays(&scratch, &plays, &["still waiting", "pipes are full"]);
    scratch.run(&["test", "--case", "asleep", "--case", "full"]).expect(1, &[]).without("flush");
}

#[test]
fn a_long_dialogue_runs_once_and_keeps_its_end_and_its_limit() {
    let scratch = theatre("output-limit-mib = 30");
    let plays = [
        ["late-flood", "echo=3000 hear-all", "chat=3000 shout=4000", "OLE"],
        ["long", "hear-all exit=1", "shout=2000 say=finale", "WA"],
    ];
    expect_plays(&scratch, &plays, &["> finale"]);
    let dialogue = scratch.run(&["run", "guess", "long"]).stdout;
    assert!(dialogue.starts_with("< shout") && dialogue.ends_with("> finale\n"));
    assert!(dialogue.contains("lines left out"));

    scratch.edit(
        MAIN,
        "fn main() {",
        &format!("fn main() {{ std::fs::create_dir({:?}).unwrap();", scratch.path("once")),
    );
    scratch.write("fixtures/guess/once.in", "echo=3000\nchat=3000");
    scratch.run(&["test", "--case", "once"]).expect(0, &[]);
}

#[test]
fn kattis_blames_any_crash_of_the_interactor_on_the_jury() {
    let plays = [
        ["right", "need exit=42", "say=a", "AC"],
        ["zero", "need", "say=a", "FAIL"],
        ["crash-then-crash", "need", "exit=5", "FAIL"],
        ["crash-then-rejected", "hear-all exit=43", "exit=5", "RE"],
        ["rejected-then-spin", "need exit=43", "say=a spin", "WA"],
        ["accepted-then-spin", "need exit=42", "say=a spin", "TLE"],
    ];
    expect_plays(&theatre("protocol = 'kattis'"), &plays, &[]);
}

#[test]
#[cfg(target_os = "linux")]
fn neither_side_outlives_a_killed_tool() {
    use wait_until;

    let scratch = theatre("");
    scratch.edit("crates/guess/Cargo.toml", "= 2000", "= 600000");
    let files = ["interactor", "solver"].map(|name| scratch.path(name));
    let scripts = files
        .each_ref()
        .map(|it| format!("sign={} spin", it.display().to_string().replace(' ', "~")));
    scratch.write("fixtures/guess/endless.in", scripts.join("\n"));
    let pids = || files.each_ref().map(|it| std::fs::read_to_string(it).unwrap_or_default());

    let tool = Running::start(&mut scratch.command(&["test"]));
    wait_until(|| pids().iter().all(|pid| !pid.is_empty()));
    drop(tool);
    wait_until(|| pids().iter().all(|pid| !std::fs::exists(format!("/proc/{pid}")).unwrap()));
}
