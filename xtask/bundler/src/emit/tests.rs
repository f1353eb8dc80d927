//! Tests of the printed text, on small programs that are given as text.

use xtask_support::judges::Edition;

use super::Minified;
use crate::syntax::Edits;
use crate::testing::{Example, assert_has};

fn plain_bundle(app: &str, lib: &str) -> String {
    Example::new(app, lib).print(Edition::E2021, &Edits::default(), Minified::Nothing)
}

fn minified_bundle(app: &str, lib: &str) -> String {
    Example::new(app, lib).minified()
}

#[test]
fn the_solver_keeps_its_comments_and_a_library_its_lines() {
    let app = "\
// Kept.
fn main() {
    lib::f() // Also kept.
}

/// Gone.
fn dead() {}
";
    let lib = "\
/// Gone.
pub fn f() {
    crate::g() // Gone.
}
fn g() {}
";
    let text = plain_bundle(app, lib);
    assert_has(
        &text,
        &["// Kept.", "libs::lib::f() // Also kept.", "{\n            self::g()\n        }"],
    );
    assert!(!text.contains("Gone"), "{text}");
}

#[test]
fn a_plain_bundle_is_indented_and_shows_no_trace_of_removed_code() {
    let app = "\
mod own;

fn main() {
    own::f();
}
--- own.rs
// Kept.
pub fn f() {
    lib::inner::g(lib::Kept);
}
";
    let lib = "\
pub mod inner;

pub struct Kept;
pub struct Dead;
--- inner.rs
use crate::{Dead, Kept};
use crate::inner::{self, dead};

fn dead(_: Dead) {}

#[cfg(all(feature = \"on\", unix))]
pub fn g(_: Kept) {
\tlet _ = cfg!(feature = \"off\")
\t\t.then(|| inner::g);
}
";
    let expected = "\
mod own {
    // Kept.
    pub fn f() {
        crate::libs::lib::inner::g(crate::libs::lib::Kept);
    }
}

fn main() {
    own::f();
}

#[allow(dead_code)]
mod libs {
    pub mod lib {
        pub mod inner {
            use super::Kept;
            use super::inner;

            #[cfg(unix)]
            pub fn g(_: Kept) {
                let _ = false
                    .then(|| inner::g);
            }
        }

        pub struct Kept;
    }
}
";
    assert_eq!(plain_bundle(app, lib), expected);
}

#[test]
fn minifying_keeps_tokens_apart() {
    let app = "fn main() { let a: A<B<u8> > = 1. ..2; a < -1; a / *p; & &a; t.0 .1; }";
    assert_has(&minified_bundle(app, ""), &["A<B<u8>>=1. ..2;", "a< -1;", "a/ *p;", "& &a;"]);
}

#[test]
fn a_call_stays_if_it_is_shorter_and_gives_way_to_its_live_items_if_not() {
    let lib = "macro_rules! make { ($($name:ident)*) => { $(
        pub fn $name() -> u64 { 1_000_000_007 * 998_244_353 + 1_000_000_009 * 469_762_049 }
    )* } } make!(a b c d);";

    let all_used = minified_bundle("use lib::*; fn main() { a(); b(); c(); d(); }", lib);
    assert_has(&all_used, &["make!(a b c d);"]);

    let one_used = minified_bundle("fn main() { lib::c(); }", lib);
    assert_has(&one_used, &["pub fn c()"]);
    assert!(!one_used.contains("make"), "{one_used}");
}

#[test]
fn an_expanded_macros_variable_does_not_capture_the_callers() {
    let lib = "macro_rules! make { ($x:ident) => {
        pub fn f($x: u8) -> u8 { let x = 1; $x + x } pub fn dead() {}
    } } make!(x);";
    let text = minified_bundle("fn main() { lib::f(1); }", lib);
    assert_has(&text, &["fn f(x:u8)->u8{let x_1=1;x+x_1}"]);
}

#[test]
fn visibility_widens_only_where_no_other_crate_has_the_name() {
    let lib = "pub fn f() { m::own(); m::shared() }
        mod m { pub(crate) fn own() {} pub(crate) fn shared() {} }";
    let text = minified_bundle("fn shared() {} fn main() { lib::f(); shared() }", lib);
    assert_has(&text, &["pub fn own", "pub(super)fn shared"]);
}
