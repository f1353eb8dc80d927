//! `xtask bench`.

use crate::support::{Outcome, SUM_MAIN, Scratch, process, repository};

/// The programs that got a time, in a run with `--runs 1`.
fn timed_programs(outcome: &Outcome) -> Vec<&str> {
    let mut names = Vec::new();
    for line in outcome.stdout.lines() {
        if line.ends_with("median of 1") {
            names.push(line.trim().split("  ").next().unwrap());
        }
    }
    names
}

#[test]
#[ignore = "slow: bundles one of our solvers"]
fn every_right_program_gets_a_time() {
    let arguments = ["bench", "ice-cream", "--size", "70", "--runs", "1"];
    let outcome = Outcome::of(&mut process::xtask(repository(), &arguments)).succeeds();
    assert_eq!(timed_programs(&outcome), ["read floor", "solver", "bundle", "reference"]);
}

#[test]
fn a_wrong_program_gets_no_time() {
    let scratch = Scratch::with_sum_problem_and(&["--stress"]);
    scratch.edit(SUM_MAIN, "(0..n)", "(0..n.min(40))");
    let outcome =
        scratch.run(&["bench", "--size", "70", "--runs", "1"]).exits_with(1).prints("is wrong");
    assert_eq!(timed_programs(&outcome), ["read floor", "reference"]);
}
