//! `xtask bundle`: its options, its limits, and what it does when it cannot.

use crate::child;
use crate::scratch::{Outcome, Scratch, repository, run_bundle};

const BUNDLE: &str = "target/bundle/sum.rs";

/// The problem `sum`, which now calls `helper::total`.
fn with_library(source: &str) -> Scratch {
    let scratch = Scratch::with_problem(&[]);
    scratch.write(
        "helper/Cargo.toml",
        "[package]\nname = \"helper\"\nversion = \"1.0.0\"\nedition = \"2021\"\n",
    );
    scratch.write("helper/src/lib.rs", source);
    scratch.edit(
        "crates/sum/Cargo.toml",
        "[dependencies]",
        "[dependencies]\nhelper = { path = \"../../helper\" }",
    );
    scratch.edit(
        "crates/sum/src/main.rs",
        "(0..n).map(|_| number()).sum()",
        "helper::total((0..n).map(|_| number()))",
    );
    scratch
}

const HELPER: &str =
    "pub fn total(numbers: impl Iterator<Item = i64>) -> i64 {\n    numbers.sum()\n}\n";

#[test]
fn a_failure_leaves_the_last_good_file() {
    let scratch = with_library(HELPER);
    scratch.run(&["bundle"]).expect(0, &["1 case passed"]);
    let good = scratch.read(BUNDLE);
    assert!(good.contains("// A starting point") && good.find("fn main") < good.find("fn total"));

    scratch
        .run(&["bundle", "--size-limit", "200"])
        .expect(1, &["over the limit of 200", " sum\n", " helper\n"]);
    scratch.run(&["bundle", "-o", "crates/sum/src/main.rs"]).expect(1, &["not a bundle"]);
    scratch.run(&["bundle", "--rustc", "./missing"]).expect(1, &["cannot run"]);
    scratch.run(&["bundle", "--judge", "nowhere"]).expect(2, &["codeforces"]);
    scratch.run(&["bundle", "sun"]).expect(2, &["the nearest is sum"]);
    scratch.edit("helper/src/lib.rs", "numbers.sum()", "numbers.product()");
    scratch.run(&["bundle"]).expect(1, &["WA on small"]);
    scratch.edit("helper/src/lib.rs", "numbers.product()", "eprintln!(\"hi\");\nnumbers.sum()");
    scratch.run(&["bundle", "-o", "-"]).expect(0, &["warning: the bundle writes to stderr", "hi"]);
    scratch.edit("crates/sum/Cargo.toml", "time-limit-ms", "allow-stderr = false\ntime-limit-ms");
    scratch.run(&["bundle"]).expect(1, &["must leave stderr empty"]);
    scratch.edit("helper/src/lib.rs", "numbers.sum()", "numbers.some()");
    scratch.run(&["bundle"]).expect(1, &["helper/src/lib.rs:3"]);
    assert_eq!(scratch.read(BUNDLE), good);
}

#[test]
fn the_same_sources_give_the_same_bytes_in_another_folder() {
    let [first, second] =
        [(); 2].map(|()| with_library(HELPER).run(&["bundle", "-o", "-"]).expect(0, &[]).stdout);
    assert_eq!(first, second);
}

#[test]
fn flags_beat_the_table_which_beats_the_profile() {
    let scratch = with_library(HELPER);
    scratch.run(&["bundle", "--judge", "pta"]).expect(0, &["of 16000 bytes", "edition 2018"]);
    assert!(
        scratch.read(BUNDLE).starts_with("// rustc --edition 2018 -O --cfg ONLINE_JUDGE sum.rs\n")
    );

    let tight = scratch.read(BUNDLE).len() - 10;
    scratch.edit(
        "crates/sum/Cargo.toml",
        "time-limit-ms",
        &format!("judge = \"pta\"\nedition = 2021\nsize-limit = {tight}\ntime-limit-ms"),
    );
    scratch.run(&["bundle"]).expect(0, &[]).without("minified");
    assert!(scratch.read(BUNDLE).contains("\n\t\tpub fn total"));
    let tighter = scratch.read(BUNDLE).len() - 5;
    scratch.edit("crates/sum/Cargo.toml", &format!("= {tight}"), &format!("= {tighter}"));
    scratch.run(&["bundle"]).expect(0, &["libraries minified", "edition 2021"]);
    assert!(scratch.read(BUNDLE).contains("// A starting point"));

    scratch
        .run(&["bundle", "--edition", "2024", "--size-limit", "9000", "--exclude", "helper"])
        .expect(0, &["of 9000", "edition 2024", "judge's helper"]);
    assert!(!scratch.read(BUNDLE).contains("fn total"));
    scratch.run(&["bundle", "--exclude", "hepler"]).expect(1, &["hepler"]);
    insta::assert_snapshot!(scratch.run(&["judges"]).expect(0, &[]).stdout);
}

