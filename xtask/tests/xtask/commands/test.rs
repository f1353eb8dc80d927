//! `xtask test`: which problems and cases it runs, what it reports, and its snapshots.

use crate::support::{Outcome, SUM_MAIN, SUM_MANIFEST, Scratch};

/// Cuts the times and the memory, which change from run to run, off each line of a report.
fn without_measurements(report: &str) -> String {
    let lines: Vec<&str> =
        report.lines().filter_map(|line| line.split(", slowest").next()).collect();
    lines.join("\n")
}

#[test]
fn the_report_names_each_failure_and_its_first_difference() {
    let scratch = Scratch::with_sum_problem();
    scratch.add_case("sum/windows", "1\r\n5\r\n", "\u{FEFF}5 \r\n\r\n");
    scratch.add_case("sum/wrong", "1 5", "\n6");
    scratch.add_case("sum/short", "1 5", "5\n9");
    scratch.write("fixtures/sum/other-name.in", "1 5");
    scratch.write("fixtures/sum/other-name.ans", "5");
    scratch.write("fixtures/sum/no-answer.in", "1 5");
    scratch.write("fixtures/sum/no-input.out", "5");
    scratch.write("fixtures/sum/refused/accepted.in", "1 5");
    scratch.write("fixtures/sun/lost.in", "1 5");

    let report =
        scratch.run(&["test", "--jobs", "3"]).exits_with(1).prints("slowest").prints("peak").stdout;
    insta::assert_snapshot!(without_measurements(&report));

    // The report above has no room for this case's texts.
    let marked = "expected:\n           \n           6\n           ^\n       output:\n           5\n           ^\n";
    scratch.run(&["test", "--case", "wrong"]).exits_with(1).prints(marked);

    let selected = scratch.run(&["test", "--case", "sm*", "--case", "window"]);
    let report = selected.succeeds().prints("2 cases").stdout;
    assert_eq!(report.lines().count(), 1);
    scratch
        .run(&["test", "--case", "small", "--case", "nothing"])
        .exits_with(2)
        .prints("no case matches \"nothing\"");
    scratch.run(&["test", "sun"]).exits_with(2).prints("sun").prints("sum");

    scratch.add_judge_keys("sum", "float-tolerance = 0.2");
    scratch.run(&["test", "--case", "wrong"]).succeeds();
    scratch.edit(SUM_MANIFEST, "time-limit-ms", "time-limit");
    scratch.run(&["test"]).exits_with(2).prints("unknown key `time-limit`");
}

#[test]
fn a_failure_shows_its_texts_cut_to_a_screen() {
    let solver = "fn fail() { panic!() }\nfn main() {\n if std::io::read_to_string(std::io::stdin()).unwrap() == \"crash\" { fail() }\n dbg!(41 + 1);\n (0..500).for_each(|it| println!(\"{}{it}\", \"pad \".repeat(60)));\n}";
    // The backtrace must name both functions, even if the optimiser inlines one.
    let scratch = Scratch::with_sum_problem().optimised();
    scratch.write(SUM_MAIN, solver);
    let padding = "pad ".repeat(60);
    let output: String = (0..500).map(|number| format!("{padding}{number}\n")).collect();
    scratch.add_case("sum/small", "the input", &output.replace(" 300", " 3333"));

    let phrases = ["the input", "pad 3333\n", "pad 300\n", " ^^^^\n", "41 + 1 = 42"];
    let report = scratch.run(&["test"]).exits_with(1).prints_all(&phrases).stdout;
    assert!(report.lines().count() < 40, "{report}");
    assert!(report.lines().all(|line| line.chars().count() < 120), "{report}");
    scratch.run(&["test", "--verbose"]).exits_with(1).prints("pad 0\n").prints("pad 499\n");

    scratch.add_case("sum/small", "crash", "");
    scratch
        .run(&["test", "--debug"])
        .exits_with(1)
        .prints("main.rs:1:13")
        .prints("main.rs:3:")
        .does_not_print("/rustc/");
}

