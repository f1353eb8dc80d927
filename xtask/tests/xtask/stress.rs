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
    let saved = scratch.path("fixtures/sum").read_dir().unwrap().flatten();
    assert_eq!(
        saved.filter(|it| it.file_name().to_string_lossy().starts_with("stress-")).count(),
        2
    );
    scratch.run(&["test", "--case", "stress"]).expect(1, &["WA"]);
    scratch.edit("crates/sum/src/main.rs", "(0..n.min(40))", "(0..n)");
    scratch.run(&["test"]).expect(0, &["2 cases"]);
}

#[test]
fn a_crashed_reference_stops_it() {
    let scratch = Scratch::with_problem(&["--stress"]);
    let reference = "crates/sum/examples/sum-reference.rs";
    scratch.write(reference, "fn main() { panic!(\"on purpose\") }");
    scratch.run(&["stress", "sum"]).expect(1, &["FAIL", "the reference failed", "on purpose"]);
    assert_eq!(scratch.path("fixtures/sum").read_dir().unwrap().count(), 2);
}

#[test]
fn a_generator_alone_finds_a_crash_and_accepts_nothing() {
    let scratch = Scratch::with_problem(&[]);
    let generator = "import sys\nn = int(sys.argv[2])\nprint(n, *range(n))";
    scratch.write("crates/sum/examples/sum-generate.py", generator);
    scratch
        .run(&["stress", "sum", "--count", "20"])
        .expect(0, &["RAN", "sum-reference"])
        .without("AC");
    scratch.edit("crates/sum/src/main.rs", "let sum", "assert!(n < 9); let sum");
    scratch.run(&["stress", "sum", "--count", "20"]).expect(1, &["size 9,", "RE, saved as"]);
    scratch.run(&["test"]).expect(1, &["RE"]);
    scratch.edit("crates/sum/src/main.rs", "n < 9", "n > 0");
    scratch.run(&["test"]).expect(0, &["RAN", "not judged"]);
}

#[test]
fn the_examples_leave_no_fixture_in_another_problem() {
    let scratch = Scratch::workspace();
    scratch.run(&["new", "product", "--stress"]).expect(0, &[]);
    scratch.edit("crates/product/src/main.rs", ".sum()", ".product()");
    let stress =
        |phrase| scratch.run(&["stress", "product", "--max-size", "3"]).expect(1, &[phrase]);
    stress("not saved: crates/product/examples/product-generate.rs is still the example");
    // The example's reference is right on one of these by chance.
    scratch.case("product/a", "2\n2 2\n", "4\n");
    scratch.case("product/b", "2\n4 5\n", "20\n");
    stress("not saved: crates/product/examples/product-reference.rs");
    assert_eq!(scratch.path("fixtures/product").read_dir().unwrap().count(), 4);

    // The example's generator suits this problem, as the cases show.
    let reference = "crates/product/examples/product-reference.rs";
    scratch.edit(reference, "sum = 0", "sum = 1");
    scratch.edit(reference, "+=", "*=");
    scratch.edit("crates/product/src/main.rs", "(0..n)", "(0..n.min(2))");
    stress("WA, saved as");
    scratch.case("product/c", "3 4\n", "4\n");
    stress("not saved");
}

#[test]
fn an_answer_of_the_reference_is_held_to_it_again_once_it_has_changed() {
    let scratch = Scratch::echoing("");
    let reference = |code: &str| {
        scratch.write("crates/p/examples/p-reference.py", format!("import rule\n{code}"))
    };
    scratch.write("crates/p/examples/rule.py", "MORE = 0");
    reference("print(int(input()) + rule.MORE)");
    scratch.write("five.txt", "5\n");
    scratch.run(&["case", "p", "given", "--input", "five.txt"]).expect(0, &["reference's answer"]);
    scratch.case("p/own", "6", "6");
    scratch.case("p/stress-of-an-earlier-release", "7", "7");
    scratch.run(&["test"]).expect(0, &["3 cases"]);

    // The solver still agrees with all three answers.
    scratch.write("crates/p/examples/rule.py", "MORE = 1");
    let verdicts = [("given", "FAIL"), ("own", "AC"), ("stress-of-an-earlier-release", "FAIL")];
    scratch.run(&["test", "--json"]).expect(1, &["out of date"]).expect_verdicts(&verdicts);

    scratch.write("fixtures/p/given.out", "5 \n");
    scratch.run(&["test", "--case", "given"]).expect(1, &["out of date"]);
    // An answer that the user has mended is the user's own.
    scratch.write("fixtures/p/given.out", "4\n");
    scratch.run(&["test", "--case", "given"]).expect(1, &["WA"]).without("out of date");
}

#[test]
fn no_points_at_all_is_no_pass() {
    let scratch = Scratch::echoing("protocol = 'kattis'\nsubmit = ['cargo', '--version']");
    scratch.write("crates/p/examples/p-generate.py", "print(1)");
    scratch.case("p/a", "1", "1");
    for file in ["score.txt", "score_multiplier.txt"] {
        let checker =
            format!("import sys\nopen(sys.argv[3] + '{file}', 'w').write('0')\nsys.exit(42)");
        scratch.write("crates/p/examples/p-check.py", checker);
        scratch.run(&["submit"]).expect(1, &["with 0 points", "nothing was submitted"]);
        scratch.run(&["stress", "--count", "2", "--max-size", "1"]).expect(1, &["no points"]);
    }
}

#[test]
fn a_slow_solver_is_found_without_waiting_for_the_reference() {
    let scratch = Scratch::with_problem(&["--stress"]);
    scratch.edit("crates/sum/Cargo.toml", "time-limit-ms = 2000", "time-limit-ms = 100");
    scratch.write("crates/sum/examples/sum-reference.py", "raise SystemExit('it was asked')");
    scratch.run(&["run", "sum", "--size", "1000"]).expect(0, &["RAN  sum: size 1000", "of 100 ms"]);

    scratch.edit(
        "crates/sum/src/main.rs",
        "let sum",
        "while std::hint::black_box(n) > 0 {}\nlet sum",
    );
    scratch.run(&["run", "sum", "--size", "1000"]).expect(1, &["TLE"]);
    scratch.run(&["stress", "sum"]).expect(1, &["TLE  sum: size 1,"]).without("it was asked");
}
