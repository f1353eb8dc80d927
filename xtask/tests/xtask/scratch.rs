//! Scratch workspaces, in a path with a space, and what came of a command in one.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use tempfile::TempDir;

use crate::child::{self, Running};

pub struct Scratch(TempDir);

pub struct Outcome {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

pub fn xtask(folder: &Path, arguments: &[&str]) -> Command {
    let mut command = child::command(env!("CARGO_BIN_EXE_xtask"));
    command.current_dir(folder).args(arguments);
    command
}

impl Scratch {
    pub fn empty() -> Self {
        Self(tempfile::Builder::new().prefix("my contest ").tempdir().unwrap())
    }

    /// In `archive`, a line `--- PATH` starts a file, and the line end before it belongs to none.
    pub fn unpack(archive: &str) -> Self {
        let scratch = Self::empty();
        for file in format!("\n{archive}").split("\n--- ").skip(1) {
            let (path, content) = file.split_once('\n').unwrap();
            scratch.write(path, content);
        }
        scratch
    }

    /// The package `app` of edition 2021 alone. `manifest` goes on from its `[dependencies]`.
    pub fn app(manifest: &str, main: &str) -> Self {
        let scratch = Self::empty();
        let head = "[workspace]\n[package]\nname = \"app\"\nedition = \"2021\"\n[dependencies]\n";
        scratch.write("Cargo.toml", format!("{head}{manifest}\n"));
        scratch.write("src/main.rs", main);
        scratch
    }

    /// Adds a library of edition 2021. `manifest` goes on from its `[package]`.
    pub fn library(&self, folder: &str, manifest: &str, code: &str) {
        let name = folder.rsplit('/').next().unwrap();
        let head = format!("[package]\nname = {name:?}\nversion = \"1.0.0\"\nedition = \"2021\"\n");
        self.write(&format!("{folder}/Cargo.toml"), head + manifest);
        self.write(&format!("{folder}/src/lib.rs"), code);
    }

    /// Bundles to standard output, which has to succeed with each of `phrases`.
    #[track_caller]
    pub fn bundle(&self, flags: &[&str], phrases: &[&str]) -> Outcome {
        self.run(&[&["bundle", "-o", "-"], flags].concat()).expect(0, phrases)
    }

    pub fn workspace() -> Self {
        let scratch = Self::empty();
        scratch.write("Cargo.toml", "[workspace]\nresolver = \"2\"\nmembers = []\n");
        scratch
    }

    /// A workspace with the problem `sum` as `xtask new` makes it, and one case.
    pub fn with_problem(flags: &[&str]) -> Self {
        let scratch = Self::workspace();
        scratch.run(&[&["new", "sum"], flags].concat()).expect(0, &["crates/sum"]);
        scratch.case("sum/small", "2\n3 4\n", "7\n");
        scratch
    }

    pub fn path(&self, relative: &str) -> PathBuf {
        self.0.path().join(relative)
    }

    pub fn read(&self, relative: &str) -> String {
        fs::read_to_string(self.path(relative))
            .unwrap_or_else(|error| panic!("{relative}: {error}"))
    }

    pub fn write(&self, relative: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(relative).parent().unwrap()).unwrap();
        fs::write(self.path(relative), content).unwrap();
    }

    #[cfg(unix)]
    pub fn script(&self, relative: &str, content: &str) {
        use std::os::unix::fs::PermissionsExt;
        self.write(relative, content);
        fs::set_permissions(self.path(relative), fs::Permissions::from_mode(0o755)).unwrap();
    }

    pub fn edit(&self, relative: &str, old: &str, new: &str) {
        let text = self.read(relative);
        assert!(text.contains(old), "{relative} has no {old:?}");
        self.write(relative, text.replacen(old, new, 1));
    }

    pub fn case(&self, name: &str, input: &str, answer: &str) {
        self.write(&format!("fixtures/{name}.in"), input);
        self.write(&format!("fixtures/{name}.out"), answer);
    }

    /// Makes the problem's solver print its input, so that a case can say what the output is to be.
    pub fn echo(&self, problem: &str) {
        let main =
            "fn main() { print!(\"{}\", std::io::read_to_string(std::io::stdin()).unwrap()) }";
        self.write(&format!("crates/{problem}/src/main.rs"), main);
    }

