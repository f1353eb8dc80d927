//! Tests of moving small programs from one edition to another.

use xtask_support::judges::Edition::{self, E2018, E2021, E2024};

use super::{Construct, explain, rewrite, sites, syntax_edits};
use crate::emit::Minified;
use crate::reach::Choices;
use crate::testing::{Example, assert_has};

fn with_syntax_edits(code: &str, from: Edition, to: Edition) -> String {
    let example = Example::of(&[("app", from, code)]);
    let edits = syntax_edits(example.graph, &example.live, &Choices::default(), to);
    example.print(to, &edits, Minified::Everything)
}

fn with_sites_rewritten(code: &str, from: Edition, to: Edition) -> String {
    let example = Example::of(&[("app", from, code)]);
    let sites = sites(example.graph, &example.live, to);
    let edits = rewrite(sites.iter(), example.graph.program, to, false);
    example.print(to, &edits, Minified::Everything)
}

fn constructs(code: &str, from: Edition, to: Edition) -> Vec<Construct> {
    let example = Example::of(&[("app", from, code)]);
    sites(example.graph, &example.live, to).iter().map(|site| site.construct).collect()
}

#[test]
fn older_syntax_gets_its_newer_spelling() {
    let code = r#"fn gen(v: &u8) -> impl Copy { match *v { 0...9 => panic!("{}"), _ => 1 } }
        fn main() { gen(&1); }"#;
    let text = with_syntax_edits(code, E2018, E2024);
    assert_has(&text, &["fn r#gen", "impl Copy + use<>", "0..=9"]);
}

#[test]
fn a_panic_keeps_its_message() {
    let text = with_sites_rewritten(r#"fn main() { panic!("{}") }"#, E2018, E2021);
    assert_has(&text, &[r#"panic!("{{}}")"#]);
}

#[test]
fn an_older_edition_gets_the_newer_prelude_by_import() {
    let text = with_syntax_edits("fn main() { u8::try_from(1); }", E2021, E2018);
    assert_has(&text, &["use ::std::convert::TryFrom;"]);
    assert!(!text.contains("TryInto"), "{text}");
}

#[test]
fn a_site_counts_only_across_the_edition_that_changed_it() {
    let code = "fn main() { let f = || 1; if let Some(_) = g() {} else {}; }";
    assert_eq!(constructs(code, E2018, E2021), [Construct::Closure]);
    assert_eq!(constructs(code, E2024, E2021), [Construct::IfLet]);
    assert_eq!(constructs(code, E2021, E2021), []);
}

#[test]
fn an_if_let_is_rewritten_both_ways() {
    let code = "fn main() { loop { if let Some(a) = g() { break } else { 2 }; } }";

    let newer = with_sites_rewritten(code, E2021, E2024);
    assert_has(&newer, &["match g(){Some(a)=> {break},_ =>{2} }"]);

    let older = with_sites_rewritten(code, E2024, E2021);
    assert_has(&older, &["{ break 'if_0 ({break 'loop_1}); };break 'if_0 ({2});"]);
}

#[test]
fn an_error_gets_a_hint_only_across_the_edition_that_causes_it() {
    assert_eq!(
        explain("E0499", E2024, E2018).as_deref(),
        Some("before edition 2021, a closure captures a whole variable, not one field of it")
    );
    assert_eq!(explain("E0499", E2024, E2021), None);
    assert_eq!(explain("E0499", E2018, E2021), None);
    assert_eq!(explain("E0425", E2024, E2018), None);
}
