//! What a judge's operating system and its version of Rust mean for a bundle.

use crate::support::Scratch;

#[test]
#[ignore = "slow: makes many bundles"]
fn what_the_judges_system_lacks_is_refused_unless_the_table_names_another() {
    let scratch = Scratch::app("", "fn main() {\nlet _: std::os::unix::io::RawFd = 0;\n}");
    scratch
        .run(&["bundle", "--judge", "codeforces"])
        .exits_with(1)
        .prints("src/main.rs:2:")
        .prints("Windows");
    scratch.bundle(&["--judge", "cses"]);

    scratch.edit("Cargo.toml", "[dependencies]", "[package.metadata.judge]\nsystem = \"linux\"");
    scratch.bundle(&["--judge", "codeforces"]);
}

#[test]
#[ignore = "slow: makes many bundles"]
fn guarded_code_is_refused_where_unguarded_code_needs_it() {
    let main = "#[cfg(unix)] use std::os::fd::AsRawFd;
        #[cfg(windows)] use std::os::windows::io::AsRawHandle;
        fn main() { std::io::stdin().as_raw_fd(); }";
    let scratch = Scratch::app("", main);
    scratch.edit("src/main.rs", "#[cfg(windows)] use std::os::windows::io::AsRawHandle;", "");
    scratch
        .run(&["bundle", "--judge", "codeforces"])
        .exits_with(1)
        .prints("src/main.rs:3:")
        .prints("Windows");

    let guarded_calls = "{ #[cfg(windows)] std::io::stdin().as_raw_handle(); #[cfg(unix)]";
    scratch.write("src/main.rs", main.replace('{', guarded_calls));
    scratch.bundle(&["--judge", "codeforces"]).prints("as_raw_handle");
}

#[test]
fn a_function_that_is_too_new_for_the_judge_is_named() {
    let scratch = Scratch::app("", "fn main() {\nprint!(\"{}\", 10u32.isqrt());\n}");

    // QOJ has rustc 1.84, and DMOJ has 1.83.
    let outcome = scratch.bundle(&["--judge", "qoj"]);
    assert!(!outcome.stderr.contains("warning"));
    scratch
        .bundle(&["--judge", "dmoj"])
        .prints("src/main.rs:2:")
        .prints("`isqrt` needs rustc 1.84.0");
}
