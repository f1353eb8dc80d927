//! Which files count as cases, and what is reported about those that cannot be run.

use crate::support::{ECHO_SOLVER, Scratch};

#[test]
#[cfg(unix)]
fn all_that_looks_like_a_case_is_run_or_reported() {
    let scratch = Scratch::with_sum_problem_and(&["--stress"]);

    // These are cases, whatever their line ends, letter case and encoding.
    scratch.write("fixtures/sum/generated.txt", "# seed size\r1 5\r2 5\r");
    scratch.write("fixtures/sum/big/Generated.TXT", "3 9");
    scratch.write("fixtures/sum/LOUD.IN", "1 5");
    scratch.write("fixtures/sum/LOUD.OUT", "5");
    let utf16: Vec<u8> = "\u{FEFF}2 3 4\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    scratch.write("fixtures/sum/wide.in", utf16);
    scratch.write("fixtures/sum/wide.out", "7");

    // These cannot be run.
    scratch.write("fixtures/sum/input2.txt", "1 5");
    scratch.write("fixtures/sum/expected.txt", "5");
    scratch.write("fixtures/typo/generated.txt", "1 5");
    scratch.write("fixtures/loose.in", "1 5");
    let links =
        [("sum/gone", "nowhere"), ("sum/up", "."), ("sum/big/up", ".."), ("lost", "nowhere")];
    for (link, target) in links {
        std::os::unix::fs::symlink(target, scratch.path(&format!("fixtures/{link}"))).unwrap();
    }

    let phrases = [
        "the answer to fixtures/sum/input2.txt",
        "fixtures/typo",
        "fixtures/loose.in",
        "fixtures/lost is a link",
    ];
    scratch.run(&["test", "--json"]).exits_with(1).prints_all(&phrases).has_verdicts(&[
        ("small", "AC"),
        ("LOUD", "AC"),
        ("wide", "AC"),
        ("generated/1-5", "AC"),
        ("generated/2-5", "AC"),
        ("big/generated/3-9", "AC"),
        ("2", "FAIL"),
        ("gone", "FAIL"),
        ("up", "FAIL"),
        ("big/up", "FAIL"),
        ("expected.txt", "SKIP"),
    ]);
    assert_eq!(scratch.run(&["run", "sum", "wide"]).stdout, "7\n");
}

#[test]
fn cases_go_by_their_numbers() {
    let scratch = Scratch::with_sum_problem();
    let names = ["2", "03", "10", "g9/1", "g10/1", "g10/1-2", "g10/1-11"];
    for name in names {
        scratch.add_case(&format!("sum/{name}"), "1 5", "5");
    }

    let report = scratch.run(&["test", "--json"]).succeeds().stdout;
    let offsets = names.map(|name| report.find(&format!("{name:?}")).unwrap());
    assert!(offsets.is_sorted(), "{report}");
}

#[test]
fn an_oversized_file_is_refused_by_name() {
    let scratch = Scratch::with_sum_problem();
    scratch.add_case("sum/2", "1 5", "5");
    let files = [
        ("generated.txt", "1 1\n".repeat(1 << 19), "over 1 MiB"),
        ("2.judge.toml", "#".repeat(2 << 20), "over 1 MiB"),
        ("2.judge.toml", format!("url = {}", "[".repeat(99_999)), "recurs"),
    ];
    for (name, text, cause) in files {
        let path = format!("fixtures/sum/{name}");
        scratch.write(&path, text);
        let outcome = scratch.run(&["test"]).exits_with(2).prints(name).prints(cause);
        assert!(outcome.stderr.len() < 2000, "the message must not quote the whole file");
        scratch.remove_file(&path);
    }
}

#[test]
fn cases_run_under_the_names_that_judges_give_them() {
    let scratch = Scratch::with_echo_problem("");
    let pairs = [
        ("input1.txt", "output1.txt"),
        ("sum.in.2", "sum.out.2"),
        ("03", "03.a"),
        ("in/4.txt", "out/4.txt"),
        ("in/5.in", "out/5.out"),
        ("6.in", "answer6.txt"),
        ("7.dat", "7.sol"),
    ];
    for (input, answer) in pairs {
        scratch.write(&format!("fixtures/p/{input}"), "yes");
        scratch.write(&format!("fixtures/p/{answer}"), "no");
    }
    scratch.add_case("p/1", "yes", "yes");
    scratch.write("fixtures/p/notes.md", "");
    scratch.write("crates/p/tests/sample.in", "yes");
    scratch.write("crates/p/tests/sample.out", "no");

    // A WA shows that the input was paired with its answer.
    let expected = [
        ("input1.txt", "WA"),
        ("sum.2", "WA"),
        ("03", "WA"),
        ("4", "WA"),
        ("5", "WA"),
        ("6", "WA"),
        ("sample", "WA"),
        ("1", "AC"),
        ("7.dat", "FAIL"),
    ];
    scratch
        .run(&["test", "--json"])
        .exits_with(1)
        .prints("looks like a case with 7.sol")
        .has_verdicts(&expected);
    scratch
        .run(&["run", "p", "1", "-o", "crates/p/tests/sample.out"])
        .exits_with(2)
        .prints("a case");
}

#[test]
fn an_oj_folder_belongs_to_its_package() {
    let scratch = Scratch::app("", ECHO_SOLVER);
    scratch.write("test/sample-1.in", "1");
    scratch.write("test/sample-1.out", "1");
    scratch.write("test/sample-2.in", "1");
    scratch.write("test/sample-2.out", "2");
    scratch.write("test/mine.in", "3");
    let expected = [("sample-1", "AC"), ("sample-2", "WA"), ("mine", "RAN")];
    scratch.run(&["test", "--json"]).has_verdicts(&expected);

    // With two binaries, it is no longer clear whose cases those are.
    scratch.remove_file("src/main.rs");
    scratch.write("src/bin/a.rs", ECHO_SOLVER);
    scratch.write("src/bin/b.rs", ECHO_SOLVER);
    scratch.write("test/b/1.in", "1");
    scratch.run(&["test"]).exits_with(1).prints("RAN  b").prints("move its cases to test/<binary>");
}
