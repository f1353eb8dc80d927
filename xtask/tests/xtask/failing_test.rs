//! The failing test of a case whose input starts with a count of tests.

use fastrand::Rng;
use serde_json::{Value, json};

use crate::scratch::Scratch;

/// What the solvers below get wrong.
const TRAP: i64 = 777;

/// Each test is a count, and that many numbers on a line each. Its answer is their sum.
fn tests(count: usize, trap_in: usize, seed: u64) -> Vec<Vec<i64>> {
    let mut random = Rng::with_seed(seed);
    let mut test = || Vec::from_iter((0..random.usize(1..5)).map(|_| random.i64(0..9)));
    let mut tests = Vec::from_iter((0..count).map(|_| test()));
    tests[trap_in - 1].insert(0, TRAP);
    tests
}

fn input_of(tests: &[Vec<i64>]) -> String {
    let numbers = tests.iter().flat_map(|test| [&[test.len() as i64], &test[..]].concat());
    format!("{}\n{}", tests.len(), String::from_iter(numbers.map(|number| format!("{number}\n"))))
}

fn answer_of(tests: &[Vec<i64>], label: &str) -> String {
    let line = |(test, number): (&Vec<i64>, usize)| {
        format!("{}{}\n", label.replace("{number}", &number.to_string()), test.iter().sum::<i64>())
    };
    tests.iter().zip(1..).map(line).collect()
}

fn lines_of(tests: &[Vec<i64>], number: usize) -> Value {
    let first = 2 + tests[..number - 1].iter().map(|test| 1 + test.len()).sum::<usize>();
    json!([first, first + tests[number - 1].len()])
}

/// `body` handles one test. `next()` reads a number, and gives `at_end` where there is none.
fn solver(at_end: &str, body: &str) -> Scratch {
    let scratch = Scratch::workspace();
    scratch.run(&["new", "p"]).expect(0, &[]);
    let main = format!(
        "#[allow(unused)] fn main() {{
            let text = std::io::read_to_string(std::io::stdin()).unwrap();
            let mut words = text.split_whitespace();
            let mut next = || words.next().map_or_else(|| {at_end}, |word| word.parse::<i64>().unwrap());
            let mut kept = 0;
            for number in 1..=next() {{ let n = next(); {body} }}
        }}"
    );
    scratch.write("crates/p/src/main.rs", main);
    scratch
}

const STRICT: &str = "panic!(\"no input\")";
const WRONG_SUM: &str = "println!(\"{}\", (0..n).map(|_| next() % 100).sum::<i64>());";

/// The input that `--isolate` stores, if any. Unlike `test`, it has time for a large case on a busy machine.
fn isolated(scratch: &Scratch, tests: &[Vec<i64>], phrases: &[&str]) -> Option<String> {
    scratch.case("p/many", &input_of(tests), &answer_of(tests, ""));
    let outcome = scratch.run(&["case", "p", "cut", "--isolate", "many"]);
    if outcome.code != Some(0) {
        outcome.expect(2, &["cannot cut a test out of many"]);
        return None;
    }
    outcome.expect(0, phrases);
    let input = scratch.read("fixtures/p/cut.in");
    std::fs::remove_dir_all(scratch.path("fixtures/p")).unwrap();
    Some(input)
}

/// The test that the JSON report names for the one case, which has to be small.
fn found(scratch: &Scratch, tests: &[Vec<i64>]) -> Value {
    scratch.case("p/many", &input_of(tests), &answer_of(tests, ""));
    scratch.run(&["test", "--json"]).expect(1, &[]).problem()["cases"][0]["test"].clone()
}

#[test]
fn a_wrong_answer_or_a_crash_is_traced_to_its_test() {
    let crash = "println!(\"{}\", (0..n).map(|_| [0, 1, 2, 3, 4, 5, 6, 7, 8][next() as usize]).sum::<i64>());";
    for body in [WRONG_SUM, crash] {
        let scratch = solver(STRICT, body);
        for (count, number) in [(5, 1), (5, 3), (5, 5)] {
            let tests = tests(count, number, 4);
            let test = found(&scratch, &tests);
            assert_eq!(
                (&test["number"], &test["lines"]),
                (&json!(number), &lines_of(&tests, number)),
                "{body}"
            );
        }
        scratch.run(&["test"]).expect(1, &["test 5 of 5", "777"]);
        let tests = tests(2000, 1234, 4);
        let cut = isolated(&scratch, &tests, &["test 1,234 of 2,000"]);
        assert_eq!(cut, Some(input_of(&tests[1233..1234])), "{body}");
    }
}

#[test]
fn a_solver_that_reads_zeros_gets_the_true_cut_or_none() {
    let scratch = solver("0", WRONG_SUM);
    let mut found_count = 0;
    for seed in 0..12 {
        let mut tests = tests(if seed < 9 { 4 } else { 300 }, 3, seed);
        tests[1].push(0);
        tests[2].push(0);
        if let Some(cut) = isolated(&scratch, &tests, &["test 3 of"]) {
            assert_eq!(cut, input_of(&tests[2..3]), "seed {seed}");
            found_count += 1;
        }
    }
    assert!(found_count >= 3);
}

