//! Polygon packages.

use super::packages::{POLYGON, import_zip, test_with_echo};
use crate::support::Scratch;

#[test]
fn a_polygon_package_gives_its_checker_or_the_keys_for_a_stock_one() {
    // `rcmp4` compares numbers to four places. The first input also gets a Windows line end.
    let with_stock_checker = POLYGON
        .replace("<checker>", "<checker name=\"std::rcmp4.cpp\">")
        .replace("\n1\n", "\n1\r\n\n");
    let packages = [
        (POLYGON, [("01", "AC"), ("02", "WA")]),
        (&with_stock_checker, [("01", "WA"), ("02", "AC")]),
    ];

    for (package, verdicts) in packages {
        let scratch = Scratch::workspace();
        import_zip(&scratch, package)
            .succeeds()
            .prints("2 cases")
            .prints("\"pretests\" is left out");
        let manifest = scratch.read("crates/p/Cargo.toml");
        assert!(manifest.contains("time-limit-ms = 1234\nmemory-limit-mib = 64"));
        assert!(!scratch.read("fixtures/p/01.in").contains('\r'));
        test_with_echo(&scratch).has_verdicts(&verdicts);
    }
}

/// A package whose two solutions each compile only under the standard of C++ that it states for them.
const TWO_STANDARDS: &str = r#"--- problem.xml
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
int main() {}"#;

#[test]
fn each_cpp_program_is_built_by_the_standard_that_its_package_states() {
    let package = Scratch::unpack(TWO_STANDARDS);
    let scratch = Scratch::workspace();
    scratch.run(&["new", "--from", package.root(), "--generate"]).succeeds();
    scratch.run(&["test", "--solutions"]).succeeds().prints("2 solutions").prints("slowest");
}

/// The archive of a `problem.xml` up to the end of `<judging>`. `tests` has each test's attributes.
fn judging_section(attributes: &str, tests: &[&str], groups: &str) -> String {
    let count = tests.len();
    let tests: String = tests.iter().map(|attributes| format!("<test {attributes}/>")).collect();
    format!(
        r#"--- problem.xml
<problem><judging {attributes}><testset name="tests">
  <time-limit>9000</time-limit><memory-limit>268435456</memory-limit><test-count>{count}</test-count>
  <input-path-pattern>tests/%02d</input-path-pattern><answer-path-pattern>tests/%02d.a</answer-path-pattern>
  <tests>{tests}</tests><groups>{groups}</groups>
</testset></judging>"#
    )
}

#[test]
#[ignore = "slow: builds and judges many times"]
fn a_standard_polygon_package_is_generated_and_scored() {
    let tests = [
        r#"group="a" points="10""#,
        r#"group="b" points="20" cmd="gen 1""#,
        r#"group="b" points="5" cmd="gen 2""#,
        r#"group="c" points="40" cmd="many" from-file="4""#,
        r#"points="3" cmd="many" from-file="5""#,
    ];
    let groups = r#"<group name="a" points-policy="complete-group"/><group name="b" points-policy="each-test"/>
        <group name="c" points-policy="complete-group"><dependencies><dependency group="b"/></dependencies></group>"#;
    let programs = r#"<files><executables>
  <executable><source path="files/gen.py"/></executable><executable><source path="files/many.py"/></executable>
</executables></files><assets><solutions>
  <solution tag="main"><source path="solutions/one.py"/></solution>
  <solution tag="wrong-answer"><source path="solutions/echo.py"/></solution>
  <solution tag="accepted"><source path="solutions/One.java"/></solution>
</solutions></assets></problem>
--- tests/01
1
--- files/gen.py
import sys; print(sys.argv[1])
--- files/many.py
for name in "45": open(name, "w").write("1")
--- solutions/one.py
print(1)
--- solutions/echo.py
print(input())
--- solutions/One.java"#;
    let package = judging_section("", &tests, groups) + programs;

    let scratch = Scratch::workspace();
    import_zip(&scratch, &package).exits_with(2).prints("--generate");
    scratch
        .run(&["new", "p", "--from", "pack.zip", "--generate"])
        .succeeds()
        .prints("5 cases")
        .prints("left out 1 solution");

    // The solver fails the third test, and so loses group `c` too.
    assert_eq!(test_with_echo(&scratch).first_problem()["score"], 10 + 20 + 3);
    scratch.run(&["test", "--solutions"]).succeeds().prints("78 of 78").prints("33 of 78");
}

#[test]
#[ignore = "slow: builds and judges many times"]
fn each_kind_of_run_twice_feeds_the_second_run() {
    // Each helper passes on the solver's output with a letter added, so the last output shows which
    // helpers ran. The archive ends where the answer goes.
    let files = r#"
--- check.py
import sys
given, found, wanted = (open(it).read().strip() for it in sys.argv[1:4])
print(found + "c") if given == "x" else sys.exit(found != wanted)
--- talk.py
import sys
print(open(sys.argv[1]).read().strip(), flush=True)
open(sys.argv[2], "w").write(input() + "i")
--- tests/01
x
--- tests/01.a
"#;
    let solver =
        "fn main() { println!(\"{}\", std::io::stdin().lines().next().unwrap().unwrap()) }";
    let checker = r#"<checker><source path="check.py"/></checker>"#;
    let interactor = |runs| format!(r#"<interactor><source path="talk.py"/>{runs}</interactor>"#);
    let kinds = [
        (checker.to_owned(), "xc"),
        (interactor(""), "xi"),
        (interactor("<runs><run>1</run><run>2</run></runs>"), "xii"),
    ];

    for (assets, answer) in kinds {
        let judging = judging_section("run-count=\"2\"", &[""], "");
        let package = format!("{judging}<assets>{assets}</assets></problem>{files}{answer}");
        let scratch = Scratch::workspace();
        import_zip(&scratch, &package).succeeds();
        scratch.write("crates/p/src/main.rs", solver);
        scratch.run(&["test"]).succeeds().prints("AC");

        scratch.write("fixtures/p/01.ans", "x");
        scratch.run(&["test"]).exits_with(1).prints("in pass 2");
    }
}
