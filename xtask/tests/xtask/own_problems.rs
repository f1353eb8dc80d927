//! This workspace's three problems: their fixtures, their bundles, and bugs that the tests must see.

use std::fs;
use std::path::Path;
use std::process::Command;

use crate::scratch::{Outcome, Scratch, repository, xtask};

fn run(arguments: &[&str]) -> Outcome {
    Outcome::of(&mut xtask(repository(), arguments))
}

#[test]
fn fixtures_pass() {
    run(&["test"]).expect(0, &["AC   food-chain", "AC   gosu", "AC   ice-cream"]);
}

/// `OLD_RUSTC` names a rustc 1.75 to check the bundles with as well.
#[test]
fn bundles_fit_and_compile_without_a_warning() {
    let old = std::env::var("OLD_RUSTC").ok();
    let old = old.iter().flat_map(|rustc| [(rustc.as_str(), "2018"), (rustc, "2021")]);
    let compilers: Vec<_> = old.chain([("rustc", "2021"), ("rustc", "2024")]).collect();
    let scratch = Scratch::empty();
    for (problem, limit) in [("food-chain", 15_000), ("gosu", 64_000), ("ice-cream", 64_000)] {
        let source = run(&["bundle", problem, "-o", "-"]).expect(0, &["cases passed"]).stdout;
        assert!(source.len() <= limit && !source.contains("bitvec") && !source.contains("rayon"));
        assert!(source.matches("allow(").count() == 1 && source.contains("#[allow(dead_code)]"));
        scratch.write("bundle.rs", &source);
        for (rustc, edition) in &compilers {
            let mut command = Command::new(rustc);
            command.current_dir(scratch.path("")).args([
                "--edition",
                edition,
                "-Dwarnings",
                "bundle.rs",
            ]);
            Outcome::of(&mut command).expect(0, &[]);
        }
    }
}

#[test]
fn bench_gives_every_right_contestant_a_figure_and_a_wrong_one_none() {
    let timed = |outcome: Outcome| -> Vec<String> {
        let lines = outcome.stdout.lines().filter(|line| line.ends_with("median of 1"));
        lines.map(|line| line.trim().split("  ").next().unwrap().to_owned()).collect()
    };
    let outcome = run(&["bench", "ice-cream", "--size", "70", "--runs", "1"]).expect(0, &[]);
    assert_eq!(timed(outcome), ["read floor", "solver", "bundle", "reference"]);

    let scratch = Scratch::with_problem(&["--stress"]);
    scratch.edit("crates/sum/src/main.rs", "(0..n)", "(0..n.min(40))");
    let outcome = scratch.run(&["bench", "--size", "70", "--runs", "1"]).expect(1, &["is wrong"]);
    assert_eq!(timed(outcome), ["read floor", "reference"]);
}

fn copy(from: &Path, to: &Path) {
    if from.is_dir() {
        fs::create_dir_all(to).unwrap();
        fs::read_dir(from)
            .unwrap()
            .flatten()
            .for_each(|entry| copy(&entry.path(), &to.join(entry.file_name())));
    } else {
        fs::copy(from, to).unwrap();
    }
}

#[test]
fn fixtures_and_stress_both_catch_a_planted_bug() {
    let scratch = Scratch::empty();
    for part in ["Cargo.toml", "Cargo.lock", "crates", "fixtures"] {
        copy(&repository().join(part), &scratch.path(part));
    }
    scratch.edit("Cargo.toml", ", \"xtask\"]", "]");
    // Ignoring `L` cells; ignoring ties, so that they count as a loss both ways; always weakness 2.
    scratch.edit(
        "crates/graph-core/src/league.rs",
        "losses.push(backward & !forward)",
        "losses.push(0)",
    );
    scratch.edit(
        "crates/ice-cream/src/main.rs",
        "Semicomplete::read_hamiltonian_path(input, FORMAT))?;",
        "Semicomplete::read(input, FORMAT))?;
        let graph = order.as_digraph();
        let prefers = |a, b| graph.has_arc(a, b) && !graph.has_arc(b, a);
        let mut order: Vec<usize> = Vec::new();
        for new in 0..graph.vertex_count() {
            let place = order.iter().position(|&old| prefers(new, old));
            order.insert(place.unwrap_or(0), new);
        }",
    );
    scratch.edit("crates/gosu/src/main.rs", "line(king.eccentricity,", "line(2,");
    for problem in ["food-chain", "gosu", "ice-cream"] {
        let verdict = format!("WA   {problem}");
        scratch.run(&["test", problem]).expect(1, &[&verdict]);
        scratch.run(&["stress", problem]).expect(1, &[&verdict, "saved as"]);
    }
}
