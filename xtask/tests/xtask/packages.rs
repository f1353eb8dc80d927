//! `xtask new --from` on samples, and on Kattis and Polygon packages.

use std::fs::File;
use std::io::Write;

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::child::{Running, wait_until};
use crate::scratch::{Outcome, Scratch};

/// Writes `pack.zip`. In `archive`, a line `--- PATH` starts a file, and `--- PATH -> TARGET` is a link.
fn pack(scratch: &Scratch, archive: &str) {
    let mut zip = ZipWriter::new(File::create(scratch.path("pack.zip")).unwrap());
    for file in format!("\n{archive}").split("\n--- ").skip(1) {
        let (head, content) = file.split_once('\n').unwrap_or((file, ""));
        if let Some((path, target)) = head.split_once(" -> ") {
            zip.add_symlink(path, target, SimpleFileOptions::default()).unwrap();
        } else {
            zip.start_file(head, SimpleFileOptions::default()).unwrap();
            zip.write_all(content.as_bytes()).unwrap();
        }
    }
    zip.finish().unwrap();
}

pub fn import(scratch: &Scratch, archive: &str) -> Outcome {
    pack(scratch, archive);
    scratch.run(&["new", "p", "--from", "pack.zip"])
}

pub fn judge_echo(scratch: &Scratch) -> Outcome {
    scratch.echo("p");
    scratch.run(&["test", "--json"])
}

#[test]
fn a_legacy_folder_gives_its_limits_and_each_groups_flags() {
    let package = Scratch::unpack(
        "--- problem.yaml
name: Echo
type: scoring
validator_flags: case_sensitive
limits: { memory: 100, code: 2 }
--- data/sample/case.in
yes
--- data/sample/case.ans
YES
--- data/sample/exact.in
1.001
--- data/sample/exact.ans
1
--- data/secret/testdata.yaml
output_validator_flags: float_absolute_tolerance 0.01
input_validator_flags: lenient
--- data/secret/deep/near.in
1.001
--- data/secret/deep/near.ans
1
--- data/secret/deep/far.in
1001
--- data/secret/deep/far.ans
1000
--- data/invalid_input/x.in
x
--- data/extra/1.in
x
--- input_validators/a.ctd
INT(1, 2)
--- input_validators/b.py
import sys
sys.exit(42 if sys.argv[1:] == ['lenient'] or 'yes' not in input() else 43)",
    );
    let scratch = Scratch::workspace();
    let named = ["4 cases", "a.ctd is left out", "no time limit", "left out: data/extra/1.in;"];
    scratch.run(&["new", "p", "--from", package.path("").to_str().unwrap()]).expect(0, &named);
    let manifest = scratch.read("crates/p/Cargo.toml");
    for line in [
        "memory-limit-mib = 100",
        "stack-limit-mib = 100",
        "size-limit = 2048",
        "ignore-case = false",
    ] {
        assert!(manifest.contains(line), "{manifest}");
    }
    let expected = [
        ("sample/case", "FAIL"),
        ("sample/exact", "WA"),
        ("secret/deep/near", "AC"),
        ("secret/deep/far", "WA"),
    ];
    judge_echo(&scratch).expect_verdicts(&expected);
}

#[test]
#[cfg(unix)]
fn a_new_zip_gives_its_validator_which_runs_only_in_a_test() {
    let scratch = Scratch::workspace();
    let mark = scratch.path("built");
    let archive = format!(
        "--- echo/problem.yaml
problem_format_version: 2025-09
name: {{ sv: Eko, en: Echo }}
limits: {{ time_limit: 1.5 }}
--- echo/data/secret/test_group.yaml
output_validator_args: [43]
--- echo/data/secret/1.in
--- echo/data/secret/1.ans
--- echo/data/secret/1.out
shown
--- echo/data/secret/2.yaml
output_validator_args: [42]
--- echo/data/secret/2.in -> 1.in
--- echo/data/secret/2.ans -> ../secret/1.ans
--- echo/data/sample -> secret
--- echo/output_validator/build
#!/bin/sh
touch '{}'; printf '#!/bin/sh\\nexit $4' > run",
        mark.display()
    );
    import(&scratch, &archive).expect(0, &["4 cases"]).without("warning");
    assert!(!mark.exists() && scratch.read("crates/p/Cargo.toml").contains("time-limit-ms = 1500"));
    judge_echo(&scratch).expect_verdicts(&[
        ("sample/1", "WA"),
        ("sample/2", "AC"),
        ("secret/1", "WA"),
        ("secret/2", "AC"),
    ]);
}

