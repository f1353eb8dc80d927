//! Finding the failing test in a case whose input starts with a count of tests.

use fastrand::Rng;
use serde_json::{Value, json};

use crate::support::Scratch;

/// The number that the solvers below get wrong.
const TRAP: i64 = 777;

/// One test. Its input is a count and these numbers, each on a line. Its answer is their sum.
type Test = Vec<i64>;

/// Tests of small numbers. The one with the number `failing`, counted from 1, starts with [`TRAP`].
fn random_tests(count: usize, failing: usize, seed: u64) -> Vec<Test> {
    let mut random = Rng::with_seed(seed);
    let mut tests: Vec<Test> = Vec::new();
    for _ in 0..count {
        let length = random.usize(1..5);
        tests.push((0..length).map(|_| random.i64(0..9)).collect());
    }
    tests[failing - 1].insert(0, TRAP);
    tests
}

fn input_of(tests: &[Test]) -> String {
    let mut input = format!("{}\n", tests.len());
    for test in tests {
        input += &format!("{}\n", test.len());
        for number in test {
            input += &format!("{number}\n");
        }
    }
    input
}

/// Each line starts with `label`, where `{number}` stands for the test's number.
fn answer_of(tests: &[Test], label: &str) -> String {
    let mut answer = String::new();
    for (index, test) in tests.iter().enumerate() {
        let label = label.replace("{number}", &(index + 1).to_string());
        let sum: i64 = test.iter().sum();
        answer += &format!("{label}{sum}\n");
    }
    answer
}

/// The first and the last line of a test in the input, as the JSON report gives them.
fn lines_of(tests: &[Test], number: usize) -> Value {
    let earlier_lines: usize = tests[..number - 1].iter().map(|test| 1 + test.len()).sum();
    let first = 2 + earlier_lines;
    let last = first + tests[number - 1].len();
    json!([first, last])
}

