//! Checkers and validators in Rust, C++, C and Python, by the testlib and the Kattis protocol.

use crate::support::{Outcome, SUM_MAIN, Scratch};

/// Accepts a number that is within `SLACK` of the answer, and gives points for one that is 100 off.
const CPP_CHECKER: &str = r#"#include <cstdio>
#include <cstdlib>
#include <slack.h>
int number(const char* path) { int it = 0; return fscanf(fopen(path, "r"), "%d", &it) == 1 ? it : -1; }
int main(int, char** files) {
    int error = std::abs(number(files[2]) - number(files[3]));
    if (error == 100) { fputs("points 37.5 half right", stderr); return 7; }
    if (error > SLACK) { fprintf(stderr, "wrong answer off by %d", error); return 1; }
}"#;

#[test]
#[cfg(unix)]
fn a_cpp_checker_is_compiled_once_for_each_change_of_its_files() {
    let scratch = Scratch::with_sum_problem();
    scratch.add_helper("sum", "sum-check.cpp", CPP_CHECKER);
    scratch.add_helper("sum", "slack.h", "#define SLACK 1");
    scratch.add_case("sum/small", "1 5", "6");

    // This compiler adds a byte to its log for each run that does more than preprocess.
    scratch
        .write_script("counting", "#!/bin/sh\n[ $1 = -E ] || echo >> \"$0.log\"\nexec c++ \"$@\"");
    let test = || Outcome::of(scratch.command(&["test"]).env("CXX", scratch.path("counting")));
    test().succeeds();
    scratch.add_case("sum/partial", "1 5", "105");
    test().exits_with(1).prints("1 of 2").prints("the checker gives 37.5 points");
    assert_eq!(scratch.read("counting.log").len(), 1);

    scratch.add_helper("sum", "slack.h", "#define SLACK 0");
    test().exits_with(1).prints("off by 1");
    scratch.add_helper("sum", "slack.h", "oops");
    test().exits_with(1).prints_all(&["FAIL small", "sum-check.cpp does not compile", "oops"]);
}

#[test]
fn a_helper_that_cannot_be_used_is_an_error_for_its_problem_alone() {
    let scratch = Scratch::with_sum_problem();
    scratch.run(&["new", "other"]).succeeds();
    scratch.add_case("other/small", "1 5", "5");

    scratch.add_helper("sum", "sum-checker.py", "");
    scratch.run(&["test"]).succeeds().prints("sum-checker.py is not used");
    scratch.add_helper("sum", "sum-check.java", "");
    scratch
        .run(&["test"])
        .exits_with(2)
        .prints("AC   other")
        .prints("sum-check.java is in no language");
    scratch.add_helper("sum", "sum-check.c", "int main(void) { return 0; }");
    scratch
        .run(&["test"])
        .exits_with(2)
        .prints("sum-check.c and")
        .prints("sum-check.java are each a checker");

    // A header is not a second checker.
    scratch.rename("crates/sum/examples/sum-check.java", "crates/sum/examples/sum-check.h");
    Outcome::of(scratch.command(&["test"]).env("CC", "no-such-cc"))
        .exits_with(2)
        .prints("no C compiler was found as no-such-cc");
    scratch.run(&["test"]).succeeds();
}

#[test]
fn faults_of_the_helpers_are_told_from_the_solvers() {
    let scratch = Scratch::with_sum_problem_and(&["--stress", "--checker"]);
    let checker = "crates/sum/examples/sum-check.rs";
    scratch.write("fixtures/sum/generated.txt", "# A comment\n1 100\n");
    scratch.run(&["test"]).succeeds().prints("2 cases");

    scratch.add_case("sum/small", "1 5", "6");
    scratch.run(&["test"]).exits_with(1).prints("WA   small: the checker says");

    // The checker now finds fault with the answer itself.
    let doubts_answer =
        "    if answer == \"6\" { return Err(\"not six\".into()); }\n    if output.split";
    scratch.edit(checker, "    if output.split", doubts_answer);
    scratch.run(&["test"]).exits_with(1).prints("FAIL small").prints("wrong ANSWER: not six");

    scratch.write(checker, "fn main() { panic!() }");
    scratch.write("crates/sum/examples/sum-generate.rs", "fn main() { panic!() }");
    scratch
        .run(&["test"])
        .exits_with(1)
        .prints("FAIL small: fault in the tests: the checker")
        .prints_all(&["exit with 1, and not panic", "output:\n           5\n"])
        .prints("FAIL generated/1-100: fault in the tests: the generator");

    scratch.write("fixtures/sum/generated.txt", "1 many\n");
    scratch.run(&["test"]).exits_with(2).prints("generated.txt:1");
}

