//! Which code of a dependency is inlined, wherever the dependency comes from.

use super::workspaces::{HELPER, sum_with_helper};
use crate::support::{Outcome, SUM_MANIFEST, Scratch, process, repository, run_bundle};

#[test]
fn ten_of_two_hundred_functions_stay() {
    let scratch = sum_with_helper("");
    let mut modules = String::new();
    let mut calls = String::new();
    for file in 0..10 {
        let mut functions = String::new();
        for index in 0..20 {
            functions += &format!("pub fn job_{file}_{index}() -> i64 {{ 0 }}\n");
        }
        scratch.write(&format!("helper/src/part{file}.rs"), functions);
        modules += &format!("pub mod part{file};\n");
        calls += &format!(" + part{file}::job_{file}_{file}()");
    }
    let total = HELPER.replace("sum()", &format!("sum::<i64>(){calls}"));
    scratch.write("helper/src/lib.rs", modules + &total);

    let source = scratch.bundle(&[]).stdout;
    assert_eq!(source.matches("fn job_").count(), 10);
}

#[test]
fn a_git_dependency_is_inlined_with_its_notice() {
    let repository = Scratch::empty();
    repository.add_library("helper", "[workspace]", HELPER);
    repository
        .write("helper/LICENSE", "Copyright 2026 The helper project\n\nKeep this */ notice.\n");
    let git = |arguments: &[&str]| {
        let mut git = process::command("git");
        git.current_dir(repository.path("helper"));
        git.args(["-c", "user.name=test", "-c", "user.email=test@example.invalid"]);
        Outcome::of(git.args(arguments)).succeeds();
    };
    git(&["init", "-q"]);
    git(&["add", "."]);
    git(&["commit", "-qm", "Start"]);

    let scratch = sum_with_helper("");
    let url = format!("file://{}", repository.path("helper").display()).replace(' ', "%20");
    scratch.edit(SUM_MANIFEST, "path = \"../../helper\"", &format!("git = {url:?}"));

    // A Cargo home of its own keeps the checkout out of the user's.
    let mut command = scratch.command(&["bundle", "-o", "-"]);
    command.env("CARGO_HOME", scratch.path("home"));
    let notice = "//   Copyright 2026 The helper project\n//   Keep this */ notice.";
    Outcome::of(&mut command).succeeds().prints("fn total").prints(notice);
}

#[test]
#[ignore = "slow: builds registry crates"]
fn a_program_on_graph_cores_rows_gets_bitvec_and_not_rayon() {
    let library = repository().join("crates/graph-core");
    let dependency = format!("graph-core = {{ path = {library:?}, features = [\"parallel\"] }}");
    let manifest =
        format!("[package]\nname = \"rows\"\nedition = \"2024\"\n[dependencies]\n{dependency}\n");
    let main = "fn main() {
        let graph = graph_core::Digraph::from_arcs(70, [(0, 3), (0, 69)]).unwrap();
        print!(\"{:?}\", graph.successors(0).iter_ones().collect::<Vec<_>>());
    }";
    let scratch = Scratch::empty();
    scratch.write("Cargo.toml", manifest);
    scratch.write("src/main.rs", main);
    scratch.use_repository_lock();

    let source = scratch.bundle(&[]).prints("mod bitvec").stdout;
    assert!(!source.contains("rayon"));
    assert!(source.contains("// bitvec 1."));
    assert!(source.contains("Permission is hereby granted"));
    assert_eq!(run_bundle(&source), "[3, 69]");
}

#[test]
#[ignore = "slow: makes many bundles"]
fn a_dependency_that_is_never_named_is_not_compiled_again() {
    let scratch = Scratch::with_sum_problem();
    scratch.add_library("idle", "", "");
    scratch.write("idle/build.rs", "fn main() { std::fs::write(\"../built\", \"\").unwrap() }");
    scratch.add_dependency("sum", "idle = { path = \"../../idle\" }");
    scratch.run(&["test"]).succeeds();

    scratch.remove_file("built");
    for judge in ["codeforces", "atcoder"] {
        scratch.bundle(&["--judge", judge]).matches_its_crates();
    }
    assert!(!scratch.exists("built"));
}

#[test]
#[ignore = "slow: makes many bundles"]
fn a_crate_that_a_build_script_uses_too_keeps_the_programs_features() {
    let manifest = "kit = { path = \"kit\" }\n[build-dependencies]\nkit = { path = \"kit\", features = [\"wide\"] }";
    let library = "pub const WIDE: [bool; 2] = [cfg!(feature = \"wide\"), cfg!(scripted)];";
    // The bundler tells the two builds of `kit` apart by which one Cargo has optimised.
    let scratch = Scratch::app(manifest, "fn main() { print!(\"{:?}\", kit::WIDE) }").optimised();
    scratch.write("build.rs", "fn main() {}");
    scratch.add_library("kit", "[features]\nwide = []", library);
    assert_eq!(run_bundle(&scratch.bundle(&[]).stdout), "[false, false]");

    let script =
        "fn main() { if cfg!(feature = \"wide\") { println!(\"cargo:rustc-cfg=scripted\") } }";
    scratch.write("kit/build.rs", script);
    assert_eq!(run_bundle(&scratch.bundle(&[]).stdout), "[false, false]");
}
