//! A problem is a binary: its names, its table, and a build that no other problem can change.

use crate::scratch::Scratch;

fn package(scratch: &Scratch, name: &str, rest: &str) {
    let head = format!("[package]\nname = {name:?}\nedition = \"2021\"\n");
    scratch.write(&format!("crates/{name}/Cargo.toml"), head + rest);
}

fn prints(scratch: &Scratch, path: &str, value: &str) {
    scratch.write(
        &format!("crates/{path}.rs"),
        format!("fn main() {{ println!(\"{{}}\", {value}) }}"),
    );
}

fn workspace() -> Scratch {
    Scratch::unpack("--- Cargo.toml\n[workspace]\nresolver = \"2\"\nmembers = [\"crates/*\"]")
}

#[test]
fn namesakes_are_told_apart_and_so_are_their_helpers() {
    let scratch = workspace();
    for (name, value, code) in [("one", "1", 0), ("two", "2", 1)] {
        package(&scratch, name, "");
        prints(&scratch, &format!("{name}/src/bin/a"), value);
        prints(&scratch, &format!("{name}/src/bin/b"), value);
        let checker = format!("fn main() {{ std::process::exit({code}) }}");
        scratch.write(&format!("crates/{name}/examples/b-check.rs"), checker);
        ["a", "b"].iter().for_each(|it| scratch.case(&format!("{name}-{it}/1"), "", "2"));
    }
    for _ in 0..3 {
        scratch.run(&["test"]).expect(1, &["WA   one-a", "AC   one-b", "AC   two-a", "WA   two-b"]);
    }
    assert_eq!(scratch.run(&["run", "two-b"]).expect(0, &[]).stdout, "2\n");
    scratch.run(&["bundle", "two-a"]).expect(0, &["two-a.rs", "1 case passed"]);
    scratch.run(&["test", "one"]).expect(1, &["one-a", "one-b"]).without("two");
    scratch.case("a/1", "", "2");
    scratch.run(&["test"]).expect(1, &["fixtures/a is ambiguous: rename it to one-a or two-a"]);
}

#[test]
fn one_problems_features_do_not_reach_another() {
    let scratch = workspace();
    scratch.library(
        "crates/deep",
        "[features]\nwide = []",
        "pub const IS_WIDE: bool = cfg!(feature = \"wide\");",
    );
    scratch.library("crates/plain", "[dependencies]\ndeep.path = '../deep'", "pub use deep::*;");
    scratch.library(
        "crates/rich",
        "[dependencies]\ndeep = { path = '../deep', features = ['wide'] }",
        "pub use deep::*;",
    );
    for (name, manifest, is_wide) in [
        ("a", "[dependencies]\nkit = { package = 'plain', path = '../plain' }", "false"),
        ("b", "[dependencies]\nkit = { package = 'rich', path = '../rich' }", "true"),
        ("c", "[dependencies]\nkit = { package = 'deep', path = '../deep' }", "false"),
        (
            "d",
            "[features]\ndefault = ['kit/wide']\n[dependencies]\nkit = { package = 'deep', path = '../deep' }",
            "true",
        ),
    ] {
        package(&scratch, name, manifest);
        prints(&scratch, &format!("{name}/src/main"), "kit::IS_WIDE");
        scratch.case(&format!("{name}/1"), "", is_wide);
    }
    package(&scratch, "e", "[features]\nx = []\n[[bin]]\nname = 'e'\nrequired-features = ['x']");
    prints(&scratch, "e/src/main", "0");
    scratch.case("e/1", "", "0");
    package(
        &scratch,
        "f",
        "[dependencies]\nkit = { package = 'deep', path = '../deep' }\n[[bin]]\nname = 'f'\npath = 'gone.rs'",
    );
    scratch.case("f/1", "", "0");
    scratch.run(&["test"]).expect(1, &["CE   f", "AC   a", "AC   b", "AC   c", "AC   d", "CE   e"]);
}

#[test]
fn each_binary_has_its_cases_its_snapshots_and_the_narrowest_keys() {
    let scratch = workspace();
    scratch.edit(
        "Cargo.toml",
        "[workspace]",
        "[workspace.metadata.judge]\nignore-case = true\n[workspace]",
    );
    package(
        &scratch,
        "round",
        "[package.metadata.judge]\ncompare = 'lines'\nbin.b.compare = 'tokens'\nbin.c.ignore-case = false",
    );
    for (path, name) in [("main", "round"), ("bin/b", "b"), ("bin/c", "c")] {
        prints(&scratch, &format!("round/src/{path}"), "\"A B\"");
        scratch.case(&format!("{name}/case"), "", "a b");
        scratch.case(&format!("{name}/lines"), "", "A\nB");
    }
    prints(&scratch, "round/src/bin/tool", "0");
    for (name, verdicts) in [("round", ["AC", "WA"]), ("b", ["AC", "AC"]), ("c", ["WA", "WA"])] {
        scratch
            .run(&["test", name, "--json", "--bless"])
            .expect_verdicts(&[("case", verdicts[0]), ("lines", verdicts[1])]);
    }
    assert!(scratch.path("crates/round/snapshots/b/lines.snap").exists());
    scratch
        .run(&["test"])
        .expect(1, &["round: 1 of 2", "note lines: the tokens agree"])
        .without("tool");

    scratch.case("round-b/extra", "", "wrong");
    scratch.run(&["test", "b"]).expect(1, &["WA   extra"]);
    scratch.edit("crates/round/Cargo.toml", "bin.c", "bin.d");
    scratch.run(&["test", "b"]).expect(2, &["bin.d: the package has no such binary"]);
}
