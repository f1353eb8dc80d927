//! Compares small programs that this machine's rustc has compiled.

use std::path::Path;

use serde_json::{Value, json};
use xtask_support::judges::Edition;

use super::*;

/// What each program has besides `main`.
const ITEMS: &str = "
    struct Guard(u8);
    impl Drop for Guard {
        fn drop(&mut self) { work(self.0) }
    }
    fn work(_: u8) {}
    fn rest(_: u8) { work(1) }
    static mut SEEN: u8 = 0;
";

/// The LLVM IR of a program whose `main` has this body, in which `a` and `b` are unknown bytes.
fn compile_main(rustc: &Rustc, body: &str) -> String {
    let text =
        format!("{ITEMS} fn main() {{ let (a, b) = std::hint::black_box((1u8, 2u8)); {body} }}");
    let outcome = rustc.edition(Edition::E2021).compile(&text, Emit::Code).unwrap();
    assert!(!outcome.code.is_empty(), "{:?}", outcome.diagnostics);
    outcome.code
}

/// The most severe difference between two programs that have these bodies for `main`.
fn severity(original: &str, bundle: &str) -> Option<Severity> {
    let rustc = Rustc::new("rustc".into(), Path::new(".")).unwrap();
    let rustc = rustc.with_args(["-Cdebug-assertions=off", "-Cpanic=abort"]);
    let drops = Drops::learn(&rustc).unwrap();

    let original = compile_main(&rustc, original);
    let bundle = compile_main(&rustc, bundle);
    let original = Code::read_single_crate(&original);
    let bundle = Code::read_single_crate(&bundle);

    let differences = compare(&original, &bundle, &drops, &|_| false);
    differences.iter().map(|difference| difference.severity).max()
}

/// The severity of dropping `value` after `effect`, and not before it.
fn severity_of_later_drop(value: &str, effect: &str) -> Option<Severity> {
    let dropped_before = format!("{{ let _v = {value}; }} {effect};");
    let dropped_after = format!("let _v = {value}; {effect};");
    severity(&dropped_before, &dropped_after)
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
    let cases = [
        ("vec![Guard(a)]", "work(b)", Severity::Drops),
        ("Guard(a)", "let _x = unsafe { SEEN }", Severity::Drops),
        ("Guard(a)", "let _w = Guard(b)", Severity::Drops),
        ("std::rc::Rc::new(a)", "work(b)", Severity::Drops),
        ("vec![a.to_string()]", "work(b)", Severity::Drops),
        ("vec![a.to_string()]", "let _x = a ^ b", Severity::Values),
    ];
    for (value, effect, expected) in cases {
        assert_eq!(severity_of_later_drop(value, effect), Some(expected), "{value} after {effect}");
    }
}

#[test]
fn a_drop_that_its_flag_rules_out_makes_no_difference() {
    let in_branch = "if a > 0 { let _v = Guard(a); work(b) } else { rest(b) }";
    let by_flag = "let _v; if a > 0 { _v = Guard(a); work(b) } else { rest(b) }";
    assert_eq!(severity(in_branch, by_flag), Some(Severity::Values));

    let drop_then_work = format!("{in_branch} work(a)");
    let work_then_drop = format!("{by_flag} work(a)");
    assert_eq!(severity(&drop_then_work, &work_then_drop), Some(Severity::Drops));
}

/// A span of two bytes, as rustc writes it in JSON.
fn span(file: &str, start: u32, expansion: Option<Value>) -> Value {
    json!({
        "file_name": file, "byte_start": start, "byte_end": start + 2, "is_primary": true,
        "line_start": 1, "line_end": 1, "column_start": 1, "column_end": 3, "text": [],
        "label": "here", "expansion": expansion,
    })
}

#[test]
fn an_error_in_a_standard_macro_is_placed_at_its_call() {
    let call = json!({ "span": span("bundle.rs", 40, None), "macro_decl_name": "vec!" });
    let line = json!({
        "message": "no", "level": "error", "code": { "code": "E0277" }, "children": [],
        "spans": [span("macros.rs", 9, Some(call))],
    });

    let error = Diagnostic::from_json(&line.to_string()).unwrap();
    assert!(error.is_error);
    assert_eq!(error.lint(), None);
    assert_eq!(error.places.len(), 1);
    assert_eq!(error.places[0], 40..42);
}