#[test]
fn features_and_binaries_are_picked_as_cargo_would() {
    let scratch = Scratch::empty();
    scratch.write("pack/Cargo.toml", "[package]\nname = \"pack\"\nedition = \"2021\"\n[features]\ndefault = [\"a\"]\na = []\nb = []\n");
    scratch.write("pack/src/bin/one.rs", "fn main() {}");
    scratch.write(
        "pack/src/bin/two.rs",
        "fn main() { print!(\"{} {}\", cfg!(feature = \"a\"), cfg!(feature = \"b\")) }",
    );
    let bundle = |flags: &[&str]| {
        scratch.run(&[&["bundle", "--manifest-path", "pack/Cargo.toml", "-o", "-"], flags].concat())
    };
    bundle(&[]).expect(2, &["one, two"]);
    for (flags, output) in [
        (&["--bin", "two"][..], "true false"),
        (&["--bin", "two", "--no-default-features", "-F", "b"], "false true"),
        (&["--bin", "two", "--all-features"], "true true"),
    ] {
        assert_eq!(run_bundle(&bundle(flags).expect(0, &[]).stdout), output);
    }
}

#[test]
fn ten_of_two_hundred_functions_stay() {
    let modules: String = (0..10).map(|file| format!("pub mod part{file};\n")).collect();
    let calls: String = (0..10).map(|file| format!(" + part{file}::job_{file}_{file}()")).collect();
    let scratch =
        with_library(&(modules + &HELPER.replace("sum()", &format!("sum::<i64>(){calls}"))));
    for file in 0..10 {
        let job = |index| format!("pub fn job_{file}_{index}() -> i64 {{ 0 }}\n");
        scratch.write(&format!("helper/src/part{file}.rs"), (0..20).map(job).collect::<String>());
    }
    assert_eq!(
        scratch.run(&["bundle", "-o", "-"]).expect(0, &[]).stdout.matches("fn job_").count(),
        10
    );
}

#[test]
fn a_git_dependency_is_inlined_with_its_notice() {
    let (library, scratch) = (with_library(HELPER), with_library(""));
    library.write("helper/LICENSE", "Copyright 2026 The helper project\n\nKeep this */ notice.\n");
    library.edit("helper/Cargo.toml", "[package]", "[workspace]\n[package]");
    for arguments in [
        "init -q",
        "add .",
        "-c user.name=test -c user.email=test@example.invalid commit -qm Start",
    ] {
        Outcome::of(
            child::command("git").current_dir(library.path("helper")).args(arguments.split(' ')),
        )
        .expect(0, &[]);
    }
    let url = format!("file://{}", library.path("helper").display()).replace(' ', "%20");
    scratch.edit("crates/sum/Cargo.toml", "path = \"../../helper\"", &format!("git = {url:?}"));
    // A home of its own keeps the checkout out of the user's.
    let outcome = Outcome::of(
        scratch.command(&["bundle", "-o", "-"]).env("CARGO_HOME", scratch.path("home")),
    );
    outcome.expect(
        0,
        &["fn total", "//   Copyright 2026 The helper project\n//   Keep this */ notice."],
    );
}

#[test]
fn a_program_on_graph_cores_rows_gets_bitvec_and_not_rayon() {
    let scratch = Scratch::empty();
    let library = repository().join("crates/graph-core");
    let dependency = format!("graph-core = {{ path = {library:?}, features = [\"parallel\"] }}");
    scratch.write(
        "Cargo.toml",
        format!("[package]\nname = \"rows\"\nedition = \"2024\"\n[dependencies]\n{dependency}\n"),
    );
    scratch.write(
        "src/main.rs",
        "fn main() {
        let graph = graph_core::Digraph::from_arcs(70, [(0, 3), (0, 69)]).unwrap();
        print!(\"{:?}\", graph.successors(0).iter_ones().collect::<Vec<_>>());
    }",
    );
    let source = scratch.run(&["bundle", "-o", "-"]).expect(0, &["mod bitvec"]).stdout;
    assert!(!source.contains("rayon"));
    assert!(source.contains("// bitvec 1.") && source.contains("Permission is hereby granted"));
    assert_eq!(run_bundle(&source), "[3, 69]");
}

#[test]
fn why_prints_a_chain_and_timings_print_each_step() {
    let scratch = with_library(&format!("{HELPER}pub fn spare() {{}}\n"));
    let chain = ["sum::main (crates/sum/src/main.rs:", "names helper::total (helper/src/lib.rs:1:"];
    scratch.run(&["bundle", "--why", "total"]).expect(0, &chain);
    scratch.run(&["bundle", "--why", "helper::spare"]).expect(0, &["not in the bundle"]);
    scratch.run(&["bundle", "--why", "totla"]).expect(1, &["totla"]);
    assert!(!scratch.path(BUNDLE).exists());
    scratch.run(&["bundle", "--timings"]).expect(0, &["s  asking Cargo", "s  compiling the file"]);
}

