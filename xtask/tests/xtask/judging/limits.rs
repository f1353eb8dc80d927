//! Solvers that break a limit, crash or leave processes behind, and machines that fail.

use std::fs;

use crate::support::{Outcome, Running, SUM_MAIN, SUM_MANIFEST, Scratch, process, wait_until};

/// A solver that does what the first line of its input says, and then prints `done`.
const SCRIPTED_SOLVER: &str = r#"
use std::{hint::black_box, io::Write, process::{Command, Stdio}, thread::sleep, time::Duration};

fn recurse(depth: u64) -> u64 {
    if depth == 0 { 0 } else { black_box(recurse(black_box(depth - 1))) + 1 }
}

fn main() {
    let mut line = String::new();
    std::io::stdin().read_line(&mut line).unwrap();
    let (order, file) = line.trim().split_once(' ').unwrap_or((line.trim(), ""));
    match order {
        "wrong" => print!("not "),
        "loop" => loop { black_box(()) },
        "sleep" => sleep(Duration::from_secs(600)),
        "flood" => loop { let _ = std::io::stdout().write(&[b'\n'; 4096]); },
        "eat" => loop { black_box(vec![1u8; 1 << 20]).leak(); },
        "panic" => panic!("on purpose"),
        "deep" => drop(recurse(1_000_000)),
        "endless" => drop(recurse(u64::MAX)),
        "overflow" => drop(black_box(black_box(255u8) + 1)),
        "nibble" => { black_box(vec![1u8; 30 << 20]).leak(); sleep(Duration::from_secs(600)) }
        "hire-eaters" | "hire-loopers" | "hire-idlers" => {
            let task = match order { "hire-eaters" => "nibble", "hire-loopers" => "loop", _ => "nothing" };
            black_box(vec![1u8; if task == "nothing" { 40 << 20 } else { 0 }]).leak();
            for _ in 0..if task == "nothing" { 100 } else { 3 } {
                let mut child = Command::new(std::env::current_exe().unwrap());
                let mut child = child.stdin(Stdio::piped()).stdout(Stdio::null()).spawn().unwrap();
                writeln!(child.stdin.take().unwrap(), "{task}").unwrap();
                if task == "nothing" { child.wait().unwrap(); }
            }
            sleep(Duration::from_secs(if task == "nothing" { 0 } else { 600 }));
        }
        "breed" | "breed-and-sleep" => {
            let child = Command::new("setsid").args(["sleep", "600"]).spawn().unwrap();
            std::fs::write(file, format!("{} {}\n", std::process::id(), child.id())).unwrap();
            sleep(Duration::from_secs(if order == "breed" { 0 } else { 600 }));
        }
        _ => {}
    }
    println!("done");
}"#;

/// The problem `sum` with [`SCRIPTED_SOLVER`]. `limits` replaces the limits of its judge table.
fn with_scripted_solver(limits: &str) -> Scratch {
    // The limits on the stack and on memory are chosen for an optimised build.
    let scratch = Scratch::with_sum_problem().optimised();
    scratch.write(SUM_MAIN, SCRIPTED_SOLVER);
    scratch.add_case("sum/small", "nothing\n", "done\n");
    scratch.edit(SUM_MANIFEST, "time-limit-ms = 2000\nmemory-limit-mib = 256", limits);
    scratch
}

#[test]
#[cfg(target_os = "linux")]
fn each_misbehaviour_gets_its_verdict() {
    let limits = "time-limit-ms = 1000\nmemory-limit-mib = 64\noutput-limit-mib = 1";
    let scratch = with_scripted_solver(limits);
    let expected = [
        ("wrong", "WA"),
        ("loop", "TLE"),
        ("sleep", "TLE"),
        ("flood", "OLE"),
        ("eat", "MLE"),
        ("panic", "RE"),
        ("endless", "RE"),
        ("deep", "AC"),
        ("overflow", "AC"),
        ("small", "AC"),
    ];
    // The solver never reads past the first line.
    let unread = " ".repeat(1 << 20);
    for (order, _) in expected {
        scratch.add_case(&format!("sum/{order}"), &format!("{order}\n{unread}"), "done\n");
    }
    scratch
        .run(&["test", "--json"])
        .exits_with(1)
        .prints("on purpose")
        .prints("overflowed its stack")
        .has_verdicts(&expected);

    let mut command = scratch.command(&["test", "--case", "overflow", "--debug"]);
    Outcome::of(&mut command).exits_with(1).prints("RE").prints("attempt to add");
    Outcome::of(command.arg("--bundled")).exits_with(1).prints("RE").prints("attempt to add");
}

