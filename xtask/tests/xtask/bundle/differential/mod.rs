//! Bundles random workspaces. The bundler must find each bundle the same as its crates at the first
//! try. What the bundle prints is compared with Cargo's build too, which checks that comparison.
//!
//! `SEEDS=0..500 cargo test -p xtask differential -- --include-ignored` is a long run.

mod program;

use std::ops::Range;

use rayon::prelude::*;

use crate::support::{Scratch, run_bundle};

#[derive(Debug, PartialEq)]
enum Ending {
    Bundled,
    /// The program means something else in the bundle's edition. No other refusal is right.
    RefusedForItsEdition,
}

fn check_random_program(seed: u64) -> Ending {
    let mut random = fastrand::Rng::with_seed(seed);
    let archive = program::workspace(&mut random);
    let edition = random.choice(program::EDITIONS).unwrap();
    let mut flags = vec!["app", "--edition", edition];
    if random.bool() {
        flags.push("--minify");
    }
    let context = format!("seed {seed}, {flags:?}:\n{archive}");

    let scratch = Scratch::unpack(&archive);
    let expected = scratch.run_with_cargo("app");
    let outcome = scratch.try_bundle(&flags);
    if outcome.code != Some(0) {
        assert!(outcome.stderr.contains("means one thing in"), "{context}\n{}", outcome.stderr);
        return Ending::RefusedForItsEdition;
    }

    let source = outcome.matches_its_crates().does_not_print("never_called").stdout;
    assert_eq!(run_bundle(&source), expected, "{context}");
    Ending::Bundled
}

fn seeds() -> Range<u64> {
    let Ok(range) = std::env::var("SEEDS") else { return 0..8 };
    let (start, end) = range.split_once("..").expect("SEEDS is a range, such as 0..500");
    start.parse().unwrap()..end.parse().unwrap()
}

#[test]
#[ignore = "slow: builds and bundles eight workspaces"]
fn random_programs_print_the_same_when_bundled() {
    let endings: Vec<Ending> = seeds().into_par_iter().map(check_random_program).collect();
    let total = endings.len();
    let bundled = endings.iter().filter(|&ending| *ending == Ending::Bundled).count();
    println!("{bundled} of {total} were bundled, and the others refused");
    assert!(bundled * 2 > total, "only {bundled} of {total} were bundled");
}
