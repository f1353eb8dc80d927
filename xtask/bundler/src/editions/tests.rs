use xtask_support::judges::Edition::{self, *};

use super::*;
use crate::emit::Minified;
use crate::reach::Choices;
use crate::testing::{Example, assert_has};

fn respelled(code: &str, from: Edition, to: Edition) -> String {
    let example = Example::of(&[("app", from, code)]);
    let edits = syntax_edits(example.graph, &example.live, &Choices::default(), to);
    example.print(to, &edits, Minified::Everything)
}

fn constructs(code: &str, from: Edition, to: Edition) -> Vec<Construct> {
    let example = Example::of(&[("app", from, code)]);
    sites(example.graph, &example.live, to).iter().map(|site| site.construct).collect()
}

#[test]
fn older_syntax_is_spelled_anew() {
    let code = r#"fn gen(v: &u8) -> impl Copy { match *v { 0...9 => panic!("{}"), _ => 1 } }
        fn main() { gen(&1); }"#;
    assert_has(&respelled(code, E2018, E2024), &["fn r#gen", "impl Copy + use<>", "0..=9"]);
}

#[test]
fn a_panic_keeps_its_message() {
    let example = Example::of(&[("app", E2018, r#"fn main() { panic!("{}") }"#)]);
    let found = sites(example.graph, &example.live, E2021);
    let edits = rewrite(found.iter(), example.graph.program, E2021, false);
    assert_has(&example.print(E2021, &edits, Minified::Everything), &[r#"panic!("{{}}")"#]);
}

#[test]
fn an_older_edition_gets_the_newer_prelude_by_import() {
    let text = respelled("fn main() { u8::try_from(1); }", E2021, E2018);
    assert!(text.contains("use ::std::convert::TryFrom;") && !text.contains("TryInto"), "{text}");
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
    for (from, to, expected) in [
        (E2021, E2024, "match g(){Some(a)=> {break},_ =>{2} }"),
        (E2024, E2021, "{ break 'if_0 ({break 'loop_1}); };break 'if_0 ({2});"),
    ] {
        let example = Example::of(&[("app", from, code)]);
        let found = sites(example.graph, &example.live, to);
        let edits = rewrite(found.iter(), example.graph.program, to, false);
        assert_has(&example.print(to, &edits, Minified::Everything), &[expected]);
    }
}
