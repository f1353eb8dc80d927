//! The bundler compares what a bundle compiles to with what its crates compile to. These tests cover
//! what it does when the two differ, or cannot be compared.

use super::workspaces::app_with_kit;
use crate::support::{Scratch, run_bundle};

/// A macro that is hard to expand: from the tokens alone, `low < $e, high > (…)` reads as a list of
/// generic arguments.
const AMBIGUOUS_MACRO: &str =
    "macro_rules! compare { ($low:ident, $high:ident, $e:expr) => { ($low < $e, $high > (1)) } }
    pub fn never_called() {}";

#[test]
#[ignore = "slow: makes many bundles"]
fn a_call_whose_expansion_does_not_compile_stays_as_written() {
    let run = "pub fn run(all: &[String]) -> (bool, bool) {
        let (a, b) = (String::from(\"a\"), 2);
        compare!(a, b, all[0])
    }";
    let main = "fn main() { print!(\"{:?}\", kit::run(&[\"b\".into()])) }";
    let scratch = app_with_kit(main, &format!("{AMBIGUOUS_MACRO}{run}"));

    for flags in [&[][..], &["--minify"], &["--no-test"]] {
        let outcome =
            scratch.bundle(flags).prints("note: kit/src/lib.rs:").prints("kept its macro calls");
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
    let scratch = app_with_kit("fn main() { kit::run() }", &format!("{AMBIGUOUS_MACRO}{run}"));

    let outcome = scratch.bundle(&[]).prints("kept its macro calls").does_not_print("other code");
    assert_eq!(run_bundle(&outcome.stdout), "true ");
}

#[test]
#[ignore = "slow: makes many bundles"]
fn a_difference_that_remains_is_refused_at_its_line() {
    let counter = "use std::sync::atomic::{AtomicU8, Ordering};
        static USES: AtomicU8 = AtomicU8::new(0);
        #[proc_macro] pub fn next(_: proc_macro::TokenStream) -> proc_macro::TokenStream {
            USES.fetch_add(1, Ordering::SeqCst).to_string().parse().unwrap()
        }";
    // The bundler also expands the call for another target, which rustc does not.
    let main = "fn main() {\n#[cfg(target_os = \"none\")] kit::next!();\nlet n = std::env::args().count();\nlet sum = n + kit::next!();\nprint!(\"{sum}\");\n}";
    let scratch = Scratch::app("kit = { path = \"kit\" }", main);
    scratch.add_library("kit", "[lib]\nproc-macro = true", counter);

    let phrases = ["src/main.rs:4:", "compiles to other code", "--no-compare"];
    for flags in [&[][..], &["--no-test"]] {
        let outcome = scratch.try_bundle(flags).exits_with(1).prints_all(&phrases);
        assert_eq!(outcome.stdout, "");
    }
    scratch.bundle(&["--no-compare"]).prints("not compared with its crates (--no-compare)");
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
    app_with_kit(main, library).bundle(&["--minify"]).matches_its_crates();
}

#[test]
#[ignore = "slow: makes many bundles"]
fn a_program_that_cannot_be_compared_is_refused() {
    let main = "#[cfg(ONLINE_JUDGE)] fn dead() -> u8 { \"text\" }\nfn main() {}";
    let scratch = Scratch::app("", main);

    let refusal = ["cannot be compared", "src/main.rs:1:", "--no-compare"];
    scratch.run(&["bundle", "--judge", "codeforces"]).exits_with(1).prints_all(&refusal);
    scratch.bundle(&["--judge", "codeforces", "--no-compare"]).prints("not compared");
    scratch.bundle(&["--judge", "kattis"]).matches_its_crates();
}

/// A program on a library of edition 2021, whose `late` drops a temporary after a variable. Edition
/// 2024 would drop the two in the other order. `attribute` is put on `late`.
fn app_with_late_drop(main: &str, attribute: &str) -> Scratch {
    let library = "pub struct Guard(u8); impl Drop for Guard { fn drop(&mut self) { print!(\"{}\", self.0) } }
        impl Guard { fn get(&self) -> u8 { self.0 } }
        CONDITION pub fn late() -> u8 { let _first = Guard(1); Guard(2).get() }";
    let scratch = app_with_kit(main, &library.replace("CONDITION", attribute));
    scratch.write("kit/Cargo.toml", "[package]\nname = \"kit\"\nedition = \"2021\"\n");
    scratch
}

#[test]
#[ignore = "slow: makes many bundles"]
fn code_that_only_the_judge_runs_keeps_its_meaning_across_editions() {
    let behind_attribute = "fn main() { #[cfg(windows)] kit::late(); }";
    let behind_macro = "fn main() { if !cfg!(unix) { kit::late(); } }";
    let behind_variable =
        "const ON: bool = option_env!(\"JUDGE\").is_some(); fn main() { if ON { kit::late(); } }";
    let programs =
        [(behind_attribute, "#[cfg(windows)]"), (behind_macro, ""), (behind_variable, "")];

    for (main, attribute) in programs {
        let scratch = app_with_late_drop(main, attribute);
        let outcome = scratch.bundle(&["--judge", "codeforces", "--edition", "2024"]);
        let source = outcome.matches_its_crates().stdout;
        let as_on_judge = source
            .replace("cfg(windows)", "cfg(all())")
            .replace("cfg!(unix)", "false")
            .replace("option_env!", "Some");
        assert_eq!(run_bundle(&as_on_judge), "12", "{source}");
    }
}

#[test]
#[cfg(unix)]
#[ignore = "slow: makes many bundles"]
fn an_edition_in_code_that_cannot_be_compiled_here_is_refused() {
    let main = "fn main() { #[cfg(not(unix))] kit::late(); }";
    let scratch = app_with_late_drop(main, "#[cfg(not(unix))]");

    // Codeforces runs Windows, and AtCoder runs Linux.
    let bundle_for = |judge| scratch.run(&["bundle", "--judge", judge, "--edition", "2024"]);
    bundle_for("codeforces").exits_with(1).prints_all(&[
        "kit/src/lib.rs:3:",
        "cannot be compared here",
        "`let`",
    ]);
    bundle_for("atcoder").succeeds();
}
