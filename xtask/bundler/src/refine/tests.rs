//! Tests of how errors and impls are matched, which need no rustc.

use super::bound::Bound;
use super::complaint::Complaint;
use super::term::Term;
use crate::oracle::Diagnostic;
use crate::testing::Example;

fn example() -> Example {
    let lib = "
        pub struct Big<T>(T);
        type Small = u8;
        pub trait Ring: Clone + From<u8> {}
        impl<T> From<Small> for Big<T> {}
        impl<T> From<u64> for Big<T> {}
        impl<T> Ring for Big<T> {}
    ";
    Example::new("fn main() { lib::Big(1); }", lib)
}

/// The bound that the impl with this title provides.
fn provided(example: &Example, title: &str) -> Bound {
    Bound::provided_by(example.item(title), example.graph.program).unwrap()
}

fn term(text: &str) -> Term {
    Term::quoted(text).unwrap()
}

#[test]
fn an_unmet_bound_picks_its_impl_through_an_alias() {
    let message = "the trait bound `lib::Big<{integer}>: From<u8>` is not satisfied".to_owned();
    let complaint = Complaint::new(&Diagnostic { message, ..Diagnostic::default() }, &[]);
    let example = example();

    let asks_for = |title| {
        let provided = provided(&example, title);
        complaint.bounds.iter().any(|bound| bound.fits(&provided))
    };
    assert!(asks_for("<Big<T> as From<Small>>"));
    assert!(!asks_for("<Big<T> as From<u64>>"));
}

#[test]
fn a_mismatch_has_the_expected_type_first() {
    let error = Diagnostic {
        code: "E0308".to_owned(),
        detail: Some("expected `u8`, found `&str`".to_owned()),
        ..Diagnostic::default()
    };
    let mismatch = Complaint::new(&error, &[]).mismatch.unwrap();
    assert_eq!(mismatch.expected.name(), Some("u8"));
    assert_eq!(mismatch.found.name(), Some("&"));
}

#[test]
fn an_impl_implies_its_supertraits() {
    let example = example();
    let title = "<Big<T> as Ring>";
    let bound = provided(&example, title);

    let implied = bound.implied(example.item(title), example.graph, &example.live);
    let traits: Vec<Term> = implied.into_iter().map(|bound| bound.of_trait).collect();
    assert_eq!(traits, [term("Clone"), term("From<u8>")]);
}

#[test]
fn a_type_that_no_code_can_write_fits_any() {
    assert!(term("Map<I, {closure@bundle.rs:3:1}>").fits(&term("Map<I, u8>")));
    assert!(!term("&[u8]").fits(&term("&mut [u8]")));
}

#[test]
fn only_the_name_of_a_traits_method_has_a_bound() {
    let bound =
        Bound::in_function_name("<lib::Big<fn() -> u8> as core::ops::Add<u8>>::add").unwrap();
    assert_eq!(bound.self_type.names(), ["fn", "Big"]);
    assert_eq!(bound.of_trait.names(), ["u8", "Add"]);

    assert_eq!(Bound::in_function_name("<lib::Big<u8>>::new"), None);
    assert_eq!(Bound::in_function_name("lib::run"), None);
}
