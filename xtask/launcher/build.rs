//! Has Cargo watch the tool's sources, and gives the launcher a new number whenever they change.
//!
//! So the Cargo that starts the launcher has already decided whether the tool is fresh. Starting it a
//! second time would slow down every command.

use std::time::{SystemTime, UNIX_EPOCH};

/// All that the tool is built from. Cargo watches a folder with everything below it.
const SOURCES: [&str; 7] = [
    "../../Cargo.lock",
    "../../Cargo.toml",
    "../Cargo.toml",
    "../bundler",
    "../runner",
    "../src",
    "../support",
];

fn main() {
    for source in SOURCES {
        println!("cargo::rerun-if-changed={source}");
    }
    let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default();
    println!("cargo::rustc-env=SOURCES_VERSION={}", now.as_nanos());
}
