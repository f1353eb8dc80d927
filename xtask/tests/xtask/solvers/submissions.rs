//! The bundles of solvers on `graph-core` are short, draw no warning, and read their input with care.

use std::{env, fs};

use super::repository::{copy_of_the_solvers, run_in_repository};
use crate::support::{Outcome, Scratch, process, repository};

/// A bundle that has been compiled.
#[derive(Debug)]
struct Submission {
    scratch: Scratch,
}

impl Submission {
    /// Compiles `source` in each edition with warnings denied. If `OLD_RUSTC` names a rustc 1.75,
    /// that one is tried too.
    fn compile_without_a_warning(source: &str) -> Self {
        let scratch = Scratch::empty();
        scratch.write("bundle.rs", source);
        let compile = |rustc: &str, edition: &str| {
            let mut command = process::command(rustc);
            command.current_dir(scratch.root());
            command.args(["--edition", edition, "-O", "-Dwarnings", "bundle.rs"]);
            Outcome::of(&mut command).succeeds();
        };

        if let Ok(old_rustc) = env::var("OLD_RUSTC") {
            for edition in ["2018", "2021"] {
                compile(&old_rustc, edition);
            }
        }
        for edition in ["2018", "2021", "2024"] {
            compile("rustc", edition);
        }
        Self { scratch }
    }

    fn run(&self, input: &str) -> Outcome {
        self.scratch.write("input", input);
        let mut program = process::command(self.scratch.path("bundle"));
        Outcome::of(program.stdin(self.scratch.open("input")))
    }

    /// Asserts that the program answers, with nothing on stderr.
    #[track_caller]
    fn assert_answers(&self, input: &str, answer: &str) {
        let outcome = self.run(input).succeeds();
        assert_eq!(outcome.stdout.trim_end(), answer.trim_end());
        assert_eq!(outcome.stderr, "");
    }

    /// Asserts that the program refuses the input, with one line on stderr.
    #[track_caller]
    fn assert_refuses(&self, input: &str) {
        let outcome = self.run(input).exits_with(2).prints("expected");
        assert_eq!(outcome.stdout, "", "{input:?}");
        assert_eq!(outcome.stderr.lines().count(), 1, "{input:?}");
    }
}

/// A sample from a problem's statement.
#[derive(Debug)]
struct Sample {
    input: String,
    answer: String,
}

fn samples(problem: &str) -> Vec<Sample> {
    let mut samples = Vec::new();
    for entry in fs::read_dir(repository().join("fixtures").join(problem)).unwrap() {
        let path = entry.unwrap().path();
        let name = path.file_name().unwrap().to_string_lossy();
        if name.starts_with("sample") && name.ends_with(".in") {
            samples.push(Sample {
                input: fs::read_to_string(&path).unwrap(),
                answer: fs::read_to_string(path.with_extension("out")).unwrap(),
            });
        }
    }
    assert!(samples.len() > 1, "{problem} has lost its samples");
    samples
}

/// `max_lines` limits the bundle. `max_rows` is the largest table that the solver takes.
fn check_submission(problem: &str, max_lines: usize, max_rows: usize) {
    let outcome = run_in_repository(&["bundle", problem, "-o", "-"]);
    let source = outcome.succeeds().prints("cases passed").does_not_print("minified").stdout;
    assert!(source.lines().count() <= max_lines, "{source}");
    assert!(source.len() <= 16_000, "{source}");
    for word in ["bitvec", "rayon", "unsafe"] {
        assert!(!source.contains(word), "{word} is in:\n{source}");
    }
    let allowed_lints = source.matches("allow(").count();
    assert_eq!(allowed_lints, source.matches("allow(dead_code)").count());

    let submission = Submission::compile_without_a_warning(&source);
    for Sample { input, answer } in samples(problem) {
        let trimmed = input.trim_end();
        submission.assert_answers(&input, &answer);
        submission.assert_answers(trimmed, &answer);
        submission.assert_answers(&input.replace('\n', "\r\n"), &answer);
        submission.assert_answers(&input.replace('\n', " \t\n\n"), &answer);

        let without_last_cell = &trimmed[..trimmed.len() - 1];
        submission.assert_refuses(&format!("{without_last_cell}\n"));
    }

    for input in ["", "\n", "0", "-1", "many", "99999999999999999999"] {
        submission.assert_refuses(input);
    }
    // The first count is allowed but has no table after it, and the second is too large.
    for count in [max_rows, max_rows + 1] {
        submission.assert_refuses(&format!("{count}\n"));
    }
}

#[test]
#[ignore = "slow: compiles large bundles in every edition"]
fn submissions_are_short_and_answer_or_refuse_in_one_line() {
    check_submission("food-chain", 260, 20);
    check_submission("gosu", 150, 50_000);
    check_submission("ice-cream", 150, 50_000);
}

#[test]
#[ignore = "slow: builds our solvers again in another folder"]
fn the_readmes_solver_is_right_and_fits_the_tightest_judge_unminified() {
    let readme = fs::read_to_string(repository().join("README.md")).unwrap().replace('\r', "");
    let (_, from_first_block) = readme.split_once("```rust\n").unwrap();
    let (solver, _) = from_first_block.split_once("```").unwrap();

    let scratch = copy_of_the_solvers();
    scratch.run(&["new", "cycle"]).succeeds();
    scratch.write("crates/cycle/src/main.rs", solver);
    // The statement takes any cycle. Each of these has one at most.
    scratch.add_case("cycle/one", "4\n0111\n0001\n0100\n0010\n", "2 4 3\n");
    scratch.add_case("cycle/none", "3\n011\n001\n000\n", "-1\n");
    scratch.run(&["test", "cycle"]).succeeds().prints("AC   cycle: 2 cases");

    let outcome = scratch.bundle(&["cycle", "--judge", "pta"]).prints("of 16000 bytes");
    Submission::compile_without_a_warning(&outcome.does_not_print("minified").stdout);
}

#[test]
#[ignore = "slow: compiles large bundles in every edition"]
fn a_solver_on_the_checking_reader_fits_the_tightest_judge() {
    let main = r#"use graph_core::{Format, League, cli};

        const FORMAT: Format = Format::new(b'W', b'L').with_tie(b'D');

        fn main() -> std::process::ExitCode {
            let league = League::read(std::io::stdin(), FORMAT);
            cli::finish(league.map_err(|error| cli::Failure::Refused(error.to_string())).and_then(|league| {
                let too_many = cli::Failure::Refused("up to 20 teams".into());
                let chain = league.value.wins().smallest_hamiltonian_cycle_by_subsets().or(Err(too_many))?;
                Ok(chain.map_or("No Solution".into(), |chain| cli::numbered_from_one(&chain)))
            }))
        }"#;
    let library = repository().join("crates/graph-core");
    let dependency = format!("graph-core = {{ path = {library:?}, default-features = false }}");
    let scratch = Scratch::app(&dependency, main);
    scratch.use_repository_lock();

    let source = scratch.bundle(&["--judge", "pta"]).prints("of 16000 bytes").stdout;
    let submission = Submission::compile_without_a_warning(&source);
    for Sample { input, answer } in samples("food-chain") {
        assert_eq!(submission.run(&input).stdout.trim_end(), answer.trim_end());
    }
    submission.run("2\n-W\n?-\n").exits_with(2).prints("line 3, column 1");
}
