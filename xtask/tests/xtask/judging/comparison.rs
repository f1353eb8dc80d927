//! How an output is compared with its answer when there is no checker.

use crate::support::{ECHO_SOLVER, SUM_MAIN, SUM_MANIFEST, Scratch};

#[test]
fn an_unjudged_answer_is_never_accepted_or_pinned() {
    let scratch = Scratch::with_sum_problem();
    scratch.add_judge_keys("sum", "compare = 'none'");
    scratch.add_case("sum/wrong", "1 5", "6");
    scratch.write("fixtures/sum/open.in", "1 5");
    scratch.run(&["test", "--bless"]).succeeds().prints("RAN  sum: 3 cases").does_not_print("AC");
    assert!(!scratch.exists("crates/sum/snapshots"));
    scratch.run(&["bundle"]).succeeds().prints("3 cases run but not judged");

    // One case may ask for a comparison, and a crash needs none.
    scratch.write("fixtures/sum/wrong.judge.toml", "compare = 'tokens'");
    scratch.write("fixtures/sum/crash.in", "x");
    let expected = [("small", "RAN"), ("open", "RAN"), ("wrong", "WA"), ("crash", "RE")];
    scratch.run(&["test", "--json"]).exits_with(1).has_verdicts(&expected);
}

#[test]
fn a_failure_names_the_key_that_would_cure_it() {
    let scratch = Scratch::with_sum_problem();
    scratch.write(SUM_MAIN, ECHO_SOLVER);
    scratch.add_judge_keys("sum", "output-limit-mib = 1");

    // Kattis ignores letter case.
    scratch.add_case("sum/small", "yes", "YES");
    scratch.run(&["bundle", "--judge", "kattis"]).succeeds().prints("1 case passed");

    scratch.add_case("sum/close", "0.33333", "0.333333333");
    let two_mebibytes = "1 ".repeat(1 << 20);
    scratch.add_case("sum/long", &two_mebibytes, &two_mebibytes);
    scratch.run(&["test"]).exits_with(1).prints_all(&[
        "ignore-case = true",
        "float-tolerance = 1e-5",
        "raise output-limit-mib",
    ]);

    // A mistyped value is an error.
    scratch.add_judge_keys("sum", "float-tolerance = 1e6");
    scratch.run(&["test"]).exits_with(2).prints("float-tolerance is 1000000");
    scratch.edit(SUM_MANIFEST, "float-tolerance = 1e6", "judge = 'katis'");
    scratch.run(&["test"]).exits_with(2).prints("\"katis\"").prints("kattis");
}
