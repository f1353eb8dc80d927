//! Procedural macros that cannot be expanded, and what stays as written around those that can.

use crate::support::{Scratch, run_bundle};

const MACROS: &str = "use proc_macro::TokenStream;
    #[proc_macro_attribute] pub fn same(_: TokenStream, item: TokenStream) -> TokenStream { item }
    #[proc_macro_derive(Nothing)] pub fn nothing(_: TokenStream) -> TokenStream { TokenStream::new() }
    #[proc_macro] pub fn pass(input: TokenStream) -> TokenStream { input }
    #[proc_macro] pub fn line(_: TokenStream) -> TokenStream {
        proc_macro::Span::call_site().line().to_string().parse().unwrap()
    }
    #[proc_macro] pub fn text(input: TokenStream) -> TokenStream {
        let wrapped = std::hint::black_box(255u8) + 1;
        format!(\"{:?}\", format!(\"{input} {wrapped}\")).parse().unwrap()
    }
    #[proc_macro_attribute] pub fn flip(_: TokenStream, _: TokenStream) -> TokenStream {
        \"struct P { b: u8, a: u8 }\".parse().unwrap()
    }
    #[proc_macro] pub fn boom(_: TokenStream) -> TokenStream { panic!(\"no luck\") }
    #[proc_macro] pub fn quit(_: TokenStream) -> TokenStream { std::process::abort() }
    #[proc_macro] pub fn stall(_: TokenStream) -> TokenStream { loop { std::thread::park() } }
    #[proc_macro] pub fn read(_: TokenStream) -> TokenStream {
        print!(\"A macro may print.\");
        let folder = std::env::var(\"CARGO_MANIFEST_DIR\").unwrap();
        std::fs::read_to_string(folder + \"/value\").unwrap().parse().unwrap()
    }";

/// The package `app`, which depends on [`MACROS`].
fn with_macros(main: &str) -> Scratch {
    let scratch = Scratch::app("macros = { path = \"macros\" }", main).optimised();
    scratch.add_library("macros", "[lib]\nproc-macro = true", MACROS);
    scratch
}

#[test]
fn untouched_code_keeps_its_comments_and_ordinary_macros_stay_calls() {
    let main = "/// Kept.\nfn one() -> u8 {\n    1 // Also kept.\n}\n\n#[macros::same]\nfn main() {\n    println!(\"{}\", one());\n}\n";
    let kept =
        ["/// Kept.\nfn one() -> u8 {\n    1 // Also kept.\n}\n", "    println!(\"{}\", one());"];

    let source = with_macros(main).bundle(&[]).prints_all(&kept).stdout;
    assert!(!source.contains("macros"));
}

#[test]
#[ignore = "slow: makes many bundles"]
fn a_macro_that_fails_is_refused_by_name_where_it_is_reached() {
    let scratch = with_macros("");
    // Cargo would fail first on a macro that panics, were it not in code for the judge.
    let failures = [
        ("#[cfg(ONLINE_JUDGE)] macros::boom!();", "`boom` of macros panics: no luck"),
        ("#[cfg(ONLINE_JUDGE)] macros::quit!();", "`quit` of macros crashes"),
        ("#[derive(macros::Nothing)] struct S { #[cfg(windows)] a: u8 } let _: S;", "`Nothing`"),
        ("macro_rules! m { ($e:expr) => { macros::pass!($e * 2) } } m!(1 + 2);", "in parentheses"),
        ("macros::line!();", "`line` of macros gives an answer that depends"),
        ("#[derive(Debug)] #[macros::flip] struct P { a: u8, b: u8 } let _: P;", "derive above it"),
    ];
    for (code, phrase) in failures {
        scratch.write("src/main.rs", format!("fn main() {{\n{code}\n}}"));
        scratch
            .run(&["bundle"])
            .exits_with(1)
            .prints("cannot bundle app: src/main.rs:2:")
            .prints(phrase);

        // The same call does no harm in a function that is never called.
        scratch.write("src/main.rs", format!("fn main() {{}} fn dead() {{\n{code}\n}}"));
        scratch.bundle(&["--judge", "kattis"]);
    }
}

#[test]
#[ignore = "slow: waits for a macro to time out"]
fn a_macro_that_hangs_is_refused_though_it_holds_up_cargo_too() {
    let scratch = with_macros("fn main() {\nmacros::stall!();\n}");
    scratch
        .run(&["bundle"])
        .exits_with(1)
        .prints("src/main.rs:2:")
        .prints("`stall` of macros hangs");

    // Cargo would wait for the build folder if the first one were still running.
    scratch.write("src/main.rs", "fn main() {}");
    scratch.bundle(&[]);
}

#[test]
#[ignore = "slow: makes many bundles"]
fn no_answer_of_a_macro_is_cached() {
    let scratch = with_macros("fn main() { print!(\"{}\", macros::read!()) }");
    for value in ["1", "2"] {
        scratch.write("value", value);
        assert_eq!(run_bundle(&scratch.bundle(&[]).stdout), value);
    }
}

#[test]
#[ignore = "slow: makes many bundles"]
fn a_macro_sees_its_inputs_spacing_and_is_built_as_cargo_builds_it() {
    let scratch = with_macros("fn main() { print!(\"{}\", macros::text!(a+b - c)) }");
    let source = scratch.bundle(&[]).stdout;
    assert_eq!(run_bundle(&source), scratch.run_with_cargo("app"));
}
