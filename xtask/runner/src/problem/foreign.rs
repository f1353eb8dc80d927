//! A helper or a solution that is no target of the workspace, and so is built by other means.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use xtask_support::judges::Edition;
use xtask_support::{text, walk};

use super::language::Language;
use super::role::Role;

/// A program that is no target of the workspace.
#[derive(Debug)]
pub struct Foreign {
    pub kind: ProgramKind,
    pub folder: PathBuf,
    /// Names in `folder`.
    pub sources: Vec<String>,
    /// For its compiler, besides the usual ones.
    pub flags: Vec<String>,
    /// A solution may do nothing, but a helper that did would pass for one that accepts.
    pub may_be_empty: bool,
}

/// The programs in a heuristic contest's tools that score an output, and the one that talks to a solver.
pub const SCORERS: [&str; 2] = ["src/bin/vis.rs", "src/bin/score.rs"];

pub const TESTER: &str = "src/bin/tester.rs";

impl Foreign {
    /// One file, to be built as a judge would, if its extension is that of a language that can be run.
    pub fn submission(path: &Path, edition: Option<Edition>) -> Option<Self> {
        let language = Language::of(path)?;
        let flag = match language {
            Language::Rust => format!("--edition={}", edition.unwrap_or(Edition::E2021)),
            // Many read from a file of their author's unless this is set.
            _ => "-DONLINE_JUDGE".to_owned(),
        };
        let sources = vec![path.file_name()?.to_str()?.to_owned()];
        Some(Self {
            flags: vec![flag],
            may_be_empty: true,
            ..Self::new(ProgramKind::Sources(language), path.parent()?, sources)
        })
    }

    /// Has C++ built by the standard of this year, if one is given.
    pub fn set_cpp_standard(&mut self, year: Option<u8>) {
        // Older compilers know the newer standards only by their working names.
        let name = match year {
            _ if self.kind != ProgramKind::Sources(Language::Cpp) => return,
            None => return,
            Some(20) => "2a".to_owned(),
            Some(23) => "2b".to_owned(),
            Some(year) => format!("{year:02}"),
        };
        self.flags.push(format!("-std=gnu++{name}"));
    }

    pub(super) fn new(kind: ProgramKind, folder: &Path, sources: Vec<String>) -> Self {
        Self { kind, folder: folder.to_owned(), sources, flags: Vec::new(), may_be_empty: false }
    }

    /// The file or folder at `path`, which is no example that Cargo knows.
    pub(super) fn helper(path: &Path, role: Role) -> Result<Self> {
        let shown = text::short(path);
        ensure!(path.exists(), "{shown} is a link that leads nowhere");
        ensure!(
            Language::of(path) != Some(Language::Rust),
            "Cargo has no example for {shown}; list it under [[example]]"
        );
        let tools = if role == Role::Interact { &[TESTER][..] } else { &SCORERS };
        if path.join("Cargo.toml").is_file()
            && let Some(&tool) = tools.iter().find(|tool| path.join(tool).is_file())
        {
            return Ok(Self::new(ProgramKind::ContestTools, path, vec![tool.to_owned()]));
        }
        let (folder, files) = match path.parent() {
            Some(folder) if !path.is_dir() => (folder, vec![path.to_owned()]),
            _ => (path, walk::entries(path)),
        };
        let names: Vec<&str> = files.iter().filter_map(|file| file.file_name()?.to_str()).collect();

        let scripts = in_languages(&names, &[Language::Python]);
        let mut starters = named(&names, &["__main__.py", "main.py"]);
        if starters.is_empty() {
            starters =
                scripts.iter().filter(|it| !is_imported(it, folder, &scripts)).cloned().collect();
            ensure!(
                starters.len() < 2,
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
            !starters.is_empty(),
            "{shown} is in no language that a helper may be in: use .rs, .cpp, .c or .py"
        );
        Ok(Self::new(ProgramKind::Sources(Language::Python), folder, starters))
    }
}

/// Whether one of the Python `scripts` in `folder` imports the one named `module`.
fn is_imported(module: &str, folder: &Path, scripts: &[String]) -> bool {
    let imports = |line: &str| {
        let mut words = line.split([' ', ',', '.']).filter(|it| !it.is_empty());
        matches!(words.next(), Some("import" | "from"))
            && words.any(|it| Some(it) == module.strip_suffix(".py"))
    };
    let others = scripts.iter().filter(|it| *it != module);
    others
        .filter_map(|it| fs::read_to_string(folder.join(it)).ok())
        .any(|code| code.lines().any(imports))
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

fn in_languages(names: &[&str], languages: &[Language]) -> Vec<String> {
    let is_wanted = |name: &&str| Language::of(name).is_some_and(|own| languages.contains(&own));
    names.iter().copied().filter(is_wanted).map(str::to_owned).collect()
}

fn named(names: &[&str], wanted: &[&str]) -> Vec<String> {
    names.iter().copied().filter(|name| wanted.contains(name)).map(str::to_owned).collect()
}
