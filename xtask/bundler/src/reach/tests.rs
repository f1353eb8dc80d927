//! Tests of which items stay, on small programs that are given as text.

use super::{Choices, Reason};
use crate::index::ItemKind;
use crate::testing::Example;

const TWO_TYPES: &str = "pub struct A; pub struct B; pub fn new() {}
    impl A { pub fn new() -> A { A } pub fn len(&self) {} pub fn other(&self) {} }
    impl B { pub fn new() -> B { B } pub fn len(&self) {} }";

#[test]
fn an_item_is_not_kept_just_because_its_name_occurs() {
    let example = Example::new("fn main() { let new = lib::A::new(); new.len() }", TWO_TYPES);
    assert_eq!(example.kept(ItemKind::Function), ["A::len", "A::new", "app::main"]);
}

#[test]
fn rustcs_answer_picks_among_the_members_of_live_types() {
    let mut example = Example::new("fn main() { lib::B; lib::A.len() }", TWO_TYPES);
    assert_eq!(example.kept(ItemKind::Function), ["A::len", "B::len", "app::main"]);

    let main = example.item("app::main");
    let len = example.item("A::len");
    let mut choices = Choices::default();
    choices.calls.insert(main, vec![len]);
    example.live = example.graph.reach(&choices);

    assert_eq!(example.kept(ItemKind::Function), ["A::len", "app::main"]);
    assert_eq!(example.live.reason(len), Some(Reason::CalledBy(main)));
}

#[test]
fn code_for_another_target_keeps_only_what_it_can_reach() {
    let example = Example::new("fn main() { lib::B; #[cfg(windows)] lib::A.len(); }", TWO_TYPES);
    assert_eq!(example.kept(ItemKind::Function), ["A::len", "app::main"]);
}

#[test]
fn an_impl_lives_with_its_type_and_trait_wherever_it_stands() {
    let lib = "pub struct A; pub struct B; pub trait T {} impl T for A {}
        fn hidden() { impl Drop for A { fn drop(&mut self) {} } }
        impl Drop for B { fn drop(&mut self) {} }";
    let example = Example::new("fn main() { lib::A; }", lib);
    assert_eq!(example.kept(ItemKind::Impl), ["<A as Drop>"]);
}

#[test]
fn an_allocator_counts_if_even_dead_code_names_its_crate() {
    let lib = "#[global_allocator] static HEAP: u8 = 0; pub fn f() {}";

    let named = Example::new("fn dead() { lib::f() } fn main() {}", lib);
    assert_eq!(named.kept(ItemKind::Constant), ["lib::HEAP"]);

    let shadowed = Example::new("mod lib { pub fn f() {} } fn main() { lib::f() }", lib);
    assert!(shadowed.kept(ItemKind::Constant).is_empty());
}

#[test]
fn a_variable_hides_a_function_unless_hygiene_separates_them() {
    let app = "fn f() {} fn g() {} macro_rules! call { () => { g() } }
        fn main() { let (f, g) = (|| (), || ()); f(); call!() }";
    assert_eq!(Example::new(app, "").kept(ItemKind::Function), ["app::g", "app::main"]);
}