const POLYGON: &str = r#"--- problem.xml
<problem short-name="echo"><judging input-file="" output-file="">
  <testset name="pretests"/>
  <testset name="tests">
    <time-limit>1234</time-limit><memory-limit>67108864</memory-limit><test-count>2</test-count>
    <input-path-pattern>tests/%02d</input-path-pattern><answer-path-pattern>tests/%02d.a</answer-path-pattern>
    <tests><test points="1"/><test/></tests>
  </testset></judging>
  <assets><checker><source path="files/c.cc"/><testset><test-count>9</test-count></testset></checker></assets>
</problem>
--- files/testlib.h
#include <cstdio>
--- files/c.cc
#include "testlib.h"
int main(int, char** files) { return fgetc(fopen(files[2], "r")) != '1'; }
--- tests/01
1
--- tests/01.a
9
--- tests/02
2.00001
--- tests/02.a
2"#;

#[test]
fn a_polygon_package_gives_its_checker_or_the_keys_for_a_stock_one() {
    let stock = POLYGON
        .replace("<checker>", "<checker name=\"std::rcmp4.cpp\">")
        .replace("\n1\n", "\n1\r\n\n");
    for (archive, [first, second]) in [(POLYGON, ["AC", "WA"]), (&stock, ["WA", "AC"])] {
        let scratch = Scratch::workspace();
        import(&scratch, archive).expect(0, &["2 cases", "\"pretests\" is left out"]);
        assert!(
            scratch
                .read("crates/p/Cargo.toml")
                .contains("time-limit-ms = 1234\nmemory-limit-mib = 64")
        );
        assert!(!scratch.read("fixtures/p/01.in").contains('\r'));
        judge_echo(&scratch).expect_verdicts(&[("01", first), ("02", second)]);
    }
}

#[test]
fn a_package_that_is_unsafe_or_unsupported_leaves_nothing() {
    let scratch = Scratch::workspace();
    let kattis = |rest: &str| format!("--- problem.yaml\n{rest}");
    for (archive, cause) in [
        (kattis("type: [submit-answer]\nproblem_format_version: 2025-09"), "submit-answer"),
        (kattis("problem_format_version: 2099-01"), "2099-01"),
        (kattis("validator_flags: case_sensitiv\n--- data/secret/1.in"), "case_sensitiv"),
        (
            kattis("validation: custom\n--- output_validators/a.py\n--- output_validators/b.py"),
            "several",
        ),
        (kattis("\n--- ../escape"), "outside the package"),
        (kattis("\n--- data/secret/1.in -> ../../../Cargo.toml"), "leads out of the package"),
        (kattis("\n--- data/secret/loop -> ."), "data/secret/loop is a link"),
        (POLYGON.replace("<judging", "<judging run-count=\"3\""), "run-count"),
        (POLYGON.replace("files/c.cc\"", "../Cargo.toml\""), "outside the package"),
        (POLYGON.replace("--- tests/02\n", "--- other\n"), "--generate"),
        (kattis("\n--- data/secret/1.in\n1\n--- data/secret/./1.in\n2"), "1.in is the name of two"),
        (
            kattis("\n--- data/sample/1.in\n1\n--- data/secret/1.in\n2\n--- data/secret -> sample"),
            "secret/1.in is the name of two",
        ),
        (kattis("\n--- .timelimit\nsoon"), ".timelimit is not a number"),
        (kattis(&format!("a: {}", "[".repeat(99_999))), "cannot read problem.yaml"),
        (
            kattis(&format!("validator_flags: {}\n--- data/secret/1.in", "a ".repeat(9999))),
            "bytes long",
        ),
        (POLYGON.replace("<test/>", &("<a>".repeat(99_999) + &"</a>".repeat(99_999))), "64 levels"),
        (POLYGON.replace("<test/>", &format!("<a{}/>", " b=''".repeat(999))), "256 attributes"),
        (format!("--- {}1.in", "a/".repeat(300)), "over 512 bytes"),
        ("--- in/1.txt\n1\n--- 1.in\n2".to_owned(), "cannot create 1.in"),
        ("--- a/b/problem.yaml\n--- a/b/1.in".to_owned(), "belongs to a package"),
        ("--- readme".to_owned(), "no problem.yaml"),
    ] {
        import(&scratch, &archive).expect(2, &[cause]);
    }

    // Each entry of the zip's directory has its unpacked size 24 bytes in.
    for (size, cause) in [(3_u32 << 30, "over 4 GiB"), (1, "cannot take")] {
        pack(
            &scratch,
            "--- problem.yaml\n\n--- data/secret/1.in\nlong\n--- data/secret/1.ans\nlong",
        );
        let mut bytes = std::fs::read(scratch.path("pack.zip")).unwrap();
        let entries: Vec<usize> =
            (0..bytes.len()).filter(|&it| bytes[it..].starts_with(b"PK\x01\x02")).collect();
        entries[1..]
            .iter()
            .for_each(|it| bytes[it + 24..it + 28].copy_from_slice(&size.to_le_bytes()));
        scratch.write("pack.zip", bytes);
        scratch.run(&["new", "--from", "pack.zip"]).expect(2, &[cause]);
    }

    // No writer of ours gives two entries the very same name.
    pack(&scratch, "--- one.in\n1\n--- two.in\n2");
    let mut bytes = std::fs::read(scratch.path("pack.zip")).unwrap();
    while let Some(place) = bytes.windows(6).position(|it| it == b"two.in") {
        bytes[place..place + 3].copy_from_slice(b"one");
    }
    scratch.write("pack.zip", bytes);
    scratch.run(&["new", "--from", "pack.zip"]).expect(2, &["one.in", "two different files"]);
    assert_eq!(scratch.path("").read_dir().unwrap().count(), 2);
}