#[test]
fn a_refusal_for_size_names_the_largest_item_and_only_advice_that_helps() {
    let table = format!("pub const TABLE: [i64; 500] = {:?};", [0; 500]);
    let scratch = with_library(&(table + &HELPER.replace("sum()", "sum::<i64>() + TABLE[0]")));
    let minified = scratch.run(&["bundle", "--minify", "-o", "-"]).expect(0, &[]).stdout.len();
    let refusal = |limit: usize| {
        let outcome = scratch.run(&["bundle", "--size-limit", &limit.to_string()]);
        outcome.expect(1, &["largest items:", "  helper::TABLE\n"]).stderr
    };
    scratch.bundle(&["--size-limit", &minified.to_string()], &["bytes, minified"]);
    assert!(!refusal(minified - 1).contains("--minify") && !refusal(500).contains("--exclude"));
}

#[test]
fn the_solvers_warnings_are_printed_and_a_librarys_are_not() {
    let scratch = with_library(&HELPER.replace("    numbers", "    let in_library = 1;\nnumbers"));
    scratch.edit("crates/sum/src/main.rs", "fn main() {", "fn main() { let in_solver = 1;");
    assert!(!scratch.run(&["bundle"]).expect(0, &["in_solver"]).stderr.contains("in_library"));
}

#[test]
fn the_cache_never_changes_a_byte() {
    let library = "pub struct A; pub struct B;
        impl A { pub fn zero(&self) -> i64 { 0 } }
        impl B { pub fn zero(&self) -> i64 { 1 - 1 } }
        pub fn total(all: impl Iterator<Item = i64>) -> i64 { (A, B).0.zero() + all.sum::<i64>() }";
    let (scratch, arguments) = (with_library(library), ["bundle", "--minify", "-o", "-"]);
    let bundle = || scratch.run(&arguments).expect(0, &[]).stdout;
    let cold = std::thread::scope(|scope| {
        let [one, other] = [(); 2].map(|()| scope.spawn(bundle)).map(|it| it.join().unwrap());
        assert_eq!(one, other);
        one
    });
    assert!(!cold.contains("1-1") && bundle() == cold);

    let entries = std::fs::read_dir(scratch.path("target/bundle-cache")).unwrap();
    let entries: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
    assert!(!entries.is_empty());
    for path in entries {
        std::fs::write(&path, std::fs::read_to_string(&path).unwrap().replace('[', "[1,")).unwrap();
    }
    assert_eq!(bundle(), cold);

    scratch.edit("helper/src/lib.rs", ".0.zero", ".1.zero");
    assert!(bundle().contains("1-1"));
}

#[test]
#[cfg(unix)]
fn the_output_replaces_no_source_and_may_be_a_pipe() {
    let main = "#[path = \"../../shared.rs\"] mod shared;\nfn main() { print!(\"{}{}\", shared::F, include_str!(\"../../note.txt\")) }";
    let scratch = Scratch::with_problem(&[]);
    scratch.case("sum/small", "", "1");
    scratch.write("crates/sum/src/main.rs", main);
    scratch.edit(
        "crates/sum/Cargo.toml",
        "[dependencies]",
        "[dependencies]\nfar.path = '../../far'",
    );
    scratch.edit("Cargo.toml", "members", "exclude = ['far']\nmembers");
    scratch.library("far", "", "#[cfg(test)] #[path = \"../checks.rs\"] mod checks;");
    for (path, text) in [
        ("crates/shared.rs", "pub const F: u8 = 1;"),
        ("crates/note.txt", " "),
        ("far/checks.rs", "\n"),
        ("crates/sum/old.rs", "fn main() {}"),
    ] {
        scratch.write(path, text);
    }
    for path in [
        "crates/shared.rs",
        "crates/note.txt",
        "far/checks.rs",
        "far/src/lib.rs",
        "crates/sum/old.rs",
    ] {
        let before = scratch.read(path);
        scratch.run(&["bundle", "-o", path]).expect(1, &["is a source file"]);
        assert_eq!(scratch.read(path), before);
    }
    scratch.write("mine.rs", "scrap");
    scratch.run(&["bundle", "-o", "mine.rs"]).expect(0, &[]);
    scratch.run(&["bundle", "-o", "/dev/zero"]).expect(0, &[]);

    Outcome::of(child::command("mkfifo").arg(scratch.path("pipe"))).expect(0, &[]);
    let piped = std::thread::scope(|scope| {
        let reader = scope.spawn(|| scratch.read("pipe"));
        scratch.run(&["bundle", "-o", "pipe"]).expect(0, &[]);
        reader.join().unwrap()
    });
    assert!(piped.contains("fn main"));
}
