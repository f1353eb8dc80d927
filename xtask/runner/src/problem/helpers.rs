//! Finds a problem's helpers: `examples/<problem>-<role>`, in Rust, C++, C or Python.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use cargo_metadata::{Package, Target};
use xtask_support::judges::Edition;
use xtask_support::{text, walk};

use super::listing::main_binary;
use super::{Problem, example_helpers};
use crate::workspace::folder_of;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    Generate,
    Reference,
    Check,
    Interact,
    Validate,
}

impl Role {
    pub const ALL: [Self; 5] =
        [Self::Generate, Self::Reference, Self::Check, Self::Interact, Self::Validate];

    /// The end of the helper's name.
    pub fn suffix(self) -> &'static str {
        ["generate", "reference", "check", "interact", "validate"][self as usize]
    }

    pub fn noun(self) -> &'static str {
        ["generator", "reference", "checker", "interactor", "validator"][self as usize]
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Language {
    Cpp,
    C,
    Python,
    /// A folder with a `build` or a `run` script, as in a Kattis package.
    Scripts,
    /// One file, for rustc alone.
    Rust,
    /// The Cargo package of a heuristic contest's tools.
    ContestTools,
}

pub enum Helper {
    Example(Target),
    Foreign(Foreign),
}

/// A program that is no target of the workspace.
pub struct Foreign {
    pub language: Language,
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

/// What may lie beside a helper under its name: headers, and what compilers and editors leave.
const BY_PRODUCTS: [&str; 14] =
    ["", "h", "hh", "hpp", "o", "obj", "d", "exe", "out", "pdb", "pyc", "dSYM", "bak", "txt"];

impl Problem {
    pub fn helper(&self, role: Role) -> Result<Option<Helper>> {
        let names: Vec<String> =
            self.helper_prefixes.iter().map(|it| format!("{it}-{}", role.suffix())).collect();
        let examples = self.package.targets.iter().filter(|it| it.is_example());
        let mut examples: Vec<&Target> = examples.filter(|it| names.contains(&it.name)).collect();

        let mut paths = walk::entries(&self.folder().join("examples"));
        paths.retain(|path| {
            names.iter().any(|name| path.file_stem() == Some(name.as_ref()))
                && !extension(path).ends_with('~')
                && extension(path) != "md"
                && !examples.iter().any(|it| it.src_path.starts_with(path))
        });
        let is_by_product = |path: &PathBuf| {
            BY_PRODUCTS.contains(&extension(path)) && !(path.is_dir() && extension(path).is_empty())
        };
        if !examples.is_empty() || !paths.iter().all(is_by_product) {
            paths.retain(|path| !is_by_product(path));
        }
        if examples.len() + paths.len() > 1 {
            examples.retain(|example| {
                !example_helpers::is_untouched(example.src_path.as_std_path(), role)
            });
        }
        match (&examples[..], &paths[..]) {
            ([], []) => Ok(self
                .library()
                .filter(|_| role == Role::Check)
                .map(|it| Helper::Foreign(it.program("checker.cpp")))),
            ([example], []) => Ok(Some(Helper::Example((*example).clone()))),
            ([], [path]) => {
                let mut program = Foreign::helper(path, role)?;
                program.set_cpp_standard(self.table.cpp_standard(role.suffix()));
                Ok(Some(Helper::Foreign(program)))
            }
            _ => {
                let all = examples.iter().map(|it| it.src_path.as_std_path());
                let all: Vec<_> =
                    all.chain(paths.iter().map(|it| &**it)).map(text::short).collect();
                bail!("{} are each a {}; keep one", all.join(" and "), role.noun())
            }
        }
    }
}

impl Foreign {
    /// One file, to be built as a judge would, if its extension is that of a language that can be run.
    pub fn submission(path: &Path, edition: Option<Edition>) -> Option<Self> {
        let language = match extension(path) {
            "rs" => Language::Rust,
            "c" => Language::C,
            "py" | "py3" => Language::Python,
            other => CPP.contains(&other).then_some(Language::Cpp)?,
        };
        let flag = match language {
            Language::Rust => format!("--edition={}", edition.unwrap_or(Edition::E2021)),
            // Many read from a file of their author's unless this is set.
            _ => "-DONLINE_JUDGE".to_owned(),
        };
        let sources = vec![path.file_name()?.to_str()?.to_owned()];
        Some(Self {
            flags: vec![flag],
            may_be_empty: true,
            ..Self::new(language, path.parent()?, sources)
        })
    }

