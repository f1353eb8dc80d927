//! Groups, scores, passes and wrong solutions.

use serde_json::{Value, json};

use crate::scratch::Scratch;

fn group_scores(problem: &Value) -> Value {
    problem["groups"].as_array().unwrap().iter().map(|it| it["score"].clone()).collect()
}

#[test]
fn groups_add_up_and_a_failure_costs_each_group_that_needs_it() {
    let scratch = Scratch::echoing(
        r#"groups = [
            { name = "a", cases = ["a/*"], points = 10 },
            { name = "b", cases = ["b/*"], points = 20, needs = ["a"] },
            { name = "c", cases = ["c"], points = 30, needs = ["b"] },
            { name = "each", cases = ["*"], points = 40, scoring = "sum" },
            { name = "plain", cases = ["c"] },
        ]"#,
    );
    ["a/1", "a/deep/2", "b/1", "c"]
        .iter()
        .for_each(|it| scratch.case(&format!("p/{it}"), "1", "1"));
    scratch.case("p/beyond/1", "1", "1");
    scratch
        .run(&["test"])
        .expect(0, &["group b      20 of 20", "group plain  passed", "total 100 of 100"]);

    scratch.case("p/a/deep/2", "1", "2");
    scratch.run(&["test"]).expect(1, &["0 of 30, since it needs a", "total 30 of 100"]);
    let problem = scratch.run(&["test", "--json"]).problem();
    assert_eq!(
        (&problem["score"], group_scores(&problem)),
        (&json!(30), json!([0, 0, 0, 30, null]))
    );
    scratch.run(&["test", "--case", "b/1"]).expect(0, &[]).without("total");

    let sound = scratch.read("crates/p/Cargo.toml");
    for (old, new, cause) in [
        ("\"b/*\"", "\"d/*\"", "\"d/*\" matches no case"),
        ("needs = [\"a\"]", "needs = [\"x\"]", "\"x\", which is no group"),
        ("needs = [\"a\"]", "needs = [\"c\"]", "circular"),
        ("\"plain\"", "\"each\"", "two groups are named"),
        ("points = 10 ", "points = -1 ", "negative"),
    ] {
        scratch.write("crates/p/Cargo.toml", sound.replace(old, new));
        scratch.run(&["test"]).expect(2, &[cause]);
    }
}

#[test]
fn an_unscored_problem_reports_no_score() {
    let scratch = Scratch::echoing("");
    scratch.case("p/1", "1", "1");
    scratch.run(&["test", "--json"]).expect(0, &[]).without("score").without("groups");
}

#[test]
fn testlibs_points_pass_only_if_they_are_full() {
    let scratch = Scratch::echoing("points = 25");
    scratch.write(
        "crates/p/examples/p-check.py",
        "import sys\nprint('points', open(sys.argv[2]).read(), file=sys.stderr)\nsys.exit(7)",
    );
    [("full", "25.0"), ("part", "10"), ("none", "0")]
        .iter()
        .for_each(|(name, points)| scratch.case(&format!("p/{name}"), points, ""));
    let outcome = scratch.run(&["test", "--json"]).expect_verdicts(&[
        ("full", "AC"),
        ("part", "WA"),
        ("none", "WA"),
    ]);
    assert_eq!(outcome.problem()["score"], 35);

    scratch.case("p/more", "100", "");
    scratch
        .run(&["test"])
        .expect(1, &["the score is 100, but the case is worth 25"])
        .without("total");
    scratch.set("p", "points-in-percent = true");
    scratch.run(&["test"]).expect(1, &["3 of 4 cases failed", "total 33.75 of 100"]);
}

/// Writes the files that the output names, as `NAME=CONTENT`, and exits with its first word.
const KATTIS_SCORER: &str = "import sys
code, *files = input().split()
for file in files:
    name, content = file.split('=')
    open(sys.argv[3] + name, 'w').write(content)
sys.exit(int(code))";

