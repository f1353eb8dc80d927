//! When a crate that the judge has installed is used, and when ours is inlined instead.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;

use crate::support::{Outcome, Scratch};

const FOR_ATCODER: [&str; 2] = ["--judge", "atcoder"];

/// Builds a bundle as AtCoder does, by Cargo with pinned crates, `lto` and its `cfg`, and runs it.
fn run_on_atcoder(source: &str) -> String {
    let crates = "either = \"=1.15.0\"\nitertools = \"=0.14.0\"\nthiserror = \"=2.0.16\"
        proconio = { version = \"=0.5.0\", features = [\"derive\"] }
        [profile.release]\nlto = true";

    // The tests share a target folder, so that the judge's crates are built once. Each program is
    // named for its source, so that none can be taken for another.
    let target = Path::new(env!("CARGO_TARGET_TMPDIR")).join("atcoder");
    let mut hasher = DefaultHasher::new();
    source.hash(&mut hasher);
    let binary = format!("[[bin]]\nname = 'app-{:x}'\npath = 'src/main.rs'", hasher.finish());

    let judge = Scratch::app(&format!("{crates}\n{binary}"), source);
    judge.edit("Cargo.toml", "2021", "2024");
    judge.write(".cargo/config.toml", "[build]\nrustflags = [\"--cfg\", \"atcoder\"]");
    judge.use_lock("atcoder_judge");

    let mut cargo = judge.cargo(&["run", "--release", "--quiet", "--target-dir"]);
    Outcome::of(cargo.arg(target)).succeeds().stdout
}

#[test]
#[ignore = "slow: builds registry crates"]
fn atcoder_takes_its_own_crates_macros_and_cfg() {
    let dependencies = "either = \"1\"\nitertools = \"0.14\"
        proconio = { version = \"0.5\", features = [\"derive\"] }
        [profile.release]\nlto = true\npanic = \"abort\"";
    let main = "use itertools::Itertools;
        #[cfg(atcoder)] fn place() -> &'static str { \"judge\" }
        #[cfg(not(atcoder))] fn place() -> &'static str { \"home\" }
        #[proconio::fastout]
        fn main() {
            let (left, _): (Vec<u8>, Vec<u8>) = (0..2).partition_map(either::Left::<u8, u8>);
            print!(\"{} {left:?}\", place());
        }";
    let scratch = Scratch::app(dependencies, main).optimised();
    scratch.use_lock("atcoder_own_crates");

    let phrases = ["judge's itertools 0.14.0", "judge's either 1.15.0", "`panic = \"abort\"`"];
    let source = scratch.bundle(&FOR_ATCODER).prints_all(&phrases).stdout;
    assert!(source.contains("#[proconio::fastout]"), "{source}");
    assert!(!source.contains("mod libs"), "{source}");
    assert_eq!(run_on_atcoder(&source), "judge [0, 1]");

    // The code for the other side of the judge's `cfg` is compiled too.
    scratch.edit("src/main.rs", "\"judge\"", "1");
    scratch.run(&["bundle", "--judge", "atcoder"]).exits_with(1).prints("src/main.rs:2:");
}

#[test]
#[ignore = "slow: builds registry crates"]
fn a_crate_is_inlined_if_the_judge_has_another_version() {
    let main = "use itertools::Itertools; fn main() { print!(\"{}\", (0..3).join(\"-\")) }";
    let scratch = Scratch::app("itertools = \"=0.10.5\"", main);
    scratch.use_lock("old_itertools");

    let outcome =
        scratch.bundle(&FOR_ATCODER).prints("itertools 0.10.5 is inlined: the judge has 0.14.0");
    assert_eq!(run_on_atcoder(&outcome.stdout), "0-1-2");
}

#[test]
#[ignore = "slow: builds registry crates"]
fn a_crate_is_inlined_if_it_uses_an_inlined_crate() {
    let main = "use itertools::Itertools;
        fn main() { print!(\"{:?}\", (0..2).partition_map::<Vec<u8>, Vec<u8>, _, _, _>(either::Left::<u8, u8>)) }";
    let scratch = Scratch::app("itertools = \"0.14\"\neither = \"=1.13.0\"", main);
    scratch.use_lock("old_either");

    let outcome = scratch.bundle(&FOR_ATCODER).prints("it uses either, which is inlined");
    assert_eq!(run_on_atcoder(&outcome.stdout), "([0, 1], [])");
}

#[test]
#[ignore = "slow: builds registry crates"]
fn a_crate_is_inlined_if_the_judges_copy_lacks_a_feature() {
    let dependency = "smallvec = { version = \"1\", features = [\"drain_filter\"] }";
    let scratch = Scratch::app(dependency, "fn main() { smallvec::SmallVec::<[u8; 2]>::new(); }");
    scratch.use_lock("smallvec");
    scratch.bundle(&FOR_ATCODER).prints("lacks the feature drain_filter");
}

#[test]
fn a_crate_is_inlined_if_it_only_shares_a_name_with_the_judges() {
    let scratch = Scratch::app("tap = { path = \"tap\" }", "fn main() { tap::own() }");
    scratch.add_library("tap", "", "pub fn own() {}");
    scratch.bundle(&FOR_ATCODER).prints("fn own").prints("not the public registry's");
}

#[test]
#[ignore = "slow: builds registry crates"]
fn the_users_word_on_what_the_judge_has_beats_the_profile() {
    let main = "use itertools::Itertools; fn main() { (0..3).join(\"-\"); }";

    let excluded = Scratch::app("itertools = \"=0.10.5\"", main);
    excluded.use_lock("old_itertools");
    excluded
        .bundle(&["--judge", "atcoder", "--exclude", "itertools"])
        .prints("judge's itertools 0.10.5");

    let inlined =
        Scratch::app("itertools = \"0.14\"\n[package.metadata.judge]\nexclude = []", main);
    inlined.use_lock("itertools");
    inlined.bundle(&FOR_ATCODER).prints("mod itertools");
}

#[test]
#[ignore = "slow: builds registry crates"]
fn a_librarys_paths_and_macro_use_hold_in_macros_that_the_judge_has() {
    let main = "const LIMIT: u8 = 1; fn main() { print!(\"{} {LIMIT}\", kit::Fault) }";
    let scratch = Scratch::app("kit = { path = \"kit\" }", main);
    let code = "#[macro_use] extern crate thiserror;
        const LIMIT: u8 = 9;
        #[derive(Debug, Error)] #[error(\"over {}\", crate::LIMIT)] pub struct Fault;";
    scratch.add_library("kit", "[dependencies]\nthiserror = \"2\"", code);
    scratch.use_lock("library_on_thiserror");

    let source = scratch.bundle(&FOR_ATCODER).prints("--precise 2.0.16").prints("#[error(").stdout;
    assert_eq!(run_on_atcoder(&source), "over 9 1");
}
