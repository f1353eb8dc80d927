//! The workspaces that most tests start from, and what tests add to them.

use super::scratch::Scratch;

/// The solver of [`Scratch::with_sum_problem`].
pub const SUM_MAIN: &str = "crates/sum/src/main.rs";

/// The manifest of [`Scratch::with_sum_problem`].
pub const SUM_MANIFEST: &str = "crates/sum/Cargo.toml";

/// A solver that prints its input, so that each case can choose the output.
pub const ECHO_SOLVER: &str =
    "fn main() { print!(\"{}\", std::io::read_to_string(std::io::stdin()).unwrap()) }";

impl Scratch {
    /// A workspace with no members.
    pub fn workspace() -> Self {
        let scratch = Self::empty();
        scratch.write("Cargo.toml", "[workspace]\nresolver = \"2\"\nmembers = []\n");
        scratch
    }

    /// A workspace with the problem `sum` as `xtask new` makes it, and the case `small`.
    ///
    /// The solver reads a count and that many numbers, and prints their sum.
    pub fn with_sum_problem() -> Self {
        Self::with_sum_problem_and(&[])
    }

    /// As [`Self::with_sum_problem`], with more flags for `xtask new`.
    pub fn with_sum_problem_and(flags: &[&str]) -> Self {
        let scratch = Self::workspace();
        let mut arguments = vec!["new", "sum"];
        arguments.extend_from_slice(flags);
        scratch.run(&arguments).succeeds().prints("crates/sum");
        scratch.add_case("sum/small", "2\n3 4\n", "7\n");
        scratch
    }

    /// A workspace with the problem `p`, which has no cases and whose solver prints its input.
    pub fn with_echo_problem(judge_keys: &str) -> Self {
        let scratch = Self::workspace();
        scratch.run(&["new", "p"]).succeeds();
        scratch.add_judge_keys("p", judge_keys);
        scratch.write("crates/p/src/main.rs", ECHO_SOLVER);
        scratch
    }

    /// The package `app` of edition 2021 alone. `manifest` continues its `[dependencies]` table.
    pub fn app(manifest: &str, main: &str) -> Self {
        let scratch = Self::empty();
        let head = "[workspace]\n[package]\nname = \"app\"\nedition = \"2021\"\n[dependencies]\n";
        scratch.write("Cargo.toml", format!("{head}{manifest}\n"));
        scratch.write("src/main.rs", main);
        scratch
    }

    /// Adds a library of edition 2021, named as its folder. `manifest` continues its `[package]`.
    pub fn add_library(&self, folder: &str, manifest: &str, code: &str) {
        let name = folder.rsplit('/').next().unwrap();
        let head = format!("[package]\nname = {name:?}\nversion = \"1.0.0\"\nedition = \"2021\"\n");
        self.write(&format!("{folder}/Cargo.toml"), head + manifest);
        self.write(&format!("{folder}/src/lib.rs"), code);
    }

    /// Adds a case with its answer. `name` starts with the problem, as in `sum/small`.
    pub fn add_case(&self, name: &str, input: &str, answer: &str) {
        self.write(&format!("fixtures/{name}.in"), input);
        self.write(&format!("fixtures/{name}.out"), answer);
    }

    /// Adds a checker, a generator or another helper's file to a problem that `xtask new` has made.
    pub fn add_helper(&self, problem: &str, file_name: &str, code: &str) {
        self.write(&format!("crates/{problem}/examples/{file_name}"), code);
    }

    /// Adds lines to the judge table of a problem that `xtask new` has made.
    pub fn add_judge_keys(&self, problem: &str, keys: &str) {
        self.add_to_table(problem, "[package.metadata.judge]", keys);
    }

    /// Adds a line to the dependencies of a problem that `xtask new` has made.
    pub fn add_dependency(&self, problem: &str, dependency: &str) {
        self.add_to_table(problem, "[dependencies]", dependency);
    }

    /// Replaces the time limit that `xtask new` has given a problem.
    pub fn set_time_limit_ms(&self, problem: &str, limit: u32) {
        let manifest = format!("crates/{problem}/Cargo.toml");
        self.edit(&manifest, "time-limit-ms = 2000", &format!("time-limit-ms = {limit}"));
    }

    fn add_to_table(&self, problem: &str, heading: &str, lines: &str) {
        let manifest = format!("crates/{problem}/Cargo.toml");
        self.edit(&manifest, heading, &format!("{heading}\n{lines}"));
    }
}