#[test]
fn a_kattis_helper_scores_by_files_and_is_blamed_for_their_misuse() {
    let scratch = Scratch::echoing(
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
    cases.iter().for_each(|(name, output)| scratch.case(&format!("p/{name}"), output, ""));
    let problem = scratch.run(&["test", "--json"]).expect(0, &[]).problem();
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
    faults.iter().for_each(|(name, output, _)| scratch.case(&format!("p/{name}"), output, ""));
    let problem = scratch.run(&["test", "--json"]).expect(1, &[]).problem();
    for (name, _, cause) in faults {
        let case =
            problem["cases"].as_array().unwrap().iter().find(|it| it["name"] == name).unwrap();
        assert!(
            case["verdict"] == "FAIL" && case["detail"].as_str().unwrap().contains(cause),
            "{case}"
        );
    }
    assert!(problem.get("score").is_none());
}

#[test]
fn each_pass_has_its_own_limits_and_an_empty_folder() {
    let scratch = Scratch::echoing("protocol = \"kattis\"\npasses = 3");
    // The input is a list of orders, and each pass is given the rest of it.
    scratch.write(
        "crates/p/examples/p-check.py",
        "import os, sys
orders = open(sys.argv[1]).read().split()
assert os.path.exists(sys.argv[3] + 'kept') == (orders[0] != 'first')
open(sys.argv[3] + 'kept', 'w')
if orders[1:]:
    open(sys.argv[3] + 'nextpass.in', 'w').write(' '.join(orders[1:]))
sys.exit(42 if input() == orders[0] else 43)",
    );
    scratch.write(
        "crates/p/src/main.rs",
        r#"fn main() {
            std::fs::File::create_new("memo").unwrap();
            let text = std::io::read_to_string(std::io::stdin()).unwrap();
            match text.split(' ').next().unwrap() {
                "hog" => println!("{}", std::hint::black_box(vec![1u8; 400 << 20])[0]),
                "slip" => println!("other"),
                order => println!("{order}"),
            }
        }"#,
    );
    for orders in ["first b c", "first b slip", "first hog", "first b c d"] {
        scratch.case(&format!("p/{}", orders.replace(' ', "-")), orders, "");
    }
    scratch
        .run(&["test", "--json"])
        .expect(1, &["in pass 3: the checker says no"])
        .expect_verdicts(&[
            ("first-b-c", "AC"),
            ("first-b-slip", "WA"),
            ("first-hog", "MLE"),
            ("first-b-c-d", "FAIL"),
        ]);
}

#[test]
fn a_testlib_checker_that_passes_nothing_on_still_gets_its_second_pass() {
    let scratch = Scratch::echoing("passes = 2");
    scratch.write(
        "crates/p/examples/p-check.py",
        "import sys\nsys.exit(open(sys.argv[1]).read() == '')",
    );
    scratch.case("p/1", "1", "1");
    scratch.run(&["test"]).expect(1, &["in pass 2"]);
}

#[test]
fn an_interactors_partial_credit_is_subject_to_the_checker() {
    let scratch = Scratch::echoing("points = 50");
    scratch.write("crates/p/src/main.rs", "fn main() {}");
    scratch.write(
        "crates/p/examples/p-interact.py",
        "import sys\nprint('points 40', file=sys.stderr)\nsys.exit(7)",
    );
    scratch.write(
        "crates/p/examples/p-check.py",
        "import sys\nsys.exit(open(sys.argv[1]).read() != 'yes')",
    );
    ["yes", "no"].iter().for_each(|it| scratch.case(&format!("p/{it}"), it, ""));
    scratch.run(&["test"]).expect(1, &["total 40 of 100"]);
}

#[test]
fn a_solution_must_get_its_folders_verdict_and_no_other() {
    let scratch = Scratch::echoing("");
    scratch.case("p/small", "1", "1");
    scratch.run(&["test", "p", "--solutions"]).expect(2, &["has no solution"]);
    let write = |name: &str, code: &str| scratch.write(&format!("crates/p/solutions/{name}"), code);
    write("ac/echo.c", "#include <stdio.h>\nint main(void) { putchar(getchar()); }");
    write("wa/one lucky.rs", "fn main() { println!(\"1\"); }");
    write("rejected/silent.py", "");
    write("wa/Main.java", "");
    let phrases = [
        "wa/one lucky.rs passes every case, so the cases are too weak",
        "SKIP crates/p/solutions/wa/Main.java",
    ];
    scratch.run(&["test", "--solutions"]).expect(1, &phrases);

    scratch.case("p/other", "2", "2");
    write("re/picky.py", "assert input() == '1'\nprint(1)");
    scratch.run(&["test", "--solutions"]).expect(0, &["4 solutions on 2 cases"]);
    write("re/picky.py", "assert input() == '1'");
    scratch.run(&["test", "--solutions"]).expect(1, &["picky.py gets WA on small"]);
    scratch.set("p", "lenient-solutions = true");
    scratch.run(&["test", "--solutions"]).expect(0, &[]);
    write("wa/one lucky.rs", "fn main() { panic!() }");
    write("ac/echo.c", "int main(void) { return oops; }");
    scratch
        .run(&["test", "--solutions"])
        .expect(1, &["lucky.rs gets RE on other", "echo.c does not compile"]);
}
