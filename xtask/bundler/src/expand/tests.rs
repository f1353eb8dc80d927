//! Tests of loading whole programs that are given as text. A line `--- name` starts another file.

use xtask_support::judges::Edition;

use super::{Refusal, load};
use crate::index::ItemKind;
use crate::project::Project;
use crate::testing::{Example, Renamer, assert_has};

#[test]
fn modules_are_found_in_every_layout() {
    let lib = "pub mod flat; pub mod nested; #[path = \"odd/place.rs\"] pub mod moved;
--- flat.rs
pub mod inner;
--- flat/inner.rs
pub fn a() {}
--- nested/mod.rs
include!(\"part.rs\");
--- nested/part.rs
pub fn b() {}
--- odd/place.rs
pub fn c() {}";
    let app = "fn main() { lib::flat::inner::a(); lib::nested::b(); lib::moved::c() }";
    assert_eq!(
        Example::new(app, lib).kept(ItemKind::Function),
        ["app::main", "lib::flat::inner::a", "lib::moved::c", "lib::nested::b"]
    );
}

#[test]
fn features_are_settled_and_targets_are_left() {
    let app = r#"fn main() {
        #[cfg(feature = "on")] 1; #[cfg(feature = "off")] 2; #[cfg(test)] 3;
        #[cfg(all(windows, feature = "on"))] 4;
    }"#;
    assert_eq!(Example::new(app, "").minified(), "fn main(){1;#[cfg(windows)]4;}\n");
}

#[test]
fn a_call_waits_for_a_macro_that_a_later_call_imports() {
    let app =
        "macro_rules! import { () => { use lib::make; } } make!(); import!(); fn main() { f() }";
    let lib = "#[macro_export] macro_rules! make { () => { fn f() {} } }";
    assert_eq!(Example::new(app, lib).kept(ItemKind::Function), ["app::f", "app::main"]);
}

#[test]
fn the_last_macro_above_a_call_is_the_one() {
    let app = "macro_rules! m { () => { a() } } fn a() {} fn b() {} fn c() {}
        macro_rules! m { () => { b() } } fn main() { m!() } macro_rules! m { () => { c() } }";
    assert_eq!(Example::new(app, "").kept(ItemKind::Function), ["app::b", "app::main"]);
}

#[test]
fn a_crates_own_surroundings_become_values() {
    let lib = "pub mod m { pub fn f() { (env!(\"CARGO_PKG_NAME\"), module_path!(), include_str!(\"t\")); } }
--- t
text";
    let text = Example::new("fn main() { lib::m::f() }", lib).minified();
    assert_has(&text, &[r#"("lib","lib::m","text")"#]);
}

#[test]
fn a_crate_that_no_path_names_is_not_read() {
    let example = Example::new("fn main() {}", "mod missing;");
    assert_eq!(example.kept(ItemKind::Module), ["app"]);
}

#[test]
fn a_missing_file_is_named() {
    let folder = tempfile::tempdir().unwrap();
    let project = Project::sketch(folder.path(), &[("app", Edition::E2021, "mod missing;")]);
    let error = load(&project, &Renamer).unwrap_err();
    assert_has(&error.to_string(), &["cannot read", "missing"]);
}

/// `app` with a crate `macros`, whose three procedural macros all act as `Renamer` does.
fn with_macros(app: &str) -> Example {
    let macros = "#[proc_macro] pub fn call() {} #[proc_macro_attribute] pub fn attribute() {}
        macro_rules! define { ($name:ident) => {
            #[proc_macro_derive($name, attributes(helper))] pub fn derive() {}
        } }
        define!(Twin);";
    Example::of(&[("app", Edition::E2021, app), ("macros", Edition::E2021, macros)])
}

#[test]
fn an_attribute_is_found_through_a_later_import_and_its_output_is_pruned() {
    let app = "#[renamed] mod m { pub fn old ( ) { } fn dead ( ) { } }
        use macros::attribute as renamed; fn main() { m::new() }";
    assert_eq!(with_macros(app).minified(), "mod m{pub fn new(){}}fn main(){m::new()}\n");
}

#[test]
fn a_derive_adds_to_its_type_and_takes_its_helpers_away() {
    let app = "#[derive(macros::Twin)] struct old ( #[helper] u8 ) ; fn main() { old(1); }";
    assert_eq!(with_macros(app).minified(), "struct old(u8);fn main(){old(1);}\n");
}

#[test]
fn a_macros_own_variable_does_not_capture_the_callers() {
    let app = "fn main() { let own = 1; macros::call!( let own = 2 ; ); own }";
    assert_eq!(with_macros(app).minified(), "fn main(){let own=1;let own_1=2;own}\n");
}

#[test]
fn an_attribute_that_the_judge_decides_gives_both_forms() {
    let app =
        "#[cfg_attr(windows, macros::attribute)] fn main ( ) { old ( ) } fn old() {} fn new() {}";
    let forms = ["#[cfg(windows)]fn main(){new()}", "#[cfg(not(windows))]fn main(){old()}"];
    assert_has(&with_macros(app).minified(), &forms);
}

#[test]
fn a_failure_is_refused_at_the_macros_name() {
    let program = with_macros("fn main() {}\n#[macros::attribute] fn boom() {}").graph.program;
    let Refusal { node, message } = &program.refusals[0];
    let text = program.point_at(program.tree.node(*node), message);
    assert_has(&text, &["root.rs:2:3: the procedural macro `attribute` of macros panics"]);
}
