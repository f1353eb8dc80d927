//! `cargo xtask`, with the real launcher and a tiny program in place of the tool.

use std::fs;

use crate::support::{Outcome, Scratch, process, repository};

const WORKSPACE: &str = r#"--- Cargo.toml
[workspace]
members = ["xtask", "xtask/launcher"]
resolver = "3"
package = { version = "0.1.0", edition = "2024", rust-version = "1.88", license = "MIT-0" }
lints = {}
--- xtask/Cargo.toml
[package]
name = "xtask"
edition = "2024"
[features]
quick = []
--- xtask/src/main.rs
fn main() { println!("full {}", include_str!("../runner/word")) }
--- xtask/src/bin/xtask-quick.rs
fn main() { println!("quick {}", include_str!("../../runner/word")) }
--- xtask/runner/word
first
--- xtask/bundler/empty

--- xtask/support/empty

"#;

fn cargo_xtask(scratch: &Scratch, arguments: &[&str]) -> Outcome {
    Outcome::of(scratch.cargo(&["xtask"]).args(arguments))
}

#[test]
fn each_command_gets_the_tool_that_it_needs_and_never_a_stale_one() {
    let scratch = Scratch::unpack(WORKSPACE);
    scratch.write(".cargo/config.toml", fs::read(repository().join(".cargo/config.toml")).unwrap());
    for file in ["Cargo.toml", "build.rs", "src/main.rs"] {
        let path = format!("xtask/launcher/{file}");
        scratch.write(&path, fs::read(repository().join(&path)).unwrap());
    }
    cargo_xtask(&scratch, &["test"]).succeeds().prints("quick first");
    cargo_xtask(&scratch, &["test", "--watch"]).succeeds().prints("full first");

    // With nothing changed, the launcher does not start Cargo.
    let launcher = format!("target/debug/xtask-launcher{}", std::env::consts::EXE_SUFFIX);
    let mut without_cargo = process::command(scratch.path(&launcher));
    Outcome::of(without_cargo.arg("test").env("CARGO", "missing")).succeeds().prints("quick first");

    scratch.write("xtask/runner/word", "second");
    cargo_xtask(&scratch, &["test"]).succeeds().prints("quick second");
    cargo_xtask(&scratch, &["bundle"]).succeeds().prints("full second");

    // Another build has put its own program in the tool's place.
    let tool = format!("target/debug/xtask{}", std::env::consts::EXE_SUFFIX);
    scratch.remove_file(&tool);
    scratch.write(&tool, "not the tool");
    cargo_xtask(&scratch, &["bundle"]).succeeds().prints("full second");

    scratch.write("xtask/src/main.rs", "not Rust");
    cargo_xtask(&scratch, &["bundle"]).exits_with(101).does_not_print("full second");
}