#[test]
#[cfg(target_os = "linux")]
#[ignore = "slow: solvers run until their time limit"]
fn children_count_towards_the_limits_and_shared_memory_counts_once() {
    let scratch = with_scripted_solver("time-limit-ms = 1500\nmemory-limit-mib = 64");
    let expected =
        [("hire-eaters", "MLE"), ("hire-loopers", "TLE"), ("hire-idlers", "AC"), ("small", "AC")];
    for (order, _) in expected {
        scratch.add_case(&format!("sum/{order}"), order, "done");
    }
    scratch.run(&["test", "--json", "-j1"]).exits_with(1).prints("64 MiB").has_verdicts(&expected);

    let problem = scratch.run(&["test", "--json", "--case", "loopers"]).first_problem();
    let cpu_ms = problem["cases"][0]["cpu_ms"].as_f64().unwrap();
    assert!(cpu_ms > 200.0, "{problem}");
}

#[test]
#[cfg(target_os = "linux")]
fn no_process_outlives_its_case_or_an_interrupt() {
    use std::os::unix::process::CommandExt;

    use rustix::process::{Pid, Signal, kill_process_group};

    let scratch = with_scripted_solver("time-limit-ms = 600000");
    // The solver writes its own id and that of its child to this file, and then a line end.
    let pids = || fs::read_to_string(scratch.path("pids")).unwrap_or_default();
    let are_gone = || !pids().split_whitespace().any(process::exists);

    scratch.add_case("sum/small", &format!("breed {}", scratch.path("pids").display()), "done");
    scratch.run(&["test"]).succeeds();
    assert!(pids().ends_with('\n'));
    assert!(are_gone());

    scratch.remove_file("pids");
    scratch.edit("fixtures/sum/small.in", "breed", "breed-and-sleep");
    let mut tool = Running::start(scratch.command(&["test"]).process_group(0));
    wait_until(|| pids().ends_with('\n'));
    kill_process_group(Pid::from_child(&tool.child), Signal::INT).unwrap();
    assert!(!tool.status().success());
    wait_until(are_gone);
}

#[test]
#[cfg(target_os = "linux")]
fn a_solver_cannot_write_to_its_case() {
    let scratch = Scratch::with_sum_problem();
    scratch.write(SUM_MAIN, "fn main() { std::fs::write(\"/dev/stdin\", \"7\").unwrap() }");
    scratch.run(&["test"]).exits_with(1).prints("WA").prints("3 4");
    scratch.run(&["run", "sum", "small"]).succeeds();
    assert_eq!(scratch.read("fixtures/sum/small.in"), "2\n3 4\n");
}

#[test]
#[cfg(unix)]
fn a_disk_that_takes_nothing_is_no_verdict() {
    let scratch = Scratch::with_sum_problem();
    scratch.run(&["test"]).succeeds();

    // No temporary file can be made below a plain file.
    for command in ["test", "bundle"] {
        Outcome::of(scratch.command(&[command]).env("TMPDIR", scratch.path("Cargo.toml")))
            .exits_with(2)
            .prints("cannot");
    }

    // This compiler fails as rustc does on a full disk.
    let script = "#!/bin/sh\ncase \"$*\" in *main.rs*) echo 'error: No space left on device' >&2; exit 1;; esac\nexec \"$@\"";
    scratch.write_script("full", script);
    scratch.edit(SUM_MAIN, "{sum}", "{sum} ");
    for command in ["test", "bundle"] {
        Outcome::of(scratch.command(&[command]).env("RUSTC_WRAPPER", scratch.path("full")))
            .exits_with(2)
            .prints("the disk is full")
            .prints("No space left")
            .does_not_print("CE");
    }

    // The same words from the solver prove nothing about the disk.
    scratch.write(SUM_MAIN, "fn main() { panic!(\"No space left on device\") }");
    scratch.run(&["test"]).exits_with(1).prints("RE");
}