#[test]
fn samples_are_paired_in_each_usual_layout() {
    for [input, answer] in [
        ["#", "#.a"],
        ["#.in", "#.out"],
        ["all/tests/#.IN", "all/tests/#.ans"],
        ["input/input#.txt", "output/output#.txt"],
        ["in/#.txt", "out/#.txt"],
        ["#.in.txt", "#.out.txt"],
    ] {
        let file =
            |name: &str, number: &str, text| format!("--- {}\n{text}\n", name.replace('#', number));
        let files = [
            (input, "1", "a"),
            (answer, "1", "b"),
            (input, "2", "c"),
            (answer, "2", "e"),
            (answer, "3", "d"),
        ];
        let archive = files.map(|(name, number, text)| file(name, number, text)).concat();
        let scratch = Scratch::workspace();
        let left_out = format!("left out: {} and 2 more;", answer.replace('#', "3"));
        import(&scratch, &(archive + "--- x.in.bak\n--- xx/input.py"))
            .expect(0, &["2 cases", &left_out]);
        let answer = if answer.contains(".a") { "1.ans" } else { "1.out" };
        let texts = ["1.in", answer, "2.in"].map(|it| scratch.read(&format!("fixtures/p/{it}")));
        assert_eq!(texts, ["a", "b", "c"], "{input}");
    }
}

#[test]
fn each_source_of_a_comparison_or_a_limit_has_its_keys() {
    let kattis = |rest: &str| format!("--- data/secret/1.in\n--- data/secret/1.ans\n{rest}");
    for (archive, line) in [
        (kattis("--- problem.yaml"), "compare = \"kattis\""),
        (
            kattis("--- problem.yaml\nvalidator_flags: space_change_sensitive"),
            "compare = \"bytes\"",
        ),
        (
            kattis(
                "--- problem.yaml\n--- data/testdata.yaml\noutput_validator_flags: { flags: case_sensitive }",
            ),
            "ignore-case = false",
        ),
        (kattis("--- domjudge-problem.ini\n;timelimit=1\r\ntimelimit = \"2.5\"\r\n"), "-ms = 2500"),
        (kattis("--- domjudge-problem.ini\ntimelimit=7 ; s\n--- problem.yaml"), "-ms = 7000"),
        (kattis("--- domjudge-problem.ini\ntimelimit=7\n--- .timelimit\n3"), "-ms = 3000"),
        (POLYGON.replace("<checker>", "<checker name=\"std::fcmp.cpp\">"), "compare = \"fcmp\""),
    ] {
        let scratch = Scratch::workspace();
        import(&scratch, &archive).expect(0, &[]);
        let manifest = scratch.read("crates/p/Cargo.toml");
        assert!(manifest.contains(line), "{archive}\n{manifest}");
    }
}

