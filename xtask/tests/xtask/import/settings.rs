//! The keys that a package's settings become, and the reminders of what an import has left out.

use super::packages::{POLYGON, import_zip};
use crate::support::Scratch;

#[track_caller]
fn assert_manifest_has(package: &str, text: &str) {
    let scratch = Scratch::workspace();
    import_zip(&scratch, package).succeeds();
    let manifest = scratch.read("crates/p/Cargo.toml");
    assert!(manifest.contains(text), "{package}\n{manifest}");
}

#[test]
fn each_source_of_a_comparison_or_a_limit_has_its_keys() {
    let kattis_settings = [
        ("--- problem.yaml", "compare = \"kattis\""),
        ("--- problem.yaml\nvalidator_flags: space_change_sensitive", "compare = \"bytes\""),
        (
            "--- problem.yaml\n--- data/testdata.yaml\noutput_validator_flags: { flags: case_sensitive }",
            "ignore-case = false",
        ),
        ("--- domjudge-problem.ini\n;timelimit=1\r\ntimelimit = \"2.5\"\r\n", "-ms = 2500"),
        ("--- domjudge-problem.ini\ntimelimit=7 ; s\n--- problem.yaml", "-ms = 7000"),
        ("--- domjudge-problem.ini\ntimelimit=7\n--- .timelimit\n3", "-ms = 3000"),
    ];
    for (files, key) in kattis_settings {
        assert_manifest_has(&format!("--- data/secret/1.in\n--- data/secret/1.ans\n{files}"), key);
    }

    let polygon = POLYGON.replace("<checker>", "<checker name=\"std::fcmp.cpp\">");
    assert_manifest_has(&polygon, "compare = \"fcmp\"");
}

#[test]
#[ignore = "slow: builds and judges many times"]
fn what_an_import_has_left_out_is_repeated_until_it_is_settled() {
    let package = Scratch::unpack(
        "--- problem.yaml\nname: Sum\n--- data/secret/1.in\n1 5\n--- data/secret/1.ans\n5\n--- graders/grade.py\n",
    );
    let scratch = Scratch::workspace();
    scratch.run(&["new", "sum", "--from", package.root()]).succeeds();
    for command in [&["test"][..], &["run", "sum", "1"], &["bundle"]] {
        scratch
            .run(command)
            .succeeds()
            .prints("has no time limit")
            .prints("delete unsettled.graders");
    }

    scratch.add_judge_keys("sum", "time-limit-ms = 1000");
    let report = scratch.run(&["test", "--json"]).does_not_print("time limit").first_problem();
    assert_eq!(report["unsettled"].as_array().unwrap().len(), 1);

    scratch.edit("crates/sum/Cargo.toml", "unsettled.graders", "# ");
    scratch.run(&["test"]).succeeds().prints("AC").does_not_print("warning");
}
