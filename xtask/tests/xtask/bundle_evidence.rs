//! What becomes of a bundle that does not compile or that differs from its crates.

use crate::scratch::{Scratch, run_bundle};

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
