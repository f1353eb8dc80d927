//! Groups of cases, and the points that checkers and interactors give.

use serde_json::{Value, json};

use crate::support::Scratch;

/// The score of each group of a problem in a JSON report, as a JSON array.
fn group_scores(problem: &Value) -> Value {
    let groups = problem["groups"].as_array().unwrap();
    groups.iter().map(|group| group["score"].clone()).collect()
}

#[test]
fn groups_add_up_and_a_failure_costs_each_group_that_needs_it() {
    let scratch = Scratch::with_echo_problem(
        r#"groups = [
            { name = "a", cases = ["a/*"], points = 10 },
            { name = "b", cases = ["b/*"], points = 20, needs = ["a"] },
            { name = "c", cases = ["c"], points = 30, needs = ["b"] },
            { name = "each", cases = ["*"], points = 40, scoring = "sum" },
            { name = "plain", cases = ["c"] },
        ]"#,
    );
    for name in ["a/1", "a/deep/2", "b/1", "c", "beyond/1"] {
        scratch.add_case(&format!("p/{name}"), "1", "1");
    }
    scratch.run(&["test"]).succeeds().prints_all(&[
        "group b      20 of 20",
        "group plain  passed",
        "total 100 of 100",
    ]);

    scratch.add_case("p/a/deep/2", "1", "2");
    scratch
        .run(&["test"])
        .exits_with(1)
        .prints("0 of 30, since it needs a")
        .prints("total 30 of 100");
    let problem = scratch.run(&["test", "--json"]).first_problem();
    assert_eq!(problem["score"], json!(30));
    assert_eq!(group_scores(&problem), json!([0, 0, 0, 30, null]));
    scratch.run(&["test", "--case", "b/1"]).succeeds().does_not_print("total");

    let manifest = scratch.read("crates/p/Cargo.toml");
    let mistakes = [
        ("\"b/*\"", "\"d/*\"", "\"d/*\" matches no case"),
        ("needs = [\"a\"]", "needs = [\"x\"]", "\"x\", which is no group"),
        ("needs = [\"a\"]", "needs = [\"c\"]", "circular"),
        ("\"plain\"", "\"each\"", "two groups are named"),
        ("points = 10 ", "points = -1 ", "negative"),
    ];
    for (old, new, cause) in mistakes {
        scratch.write("crates/p/Cargo.toml", manifest.replace(old, new));
        scratch.run(&["test"]).exits_with(2).prints(cause);
    }
}

#[test]
fn an_unscored_problem_reports_no_score() {
    let scratch = Scratch::with_echo_problem("");
    scratch.add_case("p/1", "1", "1");
    scratch.run(&["test", "--json"]).succeeds().does_not_print("score").does_not_print("groups");
}

#[test]
fn testlibs_points_pass_only_if_they_are_full() {
    let scratch = Scratch::with_echo_problem("points = 25");
    // The checker gives as many points as the output says.
    let checker =
        "import sys\nprint('points', open(sys.argv[2]).read(), file=sys.stderr)\nsys.exit(7)";
    scratch.add_helper("p", "p-check.py", checker);
    scratch.add_case("p/full", "25.0", "");
    scratch.add_case("p/part", "10", "");
    scratch.add_case("p/none", "0", "");
    let expected = [("full", "AC"), ("part", "WA"), ("none", "WA")];
    let outcome = scratch.run(&["test", "--json"]).has_verdicts(&expected);
    assert_eq!(outcome.first_problem()["score"], 35);

    scratch.add_case("p/more", "100", "");
    scratch
        .run(&["test"])
        .exits_with(1)
        .prints("the score is 100, but the case is worth 25")
        .does_not_print("total");

    scratch.add_judge_keys("p", "points-in-percent = true");
    scratch.run(&["test"]).exits_with(1).prints("3 of 4 cases failed").prints("total 33.75 of 100");
}

/// Writes the files that the output names, as `NAME=CONTENT`, and exits with its first word.
const KATTIS_SCORER: &str = "import sys
code, *files = input().split()
for file in files:
    name, content = file.split('=')
    open(sys.argv[3] + name, 'w').write(content)
sys.exit(int(code))";

#[test]
#[ignore = "slow: builds and judges many times"]
fn a_kattis_helper_scores_by_files_and_is_blamed_for_their_misuse() {
    let scratch = Scratch::with_echo_problem(
        r#"protocol = "kattis"
        groups = [
            { name = "sum", cases = ["sum/*"], points = 30, scoring = "sum" },
            { name = "min", cases = ["min/*"], points = 50, scoring = "min" },
            { name = "open", cases = ["open/*"], scoring = "sum" },
            { name = "all", cases = ["all/*"], points = 20 },
        ]"#,
    );
    scratch.write("crates/p/examples/p-check.py", KATTIS_SCORER);

    let cases = [
        ("sum/1", "42"),
        ("sum/2", "42 score.txt=4"),
        ("sum/3", "42 score_multiplier.txt=0.25"),
        ("min/1", "42 score.txt=45"),
        ("min/2", "42 score_multiplier.txt=0.8"),
        ("open/1", "42 score.txt=1000"),
        ("all/1", "42"),
    ];
    for (name, output) in cases {
        scratch.add_case(&format!("p/{name}"), output, "");
    }
    let problem = scratch.run(&["test", "--json"]).succeeds().first_problem();
    assert_eq!(group_scores(&problem), json!([16.5, 40, 1000, 20]));

    let faults = [
        ("min/both", "42 score.txt=1 score_multiplier.txt=1", "both"),
        ("min/excess", "42 score.txt=51", "is worth 50"),
        ("min/factor", "42 score_multiplier.txt=2", "2 times"),
        ("min/word", "42 score.txt=NaN", "must be a number"),
        ("min/rejected", "43 score.txt=1", "rejects the answer"),
        ("min/again", "42 nextpass.in=1", "passes is 1"),
        ("open/none", "42", "no helper gave it a score"),
        ("all/scored", "42 score.txt=1", "all or nothing"),
    ];
    for (name, output, _) in faults {
        scratch.add_case(&format!("p/{name}"), output, "");
    }
    let problem = scratch.run(&["test", "--json"]).exits_with(1).first_problem();
    let reported = problem["cases"].as_array().unwrap();
    for (name, _, cause) in faults {
        let case = reported.iter().find(|case| case["name"] == name).unwrap();
        assert_eq!(case["verdict"], "FAIL", "{case}");
        assert!(case["detail"].as_str().unwrap().contains(cause), "{case}");
    }
    assert!(problem.get("score").is_none());
}

#[test]
fn an_interactors_partial_credit_is_subject_to_the_checker() {
    let interactor = "import sys\nprint('points 40', file=sys.stderr)\nsys.exit(7)";
    let checker = "import sys\nsys.exit(open(sys.argv[1]).read() != 'yes')";
    let scratch = Scratch::with_echo_problem("points = 50");
    scratch.write("crates/p/src/main.rs", "fn main() {}");
    scratch.add_helper("p", "p-interact.py", interactor);
    scratch.add_helper("p", "p-check.py", checker);
    scratch.add_case("p/yes", "yes", "");
    scratch.add_case("p/no", "no", "");
    scratch.run(&["test"]).exits_with(1).prints("total 40 of 100");
}
