//! Our three solvers pass their cases, and the cases catch solvers that are wrong.

use std::fs::File;
use std::path::Path;

use super::repository::{copy_of_the_solvers, run_in_repository};
use crate::support::{Outcome, process, repository};

#[test]
fn fixtures_pass() {
    run_in_repository(&["test"]).succeeds().prints_all(&[
        "AC   food-chain",
        "AC   gosu",
        "AC   ice-cream",
    ]);
}

#[test]
#[ignore = "slow: solvers run until their time limit"]
fn fixtures_catch_each_wrong_solution() {
    run_in_repository(&["test", "--solutions"])
        .succeeds()
        .prints_all(&["ok   food-chain", "ok   gosu", "ok   ice-cream"])
        .does_not_print("warning");
}

#[test]
#[ignore = "slow: builds our solvers again in another folder"]
fn fixtures_and_stress_both_catch_a_wrong_solver() {
    // The cases have real time limits, which the verdicts must not depend on.
    let scratch = copy_of_the_solvers().optimised();
    let wrong_solvers = [
        ("food-chain", "home-wins-only.rs"),
        ("gosu", "anyone-without-a-champion.rs"),
        ("ice-cream", "tie-is-a-loss.rs"),
    ];
    for (problem, file) in wrong_solvers {
        let solver = scratch.read(&format!("crates/{problem}/solutions/wa/{file}"));
        scratch.write(&format!("crates/{problem}/src/main.rs"), solver);

        // These solvers refuse no input, so the cases that ask for more than a judge would are
        // removed. The verdict must come from a wrong answer.
        for folder in ["refused", "beyond"] {
            let folder = format!("fixtures/{problem}/{folder}");
            if scratch.exists(&folder) {
                scratch.remove_folder(&folder);
            }
        }
        scratch.remove_folder(&format!("crates/{problem}/snapshots"));

        let verdict = format!("WA   {problem}");
        scratch.run(&["test", problem]).exits_with(1).prints(&verdict);
        scratch.run(&["stress", problem]).exits_with(1).prints(&verdict).prints("saved as");
    }
}

#[test]
#[ignore = "slow: builds our solvers again in another folder"]
fn the_binaries_check_every_cell_with_all_features() {
    let target = Path::new(env!("CARGO_TARGET_TMPDIR")).join("solvers");
    for problem in ["food-chain", "gosu", "ice-cream"] {
        let input = repository().join(format!("fixtures/{problem}/refused/unknown-symbol.in"));
        let mut cargo = process::cargo(repository(), &["run", "--quiet", "--all-features"]);
        cargo.args(["--package", problem]).arg("--target-dir").arg(&target);
        cargo.stdin(File::open(input).unwrap());
        Outcome::of(&mut cargo).exits_with(2).prints("error: line ").prints(", column ");
    }
}
