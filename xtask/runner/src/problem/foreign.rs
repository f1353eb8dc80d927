//! A helper or a solution that is no target of the workspace, and so is built by other means.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use xtask_support::judges::Edition;
use xtask_support::{text, walk};

use super::language::Language;
use super::role::Role;

/// The programs in a heuristic contest's tools that can score an output.
pub const SCORERS: [&str; 2] = ["src/bin/vis.rs", "src/bin/score.rs"];

/// The program in a heuristic contest's tools that talks to a solver.
pub const TESTER: &str = "src/bin/tester.rs";

/// A program that is no target of the workspace.
#[derive(Debug)]
pub struct Foreign {
    pub kind: ProgramKind,
    pub folder: PathBuf,
    /// The paths of its sources, from `folder`.
    pub sources: Vec<String>,
    /// Flags for its compiler, besides the usual ones.
    pub flags: Vec<String>,
    /// A solution may be empty. A helper may not, since it would seem to accept everything.
    pub may_be_empty: bool,
}

/// What a foreign program is made of, which decides how it is built.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ProgramKind {
    Sources(Language),
    /// A folder with a `build` or a `run` script, as in a Kattis package.
    Scripts,
    /// The Cargo package of a heuristic contest's tools.
    ContestTools,
}

impl Foreign {
    pub(super) fn new(kind: ProgramKind, folder: &Path, sources: Vec<String>) -> Self {
        Self { kind, folder: folder.to_owned(), sources, flags: Vec::new(), may_be_empty: false }
    }

    /// One file, to be built as a judge would. Returns `None` if it is in no known language.
    pub fn submission(path: &Path, edition: Option<Edition>) -> Option<Self> {
        let language = Language::of(path)?;
        let flag = match language {
            Language::Rust => format!("--edition={}", edition.unwrap_or(Edition::E2021)),
            // Many solutions read from a file on their author's machine unless this is set.
            _ => "-DONLINE_JUDGE".to_owned(),
        };
        let sources = vec![path.file_name()?.to_str()?.to_owned()];

        let mut program = Self::new(ProgramKind::Sources(language), path.parent()?, sources);
        program.flags.push(flag);
        program.may_be_empty = true;
        Some(program)
    }

    /// Asks for the C++ standard of this year, if one is given and the program is in C++.
    pub fn set_cpp_standard(&mut self, year: Option<u8>) {
        let Some(year) = year else { return };
        if self.kind != ProgramKind::Sources(Language::Cpp) {
            return;
        }
        // Older compilers know the newer standards only by their working names.
        let name = match year {
            20 => "2a".to_owned(),
            23 => "2b".to_owned(),
            _ => format!("{year:02}"),
        };
        self.flags.push(format!("-std=gnu++{name}"));
    }

    /// The helper at `path`, a file or a folder that Cargo does not know as an example.
    pub(super) fn helper(path: &Path, role: Role) -> Result<Self> {
        let shown = text::display_path(path);
        ensure!(path.exists(), "{shown} is a link that leads nowhere");
        ensure!(
            Language::of(path) != Some(Language::Rust),
            "Cargo has no example for {shown}; list it under [[example]]"
        );
        if let Some(tool) = contest_tool(path, role) {
            return Ok(Self::new(ProgramKind::ContestTools, path, vec![tool.to_owned()]));
        }

        let (folder, files) = match path.parent() {
            Some(folder) if !path.is_dir() => (folder, vec![path.to_owned()]),
            _ => (path, walk::children(path)),
        };
        let names: Vec<&str> = files.iter().filter_map(|file| file.file_name()?.to_str()).collect();

        let mut python_mains = named(&names, &["__main__.py", "main.py"]);
        if python_mains.is_empty() {
            python_mains = unimported_scripts(folder, &names);
            ensure!(
                python_mains.len() < 2,
                "{shown} has several Python programs; name the one to start main.py"
            );
        }

        let build_scripts = named(&names, &["build", "run"]);
        if !build_scripts.is_empty() {
            return Ok(Self::new(ProgramKind::Scripts, folder, build_scripts));
        }

        let compiled = in_languages(&names, &[Language::Cpp, Language::C]);
        if !compiled.is_empty() {
            let has_cpp = compiled.iter().any(|name| Language::of(name) == Some(Language::Cpp));
            let language = if has_cpp { Language::Cpp } else { Language::C };
            return Ok(Self::new(ProgramKind::Sources(language), folder, compiled));
        }

        ensure!(
            !python_mains.is_empty(),
            "{shown} is in no language that a helper may be in: use .rs, .cpp, .c or .py"
        );
        Ok(Self::new(ProgramKind::Sources(Language::Python), folder, python_mains))
    }
}

/// The source of the tool for `role`, if `folder` is the package of a heuristic contest's tools.
fn contest_tool(folder: &Path, role: Role) -> Option<&'static str> {
    if !folder.join("Cargo.toml").is_file() {
        return None;
    }
    let tools: &[&str] = if role == Role::Interact { &[TESTER] } else { &SCORERS };
    tools.iter().copied().find(|tool| folder.join(tool).is_file())
}

/// The Python scripts among `names` that no other of them imports.
fn unimported_scripts(folder: &Path, names: &[&str]) -> Vec<String> {
    let scripts = in_languages(names, &[Language::Python]);
    scripts.iter().filter(|script| !is_imported(script, folder, &scripts)).cloned().collect()
}

/// Whether another of the Python `scripts` in `folder` imports `script`.
fn is_imported(script: &str, folder: &Path, scripts: &[String]) -> bool {
    let Some(module) = script.strip_suffix(".py") else { return false };
    for other in scripts {
        if other != script
            && let Ok(code) = fs::read_to_string(folder.join(other))
            && code.lines().any(|line| imports(line, module))
        {
            return true;
        }
    }
    false
}

/// Whether a line of Python is an import that mentions `module`.
fn imports(line: &str, module: &str) -> bool {
    let mut words = line.split([' ', ',', '.']).filter(|word| !word.is_empty());
    matches!(words.next(), Some("import" | "from")) && words.any(|word| word == module)
}

fn in_languages(names: &[&str], languages: &[Language]) -> Vec<String> {
    let is_wanted = |name: &&str| Language::of(name).is_some_and(|own| languages.contains(&own));
    names.iter().copied().filter(is_wanted).map(str::to_owned).collect()
}

fn named(names: &[&str], wanted: &[&str]) -> Vec<String> {
    names.iter().copied().filter(|name| wanted.contains(name)).map(str::to_owned).collect()
}