    /// Has C++ built by the standard of this year, if one is given.
    pub fn set_cpp_standard(&mut self, year: Option<u8>) {
        // Older compilers know the newer standards only by their working names.
        let name = match year {
            _ if self.language != Language::Cpp => return,
            None => return,
            Some(20) => "2a".to_owned(),
            Some(23) => "2b".to_owned(),
            Some(year) => format!("{year:02}"),
        };
        self.flags.push(format!("-std=gnu++{name}"));
    }

    pub(super) fn new(language: Language, folder: &Path, sources: Vec<String>) -> Self {
        Self {
            language,
            folder: folder.to_owned(),
            sources,
            flags: Vec::new(),
            may_be_empty: false,
        }
    }

    /// The file or folder at `path`, which is no example that Cargo knows.
    fn helper(path: &Path, role: Role) -> Result<Self> {
        let shown = text::short(path);
        ensure!(path.exists(), "{shown} is a link that leads nowhere");
        ensure!(
            extension(path) != "rs",
            "Cargo has no example for {shown}; list it under [[example]]"
        );
        let tools = if role == Role::Interact { &[TESTER][..] } else { &SCORERS };
        if path.join("Cargo.toml").is_file()
            && let Some(&tool) = tools.iter().find(|tool| path.join(tool).is_file())
        {
            return Ok(Self::new(Language::ContestTools, path, vec![tool.to_owned()]));
        }
        let (folder, files) = match path.parent() {
            Some(folder) if !path.is_dir() => (folder, vec![path.to_owned()]),
            _ => (path, walk::entries(path)),
        };
        let name = |path: &PathBuf| Some(path.file_name()?.to_str()?.to_owned());
        let with = |extensions: &[&str]| -> Vec<String> {
            files.iter().filter(|it| extensions.contains(&extension(it))).filter_map(name).collect()
        };
        let named = |names: &[&str]| -> Vec<String> {
            files.iter().filter_map(name).filter(|it| names.contains(&it.as_str())).collect()
        };
        let scripts = with(&["py", "py3"]);
        let mut starters = named(&["__main__.py", "main.py"]);
        if starters.is_empty() {
            starters =
                scripts.iter().filter(|it| !is_imported(it, folder, &scripts)).cloned().collect();
            ensure!(
                starters.len() < 2,
                "{shown} has several Python programs; name the one to start main.py"
            );
        }
        let choices = [
            (Language::Scripts, named(&["build", "run"])),
            (
                Language::Cpp,
                if with(CPP).is_empty() { Vec::new() } else { with(&[CPP, &["c"]].concat()) },
            ),
            (Language::C, with(&["c"])),
            (Language::Python, starters),
        ];
        match choices.into_iter().find(|(_, sources)| !sources.is_empty()) {
            Some((language, sources)) => Ok(Self::new(language, folder, sources)),
            None => {
                bail!("{shown} is in no language that a helper may be in: use .rs, .cpp, .c or .py")
            }
        }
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

/// Warns of each file in `examples/` that looks like a checker, an interactor or a validator, but
/// whose name ties it to no binary of the package.
pub fn strays(package: &Package) -> Vec<String> {
    const WORDS: [&str; 6] =
        ["check", "checker", "interact", "interactor", "validate", "validator"];
    let own = package
        .targets
        .iter()
        .flat_map(|it| [it.name.clone(), format!("{}-{}", package.name, it.name)]);
    let prefixes: Vec<String> =
        own.chain(main_binary(package).map(|_| package.name.to_string())).collect();
    let is_stray = |path: &PathBuf| {
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        let is_claimed = stem.rsplit_once('-').is_some_and(|(prefix, role)| {
            prefixes.iter().any(|it| it == prefix) && Role::ALL.iter().any(|it| it.suffix() == role)
        });
        let last_word = stem.split('.').next().and_then(|it| it.rsplit(['-', '_']).next());
        let is_aside =
            ["h", "hpp", "md", "bak"].contains(&extension(path)) || extension(path).ends_with('~');
        !is_claimed && !is_aside && last_word.is_some_and(|it| WORDS.contains(&it))
    };
    let paths = walk::entries(&folder_of(package).join("examples")).into_iter().filter(is_stray);
    paths
        .map(|it| {
            format!(
                "{} is not used: a helper is named <problem>-check, -interact or -validate",
                text::short(&it)
            )
        })
        .collect()
}

const CPP: &[&str] = &["cpp", "cc", "cxx", "c++", "C"];

pub(super) fn extension(path: &Path) -> &str {
    path.extension().and_then(|it| it.to_str()).unwrap_or_default()
}
