//! Tests of matching and transcribing, on macros given as text.

use xtask_support::judges::Edition;

use super::MacroRules;
use crate::syntax::{Mark, Origin, Token, lex};

fn tokens(text: &'static str) -> Vec<Token> {
    let mut tokens = lex(text, Origin::default(), Edition::E2021);
    let _eof = tokens.pop();
    tokens
}

fn expand(rules: &'static str, arguments: &[Token]) -> Option<Vec<Token>> {
    let expanded = MacroRules::new(&tokens(rules)).expand(arguments, &mut |_| Mark(1))?;
    Some(expanded.tokens)
}

/// The expansion without any spacing.
fn text(rules: &'static str, arguments: &'static str) -> String {
    match expand(rules, &tokens(arguments)) {
        Some(expanded) => expanded.iter().map(|token| token.text).collect(),
        None => "no rule".to_owned(),
    }
}

#[test]
fn the_first_rule_that_takes_everything_wins() {
    let rules =
        "{ ($a:ident) => { one }; ($($a:ident),+ $(,)?) => { $($a)-* }; ($op:tt) => { tt } }";
    assert_eq!(text(rules, "a"), "one");
    assert_eq!(text(rules, "a, b,"), "a-b");
    assert_eq!(text(rules, "+="), "tt");
    assert_eq!(text(rules, "+ ="), "no rule");
}

#[test]
fn repetitions_nest_and_give_back_a_turn() {
    assert_eq!(
        text("{ ($($k:ident: $($v:literal)*);*) => { $($($k $v)*)|* } }", "a: 1 -2; b:"),
        "a1a-2|"
    );
    assert_eq!(text("{ ($(a)* a b) => { yes } }", "a a b"), "yes");
}

#[test]
fn a_type_ends_inside_an_operator_and_spans_commas() {
    assert_eq!(text("{ (Vec<$t:ty>) => { $t } }", "Vec<Map<u8, u8>>"), "Map<u8,u8>");
}

#[test]
fn a_fragment_stays_one_piece() {
    for (rules, arguments, expected) in [
        ("{ ($e:expr) => { $e * f($e) } }", "1 + 1", "(1+1)*f(1+1)"),
        ("{ ($e:expr) => { a == $e; } }", "b || c", "a==(b||c);"),
        ("{ ($e:expr) => { $e(1) + $e.c } }", "a.b", "(a.b)(1)+a.b.c"),
        ("{ ($e:expr) => { $e..=$e.abs() } }", "-1", "-1..=(-1).abs()"),
        ("{ ($e:expr) => { A<$e> } }", "N + 1", "A<{N+1}>"),
        ("{ ($t:ty) => { x as $t << 1 } }", "u8", "xas(u8)<<1"),
        ("{ ($t:ty) => { &$t } }", "dyn A + B", "&(dynA+B)"),
        ("{ ($p:pat) => { x @ $p } }", "1 | 2", "x@(1|2)"),
        ("{ ($p:path) => { $p(1) } }", "A<B<u8>>", "A::<B<u8>>(1)"),
        ("{ ($($s:stmt),*) => { { $($s)* } } }", "let a = 1, a", "{leta=1;a}"),
    ] {
        assert_eq!(text(rules, arguments), expected);
    }
}

#[test]
fn a_later_macro_cannot_look_into_a_fragment() {
    let passed_on = expand("{ ($e:expr) => { $e } }", &tokens("a")).unwrap();
    let picked =
        expand("{ (a) => { token }; ($i:ident) => { name }; ($t:tt) => { tree } }", &passed_on);
    assert_eq!(picked.unwrap()[0].text, "tree");
}

#[test]
fn only_the_bodys_own_tokens_are_marked() {
    let expanded = expand("{ ($a:ident) => { x $a } }", &tokens("x")).unwrap();
    let marks: Vec<u32> = expanded.iter().map(|token| token.mark.0).collect();
    assert_eq!(marks, [1, 0]);
}
