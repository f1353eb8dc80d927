//! `xtask stress`.

use crate::scratch::Scratch;

#[test]
fn a_failure_is_shrunk_saved_and_repeatable() {
    let scratch = Scratch::with_problem(&["--stress"]);
    scratch.run(&["stress", "sum", "--count", "50"]).expect(0, &["50 inputs"]);
    scratch.edit("crates/sum/src/main.rs", "(0..n)", "(0..n.min(40))");

    let stress = |jobs| {
        scratch.run(&[
            "stress",
            "sum",
            "--seed",
            "7",
            "--count",
            "3",
            "--max-size",
            "900",
            "-j",
            jobs,
        ])
    };
    let report = stress("1").expect(
        1,
        &[
            "size 41,",
            "input:",
            "reference:",
            "solver:",
            "stress sum --seed 7 --count 3 --max-size 900",
        ],
    );
    assert_eq!(stress("5").stdout, report.stdout);
    assert_eq!(scratch.path("fixtures/sum").read_dir().unwrap().count(), 4);
    scratch.run(&["test", "--case", "stress"]).expect(1, &["WA"]);
    scratch.edit("crates/sum/src/main.rs", "(0..n.min(40))", "(0..n)");
    scratch.run(&["test"]).expect(0, &["2 cases"]);
}

#[test]
fn a_crashed_or_missing_reference_stops_it() {
    let scratch = Scratch::with_problem(&["--stress"]);
    let reference = "crates/sum/examples/sum-reference.rs";
    scratch.write(reference, "fn main() { panic!(\"on purpose\") }");
    scratch.run(&["stress", "sum"]).expect(1, &["FAIL", "the reference failed", "on purpose"]);
    assert_eq!(scratch.path("fixtures/sum").read_dir().unwrap().count(), 2);
    std::fs::remove_file(scratch.path(reference)).unwrap();
    scratch.run(&["stress", "sum"]).expect(2, &["sum-reference"]);
}
