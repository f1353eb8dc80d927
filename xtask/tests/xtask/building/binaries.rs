//! A problem is a binary: its names, its judge table, and a build that no other problem can change.

use crate::support::Scratch;

/// A workspace whose members are all the folders in `crates`.
fn workspace() -> Scratch {
    Scratch::unpack("--- Cargo.toml\n[workspace]\nresolver = \"2\"\nmembers = [\"crates/*\"]")
}

/// Writes the manifest of `crates/<name>`. `manifest` continues its `[package]` table.
fn add_package(scratch: &Scratch, name: &str, manifest: &str) {
    let head = format!("[package]\nname = {name:?}\nedition = \"2021\"\n");
    scratch.write(&format!("crates/{name}/Cargo.toml"), head + manifest);
}

/// Writes `crates/<path>.rs`, a program that prints the value of `expression`.
fn add_program(scratch: &Scratch, path: &str, expression: &str) {
    let main = format!("fn main() {{ println!(\"{{}}\", {expression}) }}");
    scratch.write(&format!("crates/{path}.rs"), main);
}

#[test]
#[ignore = "slow: builds and judges many times"]
fn namesakes_are_told_apart_and_so_are_their_helpers() {
    let scratch = workspace();
    // Both packages have the binaries `a` and `b`, and a checker for `b` that reverses its verdict.
    for (name, output, checker_code) in [("one", "1", 0), ("two", "2", 1)] {
        add_package(&scratch, name, "");
        for binary in ["a", "b"] {
            add_program(&scratch, &format!("{name}/src/bin/{binary}"), output);
            scratch.add_case(&format!("{name}-{binary}/1"), "", "2");
        }
        let checker = format!("fn main() {{ std::process::exit({checker_code}) }}");
        scratch.write(&format!("crates/{name}/examples/b-check.rs"), checker);
    }

    // Cargo writes namesakes to one path, so a later run could find the wrong program there.
    for _ in 0..3 {
        scratch.run(&["test"]).exits_with(1).prints_all(&[
            "WA   one-a",
            "AC   one-b",
            "AC   two-a",
            "WA   two-b",
        ]);
    }
    assert_eq!(scratch.run(&["run", "two-b"]).succeeds().stdout, "2\n");
    scratch.run(&["bundle", "two-a"]).succeeds().prints("two-a.rs").prints("1 case passed");
    scratch
        .run(&["test", "one"])
        .exits_with(1)
        .prints("one-a")
        .prints("one-b")
        .does_not_print("two");

    scratch.add_case("a/1", "", "2");
    scratch
        .run(&["test"])
        .exits_with(1)
        .prints("fixtures/a is ambiguous: rename it to one-a or two-a");
}

#[test]
fn one_problems_features_do_not_reach_another() {
    let scratch = workspace();
    let deep = "pub const IS_WIDE: bool = cfg!(feature = \"wide\");";
    let without_feature = "[dependencies]\ndeep.path = '../deep'";
    let with_feature = "[dependencies]\ndeep = { path = '../deep', features = ['wide'] }";
    scratch.add_library("crates/deep", "[features]\nwide = []", deep);
    scratch.add_library("crates/plain", without_feature, "pub use deep::*;");
    scratch.add_library("crates/rich", with_feature, "pub use deep::*;");

    let add_problem = |name: &str, manifest: &str, is_wide: &str| {
        add_package(&scratch, name, manifest);
        add_program(&scratch, &format!("{name}/src/main"), "kit::IS_WIDE");
        scratch.add_case(&format!("{name}/1"), "", is_wide);
    };
    let on_deep = "[dependencies]\nkit = { package = 'deep', path = '../deep' }";
    add_problem("a", "[dependencies]\nkit = { package = 'plain', path = '../plain' }", "false");
    add_problem("b", "[dependencies]\nkit = { package = 'rich', path = '../rich' }", "true");
    add_problem("c", on_deep, "false");
    add_problem("d", &format!("[features]\ndefault = ['kit/wide']\n{on_deep}"), "true");

    // Cargo refuses these two: one needs a feature that is off, and the other has no source.
    let needs_feature = "[features]\nx = []\n[[bin]]\nname = 'e'\nrequired-features = ['x']";
    add_package(&scratch, "e", needs_feature);
    add_program(&scratch, "e/src/main", "0");
    scratch.add_case("e/1", "", "0");
    add_package(&scratch, "f", &format!("{on_deep}\n[[bin]]\nname = 'f'\npath = 'gone.rs'"));
    scratch.add_case("f/1", "", "0");

    scratch
        .run(&["test"])
        .exits_with(1)
        .prints_all(&["CE   f", "AC   a", "AC   b", "AC   c", "AC   d", "CE   e"]);
}

#[test]
fn each_binary_has_its_cases_its_snapshots_and_the_narrowest_keys() {
    let scratch = workspace();
    scratch.append("Cargo.toml", "\n[workspace.metadata.judge]\nignore-case = true");
    let table = "[package.metadata.judge]\ncompare = 'lines'\nbin.b.compare = 'tokens'\nbin.c.ignore-case = false";
    add_package(&scratch, "round", table);
    for (path, name) in [("main", "round"), ("bin/b", "b"), ("bin/c", "c")] {
        add_program(&scratch, &format!("round/src/{path}"), "\"A B\"");
        scratch.add_case(&format!("{name}/case"), "", "a b");
        scratch.add_case(&format!("{name}/lines"), "", "A\nB");
    }
    add_program(&scratch, "round/src/bin/tool", "0");

    let bless = |name| scratch.run(&["test", name, "--json", "--bless"]);
    bless("round").has_verdicts(&[("case", "AC"), ("lines", "WA")]);
    bless("b").has_verdicts(&[("case", "AC"), ("lines", "AC")]);
    bless("c").has_verdicts(&[("case", "WA"), ("lines", "WA")]);
    assert!(scratch.exists("crates/round/snapshots/b/lines.snap"));
    scratch
        .run(&["test"])
        .exits_with(1)
        .prints("round: 1 of 2")
        .prints("note lines: the tokens agree")
        .does_not_print("tool");

    scratch.add_case("round-b/extra", "", "wrong");
    scratch.run(&["test", "b"]).exits_with(1).prints("WA   extra");

    scratch.edit("crates/round/Cargo.toml", "bin.c", "bin.d");
    scratch.run(&["test", "b"]).exits_with(2).prints("bin.d: the package has no such binary");
}
