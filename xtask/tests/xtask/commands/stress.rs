//! `xtask stress`, and the cases that it saves.

use crate::support::{SUM_MAIN, Scratch};

/// How many files `stress` has saved among the cases of `sum`.
fn count_saved_files(scratch: &Scratch) -> usize {
    let entries = scratch.path("fixtures/sum").read_dir().unwrap().flatten();
    entries.filter(|entry| entry.file_name().to_string_lossy().starts_with("stress-")).count()
}

#[test]
#[ignore = "slow: runs thousands of programs"]
fn a_failure_is_shrunk_saved_and_repeatable() {
    let scratch = Scratch::with_sum_problem_and(&["--stress"]);
    scratch.run(&["stress", "sum", "--count", "50"]).succeeds().prints("50 inputs");

    // The solver now goes wrong from 41 numbers on.
    scratch.edit(SUM_MAIN, "(0..n)", "(0..n.min(40))");
    let stress_with_jobs = |jobs| {
        let mut arguments = vec!["stress", "sum", "-j", jobs];
        arguments.extend(["--seed", "7", "--count", "3", "--max-size", "900"]);
        scratch.run(&arguments)
    };
    let repeat_command = "stress sum --seed 7 --count 3 --max-size 900";
    let phrases = ["size 41,", "input:", "reference:", "solver:", repeat_command];
    let report = stress_with_jobs("1").exits_with(1).prints_all(&phrases).stdout;
    assert_eq!(stress_with_jobs("5").stdout, report);
    assert_eq!(count_saved_files(&scratch), 2, "one input and its answer");

    scratch.run(&["test", "--case", "stress"]).exits_with(1).prints("WA");
    scratch.edit(SUM_MAIN, "(0..n.min(40))", "(0..n)");
    scratch.run(&["test"]).succeeds().prints("2 cases");
}

#[test]
fn a_crashed_reference_stops_it() {
    let scratch = Scratch::with_sum_problem_and(&["--stress"]);
    let reference = "crates/sum/examples/sum-reference.rs";
    scratch.write(reference, "fn main() { panic!(\"on purpose\") }");
    scratch.run(&["stress", "sum"]).exits_with(1).prints_all(&[
        "FAIL",
        "the reference failed",
        "on purpose",
    ]);
    assert_eq!(scratch.count_entries("fixtures/sum"), 2, "only the case `small`");
}

#[test]
#[ignore = "slow: runs hundreds of programs"]
fn a_generator_alone_finds_a_crash_and_accepts_nothing() {
    let scratch = Scratch::with_sum_problem();
    let generator = "import sys\nn = int(sys.argv[2])\nprint(n, *range(n))";
    scratch.write("crates/sum/examples/sum-generate.py", generator);
    scratch
        .run(&["stress", "sum", "--count", "20"])
        .succeeds()
        .prints("RAN")
        .prints("sum-reference")
        .does_not_print("AC");

    scratch.edit(SUM_MAIN, "let sum", "assert!(n < 9); let sum");
    scratch
        .run(&["stress", "sum", "--count", "20"])
        .exits_with(1)
        .prints("size 9,")
        .prints("RE, saved as");
    scratch.run(&["test"]).exits_with(1).prints("RE");

    scratch.edit(SUM_MAIN, "n < 9", "n > 0");
    scratch.run(&["test"]).succeeds().prints("RAN").prints("not judged");
}

#[test]
#[ignore = "slow: runs hundreds of programs"]
fn the_examples_leave_no_fixture_in_another_problem() {
    let scratch = Scratch::workspace();
    scratch.run(&["new", "product", "--stress"]).succeeds();
    scratch.edit("crates/product/src/main.rs", ".sum()", ".product()");
    let stress = || scratch.run(&["stress", "product", "--max-size", "3"]).exits_with(1);
    stress().prints("not saved: crates/product/examples/product-generate.rs is still the example");

    // The example's reference is right on one of these by chance.
    scratch.add_case("product/a", "2\n2 2\n", "4\n");
    scratch.add_case("product/b", "2\n4 5\n", "20\n");
    stress().prints("not saved: crates/product/examples/product-reference.rs");
    assert_eq!(scratch.count_entries("fixtures/product"), 4);

    // The example's generator suits this problem, as the cases show.
    let reference = "crates/product/examples/product-reference.rs";
    scratch.edit(reference, "sum = 0", "sum = 1");
    scratch.edit(reference, "+=", "*=");
    scratch.edit("crates/product/src/main.rs", "(0..n)", "(0..n.min(2))");
    stress().prints("WA, saved as");

    // This case has another format than the generator's.
    scratch.add_case("product/c", "3 4\n", "4\n");
    stress().prints("not saved");
}

#[test]
fn an_answer_of_the_reference_is_held_to_it_again_once_it_has_changed() {
    let scratch = Scratch::with_echo_problem("");
    let reference = "import rule\nprint(int(input()) + rule.MORE)";
    scratch.write("crates/p/examples/p-reference.py", reference);
    scratch.write("crates/p/examples/rule.py", "MORE = 0");
    scratch.write("five.txt", "5\n");
    scratch
        .run(&["case", "p", "given", "--input", "five.txt"])
        .succeeds()
        .prints("reference's answer");
    scratch.add_case("p/own", "6", "6");
    scratch.add_case("p/stress-of-an-earlier-release", "7", "7");
    scratch.run(&["test"]).succeeds().prints("3 cases");

    // The solver still agrees with all three answers.
    scratch.write("crates/p/examples/rule.py", "MORE = 1");
    let verdicts = [("given", "FAIL"), ("own", "AC"), ("stress-of-an-earlier-release", "FAIL")];
    scratch.run(&["test", "--json"]).exits_with(1).prints("out of date").has_verdicts(&verdicts);

    // Git and editors change white space, so that alone is no edit.
    scratch.write("fixtures/p/given.out", "5 \n");
    scratch.run(&["test", "--case", "given"]).exits_with(1).prints("out of date");

    // An answer that the user has edited is the user's own.
    scratch.write("fixtures/p/given.out", "4\n");
    scratch
        .run(&["test", "--case", "given"])
        .exits_with(1)
        .prints("WA")
        .does_not_print("out of date");
    scratch.write("fixtures/p/given.out", "5.0\n");
    scratch.write("fixtures/p/given.judge.toml", "float-tolerance = 1e-6");
    scratch.run(&["test", "--case", "given"]).succeeds().prints("AC");
}

