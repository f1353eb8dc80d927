//! Makes bundles, and runs them as a judge would.

use super::outcome::Outcome;
use super::process;
use super::scratch::Scratch;

impl Scratch {
    /// Bundles to stdout, and asserts that this succeeds.
    #[track_caller]
    pub fn bundle(&self, flags: &[&str]) -> Outcome {
        self.try_bundle(flags).succeeds()
    }

    /// Bundles to stdout.
    pub fn try_bundle(&self, flags: &[&str]) -> Outcome {
        Outcome::of(self.command(&["bundle", "-o", "-"]).args(flags))
    }
}

/// Compiles a bundle with the rustc command in its first line, runs it, and returns its stdout.
#[track_caller]
pub fn run_bundle(source: &str) -> String {
    let first_line = source.lines().next().unwrap();
    let words: Vec<&str> = first_line.split(' ').collect();
    assert_eq!(words[..3], ["//", "rustc", "--edition"]);

    let scratch = Scratch::empty();
    let file_name = words.last().unwrap();
    scratch.write(file_name, source);

    let mut rustc = process::command("rustc");
    rustc.current_dir(scratch.root());
    for &word in &words[2..] {
        // The tests expect the output of a build without the judge's `cfg`.
        if !matches!(word, "--cfg" | "ONLINE_JUDGE" | "atcoder") {
            rustc.arg(word);
        }
    }
    rustc.args(["-o", "program"]);
    Outcome::of(&mut rustc).succeeds();

    Outcome::of(&mut process::command(scratch.path("program"))).succeeds().stdout
}