/// The problem `p`, whose solver runs the code `body` for each test.
///
/// There, `n` is the test's first number, and `kept` lasts from test to test. `next()` reads a number,
/// and evaluates `at_end` if the input has no more.
fn with_solver(at_end: &str, body: &str) -> Scratch {
    let scratch = Scratch::workspace();
    scratch.run(&["new", "p"]).succeeds();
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

const PANIC_AT_END: &str = "panic!(\"no input\")";
const WRONG_SUM: &str = "println!(\"{}\", (0..n).map(|_| next() % 100).sum::<i64>());";

/// Stores the tests as the case `many`, and returns the input that `--isolate` cuts out, if any. The
/// command must then print `phrases`. Unlike `test`, it has time for a large case on a busy machine.
fn isolated_input(scratch: &Scratch, tests: &[Test], phrases: &[&str]) -> Option<String> {
    scratch.add_case("p/many", &input_of(tests), &answer_of(tests, ""));
    let outcome = scratch.run(&["case", "p", "cut", "--isolate", "many"]);
    if outcome.code != Some(0) {
        outcome.exits_with(2).prints("cannot cut a test out of many");
        return None;
    }
    outcome.prints_all(phrases);

    let input = scratch.read("fixtures/p/cut.in");
    scratch.remove_folder("fixtures/p");
    Some(input)
}

/// Stores the tests as the case `many`, and returns the failing test that the JSON report names. The
/// case must be small, since `test` searches for less than two seconds.
fn reported_test(scratch: &Scratch, tests: &[Test]) -> Value {
    scratch.add_case("p/many", &input_of(tests), &answer_of(tests, ""));
    let problem = scratch.run(&["test", "--json"]).exits_with(1).first_problem();
    problem["cases"][0]["test"].clone()
}

#[test]
fn a_wrong_answer_or_a_crash_is_traced_to_its_test() {
    let crash = "println!(\"{}\", (0..n).map(|_| [0, 1, 2, 3, 4, 5, 6, 7, 8][next() as usize]).sum::<i64>());";
    for body in [WRONG_SUM, crash] {
        let scratch = with_solver(PANIC_AT_END, body);
        for (count, number) in [(5, 1), (5, 3), (5, 5)] {
            let tests = random_tests(count, number, 4);
            let test = reported_test(&scratch, &tests);
            assert_eq!(test["number"], json!(number), "{body}");
            assert_eq!(test["lines"], lines_of(&tests, number), "{body}");
        }
        scratch.run(&["test"]).exits_with(1).prints("test 5 of 5").prints("777");

        let tests = random_tests(2000, 1234, 4);
        let isolated = isolated_input(&scratch, &tests, &["test 1,234 of 2,000"]);
        assert_eq!(isolated, Some(input_of(&tests[1233..1234])), "{body}");
    }
}

#[test]
#[ignore = "slow: runs hundreds of programs"]
fn a_solver_that_reads_zeros_gets_the_true_cut_or_none() {
    let scratch = with_solver("0", WRONG_SUM);
    let mut found_count = 0;
    for seed in 0..12 {
        let count = if seed < 9 { 4 } else { 300 };
        let mut tests = random_tests(count, 3, seed);
        // To this solver, a test that ends with 0 looks the same without its last line.
        tests[1].push(0);
        tests[2].push(0);

        if let Some(isolated) = isolated_input(&scratch, &tests, &["test 3 of"]) {
            assert_eq!(isolated, input_of(&tests[2..3]), "seed {seed}");
            found_count += 1;
        }
    }
    assert!(found_count >= 3);
}

#[test]
fn a_first_number_that_counts_no_tests_gives_no_test() {
    let problems = [
        ("kept += n % 100; if number == 4 { println!(\"{kept}\"); }", "783\n"),
        ("kept += n % 100; println!(\"{kept}\");", "1\n3\n780\n783\n"),
        // Each line says whether its number has come before, and the solver never thinks so.
        ("println!(\"no\");", "no\nno\nno\nyes\n"),
    ];
    for (body, answer) in problems {
        let scratch = with_solver(PANIC_AT_END, body);
        let last = if answer.ends_with("yes\n") { 1 } else { 3 };
        scratch.add_case("p/list", &format!("4\n1\n2\n777\n{last}\n"), answer);
        scratch.run(&["test"]).exits_with(1).prints("WA   list: line").does_not_print(" of 4");
        scratch
            .run(&["case", "p", "--isolate", "list"])
            .exits_with(2)
            .prints("cannot cut a test out of list");
    }
}

#[test]
fn a_test_that_passes_alone_is_shown_with_the_run_that_fails() {
    // The solver goes wrong two tests after the one that starts with 777.
    let body = "let all: Vec<i64> = (0..n).map(|_| next()).collect();
        println!(\"{}\", all.iter().sum::<i64>() + i64::from(kept == 1));
        kept = if all[0] == 777 { 2 } else { kept - 1 };";
    let scratch = with_solver(PANIC_AT_END, body);
    let many = random_tests(100, 40, 2);
    let isolated = isolated_input(&scratch, &many, &["tests 40 to 42"]);
    assert_eq!(isolated, Some(input_of(&many[39..42])));

    let test = reported_test(&scratch, &random_tests(5, 2, 2));
    assert_eq!(test["number"], json!(4));
    assert_eq!(test["fails_with"]["first"], json!(2));
    scratch
        .run(&["test"])
        .exits_with(1)
        .prints("passes alone")
        .prints("tests 2 to 4 fail together");
}

#[test]
fn a_stored_test_has_its_own_number_and_pleases_the_validator() {
    let scratch = with_solver(PANIC_AT_END, &WRONG_SUM.replace("\"{}", "\"Case #{number}: {}"));
    let tests = random_tests(50, 20, 3);
    scratch.add_case("p/many", &input_of(&tests), &answer_of(&tests, "Case #{number}: "));
    scratch.run(&["case", "p", "one", "--isolate", "many"]).succeeds().prints("test 20 of 50");
    assert_eq!(scratch.read("fixtures/p/one.in"), input_of(&tests[19..20]));
    assert_eq!(scratch.read("fixtures/p/one.out"), answer_of(&tests[19..20], "Case #{number}: "));

    scratch.write("crates/p/examples/p-validate.py", "assert int(input()) > 1");
    scratch
        .run(&["case", "p", "--isolate", "many"])
        .exits_with(2)
        .prints("no valid input by itself")
        .prints("the validator refuses");
}

#[test]
fn stress_saves_only_the_failing_test() {
    let scratch = with_solver(PANIC_AT_END, WRONG_SUM);
    scratch.run(&["new", "p", "--stress"]).succeeds();
    // These helpers take the place of the examples that `new` has written.
    scratch.write("crates/p/examples/p-generate.py", "print('3\\n1\\n5\\n2\\n777\\n1\\n1\\n6')");
    let reference =
        "for _ in range(int(input())): print(sum(int(input()) for _ in range(int(input()))))";
    scratch.write("crates/p/examples/p-reference.py", reference);

    scratch
        .run(&["stress", "p", "--count", "1", "--max-size", "1"])
        .exits_with(1)
        .prints("test 2 of 3");
    assert_eq!(scratch.read("fixtures/p/stress-1000000-1.in"), "1\n2\n777\n1\n");
    assert_eq!(scratch.read("fixtures/p/stress-1000000-1.out"), "778\n");
}

#[test]
fn a_test_that_prints_nothing_is_found() {
    let body = "let sum: i64 = (0..n).map(|_| next()).sum(); if sum < 777 { println!(\"{sum}\"); }";
    let scratch = with_solver(PANIC_AT_END, body);
    for (count, number) in [(5, 1), (5, 5), (300, 120)] {
        let tests = random_tests(count, number, 4);
        let expected = input_of(&tests[number - 1..number]);
        assert_eq!(isolated_input(&scratch, &tests, &[]), Some(expected));
    }
}

#[test]
fn what_only_looks_like_a_test_is_not_shown() {
    // This solver omits the first test's last line, which must not be blamed on the second test.
    let short = "println!(\"YES\"); if n < 10 { println!(\"{n}\"); }";
    // This one stops reading the first test early, and runs out of input in the fourth.
    let early = "println!(\"{}\", (0..n).any(|_| next() == 7));";
    // `1 x` remembers x, wrongly if it is large, and `2 x` asks whether that was x.
    let queries =
        "let x = next(); if n == 1 { kept = x % 1000; } println!(\"{}\", n == 2 && kept == x);";
    let problems = [
        (short, "2\n10\n11\n", "YES\n10\nYES\n11\n"),
        (early, "5\n2\n7\n1\n1\n3\n1\n3\n1\n7\n1\n1\n", "true\nfalse\nfalse\ntrue\nfalse\n"),
        (queries, "4\n1 5\n2 9\n1 7777\n2 7777\n", "false\nfalse\nfalse\ntrue\n"),
    ];

    for (body, input, answer) in problems {
        let scratch = with_solver(PANIC_AT_END, body);
        scratch.add_case("p/all", input, answer);
        scratch
            .run(&["case", "p", "--isolate", "all"])
            .exits_with(2)
            .prints("cannot cut a test out of all");
    }
}

#[test]
fn a_huge_input_is_not_searched() {
    let scratch = Scratch::with_echo_problem("");
    scratch.write("crates/p/src/main.rs", "fn main() {}");
    scratch.add_case("p/huge", &format!("2\n{}", " ".repeat(32 << 20)), "1");
    scratch.run(&["case", "p", "--isolate", "huge"]).exits_with(2).prints("over 32 MiB");
}
