//! What was not judged never counts as passed.

use serde_json::Value;

use crate::scratch::Scratch;

/// Each row of a JSON report, as its verdict and its name.
fn rows(scratch: &Scratch, code: i32) -> Vec<String> {
    let report: Value =
        serde_json::from_str(&scratch.run(&["test", "--json"]).expect(code, &[]).stdout).unwrap();
    let row = |problem: &Value| {
        format!("{} {}", problem["verdict"].as_str().unwrap(), problem["name"].as_str().unwrap())
    };
    report["problems"].as_array().unwrap().iter().map(row).collect()
}

#[test]
fn cases_run_under_the_names_that_judges_give_them() {
    let scratch = Scratch::echoing("");
    for (input, answer) in [
        ("input1.txt", "output1.txt"),
        ("sum.in.2", "sum.out.2"),
        ("03", "03.a"),
        ("in/4.txt", "out/4.txt"),
        ("in/5.in", "out/5.out"),
        ("6.in", "answer6.txt"),
        ("7.dat", "7.sol"),
    ] {
        scratch.write(&format!("fixtures/p/{input}"), "yes");
        scratch.write(&format!("fixtures/p/{answer}"), "no");
    }
    scratch.case("p/1", "yes", "yes");
    scratch.write("fixtures/p/notes.md", "");
    scratch.write("crates/p/tests/sample.in", "yes");
    scratch.write("crates/p/tests/sample.out", "no");
    let wrong = ["input1.txt", "sum.2", "03", "4", "5", "6", "sample"].map(|name| (name, "WA"));
    let expected = [&wrong[..], &[("1", "AC"), ("7.dat", "FAIL")]].concat();
    scratch
        .run(&["test", "--json"])
        .expect(1, &["looks like a case with 7.sol"])
        .expect_verdicts(&expected);
    scratch.run(&["run", "p", "1", "-o", "crates/p/tests/sample.out"]).expect(2, &["a case"]);
}

#[test]
fn what_cannot_be_judged_has_a_row() {
    let scratch = Scratch::echoing("");
    scratch.case("p/a", "1", "1");
    scratch.run(&["new", "guess"]).expect(0, &[]);
    scratch.set("guess", "interactive = true");
    let mark =
        |name: &str, text: &str| scratch.write(&format!("crates/p/examples/{name}.rs"), text);
    mark("alone", "// competitive-verifier: STANDALONE\nfn main() {}");
    assert_eq!(rows(&scratch, 0), ["AC p", "SKIP guess", "SKIP crates/p/examples/alone.rs"]);

    scratch.write(
        "Cargo.toml",
        scratch.read("Cargo.toml") + "[workspace.metadata.judge]\nlibrary-checker = 'none'\n",
    );
    mark("broken", "// competitive-verifier: STANDALONE\nfn main() { panic!() }");
    mark("deep/lost", "// verification-helper: PROBLEM https://judge.example/1");
    mark("far", "// verification-helper: PROBLEM https://judge.example/2\nfn main() {}");
    let local = "// competitive-verifier: LOCALCASE ./mine\n// competitive-verifier: ERROR 1e-2";
    mark("near", &format!("{local}\nfn main() {{ print!(\"0.501\") }}"));
    scratch.write("crates/p/examples/mine/1.in", "");
    scratch.write("crates/p/examples/mine/1.out", "0.5");
    let skipped = ["SKIP guess", "SKIP far", "SKIP crates/p/examples/deep/lost.rs"];
    assert_eq!(
        rows(&scratch, 1),
        [&["AC alone", "RE broken", "AC near", "AC p"][..], &skipped].concat()
    );
}

#[test]
fn submit_needs_a_case_that_was_judged_right() {
    let scratch = Scratch::echoing("submit = ['cargo', '--version']");
    scratch.write("crates/p/test/sample-1.in", "1");
    scratch.run(&["submit"]).expect(1, &["no case was judged right", "--no-test"]);

    // The interactor leaves the judging to a checker that is not there.
    scratch.write("crates/p/src/main.rs", "fn main() { println!(\"1\") }");
    scratch.write(
        "crates/p/examples/p-interact.py",
        "import sys\nopen(sys.argv[2], 'w').write(input())",
    );
    scratch.run(&["test"]).expect(0, &["RAN  p", "nothing judged"]);
    scratch.run(&["submit"]).expect(1, &["no case was judged right"]);

    scratch.write("crates/p/test/sample-1.out", "1");
    scratch.run(&["submit"]).expect(0, &["1 case passed"]);
}

#[test]
fn what_an_import_has_left_out_is_repeated_until_it_is_settled() {
    let package = Scratch::unpack(
        "--- problem.yaml\nname: Sum\n--- data/secret/1.in\n1 5\n--- data/secret/1.ans\n5\n--- graders/grade.py\n",
    );
    let scratch = Scratch::workspace();
    scratch.run(&["new", "sum", "--from", package.path("").to_str().unwrap()]).expect(0, &[]);
    for command in [&["test"][..], &["run", "sum", "1"], &["bundle"]] {
        scratch.run(command).expect(0, &["has no time limit", "delete unsettled.graders"]);
    }
    scratch.set("sum", "time-limit-ms = 1000");
    let report = scratch.run(&["test", "--json"]).without("time limit").problem();
    assert_eq!(report["unsettled"].as_array().unwrap().len(), 1);
    scratch.edit("crates/sum/Cargo.toml", "unsettled.graders", "# ");
    scratch.run(&["test"]).expect(0, &["AC"]).without("warning");
}

#[test]
fn run_replaces_its_own_output_and_not_an_answer_of_the_same_name() {
    let scratch = Scratch::workspace();
    scratch.run(&["new", "sum"]).expect(0, &[]);
    scratch.write("downloads/full.in", "1 5");
    scratch.write("downloads/full.out", "the judge's");
    let run = || scratch.run(&["run", "sum", "downloads/full.in", "-o", "downloads/full.out"]);
    run().expect(2, &["does not replace"]);

    std::fs::remove_file(scratch.path("downloads/full.out")).unwrap();
    run().expect(0, &["wrote 2 bytes"]);
    run().expect(0, &["wrote 2 bytes"]);
}
