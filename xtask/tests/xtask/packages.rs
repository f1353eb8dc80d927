//! `xtask new --from` on Kattis and Polygon packages.

use std::fs::File;
use std::io::Write;

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::scratch::{Outcome, Scratch};

const ECHO: &str =
    "fn main() { print!(\"{}\", std::io::read_to_string(std::io::stdin()).unwrap()) }";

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

fn import(scratch: &Scratch, archive: &str) -> Outcome {
    pack(scratch, archive);
    scratch.run(&["new", "p", "--from", "pack.zip"])
}

fn judge_echo(scratch: &Scratch) -> Outcome {
    scratch.write("crates/p/src/main.rs", ECHO);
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
    let named = [
        "4 cases",
        "scoring is not supported",
        "a.ctd is left out",
        "no time limit",
        "left out: data/extra/1.in;",
    ];
    scratch.run(&["new", "p", "--from", package.path("").to_str().unwrap()]).expect(0, &named);
    let manifest = scratch.read("crates/p/Cargo.toml");
    for line in ["memory-limit-mib = 100", "size-limit = 2048", "ignore-case = false"] {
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
        import(&scratch, archive).expect(0, &["2 cases", "\"pretests\" is left out", "scoring"]);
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
        (kattis("type: [multi-pass]\nproblem_format_version: 2025-09"), "multi-pass"),
        (kattis("problem_format_version: 2099-01"), "2099-01"),
        (kattis("validator_flags: case_sensitiv\n--- data/secret/1.in"), "case_sensitiv"),
        (
            kattis("validation: custom\n--- output_validators/a.py\n--- output_validators/b.py"),
            "several",
        ),
        (kattis("\n--- ../escape"), "outside the package"),
        (kattis("\n--- data/secret/1.in -> ../../../Cargo.toml"), "leads out of the package"),
        (kattis("\n--- data/secret/loop -> ."), "data/secret/loop is a link"),
        (POLYGON.replace("<judging", "<judging run-count=\"2\""), "multi-pass"),
        (POLYGON.replace("files/c.cc\"", "../Cargo.toml\""), "outside the package"),
        (POLYGON.replace("--- tests/02\n", "--- other\n"), "only a full package"),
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
    assert_eq!(scratch.path("").read_dir().unwrap().count(), 2);
}