#[test]
fn the_last_line_names_the_failures_and_verbose_lists_each_case() {
    let scratch = Scratch::with_sum_problem();
    scratch.run(&["test"]).succeeds().does_not_print("failed").does_not_print("small");

    scratch.add_case("sum/wrong", "1 5", "6");
    scratch.write("fixtures/sum/mine.in", "2 40000 2001");
    scratch.write("fixtures/sum/cut.in", "2 1");
    let report =
        scratch.run(&["test", "--verbose"]).exits_with(1).prints("42001").prints("mine.out").stdout;
    assert_eq!(report.lines().last(), Some("failed: sum on cut (RE), mine (FAIL), wrong (WA)"));
    let row = report.lines().find(|line| line.starts_with("  AC   small ")).expect(&report);
    assert!(row.contains(" ms "), "{report}");
    assert!(row.ends_with(" MiB"), "{report}");

    for number in 0..20 {
        scratch.add_case(&format!("sum/x{number}"), "1 5", "6");
    }
    scratch.run(&["new", "empty"]).succeeds();
    let report = scratch.run(&["test"]).exits_with(1).stdout;
    let last =
        "failed: empty (FAIL); sum on cut (RE), mine (FAIL), wrong (WA), x0 (WA) and 19 more";
    assert_eq!(report.lines().last(), Some(last));
}

#[test]
fn a_hint_names_its_table_and_verbose_shows_a_passing_cases_stderr() {
    let scratch = Scratch::with_sum_problem();
    scratch.edit(SUM_MAIN, "let sum", "eprintln!(\"n is {n}\");\nlet sum");
    scratch.run(&["test"]).succeeds().does_not_print("n is 2");
    scratch.run(&["test", "--verbose"]).succeeds().prints("n is 2");

    scratch.add_case("sum/near", "1 7", "7.0000001");
    scratch
        .run(&["test"])
        .exits_with(1)
        .prints("float-tolerance")
        .prints("under [package.metadata.judge] in crates");
}

#[test]
fn a_problem_that_cannot_be_tested_fails_alone() {
    let scratch = Scratch::with_sum_problem();
    for name in ["broken", "empty"] {
        scratch.run(&["new", name]).succeeds();
    }
    scratch.write("crates/broken/src/main.rs", "fn main() { oops }");
    scratch.run(&["test"]).exits_with(1).prints_all(&[
        "CE   broken",
        "FAIL empty: no cases",
        "AC   sum",
    ]);
}

#[test]
fn a_problem_that_was_named_is_never_left_out() {
    let scratch = Scratch::with_sum_problem();
    scratch.run(&["new", "b-guess"]).succeeds();
    scratch.add_case("b-guess/other", "1 5", "5");
    scratch
        .run(&["test", "sum", "b", "--case", "small"])
        .exits_with(2)
        .prints("no case of b-guess");

    scratch.add_judge_keys("b-guess", "interactive = true");
    scratch.run(&["test", "sum", "b"]).exits_with(2).prints("b-guess is interactive");
    scratch.run(&["test"]).succeeds().prints("b-guess is interactive");
}

#[test]
fn snapshots_pin_bytes_and_never_a_wrong_answer() {
    let snapshot = "crates/sum/snapshots/small.snap";
    let proposal = "crates/sum/snapshots/small.snap.new";
    let scratch = Scratch::with_sum_problem();
    scratch.run(&["test", "--bless"]).succeeds().prints("1 snapshot written");
    let pinned = scratch.read(snapshot);

    // The answer is still right, but has another space. No setting of insta's lets that pass.
    scratch.edit(SUM_MAIN, "{sum}", "{sum} ");
    Outcome::of(scratch.command(&["test"]).env("INSTA_FORCE_PASS", "1"))
        .exits_with(1)
        .prints("SNAP small")
        .prints("+ stdout: \"7 \\n\"");
    let proposed = scratch.read(proposal);
    assert!(insta::Snapshot::from_file(&scratch.path(proposal)).is_ok());

    scratch.edit(SUM_MAIN, "{sum} ", "1{sum}");
    scratch.run(&["test", "--bless"]).exits_with(1).prints("WA");
    assert_eq!(scratch.read(snapshot), pinned);
    assert!(!scratch.exists(proposal));

    // Accept the proposal, as `cargo insta review` would.
    scratch.edit(SUM_MAIN, "1{sum}", "{sum} ");
    scratch.write(snapshot, proposed);
    scratch.run(&["test"]).succeeds();

    scratch.write("crates/sum/snapshots/gone.snap", pinned);
    scratch.run(&["test"]).exits_with(1).prints("gone.snap has no case");
}
