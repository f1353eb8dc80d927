use std::path::Path;

use xtask_support::judges::Edition;

use super::*;

/// The most severe difference between two programs that have these bodies for `main`.
fn severity(one: &str, other: &str) -> Option<Severity> {
    let rustc = Rustc::new("rustc".into(), Path::new(".")).unwrap();
    let rustc = rustc.with(["-Cdebug-assertions=off", "-Cpanic=abort"]);
    let items = "struct Guard(u8); impl Drop for Guard { fn drop(&mut self) { work(self.0) } }
        fn work(_: u8) {} fn rest(_: u8) { work(1) } static mut SEEN: u8 = 0;";
    let [one, other] = [one, other].map(|body| {
        let text = format!(
            "{items} fn main() {{ let (a, b) = std::hint::black_box((1u8, 2u8)); {body} }}"
        );
        [rustc.edition(Edition::E2021).compile(&text, Emit::Code).unwrap().code]
    });
    assert!(!one[0].is_empty() && !other[0].is_empty());
    let (drops, codes) = (Drops::learn(&rustc).unwrap(), [Code::read(&one), Code::read(&other)]);
    let severities =
        compare(&codes[0], &codes[1], &drops, &|_| false).into_iter().map(|it| it.severity);
    severities.reduce(|one, other| if one < other { other } else { one })
}

#[test]
fn names_and_places_make_no_difference_and_all_else_does() {
    let moved = "mod m { pub fn f(n: u8) { super::work([n][n as usize]) } }\n\nm::f(a)";
    assert_eq!(severity("fn g(x: u8) { work([x][x as usize]) } g(a)", moved), None);
    assert_eq!(severity("print!(\"yes\")", "print!(\"no!\")"), Some(Severity::Values));
    assert_eq!(severity("work(3)", "work(4)"), Some(Severity::Values));
    assert_eq!(severity("work(a - b)", "work(b - a)"), Some(Severity::Values));
    assert_eq!(severity("work((a + 1) * b)", "work(a + 1 * b)"), Some(Severity::Steps));
    assert_eq!(severity("work(a)", "rest(a)"), Some(Severity::Steps));
}

#[test]
fn a_moved_drop_shows_unless_nothing_can_tell() {
    let moved = |value: &str, effect: &str| {
        severity(
            &format!("{{ let _v = {value}; }} {effect};"),
            &format!("let _v = {value}; {effect};"),
        )
    };
    assert_eq!(moved("vec![Guard(a)]", "work(b)"), Some(Severity::Drops));
    assert_eq!(moved("Guard(a)", "let _x = unsafe { SEEN }"), Some(Severity::Drops));
    assert_eq!(moved("Guard(a)", "let _w = Guard(b)"), Some(Severity::Drops));
    assert_eq!(moved("std::rc::Rc::new(a)", "work(b)"), Some(Severity::Drops));
    assert_eq!(moved("vec![a.to_string()]", "work(b)"), Some(Severity::Drops));
    assert_eq!(moved("vec![a.to_string()]", "let _x = a ^ b"), Some(Severity::Values));
}

#[test]
fn a_drop_that_its_flag_rules_out_makes_no_difference() {
    let in_branch = "if a > 0 { let _v = Guard(a); work(b) } else { rest(b) }";
    let by_flag =
        |then| format!("let _v; if a > 0 {{ _v = Guard(a); work(b) }} else {{ rest(b) }} {then}");
    assert_eq!(severity(in_branch, &by_flag("")), Some(Severity::Values));
    assert_eq!(
        severity(&format!("{in_branch} work(a)"), &by_flag("work(a)")),
        Some(Severity::Drops)
    );
}

#[test]
fn an_error_in_a_standard_macro_is_placed_at_its_call() {
    let span = |file: &str, start: u32, expansion| {
        serde_json::json!({
            "file_name": file, "byte_start": start, "byte_end": start + 2, "is_primary": true,
            "line_start": 1, "line_end": 1, "column_start": 1, "column_end": 3, "text": [],
            "label": "here", "expansion": expansion,
        })
    };
    let call =
        serde_json::json!({ "span": span("bundle.rs", 40, None), "macro_decl_name": "vec!" });
    let line = serde_json::json!({
        "message": "no", "level": "error", "code": { "code": "E0277" }, "children": [],
        "spans": [span("macros.rs", 9, Some(call))],
    });
    let error = Diagnostic::from_json(&line.to_string()).unwrap();
    assert!(error.is_error && error.lint().is_none());
    assert_eq!((error.places.len(), &error.places[0]), (1, &(40..42)));
}