#[test]
#[ignore = "slow: makes many bundles"]
fn no_points_at_all_is_no_pass() {
    let scratch =
        Scratch::with_echo_problem("protocol = 'kattis'\nsubmit = ['cargo', '--version']");
    scratch.write("crates/p/examples/p-generate.py", "print(1)");
    scratch.add_case("p/a", "1", "1");
    for file in ["score.txt", "score_multiplier.txt"] {
        let checker =
            format!("import sys\nopen(sys.argv[3] + '{file}', 'w').write('0')\nsys.exit(42)");
        scratch.write("crates/p/examples/p-check.py", checker);
        scratch
            .run(&["submit"])
            .exits_with(1)
            .prints("with 0 points")
            .prints("nothing was submitted");
        scratch
            .run(&["stress", "--count", "2", "--max-size", "1"])
            .exits_with(1)
            .prints("no points");
    }
}

#[test]
fn a_slow_solver_is_found_without_waiting_for_the_reference() {
    let scratch = Scratch::with_sum_problem_and(&["--stress"]);
    scratch.set_time_limit_ms("sum", 100);
    scratch.write("crates/sum/examples/sum-reference.py", "raise SystemExit('it was asked')");
    scratch
        .run(&["run", "sum", "--size", "1000"])
        .succeeds()
        .prints("RAN  sum: size 1000")
        .prints("of 100 ms");

    scratch.edit(SUM_MAIN, "let sum", "while std::hint::black_box(n) > 0 {}\nlet sum");
    scratch.run(&["run", "sum", "--size", "1000"]).exits_with(1).prints("TLE");
    scratch
        .run(&["stress", "sum"])
        .exits_with(1)
        .prints("TLE  sum: size 1,")
        .does_not_print("it was asked");
}

#[test]
#[ignore = "slow: builds and judges many times"]
fn stress_needs_only_a_checker_and_blames_a_bad_input_on_the_generator() {
    let generator = "import sys\nn = int(sys.argv[2])\nprint(n, *range(n))";
    let checker = "import sys\nn, *rest = map(int, open(sys.argv[1]).read().split())\nassert int(open(sys.argv[2]).read()) == sum(rest), 'not the sum'";
    let validator = "#include <stdio.h>\nint main(void) { int n; if (scanf(\"%d\", &n) == 1 && n <= 4) return 0; fputs(\"n is too large\", stderr); return 3; }";
    let scratch = Scratch::with_sum_problem();
    scratch.add_helper("sum", "sum-generate.py", generator);
    scratch.add_helper("sum", "sum-check.py", checker);
    scratch.add_helper("sum", "sum-validate.c", validator);

    let stress_up_to = |size| scratch.run(&["stress", "sum", "--count", "5", "--max-size", size]);
    stress_up_to("4").succeeds().prints("AC");
    stress_up_to("5")
        .exits_with(1)
        .prints("FAIL sum: size 5")
        .prints("n is too large")
        .does_not_print("saved");

    scratch.write("fixtures/sum/beyond/many.in", "5 0 0 0 0 0");
    scratch.run(&["test"]).succeeds().prints("2 cases");

    scratch.edit(SUM_MAIN, "(0..n)", "(0..n.min(1))");
    stress_up_to("2")
        .exits_with(1)
        .prints_all(&["WA   sum: size 2", "not the sum", "saved as"])
        .does_not_print("its .out");

    // Python exits with 1 on these too, as a checker does for a wrong answer.
    for (broken, cause) in [("1 / 0", "ZeroDivisionError"), ("def", "does not compile")] {
        scratch.add_helper("sum", "sum-check.py", broken);
        scratch.run(&["test", "--case", "small"]).exits_with(1).prints("FAIL small").prints(cause);
    }
}

#[test]
#[ignore = "slow: builds and judges many times"]
fn stress_blames_an_empty_generator_and_test_an_outdated_answer() {
    let scratch = Scratch::with_sum_problem();
    scratch.add_helper("sum", "sum-generate.py", "print(1, 5)");
    scratch.add_helper("sum", "sum-reference.py", "print(6)");
    scratch
        .run(&["stress", "sum", "--count", "1", "--max-size", "1"])
        .exits_with(1)
        .prints("saved as");
    scratch.run(&["test"]).exits_with(1).prints("WA   stress-");

    scratch.add_helper("sum", "sum-reference.py", "print(5)");
    scratch.run(&["test"]).exits_with(1).prints("FAIL stress-").prints("out of date");

    scratch.add_helper("sum", "sum-generate.py", "def main(): print(1, 5)");
    scratch.write(SUM_MAIN, "fn main() { print!(\"5\") }");
    scratch.run(&["stress", "sum", "--count", "2"]).exits_with(2).prints("printed nothing");
}