#[test]
fn a_first_number_that_counts_no_tests_gives_no_test() {
    for (body, answer) in [
        ("kept += n % 100; if number == 4 { println!(\"{kept}\"); }", "783\n"),
        ("kept += n % 100; println!(\"{kept}\");", "1\n3\n780\n783\n"),
        // Each line says whether its number has come before, and the solver never thinks so.
        ("println!(\"no\");", "no\nno\nno\nyes\n"),
    ] {
        let scratch = solver(STRICT, body);
        let last = if answer.ends_with("yes\n") { 1 } else { 3 };
        scratch.case("p/list", &format!("4\n1\n2\n777\n{last}\n"), answer);
        scratch.run(&["test"]).expect(1, &["WA   list: line"]).without(" of 4");
        scratch
            .run(&["case", "p", "--isolate", "list"])
            .expect(2, &["cannot cut a test out of list"]);
    }
}

#[test]
fn a_test_that_passes_alone_is_shown_with_the_run_that_fails() {
    let body = "let all: Vec<i64> = (0..n).map(|_| next()).collect();
        println!(\"{}\", all.iter().sum::<i64>() + i64::from(kept == 1));
        kept = if all[0] == 777 { 2 } else { kept - 1 };";
    let scratch = solver(STRICT, body);
    let many = tests(100, 40, 2);
    assert_eq!(isolated(&scratch, &many, &["tests 40 to 42"]), Some(input_of(&many[39..42])));

    let test = found(&scratch, &tests(5, 2, 2));
    assert_eq!((&test["number"], &test["fails_with"]["first"]), (&json!(4), &json!(2)));
    scratch.run(&["test"]).expect(1, &["passes alone", "tests 2 to 4 fail together"]);
}

#[test]
fn a_stored_test_has_its_own_number_and_pleases_the_validator() {
    let scratch = solver(STRICT, &WRONG_SUM.replace("\"{}", "\"Case #{number}: {}"));
    let tests = tests(50, 20, 3);
    scratch.case("p/many", &input_of(&tests), &answer_of(&tests, "Case #{number}: "));
    scratch.run(&["case", "p", "one", "--isolate", "many"]).expect(0, &["test 20 of 50"]);
    assert_eq!(scratch.read("fixtures/p/one.in"), input_of(&tests[19..20]));
    assert_eq!(scratch.read("fixtures/p/one.out"), answer_of(&tests[19..20], "Case #{number}: "));

    scratch.write("crates/p/examples/p-validate.py", "assert int(input()) > 1");
    scratch
        .run(&["case", "p", "--isolate", "many"])
        .expect(2, &["no valid input by itself", "the validator refuses"]);
}

#[test]
fn stress_saves_only_the_failing_test() {
    let scratch = solver(STRICT, WRONG_SUM);
    // These take the place of the examples.
    scratch.run(&["new", "p", "--stress"]).expect(0, &[]);
    scratch.write("crates/p/examples/p-generate.py", "print('3\\n1\\n5\\n2\\n777\\n1\\n1\\n6')");
    let reference =
        "for _ in range(int(input())): print(sum(int(input()) for _ in range(int(input()))))";
    scratch.write("crates/p/examples/p-reference.py", reference);
    scratch.run(&["stress", "p", "--count", "1", "--max-size", "1"]).expect(1, &["test 2 of 3"]);
    assert_eq!(scratch.read("fixtures/p/stress-1000000-1.in"), "1\n2\n777\n1\n");
    assert_eq!(scratch.read("fixtures/p/stress-1000000-1.out"), "778\n");
}

#[test]
fn a_test_that_prints_nothing_is_found() {
    let body = "let sum: i64 = (0..n).map(|_| next()).sum(); if sum < 777 { println!(\"{sum}\"); }";
    let scratch = solver(STRICT, body);
    for (count, number) in [(5, 1), (5, 5), (300, 120)] {
        let tests = tests(count, number, 4);
        assert_eq!(isolated(&scratch, &tests, &[]), Some(input_of(&tests[number - 1..number])));
    }
}

#[test]
fn what_only_looks_like_a_test_is_not_shown() {
    // The first test lacks its last line, which must not go to the second.
    let short = "println!(\"YES\"); if n < 10 { println!(\"{n}\"); }";
    // It stops reading the first test early, and runs out of input in the fourth.
    let early = "println!(\"{}\", (0..n).any(|_| next() == 7));";
    // `1 x` remembers x, wrongly if it is large, and `2 x` asks whether that was x.
    let queries =
        "let x = next(); if n == 1 { kept = x % 1000; } println!(\"{}\", n == 2 && kept == x);";
    for (body, input, answer) in [
        (short, "2\n10\n11\n", "YES\n10\nYES\n11\n"),
        (early, "5\n2\n7\n1\n1\n3\n1\n3\n1\n7\n1\n1\n", "true\nfalse\nfalse\ntrue\nfalse\n"),
        (queries, "4\n1 5\n2 9\n1 7777\n2 7777\n", "false\nfalse\nfalse\ntrue\n"),
    ] {
        let scratch = solver(STRICT, body);
        scratch.case("p/all", input, answer);
        scratch
            .run(&["case", "p", "--isolate", "all"])
            .expect(2, &["cannot cut a test out of all"]);
    }
}
