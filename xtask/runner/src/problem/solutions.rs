//! A problem's other solutions, right and wrong, each in a folder that names the verdict it must get.

use std::path::{Path, PathBuf};

use xtask_support::{text, walk};

use super::foreign::Foreign;
use super::language::{extension, is_included};
use super::loaded::Problem;
use super::warning::Warning;

#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub enum Expectation {
    Accepted,
    WrongAnswer,
    TimeLimit,
    RuntimeError,
    /// Anything short of full marks.
    Rejected,
}

impl Expectation {
    pub const ALL: [Self; 5] =
        [Self::Accepted, Self::WrongAnswer, Self::TimeLimit, Self::RuntimeError, Self::Rejected];

    pub fn folder(self) -> &'static str {
        ["ac", "wa", "tle", "re", "rejected"][self as usize]
    }
}

#[derive(Debug)]
pub struct Solution {
    /// Its folder and its file, as in `wa/greedy.rs`.
    pub name: String,
    pub expectation: Expectation,
    pub program: Foreign,
}

/// Whether a file may lie among the solutions without being one.
fn is_aside(path: &Path) -> bool {
    is_included(path) || matches!(extension(path), "md" | "txt" | "bak" | "desc")
}

impl Problem {
    /// The solutions, and a warning for each thing among them that cannot be judged.
    pub fn solutions(&self) -> (Vec<Solution>, Vec<Warning>) {
        let (mut solutions, mut warnings) = (Vec::new(), Vec::new());
        let shown = |folder: &PathBuf| {
            let mut paths = walk::entries(folder);
            paths.retain(|path| {
                let name = path.file_name().unwrap_or_default().to_string_lossy();
                !name.starts_with('.') && !name.ends_with('~') && !is_aside(path)
            });
            paths
        };
        let mut warn = |path: &PathBuf, reason: &str| {
            warnings.push(Warning::NotRun { name: text::short(path), reason: reason.to_owned() });
        };
        for folder in shown(&self.own_folder("solutions")) {
            let name = folder.file_name().unwrap_or_default().to_string_lossy();
            let is_named = |it: &Expectation| name.eq_ignore_ascii_case(it.folder());
            let Some(expectation) = Expectation::ALL.into_iter().find(is_named) else {
                if !self.package.targets.iter().any(|it| it.name == name)
                    && !has_only_headers(&folder)
                {
                    warn(&folder, "a solution lies in ac/, wa/, tle/, re/ or rejected/");
                }
                continue;
            };
            for path in shown(&folder) {
                let Some(mut program) = Foreign::submission(&path, self.table.submission.edition)
                else {
                    warn(&path, "a solution is one file in Rust, C++, C or Python");
                    continue;
                };
                let name = format!("{name}/{}", program.sources[0]);
                program.set_cpp_standard(self.table.cpp_standard(&name));
                solutions.push(Solution { name, expectation, program });
            }
        }
        solutions.sort_by_key(|it| it.expectation as usize);
        (solutions, warnings)
    }
}

fn has_only_headers(path: &Path) -> bool {
    path.is_dir()
        && walk::files(path).is_ok_and(|files| files.iter().all(|file| is_aside(&file.path)))
}