    /// A workspace with the problem `p`, which has these keys and echoes its input.
    pub fn echoing(keys: &str) -> Self {
        let scratch = Self::workspace();
        scratch.run(&["new", "p"]).expect(0, &[]);
        scratch.set("p", keys);
        scratch.echo("p");
        scratch
    }

    /// Adds `keys` to the judge table of a problem that `new` has made.
    pub fn set(&self, problem: &str, keys: &str) {
        let heading = "[package.metadata.judge]\n";
        self.edit(&format!("crates/{problem}/Cargo.toml"), heading, &format!("{heading}{keys}\n"));
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        xtask(self.0.path(), arguments)
    }

    pub fn run(&self, arguments: &[&str]) -> Outcome {
        Outcome::of(&mut self.command(arguments))
    }

    /// What a package prints as Cargo builds it for release. Optimising would only cost time.
    pub fn run_with_cargo(&self, package: &str) -> String {
        let mut command = child::command(env!("CARGO"));
        command.current_dir(self.0.path());
        command.args(["run", "--release", "--config=profile.release.opt-level=0", "-qp", package]);
        Outcome::of(&mut command).expect(0, &[]).stdout
    }
}

impl From<Output> for Outcome {
    fn from(output: Output) -> Self {
        let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
        Self {
            code: output.status.code(),
            stdout: text(&output.stdout),
            stderr: text(&output.stderr),
        }
    }
}

impl Outcome {
    pub fn of(command: &mut Command) -> Self {
        Running::start(command).output().into()
    }

    /// The first problem in a JSON report.
    pub fn problem(&self) -> serde_json::Value {
        let report: serde_json::Value = serde_json::from_str(&self.stdout).expect(&self.stderr);
        report["problems"][0].clone()
    }

    /// Each case of the first problem in a JSON report, with its verdict.
    pub fn verdicts(&self) -> BTreeMap<String, String> {
        let problem = self.problem();
        let text = |value: &serde_json::Value| value.as_str().unwrap().to_owned();
        let cases = problem["cases"].as_array().unwrap();
        cases.iter().map(|case| (text(&case["name"]), text(&case["verdict"]))).collect()
    }

    #[track_caller]
    pub fn expect_verdicts(self, expected: &[(&str, &str)]) -> Self {
        let expected =
            expected.iter().map(|&(case, verdict)| (case.to_owned(), verdict.to_owned()));
        assert_eq!(self.verdicts(), expected.collect(), "{}", self.stdout);
        self
    }

    #[track_caller]
    pub fn without(self, phrase: &str) -> Self {
        assert!(
            !self.stdout.contains(phrase) && !self.stderr.contains(phrase),
            "{}{}",
            self.stdout,
            self.stderr
        );
        self
    }

    /// Asserts that a bundle was compared with its crates, and matched them at the first try.
    #[track_caller]
    pub fn matching_its_crates(self) -> Self {
        self.without("could not shorten").without("not compared")
    }

    /// Asserts the exit code, and that stdout or stderr has each of `phrases`.
    #[track_caller]
    pub fn expect(self, code: i32, phrases: &[&str]) -> Self {
        let all = format!("{}{}", self.stdout, self.stderr);
        assert_eq!(self.code, Some(code), "{all}");
        phrases.iter().for_each(|phrase| assert!(all.contains(phrase), "no {phrase:?} in:\n{all}"));
        self
    }
}

/// Runs the rustc command in a bundle's first line, and then the program.
pub fn run_bundle(source: &str) -> String {
    let scratch = Scratch::empty();
    let words: Vec<&str> = source.lines().next().unwrap().split(' ').collect();
    assert_eq!(words[..3], ["//", "rustc", "--edition"]);
    scratch.write(words[words.len() - 1], source);
    // The cases' expected output is that of a build without the judge's `cfg`.
    let is_for_judge = |word: &str| matches!(word, "--cfg" | "ONLINE_JUDGE" | "atcoder");
    let arguments = words[2..].iter().filter(|word| !is_for_judge(word));
    Outcome::of(
        child::command("rustc")
            .current_dir(scratch.path(""))
            .args(arguments)
            .args(["-o", "program"]),
    )
    .expect(0, &[]);
    Outcome::of(&mut child::command(scratch.path("program"))).expect(0, &[]).stdout
}
