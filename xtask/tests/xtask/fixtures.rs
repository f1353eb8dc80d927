//! What counts as a case, and how an output is compared with its answer.

use crate::scratch::Scratch;

#[test]
#[cfg(unix)]
fn all_that_looks_like_a_case_is_run_or_reported() {
    let scratch = Scratch::with_problem(&["--stress"]);
    scratch.write("fixtures/sum/generated.txt", "# seed size\r1 5\r2 5\r");
    scratch.write("fixtures/sum/big/Generated.TXT", "3 9");
    scratch.write("fixtures/sum/LOUD.IN", "1 5");
    scratch.write("fixtures/sum/LOUD.OUT", "5");
    let wide: Vec<u8> = "\u{FEFF}2 3 4\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    scratch.write("fixtures/sum/wide.in", wide);
    scratch.write("fixtures/sum/wide.out", "7");
    scratch.write("fixtures/sum/input2.txt", "1 5");
    scratch.write("fixtures/sum/expected.txt", "5");
    scratch.write("fixtures/typo/generated.txt", "1 5");
    scratch.write("fixtures/loose.in", "1 5");
    for (link, target) in
        [("sum/gone", "nowhere"), ("sum/up", "."), ("sum/big/up", ".."), ("lost", "nowhere")]
    {
        std::os::unix::fs::symlink(target, scratch.path(&format!("fixtures/{link}"))).unwrap();
    }
    let passing = ["small", "LOUD", "wide", "generated/1-5", "generated/2-5", "big/generated/3-9"];
    let expected = [
        &passing.map(|it| (it, "AC"))[..],
        &["2", "gone", "up", "big/up"].map(|it| (it, "FAIL")),
        &[("expected.txt", "SKIP")],
    ];
    let reported = [
        "the answer to fixtures/sum/input2.txt",
        "fixtures/typo",
        "fixtures/loose.in",
        "fixtures/lost is a link",
    ];
    scratch.run(&["test", "--json"]).expect(1, &reported).expect_verdicts(&expected.concat());
    assert_eq!(scratch.run(&["run", "sum", "wide"]).stdout, "7\n");
}

#[test]
fn an_unjudged_answer_is_never_accepted_or_pinned() {
    let scratch = Scratch::with_problem(&[]);
    scratch.set("sum", "compare = 'none'");
    scratch.case("sum/wrong", "1 5", "6");
    scratch.write("fixtures/sum/open.in", "1 5");
    scratch.run(&["test", "--bless"]).expect(0, &["RAN  sum: 3 cases"]).without("AC");
    assert!(!scratch.path("crates/sum/snapshots").exists());
    scratch.run(&["bundle"]).expect(0, &["3 cases run but not judged"]);
    scratch.write("fixtures/sum/wrong.judge.toml", "compare = 'tokens'");
    scratch.write("fixtures/sum/crash.in", "x");
    let expected = [("small", "RAN"), ("open", "RAN"), ("wrong", "WA"), ("crash", "RE")];
    scratch.run(&["test", "--json"]).expect(1, &[]).expect_verdicts(&expected);
}

#[test]
fn a_failure_names_the_key_that_would_cure_it() {
    let scratch = Scratch::with_problem(&[]);
    let echo = "fn main() { print!(\"{}\", std::io::read_to_string(std::io::stdin()).unwrap()) }";
    scratch.write("crates/sum/src/main.rs", echo);
    scratch.set("sum", "output-limit-mib = 1");
    scratch.case("sum/small", "yes", "YES");
    scratch.run(&["bundle", "--judge", "kattis"]).expect(0, &["1 case passed"]);
    scratch.case("sum/close", "0.33333", "0.333333333");
    scratch.case("sum/long", &"1 ".repeat(1 << 20), &"1 ".repeat(1 << 20));
    scratch
        .run(&["test"])
        .expect(1, &["ignore-case = true", "float-tolerance = 1e-5", "raise output-limit-mib"]);
    scratch.set("sum", "float-tolerance = 1e6");
    scratch.run(&["test"]).expect(2, &["float-tolerance is 1000000"]);
    scratch.edit("crates/sum/Cargo.toml", "float-tolerance = 1e6", "judge = 'katis'");
    scratch.run(&["test"]).expect(2, &["\"katis\"", "kattis"]);
}

#[test]
fn cases_go_by_their_numbers_and_an_oversized_file_is_refused_by_name() {
    let scratch = Scratch::with_problem(&[]);
    let names = ["2", "03", "10", "g9/1", "g10/1", "g10/1-2", "g10/1-11"];
    names.iter().for_each(|it| scratch.case(&format!("sum/{it}"), "1 5", "5"));
    let report = scratch.run(&["test", "--json"]).expect(0, &[]).stdout;
    assert!(names.map(|it| report.find(&format!("{it:?}")).unwrap()).is_sorted(), "{report}");

    for (name, text, cause) in [
        ("generated.txt", "1 1\n".repeat(1 << 19), "over 1 MiB"),
        ("2.judge.toml", "#".repeat(2 << 20), "over 1 MiB"),
        ("2.judge.toml", format!("url = {}", "[".repeat(99_999)), "recurs"),
    ] {
        let path = format!("fixtures/sum/{name}");
        scratch.write(&path, text);
        assert!(scratch.run(&["test"]).expect(2, &[name, cause]).stderr.len() < 2000);
        std::fs::remove_file(scratch.path(&path)).unwrap();
    }
}

#[test]
fn a_hint_names_its_table_and_verbose_shows_a_passing_cases_stderr() {
    let scratch = Scratch::with_problem(&[]);
    scratch.edit("crates/sum/src/main.rs", "let sum", "eprintln!(\"n is {n}\");\nlet sum");
    scratch.run(&["test"]).expect(0, &[]).without("n is 2");
    scratch.run(&["test", "--verbose"]).expect(0, &["n is 2"]);
    scratch.case("sum/near", "1 7", "7.0000001");
    scratch
        .run(&["test"])
        .expect(1, &["float-tolerance", "under [package.metadata.judge] in crates"]);
}
