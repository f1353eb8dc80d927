//! Kattis packages, in the legacy format and in that of 2025.

use super::packages::{POLYGON, import_zip, test_with_echo};
use crate::support::Scratch;

const LEGACY_PACKAGE: &str = "--- problem.yaml
name: Echo
type: scoring
validator_flags: case_sensitive
limits: { memory: 100, code: 2 }
--- data/sample/case.in
yes
--- data/sample/case.ans
YES
--- data/sample/exact.in
1.001
--- data/sample/exact.ans
1
--- data/secret/testdata.yaml
output_validator_flags: float_absolute_tolerance 0.01
input_validator_flags: lenient
--- data/secret/deep/near.in
1.001
--- data/secret/deep/near.ans
1
--- data/secret/deep/far.in
1001
--- data/secret/deep/far.ans
1000
--- data/invalid_input/x.in
x
--- data/extra/1.in
x
--- input_validators/a.ctd
INT(1, 2)
--- input_validators/b.py
import sys
sys.exit(42 if sys.argv[1:] == ['lenient'] or 'yes' not in input() else 43)";

#[test]
fn a_legacy_folder_gives_its_limits_and_each_groups_flags() {
    let package = Scratch::unpack(LEGACY_PACKAGE);
    let scratch = Scratch::workspace();
    let phrases = ["4 cases", "a.ctd is left out", "no time limit", "left out: data/extra/1.in;"];
    scratch.run(&["new", "p", "--from", package.root()]).succeeds().prints_all(&phrases);

    let manifest = scratch.read("crates/p/Cargo.toml");
    let keys = [
        "memory-limit-mib = 100",
        "stack-limit-mib = 100",
        "size-limit = 2048",
        "ignore-case = false",
    ];
    for key in keys {
        assert!(manifest.contains(key), "{manifest}");
    }

    test_with_echo(&scratch).has_verdicts(&[
        ("sample/case", "FAIL"),
        ("sample/exact", "WA"),
        ("secret/deep/near", "AC"),
        ("secret/deep/far", "WA"),
    ]);
}

#[test]
#[cfg(unix)]
fn a_new_zip_gives_its_validator_which_runs_only_in_a_test() {
    let scratch = Scratch::workspace();
    // The validator's build script creates this file.
    let mark = scratch.path("built");
    let archive = format!(
        "--- echo/problem.yaml
problem_format_version: 2025-09
name: {{ sv: Eko, en: Echo }}
limits: {{ time_limit: 1.5 }}
--- echo/data/secret/test_group.yaml
output_validator_args: [43]
--- echo/data/secret/1.in
--- echo/data/secret/1.ans
--- echo/data/secret/1.out
shown
--- echo/data/secret/2.yaml
output_validator_args: [42]
--- echo/data/secret/2.in -> 1.in
--- echo/data/secret/2.ans -> ../secret/1.ans
--- echo/data/sample -> secret
--- echo/output_validator/build
#!/bin/sh
touch '{}'; printf '#!/bin/sh\\nexit $4' > run",
        mark.display()
    );

    import_zip(&scratch, &archive).succeeds().prints("4 cases").does_not_print("warning");
    assert!(!mark.exists());
    assert!(scratch.read("crates/p/Cargo.toml").contains("time-limit-ms = 1500"));

    test_with_echo(&scratch).has_verdicts(&[
        ("sample/1", "WA"),
        ("sample/2", "AC"),
        ("secret/1", "WA"),
        ("secret/2", "AC"),
    ]);
}

#[test]
fn a_legacy_validator_gets_the_flags_that_name_it_and_python_2_is_not_run() {
    let archive = "--- problem.yaml
validation: custom
--- data/sample/testdata.yaml
output_validator_flags: { name: other, flags: 42 }
--- data/sample/1.in
--- data/secret/testdata.yaml
output_validator_flags: { name: own, flags: 42 }
--- data/secret/1.in
--- input_validators/old/main.py
#!/usr/bin/python2.7
print 1
--- input_validators/old/library.py
--- output_validators/own.py
import sys
sys.exit(42 if sys.argv[4:] == ['42'] else 43)";
    let scratch = Scratch::workspace();
    import_zip(&scratch, archive).succeeds().prints("input_validators/old is left out");
    test_with_echo(&scratch).has_verdicts(&[("sample/1", "WA"), ("secret/1", "AC")]);

    let kattis = archive.replace("import sys", "#!/usr/bin/env python2");
    let polygon = POLYGON.replace("c.cc\"", "c.py\" type=\"python.2\"").replace("c.cc", "c.py");
    for archive in [kattis, polygon] {
        import_zip(&Scratch::workspace(), &archive)
            .succeeds()
            .prints("the checker")
            .prints("rewrite it");
    }
}

