//! This workspace's three problems: their fixtures, their bundles, and bugs that the tests must see.

use std::fs::{self, File};
use std::path::Path;

use crate::child;
use crate::scratch::{Outcome, Scratch, repository, xtask};

fn run(arguments: &[&str]) -> Outcome {
    Outcome::of(&mut xtask(repository(), arguments))
}

#[test]
fn fixtures_pass() {
    run(&["test"]).expect(0, &["AC   food-chain", "AC   gosu", "AC   ice-cream"]);
}

#[test]
fn fixtures_catch_each_wrong_solution() {
    run(&["test", "--solutions"])
        .expect(0, &["ok   food-chain", "ok   gosu", "ok   ice-cream"])
        .without("warning");
}

/// Compiles `source` in each edition with warnings denied, and leaves the program as `bundle`.
/// `OLD_RUSTC` names a rustc 1.75 to try as well.
fn compile_without_a_warning(source: &str) -> Scratch {
    let old = std::env::var("OLD_RUSTC").ok();
    let old = old.iter().flat_map(|rustc| [(rustc.as_str(), "2018"), (rustc, "2021")]);
    let scratch = Scratch::empty();
    scratch.write("bundle.rs", source);
    for (rustc, edition) in old.chain([("rustc", "2018"), ("rustc", "2021"), ("rustc", "2024")]) {
        let flags = ["--edition", edition, "-O", "-Dwarnings", "bundle.rs"];
        Outcome::of(child::command(rustc).current_dir(scratch.path("")).args(flags)).expect(0, &[]);
    }
    scratch
}

fn run_compiled(scratch: &Scratch, input: &str) -> Outcome {
    scratch.write("input", input);
    let input = File::open(scratch.path("input")).unwrap();
    Outcome::of(child::command(scratch.path("bundle")).stdin(input))
}

/// The statement's samples with their answers.
fn samples(problem: &str) -> Vec<[String; 2]> {
    let files = fs::read_dir(repository().join("fixtures").join(problem)).unwrap().flatten();
    let samples: Vec<_> = files
        .filter(|file| file.file_name().to_string_lossy().starts_with("sample"))
        .map(|file| file.path())
        .filter(|path| path.extension() == Some("in".as_ref()))
        .map(|path| ["in", "out"].map(|it| fs::read_to_string(path.with_extension(it)).unwrap()))
        .collect();
    assert!(samples.len() > 1, "{problem} has lost its samples");
    samples
}

#[test]
fn submissions_are_short_and_answer_or_refuse_in_one_line() {
    for (problem, most_lines, most_rows) in
        [("food-chain", 260, 20), ("gosu", 150, 50_000), ("ice-cream", 150, 50_000)]
    {
        let bundled = run(&["bundle", problem, "-o", "-"]).expect(0, &["cases passed"]);
        let source = bundled.without("minified").stdout;
        assert!(source.lines().count() <= most_lines && source.len() <= 16_000, "{source}");
        assert!(["bitvec", "rayon", "unsafe"].iter().all(|word| !source.contains(word)));
        assert!(source.matches("allow(").count() == source.matches("allow(dead_code)").count());
        let scratch = compile_without_a_warning(&source);

        let mut refused =
            ["", "\n", "0", "-1", "many", "99999999999999999999"].map(String::from).to_vec();
        refused.extend([most_rows, most_rows + 1].map(|count| format!("{count}\n")));
        for [input, answer] in samples(problem) {
            let bare = input.trim_end();
            let forms =
                [&input, bare, &input.replace('\n', "\r\n"), &input.replace('\n', " \t\n\n")];
            for form in forms {
                let outcome = run_compiled(&scratch, form).expect(0, &[]);
                assert_eq!((outcome.stdout.trim_end(), &*outcome.stderr), (answer.trim_end(), ""));
            }
            refused.push(format!("{}\n", &bare[..bare.len() - 1]));
        }
        for input in refused {
            let outcome = run_compiled(&scratch, &input).expect(2, &["expected"]);
            assert!(outcome.stdout.is_empty() && outcome.stderr.lines().count() == 1, "{input:?}");
        }
    }
}

