//! Programs with one library, which several files of bundle tests start from.

use crate::support::{SUM_MAIN, Scratch};

/// Where `xtask bundle` writes the problem `sum`.
pub const SUM_BUNDLE: &str = "target/bundle/sum.rs";

/// A library that makes [`sum_with_helper`] print the right answer.
pub const HELPER: &str =
    "pub fn total(numbers: impl Iterator<Item = i64>) -> i64 {\n    numbers.sum()\n}\n";

/// The problem `sum`, whose solver calls `total` of the library `helper`.
pub fn sum_with_helper(library: &str) -> Scratch {
    let scratch = Scratch::with_sum_problem();
    scratch.add_library("helper", "", library);
    scratch.add_dependency("sum", "helper = { path = \"../../helper\" }");
    scratch.edit(
        SUM_MAIN,
        "(0..n).map(|_| number()).sum()",
        "helper::total((0..n).map(|_| number()))",
    );
    scratch
}

/// The package `app`, which depends on the library `kit`.
pub fn app_with_kit(main: &str, library: &str) -> Scratch {
    let scratch = Scratch::app("kit = { path = \"kit\" }", main);
    scratch.add_library("kit", "", library);
    scratch
}