#[test]
fn the_kattis_protocol_has_its_own_arguments_and_exit_codes() {
    let scratch = Scratch::with_sum_problem();
    scratch.add_judge_keys("sum", "protocol = 'kattis'\nchecker-args = ['two words']");
    // The checker exits with the code that the case's answer holds.
    let checker = "import os, sys
_, given, answer, feedback, flag = sys.argv
assert flag == 'two words' and feedback.endswith(os.sep) and not os.listdir(feedback)
open(feedback + 'judgemessage.txt', 'w').write('saw ' + sys.stdin.read())
sys.exit(int(open(answer).read()))";
    scratch.add_helper("sum", "sum-check.py", checker);
    scratch.add_helper(
        "sum",
        "sum-validate.py",
        "import sys\nsys.exit(0 if 'bad' in input() else 42)",
    );

    scratch.add_case("sum/small", "1 5", "42");
    scratch.add_case("sum/wrong", "1 8", "43");
    scratch.add_case("sum/zero", "1 5", "0");
    scratch.add_case("sum/invalid", "1 5 bad", "42");
    let expected = [("small", "AC"), ("wrong", "WA"), ("zero", "FAIL"), ("invalid", "FAIL")];
    scratch.run(&["test", "--json"]).exits_with(1).prints("saw 8").has_verdicts(&expected);
}

/// A Python program that runs one statement on a second thread.
fn in_thread(statement: &str) -> String {
    format!(
        "import sys, threading\ndef judge(): {statement}\nthreading.Thread(target=judge).start()"
    )
}

#[test]
#[ignore = "slow: builds and judges many times"]
fn a_python_checker_cannot_accept_by_saying_nothing() {
    let scratch = Scratch::with_sum_problem();
    let assert_fails = |checker: &str, phrase: &str| {
        scratch.add_helper("sum", "sum-check.py", checker);
        // This variable would turn Python's `assert` off.
        Outcome::of(scratch.command(&["test"]).env("PYTHONOPTIMIZE", "1"))
            .exits_with(1)
            .prints(phrase);
    };
    assert_fails("'To do.'\npass", "is empty");
    assert_fails("assert False, 'by assert'", "the checker says: AssertionError: by assert");
    assert_fails(
        &in_thread("assert False, 'in a thread'"),
        "the checker says: AssertionError: in a thread",
    );
    assert_fails(&in_thread("sys.exit('by exit')"), "the checker says: by exit");
    assert_fails(&in_thread("1 / 0"), "the checker failed");
    assert_fails("print('partially correct (0) no points')", "the checker says: partially correct");
    assert_fails("print('on stdout'); exit(1)", "the checker says: on stdout");

    // What an accepting checker prints is shown only under `--verbose`.
    let checker = "import moves\nif __name__ == '__main__': print('3 of', moves.MOST)";
    scratch.add_helper("sum", "moves.py", "MOST = 20");
    scratch.add_helper("sum", "sum-check.py", checker);
    scratch.run(&["test"]).succeeds().does_not_print("3 of 20");
    scratch.run(&["test", "--verbose"]).succeeds().prints("small: 3 of 20");
}

#[test]
fn the_starting_checker_accepts_nothing_without_an_answer() {
    let scratch = Scratch::with_sum_problem_and(&["--checker"]);
    scratch.run(&["test"]).succeeds();

    scratch.write(SUM_MAIN, "fn main() {}");
    scratch.remove_file("fixtures/sum/small.out");
    scratch.run(&["test"]).exits_with(1).prints("FAIL small").prints("no answer to compare");
}

#[test]
fn a_folder_helper_gets_its_nearest_header_and_a_validator_its_own_files() {
    let scratch = Scratch::with_sum_problem();
    scratch.add_helper(
        "sum",
        "sum-check/check.c",
        "#include \"code.h\"\nint main(void) { return CODE; }",
    );
    scratch.add_helper("sum", "code.h", "#define CODE 0");
    scratch.add_helper("sum", "sum-validate/main.py", "exit(int(open('code.txt').read()))");
    scratch.add_helper("sum", "sum-validate/code.txt", "0");
    scratch.run(&["test"]).succeeds();

    scratch.add_helper("sum", "sum-check/code.h", "#define CODE 1");
    scratch.run(&["test"]).exits_with(1).prints("WA   small");

    scratch.add_helper("sum", "sum-validate/code.txt", "3");
    scratch.run(&["test"]).exits_with(1).prints("the validator refuses");
}
