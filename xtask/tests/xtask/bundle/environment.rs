//! Values that a program takes from its build: source locations, variables and Cargo's settings.

use super::workspaces::app_with_kit;
use crate::support::{Outcome, Scratch, run_bundle};

#[test]
#[ignore = "slow: makes many bundles"]
fn places_in_the_source_keep_their_values() {
    let library =
        "#[macro_export] macro_rules! here { () => { (file!(), line!(), column!()) } }\n\n
        pub fn inner() -> (&'static str, u32, u32) { here!() }";
    let main = "fn main() {\n    print!(\"{:?}\", [kit::here!(), kit::inner()]);\n}";
    let scratch = app_with_kit(main, library);
    let expected = scratch.run_with_cargo("app");
    for flags in [&[][..], &["--minify"]] {
        let source = scratch.bundle(flags).matches_its_crates().stdout;
        assert_eq!(run_bundle(&source), expected);
    }

    let asks_for_caller = "fn main() {\nprint!(\"{}\", std::panic::Location::caller().line());\n}";
    scratch.write("src/main.rs", asks_for_caller);
    scratch.run(&["bundle"]).exits_with(1).prints("src/main.rs:2:").prints("Location::caller()");
}

#[test]
#[ignore = "slow: makes many bundles"]
fn a_variable_of_the_shell_never_gets_into_the_file() {
    let scratch = Scratch::app("", "fn main() { print!(\"{:?}\", option_env!(\"MY_KEY\")) }");
    let bundle = || Outcome::of(scratch.command(&["bundle", "-o", "-"]).env("MY_KEY", "secret"));
    let source = bundle().succeeds().does_not_print("secret").stdout;
    assert_eq!(run_bundle(&source), "None");

    scratch.write("src/main.rs", "fn main() { print!(\"{}\", env!(\"MY_KEY\")) }");
    bundle()
        .exits_with(1)
        .prints("src/main.rs:1:")
        .prints("MY_KEY is a variable of your shell")
        .does_not_print("secret");

    scratch.write(".cargo/config.toml", "[env]\nMY_KEY = \"public\"\n");
    assert_eq!(run_bundle(&scratch.bundle(&[]).stdout), "public");
}

#[test]
fn settings_that_the_judge_lacks_and_features_that_are_on_are_named() {
    let manifest =
        "[features]\ndefault = [\"local\"]\nlocal = []\n[profile.release]\noverflow-checks = true";
    let scratch = Scratch::app(manifest, "fn main() {\nprint!(\"{}\", cfg!(big));\n}");
    scratch.write(".cargo/config.toml", "[build]\nrustflags = \"--cfg big --cfg unasked\"");

    let phrases = [
        "`overflow-checks`",
        "src/main.rs:2:19: your rustflags have `--cfg big`",
        "feature local on",
    ];
    let outcome = scratch.bundle(&[]).prints_all(&phrases);
    assert!(!outcome.stderr.contains("`--cfg unasked`"));
    assert!(!outcome.stderr.contains("panic"));
    assert_eq!(run_bundle(&outcome.stdout), "false");
}
