//! A bundle depends on its sources alone, and not on their folder or on earlier runs.

use std::{fs, thread};

use super::workspaces::{HELPER, sum_with_helper};

#[test]
#[ignore = "slow: makes many bundles"]
fn the_same_sources_give_the_same_bytes_in_another_folder() {
    let first = sum_with_helper(HELPER).bundle(&[]).stdout;
    let second = sum_with_helper(HELPER).bundle(&[]).stdout;
    assert_eq!(first, second);
}

#[test]
#[ignore = "slow: makes many bundles"]
fn the_cache_never_changes_a_byte() {
    let library = "pub struct A; pub struct B;
        impl A { pub fn zero(&self) -> i64 { 0 } }
        impl B { pub fn zero(&self) -> i64 { 1 - 1 } }
        pub fn total(all: impl Iterator<Item = i64>) -> i64 { (A, B).0.zero() + all.sum::<i64>() }";
    let scratch = sum_with_helper(library);
    let bundle = || scratch.bundle(&["--minify"]).stdout;

    // Two runs fill the cache at the same time.
    let uncached = thread::scope(|scope| {
        let first = scope.spawn(bundle);
        let second = scope.spawn(bundle);
        let source = first.join().unwrap();
        assert_eq!(source, second.join().unwrap());
        source
    });
    assert!(!uncached.contains("1-1"), "`B::zero` is never called");
    assert_eq!(bundle(), uncached);

    // A damaged cache is not believed.
    assert_ne!(scratch.count_entries("target/bundle-cache"), 0);
    for entry in fs::read_dir(scratch.path("target/bundle-cache")).unwrap() {
        let path = entry.unwrap().path();
        let damaged = fs::read_to_string(&path).unwrap().replace('[', "[1,");
        fs::write(&path, damaged).unwrap();
    }
    assert_eq!(bundle(), uncached);

    // Nor is one that was made from other sources.
    scratch.edit("helper/src/lib.rs", ".0.zero", ".1.zero");
    assert!(bundle().contains("1-1"));
}