#[test]
fn a_legacy_validator_gets_the_flags_that_name_it_and_python_2_is_not_run() {
    let archive = "--- problem.yaml
validation: custom
--- data/sample/testdata.yaml
output_validator_flags: { name: other, flags: 42 }
--- data/sample/1.in
--- data/secret/testdata.yaml
output_validator_flags: { name: own, flags: 42 }
--- data/secret/1.in
--- input_validators/old/main.py
#!/usr/bin/python2.7
print 1
--- input_validators/old/library.py
--- output_validators/own.py
import sys
sys.exit(42 if sys.argv[4:] == ['42'] else 43)";
    let scratch = Scratch::workspace();
    import(&scratch, archive).expect(0, &["input_validators/old is left out"]);
    judge_echo(&scratch).expect_verdicts(&[("sample/1", "WA"), ("secret/1", "AC")]);

    for archive in [
        archive.replace("import sys", "#!/usr/bin/env python2"),
        POLYGON.replace("c.cc\"", "c.py\" type=\"python.2\"").replace("c.cc", "c.py"),
    ] {
        import(&Scratch::workspace(), &archive).expect(0, &["the checker", "rewrite it"]);
    }
}

#[test]
#[cfg(unix)]
fn an_interrupted_import_leaves_nothing_and_a_killed_one_is_cleared_by_the_next() {
    use std::os::unix::process::ExitStatusExt;

    use rustix::process::{Pid, Signal, kill_process};

    let (package, scratch) = (Scratch::empty(), Scratch::workspace());
    File::create(package.path("1.in")).unwrap().set_len(4 << 30).unwrap();
    let entries = || scratch.path("").read_dir().unwrap().count();
    for (signal, left) in [(Signal::INT, 0), (Signal::TERM, 0), (Signal::KILL, 1)] {
        let mut tool =
            Running::start(scratch.command(&["new", "p", "--from"]).arg(package.path("")));
        wait_until(|| scratch.path(".xtask-new/fixtures/1.in").exists());
        kill_process(Pid::from_child(&tool.child), signal).unwrap();
        assert_eq!(tool.status().signal(), Some(signal.as_raw()));
        assert_eq!(entries(), 1 + left);
    }
    scratch.run(&["new", "p"]).expect(0, &[]);
    assert!(!scratch.path(".xtask-new").exists());
}

#[test]
#[cfg(unix)]
fn a_folder_whose_links_multiply_is_refused() {
    let package = Scratch::empty();
    for level in 0..12 {
        package.write(&format!("{level}/1.in"), "");
        for name in ["a", "b"] {
            let link = package.path(&format!("{level}/{name}"));
            std::os::unix::fs::symlink(format!("../{}", level + 1), link).unwrap();
        }
    }
    let from = package.path("");
    Scratch::workspace()
        .run(&["new", "p", "--from", from.to_str().unwrap()])
        .expect(2, &["links to folders"]);
}

#[test]
fn each_cpp_program_is_built_by_the_standard_that_its_package_states() {
    let package = Scratch::unpack(
        r#"--- problem.xml
<problem short-name="year">
  <judging><testset name="tests">
    <time-limit>1000</time-limit><memory-limit>268435456</memory-limit><test-count>1</test-count>
    <input-path-pattern>tests/%02d</input-path-pattern><answer-path-pattern>tests/%02d.a</answer-path-pattern>
  </testset></judging>
  <assets><solutions>
    <solution tag="main"><source path="old.cpp" type="cpp.g++17"/></solution>
    <solution tag="accepted"><source path="new.cpp" type="cpp.gcc14-64-msys2-g++23"/></solution>
  </solutions></assets>
</problem>
--- tests/01
1
--- old.cpp
static_assert(__cplusplus == 201703L);
int main() {}
--- new.cpp
static_assert(__cplusplus > 202002L);
int main() {}"#,
    );
    let scratch = Scratch::workspace();
    scratch
        .run(&["new", "--from", package.path("").to_str().unwrap(), "--generate"])
        .expect(0, &[]);
    scratch.run(&["test", "--solutions"]).expect(0, &["2 solutions", "slowest"]);
}