#[test]
fn the_binaries_check_every_cell_with_all_features() {
    let target = Path::new(env!("CARGO_TARGET_TMPDIR")).join("solvers");
    for problem in ["food-chain", "gosu", "ice-cream"] {
        let input = repository().join(format!("fixtures/{problem}/refused/unknown-symbol.in"));
        let mut cargo = child::command(env!("CARGO"));
        cargo.args(["run", "--quiet", "--package", problem, "--all-features", "--target-dir"]);
        cargo.arg(&target).current_dir(repository()).stdin(File::open(input).unwrap());
        Outcome::of(&mut cargo).expect(2, &["error: line ", ", column "]);
    }
}

#[test]
fn the_readmes_solver_is_right_and_fits_the_tightest_judge_unminified() {
    let readme = fs::read_to_string(repository().join("README.md")).unwrap().replace('\r', "");
    let solver = readme.split("```rust\n").nth(1).unwrap().split("```").next().unwrap();
    let scratch = copy_of_the_solvers();
    scratch.run(&["new", "cycle"]).expect(0, &[]);
    scratch.write("crates/cycle/src/main.rs", solver);
    // The statement takes any cycle. Each of these has one at most.
    scratch.case("cycle/one", "4\n0111\n0001\n0100\n0010\n", "2 4 3\n");
    scratch.case("cycle/none", "3\n011\n001\n000\n", "-1\n");
    scratch.run(&["test", "cycle"]).expect(0, &["AC   cycle: 2 cases"]);
    let bundled = scratch.run(&["bundle", "cycle", "--judge", "pta", "-o", "-"]);
    compile_without_a_warning(&bundled.expect(0, &["of 16000 bytes"]).without("minified").stdout);
}

#[test]
fn a_solver_on_the_checking_reader_fits_the_tightest_judge() {
    let library = repository().join("crates/graph-core");
    let scratch = Scratch::app(
        &format!("graph-core = {{ path = {library:?}, default-features = false }}"),
        r#"use graph_core::{Format, League, cli};

        const FORMAT: Format = Format::new(b'W', b'L').with_tie(b'D');

        fn main() -> std::process::ExitCode {
            let league = League::read(std::io::stdin(), FORMAT);
            cli::finish(league.map_err(|error| cli::Failure::Refused(error.to_string())).and_then(|league| {
                let too_many = cli::Failure::Refused("up to 20 teams".into());
                let chain = league.value.wins().smallest_hamiltonian_cycle_by_subsets().or(Err(too_many))?;
                Ok(chain.map_or("No Solution".into(), |chain| cli::numbered_from_one(&chain)))
            }))
        }"#,
    );
    let source = scratch.bundle(&["--judge", "pta"], &["of 16000 bytes"]).stdout;
    let scratch = compile_without_a_warning(&source);
    for [input, answer] in samples("food-chain") {
        assert_eq!(run_compiled(&scratch, &input).stdout.trim_end(), answer.trim_end());
    }
    run_compiled(&scratch, "2\n-W\n?-\n").expect(2, &["line 3, column 1"]);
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

/// This workspace without the tool.
fn copy_of_the_solvers() -> Scratch {
    let scratch = Scratch::empty();
    for part in ["Cargo.toml", "Cargo.lock", "crates", "fixtures"] {
        copy(&repository().join(part), &scratch.path(part));
    }
    scratch.edit("Cargo.toml", ", \"xtask\", \"xtask/launcher\"]", "]");
    scratch
}

#[test]
fn fixtures_and_stress_both_catch_a_planted_bug() {
    let scratch = copy_of_the_solvers();
    // Ignoring `L` cells; ignoring ties, so that they count as a loss both ways; always weakness 2.
    scratch.edit(
        "crates/graph-core/src/league.rs",
        "losses.push(backward & !forward)",
        "losses.push(0)",
    );
    scratch.edit(
        "crates/ice-cream/src/terminal.rs",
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
    scratch.edit("crates/gosu/src/terminal.rs", "answer(king.eccentricity,", "answer(2,");
    for problem in ["food-chain", "gosu", "ice-cream"] {
        let verdict = format!("WA   {problem}");
        scratch.run(&["test", problem]).expect(1, &[&verdict]);
        scratch.run(&["stress", problem]).expect(1, &[&verdict, "saved as"]);
    }
}
