//! The licence notices at the end of a bundle.

use crate::support::Scratch;

const MAIN: &str = "fn main() { kit::run() }";
const LIBRARY: &str = "pub fn run() {}";

#[test]
#[ignore = "slow: makes many bundles"]
fn a_vendored_crate_keeps_its_notice_and_the_users_own_needs_none() {
    let scratch = Scratch::app("kit = { path = \"vendor/tools/kit\" }", MAIN);
    scratch.add_library("vendor/tools/kit", "", LIBRARY);
    scratch.write("LICENSE", "Copyright 2026 The contest project\n");
    assert!(!scratch.bundle(&[]).stdout.contains("Copyright"));

    scratch.edit("vendor/tools/kit/src/lib.rs", "pub", "// Copyright 2025 The kit project\npub");
    scratch.bundle(&[]).prints("//   Copyright 2025 The kit project");

    scratch.write("vendor/tools/LICENSE", "Copyright 2026 The tools project\n");
    scratch.bundle(&[]).prints("// kit 1.0.0").prints("//   Copyright 2026 The tools project");
}

#[test]
fn a_licence_is_found_at_the_root_of_another_repository() {
    let repository = Scratch::empty();
    repository.write("Cargo.toml", "[workspace]\nmembers = [\"crates/kit\"]\n");
    repository.write("LICENCE.md", "Copyright 2026 The tools project\n");
    repository.add_library("crates/kit", "", LIBRARY);

    let dependency = format!("kit = {{ path = {:?} }}", repository.path("crates/kit"));
    Scratch::app(&dependency, MAIN).bundle(&[]).prints("//   Copyright 2026 The tools project");
}

#[test]
fn an_apache_crate_gets_its_holders_the_licences_place_and_a_word_on_changes() {
    let scratch = Scratch::app("kit = { path = \"kit\" }", MAIN);
    let library = format!("// Copyright 2026 The kit project\n{LIBRARY}");
    scratch.add_library("kit", "license = \"Apache-2.0\"", &library);
    // These lines look like copyright notices, but name no holder.
    let prose = "Copyright and Related Rights go on.\nCopyright [yyyy] [name of copyright owner]\n";
    scratch.write("kit/LICENSE", prose.repeat(100));
    scratch.write("kit/NOTICE", "It has parts of the box project.\n");

    let outcome = scratch.bundle(&[]).prints_all(&[
        "//   Copyright 2026 The kit project",
        "https://www.apache.org/licenses/LICENSE-2.0",
        "The code was changed",
        "parts of the box project",
    ]);
    assert_eq!(outcome.stdout.matches("Copyright").count(), 1);
}
