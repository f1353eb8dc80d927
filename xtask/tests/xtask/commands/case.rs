//! `xtask case`.

use crate::support::{Outcome, Scratch};

/// Runs `xtask case sum` with more arguments. Its standard input is the file `typed`.
fn add(scratch: &Scratch, arguments: &[&str], stdin: &str) -> Outcome {
    scratch.write("typed", stdin);
    let mut command = scratch.command(&["case", "sum"]);
    command.args(arguments).stdin(scratch.open("typed"));
    Outcome::of(&mut command)
}

#[test]
fn the_answer_is_the_given_one_or_the_references() {
    let scratch = Scratch::with_sum_problem();
    scratch.write("input", "2 5 6\n");
    add(&scratch, &["deep/mine", "--input", "input", "--answer", "-"], "11\n").succeeds();
    assert_eq!(scratch.read("fixtures/sum/deep/mine.in"), "2 5 6\n");
    assert_eq!(scratch.read("fixtures/sum/deep/mine.out"), "11\n");

    add(&scratch, &[], "1 3").succeeds().prints("no --answer and no sum-reference");
    assert!(!scratch.exists("fixtures/sum/case-1.out"));

    let reference = "print(sum(map(int, input().split()[1:])))";
    scratch.write("crates/sum/examples/sum-reference.py", reference);
    add(&scratch, &[], "2 70 7").succeeds().prints("the reference's answer");
    assert_eq!(scratch.read("fixtures/sum/case-2.out").trim(), "77");

    add(&scratch, &[], "no numbers").exits_with(2).prints("the reference failed");
    assert!(!scratch.exists("fixtures/sum/case-3.in"));
}

#[test]
fn the_examples_reference_gives_no_answer_to_another_problem() {
    let scratch = Scratch::with_sum_problem_and(&["--stress"]);
    scratch.add_case("sum/small", "2\n3 4\n", "12\n");
    add(&scratch, &[], "2 5 6").succeeds().prints("still the example");
    assert!(!scratch.exists("fixtures/sum/case-1.out"));
}

#[test]
fn a_bad_name_or_input_changes_nothing() {
    let scratch = Scratch::with_sum_problem();
    scratch.write("crates/sum/examples/sum-validate.py", "assert len(input()) < 9, 'too long'");
    scratch.write("fixtures/sum/lone.ans", "1");

    let refusals = [
        (&["small"][..], "1 1", "exists already"),
        (&["SMALL.in"], "1 1", "exists already"),
        (&["lone"], "1 1", "exists already"),
        (&["../other"], "1 1", "cannot name a case"),
        (&[".hidden"], "1 1", "cannot name a case"),
        (&["typed"], "1 1", "--input typed"),
        (&["--answer", "-"], "1 1", "both"),
        (&["--answer", "absent"], "1 1", "cannot read absent"),
        (&[], "", "is empty"),
        (&[], "3 10 20 30", "too long"),
    ];
    for (arguments, stdin, reason) in refusals {
        add(&scratch, arguments, stdin).exits_with(2).prints(reason);
    }
    assert_eq!(scratch.count_entries("fixtures/sum"), 3);
    assert_eq!(scratch.read("fixtures/sum/small.in"), "2\n3 4\n");

    // The validator is not asked about a case in `beyond/`.
    add(&scratch, &["beyond/long"], "3 10 20 30").succeeds();
}
