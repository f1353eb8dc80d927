//! What becomes of a bundle that does not compile or that differs from its crates.

use crate::scratch::{Outcome, Scratch, run_bundle};

/// From the tokens alone, `low < $e, high > (…)` reads as a list of generic arguments.
const MISREAD: &str = "macro_rules! compare { ($low:ident, $high:ident, $e:expr) => { ($low < $e, $high > (WANTED)) } }
    pub fn never_called() {}";

fn with_library(main: &str, library: &str) -> Scratch {
    let scratch = Scratch::app("kit = { path = \"kit\" }", main);
    scratch.library("kit", "", library);
    scratch
}

#[test]
fn a_call_whose_expansion_does_not_compile_stays_as_written() {
    let run = "pub fn run(all: &[String]) -> (bool, bool) {
        let (a, b) = (String::from(\"a\"), 2);
        compare!(a, b, all[0])
    }";
    let main = "fn main() { print!(\"{:?}\", kit::run(&[\"b\".into()])) }";
    let scratch = with_library(main, &(MISREAD.replace("WANTED", "1") + run));
    for flags in [&[][..], &["--minify"], &["--no-test"]] {
        let outcome = scratch.bundle(flags, &["note: kit/src/lib.rs:", "kept its macro calls"]);
        assert_eq!(outcome.stderr.matches("note:").count(), 1);
        assert!(!outcome.stdout.contains("never_called"));
        assert_eq!(run_bundle(&outcome.stdout), "(true, true)");
    }
}

#[test]
fn a_call_whose_expansion_compiles_to_other_code_stays_as_written() {
    // In braces, the operand is copied before the comparison reads its address.
    let run = "#[derive(Clone, Copy, PartialEq)] struct At(u8);
        impl PartialOrd for At {
            fn partial_cmp(&self, other: &At) -> Option<std::cmp::Ordering> {
                print!(\"{} \", std::ptr::eq(other, &ALL[0]));
                None
            }
        }
        static ALL: [At; 1] = [At(1)];
        pub fn run() { let (a, b) = (At(0), 2); let _ = compare!(a, b, ALL[0]); }";
    let scratch = with_library("fn main() { kit::run() }", &(MISREAD.replace("WANTED", "1") + run));
    let outcome = scratch.bundle(&[], &["kept its macro calls"]).without("other code");
    assert_eq!(run_bundle(&outcome.stdout), "true ");
}

#[test]
fn a_difference_that_remains_is_refused_at_its_line() {
    let counter = "use std::sync::atomic::{AtomicU8, Ordering};
        static USES: AtomicU8 = AtomicU8::new(0);
        #[proc_macro] pub fn next(_: proc_macro::TokenStream) -> proc_macro::TokenStream {
            USES.fetch_add(1, Ordering::SeqCst).to_string().parse().unwrap()
        }";
    // The bundler also expands the call for another target, which rustc does not.
    let main = "fn main() {\n#[cfg(target_os = \"none\")] kit::next!();\nlet n = std::env::args().count();\nlet sum = n + kit::next!();\nprint!(\"{sum}\");\n}";
    let scratch = Scratch::app("kit = { path = \"kit\" }", main);
    scratch.library("kit", "[lib]\nproc-macro = true", counter);
    for flags in [&[][..], &["--no-test"]] {
        let outcome = scratch.run(&[&["bundle", "-o", "-"], flags].concat());
        let phrases = ["src/main.rs:4:", "compiles to other code", "--no-compare"];
        assert_eq!(outcome.expect(1, &phrases).stdout, "");
    }
    scratch.bundle(&["--no-compare"], &["not compared with its crates (--no-compare)"]);
}

#[test]
fn what_the_manual_lets_differ_draws_no_warning() {
    let library = "pub struct Kind; pub const LINE: u32 = line!();
        pub fn is_even(n: u32) -> bool { n % 2 == 0 }
        #[macro_export] macro_rules! check { ($e:expr) => { assert!($crate::is_even($e * 2)) } }
        pub fn run() {
            let any: &dyn std::any::Any = &Kind;
            eprintln!(\"{} {} {LINE}\", file!(), std::any::type_name::<Kind>());
            dbg!(any.is::<Kind>());
        }";
    let main = "fn main() { kit::run(); kit::check!(1 + 1); }";
    with_library(main, library).bundle(&["--minify"], &[]).matching_its_crates();
}

#[test]
fn a_dependency_that_is_never_named_is_not_compiled_again() {
    let scratch = Scratch::with_problem(&[]);
    scratch.library("idle", "", "");
    scratch.write("idle/build.rs", "fn main() { std::fs::write(\"../built\", \"\").unwrap() }");
    let dependency = "[dependencies]\nidle = { path = \"../../idle\" }";
    scratch.edit("crates/sum/Cargo.toml", "[dependencies]", dependency);
    scratch.run(&["test"]).expect(0, &[]);
    std::fs::remove_file(scratch.path("built")).unwrap();
    for judge in ["codeforces", "atcoder"] {
        scratch.bundle(&["--judge", judge], &[]).matching_its_crates();
    }
    assert!(!scratch.path("built").exists());
}

#[test]
fn a_crate_that_a_build_script_uses_too_keeps_the_programs_features() {
    let manifest = "kit = { path = \"kit\" }\n[build-dependencies]\nkit = { path = \"kit\", features = [\"wide\"] }";
    let scratch = Scratch::app(manifest, "fn main() { print!(\"{:?}\", kit::WIDE) }");
    scratch.write("build.rs", "fn main() {}");
    scratch.library(
        "kit",
        "[features]\nwide = []",
        "pub const WIDE: [bool; 2] = [cfg!(feature = \"wide\"), cfg!(scripted)];",
    );
    assert_eq!(run_bundle(&scratch.bundle(&[], &[]).stdout), "[false, false]");
    let script =
        "fn main() { if cfg!(feature = \"wide\") { println!(\"cargo:rustc-cfg=scripted\") } }";
    scratch.write("kit/build.rs", script);
    assert_eq!(run_bundle(&scratch.bundle(&[], &[]).stdout), "[false, false]");
}

#[test]
fn a_program_that_cannot_be_compared_is_refused() {
    let main = "#[cfg(ONLINE_JUDGE)] fn dead() -> u8 { \"text\" }\nfn main() {}";
    let scratch = Scratch::app("", main);
    let refusal = ["cannot be compared", "src/main.rs:1:", "--no-compare"];
    scratch.run(&["bundle", "--judge", "codeforces"]).expect(1, &refusal);
    scratch.bundle(&["--judge", "codeforces", "--no-compare"], &["not compared"]);
    scratch.bundle(&["--judge", "kattis"], &[]).matching_its_crates();
}

#[test]
fn places_in_the_source_keep_their_values() {
    let library =
        "#[macro_export] macro_rules! here { () => { (file!(), line!(), column!()) } }\n\n
        pub fn inner() -> (&'static str, u32, u32) { here!() }";
    let main = "fn main() {\n    print!(\"{:?}\", [kit::here!(), kit::inner()]);\n}";
    let scratch = with_library(main, library);
    for flags in [&[][..], &["--minify"]] {
        let source = scratch.bundle(flags, &[]).matching_its_crates().stdout;
        assert_eq!(run_bundle(&source), scratch.run_with_cargo("app"));
    }
    scratch.write(
        "src/main.rs",
        "fn main() {\nprint!(\"{}\", std::panic::Location::caller().line());\n}",
    );
    scratch.run(&["bundle"]).expect(1, &["src/main.rs:2:", "Location::caller()"]);
}

#[test]
fn a_variable_of_the_shell_never_gets_into_the_file() {
    let scratch = Scratch::app("", "fn main() { print!(\"{:?}\", option_env!(\"MY_KEY\")) }");
    let bundle = || Outcome::of(scratch.command(&["bundle", "-o", "-"]).env("MY_KEY", "secret"));
    let source = bundle().expect(0, &[]).without("secret").stdout;
    assert_eq!(run_bundle(&source), "None");

    scratch.write("src/main.rs", "fn main() { print!(\"{}\", env!(\"MY_KEY\")) }");
    bundle().expect(1, &["src/main.rs:1:", "MY_KEY is a variable of your shell"]).without("secret");

    scratch.write(".cargo/config.toml", "[env]\nMY_KEY = \"public\"\n");
    assert_eq!(run_bundle(&scratch.bundle(&[], &[]).stdout), "public");
}

/// A library of edition 2021 whose `late` drops a temporary after a variable, as 2024 does not.
fn with_late_drop(main: &str, condition: &str) -> Scratch {
    let library = "pub struct Guard(u8); impl Drop for Guard { fn drop(&mut self) { print!(\"{}\", self.0) } }
        impl Guard { fn get(&self) -> u8 { self.0 } }
        CONDITION pub fn late() -> u8 { let _first = Guard(1); Guard(2).get() }";
    let scratch = with_library(main, &library.replace("CONDITION", condition));
    scratch.write("kit/Cargo.toml", "[package]\nname = \"kit\"\nedition = \"2021\"\n");
    scratch
}

#[test]
fn code_that_only_the_judge_runs_keeps_its_meaning_across_editions() {
    let flags = ["--judge", "codeforces", "--edition", "2024"];
    for (main, condition) in [
        ("fn main() { #[cfg(windows)] kit::late(); }", "#[cfg(windows)]"),
        ("fn main() { if !cfg!(unix) { kit::late(); } }", ""),
        (
            "const ON: bool = option_env!(\"JUDGE\").is_some(); fn main() { if ON { kit::late(); } }",
            "",
        ),
    ] {
        let source =
            with_late_drop(main, condition).bundle(&flags, &[]).matching_its_crates().stdout;
        let as_on_judge = source
            .replace("cfg(windows)", "cfg(all())")
            .replace("cfg!(unix)", "false")
            .replace("option_env!", "Some");
        assert_eq!(run_bundle(&as_on_judge), "12", "{source}");
    }
}

#[cfg(unix)]
#[test]
fn an_edition_in_code_that_cannot_be_compiled_here_is_refused() {
    let scratch =
        with_late_drop("fn main() { #[cfg(not(unix))] kit::late(); }", "#[cfg(not(unix))]");
    let bundle = |judge| scratch.run(&["bundle", "--judge", judge, "--edition", "2024"]);
    bundle("codeforces").expect(1, &["kit/src/lib.rs:3:", "cannot be compared here", "`let`"]);
    bundle("atcoder").expect(0, &[]);
}

#[test]
fn a_limit_in_characters_is_not_counted_in_bytes() {
    let scratch = Scratch::app("", &format!("fn main() {{ print!(\"{}\") }}", "一".repeat(500)));
    scratch.bundle(&["--judge", "dmoj", "--size-limit", "600"], &["of 600 characters"]);
    let in_bytes = ["bundle", "--judge", "kattis", "--size-limit", "600"];
    scratch.run(&in_bytes).expect(1, &["bytes is over the limit of 600"]);
}
