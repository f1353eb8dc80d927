//! `xtask test` and `xtask run` on solvers, fixtures and checkers that misbehave.

use std::fs;

use crate::child::{Running, wait_until};
use crate::scratch::{Outcome, Scratch};

const MAIN: &str = "crates/sum/src/main.rs";

/// Does what its input says.
const PUPPET: &str = r#"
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

fn puppet(limits: &str) -> Scratch {
    let scratch = Scratch::with_problem(&[]);
    scratch.write(MAIN, PUPPET);
    scratch.case("sum/small", "nothing\n", "done\n");
    scratch.edit("crates/sum/Cargo.toml", "time-limit-ms = 2000\nmemory-limit-mib = 256", limits);
    scratch
}

#[test]
#[cfg(target_os = "linux")]
fn each_misbehaviour_gets_its_verdict() {
    let scratch = puppet("time-limit-ms = 1000\nmemory-limit-mib = 64\noutput-limit-mib = 1");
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
    for (order, _) in expected {
        // None of them reads past the first line.
        scratch.case(
            &format!("sum/{order}"),
            &format!("{order}\n{}", " ".repeat(1 << 20)),
            "done\n",
        );
    }
    scratch
        .run(&["test", "--json"])
        .expect(1, &["on purpose", "overflowed its stack"])
        .expect_verdicts(&expected);
    for flags in [&["--debug"][..], &["--debug", "--bundled"]] {
        scratch
            .run(&[&["test", "--case", "overflow"], flags].concat())
            .expect(1, &["RE", "attempt to add"]);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn children_count_towards_the_limits_and_shared_memory_counts_once() {
    let scratch = puppet("time-limit-ms = 1500\nmemory-limit-mib = 64");
    let expected =
        [("hire-eaters", "MLE"), ("hire-loopers", "TLE"), ("hire-idlers", "AC"), ("small", "AC")];
    for (order, _) in expected {
        scratch.case(&format!("sum/{order}"), order, "done");
    }
    scratch.run(&["test", "--json", "-j1"]).expect(1, &["64 MiB"]).expect_verdicts(&expected);
    let report = scratch.run(&["test", "--json", "--case", "loopers"]).stdout;
    let report: serde_json::Value = serde_json::from_str(&report).unwrap();
    assert!(report["problems"][0]["cases"][0]["cpu_ms"].as_f64() > Some(200.0), "{report}");
}

#[test]
#[cfg(unix)]
fn a_disk_that_takes_nothing_is_no_verdict() {
    let scratch = Scratch::with_problem(&[]);
    scratch.run(&["test"]).expect(0, &[]);
    for command in ["test", "bundle"] {
        Outcome::of(scratch.command(&[command]).env("TMPDIR", scratch.path("Cargo.toml")))
            .expect(2, &["cannot"]);
    }
    // A compiler that fails as it does on a full disk.
    let script = "#!/bin/sh\ncase \"$*\" in *main.rs*) echo 'error: No space left on device' >&2; exit 1;; esac\nexec \"$@\"";
    scratch.script("full", script);
    scratch.edit(MAIN, "{sum}", "{sum} ");
    for command in ["test", "bundle"] {
        Outcome::of(scratch.command(&[command]).env("RUSTC_WRAPPER", scratch.path("full")))
            .expect(2, &["the disk is full", "No space left"])
            .without("CE");
    }
    scratch.write(MAIN, "fn main() { panic!(\"No space left on device\") }");
    scratch.run(&["test"]).expect(1, &["RE"]);
}

#[test]
#[cfg(target_os = "linux")]
fn no_process_outlives_its_case_or_an_interrupt() {
    use std::os::unix::process::CommandExt;

    use rustix::process::{Pid, Signal, kill_process_group};

    let scratch = puppet("time-limit-ms = 600000");
    let pids = || fs::read_to_string(scratch.path("pids")).unwrap_or_default();
    let are_gone =
        || pids().split_whitespace().all(|pid| !fs::exists(format!("/proc/{pid}")).unwrap());

    scratch.case("sum/small", &format!("breed {}", scratch.path("pids").display()), "done");
    scratch.run(&["test"]).expect(0, &[]);
    assert!(pids().ends_with('\n') && are_gone());

    fs::remove_file(scratch.path("pids")).unwrap();
    scratch.edit("fixtures/sum/small.in", "breed", "breed-and-sleep");
    let mut tool = Running::start(scratch.command(&["test"]).process_group(0));
    wait_until(|| pids().ends_with('\n'));
    kill_process_group(Pid::from_child(&tool.child), Signal::INT).unwrap();
    assert!(!tool.status().success());
    wait_until(are_gone);
}

#[test]
fn the_report_names_each_failure_and_its_first_difference() {
    let scratch = Scratch::with_problem(&[]);
    scratch.case("sum/windows", "1\r\n5\r\n", "\u{FEFF}5 \r\n\r\n");
    scratch.case("sum/wrong", "1 5", "\n6");
    scratch.case("sum/short", "1 5", "5\n9");
    scratch.write("fixtures/sum/other-name.in", "1 5");
    scratch.write("fixtures/sum/other-name.ans", "5");
    scratch.write("fixtures/sum/no-answer.in", "1 5");
    scratch.write("fixtures/sum/no-input.out", "5");
    scratch.write("fixtures/sum/refused/accepted.in", "1 5");
    scratch.write("fixtures/sun/lost.in", "1 5");
    let report = scratch.run(&["test", "--jobs", "3"]).expect(1, &["slowest", "peak"]).stdout;
    let timeless: Vec<&str> =
        report.lines().filter_map(|line| line.split(", slowest").next()).collect();
    insta::assert_snapshot!(timeless.join("\n"));
    // The report above has no room for this case's texts.
    let marked = "expected:\n           \n           6\n           ^\n       output:\n           5\n           ^\n";
    scratch.run(&["test", "--case", "wrong"]).expect(1, &[marked]);

    assert_eq!(
        scratch
            .run(&["test", "--case", "sm*", "--case", "window"])
            .expect(0, &["2 cases"])
            .stdout
            .lines()
            .count(),
        1
    );
    scratch
        .run(&["test", "--case", "small", "--case", "nothing"])
        .expect(2, &["no case matches \"nothing\""]);
    scratch.run(&["test", "sun"]).expect(2, &["sun", "sum"]);
    scratch.edit("crates/sum/Cargo.toml", "time-limit-ms", "float-tolerance = 0.2\ntime-limit-ms");
    scratch.run(&["test", "--case", "wrong"]).expect(0, &[]);
    scratch.edit("crates/sum/Cargo.toml", "time-limit-ms", "time-limit");
    scratch.run(&["test"]).expect(2, &["unknown field `time-limit`"]);
}

#[test]
fn a_problem_that_cannot_be_tested_fails_alone() {
    let scratch = Scratch::with_problem(&[]);
    for name in ["broken", "empty"] {
        scratch.run(&["new", name]).expect(0, &[]);
    }
    scratch.write("crates/broken/src/main.rs", "fn main() { oops }");
    scratch.run(&["test"]).expect(1, &["CE   broken", "FAIL empty: no cases", "AC   sum"]);
}

#[test]
#[cfg(target_os = "linux")]
fn a_solver_cannot_write_to_its_case() {
    let scratch = Scratch::with_problem(&[]);
    scratch.write(MAIN, "fn main() { std::fs::write(\"/dev/stdin\", \"7\").unwrap() }");
    scratch.run(&["test"]).expect(1, &["WA", "3 4"]);
    scratch.run(&["run", "sum", "small"]).expect(0, &[]);
    assert_eq!(scratch.read("fixtures/sum/small.in"), "2\n3 4\n");
}

#[test]
fn a_problem_that_was_named_is_never_left_out() {
    let scratch = Scratch::with_problem(&[]);
    scratch.run(&["new", "b-guess"]).expect(0, &[]);
    scratch.case("b-guess/other", "1 5", "5");
    scratch.run(&["test", "sum", "b", "--case", "small"]).expect(2, &["no case of b-guess"]);
    scratch.set("b-guess", "interactive = true");
    scratch.run(&["test", "sum", "b"]).expect(2, &["b-guess is interactive"]);
    scratch.run(&["test"]).expect(0, &["b-guess is interactive"]);
}

#[test]
fn faults_of_the_helpers_are_told_from_the_solvers() {
    let scratch = Scratch::with_problem(&["--stress", "--checker"]);
    let checker = "crates/sum/examples/sum-check.rs";
    scratch.write("fixtures/sum/generated.txt", "# A comment\n1 100\n");
    scratch.run(&["test"]).expect(0, &["2 cases"]);
    scratch.case("sum/small", "1 5", "6");
    scratch.run(&["test"]).expect(1, &["WA   small: the checker says"]);
    scratch.edit(
        checker,
        "    if output.split",
        "    if answer == \"6\" { return Err(\"not six\".into()); }\n    if output.split",
    );
    scratch.run(&["test"]).expect(1, &["FAIL small", "wrong ANSWER: not six"]);
    scratch.write(checker, "fn main() { panic!() }");
    scratch.write("crates/sum/examples/sum-generate.rs", "fn main() { panic!() }");
    scratch.run(&["test"]).expect(
        1,
        &[
            "FAIL small: fault in the tests: the checker",
            "FAIL generated/1-100: fault in the tests: the generator",
        ],
    );
    scratch.write("fixtures/sum/generated.txt", "1 many\n");
    scratch.run(&["test"]).expect(2, &["generated.txt:1"]);
}

#[test]
fn snapshots_pin_bytes_and_never_a_wrong_answer() {
    let scratch = Scratch::with_problem(&[]);
    let (snapshot, proposal) =
        ("crates/sum/snapshots/small.snap", "crates/sum/snapshots/small.snap.new");
    scratch.run(&["test", "--bless"]).expect(0, &["1 snapshot written"]);
    let pinned = scratch.read(snapshot);

    scratch.edit(MAIN, "{sum}", "{sum} ");
    Outcome::of(scratch.command(&["test"]).env("INSTA_FORCE_PASS", "1"))
        .expect(1, &["SNAP small", "+ stdout: \"7 \\n\""]);
    let proposed = scratch.read(proposal);
    assert!(insta::Snapshot::from_file(&scratch.path(proposal)).is_ok());

    scratch.edit(MAIN, "{sum} ", "1{sum}");
    scratch.run(&["test", "--bless"]).expect(1, &["WA"]);
    assert!(scratch.read(snapshot) == pinned && !scratch.path(proposal).exists());

    scratch.edit(MAIN, "1{sum}", "{sum} ");
    scratch.write(snapshot, proposed);
    scratch.run(&["test"]).expect(0, &[]);
    scratch.write("crates/sum/snapshots/gone.snap", pinned);
    scratch.run(&["test"]).expect(1, &["gone.snap has no case"]);
}

#[test]
fn run_passes_streams_and_exit_code_through() {
    let scratch = Scratch::with_problem(&["--stress"]);
    scratch.write("fixtures/sum/generated.txt", "1 0\n");
    scratch.write("my input.txt", "1 9");
    for (input, output) in [("small", "7\n"), ("my input.txt", "9\n"), ("generated/1-0", "0\n")] {
        assert_eq!(
            scratch.run(&["run", "sum", input]).expect(0, &["time", "memory"]).stdout,
            output
        );
    }
    let stdin = fs::File::open(scratch.path("my input.txt")).unwrap();
    assert_eq!(Outcome::of(scratch.command(&["run", "sum"]).stdin(stdin)).stdout, "9\n");
    scratch.run(&["run", "sum"]).expect(101, &["panicked"]);
    scratch.run(&["run", "sum", "large"]).expect(2, &["neither a file nor a case"]);
}
