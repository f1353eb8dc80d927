//! What a judge's profile and the user's own build settings mean for a bundle.
//!
//! `OLD_RUSTC` names a rustc 1.75 with its Cargo beside it, for the tests that need one.

use std::path::PathBuf;

use crate::scratch::{Outcome, Scratch, run_bundle};

const ATCODER: [&str; 2] = ["--judge", "atcoder"];

/// Builds a bundle as AtCoder does: by Cargo, with pinned crates, `lto` and its `cfg`.
fn run_on_atcoder(source: &str) -> String {
    let crates = "either = \"=1.15.0\"\nitertools = \"=0.14.0\"\nthiserror = \"=2.0.16\"
        proconio = { version = \"=0.5.0\", features = [\"derive\"] }
        [profile.release]\nlto = true";
    let judge = Scratch::app(crates, source);
    judge.edit("Cargo.toml", "2021", "2024");
    judge.write(".cargo/config.toml", "[build]\nrustflags = [\"--cfg\", \"atcoder\"]");
    judge.run_with_cargo("app")
}

fn old_toolchain() -> PathBuf {
    let rustc = std::env::var_os("OLD_RUSTC").expect("OLD_RUSTC names a rustc 1.75");
    PathBuf::from(rustc).with_file_name("")
}

#[test]
fn atcoder_takes_its_own_crates_macros_and_cfg() {
    let dependencies = "either = \"1\"\nitertools = \"0.14\"
        proconio = { version = \"0.5\", features = [\"derive\"] }
        [profile.release]\nlto = true\npanic = \"abort\"";
    let main = "use itertools::Itertools;
        #[cfg(atcoder)] fn place() -> &'static str { \"judge\" }
        #[cfg(not(atcoder))] fn place() -> &'static str { \"home\" }
        #[proconio::fastout]
        fn main() {
            let (left, _): (Vec<u8>, Vec<u8>) = (0..2).partition_map(either::Left::<u8, u8>);
            print!(\"{} {left:?}\", place());
        }";
    let phrases = ["judge's itertools 0.14.0", "judge's either 1.15.0", "`panic = \"abort\"`"];
    let scratch = Scratch::app(dependencies, main);
    let source = scratch.bundle(&ATCODER, &phrases).stdout;
    assert!(source.contains("#[proconio::fastout]") && !source.contains("mod libs"), "{source}");
    assert_eq!(run_on_atcoder(&source), "judge [0, 1]");

    // The code for the other side of the judge's `cfg` is compiled too.
    scratch.edit("src/main.rs", "\"judge\"", "1");
    scratch.run(&["bundle", "--judge", "atcoder"]).expect(1, &["src/main.rs:2:"]);
}

#[test]
fn a_crate_is_inlined_if_the_judges_copy_will_not_do() {
    let main = "use itertools::Itertools; fn main() { print!(\"{}\", (0..3).join(\"-\")) }";
    let with_either = "use itertools::Itertools;
        fn main() { print!(\"{:?}\", (0..2).partition_map::<Vec<u8>, Vec<u8>, _, _, _>(either::Left::<u8, u8>)) }";
    for (dependencies, main, reason, output) in [
        (
            "itertools = \"=0.10.5\"",
            main,
            "itertools 0.10.5 is inlined: the judge has 0.14.0",
            "0-1-2",
        ),
        (
            "itertools = \"0.14\"\neither = \"=1.13.0\"",
            with_either,
            "it uses either, which is inlined",
            "([0, 1], [])",
        ),
    ] {
        let source = Scratch::app(dependencies, main).bundle(&ATCODER, &[reason]).stdout;
        assert_eq!(run_on_atcoder(&source), output);
    }
    let scratch = Scratch::app("smallvec = { version = \"1\", features = [\"drain_filter\"] }", "");
    scratch.write("src/main.rs", "fn main() { smallvec::SmallVec::<[u8; 2]>::new(); }");
    scratch.bundle(&ATCODER, &["lacks the feature drain_filter"]);

    let scratch = Scratch::app("tap = { path = \"tap\" }", "fn main() { tap::own() }");
    scratch.library("tap", "", "pub fn own() {}");
    scratch.bundle(&ATCODER, &["fn own", "not the public registry's"]);
}

#[test]
fn the_users_word_on_what_the_judge_has_beats_the_profile() {
    let main = "use itertools::Itertools; fn main() { (0..3).join(\"-\"); }";
    let scratch = Scratch::app("itertools = \"=0.10.5\"", main);
    scratch
        .bundle(&["--judge", "atcoder", "--exclude", "itertools"], &["judge's itertools 0.10.5"]);
    let scratch =
        Scratch::app("itertools = \"0.14\"\n[package.metadata.judge]\nexclude = []", main);
    scratch.bundle(&ATCODER, &["mod itertools"]);
}

#[test]
fn what_the_judges_system_lacks_is_refused_unless_the_table_names_another() {
    let scratch = Scratch::app("", "fn main() {\nlet _: std::os::unix::io::RawFd = 0;\n}");
    scratch.run(&["bundle", "--judge", "codeforces"]).expect(1, &["src/main.rs:2:", "Windows"]);
    scratch.bundle(&["--judge", "cses"], &[]);
    scratch.edit("Cargo.toml", "[dependencies]", "[package.metadata.judge]\nsystem = \"linux\"");
    scratch.bundle(&["--judge", "codeforces"], &[]);
}

#[test]
fn guarded_code_is_refused_where_unguarded_code_needs_it() {
    let main = "#[cfg(unix)] use std::os::fd::AsRawFd;
        #[cfg(windows)] use std::os::windows::io::AsRawHandle;
        fn main() { std::io::stdin().as_raw_fd(); }";
    let scratch = Scratch::app("", main);
    scratch.edit("src/main.rs", "#[cfg(windows)] use std::os::windows::io::AsRawHandle;", "");
    scratch.run(&["bundle", "--judge", "codeforces"]).expect(1, &["src/main.rs:3:", "Windows"]);
    let both = "{ #[cfg(windows)] std::io::stdin().as_raw_handle(); #[cfg(unix)]";
    scratch.write("src/main.rs", main.replace('{', both));
    scratch.bundle(&["--judge", "codeforces"], &["as_raw_handle"]);
}

#[test]
fn a_librarys_paths_and_macro_use_hold_in_macros_that_the_judge_has() {
    let main = "const LIMIT: u8 = 1; fn main() { print!(\"{} {LIMIT}\", kit::Fault) }";
    let scratch = Scratch::app("kit = { path = \"kit\" }", main);
    let code = "#[macro_use] extern crate thiserror;
        const LIMIT: u8 = 9;
        #[derive(Debug, Error)] #[error(\"over {}\", crate::LIMIT)] pub struct Fault;";
    scratch.library("kit", "[dependencies]\nthiserror = \"2\"", code);
    let source = scratch.bundle(&ATCODER, &["--precise 2.0.16", "#[error("]).stdout;
    assert_eq!(run_on_atcoder(&source), "over 9 1");
}

const TOO_NEW: &str = "fn main() {\nprint!(\"{}\", 10u32.isqrt());\n}";

#[test]
fn a_function_that_is_too_new_for_the_judge_is_named() {
    let scratch = Scratch::app("", TOO_NEW);
    let outcome = scratch.bundle(&["--judge", "qoj"], &[]);
    assert!(!outcome.stderr.contains("warning"));
    scratch.bundle(&["--judge", "dmoj"], &["src/main.rs:2:", "`isqrt` needs rustc 1.84.0"]);
}

#[test]
#[ignore = "needs OLD_RUSTC"]
fn a_toolchain_of_the_judges_version_makes_the_final_check() {
    let scratch =
        Scratch::app("kit = { path = \"kit\" }", "fn main() { kit::places(&[1]).count(); }");
    scratch.edit("Cargo.toml", "2021", "2024");
    scratch.library(
        "kit",
        "",
        "pub fn places(all: &[u8]) -> impl Iterator<Item = usize> { 0..all.len() }",
    );
    let folders = std::env::split_paths(&std::env::var_os("PATH").unwrap())
        .chain([old_toolchain()])
        .collect::<Vec<_>>();
    let path = std::env::join_paths(folders).unwrap();
    let bundle = || Outcome::of(scratch.command(&["bundle", "--judge", "cses"]).env("PATH", &path));
    bundle().expect(0, &["rustc 1.75.0"]);
    scratch.write("src/main.rs", TOO_NEW);
    bundle().expect(1, &["with rustc 1.75.0", "src/main.rs:2:"]);
}

#[test]
#[ignore = "needs OLD_RUSTC"]
fn a_workspace_on_cargo_1_75_works() {
    let scratch = Scratch::workspace();
    let run = |arguments: &[&str]| {
        let mut command = scratch.command(arguments);
        command
            .env("CARGO", old_toolchain().join("cargo"))
            .env("RUSTC", old_toolchain().join("rustc"));
        Outcome::of(&mut command)
    };
    run(&["new", "sum", "--stress", "--checker"]).expect(0, &[]);
    scratch.case("sum/small", "2\n3 4\n", "7\n");
    let same = "#[proc_macro_attribute]
        pub fn same(_: proc_macro::TokenStream, item: proc_macro::TokenStream) -> proc_macro::TokenStream { item }";
    scratch.library("macros", "[lib]\nproc-macro = true", same);
    scratch.edit(
        "crates/sum/Cargo.toml",
        "[dependencies]",
        "[dependencies]\nmacros = { path = \"../../macros\" }",
    );
    scratch.edit("crates/sum/src/main.rs", "fn main", "#[macros::same]\nfn main");
    run(&["test"]).expect(0, &["AC"]);
    run(&["stress", "sum", "--count", "5"]).expect(0, &[]);
    run(&["bundle", "--judge", "cses", "--minify"]).expect(0, &["rustc 1.75.0", "1 case passed"]);
}

#[test]
#[ignore = "needs OLD_RUSTC"]
fn the_compiler_that_cargo_is_configured_with_is_used() {
    let scratch = Scratch::app("kit = { path = \"kit\" }", "fn main() { kit::run() }");
    scratch.library("kit", "", "pub fn run() {}");
    scratch.write(
        ".cargo/config.toml",
        format!("[build]\nrustc = {:?}", old_toolchain().join("rustc")),
    );
    let mut command = scratch.command(&["bundle", "--exclude", "kit"]);
    command.env("CARGO", old_toolchain().join("cargo")).env_remove("RUSTC");
    Outcome::of(&mut command).expect(0, &["rustc 1.75.0"]);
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
    let outcome = scratch.bundle(&[], &phrases);
    assert!(!outcome.stderr.contains("`--cfg unasked`") && !outcome.stderr.contains("panic"));
    assert_eq!(run_bundle(&outcome.stdout), "false");
}

#[test]
fn one_profile_is_shown_whole() {
    let scratch = Scratch::empty();
    scratch
        .run(&["judges", "atcoder"])
        .expect(0, &["crates      68", "  proconio 0.5.0, with derive"]);
    scratch.run(&["judges", "Codeforces"]).expect(0, &["Windows", "codeforc.es", "ONLINE_JUDGE"]);
    scratch.run(&["judges", "nowhere"]).expect(2, &["yukicoder"]);
}
