//! Bundling with Rust 1.75, which is the oldest that a judge has.
//!
//! `OLD_RUSTC` must name a rustc 1.75 with its Cargo beside it.

use std::env;
use std::path::PathBuf;

use super::workspaces::app_with_kit;
use crate::support::{Outcome, SUM_MAIN, Scratch};

/// The folder that holds the old `rustc` and `cargo`.
fn old_toolchain() -> PathBuf {
    let rustc = env::var_os("OLD_RUSTC").expect("OLD_RUSTC names a rustc 1.75");
    PathBuf::from(rustc).with_file_name("")
}

#[test]
#[ignore = "needs OLD_RUSTC"]
fn a_toolchain_of_the_judges_version_makes_the_final_check() {
    let library = "pub fn places(all: &[u8]) -> impl Iterator<Item = usize> { 0..all.len() }";
    let scratch = app_with_kit("fn main() { kit::places(&[1]).count(); }", library);
    scratch.edit("Cargo.toml", "2021", "2024");

    // The old toolchain comes last, so Cargo still builds with the new one.
    let mut folders: Vec<PathBuf> = env::split_paths(&env::var_os("PATH").unwrap()).collect();
    folders.push(old_toolchain());
    let mut command = scratch.command(&["bundle", "--judge", "cses"]);
    command.env("PATH", env::join_paths(folders).unwrap());
    Outcome::of(&mut command).succeeds().prints("rustc 1.75.0");

    // `isqrt` came with Rust 1.84.
    scratch.write("src/main.rs", "fn main() {\nprint!(\"{}\", 10u32.isqrt());\n}");
    Outcome::of(&mut command).exits_with(1).prints("with rustc 1.75.0").prints("src/main.rs:2:");
}

#[test]
#[ignore = "needs OLD_RUSTC"]
fn a_workspace_on_cargo_1_75_works() {
    let scratch = Scratch::workspace().optimised();
    let run = |arguments: &[&str]| {
        let mut command = scratch.command(arguments);
        command.env("CARGO", old_toolchain().join("cargo"));
        command.env("RUSTC", old_toolchain().join("rustc"));
        Outcome::of(&mut command)
    };
    run(&["new", "sum", "--stress", "--checker"]).succeeds();
    scratch.add_case("sum/small", "2\n3 4\n", "7\n");

    let macros = "#[proc_macro_attribute]
        pub fn same(_: proc_macro::TokenStream, item: proc_macro::TokenStream) -> proc_macro::TokenStream { item }";
    scratch.add_library("macros", "[lib]\nproc-macro = true", macros);
    scratch.add_dependency("sum", "macros = { path = \"../../macros\" }");
    scratch.edit(SUM_MAIN, "fn main", "#[macros::same]\nfn main");

    run(&["test"]).succeeds().prints("AC");
    run(&["stress", "sum", "--count", "5"]).succeeds();
    run(&["bundle", "--judge", "cses", "--minify"])
        .succeeds()
        .prints("rustc 1.75.0")
        .prints("1 case passed");
}

#[test]
#[ignore = "needs OLD_RUSTC"]
fn the_compiler_that_cargo_is_configured_with_is_used() {
    let scratch = app_with_kit("fn main() { kit::run() }", "pub fn run() {}").optimised();
    let rustc = old_toolchain().join("rustc");
    scratch.write(".cargo/config.toml", format!("[build]\nrustc = {rustc:?}"));

    let mut command = scratch.command(&["bundle", "--exclude", "kit"]);
    command.env("CARGO", old_toolchain().join("cargo")).env_remove("RUSTC");
    Outcome::of(&mut command).succeeds().prints("rustc 1.75.0");
}