#[test]
fn kattis_submissions_go_by_their_folders_and_rules() {
    let scratch = Scratch::workspace();
    let archive = "--- problem.yaml\n--- submissions/submissions.yaml
brute_force/slow.{py,c}: { permitted: [AC, TLE] }
--- submissions/accepted/a.py\n--- submissions/accepted/folder/b.cpp\n--- submissions/accepted/C.java
--- submissions/accepted/old.py\n#!/usr/bin/python2
--- submissions/brute_force/slow.py\n--- submissions/brute_force/a.py\n--- submissions/rejected/a.py
--- submissions/mixed/any.py";
    import_zip(&scratch, archive)
        .succeeds()
        .prints("left out 2 solutions, as not one file")
        .prints("left out 1 solution, as without");

    for name in ["ac/a.py", "ac/b.cpp", "tle/slow.py", "rejected/a.py", "rejected/other-a.py"] {
        assert!(scratch.path("crates/p/solutions").join(name).is_file(), "{name}");
    }
}

#[derive(Clone, Copy, Debug)]
enum Format {
    Legacy,
    Of2025,
}

/// A scored package. `group_keys` has the settings of `secret` and of its groups `a`, `b` and `c`.
///
/// A solver that prints its input fails the sample, and the second of the three cases in `b`.
fn scored_package(format: Format, group_keys: [&str; 4]) -> String {
    let mut package = "--- problem.yaml\ntype: scoring\n".to_owned();
    let group_file = match format {
        Format::Legacy => {
            package += "--- data/testdata.yaml\non_reject: continue\ngrader_flags: ignore_sample";
            "testdata.yaml"
        }
        Format::Of2025 => {
            package += "problem_format_version: 2025-09";
            "test_group.yaml"
        }
    };

    let groups = ["secret", "secret/a", "secret/b", "secret/c"];
    for (group, keys) in groups.into_iter().zip(group_keys) {
        package += &format!("\n--- data/{group}/{group_file}\n{keys}");
    }

    let cases = [
        "sample/bad",
        "secret/a/1",
        "secret/a/2",
        "secret/b/1",
        "secret/b/2bad",
        "secret/b/3",
        "secret/c/1",
    ];
    for case in cases {
        let answer = if case.ends_with("bad") { 2 } else { 1 };
        package += &format!("\n--- data/{case}.in\n1\n--- data/{case}.ans\n{answer}");
    }
    package
}

/// Asserts the total score. `None` means that the importer must leave the scoring out, and say so.
#[track_caller]
fn assert_total(format: Format, group_keys: [&str; 4], total: Option<i64>) {
    let scratch = Scratch::workspace();
    let stderr = import_zip(&scratch, &scored_package(format, group_keys)).succeeds().stderr;
    assert_eq!(stderr.contains("its scoring is left out"), total.is_none(), "{stderr}");
    assert_eq!(test_with_echo(&scratch).first_problem()["score"].as_i64(), total);
}

#[test]
fn legacy_totals_follow_the_grader_flags() {
    let sum = "grader_flags: sum";
    let min = "grader_flags: min";
    let scores = [sum, "accept_score: 2", "accept_score: 10", "accept_score: 100"];
    assert_total(Format::Legacy, scores, Some(124));
    assert_total(Format::Legacy, [sum, min, "{grader_flags: avg, accept_score: 30}", ""], Some(22));
    assert_total(Format::Legacy, [sum, "", "{on_reject: break, accept_score: 10}", ""], Some(13));
    let stops_early = ["{grader_flags: sum, on_reject: break}", min, "on_reject: continue", ""];
    assert_total(Format::Legacy, stops_early, Some(3));
}

#[test]
fn totals_of_the_2025_format_follow_aggregation_and_required_groups() {
    let a = "max_score: 10";
    let b = "max_score: 60";
    let c = "max_score: 30";
    let b_by_sum = "{max_score: 60, score_aggregation: sum}";
    let c_needs_a = "{max_score: 30, require_pass: secret/a}";
    let c_needs_b = "{max_score: 30, require_pass: [secret/b]}";
    assert_total(Format::Of2025, ["", a, b_by_sum, c_needs_a], Some(80));
    assert_total(Format::Of2025, ["", a, b, c_needs_b], Some(10));
    assert_total(Format::Of2025, ["require_pass: sample", a, b, c], Some(0));
}

#[test]
fn unsupported_scoring_gives_no_total() {
    assert_total(Format::Legacy, ["grader_flags: max", "", "", ""], None);
    assert_total(Format::Legacy, ["grader_flags: sum", "grading: custom", "", ""], None);
    assert_total(Format::Legacy, ["grader_flags: sum", "", "reject_score: 1", ""], None);
    let least_group = ["score_aggregation: min", "max_score: 10", "max_score: 60", "max_score: 30"];
    assert_total(Format::Of2025, least_group, None);
}
