//! The flags and keys that choose what is bundled, how large it may be, and what is reported.

use super::workspaces::{HELPER, SUM_BUNDLE, sum_with_helper};
use crate::support::{SUM_MAIN, SUM_MANIFEST, Scratch, run_bundle};

#[test]
#[ignore = "slow: makes many bundles"]
fn flags_beat_the_table_which_beats_the_profile() {
    let scratch = sum_with_helper(HELPER);
    scratch
        .run(&["bundle", "--judge", "pta"])
        .succeeds()
        .prints("of 16000 bytes")
        .prints("edition 2018");
    let source = scratch.read(SUM_BUNDLE);
    assert!(source.starts_with("// rustc --edition 2018 -O --cfg ONLINE_JUDGE sum.rs\n"));

    // Indenting with tabs is enough for this limit.
    let tight = source.len() - 10;
    scratch
        .add_judge_keys("sum", &format!("judge = \"pta\"\nedition = 2021\nsize-limit = {tight}"));
    scratch.run(&["bundle"]).succeeds().does_not_print("minified");
    assert!(scratch.read(SUM_BUNDLE).contains("\n\t\tpub fn total"));

    // This one needs the libraries minified, but not the solver.
    let tighter = scratch.read(SUM_BUNDLE).len() - 5;
    scratch.edit(SUM_MANIFEST, &format!("= {tight}"), &format!("= {tighter}"));
    scratch.run(&["bundle"]).succeeds().prints("libraries minified").prints("edition 2021");
    assert!(scratch.read(SUM_BUNDLE).contains("// A starting point"));

    scratch
        .run(&["bundle", "--edition", "2024", "--size-limit", "9000", "--exclude", "helper"])
        .succeeds()
        .prints_all(&["of 9000", "edition 2024", "judge's helper"]);
    assert!(!scratch.read(SUM_BUNDLE).contains("fn total"));
    scratch.run(&["bundle", "--exclude", "hepler"]).exits_with(1).prints("hepler");
}

#[test]
#[ignore = "slow: makes many bundles"]
fn features_and_binaries_are_picked_as_cargo_would() {
    let manifest = "[package]\nname = \"pack\"\nedition = \"2021\"\n[features]\ndefault = [\"a\"]\na = []\nb = []\n";
    let prints_features =
        "fn main() { print!(\"{} {}\", cfg!(feature = \"a\"), cfg!(feature = \"b\")) }";
    let scratch = Scratch::empty();
    scratch.write("pack/Cargo.toml", manifest);
    scratch.write("pack/src/bin/one.rs", "fn main() {}");
    scratch.write("pack/src/bin/two.rs", prints_features);
    scratch.try_bundle(&["--manifest-path", "pack/Cargo.toml"]).exits_with(2).prints("one, two");

    let output_with = |feature_flags: &[&str]| {
        let mut flags = vec!["--manifest-path", "pack/Cargo.toml", "--bin", "two"];
        flags.extend_from_slice(feature_flags);
        run_bundle(&scratch.bundle(&flags).stdout)
    };
    assert_eq!(output_with(&[]), "true false");
    assert_eq!(output_with(&["--no-default-features", "-F", "b"]), "false true");
    assert_eq!(output_with(&["--all-features"]), "true true");
}

#[test]
fn an_example_is_bundled_with_its_dev_dependencies() {
    let scratch = Scratch::app("[dev-dependencies]\nkit.path = 'kit'", "fn main() {}");
    scratch.add_library("kit", "", "pub const ONE: u8 = 1;");
    scratch.write("examples/demo.rs", "fn main() { print!(\"{}\", kit::ONE) }");
    scratch.add_case("demo/1", "", "1");

    for flags in [&["--example", "demo"][..], &["examples/demo.rs"]] {
        let source = scratch.bundle(flags).prints("1 case passed").stdout;
        assert_eq!(run_bundle(&source), "1");
    }
}

#[test]
#[ignore = "slow: makes many bundles"]
fn why_prints_a_chain_and_timings_print_each_step() {
    let scratch = sum_with_helper(&format!("{HELPER}pub fn spare() {{}}\n"));
    let chain = ["sum::main (crates/sum/src/main.rs:", "names helper::total (helper/src/lib.rs:1:"];
    scratch.run(&["bundle", "--why", "total"]).succeeds().prints_all(&chain);
    scratch.run(&["bundle", "--why", "helper::spare"]).succeeds().prints("not in the bundle");
    scratch.run(&["bundle", "--why", "totla"]).exits_with(1).prints("totla");
    assert!(!scratch.exists(SUM_BUNDLE));

    scratch
        .run(&["bundle", "--timings"])
        .succeeds()
        .prints("s  asking Cargo")
        .prints("s  compiling the file");
}

#[test]
#[ignore = "slow: makes many bundles"]
fn a_refusal_for_size_names_the_largest_item_and_only_advice_that_helps() {
    let table = format!("pub const TABLE: [i64; 500] = {:?};", [0; 500]);
    let total = HELPER.replace("sum()", "sum::<i64>() + TABLE[0]");
    let scratch = sum_with_helper(&format!("{table}{total}"));
    let minified_size = scratch.bundle(&["--minify"]).stdout.len();
    scratch.bundle(&["--size-limit", &minified_size.to_string()]).prints("bytes, minified");

    let refusal_at = |limit: usize| {
        let outcome = scratch.run(&["bundle", "--size-limit", &limit.to_string()]);
        outcome.exits_with(1).prints("largest items:").prints("  helper::TABLE\n").stderr
    };
    assert!(!refusal_at(minified_size - 1).contains("--minify"));
    assert!(!refusal_at(500).contains("--exclude"));
}

#[test]
fn a_limit_in_characters_is_not_counted_in_bytes() {
    let three_bytes_each = "一".repeat(500);
    let scratch = Scratch::app("", &format!("fn main() {{ print!(\"{three_bytes_each}\") }}"));
    scratch.bundle(&["--judge", "dmoj", "--size-limit", "600"]).prints("of 600 characters");
    scratch
        .run(&["bundle", "--judge", "kattis", "--size-limit", "600"])
        .exits_with(1)
        .prints("bytes is over the limit of 600");
}

#[test]
#[ignore = "slow: makes many bundles"]
fn the_solvers_warnings_are_printed_and_a_librarys_are_not() {
    let library = HELPER.replace("    numbers", "    let in_library = 1;\nnumbers");
    let scratch = sum_with_helper(&library);
    scratch.edit(SUM_MAIN, "fn main() {", "fn main() { let in_solver = 1;");

    let outcome = scratch.run(&["bundle"]).succeeds().prints("in_solver");
    assert!(!outcome.stderr.contains("in_library"));
}
