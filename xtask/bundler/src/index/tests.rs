//! Tests of what paths mean, on small programs of a binary `app` and a library `lib`.

use super::Namespace;
use crate::syntax::{PATH, Path};
use crate::testing::Example;

/// What the path in the body of `main` means.
fn meaning(app: &str, lib: &str) -> Vec<String> {
    let example = Example::new(app, lib);
    let program = example.graph.program;
    let main = example.item("app::main");
    let path = Path::of(program.node(main).find_all(PATH)[0]);
    let found = program.index.resolve(program.index[main].scope, &path, Namespace::Values).found;
    found.items().map(|id| example.graph.title(id)).collect()
}

#[test]
fn a_path_goes_through_renames_and_globs() {
    let lib = "mod a { pub fn f() {} } pub mod b { pub use crate::a::{f as g}; } pub use b::*;";
    assert_eq!(meaning("use lib as l; fn main() { l::g() }", lib), ["lib::a::f"]);
}

#[test]
fn a_declaration_hides_a_glob_and_a_glob_skips_private_names() {
    let lib = "pub mod a { fn f() {} pub fn g() {} } pub mod b { pub fn f() {} }";
    assert_eq!(meaning("use lib::{a::*, b::*}; fn main() { f() }", lib), ["lib::b::f"]);
    assert_eq!(meaning("use lib::a::*; fn g() {} fn main() { g() }", lib), ["app::g"]);
}

#[test]
fn a_module_hides_the_crate_of_its_name() {
    let app = "mod lib { pub fn f() {} } fn main() { lib::f() }";
    assert_eq!(meaning(app, "pub fn f() {}"), ["app::lib::f"]);
}

#[test]
fn globs_in_a_cycle_end() {
    let lib = "pub mod a { pub use crate::b::*; } pub mod b { pub use crate::a::*; pub fn f() {} }";
    assert_eq!(meaning("fn main() { lib::a::f() }", lib), ["lib::b::f"]);
    assert!(meaning("fn main() { lib::a::g() }", lib).is_empty());
}

#[test]
fn a_name_that_the_judges_machine_decides_means_every_choice() {
    let lib = "mod a { pub fn f() {} } mod b { pub fn f() {} }
        #[cfg(unix)] pub use a::f; #[cfg(windows)] pub use b::f;";
    assert_eq!(meaning("fn main() { lib::f() }", lib), ["lib::a::f", "lib::b::f"]);
}

#[test]
fn many_globs_of_conditional_modules_are_not_tried_in_every_order() {
    let module = |n| format!("#[cfg(unix)] mod m{n} {{ pub fn f{n}() {{}} }} pub use m{n}::*;");
    let lib: String = (0..30).map(module).collect();
    assert_eq!(meaning("fn main() { lib::f7() }", &lib), ["lib::m7::f7"]);
}
